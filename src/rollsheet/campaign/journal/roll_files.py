"""The rolls on disk: a line of JSON for each, in numbered files in `table/journal/rolls/`.

A roll is added to the end of the last file, so it costs the same however many there are. A line
that cannot be read, as after a power cut, is passed over and left where it is.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rollsheet.campaign.all_or_none import recover
from rollsheet.campaign.disk import file_in, remove, write_whole
from rollsheet.campaign.journal.pages import journal_folder

ROLLS = "rolls"
ROLLS_IN_A_FILE = 200
MOST_FILES = 125

Stored = dict[str, Any]
"""One roll. It has an `id`, and the time `at` which it was made."""

_NAME = re.compile(r"[0-9]{6}\.jsonl")


class RollFiles:
    """A campaign's stored rolls. Once there are too many files, the oldest is deleted."""

    def __init__(self, campaign_folder: Path) -> None:
        self._campaign_folder = campaign_folder

    @property
    def folder(self) -> Path:
        """The folder that holds the files."""
        return file_in(journal_folder(self._campaign_folder), ROLLS)

    def add(self, roll: Stored) -> None:
        """Puts a roll after all the others."""
        folder = self.folder
        names = _names_in(folder)
        last = (folder / names[-1]).read_bytes() if names else b""
        if not names or last.count(b"\n") >= ROLLS_IN_A_FILE:
            number = int(names[-1].partition(".")[0]) + 1 if names else 1
            names, last = [*names, f"{number:06}.jsonl"], b""
            folder.mkdir(parents=True, exist_ok=True)
            for name in names[:-MOST_FILES]:
                remove(folder / name)
        with file_in(folder, names[-1]).open("ab") as file:
            is_cut_short = last and not last.endswith(b"\n")
            file.write(b"\n" + _line(roll) if is_cut_short else _line(roll))

    def change(self, roll: Stored) -> None:
        """Rewrites a recent roll, as when it is taken back."""
        folder = self.folder
        for name in _names_in(folder)[-2:]:
            lines = (folder / name).read_bytes().splitlines(keepends=True)
            for place, line in enumerate(lines):
                if roll["id"].encode() in line and _read(line).get("id") == roll["id"]:
                    lines[place] = _line(roll)
                    write_whole(folder / name, b"".join(lines))
                    return

    def newest_first(self, start: str = "") -> Iterator[Stored]:
        """Every roll; or only the one with the id `start`, and those that came before it."""
        folder = self.folder
        for name in reversed(_names_in(folder)):
            data = file_in(folder, name).read_bytes()
            if start.encode(errors="replace") not in data:
                continue
            for roll in filter(None, map(_read, reversed(data.splitlines()))):
                if roll["id"] == start:
                    start = ""
                if not start:
                    yield roll


def is_roll_file(path: Path) -> bool:
    """Whether the path is like `rolls/000001.jsonl`."""
    return path.parent.name == ROLLS and bool(_NAME.fullmatch(path.name))


def merged_rolls(ours: bytes, theirs: bytes) -> bytes:
    """The rolls of two copies of one file, in order of time. For a roll in both, ours is kept."""
    lines = ours.splitlines()
    known = {None, *(_read(line).get("id") for line in lines)}
    new = [line for line in theirs.splitlines() if _read(line).get("id") not in known]
    if not new:
        return ours
    in_order = sorted([*lines, *new], key=lambda line: str(_read(line).get("at", "")))
    return b"".join(line + b"\n" for line in in_order)


def _names_in(folder: Path) -> list[str]:
    if not folder.is_dir():
        return []
    recover(folder)
    return sorted(filter(_NAME.fullmatch, os.listdir(folder)))  # noqa: PTH208


def _line(roll: Stored) -> bytes:
    return json.dumps(roll, ensure_ascii=False).encode(errors="replace") + b"\n"


def _read(line: bytes) -> Stored:
    """The roll on a line, or an empty dict if the line cannot be read."""
    with suppress(ValueError, RecursionError):
        if isinstance(roll := json.loads(line), dict) and isinstance(roll.get("id"), str):
            return roll
    return {}
