"""Rollsheet's plain text sheet, read back."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rollsheet.core.reading.play_state import FATE, in_play
from rollsheet.core.sheet import EQUIPMENT
from rollsheet.core.vocabulary import Pair, Record
from rollsheet.formats.reading import own
from rollsheet.formats.text import Page, with_note

_SHEET = re.compile(r"^(?:\S.*+\n){1,6}\nAttributes\n(?=  \S)", re.MULTILINE)
_DETAILS = re.compile(r"\n\nDetails\n  \S")
_TITLE = re.compile(r"(.*?)(?:  \[(.*)\])?(?:  \(draft\))?(?:  \((retired|dead)\))?")
_ROW = re.compile(rf"  ( *+)(\S.*?)  +(?:({own.RATING})(?:  +|$))?(.*)")


def records(text: str) -> list[Record]:
    """A record for each sheet in the text. Any other text gives []."""
    if not _DETAILS.search(text):
        return []
    starts = [found.start() for found in _SHEET.finditer(text)]
    found: list[Record] = []
    line, counted_to = 1, 0
    for start, end in pairwise([*starts, len(text)]):
        line += text.count("\n", counted_to, start)
        counted_to = start
        # Any text above the first sheet goes with it, so that it is reported.
        preamble = [] if found else [Pair("", text[:start])]
        found.append(_record(text[start:end], f"line {line}", preamble))
    return found


def _record(text: str, place: str, preamble: list[Pair]) -> Record:
    head, _, body = text.partition("\n\n")
    title = _TITLE.fullmatch(head.partition("\n")[0])
    assert title
    name, tags, fate = title.groups()
    pairs = [*preamble, own.name_pair(name), in_play(FATE, fate)]
    explained = bool(re.match(r"Attributes\n.*  = ", body))
    for section in re.split(r"\n(?=\S)", body):
        heading, *lines = section.rstrip().split("\n")
        pairs += _section(heading, lines, explained) if lines else [Pair("", heading)]
    return Record(
        pairs, place=place, tags=tags.split(", ") if tags else (), as_own_file=lambda: text
    )


def _section(heading: str, lines: list[str], explained: bool) -> Iterator[Pair]:
    """The values under one heading. `explained` means that the sheet shows its working."""
    if heading in ("Attributes", "Skills", "Details") and explained:
        yield from _explained(heading, lines)
    elif heading == "Attributes":
        yield from _attributes(lines)
    elif heading == "Skills":
        yield from _skills(lines)
    elif heading == "Details":
        for piece in _pieces(lines):
            label, colon, value = piece.partition(": ")
            yield Pair(label, value) if colon else Pair("", label)
    elif heading in own.TRACKS:
        yield from own.tracks_from(_pieces(lines))
    elif heading in own.HISTORY or _is_free_text(heading) or not lines[0].startswith("  - "):
        yield own.passage_from(heading, _unwrapped(lines, heading == EQUIPMENT))
    else:
        yield Pair(heading, kind="list", items=list(map(own.item_from, _bullets(lines))))


def _is_free_text(heading: str) -> bool:
    """Whether the user wrote the section, so that a dash in it does not make it a list of items."""
    return heading == "Notes" or heading.endswith(" (private)")


def _attributes(lines: Sequence[str]) -> Iterator[Pair]:
    """Attributes are printed as a table if any has a note, and otherwise several to a line."""
    is_a_table = re.match(r"  \S+(?: \S+)*?(?<![0-9D])  ", lines[0])
    if is_a_table:
        for row in _rows(lines):
            yield Pair(row.name, row.rating, "attribute", row.words)
    else:
        for piece in _pieces(lines):
            yield own.skill_from(piece, ())._replace(kind="attribute")


def _pieces(lines: Sequence[str]) -> list[str]:
    """Pieces that are printed several to a line, three spaces apart."""
    return [piece for line in lines for piece in line.strip().split("   ")]


def _bullets(lines: Sequence[str]) -> list[str]:
    """The text of each item in a list. Lines that are indented further are its working."""
    without_working = [line for line in lines if not line.startswith(" " * 6)]
    joined = " ".join(line if line[2:3] == "-" else line.strip() for line in without_working)
    return [each.strip() for each in joined.split("  - ")[1:]]


class _Row(NamedTuple):
    """A row of a printed table. `depth` is how far its name is indented, in tiers."""

    depth: int
    name: str
    rating: str
    words: str


def _rows(lines: Sequence[str]) -> list[_Row]:
    """The rows of a table whose last column may wrap over several lines."""
    rows: list[_Row] = []
    for line in lines:
        found = None if line.startswith(" " * 8) else _ROW.fullmatch(line)
        if found:
            indent, name, rating, words = found.groups(default="")
            rows.append(_Row(len(indent) // 2, name, rating, words))
        elif rows:
            rows[-1] = rows[-1]._replace(words=f"{rows[-1].words} {line.strip()}")
    return rows


def _explained(heading: str, lines: Sequence[str]) -> Iterator[Pair]:
    """The values in a table with workings. A row with no rating is the next skills' attribute."""
    attribute: list[str] = []
    path: list[str] = []
    for depth, name, rating, words in _rows([f"{line}  " for line in lines]):
        words = " ".join(words.split())
        # A working ends in a bracket, and may hold a semicolon of its own.
        note = words.partition("); ")[2] if words.startswith("= ") else words
        path[depth:] = [name]
        if heading == "Attributes":
            yield Pair(name, rating, "attribute", note)
        elif heading == "Details":
            yield Pair(name, rating or words.partition(" = ")[0])
        elif rating:
            yield own.skill_from(with_note(f"{name} {rating}", note), attribute + path[:-1])
        else:
            attribute = [name.removesuffix(":")]


def _skills(lines: Sequence[str]) -> Iterator[Pair]:
    """The skills in a list where `>` goes a tier down, `,` stays, and `;` comes back up."""
    for attribute, text in _skill_rows(lines):
        parents = [attribute] if attribute else []
        previous_name = ""
        pieces = re.split(r"(?<=[0-9D)])(, |; | > )", text)
        separators = ["", *pieces[1::2]]
        for separator, piece in zip(separators, pieces[::2], strict=True):
            if separator == " > ":
                parents = [*parents, previous_name]
            elif separator == "; ":
                parents = parents[:-1]
            skill = own.skill_from(piece, parents)
            yield skill
            previous_name = skill.label.rpartition("/")[2]


def _skill_rows(lines: Sequence[str]) -> list[tuple[str, str]]:
    """Each row of skills after its attribute, with lines that were wrapped joined up again."""
    rows: list[tuple[str, str]] = []
    attribute = ""
    for line in lines:
        if margin := re.match(r"  (\S.*?)  +", line):
            attribute = margin[1]
            rows.append((attribute, line[margin.end() :]))
            continue
        text, above = line.strip(), rows[-1][1] if rows else ""
        if rows and (above.endswith((",", ";")) or text.startswith(">")):
            rows[-1] = attribute, f"{above} {text}"
        else:
            rows.append((attribute, text))
    return rows


def _unwrapped(lines: Sequence[str], is_list: bool) -> str:
    """Undoes word wrap. A line was wrapped if the next word could not have fitted on it.

    A list is wrapped only between its items, so there any line that ends in a comma was wrapped.
    """
    width, text = max(Page().width, *map(len, lines)), lines[0][2:]
    for above, line in pairwise(lines):
        words = line.split()
        is_full = bool(words) and len(above) + 1 + len(words[0]) > width
        if is_full or (is_list and above.endswith(",")):
            text += f" {line.strip()}"
        else:
            text += f"\n{line[2:]}"
    return text
