"""Writing a file so that nothing is ever lost: whole or not at all, and one writer at a time."""

import hashlib
import os
import re
import secrets
import stat
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from rollsheet.core.errors import BadInput, Conflict, Overtaken
from rollsheet.core.words import lower_words

LOCK_FILE = ".rollsheet.lock"

_LOCK_SECONDS = 10
_LOCK_HOLDERS_FILE = ".rollsheet.tmp"
"""The temporary file of whoever holds the lock. If that is killed, the next holder removes it."""
_held: ContextVar[tuple[Path, ...]] = ContextVar("held", default=())
"""The folders whose locks this thread holds."""
_SPARE_HANDLES = 200
"""How many open files a program may need besides its locks."""
_PAUSES = (0.01, 0.05, 0.1, 0.25, 0.5, 1)
"""The seconds between tries at a file that is blocked."""
_ABANDONED_SECONDS = 600
_TEMPORARY_NAME = re.compile(r"\.[0-9a-f]{12}\.tmp")
_LONGEST_STEM_BYTES = 80
_RESERVED = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]|campaign")
"""Names that Windows keeps for devices, and the name of our campaign file."""


def real(path: Path) -> Path:
    """The path with links resolved. Unlike `Path.resolve` before 3.13, it survives a loop."""
    return Path(os.path.realpath(path))


def leads_outside(path: Path) -> bool:
    """Whether it is a link to something that is not directly in its own folder."""
    return real(path).parent != real(path.parent)


def with_retries(change: Callable[..., object], *arguments: Path) -> None:
    """Makes a rename, a replacement or a removal, and tries again for two seconds if it is denied.

    On Windows, a sync client or a virus scanner blocks all three while it has the file open.
    """
    for pause in _PAUSES:
        with suppress(PermissionError):
            change(*arguments)
            return
        time.sleep(pause)
    change(*arguments)


def remove(path: Path) -> None:
    """Deletes a file, if it is there."""
    with suppress(FileNotFoundError):
        with_retries(path.unlink)


@contextmanager
def replacing(
    path: Path, *, make_folder: bool = False, mode: int | None = None
) -> Iterator[BinaryIO]:
    """Opens a temporary file, which replaces `path` only once it is complete and on the disk.

    It gets the permissions of the file that it replaces, or else `mode`.
    """
    target = real(path)
    under_lock = target.parent in _held.get()
    scratch = target.with_name(_LOCK_HOLDERS_FILE if under_lock else f".{secrets.token_hex(6)}.tmp")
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
        with_retries(scratch.replace, target)
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}", str(path)) from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_whole(
    path: Path, data: bytes, *, make_folder: bool = False, mode: int | None = None
) -> None:
    """Writes a file atomically: whatever happens, either the old file or the new one is there."""
    with replacing(path, make_folder=make_folder, mode=mode) as file:
        file.write(data)


def fingerprint(data: bytes) -> str:
    """A short hash of these bytes."""
    return hashlib.sha256(data).hexdigest()[:16]


def mode_of(path: Path) -> int | None:
    """A file's permissions, if there is such a file."""
    return stat.S_IMODE(path.stat().st_mode) if path.exists() else None


def require_writable(path: Path) -> None:
    """Refuses a file that is marked read-only, though its folder would let it be replaced."""
    if (mode := mode_of(path)) is not None and not mode & stat.S_IWUSR:
        raise BadInput("is read-only, so it was left as it is", str(path))


def remove_temporary_files(folder: Path) -> None:
    """Removes the temporary files that killed writers left here, if the folder allows it."""
    remove_lock_holders_file(folder)
    with suppress(OSError):
        for path in temporary_files(folder):
            if path.name == _LOCK_HOLDERS_FILE:
                continue
            # A writer without the lock, such as an export, may still be at work on a recent one.
            if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                path.unlink()


def remove_lock_holders_file(folder: Path) -> None:
    """Removes the temporary file of a writer that was killed while it held the lock."""
    with suppress(OSError, BadInput):
        if (folder / _LOCK_HOLDERS_FILE).exists():
            with locked(folder):
                remove(folder / _LOCK_HOLDERS_FILE)


