"""Every character in a folder at a glance, and its party. Only changed files are read again."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.disk import real, recover
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.packs import EXTENDS, file_in
from rollsheet.campaign.subfolders import BIN, OURS, filing_folders, folders_in
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, file_stamp
from rollsheet.campaign.toml_files import read_toml
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput
from rollsheet.core.names import unknown
from rollsheet.core.sheet import Sheet
from rollsheet.referee.party import PartyTable, in_party, party_table

_TOML = "*.[tT][oO][mM][lL]"
_SYNC_CONFLICT = re.compile(r"[(\[ _.-]conflict(ed)?[)\] _.-]| \(?[0-9]+\)?\.toml$", re.I)
"""How Dropbox, Syncthing, iCloud and their like name the copy that lost a conflict."""


class Member(NamedTuple):
    """A character on the roster. `waiting` is whether a change of rules waits to be accepted.

    `copy_of` is the file of which this one is only another copy, as a sync client leaves them.
    `handle` is what finds it again: its id, or its file's name if the id would not.
    `folder` is where it is filed, and `changed` when its file last was, in nanoseconds.
    """

    path: Path
    character: Character
    sheet: Sheet
    waiting: bool = False
    trouble: BadInput | None = None
    handle: str = ""
    copy_of: Path | None = None
    folder: Path = Path()
    changed: int = 0


class Broken(NamedTuple):
    """A file that cannot be read as a character."""

    path: Path
    error: BadInput


class Roster:
    """The characters in a campaign's folder, or in its bin. A `deep` one takes in subfolders."""

    def __init__(
        self, campaign: Campaign, *, deep: bool = False, binned: bool = False, showing: bool = False
    ) -> None:
        self._campaign, self._deep, self._binned, self._showing = campaign, deep, binned, showing
        self._rows: dict[str, tuple[object, Member | Broken | None]] = {}
        self._rules_stamp: object = None
        self._last: list[Member | Broken] = []

    def folders(self) -> list[Path]:
        """The folders that it covers, the campaign's own first."""
        return filing_folders(self._campaign.folder) if self._deep else [self._campaign.folder]

    def rows(self) -> list[Member | Broken]:
        """A row for each character file, by file name. Packs and crews are passed over."""
        known = self._rows if self._stamp() == self._rules_stamp else {}
        rows = {}
        for home in self.folders():
            recover(folder := file_in(home, BIN) if self._binned else home)
            for entry in _toml_files(folder):
                stamp, cached = file_stamp(entry.path), known.get(entry.path)
                # A file that could not be read may only have been locked for a moment.
                if not cached or cached[0] != stamp or isinstance(cached[1], Broken):
                    cached = stamp, self._read(folder / entry.name, home, stamp[0] if stamp else 0)
                rows[entry.path] = cached
        self._rows = rows
        self._rules_stamp = self._stamp()
        found = [row for _, row in rows.values() if row]
        self._last = found if self._binned else _with_copies_marked(found, self._campaign)
        return self._last

    def members(self) -> Iterator[Member]:
        """The rows that can be read."""
        yield from (row for row in self.rows() if isinstance(row, Member))

    def as_last_read(self) -> Iterator[Member]:
        """The same, without looking at the folder again."""
        return (row for row in self._last if isinstance(row, Member))

    def find(self, handle: str) -> Path | None:
        """The file of the character with this id."""
        return next((row.path for row in self.members() if row.handle == handle), None)

    def subfolders(self) -> list[Path]:
        """The folders in this one that hold characters, which are not on this roster."""
        covered = self.folders()
        return sorted(
            folder
            for folder in {each for home in covered for each in folders_in(home)} - set(covered)
            if folder.name not in OURS
            and folder.name[0] != "."
            and any(may_be_a_character(path) for path in folder.rglob(_TOML))
        )

    def _stamp(self) -> object:
        table = self._campaign.table
        rows = (row for _, row in self._rows.values() if isinstance(row, Member))
        beside = table.root.glob("*.toml") if any(row.character.packs for row in rows) else ()
        characters = {row.path for _, row in self._rows.values() if isinstance(row, Member)}
        return table.stamp([path for path in beside if path not in characters])

    def _read(self, path: Path, home: Path, changed: int) -> Member | Broken | None:
        try:
            if path.is_symlink() and real(path).parent != real(path.parent):
                raise BadInput(
                    "is a link to a file outside the folder; name it, or copy it in", str(path)
                )
            opened = self._campaign.open(path, showing=self._showing)
        except BadInput as error:
            # Other programs' files may be anywhere beneath a campaign.
            is_foreign = home != self._campaign.folder and not may_be_a_character(path)
            return None if is_foreign or is_rules_file(path) else Broken(path, error)
        handle = self._campaign.name_of(path) if opened.handle == path.name else opened.handle
        return Member(
            path,
            opened.character,
            opened.sheet,
            bool(opened.changes),
            opened.trouble,
            handle,
            folder=home,
            changed=changed,
        )


