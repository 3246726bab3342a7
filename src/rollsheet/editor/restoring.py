"""Restoring a backup: first a plan of what that would do, and then all of it or none.

Nothing that was done since the backup is undone. A character is recognised by its id, even if it
has been renamed or moved, and is merged as any other copy would be.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.all_or_none import Replacement, recover_all
from rollsheet.campaign.backup import files_of, is_seats_file, unpacked
from rollsheet.campaign.character_file import holds_id, read_character
from rollsheet.campaign.disk import mode_of
from rollsheet.campaign.folder import Campaign, save_all
from rollsheet.campaign.journal.merging import merged_journal_file
from rollsheet.campaign.opening import Opened, open_bytes
from rollsheet.campaign.portraits import PORTRAITS, changes_to_store, portrait_of
from rollsheet.campaign.purse import Payment, Purse, read_purse
from rollsheet.campaign.roster import is_conflict_copy
from rollsheet.campaign.seats import Seating, Seats
from rollsheet.campaign.sharing import inside
from rollsheet.campaign.spoils import Spoils, read_spoils
from rollsheet.campaign.subfolders import BIN
from rollsheet.campaign.table_files import parse_table_file
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, PACKS
from rollsheet.campaign.unused_portraits import portraits_named_in
from rollsheet.core.character import Character, Entry
from rollsheet.core.entries import SOMEONE, TRADE, in_words
from rollsheet.core.errors import BadInput, located
from rollsheet.editor.merging.command import Merge
from rollsheet.editor.merging.offers import Incoming


class Added(NamedTuple):
    """A character of the backup who is not on the roster. It `was_binned` if it is in a bin."""

    id: str
    title: str
    path: Path
    was_binned: bool
    trades_missed: Sequence[str]
    """Its trades that are recorded in another's ledger or in the purse, but not in its own."""


class Updated(NamedTuple):
    """A character on the roster, with the changes that are `taken` from the backup.

    If the two cannot be merged in full, `why` says so, and the backup's file is saved as `copy`.
    """

    title: str
    path: Path
    taken: Sequence[Incoming]
    copy: Path | None = None
    why: str = ""


@dataclass
class Plan:
    """What restoring a backup would do."""

    added: list[Added] = field(default_factory=list)
    updated: list[Updated] = field(default_factory=list)
    unchanged: int = 0
    """How many characters gain nothing from the backup."""
    payments: list[Payment] = field(default_factory=list)
    """The payments that the purse gains."""
    overdraws: bool = False
    """Whether those overdraw the purse, because the same money was taken out in both copies."""
    spoils: bool = False
    """Whether the spoils gain things or claims."""
    journal: bool = False
    """Whether the journal gains or loses entries, pictures or rolls."""
    revealed: int = 0
    """How many NPCs are revealed to the players."""
    pictures: int = 0
    binned: int = 0
    """How many files the bins gain."""
    other_files: list[Path] = field(default_factory=list)
    """Any other files that are added, such as packs and the user's own."""
    differing: list[Path] = field(default_factory=list)
    """Such files that are here with other contents. Each stays unless the user replaces it."""
    published: list[Path] = field(default_factory=list)
    """Differing files that cannot be replaced, because they are a published site's rules."""
    edited: dict[Path, Opened] = field(default_factory=dict)
    files: dict[Path, Replacement] = field(default_factory=dict)

    def carry_out(self) -> None:
        """Does it all, or none of it."""
        save_all(list(self.edited.values()), also=list(self.files.values()))


def plan_to_restore(
    campaign: Campaign,
    data: bytes,
    place: str,
    replacing: Collection[Path] = (),
    *,
    keep_rules: bool = False,
) -> Plan:
    """Plans the restoring of a backup's `data`, and writes nothing. `place` names it in errors.

    `replacing` has the differing files that the user chose to replace. With `keep_rules`, no pack
    or `campaign.toml` is replaced. Restoring the same backup twice changes nothing more.
    """
    with located(place):
        files = {inside(campaign.folder, name): held for name, held in unpacked(data).items()}
    recover_all(campaign.folder)
    return _Planner(campaign, files, replacing, keep_rules).planned()


