"""Reading the files that people write, within limits, and explaining what is wrong in them."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.names import unknown
from rollsheet.core.pack import Mistake
from rollsheet.core.removals import Table

_LOOKALIKES = (
    (("“", "”", "‘", "’"), 'that is a curly quote: type a straight one (")'),
    (("\u00a0", "\u202f"), "that is a no-break space: type a plain one"),
    (("–", "—", "−"), "that is a dash: type a hyphen (-)"),
    (("\r",), "its lines end in a bare CR: save it with LF or CRLF"),
    (("```",), "take out the Markdown code fence"),
)


def read_bytes(path: Path) -> bytes:
    """A file's bytes, unless it is past the size limit."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}", str(path)) from None
    return within_size(data, str(path))


def within_size(data: bytes, place: str) -> bytes:
    """The same bytes, unless they are past the size limit."""
    if len(data) > limits.FILE_BYTES:
        raise BadInput(f"is larger than the limit of {limits.FILE_BYTES:,} bytes", place)
    return data


def parse_toml(data: bytes, place: str) -> Table:
    """The tables in a TOML file's bytes."""
    try:
        text = within_size(data, place).decode("utf-8-sig")
        table = tomllib.loads(text)
        too_deep = _deeper_than(table, limits.NESTING)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise BadInput(f"line {line} is not UTF-8; save the file as UTF-8", place) from None
    except ValueError as error:
        raise BadInput(f"is not valid TOML: {error}{_likely_cause(text, error)}", place) from None
    except RecursionError:
        too_deep = True
    if too_deep:
        raise BadInput(f"is nested more than {limits.NESTING} deep", place)
    return table


def read_toml(path: Path) -> Table:
    """The tables in a TOML file."""
    return parse_toml(read_bytes(path), str(path))


def require_format(table: Table, newest: int) -> None:
    """Refuses a file whose format version this release does not know."""
    version = table.get("format", 1)
    if type(version) is not int or version < 1:
        raise BadInput(f"expected a number such as {newest}, not {_abridged(version)}", "format")
    if version > newest:
        raise BadInput(
            f"was saved by a newer Rollsheet (format {version}; this one reads up to {newest}). "
            "Upgrade Rollsheet to open it; the file has not been changed"
        )


def mistakes_in(error: ValidationError, schema: Mapping[str, Any]) -> list[Mistake]:
    """Each of pydantic's findings in a file's own terms, with advice from the JSON Schema."""
    found: dict[tuple[str | int, ...], list[str]] = {}
    for detail in error.errors(include_url=False):
        path, keys = _walk(schema, detail["loc"])
        if detail["type"] == "extra_forbidden":
            message = unknown(str(path[-1]), keys, "key")
        elif detail["type"] == "missing":
            message = "is missing"
        elif detail["type"] == "value_error":
            message = detail["msg"].removeprefix("Value error, ")
        elif detail["type"] == "too_short" and detail["input"]:
            # Pydantic counts only the items that passed, and those that did not are reported.
            if len(detail["input"]) >= detail["ctx"]["min_length"]:
                continue
            message = f"expected at least {detail['ctx']['min_length']} items"
        else:
            message = f"{_expected(detail['msg'])}, not {_abridged(detail['input'])}"
        found.setdefault(path, []).append(message)
    return [Mistake(path, "; or ".join(dict.fromkeys(said))) for path, said in found.items()]


def bad_input(error: ValidationError, model: type[BaseModel]) -> BadInput:
    """Every mistake in a file, a line each."""
    found = mistakes_in(error, model.model_json_schema())
    return BadInput("\n".join(f"{key_path(path)}: {why}" for path, why in found))


def key_path(path: Iterable[str | int]) -> str:
    """`careers.navy.cash[3]`, counting from 1."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")


def _likely_cause(text: str, error: ValueError) -> str:
    """The line at fault, and what in it looks right to the eye but is not."""
    place = re.search(r"at line ([0-9]+), column ([0-9]+)", str(error))
    if not place:
        return ""
    line, column = text.split("\n")[int(place[1]) - 1].removesuffix("\r"), int(place[2]) - 1
    causes = (cause for marks, cause in _LOOKALIKES if line[column:].startswith(marks))
    return f" in {_abridged(line)}" + next((f"; {cause}" for cause in causes), "")


def _walk(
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
    plain_types = ("str", "int", "bool", "date", *schema.get("$defs", ()))
    return step in plain_types or "[" in str(step) or str(step).startswith("constrained-")


def _branches(node: Mapping[str, Any], schema: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    if "$ref" in node:
        yield from _branches(schema["$defs"][node["$ref"].rpartition("/")[2]], schema)
    elif "anyOf" in node:
        for branch in node["anyOf"]:
            yield from _branches(branch, schema)
    elif node.get("type") != "null":
        yield node


def _expected(message: str) -> str:
    for theirs, ours in (
        ("Input should be a valid dictionary", "expected a table"),
        ("Input should be a valid tuple", "expected a list"),
        ("Input should be a valid list", "expected a list"),
        ("Input should be a valid integer", "expected a whole number"),
        ("Input should be a valid string", "expected text in quotes"),
        ("Input should be a valid boolean", "expected true or false"),
        ("Input should be a valid date", "expected a date such as 2026-05-17"),
    ):
        if message.startswith(theirs):
            return ours
    message = message.replace("Input should be", "expected").partition(" after validation")[0]
    return message.replace("Tuple should have", "expected").replace("String should", "should")


def _abridged(value: object) -> str:
    text = "a table" if isinstance(value, dict) else repr(value)
    return text if len(text) <= 40 else text[:40] + "…"


def _deeper_than(value: object, room: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return room == 0 or any(_deeper_than(each, room - 1) for each in inner)
