"""Changing several files at once: all of them or none, whatever interrupts it.

1. Each folder gets a recovery journal, with its files' old contents and the other folders' paths.
2. The files are changed.
3. The first journal is rewritten to say that the command completed (`got_through`).
4. The journals are removed, that one last.

Whoever next finds a journal recovers every folder of its command: unless one of the journals says
that it completed, the files are put back. Paths are relative, so a campaign can be moved first.
These journals have nothing to do with the campaign's journal of nights.
"""

import base64
import json
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign import old_journal
from rollsheet.campaign.disk import (
    all_locked,
    fingerprint,
    folders_beneath,
    locked,
    mode_of,
    real,
    remove,
    remove_temporary_files,
    require_unchanged,
    require_writable,
    temporary_files,
    with_retries,
    write_whole,
)
from rollsheet.core.errors import BadInput, Overtaken
from rollsheet.core.pack import Record

JOURNAL = ".rollsheet.journal"


class Replacement(NamedTuple):
    """A planned change to one file: it must still hold `old`, and is to hold `new`.

    None means that there is no file, so `old=None` creates one and `new=None` deletes one. `mode`
    gives the permissions of a new file.
    """

    path: Path
    old: bytes | None
    new: bytes | None
    mode: int | None = None


class Rename(NamedTuple):
    """A planned move of a file, which need not be readable, to an unused path."""

    path: Path
    to: Path


class _Before(Record):
    """A file's `old` contents in base64, its `mode`, and the fingerprint of its `new` contents."""

    old: str | None
    mode: int | None
    new: str | None


class _Journal(Record):
    """One folder's part in a command.

    `top` is the relative path from this folder up to one that holds all the command's folders. The
    other paths are relative to `top`: the `folders` that existed, those that the command `makes`,
    and the paths that files are `renamed` to.
    """

    command: str
    top: str
    folders: list[str]
    makes: list[str]
    files: dict[str, _Before] = {}
    renamed: dict[str, str] = {}
    got_through: bool = False


def replace_all(files: Sequence[Replacement], renames: Sequence[Rename] = ()) -> None:
    """Writes or removes every file and then does the `renames`; or does none of it.

    A file that has changed, or is read-only, stops them all. Missing folders are made.
    """
    if len(files) == 1 and not renames and (folder := files[0].path.parent).is_dir():
        # Replacing one file is atomic already, so it needs no journal.
        with writing(folder):
            _carry_out(_checked(files, ()), ())
        return
    paths = [each.path for each in files] + [path for each in renames for path in each]
    with all_writing({path.parent for path in paths}) as (folders, missing):
        files = _checked(files, renames)
        steps = len(files) + len(renames)
        if steps > 1 or (steps == 1 and missing):
            _with_journals(_journals(folders, missing, files, renames), files, renames)
        else:
            _carry_out(files, renames)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Holds the folder's lock, after rolling back any command that was interrupted there."""
    while True:
        recover(folder)
        with locked(folder):
            # A command may have been killed while this one waited for the lock.
            if not (folder / JOURNAL).exists():
                yield
                return


def recover(folder: Path) -> None:
    """Rolls back a command that was interrupted here, or waits for one that is under way.

    Its other folders are rolled back with this one.
    """
    while (folder / JOURNAL).exists():
        if journal := _read(folder):
            _recover_command(real(folder), journal)
        else:
            _recover_old_command(folder)


def recover_all(folder: Path) -> None:
    """Recovers a campaign's folder and every folder beneath it, and tidies them."""
    tidy(folders_beneath(folder))


def tidy(folders: Iterable[Path]) -> None:
    """Recovers these folders, and removes the hidden files that killed commands left in them."""
    usable = [each for each in folders if os.access(each, os.R_OK | os.X_OK)]
    for folder in usable:
        recover(folder)
    for folder in usable:
        remove_temporary_files(folder)
        old_journal.remove_marks(folder, JOURNAL)


@contextmanager
def all_writing(wanted: set[Path]) -> Iterator[tuple[list[Path], list[Path]]]:
    """Does `writing` for several folders, which need not all exist yet.

    It gives the folders that it locked and those that are missing, outermost first. A missing
    folder is guarded by the lock of the nearest one above it.
    """
    while True:
        folders, missing = _there_and_missing(wanted)
        for folder in folders:
            recover(folder)
        if not all(folder.exists() for folder in folders):
            continue
        with all_locked(folders):
            interrupted = any((folder / JOURNAL).exists() for folder in folders)
            if not interrupted and not any(folder.exists() for folder in missing):
                yield folders, missing
                return


def _there_and_missing(wanted: set[Path]) -> tuple[list[Path], list[Path]]:
    there, missing = set(), set()
    for folder in map(real, wanted):
        while not folder.exists():
            if folder == folder.parent:
                raise BadInput("cannot be written: there is no such drive", str(folder))
            missing.add(folder)
            folder = folder.parent
        there.add(folder)
    return sorted(there), sorted(missing)


def _checked(files: Sequence[Replacement], renames: Sequence[Rename]) -> list[Replacement]:
    """The files that would change. It raises an error if any step would fail."""
    for each in files:
        require_unchanged(each.path, each.old)
    changing = [each for each in files if each.old != each.new]
    for each in changing:
        require_writable(each.path)
        if each.new is None and each.path.is_symlink():
            raise BadInput("is a link, so it was left as it is", str(each.path))
    for path, to in renames:
        if not os.path.lexists(path):
            raise Overtaken("is no longer there, so nothing was moved", str(path))
        if os.path.lexists(to):
            raise Overtaken("is there already, so nothing was moved", str(to))
    return changing


