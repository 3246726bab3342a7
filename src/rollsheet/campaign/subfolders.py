"""The subfolders of a campaign: those that hold characters, and those that Rollsheet reserves."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rollsheet.campaign.portraits import PORTRAITS
from rollsheet.campaign.table_files import TABLE
from rollsheet.campaign.table_rules import CAMPAIGN_FILE, PACKS

BIN = "bin"
OURS = (BIN, PACKS, PORTRAITS, TABLE)
SHOWN = ".rollsheet.shown"
"""The folder that remembers the figures shown for a file that was written or edited by hand."""
STEP = ":"
"""What separates folders in a name such as `villains:ila.toml`. A slash would not fit a URL."""
DEEPEST = 4
MOST = 500


def is_for_filing(folder: Path) -> bool:
    """Whether it can hold characters: it is not reserved, hidden, a link or another campaign."""
    name = folder.name
    return (
        not (name.startswith(".") or name.lower() in OURS or set(name) & {STEP, "\\", "\0"})
        and os.path.isdir(folder)  # noqa: PTH112
        and not folder.is_symlink()
        and not os.path.lexists(folder / CAMPAIGN_FILE)
    )


def with_ours(folder: Path) -> list[Path]:
    """A folder of characters, and the reserved folders that Rollsheet may have made in it."""
    ours = [folder / name for name in (*OURS, SHOWN, f"{BIN}/{SHOWN}")]
    return [folder, *(each for each in ours if not os.path.islink(each))]  # noqa: PTH114


def note_on(path: Path) -> Path:
    """Where the figures that were shown for a character file are remembered."""
    return path.parent / SHOWN / f"{path.name}.json"


def folders_in(folder: Path) -> Iterator[Path]:
    """The folders directly in this one, by name, unless it cannot be read."""
    with suppress(OSError), os.scandir(folder) as entries:
        names = [each.name for each in entries if each.is_dir()]
        yield from (folder / name for name in sorted(names, key=str.casefold))


def filing_folders(top: Path) -> list[Path]:
    """`top` and the folders beneath it that can hold characters, each before its subfolders."""
    found = [top]
    for folder in found:
        if len(folder.relative_to(top).parts) < DEEPEST and len(found) <= MOST:
            found += filter(is_for_filing, folders_in(folder))
    return sorted(found[: MOST + 1], key=lambda each: [part.casefold() for part in each.parts])
