"""A folder of character files: adding, opening, saving and moving them."""

import datetime
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from rollsheet.campaign.character_file import Accepted, Stored, character_bytes
from rollsheet.campaign.disk import FreeNames, file_stem, locked, require_unchanged, write_whole
from rollsheet.campaign.opening import Opened, kept, open_bytes
from rollsheet.campaign.packs import file_in
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, TableRules
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.core.advancement import BUY
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.facets import clashes, rebased

BIN = "bin"
WAITING = "the rules have changed under this character; accept the change first"


class Campaign:
    """The characters in one folder, under the rules of the campaign that it is part of.

    Every write is whole or not at all, and raises `Conflict` rather than replace a file that
    changed after it was opened.
    """

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise BadInput("is not a folder", str(folder))
        self.folder = folder
        self.table = TableRules(folder)

    def path(self, file_name: str, *, binned: bool = False) -> Path:
        """A character file in the folder or its bin. No name or link leads anywhere else."""
        if not file_name.lower().endswith(".toml") or file_name.lower() == CAMPAIGN_FILE:
            raise BadInput(f"{file_name!r} is not the name of a character file")
        return file_in(self.bin if binned else self.folder, file_name)

    @property
    def bin(self) -> Path:
        """The folder of deleted characters."""
        return file_in(self.folder, BIN)

    def open(self, path: Path, *, advise: bool = False) -> Opened:
        """Reads a character file. With `advise`, its questions carry their odds."""
        return open_bytes(self.table, path, read_bytes(path), advise=advise)

    def add(self, made: Evaluation) -> Path:
        """Writes a new file, named after the character. It never replaces one."""
        ((_, path),) = self.add_all([made])
        return path

    def add_all(self, characters: Iterable[Evaluation]) -> Iterator[tuple[Evaluation, Path]]:
        """Writes a new file for each as it comes, and gives it back with its path."""
        names = None
        for made in characters:
            data = _new_file(made, str(self.folder))
            with locked(self.folder):
                self.table.adopt_packs(made.rules)
                names = names or FreeNames(self.folder)
                write_whole(path := names.take(made.sheet.name), data)
            yield made, path

    def add_as(self, made: Evaluation, path: Path, *, force: bool = False) -> None:
        """Writes a new file at this path. With `force`, one that is there goes to the bin."""
        data = _new_file(made, str(path))
        with locked(self.folder):
            self.require_room(path, force=force)
            self.table.adopt_packs(made.rules)
            if path.exists():
                self._to_bin(path.stem, read_bytes(path))
            write_whole(path, data)

    def require_room(self, path: Path, *, force: bool = False) -> None:
        """Refuses a path where a new character may not go."""
        if path.name.lower() == CAMPAIGN_FILE or path.suffix.lower() != ".toml":
            raise BadInput(
                f"a character's file ends in .toml, and is not {CAMPAIGN_FILE}", str(path)
            )
        if path.exists() and not force:
            raise BadInput("is already there; give --force to replace it", str(path))

    def add_copy(self, opened: Opened) -> Path:
        """Writes an opened file's very bytes under a new name: a duplicate, or an upload."""
        with locked(self.folder):
            write_whole(path := FreeNames(self.folder).take(opened.sheet.name), opened.data)
        return path

    def save(self, opened: Opened, character: Character, *, advise: bool = False) -> Opened:
        """Saves an edit, and returns the file as it then opens.

        It never takes in a pending change of rules. While one waits, text, awards and
        adjustments can be saved, but no choice or purchase that the new rules would price, and
        nothing that alters a trait which the change alters too.
        """
        fresh = opened.require_editable()
        if not opened.changes or not opened.accepted:
            return self._accept(opened, character, advise)
        # The edit joins the accepted sheet, which stays marked as that of the earlier rules.
        edited = _edited_meanwhile(opened, character)
        shown = replace(edited, sheet=rebased(opened.sheet, fresh.sheet, edited.sheet))
        accepted = Accepted.of(shown)._replace(rules=opened.accepted.rules)
        data = self._replace(opened, Stored(character, accepted))
        return open_bytes(self.table, opened.path, data, advise=advise)

    @staticmethod
    def require_saveable(opened: Opened, character: Character) -> None:
        """Raises the `Refusal` that `save` would."""
        opened.require_editable()
        if opened.changes:
            _edited_meanwhile(opened, character)

    def accept(self, opened: Opened, *, keep: bool = False) -> Opened:
        """Takes in a change of rules. With `keep`, ledger entries hold the old values."""
        keeping = keep and opened.changes
        return self._accept(
            opened, kept(opened, datetime.date.today()) if keeping else opened.now.character
        )

    def rebuild(self, opened: Opened) -> Opened:
        """Puts the character under the table's options and packs. A copy goes to the bin."""
        self.bin_copy(opened)
        return self._accept(opened, self.table.rebuilt(opened.character))

    def unlock(self, opened: Opened) -> Opened:
        """Opens a veteran's creation again. A copy goes to the bin first."""
        unlocked = replace(opened.now.character, unlocked=True)
        self.bin_copy(opened)
        return self.save(opened, unlocked)

    def retitle(self, opened: Opened) -> Opened:
        """Moves the file to a name that matches the character's."""
        if opened.path.stem == file_stem(opened.sheet.name):
            return opened
        with locked(self.folder):
            require_unchanged(opened.path, opened.data)
            path = opened.path.rename(FreeNames(self.folder).take(opened.sheet.name))
        return replace(opened, path=path)

    def name_if_unnamed(self, opened: Opened) -> Opened:
        """Gives a file that is still `unnamed.toml` its character's name, once it has one."""
        unnamed = re.fullmatch(f"{file_stem('')}(-[0-9]+)?", opened.path.stem)
        return self.retitle(opened) if unnamed and opened.sheet.name else opened

    def bin_copy(self, opened: Opened) -> Path:
        """Puts a copy in the bin."""
        with locked(self.folder):
            return self._to_bin(opened.path.stem, opened.data)

    def delete(self, path: Path) -> Path:
        """Moves a file to the bin, even one that cannot be read."""
        with locked(self.folder):
            self.bin.mkdir(exist_ok=True)
            return path.rename(FreeNames(self.bin).take(path.stem))

    def restore(self, path: Path) -> Path:
        """Moves a file back from the bin, beside any that has taken its name."""
        with locked(self.folder):
            return path.rename(FreeNames(self.folder).take(path.stem))

    def _to_bin(self, stem: str, data: bytes) -> Path:
        self.bin.mkdir(exist_ok=True)
        write_whole(path := FreeNames(self.bin).take(stem), data)
        return path

    def _accept(self, opened: Opened, character: Character, advise: bool = False) -> Opened:
        # The rules that it was opened under, so that a change on disk since is not taken unseen.
        before = opened.character
        same = (character.options, character.packs) == (before.options, before.packs)
        rules = opened.fresh.rules if same and opened.fresh else self.table.for_character(character)
        made = evaluate(rules, character, advise=advise)
        accepted = Accepted.of(made)
        data = self._replace(opened, Stored(character, accepted))
        return Opened(opened.path, data, character, accepted, made.sheet, made)

    def _replace(self, opened: Opened, stored: Stored) -> bytes:
        data = character_bytes(stored, str(opened.path), over=opened.data)
        with locked(self.folder):
            require_unchanged(opened.path, opened.data)
            if data != opened.data:
                write_whole(opened.path, data)
        return data


def open_character(path: Path) -> Opened:
    """Reads a character file under the rules of the folder that it is in."""
    return Campaign(path.parent).open(path)


def _new_file(made: Evaluation, place: str) -> bytes:
    return character_bytes(Stored(made.character, Accepted.of(made)), place)


def _edited_meanwhile(opened: Opened, character: Character) -> Evaluation:
    """An edit made while a change of rules waits, or `Refusal` if it must wait too."""
    fresh = opened.require_editable()
    if _leans_on_the_rules(fresh, character):
        raise Refusal(WAITING, str(opened.path))
    edited = evaluate(fresh.rules, character)
    if both := clashes(opened.sheet, fresh.sheet, edited.sheet):
        raise Refusal(f"{WAITING}, because it alters {both[0]} too", str(opened.path))
    return edited


def _leans_on_the_rules(now: Evaluation, changed: Character) -> bool:
    before = now.character
    texts = {question.key for question in now.questions if question.kind == "text"}
    keys = (before.answers.keys() | changed.answers.keys()) - texts
    return any(before.answers.get(key) != changed.answers.get(key) for key in keys) or any(
        entry.kind == BUY for entry in changed.ledger[len(before.ledger) :]
    )
