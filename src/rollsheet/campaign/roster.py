"""Every character in a folder at a glance. Only changed files are read again."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from rollsheet.campaign.all_or_none import recover, tidy
from rollsheet.campaign.character_file import holds_id, read_character
from rollsheet.campaign.disk import file_in, leads_outside
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.pack_merging import EXTENDS
from rollsheet.campaign.subfolders import (
    BIN,
    RESERVED_FOLDERS,
    character_folders,
    folders_in,
    with_reserved_folders,
)
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, RememberedRules, TableRules, file_stamp
from rollsheet.campaign.toml_files import ANY_TOML, parse_toml, read_bytes, read_toml
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput
from rollsheet.core.sheet import Sheet

SEPARATE_FOLDER = "is a separate folder; name it to include its characters"
"""What to tell the user about each of a roster's `subfolders`."""

_SYNC_CONFLICT = re.compile(r"[(\[ _.-]conflict(ed)?[)\] _.-]| \(?[0-9]+\)?\.toml$", re.I)
"""How Dropbox, Syncthing, iCloud and their like name the copy that lost a conflict."""
_MAY_BE_RULES = re.compile(f"{EXTENDS}|roles".encode())


@dataclass(frozen=True, slots=True)
class RosterRow:
    """A character on the roster, without its sheet, which takes several times longer to work out.

    `handle` is what addresses use to find it: its id, or its file's name if the id is missing or
    shared. `folder` is the folder that it belongs to. `changed` is when its file was last changed,
    in nanoseconds. `copy_of` is the original, if this file is only another copy, such as a sync
    client's.
    """

    path: Path
    character: Character
    handle: str
    folder: Path
    changed: int
    copy_of: Path | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Member(RosterRow):
    """A character on the roster, with its sheet. `waiting` means that its rules have changed.

    One that `has_accepted` figures can be shown whatever becomes of its rules.
    """

    sheet: Sheet
    waiting: bool
    trouble: BadInput | None
    has_accepted: bool = False


class Broken(NamedTuple):
    """A file that cannot be read as a character."""

    path: Path
    error: BadInput


_Read = tuple[object, RosterRow | Broken | None]
"""A file's stamp, and its row when it had that stamp. A file that is no character has None."""
_UNREAD: _Read = ("not read yet", None)


Progress = Callable[[Sequence[Any]], Iterable[Any]]
"""Gives back the items of a list one by one, and may show how far it has got."""


