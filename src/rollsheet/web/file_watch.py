"""Notices when any file of a campaign changes, cheaply enough to be asked many times a second."""

import time
from pathlib import Path
from threading import Lock

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.journal.pages import JOURNAL
from rollsheet.campaign.roster import toml_files_in
from rollsheet.campaign.subfolders import character_folders
from rollsheet.campaign.table_files import TABLE
from rollsheet.campaign.table_rules import file_stamp
from rollsheet.core.character import digest

SECONDS_BETWEEN_SCANS = 1.0
_CLOCK_TICK_NANOSECONDS = 20_000_000
"""Two changes to a folder that are closer together than this may be given the same time."""

_Stamp = tuple[int, int, int] | None


class FileWatch:
    """One fingerprint of the characters, the rules, the table's files and the journal.

    Looking at every file takes milliseconds, so all the live pages share one scan. Rollsheet saves
    a file by replacing it, which changes its folder's time, and that starts a new scan at once. A
    text editor may write a file in place, which is noticed within `SECONDS_BETWEEN_SCANS`.
    """

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._lock = Lock()
        self._fingerprint = ""
        self._folder_stamps: dict[Path, _Stamp] = {}
        self._next_scan = 0.0

    def fingerprint(self) -> str:
        """A short text that changes when any of the files does."""
        with self._lock:
            if time.monotonic() >= self._next_scan or self._has_a_folder_changed():
                self._scan()
            return self._fingerprint

    def _has_a_folder_changed(self) -> bool:
        return any(file_stamp(folder) != stamp for folder, stamp in self._folder_stamps.items())

    def _scan(self) -> None:
        rules, table = self._campaign.table, self._campaign.folder / TABLE
        folders = [*character_folders(self._campaign.folder), table, table / JOURNAL]
        # The folders are stamped first, so that a change during this scan starts another.
        stamps = {
            folder: file_stamp(folder) for folder in (*folders, rules.root, rules.pack_folder)
        }
        is_settled = not any(map(_has_only_just_changed, stamps.values()))
        files = [(str(folder), _files_in(folder)) for folder in folders]
        self._fingerprint = digest([files, list(rules.stamp(()).values())])
        self._folder_stamps = stamps
        self._next_scan = time.monotonic() + (SECONDS_BETWEEN_SCANS if is_settled else 0)


def _files_in(folder: Path) -> list[tuple[str, _Stamp]]:
    return [(each.name, file_stamp(each.path)) for each in toml_files_in(folder)]


def _has_only_just_changed(stamp: _Stamp) -> bool:
    if stamp is None:
        return False
    changed_at, _size, _inode = stamp
    return abs(time.time_ns() - changed_at) < _CLOCK_TICK_NANOSECONDS
