"""Reading what Rollsheet's own text and Markdown sheets word alike: skills, items and tracks."""

import re
from collections.abc import Iterator, Sequence

from rollsheet.core.reading.play_state import CONDITIONS, in_play
from rollsheet.core.sheet import APPROVALS, PROBLEMS, WAIVED, Item, Sheet
from rollsheet.core.vocabulary import Pair
from rollsheet.core.words import split_count

PROBLEM_LISTS = (PROBLEMS, APPROVALS, WAIVED)
HISTORY = ("Life story", "Ledger", "Points", *PROBLEM_LISTS)
"""Sections that an imported character keeps only as text."""
TRACKS = ("Tracks", "Counters")
RATING = r"[-+]?[0-9][0-9,]*(?:D(?:\+[0-9])?)?|unknown"

_SKILL = re.compile(rf"(.+?) ({RATING})(?: = .*?)?(?: \(([^()]*)\))?")
_SKILL_WITH_WORKING = re.compile(rf"(.+?) ({RATING}) = .*?(?:\) \(([^()]*)\))?")
_TRACK = re.compile(r"(.+?) (-?[0-9][0-9,]*(?: of [0-9,]+)?(?: \(.*\))?)")


def name_pair(title: str) -> Pair:
    """The name in a sheet's title, which is empty for the title of an unnamed character."""
    return Pair("name", "" if title == Sheet().title else title)


def item_from(text: str) -> Item:
    """The item in `Rope ×2: Weight 3 kg; Fifty metres.`"""
    shown, _, note = text.partition(": ")
    name, quantity = split_count(shown)
    return Item(name, note, (), quantity)


def skill_from(text: str, parents: Sequence[str]) -> Pair:
    """The skill in `Dodge 5D`, with any working or note after it."""
    if not (found := _SKILL_WITH_WORKING.fullmatch(text) or _SKILL.fullmatch(text)):
        return Pair("", text)
    name, value, note = found.groups(default="")
    path = "/".join([*parents, name])
    if note.startswith("bought "):
        return Pair(path, note.removeprefix("bought "), "skill")
    return Pair(path, value, "skill", note, rolled=True)


def tracks_from(texts: Sequence[str]) -> Iterator[Pair]:
    """The tracks in texts such as `Head 6 of 6`."""
    for text in texts:
        found = _TRACK.fullmatch(text)
        yield in_play(found[1], found[2]) if found else Pair("", text)


def passage_from(heading: str, text: str) -> Pair:
    """A passage of text. It is private if its heading ends in "(private)"."""
    if heading == CONDITIONS:
        return in_play(CONDITIONS, text)
    title = heading.removesuffix(" (private)")
    return Pair(title, text, "history" if title in HISTORY else "text", private=title != heading)
