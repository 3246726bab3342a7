"""Changing a TOML array that runs over several lines, so that each item keeps its comments."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from rollsheet.campaign.toml_files import STRING
from rollsheet.campaign.toml_statements import as_lines, comments_in

_TOKEN = re.compile(rf"""{STRING}|[ \t]*+#[^\n]*+|[\[\]{{}},\n]|[^\s\[\]{{}},#"']++""", re.DOTALL)
_FIRST_INDENT = re.compile(r"\n([ \t]*+)[^\s\]]")
_USUAL_INDENT = "    "


@dataclass
class _Line:
    """An item, or one of the array's brackets, with the comments above it and beside it."""

    value: str
    above: list[str] = field(default_factory=list)
    beside: str = ""


def old_places_of_items(old: Sequence[Any], new: Sequence[Any]) -> list[int | None]:
    """For each item of the `new` array, its index in the `old` one, or None if it was not there.

    In an array whose length is the same, an item that stands where another has gone is an edit.
    """
    were, are = list(map(_identity, old)), list(map(_identity, new))
    places: list[int | None] = [None] * len(new)
    # First those that kept their order, since a table of dice has the same entry many times.
    if len(old) == len(new):
        places = [place if were[place] == each else None for place, each in enumerate(are)]
    else:
        for was, now, size in SequenceMatcher(None, were, are, False).get_matching_blocks():
            places[now : now + size] = range(was, was + size)

    # Then those that moved. One of several that are alike cannot be known to have done so.
    gone, times = set(range(len(old))) - set(places), Counter(were)
    could_move = {were[was]: was for was in gone if times[were[was]] == 1}
    for now, identity in enumerate(are):
        if places[now] is None and identity in could_move:
            places[now] = was = could_move.pop(identity)
            gone.remove(was)
    if len(old) == len(new):
        return [now if was is None and now in gone else was for now, was in enumerate(places)]
    return places


def _identity(item: object) -> str:
    """A table is known by its name, whatever else in it changes."""
    if isinstance(item, dict):
        for key in ("id", "key", "name", "title"):
            if key in item:
                return f"{key} = {item[key]!r}"
    return repr(item)


def edited_array(text: str, places: Sequence[int | None], new_texts: Sequence[str | None]) -> str:
    """The array `text` with other items, one on each line.

    For each item, `places` has its old index, or None if it was not there. `new_texts` has its
    TOML, or None if it stays as it was written. The comments of an item that has gone stay above
    the one that followed it.
    """
    opening, *items, closing = _lines_of(text)
    kept, left_behind = set(places), list[str]()
    for place, item in enumerate(items):
        if place in kept:
            item.above, left_behind = left_behind + item.above, []
        else:
            left_behind += [*filter(None, item.above), *comments_in(item.value + item.beside)]

    found = _FIRST_INDENT.search(text)
    indent = found[1] if found else _USUAL_INDENT

    def indented(lines: Sequence[str]) -> str:
        return as_lines(indent + line if line else "" for line in lines)

    edited = f"[{opening.beside}\n"
    for old_place, new_text in zip(places, new_texts, strict=True):
        item = _Line("") if old_place is None else items[old_place]
        if new_text is not None:
            item.above += comments_in(item.value)
            item.value = new_text
        edited += indented([*item.above, f"{item.value},{item.beside}"])
    before_the_bracket = text[len(text[:-1].rstrip(" \t")) : -1]
    return edited + indented(left_behind + closing.above) + before_the_bracket + "]"


def _lines_of(text: str) -> list[_Line]:
    """The opening bracket, each item, and the closing bracket. An empty comment is a blank line."""
    lines, above = [_Line("[")], list[str]()
    start, depth, is_line_empty = None, 0, False
    for token in _TOKEN.finditer(text, 1, len(text) - 1):
        word = token[0].lstrip(" \t")
        if depth or word[0] not in "#,\n":
            if start is None:
                start = token.start()
                lines.append(_Line("", above))
                above = []
            lines[-1].value = text[start : token.end()]
            if word in ("[", "{"):
                depth += 1
            elif word in ("]", "}"):
                depth -= 1
        elif word == ",":
            start = None
        elif word == "\n":
            if is_line_empty:
                above.append("")
        elif is_line_empty or lines[-1].beside:
            above.append(word)
        else:
            lines[-1].beside = token[0]
        is_line_empty = word == "\n"
    return [*lines, _Line("]", above)]
