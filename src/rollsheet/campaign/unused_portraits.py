"""Finding and deleting the portraits that no character has any more."""

import re
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from rollsheet.campaign.disk import remove
from rollsheet.campaign.portraits import PORTRAITS, read_portrait
from rollsheet.campaign.subfolders import BIN

_NAMED = re.compile(rb"[0-9a-f]{16}\.jpg")
_SECONDS_TO_BE_SAVED = 600
"""A picture is stored just before the character that is to have it, so a new one is left alone."""


def portraits_named_in(data: bytes) -> set[str]:
    """The names of portraits in a file, even in one that cannot be read as a character."""
    return {name.decode() for name in _NAMED.findall(data)}


def unused_portraits(folder: Path, leaving: Collection[Path] = ()) -> list[Path]:
    """The pictures that Rollsheet stored for a folder, and that nothing in it or its bin names.

    Files that are `leaving` the folder do not count.
    """
    named: set[str] = set()
    for path in (*folder.glob("*.[tT][oO][mM][lL]"), *(folder / BIN).glob("*")):
        if path.is_file() and path not in leaving:
            named |= portraits_named_in(path.read_bytes())
    unnamed = [path for path in (folder / PORTRAITS).glob("*") if path.name not in named]
    return [path for path in unnamed if read_portrait(folder, path.name)]


def delete_unused_portraits(folder: Path, just_removed: str) -> None:
    """Deletes a folder's unused portraits. After any error, the rest wait for another time."""
    with suppress(OSError):
        for path in unused_portraits(folder):
            is_old = time.time() - path.stat().st_mtime > _SECONDS_TO_BE_SAVED
            if is_old or path.name == just_removed:
                remove(path)
