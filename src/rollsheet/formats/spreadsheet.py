"""Sheets as a spreadsheet or as CSV, a row a character."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from tempfile import TemporaryFile
from typing import BinaryIO

from rollsheet.core.errors import BadInput
from rollsheet.core.extras import OWN_ITEM
from rollsheet.core.sheet import EQUIPMENT, PIPS, Item, Sheet, Stat
from rollsheet.core.typed_gear import unlisted_statistics
from rollsheet.formats.text import bought_rating, importable_item_text, printable, problem_messages

_GROUPS = ("character", "attribute", "detail", "skill", "points", "play", "list", "text", "ruling")
"""The kinds of column, from left to right."""
_FIRST = ("name", "game", "state", "summary")
_LONGEST_CELL = 16_000
"""Excel cuts a cell at 32,767 UTF-16 units, and a character may take two."""

_MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_SHOWS_AS_TYPED = re.compile(r"0|-?[1-9][0-9]{0,10}")
"""Numbers that a spreadsheet shows with exactly the digits that were typed."""
_LOOKS_LIKE_A_VALUE = re.compile(
    rf"""true|false|(?=.*[0-9])(?:
        (?:[-+0-9 .,/:%()$£€]|{_MONTHS})++          # a number, a sum of money or a date
        | [-+0-9 .,]++e[-+]?[0-9]++[ %]*            # 7778E7
        | [-0-9]++t[0-9:.]++                        # 2026-05-17T20:00
        | [-0-9 .,/:]++(?:[ap]m|(?<=\ )[ap])        # 7pm
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_LOOKS_LIKE_A_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")
_WIDEST_COLUMN = 40

Column = tuple[str, str]
"""A column's group and its title."""


def write_xlsx(sheets: Iterable[Sheet], out: BinaryIO) -> None:
    """Writes a workbook in which every cell is a number or text, and none a formula or a link."""
    from xlsxwriter import Workbook

    widths: dict[int, int] = {}
    with Workbook(whole := io.BytesIO(), {"constant_memory": True}) as book:
        page, bold = book.add_worksheet("Characters"), book.add_format({"bold": True})
        for row, cells in enumerate(_rows(sheets)):
            if row >= page.xls_rowmax or len(cells) > page.xls_colmax:
                most = f"{page.xls_rowmax:,} rows and {page.xls_colmax:,} columns"
                raise BadInput(f"a spreadsheet holds at most {most}; use --format csv")
            for column, cell in enumerate(cells):
                widths[column] = max(widths.get(column, 0), len(str(cell)))
                if isinstance(cell, int):
                    page.write_number(row, column, cell)
                elif cell:
                    page.write_string(row, column, cell, None if row else bold)
        for column, width in widths.items():
            page.set_column(column, column, min(width + 4, _WIDEST_COLUMN))
        page.freeze_panes(1, 1)
        page.autofilter(0, 0, row, len(widths) - 1)
    out.write(whole.getvalue())


def write_csv(sheets: Iterable[Sheet], out: BinaryIO) -> None:
    """Writes UTF-8 with the byte-order mark that Excel needs."""
    # All text is quoted, because LibreOffice also splits at a bare semicolon or tab.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out), quoting=csv.QUOTE_NONNUMERIC)
    for cells in _rows(sheets):
        writer.writerow([_marked(cell) if isinstance(cell, str) else cell for cell in cells])


def _rows(sheets: Iterable[Sheet]) -> Iterator[Sequence[int | str]]:
    """The titles, then a row for each sheet.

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
        yield list(_titles(order))
        for line in spool:
            cells = dict(json.loads(line))
            yield [cells.get(place, "") for place in places]


def _place(column: Column) -> tuple[int, list[str]]:
    """A column's sort key: its group, and then for a skill its path."""
    group, title = column
    return _GROUPS.index(group), title.casefold().split("/") if group == "skill" else []


def _titles(columns: Iterable[Column]) -> Iterator[str]:
    taken = set()
    for group, title in columns:
        yield printable(f"{title} ({group})" if title in taken else title)
        taken.add(title)


def _cells(sheet: Sheet) -> Iterator[tuple[Column, int | str]]:
    """A sheet's cells. A text that is too long for one cell continues in numbered columns."""
    for (group, title), value in _values(sheet):
        if isinstance(value, int):
            yield (group, title), value
            continue
        text = printable(value)
        for part, start in enumerate(range(0, len(text), _LONGEST_CELL), 1):
            column = group, title if part == 1 else f"{title} ({part})"
            yield column, text[start : start + _LONGEST_CELL]


def _values(sheet: Sheet) -> Iterator[tuple[Column, int | str]]:
    words = sheet.title, sheet.game, sheet.state, sheet.summary
    for title, text in zip(_FIRST, words, strict=True):
        yield ("character", title), text
    if sheet.fate:
        yield ("character", "fate"), sheet.fate
    groups = {"attribute": sheet.attributes, "detail": sheet.facts, "skill": sheet.skills}
    for group, stats in groups.items():
        yield from (((group, stat.key), _value(stat)) for stat in stats)
    for skill in filter(bought_rating, sheet.skills):
        yield ("skill", f"{skill.key} bought"), bought_rating(skill)
    for budget in sheet.budgets:
        left = Stat(budget.label, budget.left, unit=budget.unit)
        yield ("points", f"{budget.label} left"), _value(left)
    for track in sheet.tracks:
        yield ("play", f"{track.name} now"), track.now
    if sheet.conditions:
        yield ("play", "Conditions"), "; ".join(sheet.conditions)
    for listing in sheet.listings:
        yield ("list", listing.title), "; ".join(item.shown for item in listing.items)
        # An import tells items of one name apart by their order, so all of those are listed.
        names = {item.name for item in listing.items if item.stats or unlisted_statistics(item)}
        if with_statistics := [item for item in listing.items if item.name in names]:
            yield ("list", f"{listing.title} figures"), "; ".join(map(_statistics, with_statistics))
        # An import can look up the catalogue's notes, so only the others are written.
        described = [
            f"{item.name}: {item.note}"
            for item in listing.items
            if item.note and (listing.title != EQUIPMENT or item.id.startswith(OWN_ITEM))
        ]
        if described:
            yield ("list", f"{listing.title} described"), "\n".join(described)
    for passage in sheet.passages:
        yield ("text", passage.title), passage.text
    for title, messages in problem_messages(sheet):
        yield ("ruling", title), "; ".join(messages)


def _statistics(item: Item) -> str:
    return importable_item_text(item._replace(note="", quantity=1))


def _value(stat: Stat) -> int | str:
    if stat.value is None:
        return ""
    return stat.shown if stat.unit == PIPS else stat.value


def _marked(text: str) -> str:
    """CSV has no types, so text that a spreadsheet would alter or run has to be marked."""
    if _SHOWS_AS_TYPED.fullmatch(text):
        return text
    if len(text) <= 255 and _LOOKS_LIKE_A_VALUE.fullmatch(text):
        # The pattern matches no quotation mark, so the text cannot break out of the formula.
        return f'="{text}"'
    return f"'{text}" if _LOOKS_LIKE_A_FORMULA.match(text) else text
