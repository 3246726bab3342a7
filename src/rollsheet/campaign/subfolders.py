"""The subfolders of a campaign: those that hold characters, and those that Rollsheet reserves."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rollsheet.campaign.portraits import PORTRAITS
from rollsheet.campaign.table_files import TABLE
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, PACKS

BIN = "bin"
RESERVED_FOLDERS = (BIN, PACKS, PORTRAITS, TABLE)
SHOWN_FIGURES = ".rollsheet.shown"
"""The folder that remembers the figures shown for a file that was written or edited by hand."""
FOLDER_SEPARATOR = ":"
"""What separates folders in a name such as `villains:ila.toml`. A slash would not fit a URL."""
MOST_DEPTH = 4
MOST_FOLDERS = 500


def is_character_folder(folder: Path) -> bool:
    """Whether it can hold characters: it is not reserved, hidden, a link or another campaign."""
    name = folder.name
    return (
        not (
            name.startswith(".")
            or name.lower() in RESERVED_FOLDERS
            or set(name) & {FOLDER_SEPARATOR, "\\", "\0"}
        )
        and os.path.isdir(folder)  # noqa: PTH112
        and not folder.is_symlink()
        and not os.path.lexists(folder / CAMPAIGN_FILE)
    )


def with_reserved_folders(folder: Path) -> list[Path]:
    """A folder of characters, and the reserved folders that Rollsheet may have made in it."""
    ours = [folder / name for name in (*RESERVED_FOLDERS, SHOWN_FIGURES, f"{BIN}/{SHOWN_FIGURES}")]
    return [folder, *(each for each in ours if not os.path.islink(each))]  # noqa: PTH114


def shown_figures_path(path: Path) -> Path:
    """Where the figures that were shown for a character file are remembered."""
    return path.parent / SHOWN_FIGURES / f"{path.name}.json"


def folders_in(folder: Path) -> Iterator[Path]:
    """The folders directly in this one, by name, unless it cannot be read."""
    with suppress(OSError), os.scandir(folder) as entries:
        names = [each.name for each in entries if each.is_dir()]
        yield from (folder / name for name in sorted(names, key=str.casefold))


def character_folders(top: Path) -> list[Path]:
    """`top` and the folders beneath it that can hold characters, each before its subfolders."""
    found = [top]
    for folder in found:
        if len(folder.relative_to(top).parts) < MOST_DEPTH and len(found) <= MOST_FOLDERS:
            found += filter(is_character_folder, folders_in(folder))
    return sorted(
        found[: MOST_FOLDERS + 1], key=lambda each: [part.casefold() for part in each.parts]
    )