def _toml_files(folder: Path) -> list[os.DirEntry[str]]:
    with (
        suppress(FileNotFoundError, NotADirectoryError, PermissionError),
        os.scandir(folder) as entries,
    ):
        named = (each for each in entries if each.name.lower().endswith(".toml"))
        found = (each for each in named if each.name[0] != "." and not os.path.isdir(each))  # noqa: PTH112
        return sorted((e for e in found if e.name.lower() != CAMPAIGN_FILE), key=lambda e: e.name)
    return []


class Party(NamedTuple):
    """The player characters or a tagged group, with what is in the folder but could not join."""

    members: Sequence[Member]
    broken: Sequence[Broken]
    copies: Sequence[Member]
    subfolders: Sequence[Path]

    @classmethod
    def of(cls, roster: Roster, tag: str = "") -> "Party":
        """The party on a roster. It may have no members."""
        rows = roster.rows()
        found = [row for row in rows if isinstance(row, Member) and in_party(row.character, tag)]
        return cls(
            [member for member in found if not member.copy_of],
            [row for row in rows if isinstance(row, Broken)],
            [member for member in found if member.copy_of],
            roster.subfolders(),
        )

    def passed_over(self) -> list[str]:
        """What is not among the members, and why."""
        return [
            *(str(row.error) for row in self.broken),
            *(f"{each.path}: is another copy of {each.copy_of}" for each in self.copies),
            *(f"{folder}: is a folder of its own" for folder in self.subfolders),
        ]


def party_in(campaign: Campaign, tag: str = "") -> Party:
    """The folder's party. No party at all is bad input."""
    roster = Roster(campaign, showing=True)
    if (party := Party.of(roster, tag)).members:
        return party
    if tag:
        cause = unknown(tag, {t for each in roster.members() for t in each.character.tags}, "tag")
    else:
        cause = (
            "has no player characters. Rolled ones are NPCs unless given --set role=pc, "
            "and --tag picks another group"
        )
    raise BadInput("\n".join([cause, *party.passed_over()]), str(campaign.folder))


def party_tables(campaign: Campaign, members: Sequence[Member]) -> list[PartyTable]:
    """A table for each game that the members are from."""
    tables = []
    for game_id in dict.fromkeys(member.character.game for member in members):
        own = [member for member in members if member.character.game == game_id]
        readable = (campaign.table.for_character(m.character) for m in own if not m.trouble)
        tables.append(party_table([member.sheet for member in own], next(readable, None)))
    return tables


def is_rules_file(path: Path) -> bool:
    """Whether this is a campaign file, a pack or a crew, and so not meant as a character."""
    if path.name.lower() == CAMPAIGN_FILE:
        return True
    try:
        table = read_toml(path)
    except BadInput:
        return False
    return "game" not in table and (EXTENDS in table or "roles" in table)


def is_conflict_copy(path: Path) -> bool:
    """Whether a file is named as a sync client names the copy that lost a conflict."""
    return bool(_SYNC_CONFLICT.search(path.name))


def may_be_a_character(path: Path) -> bool:
    """Whether a file is a character's, or is too damaged to tell."""
    try:
        table = read_toml(path)
    except BadInput:
        return True
    return not table or "game" in table or "answers" in table


def _with_copies_marked(
    rows: Sequence[Member | Broken], campaign: Campaign
) -> list[Member | Broken]:
    """Files with one id are copies of one character, unless one has been given another name."""
    members = [row for row in rows if isinstance(row, Member)]
    firsts: dict[object, Path] = {}
    marked: dict[Path, Member] = {}

    def is_stray(path: Path) -> bool:
        return is_conflict_copy(path) or path.is_symlink()

    strays = {row.path for row in members if is_stray(row.path)}
    for row in sorted(
        members, key=lambda m: (m.path in strays, len(m.path.parts), len(m.path.name))
    ):
        its_id, name = row.character.id, (row.character.game, row.sheet.name)
        original = firsts.get((its_id, name))
        if not original and row.path in strays:
            original = firsts.get((row.folder, name)) or firsts.get(its_id)
        if original or its_id in firsts:
            marked[row.path] = row._replace(handle=campaign.name_of(row.path), copy_of=original)
        for key in (its_id, (row.folder, name), (its_id, name)):
            firsts.setdefault(key, row.path)
    return [marked.get(row.path, row) for row in rows]
