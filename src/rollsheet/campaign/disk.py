"""Writing files so that nothing is ever lost: whole or not at all, and one writer at a time."""

import os
import re
import secrets
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rollsheet.core.errors import BadInput, Conflict
from rollsheet.core.names import slug

LOCK_FILE = ".rollsheet.lock"

_LOCK_SECONDS = 10
_LONGEST_STEM_BYTES = 80
_RESERVED = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]|campaign")


def real(path: Path) -> Path:
    """Where a path leads. Unlike `Path.resolve` before Python 3.13, a loop of links is no crash."""
    return Path(os.path.realpath(path))


@contextmanager
def replacing(path: Path, *, make_folder: bool = False) -> Iterator[BinaryIO]:
    """A file to write, which takes `path`'s place only once it is whole and on the disk."""
    target = real(path)
    scratch = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        if make_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("xb") as file:
            if target.exists():
                shutil.copymode(target, scratch)
            yield file
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(target)
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}", str(path)) from None
    finally:
        if scratch.exists():
            scratch.unlink()


def write_whole(path: Path, data: bytes) -> None:
    """Leaves the old file or the new one, whatever happens."""
    with replacing(path) as file:
        file.write(data)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps every other Rollsheet from writing in this folder, which is made if need be."""
    from filelock import FileLock, Timeout

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK_FILE, timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise Conflict("another program is writing here; try again", str(folder)) from None
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}", str(folder)) from None


def require_unchanged(path: Path, data: bytes | None) -> None:
    """Raises `Conflict` unless the file holds these bytes still, or for None is still absent."""
    if (path.read_bytes() if path.exists() else None) != data:
        raise Conflict("was changed by someone else, so nothing was overwritten", str(path))


def file_stem(name: str) -> str:
    """A name as part of a file name that is safe on Windows, macOS and Linux."""
    stem = slug(name).encode()[:_LONGEST_STEM_BYTES]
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
