"""Sheets as CSV, a row a character, for Excel and LibreOffice."""

import codecs
import csv
import json
import re
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import BinaryIO

from rollsheet.core.sheet import PIPS, Sheet, Stat
from rollsheet.formats.text import printable, problem_messages

_GROUPS = ("character", "attribute", "detail", "skill", "points", "list", "text", "ruling")
"""The kinds of column, from left to right."""
_FIRST = ("name", "game", "state", "summary")
_LONGEST_CELL = 16_000
"""Excel cuts a cell at 32,767 UTF-16 units, and a character may take two."""

_MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_LOOKS_LIKE_A_VALUE = re.compile(
    rf"(?=.*[0-9])(?:[-+0-9 .,/:%()$£€]|{_MONTHS}|[ap]m?|[et])++|true|false", re.IGNORECASE
)
_LOOKS_LIKE_A_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")

Column = tuple[str, str]
"""A group and a title."""


def write_csv(sheets: Iterable[Sheet], out: BinaryIO) -> None:
    """Writes UTF-8 with the byte-order mark that Excel needs.

    The columns are known only after the last sheet, so the rows wait in a temporary file.
    """
    columns = {("character", title): place for place, title in enumerate(_FIRST)}
    with TemporaryFile("w+", encoding="ascii") as spool:
        for sheet in sheets:
            row = [(columns.setdefault(key, len(columns)), cell) for key, cell in _cells(sheet)]
            spool.write(json.dumps(row) + "\n")
        spool.seek(0)
        order = sorted(columns, key=_place)
        places = [columns[column] for column in order]
        # All text is quoted, because LibreOffice also splits at a bare semicolon or tab.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(out), quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(_titles(order))
        for line in spool:
            cells = dict(json.loads(line))
            writer.writerow([cells.get(place, "") for place in places])


def _place(column: Column) -> tuple[int, list[str]]:
    group, title = column
    return _GROUPS.index(group), title.casefold().split("/") if group == "skill" else []


def _titles(columns: Iterable[Column]) -> Iterator[str]:
    taken = set()
    for group, title in columns:
        yield _as_text(f"{title} ({group})" if title in taken else title)
        taken.add(title)


def _cells(sheet: Sheet) -> Iterator[tuple[Column, int | str]]:
    for (group, title), value in _values(sheet):
        if isinstance(value, int):
            yield (group, title), value
            continue
        for part, start in enumerate(range(0, len(value), _LONGEST_CELL), 1):
            column = group, title if part == 1 else f"{title} ({part})"
            yield column, _as_text(value[start : start + _LONGEST_CELL])


def _values(sheet: Sheet) -> Iterator[tuple[Column, int | str]]:
    words = sheet.title, sheet.game, sheet.state, sheet.summary
    for title, text in zip(_FIRST, words, strict=True):
        yield ("character", title), text
    for group, stats in zip(
        _GROUPS[1:], (sheet.attributes, sheet.facts, sheet.skills), strict=False
    ):
        for stat in stats:
            yield (group, stat.key), _value(stat)
    for budget in sheet.budgets:
        left = Stat(budget.label, budget.left, unit=budget.unit)
        yield ("points", f"{budget.label} left"), _value(left)
    for listing in sheet.listings:
        yield ("list", listing.title), "; ".join(item.shown for item in listing.items)
    for passage in sheet.passages:
        yield ("text", passage.title), passage.text
    for title, messages in problem_messages(sheet):
        yield ("ruling", title), "; ".join(messages)


def _value(stat: Stat) -> int | str:
    if stat.value is None:
        return ""
    return stat.shown if stat.unit == PIPS else stat.value


def _as_text(text: str) -> str:
    """CSV has no types, so text that a spreadsheet would convert or run has to be marked."""
    text = printable(text)
    if len(text) <= 255 and _LOOKS_LIKE_A_VALUE.fullmatch(text):
        # Shows exactly as typed. The pattern lets no quotation mark in.
        return f'="{text}"'
    return f"'{text}" if _LOOKS_LIKE_A_FORMULA.match(text) else text
