"""Recovering from a command over several files that was interrupted under release 2.0.

There, each folder's journal stood alone. It names a mark: an empty file that exists only if the
command completed. The mark's full path is wrong once the campaign has been moved or copied.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rollsheet.campaign.disk import folders_beneath, locked, real, remove, write_whole
from rollsheet.core.character import digest
from rollsheet.core.errors import BadInput

_MARKS = ".rollsheet.done-*"
_LEVELS_UP = 4


def recover(journal: Path, record: Any) -> None:
    """Restores the files that a journal's `record` names, unless its command completed."""
    folder = journal.parent
    files = {} if _mark_for(folder, record["done"]) else record["files"]
    olds = [(folder / Path(name).name, old, new) for name, (old, new) in files.items()]
    for path, old, new in olds:
        # A file that someone has changed since is left alone.
        if path.is_file() and digest(path.read_bytes().hex()) == new:
            if old is None:
                remove(path)
            else:
                write_whole(path, old.encode())
    remove(journal)


def remove_marks(folder: Path, journal_name: str) -> None:
    """Removes the marks in this folder that no journal nearby still depends on."""
    for mark in folder.glob(_MARKS):
        with suppress(OSError, BadInput), locked(folder):
            if real(mark) not in _marks_in_use(real(folder), journal_name):
                mark.unlink()


def _mark_for(folder: Path, recorded: str) -> Path | None:
    """Finds a mark by trying each tail of its recorded path from each folder above this one."""
    steps, folder = re.split(r"[\\/]", recorded), real(folder)
    for above in (folder, *folder.parents):
        for start in reversed(range(len(steps))):
            with suppress(OSError):
                if (mark := above.joinpath(*steps[start:])).exists():
                    return real(mark)
    return Path(recorded) if Path(recorded).exists() else None


def _marks_in_use(folder: Path, journal_name: str) -> Iterator[Path | None]:
    journals = [each / journal_name for each in folders_beneath(folder)]
    for above in folder.parents[:_LEVELS_UP]:
        for depth in range(3):
            journals += above.glob("*/" * depth + journal_name)
    for journal in journals:
        with suppress(OSError, ValueError, LookupError, TypeError):
            yield _mark_for(journal.parent, json.loads(journal.read_bytes())["done"])
