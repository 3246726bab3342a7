"""What Rollsheet's text and Markdown sheets share: their headings, and how an item is worded."""

import re
from collections.abc import Iterator, Sequence

from rollsheet.core.reading.play_state import CONDITIONS, in_play
from rollsheet.core.sheet import APPROVALS, PROBLEMS, WAIVED, Item, Sheet
from rollsheet.core.vocabulary import Pair
from rollsheet.core.words import split_count

PROBLEM_LISTS = (PROBLEMS, APPROVALS, WAIVED)
HISTORY = ("Life story", "Ledger", "Points", *PROBLEM_LISTS)
"""The sections that an existing character has no place for."""
TRACKS = ("Tracks", "Counters")
RATING = r"[-+]?[0-9][0-9,]*(?:D(?:\+[0-9])?)?|unknown"

_SKILL = re.compile(rf"(.+?) ({RATING})(?: = .*?)?(?: \(([^()]*)\))?")
_WORKED = re.compile(rf"(.+?) ({RATING}) = .*?(?:\) \(([^()]*)\))?")
_TRACK = re.compile(r"(.+?) (-?[0-9][0-9,]*(?: of [0-9,]+)?(?: \(.*\))?)")


def name_pair(title: str) -> Pair:
    """The name, unless it is the stand-in for none."""
    return Pair("name", "" if title == Sheet().title else title)


def item_from(text: str) -> Item:
    """The item in `Rope ×2: Weight 3 kg; Fifty metres.`"""
    shown, _, note = text.partition(": ")
    name, quantity = split_count(shown)
    return Item(name, note, (), quantity)


def skill_from(text: str, parents: Sequence[str]) -> Pair:
    """The skill in `Dodge 5D`, with any working or note after it."""
    if not (found := _WORKED.fullmatch(text) or _SKILL.fullmatch(text)):
        return Pair("", text)
    name, value, note = found.groups(default="")
    path = "/".join([*parents, name])
    if note.startswith("bought "):
        return Pair(path, note.removeprefix("bought "), "skill")
    return Pair(path, value, "skill", note, rolled=True)


def tracks_from(texts: Sequence[str]) -> Iterator[Pair]:
    """The tracks in the likes of `Head 6 of 6`."""
    for text in texts:
        found = _TRACK.fullmatch(text)
        yield in_play(found[1], found[2]) if found else Pair("", text)


def passage_from(heading: str, text: str) -> Pair:
    """A passage under its heading, which says if it is private."""
    if heading == CONDITIONS:
        return in_play(CONDITIONS, text)
    title = heading.removesuffix(" (private)")
    return Pair(title, text, "history" if title in HISTORY else "text", private=title != heading)
