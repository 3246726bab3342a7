"""The bin: deleted characters, and the copies made before a character or a pack was replaced."""

from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.disk import file_in
from rollsheet.campaign.roster import Broken, Member, RosterRow
from rollsheet.campaign.sharing import name_to_restore
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.core.errors import Missing
from rollsheet.referee.search import Search, about
from rollsheet.web.http import Response, download
from rollsheet.web.paging import paged
from rollsheet.web.roster import ROWS, files_in_words
from rollsheet.web.visit import Action, Visit


class BinLine(NamedTuple):
    """One file in the bin. `game` is empty if it cannot be read."""

    path: Path
    file: str
    """What a form sends to name it."""
    game: str
    title: str
    about: str


def show(visit: Visit) -> Response:
    """A page of the characters that a search finds, and any rules that were replaced."""
    binned, search = visit.workshop.bin, Search(visit.text("q"))
    files, rules = binned.files(), sorted(visit.campaign.bin.glob("*.replaced"))
    found = files
    # Sheets are slow to work out, so only a search needs more than one page of them.
    if visit.text("q"):
        found = [row for row in binned.with_sheets(files) if search.has_words(_texts_of(row))]
    page = paged(visit, found, ROWS)
    return visit.page(
        "bin.html",
        is_empty=not files and not rules,
        page=page,
        rows=[_row(visit, each) for each in binned.with_sheets(page.rows)],
        rules={path: name_to_restore(path) for path in rules if search.has_words([path.name])},
    )


def replaced_rules(visit: Visit) -> Response:
    """A pack or campaign file from the bin, under the name that it needs to count again."""
    path = file_in(visit.campaign.bin, visit.parts["name"])
    if not path.is_file():
        raise Missing("is not in the bin", path.name)
    return download(read_bytes(path), name_to_restore(path), "application/toml")


def _texts_of(row: RosterRow | Broken) -> list[str]:
    if isinstance(row, Member):
        return [row.path.name, *about(row.sheet, row.character)]
    return [row.path.name]


def _row(visit: Visit, row: Member | Broken) -> BinLine:
    path, place = row.path, row.path.name
    if path.parent != visit.campaign.bin:
        # Each subfolder has a bin of its own.
        place = f"{visit.place(path.parent.parent)}/{path.name}"
    if isinstance(row, Broken):
        return BinLine(path, visit.pinned(path), "", "Cannot be read", place)
    sheet = row.sheet
    return BinLine(path, visit.pinned(path), sheet.game, sheet.title, f"{place} · {sheet.summary}")


def _restore(visit: Visit) -> None:
    paths = [visit.path(name, binned=True) for name in visit.ticked()]
    visit.say(f"Restored {files_in_words(visit.campaign.restore_all(paths))} to the roster.")


ACTIONS: dict[str, Action] = {"restore": _restore}
