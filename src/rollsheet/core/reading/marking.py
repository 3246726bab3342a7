"""Marks the parts of a file that were understood, for an import's preview.

Typed text is shown as its own lines. Data, such as JSON, has no lines worth showing, so each of its
values is shown as a line.

>>> from rollsheet import load_rules
>>> from rollsheet.core.reading.lexicon import lexicon_for
>>> record = with_line_numbers(Record([Pair("Age", "30")]))
>>> marked_values(record, lexicon_for(load_rules("traveller")), ImportReport(), [])
[SourceLine(number=1, text='Age: 30', marks=[Mark(start=0, end=7, meaning='Age')])]
"""

import re
from collections.abc import Collection, Iterable

from rollsheet.core.reading.lexicon import EQUIPMENT, Lexicon
from rollsheet.core.source import Mark, SourceLine, marked
from rollsheet.core.vocabulary import ImportReport, Pair, Record

_LONGEST_LINE = 300


def with_line_numbers(record: Record) -> Record:
    """A record of data, with a line number for each pair that has a value."""
    given = [pair for pair in record.pairs if pair.value.strip() or pair.items]
    return record._replace(pairs=[pair._replace(line=n) for n, pair in enumerate(given, 1)])


def marked_lines(
    record: Record, lexicon: Lexicon, report: ImportReport, unread_gear: Collection[str]
) -> list[SourceLine]:
    """The lines of a typed record, marked except where they were not understood."""
    understood: dict[int, list[tuple[str, str]]] = {}
    for pair in record.pairs:
        if not pair.label or pair.typed in report.unread.get(pair.line, ()):
            continue
        meaning = lexicon.meaning(pair)
        is_gear = lexicon.folded(pair.label) == EQUIPMENT
        for number, typed in enumerate(pair.typed.split("\n"), pair.line):
            pieces = _text_around(typed, unread_gear) if is_gear else [typed]
            for piece in pieces:
                understood.setdefault(number, []).append((piece, meaning))
    lines = []
    for line in record.lines:
        if line.number in understood:
            line = marked(line.number, line.text, understood[line.number])
        lines.append(line)
    return lines


def marked_values(
    record: Record, lexicon: Lexicon, report: ImportReport, unread_gear: Iterable[str]
) -> list[SourceLine]:
    """A line for each value of a record of data, marked except where it was not understood."""
    lines = []
    for pair in record.pairs:
        text, unread = _as_a_line(pair), report.unread.get(pair.line, [])
        if pair.items or lexicon.folded(pair.label) == EQUIPMENT:
            unread = [*unread, *(each for each in unread_gear if each in text)]
        is_read = pair.label and pair.kind != "history" and all(each in text for each in unread)
        marks = _marks_around(text, unread, lexicon.meaning(pair)) if is_read else ()
        lines.append(SourceLine(pair.line, text, marks))
    return lines


def _text_around(text: str, pieces: Collection[str]) -> list[str]:
    """The stretches of a text before, between and after these pieces."""
    longest_first = sorted((each for each in pieces if each in text), key=len, reverse=True)
    if not longest_first:
        return [text]
    stretches = re.split("|".join(map(re.escape, longest_first)), text)
    return [each.strip(" ,;") for each in stretches if any(map(str.isalnum, each))]


def _as_a_line(pair: Pair) -> str:
    things = []
    for item in pair.items:
        details_given = [*(f"{stat.key}: {stat.value}" for stat in item.stats), item.note]
        details = "; ".join(filter(None, details_given))
        things.append(f"{item.shown} ({details})" if details else item.shown)
    text = ": ".join(filter(None, [pair.label, pair.value.strip() or ", ".join(things)]))
    return text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + "…"


def _marks_around(text: str, pieces: Iterable[str], meaning: str) -> list[Mark]:
    """A mark for each stretch of the text that is none of these pieces."""
    marks, start = [], 0
    gaps = sorted((text.rindex(piece), piece) for piece in pieces)
    for place, piece in [*gaps, (len(text), "")]:
        if any(map(str.isalnum, text[start:place])):
            marks.append(Mark(start, place, meaning))
        start = max(start, place + len(piece))
    return marks