class _File(NamedTuple):
    path: Path
    data: bytes
    character: Character


class _Planner:
    """Works out a `Plan`.

    `theirs` has the backup's files, by the paths that they would have here.
    """

    def __init__(
        self,
        campaign: Campaign,
        theirs: Mapping[Path, bytes],
        replacing: Collection[Path],
        keep_rules: bool,
    ) -> None:
        self._campaign, self._theirs = campaign, theirs
        self._replacing, self._keep_rules = replacing, keep_rules
        self._here = {path: path.read_bytes() for path in files_of(campaign.folder)}
        self._contents = set(self._here.values())
        self._plan = Plan()

    def planned(self) -> Plan:
        characters, others = [], []
        for path, data in self._theirs.items():
            if character := _character_in(path, data):
                characters.append(_File(path, data, character))
            elif self._here.get(path) != data:
                others.append(path)
        self._take_characters([each for each in characters if not _is_binned(each.path)])
        for file in characters:
            if _is_binned(file.path) and file.data not in self._contents:
                self._add_other(file.path, file.data)
        portraits = {each.character.portrait for each in characters}
        in_use = self._portraits_in_use()
        others = [path for path in others if path.name not in portraits or path in in_use]
        self._take_other_files(others)
        self._restore_revealed()
        return self._plan

    # Characters

    def _take_characters(self, theirs: Sequence[_File]) -> None:
        changed = [each for each in theirs if self._here.get(each.path) != each.data]
        self._plan.unchanged = len(theirs) - len(changed)
        if not changed:
            return
        here = [
            _File(path, data, character)
            for path, data in self._here.items()
            if (character := _character_in(path, data))
        ]
        on_the_roster = [each for each in here if not _is_binned(each.path)]
        matches = _matching_files(theirs, on_the_roster)
        binned = defaultdict(list)
        for each in here:
            if _is_binned(each.path):
                binned[each.character.id].append(each)
        trades = self._trades(on_the_roster)
        for each in changed:
            if each.path not in matches:
                self._restore_missing(each, binned[each.character.id], trades)
        for each in changed:
            if each.path in matches:
                self._merge(each, matches[each.path])

    def _trades(self, here: Sequence[_File]) -> Mapping[str, dict[str, str]]:
        """The trades on record here in words, by the name of the other party and then by id."""
        trades: dict[str, dict[str, str]] = defaultdict(dict)
        for file in here:
            for entry in file.character.ledger:
                if entry.kind == TRADE and entry.other:
                    trades[entry.other][entry.id] = f"{file.character.title}: {in_words(entry, '')}"
        with suppress(BadInput):
            for payment in read_purse(self._campaign.folder).contents.ledger:
                if payment.id:
                    side = Entry(TRADE, money=payment.amount, other=payment.name or SOMEONE)
                    trades[payment.name][payment.id] = f"The party purse: {in_words(side, '')}"
        return trades

    def _restore_missing(
        self, file: _File, binned: Sequence[_File], trades: Mapping[str, dict[str, str]]
    ) -> None:
        """Adds a character who is not on the roster.

        If it was deleted since the backup, its `binned` files are merged in, so that it keeps all
        that happened to it in between.
        """
        data, character = file.data, file.character
        if binned:
            with suppress(BadInput):
                first = latest = self._opened(file)
                for each in binned:
                    merge = Merge(self._opened(each), asked=False)
                    outcome = merge.outcome(latest)
                    if not any(offer.is_clash for offer in outcome.incoming):
                        latest = merge.applied(latest, outcome)
                if latest.character != first.character:
                    data, character = latest.written().data, latest.character
        for each in binned:
            if each.character == character and each.path not in self._theirs:
                # This is the file that was deleted. Move it, or it could be restored a second time.
                self._plan.files[each.path] = Replacement(each.path, each.data, None)
                data = each.data
                break
        ids = {entry.id for entry in character.ledger}
        missed = [words for each, words in trades[character.title].items() if each not in ids]
        path = self._add(file.path, data)
        self._plan.added.append(Added(character.id, character.title, path, bool(binned), missed))

    def _merge(self, file: _File, own: _File) -> None:
        """Merges the backup's `file` into our `own`. A clash leaves a conflict copy."""
        plan, why = self._plan, ""
        taken: list[Incoming] = []
        picture = self._theirs.get(file.path.parent / PORTRAITS / file.character.portrait, b"")
        try:
            ours = plan.edited.get(own.path) or Campaign(own.path.parent).open(own.path)
            merge = Merge(replace(self._opened(file), picture=picture), asked=False)
            outcome = merge.outcome(ours)
            if outcome.character != ours.character:
                after = merge.applied(ours, outcome)
                if own.path not in plan.edited:
                    self._add(own.path.parent / BIN / own.path.name, own.data, mode_of(own.path))
                plan.edited[own.path] = after
            taken = [each for each in outcome.incoming if each.is_taken]
            clashes = [each for each in outcome.incoming if each.is_clash and not each.is_taken]
            if clashes:
                why = "it clashes over " + ", ".join(dict.fromkeys(each.what for each in clashes))
            picture = portrait_of(merge.other)
        except BadInput as error:
            why, picture = f"it cannot be merged yet: {error.cause}", b""
        copy = None
        if why and file.data not in self._contents_beside(own.path):
            copy = self._add(own.path.with_stem(f"{own.path.stem[:50]}-conflict-copy"), file.data)
            if picture:
                plan.files |= {
                    each.path: each for each in changes_to_store(own.path.parent, picture)
                }
        if taken or copy:
            plan.updated.append(Updated(own.character.title, own.path, taken, copy, why))
        else:
            plan.unchanged += 1

    def _opened(self, file: _File) -> Opened:
        return open_bytes(self._campaign.table, file.path, file.data)

    def _contents_beside(self, path: Path) -> set[bytes]:
        return {data for other, data in self._here.items() if other.parent == path.parent}

    # The rest

    def _take_other_files(self, paths: Sequence[Path]) -> None:
        for path in paths:
            data, here = self._theirs[path], self._here.get(path)
            if (
                is_seats_file(path)
                or self._merged_as_the_purse(path)
                or self._merged_as_spoils(path)
                or self._merged_as_the_journal(path)
            ):
                continue
            if here is None or _is_binned(path) or _character_in(path, here):
                if here is None or data not in self._contents_beside(path):
                    self._add_other(path, data)
            elif self._keep_rules and (path.name == CAMPAIGN_FILE or path.parent.name == PACKS):
                self._plan.published.append(path)
            else:
                self._plan.differing.append(path)
                if path in self._replacing:
                    self._add(self._campaign.bin / f"{path.stem}.replaced", here, mode_of(path))
                    self._plan.files[path] = Replacement(path, here, data)

    def _portraits_in_use(self) -> set[Path]:
        """The portraits that some file will name afterwards. The others are not restored."""
        files = self._here | {path: each.new or b"" for path, each in self._plan.files.items()}
        in_use: set[Path] = set()
        for path, data in files.items():
            folder = path.parent.parent if _is_binned(path) else path.parent
            in_use.update(folder / PORTRAITS / name for name in portraits_named_in(data))
        return in_use

    def _merged_as_the_purse(self, path: Path) -> bool:
        """If this is the purse's file, adds the payments that ours lacks, and returns True."""
        try:
            ours = read_purse(self._campaign.folder)
            if path != ours.path or ours.data is None:
                return False
            theirs = parse_table_file(path, self._theirs[path], Purse)
        except BadInput:
            return False
        # Payments written by hand have no id, and may have been edited since. So they are matched
        # by how many there are, and not by their contents.
        held, new = Counter(each.id for each in ours.contents.ledger), []
        for each in theirs.ledger:
            held[each.id] -= 1
            if held[each.id] < 0:
                new.append(each)
        if new:
            self._plan.payments = new
            purse = Purse.model_construct(ledger=[*ours.contents.ledger, *new])
            games = {payment.game for payment in new}
            self._plan.overdraws = any(purse.balance(game) < 0 for game in games)
            self._plan.files[path] = ours.change_to(purse)
        return True

    def _merged_as_spoils(self, path: Path) -> bool:
        """If this is the spoils' file, merges it, and returns True.

        The characters' ledgers are merged, so the record of what they took must be too.
        """
        try:
            ours = read_spoils(self._campaign.folder)
            if path != ours.path or ours.data is None:
                return False
            merged = ours.contents.merged_with(parse_table_file(path, self._theirs[path], Spoils))
        except BadInput:
            return False
        if merged.things != ours.contents.things:
            self._plan.spoils = True
            self._plan.files[path] = ours.change_to(merged)
        return True

    def _merged_as_the_journal(self, path: Path) -> bool:
        """If this is one of the journal's files, merges it, and returns True."""
        replacements = merged_journal_file(self._campaign.folder, path, self._here, self._theirs)
        for each in replacements or ():
            self._plan.journal = True
            self._plan.files[each.path] = each
        return replacements is not None

    def _restore_revealed(self) -> None:
        """Reveals the NPCs that the backup had revealed.

        If we have a seats file, that goes only for newly added NPCs. Any other may have been hidden
        again since the backup.
        """
        seats = Seats(self._campaign.folder)
        if seats.path not in self._theirs:
            return
        wanted = parse_table_file(seats.path, self._theirs[seats.path], Seating).revealed
        if seats.path in self._here:
            ids = {each.id for each in self._plan.added if not each.was_binned}
            wanted = tuple(each for each in wanted if each in ids)
        seating = seats.read()
        if new := [each for each in wanted if each not in seating.revealed]:
            self._plan.revealed = len(new)
            self._plan.files[seats.path] = seats.planned_change(
                lambda now: {"revealed": (*now.revealed, *new)}
            )

    def _add_other(self, path: Path, data: bytes) -> None:
        path = self._add(path, data)
        if _is_binned(path):
            self._plan.binned += 1
        elif path.parent.name == PORTRAITS:
            self._plan.pictures += 1
        else:
            self._plan.other_files.append(path)

    def _add(self, path: Path, data: bytes, mode: int | None = None) -> Path:
        """Plans a new file, and gives its path: this one if it is free, or else a numbered one."""
        stem, number = path.stem, 1
        while os.path.lexists(path) or path in self._plan.files:
            number += 1
            path = path.with_stem(f"{stem}-{number}")
        self._plan.files[path] = Replacement(path, None, data, mode)
        return path


