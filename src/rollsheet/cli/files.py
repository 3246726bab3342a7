"""Finding and opening the character files that a command names, and warning of their state."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.portraits import read_portrait
from rollsheet.campaign.roster import SEPARATE_FOLDER, Roster, is_rules_file
from rollsheet.cli import console
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.holding import KEPT
from rollsheet.formats.text import Page


def character_paths(paths: Sequence[Path]) -> list[Path]:
    """The files named, with a folder standing for the characters in it.

    A shell's `*.toml` also brings the campaign file, packs and crews, which are passed over.
    """
    found = []
    for path in paths:
        if path.is_dir():
            roster = Roster(Campaign(path))
            found += roster.paths()
            for folder in roster.subfolders():
                console.tell(f"Passed over: {folder}: {SEPARATE_FOLDER}")
        elif len(paths) == 1 or not is_rules_file(path):
            found.append(path)
    if not found:
        raise BadInput("there are no characters here", ", ".join(map(str, paths)))
    return list(dict.fromkeys(found))


def open_all(paths: Sequence[Path], *, showing: bool = False) -> list[Opened]:
    """Opens each file, with a progress bar if there are many."""
    return [open_character(path, showing=showing) for path in console.reading(paths)]


def notices(opened: Opened, page: Page) -> Iterator[str]:
    """Warnings about a character: a missing portrait, or rules that are missing or have changed."""
    path, portrait = opened.path, opened.character.portrait
    if portrait and not read_portrait(path.parent, portrait):
        yield f"{path}: its portrait is missing; `rollsheet portrait` adds or removes one."
    if opened.trouble:
        yield f"{path} is read-only, and shown as last accepted: {opened.trouble}"
        if isinstance(opened.trouble, Missing) and opened.character.packs:
            yield "If a pack was renamed, `rollsheet accept --rebuild` takes the table's packs."
        return
    if opened.changes:
        both = "the file and its rules have both" if opened.edited_too else "the rules have"
        yield f"{path}: {both} changed. The sheet keeps its old values until you accept these:"
        yield from page.each(opened.changes, "- ")
        ledger = opened.now.sheet.ledger
        numbers = [str(line.number) for line in ledger if line.reason == KEPT and not line.remark]
        if numbers:
            yield f"Values kept earlier still count: see ledger entries {', '.join(numbers)}."
        yield "`rollsheet accept` takes the change; with --keep, it holds the old values."
    table = Campaign(path.parent).table
    if table.file.exists() and (departures := opened.departures(table)):
        yield f"{path} keeps the rules that it was made under: {'; '.join(departures)}."
        yield "`rollsheet accept --rebuild` rebuilds it under the table's rules."
