"""Spreadsheets, CSV and Markdown tables: a row of headings, and then a character a row."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, zip_longest

from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.names import fold
from rollsheet.core.sheet import EQUIPMENT, Item
from rollsheet.core.vocabulary import Kind, Pair, Record
from rollsheet.core.words import one_line, split_count
from rollsheet.formats.reading.own import PROBLEM_LISTS, item_from, name_pair

Row = Sequence[str]
Table = Sequence[Row]
IsHeadings = Callable[[Row], bool]

_TITLE_ROWS = 30
_MOST_UNPACKED = 25 * limits.FILE_BYTES
_MOST_CELLS = 5_000_000
_MARKED = re.compile(r"""="([^"]*)"|'(\s*[-=+@＝＋－＠].*)""", re.DOTALL)
_GROUP = re.compile(r"(.+) \((character|attribute|detail|skill|points|play|list|text|ruling)\)")
_SUMMARY = re.compile(r"(?i)(?:(?:grand |sub-?)?totals?|sum|average|mean):?")
_PART = re.compile(r"(.+) \([2-9]\)")
_KINDS: dict[str, Kind] = {"attribute": "attribute", "skill": "skill", "text": "text"}


def is_ours(row: Row) -> bool:
    """Whether these are the headings of a table that Rollsheet wrote."""
    return {"name", "game", "state", "summary"} <= {fold(cell) for cell in row}


def workbook(data: bytes) -> list[Table]:
    """The rows of each page, with the values last worked out for any formulas."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise BadInput("is an archive or a document, not an .xlsx spreadsheet")
            if sum(each.file_size for each in archive.infolist()) > _MOST_UNPACKED:
                raise BadInput(f"unpacks to more than the limit of {_MOST_UNPACKED:,} bytes")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            pages: list[list[Row]] = []
            cells = 0
            for page in book.worksheets:
                page.reset_dimensions()
                pages.append([])
                for row in page.iter_rows(values_only=True):
                    if (cells := cells + len(row) + 1) > _MOST_CELLS:
                        raise BadInput(f"has more than the limit of {_MOST_CELLS:,} cells")
                    pages[-1].append(["" if cell is None else str(cell) for cell in row])
            return list(pages)
    except BadInput:
        raise
    except Exception:
        # A damaged workbook fails in the zip, XML or spreadsheet layer, each with its own errors.
        raise BadInput("is a damaged spreadsheet; open it and save it again") from None


def delimited(text: str, is_headings: IsHeadings) -> Table | None:
    """The rows of CSV, split at whichever mark gives it a row of headings."""
    for mark in ",;\t|":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True)
        top: list[list[str]] = []
        try:
            while not (top and is_headings(top[-1])) and len(top) < _TITLE_ROWS:
                top.append(next(rows, []))
            if is_headings(top[-1]):
                return [*top, *rows]
        except csv.Error as error:
            if top and is_headings(top[-1]):
                raise BadInput(f"is not readable CSV: {error}", f"line {rows.line_num}") from None
    return None


def top_row(table: Table, is_headings: IsHeadings) -> int | None:
    """The place of the first row of headings, if the table has one near its top."""
    return next((n for n, row in enumerate(islice(table, _TITLE_ROWS)) if is_headings(row)), None)


def records(table: Table, is_headings: IsHeadings) -> list[Record]:
    """The characters under the first row of headings."""
    if (top := top_row(table, is_headings)) is None:
        return []
    headings, found, skipped = [one_line(cell) for cell in table[top]], [], []
    for number, row in enumerate(table, 1):
        cells = [_unmarked(cell.strip()) for cell in row]
        filled = list(filter(None, cells))
        if number > top and is_headings(row):
            headings = [one_line(cell) for cell in row]
        elif number > top and len(filled) > 1 and not _SUMMARY.fullmatch(filled[0]):
            found.append(_record(headings, cells, f"row {number}"))
        elif filled:
            skipped.append(f"row {number} is no character, and was not read: {filled[0][:60]}")
    if not found:
        raise BadInput("there is no character under the headings", f"row {top + 1}")
    return [found[0]._replace(remarks=skipped), *found[1:]]


def _unmarked(cell: str) -> str:
    """Text without the marks that keep a spreadsheet from altering it."""
    found = _MARKED.fullmatch(cell)
    return found[found.lastindex or 0] if found else cell


def _record(headings: Row, cells: Row, place: str) -> Record:
    filled = [(h, cell) for h, cell in zip_longest(headings, cells, fillvalue="") if cell]
    game = next((cell for heading, cell in filled if fold(heading) == "game"), "")
    filled = [(heading, cell) for heading, cell in filled if fold(heading) != "game"]
    if not is_ours(headings):
        return Record([Pair(heading, cell) for heading, cell in filled], game, place)
    return Record(list(_own_pairs(dict(filled))), game, place)


def _own_pairs(cells: dict[str, str]) -> Iterator[Pair]:
    for heading in list(cells):
        if (part := _PART.fullmatch(heading)) and part[1] in cells:
            cells[part[1]] += cells.pop(heading)
    points = []
    for heading, cell in cells.items():
        group = _GROUP.fullmatch(heading)
        title, kind = (group[1], _KINDS.get(group[2], "")) if group else (heading, "")
        lower = title.lower()
        if lower in ("state", "summary") or lower.endswith((" figures", " described", " bought")):
            continue
        if lower == "name":
            yield name_pair(cell)
        elif lower.endswith(" left"):
            points.append(f"{title}: {cell}")
        elif title in PROBLEM_LISTS:
            yield Pair(title, cell, "history")
        elif bought := cells.get(f"{heading} bought"):
            yield Pair(title, bought, "skill")
        elif title == EQUIPMENT or {f"{heading} figures", f"{heading} described"} & cells.keys():
            said = cells.get(f"{heading} figures", "").split("; ")
            said += cells.get(f"{heading} described", "").split("\n")
            notes: dict[str, str] = {}
            for item in map(item_from, said):
                notes[item.name] = "; ".join(filter(None, [notes.get(item.name), item.note]))
            counts = map(split_count, cell.split("; "))
            items = [Item(name, notes.get(name, ""), (), number) for name, number in counts]
            yield Pair(title, kind="list", items=items)
        else:
            # A fact's column is headed by its key, in lower case.
            is_rated = re.fullmatch(r"-?[0-9]+", cell) and title != lower
            rating = "/" in title or (is_rated and not lower.endswith(" now"))
            yield Pair(title, cell, kind or ("rating" if rating else ""), rolled=True)
    yield Pair("Points", "\n".join(points), "history")