def _matching_files(theirs: Sequence[_File], here: Sequence[_File]) -> dict[Path, _File]:
    """Our file for each of the backup's characters that we have, by its path in the backup."""
    by_path, by_id = {each.path: each for each in here}, defaultdict(list)
    for each in sorted(here, key=lambda each: is_conflict_copy(each.path)):
        by_id[each.character.id].append(each)
    pairs = {}
    for each in theirs:
        if (own := by_path.get(each.path)) and _is_same_character(each, own):
            pairs[each.path] = own
    taken = {own.path for own in pairs.values()}
    # Files that were copied by hand share an id. So match by id and name first, and only then by
    # id alone.
    for needs_its_name in (True, False):
        for each in theirs:
            free = [own for own in by_id[each.character.id] if own.path not in taken]
            if needs_its_name:
                free = [own for own in free if own.character.name == each.character.name]
            if free and each.path not in pairs and not is_conflict_copy(each.path):
                pairs[each.path] = free[0]
                taken.add(free[0].path)
    for each in theirs:
        if is_conflict_copy(each.path) and by_id[each.character.id]:
            pairs.setdefault(each.path, by_id[each.character.id][0])
    return pairs


def _is_same_character(one: _File, other: _File) -> bool:
    """Whether two files at one path hold the same character.

    A file with no id written in it gets a new id whenever it is edited, so its name is used
    instead.
    """
    ours, theirs = one.character, other.character
    if holds_id(one.data, ours) and holds_id(other.data, theirs):
        return ours.id == theirs.id
    return ours.id == theirs.id or (ours.game, ours.name) == (theirs.game, theirs.name)


def _is_binned(path: Path) -> bool:
    return path.parent.name == BIN


def _character_in(path: Path, data: bytes) -> Character | None:
    if path.suffix.lower() == ".toml":
        with suppress(BadInput):
            return read_character(data, path).character
    return None
