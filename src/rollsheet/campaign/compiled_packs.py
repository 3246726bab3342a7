"""The shipped packs, kept ready beside Python's bytecode, so that a command starts sooner.

Reading and checking a pack takes a fifth of a short command. Like a `.pyc` file, the copy is made
on first use if its folder can be written, and is made again when any of its sources changes.
"""

import os
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import pydantic

from rollsheet.campaign.disk import write_whole
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyGame
from rollsheet.core.pack import Pack

_PACKAGE = Path(__file__).parent.parent


def compiled_pack(game: AnyGame, variants: Sequence[Path], build: Callable[[], Pack]) -> Pack:
    """What `build` gives for a game's own pack with these variants, and no homebrew."""
    is_ours = game.folder.is_relative_to(_PACKAGE) and game.pack.__module__.startswith("rollsheet.")
    # The site's files are unpacked afresh at each visit, so a copy there would never be read.
    if not is_ours or sys.platform == "emscripten":
        return build()
    name = ".".join(["pack", *sorted(f"{path.parent.name}-{path.stem}" for path in variants)])
    path = game.folder / "__pycache__" / f"{name}.{sys.implementation.cache_tag}.pickle"
    sources = [_PACKAGE / "core", _PACKAGE / "campaign", game.folder]
    return kept_at(path, sources, build)


def kept_at(path: Path, sources: Sequence[Path], build: Callable[[], Pack]) -> Pack:
    """The pack in this file, if no file in the `sources` folders has changed since it was built."""
    files = sorted(stamp for folder in sources for stamp in _stamps(str(folder)))
    versions = pydantic.VERSION, files
    # A copy that is missing or damaged is only built again.
    with suppress(Exception), path.open("rb") as file:
        if pickle.load(file) == versions:
            pack: Pack = pickle.load(file)
            return pack
    pack = build()
    with suppress(BadInput):
        write_whole(path, pickle.dumps(versions) + pickle.dumps(pack), make_folder=True)
    return pack


def _stamps(folder: str) -> list[tuple[str, int, int]]:
    """The path, time and size of each file in a folder and below it, but for compiled ones."""
    stamps = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_file():
                status = entry.stat()
                stamps.append((entry.path, status.st_mtime_ns, status.st_size))
            elif entry.is_dir() and entry.name != "__pycache__":
                stamps += _stamps(entry.path)
    return stamps
