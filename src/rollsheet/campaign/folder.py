"""A folder of character files: adding, opening, saving and moving them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign import disk, portraits
from rollsheet.campaign.accepted import Accepted, inputs_digest
from rollsheet.campaign.all_or_none import Replacement, all_writing, recover, replace_all, writing
from rollsheet.campaign.character_file import as_duplicate, read_character
from rollsheet.campaign.disk import FreeNames, file_in, mode_of, remove, write_whole
from rollsheet.campaign.moving import Move, keeping_id, move_all, with_id
from rollsheet.campaign.opening import Opened, open_bytes
from rollsheet.campaign.subfolders import (
    BIN,
    FOLDER_SEPARATOR,
    MOST_DEPTH,
    RESERVED_FOLDERS,
    is_character_folder,
    shown_figures_path,
    with_reserved_folders,
)
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, FORMAT_VERSION, TableRules
from rollsheet.campaign.toml_files import read_bytes, read_if_there
from rollsheet.campaign.unused_portraits import unused_portraits
from rollsheet.core.character import Character, new_id
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.evaluate import Evaluation, evaluate

_MOST_REMEMBERED = 32
"""How many opened characters a `Campaign` keeps in memory."""


class NewFile(NamedTuple):
    """A character's file before it is written, with the character's name and the packs it needs."""

    name: str
    data: bytes
    packs: Sequence[Path]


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
        self._recent: dict[Path, Opened] = {}

    def path(self, name: str, *, binned: bool = False) -> Path:
        """The path for a name such as `villains:ila.toml`. It never leads outside the campaign."""
        folder_name, _, file_name = name.rpartition(FOLDER_SEPARATOR)
        if not file_name.lower().endswith(".toml") or file_name.lower() == CAMPAIGN_FILE:
            raise BadInput(f"{file_name!r} is not the name of a character file")
        folder = self.subfolder(folder_name)
        return file_in(file_in(folder, BIN) if binned else folder, file_name)

    def subfolder(self, name: str) -> Path:
        """The subfolder with a name such as `villains:bosses`. An empty name gives the top."""
        folder = self.folder
        steps = name.split(FOLDER_SEPARATOR) if name else []
        for step in steps:
            if not is_character_folder(below := folder / step) or below.name != step:
                raise Missing(
                    f"there is no folder {name.replace(FOLDER_SEPARATOR, '/')[:80]!r} on the roster"
                )
            folder = below
        return folder

    def name_of(self, path: Path) -> str:
        """The name that `path` or `subfolder` takes for this path, such as `villains:ila.toml`."""
        *folders, last = path.relative_to(self.folder).parts or [""]
        return FOLDER_SEPARATOR.join([*(each for each in folders if each != BIN), last])

    def make_folder(self, parent: Path, name: str) -> Path:
        """Makes a subfolder, under a name that is safe on every system."""
        if not any(map(str.isalnum, name)):
            raise BadInput("type the folder's name first, with a letter or a digit in it")
        if (stem := disk.file_stem(name)) in RESERVED_FOLDERS:
            raise BadInput("is a name that Rollsheet keeps for itself; choose another", stem)
        if len(parent.relative_to(self.folder).parts) >= MOST_DEPTH:
            raise BadInput(f"folders go at most {MOST_DEPTH} deep")
        with _writing(parent):
            if (folder := FreeNames(parent).take(name, "")).name != stem:
                raise BadInput("is there already", stem)
            folder.mkdir()
        return folder

    def move(self, path: Path, folder: Path) -> Path:
        """Moves a character to another folder, with its portrait. It never replaces a file."""
        return self.move_all([path], folder)[0]

    def move_all(self, paths: Sequence[Path], folder: Path) -> list[Path]:
        """Moves several characters to a folder: all of them, or none."""
        leaving = [path for path in dict.fromkeys(paths) if path.parent != folder]
        also: list[Replacement] = []
        pictures: dict[Path, bytes] = {}
        for path in leaving:
            if path.is_symlink():
                raise BadInput("is a link, and would lead nowhere if it were moved", str(path))
            recover(path.parent)
            character = read_character(read_bytes(path), path).character
            if portrait := portraits.read_portrait(path.parent, character.portrait):
                also += portraits.changes_to_store(folder, portrait)
                pictures[path.parent / portraits.PORTRAITS / character.portrait] = portrait
            also += self._campaign_file_for_packs(character)
        for source in {picture.parent.parent for picture in pictures}:
            left_behind = [each for each in unused_portraits(source, leaving) if each in pictures]
            also += [Replacement(each, pictures[each], None) for each in left_behind]
        moves = [Move(path, folder, path.stem) for path in leaving]
        moved = dict(zip(leaving, move_all(moves, list(dict.fromkeys(also))), strict=True))
        return [moved.get(path, path) for path in paths]

    def _campaign_file_for_packs(self, character: Character) -> list[Replacement]:
        """Creates `campaign.toml` if need be, by which a subfolder's character finds its packs."""
        if character.packs and not self.table.file.exists():
            return [Replacement(self.table.file, None, f"format = {FORMAT_VERSION}\n".encode())]
        return []

    @property
    def bin(self) -> Path:
        """The folder of deleted characters."""
        return file_in(self.folder, BIN)

    def open(
        self,
        path: Path,
        *,
        advise: bool = False,
        showing: bool = False,
        table: TableRules | None = None,
    ) -> Opened:
        """Reads a character file, and never rewrites it. With `advise`, questions carry odds.

        Pass `showing` if a user is about to see the sheet. If the file was edited by hand, its
        figures are then noted in a hidden folder, so that a later change of rules is noticed.
        To open many files, pass the same `RememberedRules` as the `table` for each.
        """
        recover(path.parent)
        data = read_bytes(path)
        if showing and (recent := self._recalled(path, data)) and (recent.advised or not advise):
            return recent
        stored = read_character(data, path)
        saved_inputs = stored.accepted.inputs if stored.accepted else ""
        if shown := _read_shown_figures(path, saved_inputs):
            stored = stored._replace(accepted=shown)
        opened = open_bytes(table or self.table, path, data, advise=advise, stored=stored)
        if showing:
            if _has_unrecorded_figures(opened):
                _write_shown_figures(opened, saved_inputs)
            self.remember(opened)
        return opened

    def remember(self, opened: Opened) -> None:
        """Caches a character for `open(showing=True)`, until its file or its rules change."""
        if opened.fresh and not opened.changes:
            others = [each for each in self._recent.copy().items() if each[0] != opened.path]
            self._recent = dict([*others[-_MOST_REMEMBERED:], (opened.path, opened)])

    def remembers(self, path: Path) -> bool:
        """Whether this file was shown or saved lately, and so is most likely quick to open."""
        return path in self._recent

    def _recalled(self, path: Path, data: bytes) -> Opened | None:
        """The cached character, if its file and its rules are unchanged."""
        recent = self._recent.get(path)
        if recent and recent.fresh and recent.data == data:
            with suppress(BadInput):
                then, now = recent.fresh.rules, self.table.for_character(recent.character)
                return recent if (now.pack is then.pack and now.options == then.options) else None
        return None

    def add(self, made: Evaluation) -> Path:
        """Writes a new file, named after the character. It never replaces one."""
        # A script may have changed the sheet that it was given, and only the answers count.
        _, file = ready_to_add(evaluate(made.rules, made.character), self.folder)
        return self.file_adder()(file)

    def file_adder(self) -> Callable[[NewFile], Path]:
        """A function like `add`, for many new files. It lists the folder only once."""
        names = None

        def add(file: NewFile) -> Path:
            nonlocal names
            with _writing(self.folder, tidying=names is None):
                names = names or FreeNames(self.folder)
                path = names.take(file.name)
                if packs := self.table.packs_to_adopt(file.packs):
                    replace_all([*packs, Replacement(path, None, file.data)])
                else:
                    write_whole(path, file.data)
            return path

        return add

    def add_together(
        self, characters: Sequence[Evaluation], into: Path | None = None
    ) -> list[Path]:
        """Writes a new file for every one of them, or for none."""
        folder = into or self.folder
        contents = [_new_file(made, folder).data for made in characters]
        with _writing(folder):
            names = FreeNames(folder)
            paths = [names.take(made.sheet.name) for made in characters]
            files = []
            for made, path, data in zip(characters, paths, contents, strict=True):
                files += self.table.packs_to_adopt(made.rules.pack_files)
                if folder != self.folder:
                    files += self._campaign_file_for_packs(made.character)
                files.append(Replacement(path, None, data))
            replace_all(list(dict.fromkeys(files)))
        return paths

    def add_as(self, made: Evaluation, path: Path, *, force: bool = False) -> None:
        """Writes a new file at this path. With `force`, one that is there goes to the bin."""
        new = _new_file(made, path)
        with _writing(self.folder):
            self.require_room(path, force=force)
            files = self.table.packs_to_adopt(made.rules.pack_files)
            if (old := read_if_there(path)) is not None:
                files.append(_copy_in_bin(path, old))
            replace_all([*files, Replacement(path, old, new.data)])

    def require_room(self, path: Path, *, force: bool = False) -> None:
        """Refuses a path where a new character may not go."""
        if path.name.lower() == CAMPAIGN_FILE or path.suffix.lower() != ".toml":
            raise BadInput(
                f"a character's file ends in .toml, and is not {CAMPAIGN_FILE}", str(path)
            )
        if path.exists() and not force:
            raise BadInput("is already there; give --force to replace it", str(path))

    def add_copy(self, opened: Opened, *, duplicate: bool = True, into: Path | None = None) -> Path:
        """Writes a copy of a file under a new name. A `duplicate` gets an id of its own."""
        data = as_duplicate(opened.data) if duplicate else opened.data
        portraits.store_embedded(opened, folder := into or self.folder)
        with _writing(folder):
            path = FreeNames(folder).take(opened.sheet.name)
            write_whole(path, data, mode=mode_of(opened.path))
        return path

    def duplicate_of(self, opened: Opened) -> Opened:
        """A duplicate with an id of its own, for `add_duplicates` to write."""
        return open_bytes(self.table, opened.path, with_id(as_duplicate(opened.data), new_id()))

    def add_duplicates(self, duplicates: Sequence[Opened]) -> list[Path]:
        """Writes each beside its original, under its own name: all of them, or none."""
        folders = {each.path.parent for each in duplicates}
        with all_writing(folders):
            names = {folder: FreeNames(folder) for folder in folders}
            files = []
            for each in duplicates:
                path = names[each.path.parent].take(each.sheet.name)
                files.append(Replacement(path, None, each.data, mode_of(each.path)))
            replace_all(files)
        return [each.path for each in files]

    def rename_after_character(self, opened: Opened) -> Opened:
        """Renames the file after its character, unless it has that name already."""
        if _is_named(opened.path, opened.sheet.name):
            return opened
        with _writing(folder := opened.path.parent):
            disk.require_unchanged(opened.path, opened.data)
            (path,) = move_all([Move(opened.path, folder, opened.sheet.name)])
            return replace(opened, path=path, data=read_bytes(path))

    def name_if_unnamed(self, opened: Opened, placeholder_names: Iterable[str] = ()) -> Opened:
        """Renames a file after its character, if it is still called `unnamed.toml`.

        A file that is named after one of the `placeholder_names` counts as unnamed too.
        """
        if any(_is_named(opened.path, name) for name in ("", *placeholder_names)):
            return self.rename_after_character(opened)
        return opened

    def bin_copy(self, opened: Opened) -> Path:
        """Puts a copy of the file, as it was read, in the bin."""
        with writing(opened.path.parent):
            replace_all([copy := _copy_in_bin(opened.path, opened.data)])
        return copy.path

    def delete(self, path: Path) -> Path:
        """Moves a file to its folder's bin, even one that cannot be read."""
        return self.delete_all([path])[0]

    def delete_all(self, paths: Sequence[Path]) -> list[Path]:
        """Moves several files to their bins: all of them, or none."""
        return move_all(
            [Move(path, file_in(path.parent, BIN), path.stem) for path in dict.fromkeys(paths)]
        )

    def restore(self, path: Path) -> Path:
        """Moves a file back from its bin. If its name has been taken, it gets a numbered one."""
        return self.restore_all([path])[0]

    def restore_all(self, paths: Sequence[Path]) -> list[Path]:
        """Moves several files back from their bins: all of them, or none."""
        return move_all(
            [Move(path, path.parent.parent, path.stem) for path in dict.fromkeys(paths)]
        )


