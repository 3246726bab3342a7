"""A table's columns, so that a user can say what each holds if its heading is not understood."""

import re
from contextlib import suppress

from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyRules
from rollsheet.core.reading.lexicon import lexicon_for
from rollsheet.core.words import one_line
from rollsheet.formats.reading import notes, tables

_FEWEST_COLUMNS = 2
_LONGEST_HEADING = 60
_RATING = re.compile(r"^[0-9]|-[0-9]|[0-9]D|[0-9]{3}")
"""A cell with this is data or part of a stat block, such as `Pilot-2`."""
_OPENING = 20_000


def likely_headings(content: str | bytes) -> list[str]:
    """The first row that looks like a table's headings, whatever its words mean; or []."""
    pages: list[tables.Table] = []
    with suppress(BadInput):
        if isinstance(content, bytes):
            pages = tables.workbook(content)
        elif not content.lstrip().startswith(("{", "[")):
            text = content[:_OPENING].replace("\r\n", "\n").removeprefix("\ufeff")
            pages = [rows for rows, _ in notes.tables(text) if rows]
            pages = pages or [tables.delimited(text, _could_be_headings) or []]
    for page in pages:
        top = tables.top_row(page, _could_be_headings)
        if top is not None and any(len(row) == len(page[top]) for row in page[top + 1 :]):
            return [one_line(cell) for cell in page[top] if cell.strip()]
    return []


def meanings_in(rules: AnyRules) -> list[str]:
    """The headings that this game understands, with its skills last."""
    words = lexicon_for(rules)
    labels = [question.label or question.prompt for question in words.asked]
    asked = [label for label in labels if words.question(label)]
    ratings = [*words.vocabulary.codes, *words.vocabulary.attributes.values()]
    skills = sorted(path for path in words.vocabulary.skills if path.count("/") <= 1)
    return list(dict.fromkeys(["Name", *ratings, "Skills", "Equipment", *asked, *skills]))


def _could_be_headings(row: tables.Row) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    are_words = all(len(cell) <= _LONGEST_HEADING and not _RATING.search(cell) for cell in cells)
    return are_words and len(cells) >= _FEWEST_COLUMNS
