"""The journal for one reader: each night, made from the ledgers and from what was written."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from rollsheet.campaign.disk import real
from rollsheet.campaign.journal import pages
from rollsheet.campaign.journal.pages import (
    Evening,
    JournalEntry,
    Page,
    misnamed_pages,
    page_names,
    read_page,
)
from rollsheet.campaign.roster import Member, Roster, RosterRow
from rollsheet.campaign.seats import seating_for
from rollsheet.campaign.standing import is_seen_by_players
from rollsheet.campaign.table_files import TableFile
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.words import capitalised
from rollsheet.editor.for_players import Reader
from rollsheet.editor.journal.from_ledgers import LedgerLines
from rollsheet.editor.journal.party import party_known_to
from rollsheet.editor.journal.timeline import Event, timeline_of
from rollsheet.referee.chapters import REMINDERS, Chapter, Line, Section
from rollsheet.referee.search import Search

SECTIONS = {
    REMINDERS: "Notes from last time",
    "fights": "Fights",
    "wounds": "Wounds and deaths",
    "moments": "Moments",
    "handouts": "Handouts",
    "people": "People met",
    "loot": "Loot and money",
    "growth": "Awards and growth",
    "notes": "Notes",
    "next-time": "For next time",
}
_SECTION_OF = {
    pages.FIGHT: "fights",
    pages.END: "wounds",
    pages.ROLL: "moments",
    pages.HANDOUT: "handouts",
    pages.NOTE: "notes",
    # A title or a recap that is not for everyone is shown as a note. Only a hand edit makes one.
    pages.TITLE: "notes",
    pages.RECAP: "notes",
    pages.NEXT_TIME: "next-time",
}
_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z])-(?=[a-z])")
_NO_SUCH_ENTRY = "that entry is no longer in the journal; it may have been changed or removed"


class Span(NamedTuple):
    """The evenings that make up one chapter, oldest first, and the evening that names it."""

    chapter: Evening
    evenings: Sequence[Evening]


class Found(NamedTuple):
    """An entry, and the file that holds it."""

    file: TableFile[Page]
    entry: JournalEntry


class Journal:
    """A campaign's journal as one reader sees it. Only the pages that are needed are read.

    `troubles` has the error for each page that could not be read. With `as_last_read`, the roster
    does not check the characters' files again.
    """

    def __init__(self, roster: Roster, reader: Reader, *, as_last_read: bool = False) -> None:
        self.roster, self.reader, self.folder = roster, reader, roster.folder
        self.troubles: dict[str, BadInput] = {}
        self._seating = seating_for(self.folder)
        everyone = roster.as_last_read() if as_last_read else roster.characters()
        self._everyone = [each for each in everyone if not each.copy_of]
        self._party = party_known_to(reader, self.folder, self._everyone)
        self.timeline = timeline_of([each.character for each in self._party])
        self.tonight = self.timeline.tonight(datetime.datetime.now())
        self._pages: dict[Evening, list[str]] = defaultdict(list)
        for evening, name in page_names(self.folder):
            self._pages[evening].append(name)

    def spans(self) -> Iterator[Span]:
        """Every chapter's evenings, newest first. The first is tonight's."""
        evenings = sorted({*self.timeline.events, *self._pages, self.tonight}, reverse=True)
        for chapter, own in groupby(evenings, self._chapter_of):
            yield Span(chapter, list(own)[::-1])

    def span_at(self, evening: Evening) -> Span:
        """The chapter that an evening is now part of."""
        wanted = self._chapter_of(evening)
        return next((each for each in self.spans() if each.chapter == wanted), Span(wanted, []))

    def chapters(self, start: Evening | None = None) -> Iterator[Chapter]:
        """Tonight's chapter and each one that is not blank, newest first, from `start` if given."""
        for span in self.spans():
            if start is None or span.chapter <= start:
                chapter = self.chapter(span)
                if chapter.is_current or not chapter.is_blank:
                    yield chapter

    def whole(self, search: str = "", *, skipping_troubles: bool = False) -> list[Chapter]:
        """Every chapter that a search finds, oldest first, for an export.

        A page that cannot be read is an error, unless `skipping_troubles`.
        """
        chapters = list(self.search(search))[::-1]
        if not skipping_troubles and (troubles := self.all_troubles()):
            raise troubles[0]
        return chapters

    def all_troubles(self) -> list[BadInput]:
        """The errors in the pages read so far, and one for each file that is misnamed."""
        return [*self.troubles.values(), *misnamed_pages(self.folder)]

    @property
    def title(self) -> str:
        """The campaign's name, which is its folder's."""
        return capitalised(_BETWEEN_WORDS.sub(" ", real(self.folder).name))

    @property
    def game(self) -> str:
        """The id of the game that most of the party are from, for the look of a PDF."""
        games = Counter(each.character.game for each in self._party)
        return max(games, key=games.__getitem__, default="")

    def written_last_time(self) -> list[JournalEntry]:
        """The entries of the chapter before tonight's."""
        last = next((span for span in self.spans() if span.chapter != self.tonight), None)
        return [entry for _, entry in self.written(last)] if last else []

    def last_time(self) -> Chapter | None:
        """The latest chapter before tonight's that is not blank."""
        earlier = (self.chapter(span) for span in self.spans() if span.chapter != self.tonight)
        return next((each for each in earlier if not each.is_blank), None)

    def search(self, typed: str, start: Evening | None = None) -> Iterator[Chapter]:
        """The chapters that match: whole if the heading does, or else just the lines that do."""
        matches = Search(typed).has_words

        def found(lines: Sequence[Line]) -> list[Line]:
            return [each for each in lines if matches([each.who, each.text, each.why])]

        for span in self.spans():
            if start and span.chapter > start:
                continue
            chapter = self.chapter(span, with_reminders=False)
            if not chapter.is_blank and matches([chapter.heading, chapter.day, str(chapter.date)]):
                yield chapter
                continue
            sections = [each._replace(lines=found(each.lines)) for each in chapter.sections]
            sections, recap = [each for each in sections if each.lines], found(chapter.recap)
            if sections or recap:
                yield chapter._replace(recap=recap, sections=sections)

    def written(self, span: Span) -> list[Found]:
        """A chapter's journal entries that this reader may see, in order."""
        files = []
        names = [name for evening in span.evenings for name in self._pages.get(evening, ())]
        for name in names:
            try:
                files.append(read_page(self.folder, name))
            except BadInput as error:
                self.troubles[name] = error
        # A sync client may have left two copies of a page.
        gone = {key for file in files for key in file.contents.gone}
        found: dict[str, Found] = {}
        for file in files:
            for entry in file.contents.entries:
                if entry.key not in gone and self.reader.reads(entry):
                    found.setdefault(entry.key, Found(file, entry))
        return list(found.values())

    def find(self, key: str) -> Found:
        """The journal entry with this key, if this reader may see it; or `Missing`."""
        for span in self.spans():
            for each in self.written(span):
                if each.entry.key == key:
                    return each
        raise Missing(_NO_SUCH_ENTRY)

    def chapter(self, span: Span, *, with_reminders: bool = True) -> Chapter:
        """One chapter. `with_reminders` adds to tonight's the referee's notes from last time."""
        events: list[Event] = []
        for evening in span.evenings:
            events += self.timeline.events.get(evening, ())
        number = self.timeline.number_of(span.chapter)
        is_current = span.chapter == self.tonight
        written = [entry for _, entry in self.written(span)]
        from_ledgers = LedgerLines(
            self._members, self.reader, self._known_characters, events, written
        )
        lines = from_ledgers.by_section()
        titles: list[str] = []
        recap: list[Line] = []
        for entry in written:
            if entry.kind == pages.TITLE and entry.audience == pages.EVERYONE:
                titles.append(entry.text)
            elif entry.kind == pages.RECAP and entry.audience == pages.EVERYONE:
                recap.append(Line(entry.text))
            elif self._is_shown(entry):
                lines[_SECTION_OF[entry.kind]].append(self._line(entry))
        if is_current and with_reminders and self.reader.is_referee:
            lines[REMINDERS] = self._reminders()
        return Chapter(
            str(span.chapter),
            span.chapter.date,
            number,
            is_current,
            " / ".join(dict.fromkeys(titles)),
            from_ledgers.who_was_there() if number else (),
            list(dict.fromkeys([*from_ledgers.what_happened(), *recap])),
            [Section(key, title, lines[key]) for key, title in SECTIONS.items() if lines[key]],
        )

    def _chapter_of(self, evening: Evening) -> Evening:
        return self.timeline.chapter_of(evening, self.tonight)

    def _is_shown(self, entry: JournalEntry) -> bool:
        """Whether to show an entry. A night's closing wounds go if that night is taken back."""
        if entry.kind == pages.END:
            return bool(entry.text or entry.in_full) and entry.about in self.timeline.endings
        return True

    def _reminders(self) -> list[Line]:
        notes = (entry for entry in self.written_last_time() if entry.kind == pages.NEXT_TIME)
        return [Line(entry.text, only_for="the referee") for entry in notes]

    def _line(self, entry: JournalEntry) -> Line:
        reader = self.reader
        in_full = entry.in_full if reader.is_referee else ""
        only_for = {pages.EVERYONE: "", pages.REFEREE: "the referee", pages.PLAYER: entry.player}
        is_removable = entry.kind not in (pages.END, pages.NEXT_TIME)
        return Line(
            in_full or entry.text,
            who=entry.by if entry.kind == pages.NOTE else "",
            only_for=only_for[entry.audience],
            picture=entry.picture,
            key=entry.key,
            as_told=entry.text if in_full else "",
            can_edit=entry.kind in (pages.NOTE, pages.HANDOUT) and reader.wrote(entry),
            can_remove=is_removable and (reader.is_referee or reader.wrote(entry)),
            audience=audience_of(entry),
        )

    @cached_property
    def _members(self) -> list[RosterRow | Member]:
        """The party in the timeline's order, each with its sheet if that can be worked out."""
        rows = self.roster.with_sheets(self._party)
        with_sheets = {row.path: row for row in rows if isinstance(row, Member)}
        return [
            replace(with_sheets.get(each.path, each), character=each.character)
            for each in self._party
        ]

    def _known_characters(self) -> list[Character]:
        """The characters whom a player may see named in a trade."""
        characters = (each.character for each in self._everyone)
        revealed = [each for each in characters if is_seen_by_players(each, self._seating)]
        return [*(each.character for each in self._party), *revealed]


def audience_of(entry: JournalEntry) -> str:
    """An entry's audience as a form names it: `everyone`, `referee` or `player:Ann`."""
    return f"{pages.PLAYER}:{entry.player}" if entry.audience == pages.PLAYER else entry.audience