def open_character(path: Path, *, showing: bool = False) -> Opened:
    """Reads a character file under the rules of the folder that it is in."""
    opened = Campaign(path.parent).open(path, showing=showing)
    for folder in with_reserved_folders(path.parent):
        disk.remove_lock_holders_file(folder)
    return opened


def save_all(edited: Sequence[Opened], also: Sequence[Replacement] = ()) -> list[Opened]:
    """Saves these characters, and `also` makes those other changes: all of it, or none."""
    saved = [each.written() for each in edited]
    files = [Replacement(a.path, a.data, b.data) for a, b in zip(edited, saved, strict=True)]
    for each in saved:
        portraits.store_embedded(each, each.path.parent)
    replace_all([*files, *also])
    for each in saved:
        remove(shown_figures_path(each.path))
    return saved


def _read_shown_figures(path: Path, saved_inputs: str) -> Accepted | None:
    """The figures last shown for a file that was edited by hand, unless it was saved since."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        shown = json.loads(shown_figures_path(path).read_bytes())
        if shown["over"] == saved_inputs:
            return Accepted.model_validate(shown["accepted"])
    return None


def _has_unrecorded_figures(opened: Opened) -> bool:
    if not opened.fresh or opened.changes:
        return False
    return not opened.accepted or opened.accepted.inputs != inputs_digest(opened.character)


def _write_shown_figures(opened: Opened, saved_inputs: str) -> None:
    # A folder that cannot be written to can still be read.
    with suppress(OSError, BadInput):
        record = json.dumps({"over": saved_inputs, "accepted": opened.record().table()})
        note = shown_figures_path(opened.path)
        with disk.locked(note.parent):
            write_whole(note, record.encode(), mode=mode_of(opened.path))


@contextmanager
def _writing(folder: Path, tidying: bool = True) -> Iterator[None]:
    """Takes the folder's lock. With `tidying`, it also removes abandoned temporary files."""
    with writing(folder):
        if tidying:
            for each in with_reserved_folders(folder):
                disk.remove_temporary_files(each)
        yield