class Roster:
    """The characters in a campaign's folder, or in its bin. A `deep` one takes in subfolders.

    `showing` is as for `Campaign.open`. `progress` wraps each list of files that must be read, so
    that a command can show a bar.
    """

    def __init__(
        self,
        campaign: Campaign,
        *,
        deep: bool = False,
        binned: bool = False,
        showing: bool = False,
        progress: Progress = iter,
    ) -> None:
        self._campaign, self._deep, self._binned, self._showing = campaign, deep, binned, showing
        self._progress = progress
        self._rows: dict[tuple[Path, str], _Read] = {}
        self._rules_stamp: object = None
        self._last: tuple[int, list[RosterRow | Broken]] = 0, []
        """The listing that was begun last, with its number."""
        self._listing_numbers = count(1)
        self._last_listing: tuple[dict[tuple[Path, str], _Read], list[RosterRow | Broken]] = {}, []
        """The rows that were last listed, and the same with their copies marked."""
        self._tidied = False

    @property
    def folder(self) -> Path:
        """The campaign's own folder."""
        return self._campaign.folder

    def folders(self) -> list[Path]:
        """The folders that it covers, the campaign's own first."""
        return character_folders(self._campaign.folder) if self._deep else [self._campaign.folder]

    def paths(self) -> list[Path]:
        """The paths of the `files`, found without reading each as a character."""
        self._tidy_once()
        found = (folder / entry.name for _, folder, entry in self._entries())
        return [path for path in found if not is_rules_file(path)]

    def files(self) -> list[RosterRow | Broken]:
        """A row for each character file, by file name. Packs and crews are passed over."""
        return self._listed(RosterRow)

    def rows(self) -> list[Member | Broken]:
        """A row for each character file, with its sheet."""
        return self.with_sheets(self._listed(Member))

    def with_sheets(self, rows: Iterable[RosterRow | Broken]) -> list[Member | Broken]:
        """These rows of `files`, each with its sheet."""
        table = RememberedRules(self._campaign.table)
        found = (
            row if isinstance(row, Member | Broken) else self._with_sheet(row, table)
            for row in rows
        )
        return [row for row in found if isinstance(row, Member | Broken)]

    def members(self) -> Iterator[Member]:
        """The characters that can be read, with their sheets."""
        yield from (row for row in self.rows() if isinstance(row, Member))

    def characters(self) -> Iterator[RosterRow]:
        """The characters that can be read, which may lack their sheets."""
        yield from (row for row in self.files() if isinstance(row, RosterRow))

    def as_last_read(self) -> Iterator[RosterRow]:
        """The characters from the last listing, without looking at the folder again."""
        return (row for row in self._last[1] if isinstance(row, RosterRow))

    def subfolders(self) -> list[Path]:
        """The folders in this one that hold characters, which are not on this roster."""
        covered = self.folders()
        return sorted(
            folder
            for folder in {each for home in covered for each in folders_in(home)} - set(covered)
            if folder.name not in RESERVED_FOLDERS
            and folder.name[0] != "."
            and any(may_be_a_character(path) for path in folder.rglob(ANY_TOML))
        )

    def _listed(self, kind: type[RosterRow]) -> list[RosterRow | Broken]:
        """Lists the folders, and reads each file that changed or whose row is not a `kind`."""
        self._tidy_once()
        number, rules_stamp = next(self._listing_numbers), self._stamp()
        known = self._rows
        if have_rules_changed := rules_stamp != self._rules_stamp:
            known = {key: _good_under_any_rules(read) for key, read in known.items()}
        rows: dict[tuple[Path, str], _Read] = {}
        to_read = []
        for home, folder, entry in self._entries():
            stamp, row = rows[home, entry.name] = known.get((home, entry.name), _UNREAD)
            # A file that could not be read may only have been locked for a moment.
            if stamp != file_stamp(entry.path) or not isinstance(row, kind | None):
                to_read.append((home, folder / entry.name))
        table = RememberedRules(self._campaign.table)
        for home, path in self._progress(to_read):
            rows[home, path.name] = self._read(path, home, kind, table)
        self._rows = rows
        last_rows, listing = self._last_listing
        if have_rules_changed or rows != last_rows:
            rules_stamp = self._stamp()
            found = [row for _, row in rows.values() if row]
            listing = found if self._binned else _with_copies_marked(found, self._campaign)
            self._last_listing = dict(rows), listing
        self._rules_stamp = rules_stamp
        # A slow thread that began before a save must not put its listing over a newer one.
        if number > self._last[0]:
            self._last = number, listing
        return listing

    def _tidy_once(self) -> None:
        if not self._tidied:
            tidy(each for home in self.folders() for each in with_reserved_folders(home))
            self._tidied = True

    def _entries(self) -> Iterator[tuple[Path, Path, os.DirEntry[str]]]:
        """Each TOML file, after its home folder and the folder listed: that one, or its bin."""
        for home in self.folders():
            folder = file_in(home, BIN) if self._binned else home
            recover(folder)
            for entry in toml_files_in(folder):
                yield home, folder, entry

    def _with_sheet(self, filed: RosterRow, table: TableRules) -> RosterRow | Broken | None:
        rows, key = self._rows, (filed.folder, filed.path.name)
        _, row = read = self._read(filed.path, filed.folder, Member, table)
        if key in rows:
            rows[key] = read
        if isinstance(row, Member) and row.character.id == filed.character.id:
            return replace(row, handle=filed.handle, copy_of=filed.copy_of)
        return row

    def _stamp(self) -> object:
        """Something that changes when the rules do. Packs may lie among the characters' files."""
        table = self._campaign.table
        files = [row for _, row in self._rows.values() if isinstance(row, RosterRow)]
        beside = table.root.glob(ANY_TOML) if any(row.character.packs for row in files) else ()
        characters = {row.path for row in files}
        return table.stamp([path for path in beside if path not in characters])

    def _read(self, path: Path, home: Path, kind: type[RosterRow], table: TableRules) -> _Read:
        stamp = file_stamp(path)
        try:
            return stamp, self._row(path, home, stamp[0] if stamp else 0, kind, table)
        except BadInput as error:
            # Other programs' files may be anywhere beneath a campaign.
            is_foreign = home != self._campaign.folder and not may_be_a_character(path)
            return stamp, None if is_foreign or is_rules_file(path) else Broken(path, error)

    def _row(
        self, path: Path, home: Path, changed: int, kind: type[RosterRow], table: TableRules
    ) -> RosterRow:
        if path.is_symlink() and leads_outside(path):
            cause = "is a link to a file outside the folder; name it, or copy it in"
            raise BadInput(cause, str(path))
        if kind is RosterRow and not self._campaign.remembers(path):
            character, accepted, *_ = read_character(data := read_bytes(path), path)
            # With nothing accepted, only evaluating it tells whether it can be shown at all.
            if accepted:
                return RosterRow(
                    path, character, self._handle(path, character, data), home, changed
                )
        opened = self._campaign.open(path, showing=self._showing, table=table)
        return Member(
            path,
            opened.character,
            self._handle(path, opened.character, opened.data),
            home,
            changed,
            sheet=opened.sheet,
            waiting=bool(opened.changes),
            trouble=opened.trouble,
            has_accepted=opened.accepted is not None,
        )

    def _handle(self, path: Path, character: Character, data: bytes) -> str:
        return character.id if holds_id(data, character) else self._campaign.name_of(path)