def _carry_out(files: Sequence[Replacement], renames: Sequence[Rename]) -> None:
    for path, _, new, mode in files:
        if new is None:
            remove(path)
        else:
            write_whole(path, new, mode=mode)
    for path, to in renames:
        try:
            with_retries(path.rename, to)
        except OSError as error:
            raise BadInput(f"cannot be moved: {error.strerror}", str(path)) from None


def _journals(
    folders: list[Path],
    missing: list[Path],
    files: Sequence[Replacement],
    renames: Sequence[Rename],
) -> dict[Path, _Journal]:
    """A journal for each folder, in the order in which to write them."""
    # Folders on different drives have no common parent, so their full paths are stored.
    top = Path(os.path.commonpath(folders)) if len({f.anchor for f in folders}) == 1 else None

    def from_top(path: Path) -> str:
        return (path.relative_to(top) if top else path).as_posix()

    command = secrets.token_hex(6)
    there, made = list(map(from_top, folders)), list(map(from_top, missing))
    journals = {}
    for folder in (*folders, *missing):
        way_up = "../" * len(folder.relative_to(top).parts) if top else ""
        journals[folder] = _Journal(command=command, top=way_up, folders=there, makes=made)
    for path, old, new, _ in files:
        journals[real(path.parent)].files[path.name] = _Before(
            old=None if old is None else base64.b64encode(old).decode(),
            mode=mode_of(path),
            new=None if new is None else fingerprint(new),
        )
    for path, to in renames:
        journals[real(path.parent)].renamed[path.name] = from_top(real(to.parent) / to.name)
    return journals


def _with_journals(
    journals: Mapping[Path, _Journal], files: Sequence[Replacement], renames: Sequence[Rename]
) -> None:
    first = next(iter(journals))
    try:
        for folder, journal in journals.items():
            _write(folder, journal)
        _carry_out(files, renames)
        if len(journals) == 1:
            remove(first / JOURNAL)
        else:
            _write(first, journals[first].model_copy(update={"files": {}, "got_through": True}))
    finally:
        # This rolls back after a failure, and only removes the journals after a success.
        recover(first)


def _write(folder: Path, journal: _Journal) -> None:
    text = json.dumps(journal.model_dump(by_alias=True))
    write_whole(folder / JOURNAL, text.encode(), make_folder=True, mode=0o600)


def _read(folder: Path) -> _Journal | None:
    """The folder's journal; or None if it has none, or one from release 2.0."""
    with suppress(FileNotFoundError), _as_unreadable(folder):
        record = json.loads((folder / JOURNAL).read_bytes())
        return None if "done" in record else _Journal.model_validate(record)
    return None


@contextmanager
def _as_unreadable(folder: Path) -> Iterator[None]:
    """Reports any sign of a malformed journal as `BadInput`."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError):
        cause = "cannot be read; check your last change to several files, then delete it"
        raise BadInput(cause, str(folder / JOURNAL)) from None


def _recover_old_command(folder: Path) -> None:
    with locked(folder), _as_unreadable(folder):
        if (path := folder / JOURNAL).exists() and not _read(folder):
            old_journal.recover(path, json.loads(path.read_bytes()))


def _recover_command(folder: Path, found: _Journal) -> None:
    """Rolls back or finishes the command whose journal was found here. It is safe to interrupt."""
    top = real(folder / found.top)
    made = [real(top / name) for name in found.makes]
    named = [real(top / name) for name in found.folders]
    folders = {folder, *filter(Path.is_dir, named)}
    if not folders.issuperset(named):
        # One of them has been renamed since.
        folders.update(_journals_of(found.command, folders_beneath(top)))
    with all_locked(folders.difference(made)):
        journals = _journals_of(found.command, sorted(folders.union(made)))
        if not journals:
            return
        got_through = any(each.got_through for each in journals.values())
        if not got_through:
            _roll_back(journals)
        for each in reversed(made):
            if each in journals:
                remove(each / JOURNAL)
            if not got_through:
                _remove_if_unused(each)
        # The journal that says "completed" goes last, so that the others are never rolled back.
        for each in sorted(journals.keys() - made, key=lambda f: (journals[f].got_through, f)):
            remove(each / JOURNAL)


def _journals_of(command: str, folders: Iterable[Path]) -> dict[Path, _Journal]:
    read = {each: _read(each) for each in folders if os.path.exists(each / JOURNAL)}  # noqa: PTH110
    return {folder: each for folder, each in read.items() if each and each.command == command}


def _roll_back(journals: Mapping[Path, _Journal]) -> None:
    """Undoes what was done, in folders that have a journal and nowhere else."""
    for folder, journal in journals.items():
        for name, renamed in journal.renamed.items():
            path, to = folder / Path(name).name, real(folder / journal.top) / renamed
            if real(to.parent) in journals and os.path.lexists(to) and not os.path.lexists(path):
                with_retries(to.rename, path)
    for folder, journal in journals.items():
        for name, before in journal.files.items():
            path = folder / Path(name).name
            now = fingerprint(path.read_bytes()) if path.is_file() else None
            # Either the command never wrote this file, or someone has changed it since.
            if now != before.new:
                continue
            if before.old is None:
                remove(path)
            else:
                with _as_unreadable(folder):
                    old = base64.b64decode(before.old)
                write_whole(path, old, mode=before.mode)


def _remove_if_unused(folder: Path) -> None:
    with suppress(OSError):
        for path in temporary_files(folder):
            remove(path)
        with_retries(folder.rmdir)
