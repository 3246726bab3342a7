"""Spreadsheets, CSV and Markdown tables: a row of headings, and then a character a row."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, zip_longest
from types import MappingProxyType

from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.names import fold
from rollsheet.core.reading.play_state import CONDITIONS, FATE, in_play
from rollsheet.core.sheet import EQUIPMENT, Item
from rollsheet.core.vocabulary import Kind, Pair, Record
from rollsheet.core.words import one_line, split_count
from rollsheet.formats.reading.own import PROBLEM_LISTS, item_from, name_pair

Row = Sequence[str]
Table = Sequence[Row]
IsHeadings = Callable[[Row], bool]
Meanings = Mapping[str, str]
"""What the user says each column holds, by folded heading: a heading, `A_SKILL` or `LEFT_OUT`."""
A_SKILL, LEFT_OUT = "a skill", "nothing"
NO_MEANINGS: Meanings = MappingProxyType({})
"""No meanings: every column holds what its heading says."""

_MOST_TITLE_ROWS = 30
"""The headings must be within this many rows of the top."""
_MOST_UNPACKED = 25 * limits.FILE_BYTES
_MOST_CELLS = 5_000_000
_MARKED = re.compile(r"""="([^"]*)"|'(\s*[-=+@＝＋－＠].*)""", re.DOTALL)
_GROUP = re.compile(r"(?i)(.+) \((character|attribute|detail|skill|points|play|list|text|ruling)\)")
_SUMMARY = re.compile(r"(?i)(?:(?:grand |sub-?)?totals?|sum|average|mean):?")
_SOME_SKILLS = re.compile(r"(?i)(?:key|main|notable|signature|other|top) skills")
_CONTINUED = re.compile(r"(.+) \([2-9]\)")
"""The heading of a column that continues a text too long for one cell."""
_MISQUOTED = "a quotation mark in its row is not closed or not doubled; check its values"
_COMPANION_SUFFIXES = ("figures", "described", "bought")
"""A column such as `Equipment figures` says more about the column `Equipment`."""
_KINDS: dict[str, Kind] = {"attribute": "attribute", "skill": "skill", "text": "text"}


def are_own_headings(row: Row) -> bool:
    """Whether these are the headings of a table that Rollsheet wrote."""
    return {"name", "game", "state", "summary"} <= {fold(cell) for cell in row}


