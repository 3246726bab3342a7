"""Writing files so that nothing is ever lost: whole or not at all, and one writer at a time.

For several files at once, each folder's journal holds the old contents until all are written.
Whoever next finds a journal puts those back, unless its mark says that the command got through.
"""

import hashlib
import json
import os
import re
import secrets
import stat
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO, NamedTuple

from rollsheet.core.character import digest
from rollsheet.core.errors import BadInput, Conflict, Overtaken
from rollsheet.core.words import lower_words

LOCK_FILE = ".rollsheet.lock"

_LOCK_SECONDS = 10
_SCRATCH = ".rollsheet.tmp"
"""Where the holder of a lock writes. If it is killed, the next holder removes this."""
_held: ContextVar[tuple[Path, ...]] = ContextVar("held", default=())
_PAUSES = (0.01, 0.05, 0.1, 0.25, 0.5, 1)
_ABANDONED_SECONDS = 600
_LEFT_BEHIND = re.compile(r"\.[0-9a-f]{12}\.tmp")
_LONGEST_STEM_BYTES = 80
_RESERVED = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]|campaign")


def real(path: Path) -> Path:
    """Where a path leads. Unlike `Path.resolve` before Python 3.13, a loop of links is no crash."""
    return Path(os.path.realpath(path))


def leads_outside(path: Path) -> bool:
    """Whether it is a link to something that is not directly in its own folder."""
    return real(path).parent != real(path.parent)


@contextmanager
def replacing(
    path: Path, *, make_folder: bool = False, mode: int | None = None
) -> Iterator[BinaryIO]:
    """A file to write, which takes `path`'s place only once it is whole and on the disk.

    It has the permissions of the file that it replaces, or else `mode`.
    """
    target = real(path)
    under_lock = target.parent in _held.get()
    scratch = target.with_name(_SCRATCH if under_lock else f".{secrets.token_hex(6)}.tmp")
    try:
        require_writable(path)
        if make_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("xb") as file:
            if mode := mode_of(target) or mode:
                scratch.chmod(mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(scratch, target)
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}", str(path)) from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_whole(
    path: Path, data: bytes, *, make_folder: bool = False, mode: int | None = None
) -> None:
    """Leaves the old file or the new one, whatever happens."""
    with replacing(path, make_folder=make_folder, mode=mode) as file:
        file.write(data)


def fingerprint(data: bytes) -> str:
    """A short name for these contents."""
    return hashlib.sha256(data).hexdigest()[:16]


def mode_of(path: Path) -> int | None:
    """A file's permissions, if there is such a file."""
    return stat.S_IMODE(path.stat().st_mode) if path.exists() else None


def require_writable(path: Path) -> None:
    """Refuses a file that is marked read-only, though its folder would let it be replaced."""
    if (mode := mode_of(path)) is not None and not mode & stat.S_IWUSR:
        raise BadInput("is read-only, so it was left as it is", str(path))


