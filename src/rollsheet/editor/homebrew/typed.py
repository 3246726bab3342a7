"""Converting between a pack's values and the text in a form's boxes."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from rollsheet.campaign.toml_files import parse_toml
from rollsheet.campaign.toml_writing import value_text
from rollsheet.core.errors import BadInput
from rollsheet.core.words import plain, whole_number
from rollsheet.editor.homebrew.choices import Choices
from rollsheet.editor.homebrew.shapes import (
    Either,
    Fixed,
    Flag,
    Many,
    Record,
    Rows,
    Scalar,
    Shape,
)

Typed = str | dict[str, "Typed"]
"""A box's text, or the boxes of a record's keys or of numbered rows."""

KEY, VALUE, WORD, MORE = "key", "value", "word", "more"
"""The names of the boxes in a table's row (`KEY`, `VALUE`) and in an `Either` (`WORD`, `MORE`)."""
TICKED = "1"
_MOST_STEPS = 40
_WITH_A_UNIT = re.compile(r"(?i)(?:cr|[$£€])? ?(.*?) ?(?:cr|m)?")
_AS_A_TARGET = re.compile(r"[0-9]{1,2} ?\+")
"""`8+`, as books print what a roll must reach."""


def from_fields(fields: Iterable[tuple[str, str]]) -> dict[str, Typed]:
    """A posted form as nested boxes. Its fields' names are paths, such as `entry.basic.0`."""
    typed: dict[str, Typed] = {}
    for name, text in fields:
        *steps, last = name.split(".", _MOST_STEPS)
        holder = typed
        for step in steps:
            inner = parts_of(holder.get(step))
            holder[step] = inner
            holder = inner
        holder[last] = text.replace("\r\n", "\n")
    return typed


def text_of(typed: Typed | None) -> str:
    """The text of a box, or nothing if a form sent something else."""
    return typed if isinstance(typed, str) else ""


def parts_of(typed: Typed | None) -> dict[str, Typed]:
    """The boxes of a group, or none if a form sent something else."""
    return typed if isinstance(typed, dict) else {}


def numbered(typed: Typed | None) -> dict[int, Typed]:
    """The rows of a list or a table, in order."""
    rows = parts_of(typed)
    return {int(n): rows[n] for n in rows if re.fullmatch("[0-9]{1,6}", n)}


def is_one_box(shape: Many) -> bool:
    """Whether a list is typed in one box, as numbers in a row or as lines of text."""
    return isinstance(shape.item, Scalar) and not shape.item.is_picked


def is_numbers(shape: Many) -> bool:
    """Whether a list holds nothing but whole numbers."""
    return isinstance(shape.item, Scalar) and shape.item.types == {"integer"}


def is_names(shape: Many) -> bool:
    """Whether a list holds names, of which several may be typed on one line."""
    return isinstance(shape.item, Scalar) and shape.item.is_a_name


def typed_for(shape: Shape, value: Any, choices: Choices) -> Typed:
    """The text that boxes start with, for a value that may be None or of the wrong shape."""
    match shape:
        case Record():
            given = value if isinstance(value, dict) else {}
            return {
                name: typed_for(
                    key.shape, given.get(name, shown_default(key.shape, key.default)), choices
                )
                for name, key in shape.keys.items()
            }
        case _ if value is None:
            return ""
        case Flag():
            return TICKED if value is True else ""
        case Scalar():
            return choices.of(shape).shown(str(value)) if shape.tables else str(value)
        case Either():
            if type(value) is dict:
                return {MORE: typed_for(shape.record, value, choices)}
            return {WORD: typed_for(shape.word, value, choices)}
        case Fixed() if isinstance(value, list):
            pairs = enumerate(zip(shape.items, value, strict=False))
            return {str(n): typed_for(its, each, choices) for n, (its, each) in pairs}
        case Many():
            items = value if isinstance(value, list) else [value]
            if is_one_box(shape):
                separator = " / " if is_numbers(shape) else "\n"
                text = separator.join(map(str, items))
                # One name that has a comma in it must not be read back as two.
                is_one_name = is_names(shape) and len(items) == 1
                return f"{text};" if is_one_name and "," in text else text
            return {str(n): typed_for(shape.item, each, choices) for n, each in enumerate(items)}
        case Rows() if isinstance(value, dict):
            return _typed_rows(shape, value, choices)
    return value_text(value)


def shown_default(shape: Shape, default: Any) -> Any:
    """The value to start with for a key that is not written.

    A text box has a placeholder instead.
    """
    return None if isinstance(shape, Scalar) and not shape.options else default


def _typed_rows(shape: Rows, rows: Mapping[str, Any], choices: Choices) -> Typed:
    return {
        str(n): {
            KEY: typed_for(shape.key, key, choices),
            VALUE: typed_for(shape.value, value, choices),
        }
        for n, (key, value) in enumerate(rows.items())
    }


def read_scalar(shape: Scalar, text: str, choices: Choices) -> Any:
    """A box's value for the pack, or None if it is blank.

    Text that should be a number but is not stays as text, for the pack's model to report.
    """
    text = text.strip()
    if shape.options:
        return next((each for each in shape.options if str(each) == text), text or None)
    if not text:
        return None
    if shape.types != {"string"}:
        digits = plain(text)
        if "string" not in shape.types and (found := _WITH_A_UNIT.fullmatch(digits)):
            digits = re.sub(r"(?<=[0-9]) (?=[0-9]{3}\b)", "", found[1])
        if "string" not in shape.types and _AS_A_TARGET.fullmatch(digits):
            digits = digits.rstrip("+ ")
        # In a weight, `1,500` could be a decimal.
        if "integer" in shape.types or "," not in digits:
            with suppress(BadInput):
                return whole_number(digits)
        if "number" in shape.types and re.fullmatch(r"-?[0-9]{0,9}\.[0-9]{1,9}", digits):
            return float(digits)
    return choices.of(shape).written(text) if shape.tables else text


def split_numbers(text: str) -> list[str]:
    """Each number in `10/30/120`, `10, 30, 120`, `10,30,120` or `1,000 2,000`."""
    pieces = re.split(r"\s*[/;]\s*|,?\s+(?!m\b)", plain(text).strip().strip(",/;"))
    if len(pieces) > 1 or ",0" in text:
        return pieces
    if re.fullmatch(r"[0-9]{1,3},[0-9]{3}", pieces[0]):
        one, two = pieces[0].replace(",", ""), pieces[0].replace(",", " / ")
        raise BadInput(f"could be one number or two; type {one}, or {two}")
    return pieces[0].split(",")


def split_list(text: str) -> list[str]:
    """Splits a list by lines if it has several, or else by semicolons, or else by commas."""
    separator = next((each for each in "\n;" if each in text.strip()), ",")
    return [part.strip() for part in text.split(separator) if part.strip()]


def read_raw_toml(text: str) -> Any:
    """A value that is typed as it would be in the pack, or None."""
    if not text.strip():
        return None
    try:
        return parse_toml(f"value = {text.strip()}".encode(errors="replace"), "")[VALUE]
    except BadInput:
        raise BadInput('expected a value as in a pack, such as "text", 3 or [1, 2]') from None
