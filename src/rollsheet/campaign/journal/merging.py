"""A backup's journal, merged with the one that is here. Nothing that was done since is undone."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from rollsheet.campaign.all_or_none import Replacement
from rollsheet.campaign.journal.pages import Page, evening_named, journal_folder, read_page
from rollsheet.campaign.journal.pictures import pictures_folder
from rollsheet.campaign.journal.roll_files import is_roll_file, merged_rolls
from rollsheet.campaign.journal.waiting import WAITING_FILE
from rollsheet.campaign.table_files import parse_table_file
from rollsheet.core.errors import BadInput


def merged_journal_file(
    folder: Path, path: Path, here: Mapping[Path, bytes], theirs: Mapping[Path, bytes]
) -> list[Replacement] | None:
    """The changes that merge in one of a backup's files, or None if it is no journal file.

    `here` and `theirs` have all the files of each copy. A picture comes in only if its entry does.
    """
    journal = journal_folder(folder)
    if path == journal / WAITING_FILE:
        # The backup's calls and offers are out of date, so they are left out.
        return []
    if path.parent == pictures_folder(folder):
        if path in here or _is_removed_here(folder, path.name, theirs):
            return []
        return [Replacement(path, None, theirs[path])]
    if path.parent.parent == journal and is_roll_file(path):
        merged = merged_rolls(here.get(path, b""), theirs[path])
        return [Replacement(path, here.get(path), merged)] if merged != here.get(path) else []
    if path.parent == journal and path.suffix == ".toml" and evening_named(path.name):
        if path not in here:
            return [Replacement(path, None, theirs[path])]
        with suppress(BadInput):
            ours = read_page(folder, path.name)
            page = ours.contents.merged_with(parse_table_file(path, theirs[path], Page))
            return [ours.change_to(page)] if page.entries != ours.contents.entries else []
    return None


def _is_removed_here(folder: Path, picture: str, theirs: Mapping[Path, bytes]) -> bool:
    """Whether every entry of the backup's that has this picture has been removed here."""
    kept = []
    for path, data in theirs.items():
        if path.parent == journal_folder(folder) and picture.encode() in data:
            try:
                page = read_page(folder, path.name).contents.merged_with(
                    parse_table_file(path, data, Page)
                )
            except BadInput:
                return False
            kept += [entry for entry in page.entries if entry.picture == picture]
    return not kept