def temporary_files(folder: Path) -> list[Path]:
    """The files that writers have begun here, and not yet put in place."""
    names = os.listdir(folder)  # noqa: PTH208
    return [
        folder / name
        for name in names
        if name == _LOCK_HOLDERS_FILE or _TEMPORARY_NAME.fullmatch(name)
    ]


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps every other Rollsheet from writing in this folder, which is made if need be.

    Whoever holds the lock may ask for it again.
    """
    from filelock import FileLock, Timeout

    if (where := real(folder)) in _held.get():
        yield
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK_FILE, timeout=_LOCK_SECONDS):
            remove(folder / _LOCK_HOLDERS_FILE)
            before = _held.set((*_held.get(), where))
            try:
                yield
            finally:
                _held.reset(before)
    except Timeout:
        raise Conflict("another program is writing here; try again", str(folder)) from None
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}", str(folder)) from None


@contextmanager
def all_locked(folders: Iterable[Path]) -> Iterator[None]:
    """Locks several folders. Everyone takes them in one order, so no two wait for each other."""
    in_order = sorted(set(folders))
    if len(in_order) > 1:
        _allow_open_files(len(in_order) + _SPARE_HANDLES)
    with ExitStack() as locks:
        for folder in in_order:
            locks.enter_context(locked(folder))
        yield


def _allow_open_files(count: int) -> None:
    """Each lock is an open file, and macOS allows only 256 until a program asks for more."""
    if sys.platform != "win32":
        with suppress(ImportError, ValueError, OSError):
            import resource

            allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
            if 0 <= allowed < count:
                resource.setrlimit(resource.RLIMIT_NOFILE, (count, most))


def folders_beneath(top: Path) -> Iterator[Path]:
    """This folder and all beneath it, except links and other programs' hidden folders."""
    for folder, inside, _ in os.walk(top):
        inside[:] = [name for name in inside if name[0] != "." or name.startswith(".rollsheet.")]
        yield Path(folder)


def require_unchanged(path: Path, data: bytes | None) -> None:
    """Raises `Overtaken` unless the file still holds `data`. None means that there is no file."""
    if (path.read_bytes() if path.exists() else None) != data:
        raise Overtaken("was changed by someone else, so nothing was overwritten", str(path))


def file_stem(name: str) -> str:
    """A name as part of a file name that is safe on Windows, macOS and Linux."""
    stem = "-".join(lower_words(name)).encode()[:_LONGEST_STEM_BYTES]
    safe = stem.decode(errors="ignore").strip("-") or "unnamed"
    return f"{safe}-character" if _RESERVED.fullmatch(safe) else safe


class FreeNames:
    """Gives file names that are unused in a folder, in any letter case. The caller must lock it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        there = folder.iterdir() if folder.exists() else ()
        self._taken = {unicodedata.normalize("NFC", path.name).casefold() for path in there}
        self._copies: dict[str, int] = {}

    def take(self, name: str, suffix: str = ".toml") -> Path:
        """For Ila Voss, `ila-voss.toml`, and the next time `ila-voss-2.toml`."""
        return self.take_stem(file_stem(name), suffix)

    def take_stem(self, stem: str, suffix: str) -> Path:
        """Like `take`, but uses the stem exactly as it is given."""
        while True:
            copy = self._copies[stem] = self._copies.get(stem, 0) + 1
            file_name = f"{stem}-{copy}{suffix}" if copy > 1 else stem + suffix
            folded = unicodedata.normalize("NFC", file_name).casefold()
            if folded not in self._taken and not os.path.lexists(self._folder / file_name):
                self._taken.add(folded)
                return self._folder / file_name


def file_in(folder: Path, name: str) -> Path:
    """A file directly in `folder`. A name or link that leads anywhere else is refused."""
    path = folder / name
    if set(name) & set("/\\:\0") or leads_outside(path):
        raise BadInput(f"{name!r} is not a file in the folder {folder}")
    return path
