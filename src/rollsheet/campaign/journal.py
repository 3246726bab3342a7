"""Replacing several files at once: all or none, even if the process dies.

Each folder's journal holds the old contents until every file is written. Whoever next finds a
journal puts those back, unless the mark that it names says that the whole command got through.
"""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.disk import locked, real, require_unchanged, require_writable, write_whole
from rollsheet.core.character import digest
from rollsheet.core.errors import BadInput

JOURNAL = ".rollsheet.journal"


class Replacement(NamedTuple):
    """A file, what it must still hold, and what it is to hold."""

    path: Path
    old: bytes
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
                old_files = {p.name: [old.decode(), digest(new.hex())] for p, old, new in own}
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
            write_whole(path, old.encode())
    journal.unlink()
