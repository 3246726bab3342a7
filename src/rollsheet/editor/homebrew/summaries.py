"""An entry in one line, for a list: its description, or else a few values with their labels."""

from typing import Any

from rollsheet.core.words import counted
from rollsheet.editor.homebrew.choices import Choices, name_of
from rollsheet.editor.homebrew.entries import Entry
from rollsheet.editor.homebrew.shapes import Either, Fixed, Flag, Many, Record, Rows, Scalar, Shape

_MOST_KEYS = 4
_MOST_OF_A_LIST = 4
_LONGEST_VALUE = 30
_LONGEST = 160


def summary_of(entry: Entry, choices: Choices) -> str:
    """An entry's line. One that was removed is described as it was shipped."""
    value = entry.shipped if entry.value is None else entry.value
    if isinstance(value, dict) and (prose := value.get("blurb") or value.get("story")):
        summary = str(prose)
    elif isinstance(entry.shape, Record) and isinstance(value, dict):
        summary = " · ".join(_labelled(entry.shape, value, choices)[:_MOST_KEYS])
    elif isinstance(value, list):
        summary = f"{counted(len(value), 'line')}: {_in_words(entry.shape, value, choices)}"
    else:
        summary = _in_words(entry.shape, value, choices)
    return summary if len(summary) <= _LONGEST else summary[:_LONGEST].rpartition(" ")[0] + "…"


def _labelled(shape: Record, value: dict[str, Any], choices: Choices) -> list[str]:
    """Each key that has a value, with its label. The common keys come first."""
    found = []
    for key in sorted(shape.keys.values(), key=lambda key: not key.is_common):
        if key.name in ("name", "source"):
            continue
        if isinstance(key.shape, Flag):
            if value.get(key.name):
                found.append(key.label)
        elif words := _in_words(key.shape, value.get(key.name), choices):
            found.append(f"{key.label}: {words}")
    return found


def _in_words(shape: Shape, value: Any, choices: Choices) -> str:
    match shape, value:
        case Scalar(), str() | int() | float():
            return shape.options.get(value) or choices.of(shape).shown(str(value))
        case Flag(), bool():
            return "yes" if value else "no"
        case Either(), _:
            return _in_words(shape.record if type(value) is dict else shape.word, value, choices)
        case Fixed(), list():
            pairs = zip(shape.items, value, strict=False)
            return " to ".join(_in_words(its, each, choices) for its, each in pairs)
        case Many(), list():
            return _first_few([_in_words(shape.item, each, choices) for each in value])
        case Many(), _:
            return _in_words(shape.item, value, choices)
        case Rows(), dict():
            return _first_few([_row(shape, key, each, choices) for key, each in value.items()])
        case Record(), dict():
            first = next(iter(_labelled(shape, value, choices)), "")
            return str(value.get("name") or value.get("title") or first)
    return ""


def _row(shape: Rows, key: str, value: Any, choices: Choices) -> str:
    """A row such as `Muscle 3D`; or only its name, if its value is long or has several parts."""
    if isinstance(shape.value, Record):
        return name_of(key, value)
    name = _in_words(shape.key, key, choices)
    is_one_word = isinstance(shape.value, Scalar) and not shape.value.is_prose
    if is_one_word or isinstance(shape.value, Fixed):
        words = _in_words(shape.value, value, choices)
        if len(words) <= _LONGEST_VALUE:
            return f"{name} {words}".strip()
    return name


def _first_few(words: list[str]) -> str:
    shown, more = ", ".join(words[:_MOST_OF_A_LIST]), len(words[_MOST_OF_A_LIST:])
    return f"{shown} and {more:,} more" if more else shown
