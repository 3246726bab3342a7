"""Every character in a folder at a glance. Only files that changed are read again."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import open_bytes
from rollsheet.campaign.packs import EXTENDS
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, file_stamp
from rollsheet.campaign.toml_files import read_bytes, read_toml
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput
from rollsheet.core.sheet import Sheet


class Member(NamedTuple):
    """A character on the roster. `waiting` is whether a change of rules waits to be accepted."""

    path: Path
    character: Character
    sheet: Sheet
    waiting: bool = False
    trouble: BadInput | None = None


class Broken(NamedTuple):
    """A file that cannot be read as a character."""

    path: Path
    error: BadInput


class Roster:
    """The characters in a campaign's folder, or in its bin."""

    def __init__(self, campaign: Campaign, *, binned: bool = False) -> None:
        self._campaign = campaign
        self._binned = binned
        self._rows: dict[str, tuple[object, Member | Broken | None]] = {}
        self._rules_stamp: object = None

    def rows(self) -> list[Member | Broken]:
        """A row for each character file, by file name. Packs and crews are passed over."""
        campaign = self._campaign
        folder = campaign.bin if self._binned else campaign.folder
        known = self._rows if self._stamp() == self._rules_stamp else {}
        rows = {}
        for path in sorted(folder.glob("*.[tT][oO][mM][lL]"), key=lambda path: path.name):
            if path.name.lower() != CAMPAIGN_FILE and path.name[0] != "." and path.is_file():
                stamp, cached = file_stamp(path), known.get(path.name)
                rows[path.name] = (
                    cached if cached and cached[0] == stamp else (stamp, self._read(path))
                )
        self._rows = rows
        self._rules_stamp = self._stamp()
        return [row for _, row in rows.values() if row]

    def members(self) -> Iterator[Member]:
        """The rows that can be read."""
        return (row for row in self.rows() if isinstance(row, Member))

    def _stamp(self) -> object:
        table = self._campaign.table
        rows = (row for _, row in self._rows.values() if isinstance(row, Member))
        beside = table.root.glob("*.toml") if any(row.character.packs for row in rows) else ()
        characters = {name for name, (_, row) in self._rows.items() if isinstance(row, Member)}
        return table.stamp([path for path in beside if path.name not in characters])

    def _read(self, path: Path) -> Member | Broken | None:
        table, data = self._campaign.table, b""
        try:
            data = read_bytes(self._campaign.path(path.name, binned=self._binned))
            opened = open_bytes(table, path, data)
        except BadInput as error:
            return None if data and is_rules_file(path) else Broken(path, error)
        return Member(path, opened.character, opened.sheet, bool(opened.changes), opened.trouble)


def is_rules_file(path: Path) -> bool:
    """Whether this is a campaign file, a pack or a crew, and so not meant as a character."""
    if path.name.lower() == CAMPAIGN_FILE:
        return True
    try:
        table = read_toml(path)
    except BadInput:
        return False
    return "game" not in table and (EXTENDS in table or "roles" in table)
