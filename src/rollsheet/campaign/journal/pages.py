"""The journal's pages: a file for each date of play, with whatever the ledgers do not record."""

import datetime
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import Field, NaiveDatetime

from rollsheet.campaign.all_or_none import Replacement, recover
from rollsheet.campaign.disk import file_in
from rollsheet.campaign.file_model import Text, Word
from rollsheet.campaign.roster import toml_files_in
from rollsheet.campaign.table_files import TABLE, TableFile, parse_table_file
from rollsheet.campaign.toml_files import read_if_there
from rollsheet.core.character import digest
from rollsheet.core.errors import BadInput
from rollsheet.core.pack import Record

JOURNAL = "journal"
WAITING = "waiting"
"""The stem of the one file here that is not a page."""
MOST_REMEMBERED = 5_000
"""How many removed entries a page lists in `gone`."""
_DAY_STARTS = datetime.timedelta(hours=5)
_NAME = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:-([1-9][0-9]{0,2})\b)?")

Kind = Literal["note", "title", "recap", "next-time", "handout", "roll", "fight", "end"]
KINDS: tuple[Kind, ...] = get_args(Kind)
NOTE, TITLE, RECAP, NEXT_TIME, HANDOUT, ROLL, FIGHT, END = KINDS

Audience = Literal["referee", "player", "everyone"]
"""The referee alone; the referee and one player; or the whole table."""
AUDIENCES: tuple[Audience, ...] = get_args(Audience)
REFEREE, PLAYER, EVERYONE = AUDIENCES


class Evening(NamedTuple):
    """What a page is named after: a date, and a `number` that is 2 for that date's second night."""

    date: datetime.date
    number: int = 1

    def __str__(self) -> str:
        return str(self.date) if self.number == 1 else f"{self.date}-{self.number}"

    @classmethod
    def at(cls, time: datetime.datetime) -> "Evening":
        """The first page for this time's date. Until 5 am, that is the day before."""
        return cls((time - _DAY_STARTS).date())

    @property
    def next(self) -> "Evening":
        """The page for the next night on the same date."""
        return Evening(self.date, self.number + 1)


@lru_cache(maxsize=4_096)
def evening_named(name: str) -> Evening | None:
    """The `Evening` that a file's name starts with. A sync client's copy of a page has one too."""
    if found := _NAME.match(name):
        with suppress(ValueError):
            return Evening(datetime.date.fromisoformat(found[1]), int(found[2] or 1))
    return None


class JournalEntry(Record):
    """One journal entry. An edit makes a new entry, so that any two copies can be merged.

    `by` is the player who wrote it, and `player` is the one whom it is for. If there is an
    `in_full`, the referee reads that in place of the `text`. `about` is the id of its roll or its
    night. In an entry that ends a night, `there` has the characters whom the players saw, as names
    by id.
    """

    id: Word = ""
    kind: Kind = NOTE
    at: NaiveDatetime | None = None
    audience: Audience = REFEREE
    player: Word = ""
    by: Word = ""
    about: Word = ""
    there: dict[Word, Word] = {}
    picture: Word = ""
    text: Text = ""
    in_full: Text = ""

    @cached_property
    def key(self) -> str:
        """Its id; or, for an entry written by hand without one, a hash of its contents."""
        return self.id or digest([self.kind, self.audience, self.player, self.text, self.picture])

    def but(self, **changes: object) -> "JournalEntry":
        """This entry with some fields changed."""
        fields: dict[str, Any] = self.model_dump() | changes
        return JournalEntry.model_construct(**fields)


class Page(Record):
    """What one file holds. `gone` lists removed entries, so that a backup cannot restore them."""

    gone: Annotated[list[Word], Field(max_length=MOST_REMEMBERED)] = []
    entries: list[JournalEntry] = []

    def with_entries(self, new: Iterable[JournalEntry]) -> "Page":
        """This page with more entries at its end."""
        return Page.model_construct(gone=self.gone, entries=[*self.entries, *new])

    def replacing(self, keys: Collection[str], new: Sequence[JournalEntry] = ()) -> "Page":
        """This page with the entries of these keys removed, and `new` where the first one was."""
        entries, unplaced = list[JournalEntry](), list(new)
        for entry in self.entries:
            if entry.key in keys:
                entries += unplaced
                unplaced = []
            else:
                entries.append(entry)
        gone = list(dict.fromkeys([*self.gone, *keys]))[-MOST_REMEMBERED:]
        return Page.model_construct(gone=gone, entries=[*entries, *unplaced])

    def merged_with(self, other: "Page") -> "Page":
        """The entries of both copies, less those that either has removed."""
        known = {*self.gone, *(entry.key for entry in self.entries)}
        both = self.with_entries(entry for entry in other.entries if entry.key not in known)
        return both.replacing(other.gone)


class EntryOnPage(NamedTuple):
    """A journal entry, and the page that it is on."""

    evening: Evening
    entry: JournalEntry

    def change_to_add(self, folder: Path) -> Replacement:
        """The change that adds it to a campaign's journal."""
        file = read_page(folder, self.evening)
        return file.change_to(file.contents.with_entries([self.entry]))

    def change_to_remove(self, folder: Path) -> Replacement:
        """The change that removes it from a campaign's journal."""
        file = read_page(folder, self.evening)
        return file.change_to(file.contents.replacing([self.entry.key]))


def journal_folder(folder: Path) -> Path:
    """Where a campaign keeps its journal."""
    return file_in(file_in(folder, TABLE), JOURNAL)


def page_names(folder: Path) -> list[tuple[Evening, str]]:
    """The name of each page's file with its evening, oldest first."""
    recover(journal := journal_folder(folder))
    named = ((evening_named(each.name), each.name) for each in toml_files_in(journal))
    return sorted((evening, name) for evening, name in named if evening)


def misnamed_pages(folder: Path) -> list[BadInput]:
    """An error for each file in the journal's folder whose name does not start with a date."""
    names = [each.name for each in toml_files_in(journal_folder(folder))]
    strays = [name for name in names if not (evening_named(name) or name.startswith(WAITING))]
    cause = "is not named after a date, as 2026-05-17.toml is"
    return [BadInput(cause, str(journal_folder(folder) / name)) for name in strays]


def read_page(folder: Path, name: Evening | str) -> TableFile[Page]:
    """The page for an `Evening` or a file name. A missing one is empty; a bad one is `BadInput`."""
    path = file_in(journal_folder(folder), name if isinstance(name, str) else f"{name}.toml")
    recover(path.parent)
    data = read_if_there(path)
    return TableFile(path, data, _page(path, data or b""))


@lru_cache(maxsize=512)
def _page(path: Path, data: bytes) -> Page:
    return parse_table_file(path, data, Page)
