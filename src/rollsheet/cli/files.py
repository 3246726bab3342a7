"""Opening the character files that a command names, and saying what state they are in."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Roster, is_rules_file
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
            found += [row.path for row in roster.rows()]
            for folder in roster.subfolders():
                console.tell(f"Passed over: {folder}: is a folder of its own")
        elif len(paths) == 1 or not is_rules_file(path):
            found.append(path)
    if not found:
        raise BadInput("there are no characters here", ", ".join(map(str, paths)))
    return list(dict.fromkeys(found))


def notices(opened: Opened, page: Page) -> Iterator[str]:
    """What the user should know about the rules behind this sheet."""
    path = opened.path
    if opened.trouble:
        yield f"{path} is read-only, and shown as last accepted: {opened.trouble}"
        if isinstance(opened.trouble, Missing) and opened.character.packs:
            yield "If a pack was renamed, `rollsheet accept --rebuild` takes the table's packs."
        return
    if opened.changes:
        both = "the file and its rules have both" if opened.edited_too else "the rules have"
        yield f"{path}: {both} changed. The sheet stands as accepted; they would give:"
        yield from page.each(opened.changes, "- ")
        lines = (
            line for line in opened.now.sheet.ledger if line.reason == KEPT and not line.remark
        )
        if numbers := [str(line.number) for line in lines]:
            yield f"Values kept earlier still count: see ledger entries {', '.join(numbers)}."
        yield "`rollsheet accept` takes the change; with --keep, it holds the old values."
    table = Campaign(path.parent).table
    if table.file.exists() and (departures := table.departures(opened.character)):
        yield f"{path} keeps the rules that it was made under: {'; '.join(departures)}."
        yield "`rollsheet accept --rebuild` puts it under the table's."