def sweep(folder: Path) -> None:
    """Removes what killed writers without the lock, such as exports, left behind a while ago."""
    for name in os.listdir(folder):  # noqa: PTH208
        if _LEFT_BEHIND.fullmatch(name):
            with suppress(OSError):
                if time.time() - (folder / name).stat().st_mtime > _ABANDONED_SECONDS:
                    (folder / name).unlink()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps every other Rollsheet from writing in this folder, which is made if need be."""
    from filelock import FileLock, Timeout

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK_FILE, timeout=_LOCK_SECONDS):
            (folder / _SCRATCH).unlink(missing_ok=True)
            before = _held.set((*_held.get(), real(folder)))
            try:
                yield
            finally:
                _held.reset(before)
    except Timeout:
        raise Conflict("another program is writing here; try again", str(folder)) from None
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}", str(folder)) from None


def require_unchanged(path: Path, data: bytes | None) -> None:
    """Raises `Overtaken` unless the file holds these bytes still, or for None is still absent."""
    if (path.read_bytes() if path.exists() else None) != data:
        raise Overtaken("was changed by someone else, so nothing was overwritten", str(path))


def file_stem(name: str) -> str:
    """A name as part of a file name that is safe on Windows, macOS and Linux."""
    stem = "-".join(lower_words(name)).encode()[:_LONGEST_STEM_BYTES]
    safe = stem.decode(errors="ignore").strip("-") or "unnamed"
    return f"{safe}-character" if _RESERVED.fullmatch(safe) else safe


class FreeNames:
    """Gives file names that are unused in a folder, in any letter case. Hold the lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._taken = {unicodedata.normalize("NFC", p.name).casefold() for p in folder.iterdir()}
        self._copies: dict[str, int] = {}

    def take(self, name: str, suffix: str = ".toml") -> Path:
        """`ila-voss.toml`, then `ila-voss-2.toml`."""
        stem = file_stem(name)
        while True:
            copy = self._copies[stem] = self._copies.get(stem, 0) + 1
            file_name = f"{stem}-{copy}{suffix}" if copy > 1 else stem + suffix
            if file_name not in self._taken and not os.path.lexists(self._folder / file_name):
                self._taken.add(file_name)
                return self._folder / file_name


def _replace(scratch: Path, target: Path) -> None:
    """On Windows a sync client or a scanner that has the file open blocks this for a moment."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            scratch.replace(target)
            return
        time.sleep(pause)
    scratch.replace(target)


JOURNAL = ".rollsheet.journal"


class Replacement(NamedTuple):
    """A file, what it must still hold (None if it is not there yet), and what it is to hold."""

    path: Path
    old: bytes | None
    new: bytes


def replace_all(files: Sequence[Replacement]) -> None:
    """Writes every file, or none. One that has changed, or is read-only, stops them all."""
    folders = sorted({real(each.path.parent) for each in files})
    with ExitStack() as locks:
        for folder in folders:
            locks.enter_context(writing(folder))
        for path, old, _ in files:
            require_unchanged(path, old)
        files = [each for each in files if each.old != each.new]
        for each in files:
            require_writable(each.path)
        if len(files) < 2:
            for path, _, new in files:
                write_whole(path, new)
            return
        # In one folder, removing the journal is mark enough.
        mark = folders[0] / f".rollsheet.done-{secrets.token_hex(6)}"
        try:
            for folder in folders:
                own = [each for each in files if real(each.path.parent) == folder]
                old_files = {
                    p.name: [None if old is None else old.decode(), digest(new.hex())]
                    for p, old, new in own
                }
                record = json.dumps({"done": str(mark), "files": old_files})
                write_whole(folder / JOURNAL, record.encode(), mode=0o600)
            for path, _, new in files:
                write_whole(path, new)
            if len(folders) > 1:
                write_whole(mark, b"")
            else:
                (folders[0] / JOURNAL).unlink()
        finally:
            for folder in folders:
                _settle(folder)
            mark.unlink(missing_ok=True)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """The folder's lock, with any interrupted command rolled back first."""
    with locked(folder):
        _settle(folder)
        yield


def recover(folder: Path) -> None:
    """Rolls back a command that was interrupted here, or waits for one that is under way."""
    if (folder / JOURNAL).exists():
        with writing(folder):
            pass


def _settle(folder: Path) -> None:
    journal = folder / JOURNAL
    if not journal.exists():
        return
    try:
        record = json.loads(journal.read_bytes())
        files = {} if Path(record["done"]).exists() else record["files"]
        olds = [(folder / Path(name).name, old, new) for name, (old, new) in files.items()]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BadInput(
            "cannot be read; check the last award, then delete it", str(journal)
        ) from None
    for path, old, new in olds:
        # A file that someone has changed since is theirs.
        if path.is_file() and digest(path.read_bytes().hex()) == new:
            if old is None:
                path.unlink()
            else:
                write_whole(path, old.encode())
    journal.unlink()
