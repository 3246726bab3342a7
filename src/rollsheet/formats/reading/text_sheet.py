"""Rollsheet's plain text sheet, read back."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rollsheet.core.reading.play_state import FATE, in_play
from rollsheet.core.sheet import EQUIPMENT
from rollsheet.core.vocabulary import Pair, Record
from rollsheet.formats.reading import own
from rollsheet.formats.text import Page

_SHEET = re.compile(r"^(?:\S.*+\n){1,6}\nAttributes\n(?=  \S)", re.MULTILINE)
_DETAILS = re.compile(r"\n\nDetails\n  \S")
_TITLE = re.compile(r"(.*?)(?:  \[(.*)\])?(?:  \(draft\))?(?:  \((retired|dead)\))?")
_ROW = re.compile(rf"  ( *+)(\S.*?)  +(?:({own.RATING})(?:  +|$))?(.*)")


def records(text: str) -> list[Record]:
    """Each sheet in the text, or none if it is not made of them."""
    starts = [found.start() for found in _SHEET.finditer(text)] if _DETAILS.search(text) else []
    found, line = list[Record](), 1
    for before, start, end in zip([0, *starts], starts, [*starts[1:], len(text)], strict=False):
        line += text.count("\n", before, start)
        preamble = [Pair("", text[:start])] * (not found)
        found.append(_record(text[start:end], f"line {line}", preamble))
    return found


def _record(text: str, place: str, pairs: list[Pair]) -> Record:
    head, _, body = text.partition("\n\n")
    title = _TITLE.fullmatch(head.partition("\n")[0])
    assert title
    pairs += [own.name_pair(title[1]), in_play(FATE, title[3])]
    explained = bool(re.match(r"Attributes\n.*  = ", body))
    for section in re.split(r"\n(?=\S)", body):
        heading, *lines = section.rstrip().split("\n")
        pairs += _section(heading, lines, explained) if lines else [Pair("", heading)]
    tags = title[2].split(", ") if title[2] else ()
    return Record(pairs, place=place, tags=tags, as_own_file=lambda: text)


def _section(heading: str, lines: list[str], explained: bool) -> Iterator[Pair]:
    if heading in ("Attributes", "Skills", "Details") and explained:
        yield from _explained(heading, lines)
    elif heading == "Attributes" and re.match(r"  \S+(?: \S+)*?(?<![0-9D])  ", lines[0]):
        yield from (Pair(name, v, "attribute", note) for _, name, v, note in _rows(lines))
    elif heading == "Attributes":
        for piece in _spaced(lines):
            yield own.skill_from(piece, ())._replace(kind="attribute")
    elif heading == "Skills":
        yield from _skills(lines)
    elif heading == "Details":
        for label, colon, value in (piece.partition(": ") for piece in _spaced(lines)):
            yield Pair(label, value) if colon else Pair("", label)
    elif heading in own.TRACKS:
        yield from own.tracks_from(_spaced(lines))
    elif heading in own.HISTORY or not lines[0].startswith("  - ") or _is_written(heading):
        yield own.passage_from(heading, _unwrapped(lines, heading == EQUIPMENT))
    else:
        worded = [line for line in lines if not line.startswith(" " * 6)]
        items = " ".join(line if line[2:3] == "-" else line.strip() for line in worded)
        texts = [each.strip() for each in items.split("  - ")[1:]]
        yield Pair(heading, kind="list", items=list(map(own.item_from, texts)))


def _is_written(heading: str) -> bool:
    return heading == "Notes" or heading.endswith(" (private)")


def _spaced(lines: Sequence[str]) -> list[str]:
    return [piece for line in lines for piece in line.strip().split("   ")]


def _rows(lines: Sequence[str]) -> list[tuple[int, str, str, str]]:
    """The depth, name, rating and words of each row of a table whose last column wraps."""
    rows: list[tuple[int, str, str, str]] = []
    for line in lines:
        found = None if line.startswith(" " * 8) else _ROW.fullmatch(line)
        if found:
            rows.append((len(found[1]) // 2, found[2], found[3] or "", found[4]))
        elif rows:
            rows[-1] = (*rows[-1][:3], f"{rows[-1][3]} {line.strip()}")
    return rows


def _explained(heading: str, lines: Sequence[str]) -> Iterator[Pair]:
    """A table with workings. Above its skills, an attribute has a row with no rating."""
    head: list[str] = []
    path: list[str] = []
    for depth, name, value, words in _rows([f"{line}  " for line in lines]):
        words = " ".join(words.split())
        note = words.partition("); ")[2] if words.startswith("= ") else words
        path[depth:] = [name]
        if heading == "Attributes":
            yield Pair(name, value, "attribute", note)
        elif heading == "Details":
            yield Pair(name, value or words.partition(" = ")[0])
        elif value:
            yield own.skill_from(f"{name} {value}" + f" ({note})" * bool(note), head + path[:-1])
        else:
            head = [name.removesuffix(":")]


def _skills(lines: Sequence[str]) -> Iterator[Pair]:
    """`>` goes a tier down, `,` stays, and `;` comes back up."""
    rows: list[tuple[str, str]] = []
    for line in lines:
        lead = re.match(r"  (\S.*?)  +", line)
        text = line[lead.end() :] if lead else line.strip()
        if rows and not lead and (rows[-1][1].endswith((",", ";")) or text.startswith(">")):
            rows[-1] = rows[-1][0], f"{rows[-1][1]} {text}"
        else:
            rows.append((lead[1] if lead else rows[-1][0] if rows else "", text))
    for attribute, text in rows:
        parents, name = [attribute] * bool(attribute), ""
        pieces = re.split(r"(?<=[0-9D)])(, |; | > )", text)
        for joint, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
            parents = {" > ": [*parents, name], "; ": parents[:-1]}.get(joint, parents)
            yield (skill := own.skill_from(piece, parents))
            name = skill.label.rpartition("/")[2]


def _unwrapped(lines: Sequence[str], is_list: bool) -> str:
    """Paragraphs again: a line runs on where the next word could not have fitted on it.

    A list breaks only between its things, so it runs on after any comma.
    """
    width, text = max(Page().width, *map(len, lines)), lines[0][2:]
    for above, line in pairwise(lines):
        word = line.split()[:1]
        runs_on = word and len(above) + 1 + len(word[0]) > width
        runs_on = runs_on or (is_list and above.endswith(","))
        text += f" {line.strip()}" if runs_on else f"\n{line[2:]}"
    return text