def workbook(data: bytes) -> list[Table]:
    """The rows of each page. A formula gives the value that the spreadsheet last worked out."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise BadInput("the file is an archive or a document, not an .xlsx spreadsheet")
            if sum(each.file_size for each in archive.infolist()) > _MOST_UNPACKED:
                raise BadInput(
                    f"the spreadsheet unpacks to more than the limit of {_MOST_UNPACKED:,} bytes"
                )
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            pages: list[list[Row]] = []
            cells = 0
            for page in book.worksheets:
                page.reset_dimensions()
                pages.append([])
                for row in page.iter_rows(values_only=True):
                    if (cells := cells + len(row) + 1) > _MOST_CELLS:
                        raise BadInput(
                            f"the spreadsheet has more than the limit of {_MOST_CELLS:,} cells"
                        )
                    pages[-1].append(["" if cell is None else str(cell) for cell in row])
            return list(pages)
    except BadInput:
        raise
    except Exception:
        # A damaged workbook fails in the zip, XML or spreadsheet layer, each with its own errors.
        raise BadInput("the spreadsheet is damaged; open it and save it again") from None


def delimited(text: str, is_headings: IsHeadings) -> Table | None:
    """The rows of CSV, split at whichever delimiter gives a row of headings; or None."""
    for mark in ",;\t|":
        rows = _csv_rows(text, mark)
        top: list[Row] = []
        with suppress(BadInput):
            while not (top and is_headings(top[-1])) and len(top) < _MOST_TITLE_ROWS:
                top.append(next(rows, []))
        if top and is_headings(top[-1]):
            return [*top, *rows]
    return None


class _Misquoted(list[str]):
    """A row with an unclosed or undoubled quotation mark, whose cells may be garbled."""


def _csv_rows(text: str, mark: str) -> Iterator[Row]:
    reader = partial(csv.reader, delimiter=mark, skipinitialspace=True)
    # Rows are read leniently. One with a doubtful cell is read again strictly, to flag it.
    lines, start = io.StringIO(text, newline="").readlines(), 0
    rows = reader(lines)
    try:
        for row in rows:
            if any('"' in cell or "\n" in cell for cell in row):
                try:
                    next(reader(lines[start : rows.line_num], strict=True))
                except csv.Error:
                    row = _Misquoted(row)
            start = rows.line_num
            yield row
    except csv.Error as error:
        raise BadInput(f"the CSV cannot be read: {error}", f"line {rows.line_num}") from None


def top_row(table: Table, is_headings: IsHeadings) -> int | None:
    """The index of the first row of headings, if the table has one near its top."""
    for place, row in enumerate(islice(table, _MOST_TITLE_ROWS)):
        if is_headings(row):
            return place
    return None


def records(
    table: Table, is_headings: IsHeadings, meanings: Meanings = NO_MEANINGS
) -> list[Record]:
    """A record for each character under the headings. Skipped rows are noted in the first."""
    if (top := top_row(table, is_headings)) is None:
        return []
    headings, found, skipped = [one_line(cell) for cell in table[top]], [], []
    for number, row in enumerate(table, 1):
        cells = [_unmarked(cell.strip()) for cell in row]
        filled = list(filter(None, cells))
        if number > top and is_headings(row):
            headings = [one_line(cell) for cell in row]
        elif number > top and len(filled) > 1 and not _SUMMARY.fullmatch(filled[0]):
            remarks = [_MISQUOTED] if isinstance(row, _Misquoted) else []
            record = _record(headings, cells, meanings)
            found.append(record._replace(place=f"row {number}", remarks=remarks))
        elif filled:
            skipped.append(f"row {number} is no character, and was not read: {filled[0][:60]}")
    if not found:
        raise BadInput("there is no character under the headings", f"row {top + 1}")
    return [found[0]._replace(remarks=[*skipped, *found[0].remarks]), *found[1:]]


def column_meaning(heading: str, meanings: Meanings) -> str:
    """What a column holds: the meaning that the user gave it, or else its own heading."""
    return meanings.get(fold(heading), heading) if meanings else heading


def _unmarked(cell: str) -> str:
    """A cell's text, without the `="..."` or `'` that keeps a spreadsheet from altering it."""
    found = _MARKED.fullmatch(cell)
    return found[found.lastindex or 0] if found else cell


def as_csv(rows: Table) -> str:
    """The rows as CSV."""
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows(rows)
    return out.getvalue()


def _record(headings: Row, cells: Row, meanings: Meanings) -> Record:
    row = zip_longest(headings, cells, fillvalue="")
    game, filled, skills = "", [], []
    for heading, cell in (pair for pair in row if pair[1]):
        meaning = column_meaning(heading, meanings)
        if meaning == A_SKILL:
            skills.append(Pair(heading, cell, "skill"))
        elif fold(meaning) == "game":
            game = game or cell
        elif _SOME_SKILLS.fullmatch(meaning) and not are_own_headings(headings):
            filled.append(("Skills", cell))
        elif meaning != LEFT_OUT:
            filled.append((meaning, cell))
    if are_own_headings(headings):
        pairs = list(_own_pairs(filled, has_our_case="summary" in headings))
    else:
        pairs = [Pair(heading, cell) for heading, cell in filled]
    return Record([*pairs, *skills], game, headings=headings, cells=cells)


def _own_pairs(filled: Sequence[tuple[str, str]], has_our_case: bool) -> Iterator[Pair]:
    """The values in a row of Rollsheet's own table. The user may have capitalised its headings."""
    cells = _with_long_texts_joined(filled)
    by_lower_heading = {heading.lower(): cell for heading, cell in cells.items()}
    companion_endings = tuple(f" {suffix}" for suffix in _COMPANION_SUFFIXES)
    points = []
    for heading, cell in cells.items():
        title, kind = _title_and_kind(heading)
        lower = title.lower()
        if lower in ("state", "summary") or lower.endswith(companion_endings):
            continue
        statistics, described, bought = (
            by_lower_heading.get(heading.lower() + ending, "") for ending in companion_endings
        )
        if lower == "name":
            yield name_pair(cell)
        elif lower.endswith(" now"):
            yield in_play(title[: -len(" now")], cell)
        elif lower.title() in (FATE, CONDITIONS) and not cell.isdecimal():
            yield in_play(lower.title(), cell)
        elif lower.endswith(" left"):
            points.append(f"{title}: {cell}")
        elif lower in map(str.lower, PROBLEM_LISTS):
            yield Pair(title, cell, "history")
        elif bought:
            yield Pair(title, bought, "skill")
        elif lower == EQUIPMENT.lower() or statistics or described:
            yield Pair(title, kind="list", items=list(_items(cell, statistics, described)))
        else:
            # We head a fact's column in lower case, so a number under a capital is a rating.
            is_rated = has_our_case and title != lower and re.fullmatch(r"-?[0-9]+", cell)
            rating: Kind = "rating" if "/" in title or is_rated else ""
            yield Pair(title, cell, kind or rating, rolled=True)
    yield Pair("Points", "\n".join(points), "history")


def _with_long_texts_joined(filled: Sequence[tuple[str, str]]) -> dict[str, str]:
    """The cells by heading, with a column such as `Notes (2)` added to the end of `Notes`."""
    cells: dict[str, str] = {}
    for heading, cell in filled:
        continued = _CONTINUED.fullmatch(heading)
        if continued and continued[1] in cells:
            cells[continued[1]] += cell
        else:
            cells[heading] = cell
    return cells


def _title_and_kind(heading: str) -> tuple[str, Kind]:
    """Where two columns have one title, the second names its group, as in `Luck (skill)`."""
    if found := _GROUP.fullmatch(heading):
        return found[1], _KINDS.get(found[2].lower(), "")
    return heading, ""


def _items(names: str, statistics: str, described: str) -> Iterator[Item]:
    """The items in a listing's three cells. Those of one name take their details in order."""
    unused_statistics = [item_from(each) for each in statistics.split("; ")]
    unused_descriptions = [item_from(each) for each in described.split("\n")]
    for name, quantity in map(split_count, names.split("; ")):
        notes = []
        for unused in (unused_statistics, unused_descriptions):
            if details := next((each for each in unused if each.name == name), None):
                unused.remove(details)
                notes.append(details.note)
        yield Item(name, "; ".join(filter(None, notes)), (), quantity)
