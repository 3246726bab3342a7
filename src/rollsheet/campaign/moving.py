"""Giving character files other names or folders, with all that depends on a file's name."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.all_or_none import Rename, Replacement, all_writing, replace_all
from rollsheet.campaign.character_file import holds_id, read_character
from rollsheet.campaign.disk import FreeNames, mode_of
from rollsheet.campaign.subfolders import shown_figures_path
from rollsheet.campaign.toml_editing import edited_text
from rollsheet.campaign.toml_files import (
    editable_text,
    parse_toml,
    read_bytes,
    read_if_there,
    with_line_ends,
)
from rollsheet.core.errors import BadInput

_OPENING_COMMENTS = re.compile(rb"(?:\xef\xbb\xbf)?(?:[ \t]*(?:#.*)?\r?\n)*")


class Move(NamedTuple):
    """A file, the folder that it goes to, and what to name it after there."""

    path: Path
    folder: Path
    name: str


def move_all(moves: Sequence[Move], also: Sequence[Replacement] = ()) -> list[Path]:
    """Moves every file and writes `also` those, or does nothing. Gives the new paths.

    No file is replaced. Each character keeps its id, and the figures that were shown for it.
    """
    targets = {move.folder for move in moves}
    with all_writing(targets | {move.path.parent for move in moves}):
        names = {folder: FreeNames(folder) for folder in targets}
        renames = [Rename(move.path, names[move.folder].take(move.name)) for move in moves]
        files = list(also)
        for path, to in renames:
            files += [*_id_written(path, to), *_note_moved(path, to)]
        replace_all(files, renames)
    return [each.to for each in renames]


def keeping_id(data: bytes, path: Path, to: Path) -> bytes:
    """A file's bytes for a move to another path, with its id written in if need be.

    An id that is not written down is made from the file's name, so a new name would change it.
    """
    if to.name == path.name:
        return data
    try:
        character = read_character(data, path).character
    except BadInput:
        return data
    return data if holds_id(data, character) else with_id(data, character.id)


def with_id(data: bytes, its_id: str) -> bytes:
    """A character file with this id and nothing else changed. It needs no rules."""
    table = parse_toml(data, "")
    if "id" in table:
        text = edited_text(editable_text(data), table, table | {"id": its_id})
        return with_line_ends(text, data).encode()
    place = comments.end() if (comments := _OPENING_COMMENTS.match(data)) else 0
    return data[:place] + with_line_ends(f'id = "{its_id}"\n', data).encode() + data[place:]


def _id_written(path: Path, to: Path) -> list[Replacement]:
    """The change that writes the id into a file that is moving. A link is left as it is."""
    if path.is_symlink():
        return []
    try:
        data = read_bytes(path)
    except BadInput:
        return []
    return [Replacement(path, data, keeping_id(data, path, to))]


def _note_moved(path: Path, to: Path) -> list[Replacement]:
    """The changes that move a file's shown figures, replacing any stale ones at the new name."""
    note, stale = read_if_there(shown_figures_path(path)), read_if_there(shown_figures_path(to))
    files = []
    if note != stale:
        files.append(
            Replacement(shown_figures_path(to), stale, note, mode_of(shown_figures_path(path)))
        )
    if note is not None:
        files.append(Replacement(shown_figures_path(path), note, None))
    return files
