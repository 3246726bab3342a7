"""Explaining what is wrong in a TOML file, in the words of someone who typed it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

import tomli
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from rollsheet.core.errors import BadInput
from rollsheet.core.names import unknown
from rollsheet.core.pack import Mistake
from rollsheet.core.removals import Table
from rollsheet.core.words import counted

_LOOKALIKES = (
    (("“", "”", "‘", "’"), 'that is a curly quote: type a straight one (")'),
    (("\u00a0", "\u202f"), "that is a no-break space: type a plain one"),
    (("–", "—", "−"), "that is a dash: type a hyphen (-)"),
    (("\r",), "its lines end in a bare CR: save it with LF or CRLF"),
    (("```",), "take out the Markdown code fence"),
)
_CONFLICT = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)
_TOML_FAULTS = (
    (("Cannot", "Duplicate"), "a key or a table is given twice"),
    (("Unescaped", "Invalid hex", "Escaped"), "write a backslash in text as \\\\"),
    (("Unterminated", "Illegal", "Found", 'Expected "'), "the quotes round a text do not close"),
    (("Expected newline",), 'more follows the value; write a quote inside text as \\"'),
    (("Unclosed",), "a comma or a closing bracket is missing"),
    (("Expected ']",), "a heading is not closed, or has a space or a stray mark in it"),
    (("Invalid date",), "there is no such date"),
    (("Invalid value",), "expected text in quotes, a number, true, false or a list"),
    (("",), "expected key = value, or a [heading]"),
)
"""The likely cause, by how tomli's message starts. The rest of that may quote the file."""

_WANTED = {
    "a table": "dict_type model_type model_attributes_type",
    "a list": "tuple_type list_type set_type frozen_set_type arguments_type",
    "text in quotes": "string_type",
    "a whole number": "int_type int_parsing int_from_float",
    "a smaller number": "int_parsing_size",
    "a number": "float_type float_parsing finite_number",
    "true or false": "bool_type bool_parsing",
    "more than {gt:,}": "greater_than",
    "{ge:,} or more": "greater_than_equal",
    "less than {lt:,}": "less_than",
    "{le:,} or less": "less_than_equal",
    "a multiple of {multiple_of:,}": "multiple_of",
    "{expected}": "literal_error enum",
    "a date such as 2026-05-17": (
        "date_type date_parsing date_from_datetime_parsing date_from_datetime_inexact"
    ),
}
_EXPECTED = {kind: wanted for wanted, kinds in _WANTED.items() for kind in kinds.split()}
"""What was wanted, by the type of pydantic's error."""

Model = TypeVar("Model", bound=BaseModel)


def mistakes_in(error: ValidationError, schema: Mapping[str, Any]) -> list[Mistake]:
    """Each of pydantic's findings in a file's own terms, with advice from the JSON Schema."""
    found: dict[tuple[str | int, ...], list[str]] = {}
    for detail in error.errors(include_url=False):
        path, keys = _path_in_file(schema, detail["loc"])
        if detail["type"] == "extra_forbidden":
            message = unknown(str(path[-1]), keys, "key")
        else:
            message = _cause_of(detail)
        if message:
            found.setdefault(path, []).append(message)
    return [Mistake(path, "; or ".join(dict.fromkeys(said))) for path, said in found.items()]


def validated(model: type[Model], table: Table) -> Model:
    """The table as this model, or `BadInput` with every mistake in it, a line each."""
    try:
        return model.model_validate(table)
    except ValidationError as error:
        found = mistakes_in(error, model.model_json_schema())
        lines = (f"{key_path(path)}: {why}" if path else why for path, why in found)
        raise BadInput("\n".join(lines)) from None


def key_path(path: Iterable[str | int]) -> str:
    """`careers.navy.cash[3]`, counting from 1."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")


def why_not_toml(text: str, error: tomli.TOMLDecodeError) -> str:
    """Where a syntax error is, and its likely cause."""
    if marker := _CONFLICT.search(text):
        number = text.count("\n", 0, marker.start()) + 1
        return (
            f"has git's conflict markers, from line {number}: keep one side of each conflict, "
            "and delete the lines that start with <<<<<<<, ======= and >>>>>>>"
        )
    lines = text.split("\n")
    number, column = error.lineno, error.colno
    rest = lines[number - 1].removesuffix("\r")[column - 1 :]
    causes = [cause for marks, cause in _LOOKALIKES if rest.startswith(marks)]
    causes += [cause for starts, cause in _TOML_FAULTS if str(error).startswith(starts)]
    return f"is not valid TOML at line {number}, column {column}: {causes[0]}"


def _cause_of(detail: ErrorDetails) -> str:
    kind, given, bounds = detail["type"], detail["input"], detail.get("ctx", {})
    unit = "character" if isinstance(given, str) else "item"
    if kind in ("missing", "missing_argument"):
        return "is missing"
    if kind in ("value_error", "assertion_error"):
        return str(bounds["error"])
    if kind in ("too_long", "string_too_long"):
        return f"expected at most {counted(bounds['max_length'], unit)}, not {len(given):,}"
    if kind in ("too_short", "string_too_short"):
        # Pydantic counts only the items that passed, and those that did not are reported.
        if len(given) >= bounds["min_length"]:
            return ""
        return f"expected at least {counted(bounds['min_length'], unit)}, not {len(given):,}"
    if kind not in _EXPECTED:
        return f"cannot be {described(given)}"
    expected = f"expected {_EXPECTED[kind].format(**bounds)}"
    is_other_word = "expected" in bounds and isinstance(given, str)
    return expected if is_other_word else f"{expected}, not {described(given)}"


def _path_in_file(
    schema: Mapping[str, Any], location: Iterable[str | int]
) -> tuple[tuple[str | int, ...], list[str]]:
    """The steps of a location that are keys in the file, and the keys allowed at the last one.

    Pydantic's locations also name the branch of a union, which means nothing to a user.
    """
    nodes, keys = [schema], list[str]()
    path: list[str | int] = []
    for step in location:
        branches = [branch for node in nodes for branch in _branches(node, schema)]
        is_branch = len(branches) > 1 and isinstance(step, str)
        known = [key for branch in branches for key in branch.get("properties", ())]
        if step == "[key]" or (is_branch and step not in known and _names_a_type(step, schema)):
            continue
        path.append(step)
        keys = known
        inner = (
            branch.get("properties", {}).get(step)
            or branch.get("items" if isinstance(step, int) else "additionalProperties")
            for branch in branches
        )
        nodes = [node for node in inner if isinstance(node, dict)]
    return tuple(path), keys


def _names_a_type(step: object, schema: Mapping[str, Any]) -> bool:
    plain_types = ("str", "int", "float", "bool", "date", *schema.get("$defs", ()))
    return step in plain_types or "[" in str(step) or str(step).startswith("constrained-")


def _branches(node: Mapping[str, Any], schema: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    if "$ref" in node:
        yield from _branches(schema["$defs"][node["$ref"].rpartition("/")[2]], schema)
    elif "anyOf" in node:
        for branch in node["anyOf"]:
            yield from _branches(branch, schema)
    elif node.get("type") != "null":
        yield node


def described(value: object) -> str:
    """A value for an error message. Text is never quoted, since it may be private."""
    if isinstance(value, bool | float) or (isinstance(value, int) and abs(value) < 10**20):
        return str(value).lower()
    kinds = {
        str: "text",
        int: "so large a number",
        dict: "a table",
        list: "a list",
        tuple: "a list",
    }
    return kinds.get(type(value), "a date or a time")