def _good_under_any_rules(read: _Read) -> _Read:
    """As much of a row as does not depend on the rules, which spares reading its file again."""
    stamp, row = read
    if isinstance(row, Member) and row.has_accepted:
        return stamp, RosterRow(row.path, row.character, row.handle, row.folder, row.changed)
    return read if type(row) is RosterRow else _UNREAD


def toml_files_in(folder: Path) -> list[os.DirEntry[str]]:
    """The files that may be characters, by name."""
    with (
        suppress(FileNotFoundError, NotADirectoryError, PermissionError),
        os.scandir(folder) as entries,
    ):
        named = (each for each in entries if each.name.lower().endswith(".toml"))
        found = (each for each in named if each.name[0] != "." and not _is_folder(each))
        return sorted((e for e in found if e.name.lower() != CAMPAIGN_FILE), key=lambda e: e.name)
    return []


def _is_folder(entry: os.DirEntry[str]) -> bool:
    """Unlike `os.path.isdir`, this seldom has to ask the disk."""
    try:
        return entry.is_dir()
    except OSError:
        return False


def is_rules_file(path: Path) -> bool:
    """Whether this is a campaign file, a pack or a crew, and so not meant as a character."""
    if path.name.lower() == CAMPAIGN_FILE:
        return True
    try:
        data = read_bytes(path)
        # Most files are characters, and this spares parsing them.
        if not _MAY_BE_RULES.search(data):
            return False
        table = parse_toml(data, str(path))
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
    rows: Sequence[RosterRow | Broken], campaign: Campaign
) -> list[RosterRow | Broken]:
    """Sets `copy_of` on further copies of a character, and gives them handles of their own.

    Files with the same id and name are copies. A link or a sync client's conflict copy also counts
    if it shares only its id, or only its name and folder.
    """
    members = [row for row in rows if isinstance(row, RosterRow)]
    suspects = {row.path for row in members if is_conflict_copy(row.path) or row.path.is_symlink()}

    def originals_first(row: RosterRow) -> tuple[bool, int, int]:
        return row.path in suspects, len(row.path.parts), len(row.path.name)

    firsts: dict[object, Path] = {}
    marked: dict[Path, RosterRow] = {}
    for row in sorted(members, key=originals_first):
        its_id, name = row.character.id, (row.character.game, row.character.name)
        original = firsts.get((its_id, name))
        if not original and row.path in suspects:
            original = firsts.get((row.folder, name)) or firsts.get(its_id)
        if original or its_id in firsts:
            marked[row.path] = replace(row, handle=campaign.name_of(row.path), copy_of=original)
        for key in (its_id, (row.folder, name), (its_id, name)):
            firsts.setdefault(key, row.path)
    return [marked.get(row.path, row) for row in rows]