def _copy_in_bin(path: Path, data: bytes) -> Replacement:
    copy = FreeNames(file_in(path.parent, BIN)).take(path.stem)
    return Replacement(copy, None, keeping_id(data, path, copy), mode_of(path))


def ready_to_add(made: Evaluation, folder: Path) -> tuple[Evaluation, NewFile]:
    """The character with an id of its own, and its file. This is the slow part of adding one.

    It writes nothing, so another process may do it.
    """
    new = _new_file(made, folder)
    return new.require_editable(), NewFile(made.sheet.name, new.data, made.rules.pack_files)


def _new_file(made: Evaluation, path: Path) -> Opened:
    character = replace(made.character, id=new_id()).with_entry_ids()
    if made.questions and character.ledger == made.character.ledger:
        fresh = replace(made, character=character, sheet=replace(made.sheet, id=character.id))
    else:
        # A rolled character has no questions yet, and a sheet shows its entries' new ids.
        fresh = evaluate(made.rules, character)
    return Opened(path, b"", character, fresh.sheet, fresh).written()


def _is_named(path: Path, name: str) -> bool:
    """Whether the file is `ila-voss.toml` or `ila-voss-2.toml`, for the name Ila Voss."""
    return bool(re.fullmatch(f"{re.escape(disk.file_stem(name))}(-[0-9]+)?", path.stem))
