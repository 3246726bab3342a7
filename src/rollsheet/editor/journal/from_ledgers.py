"""The journal's lines for one night that come from the ledgers, and that nobody had to write."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rollsheet.campaign.journal.pages import END, JournalEntry
from rollsheet.campaign.roster import Member, RosterRow
from rollsheet.campaign.standing import distinct_names
from rollsheet.core import entries
from rollsheet.core.character import Character, Entry
from rollsheet.core.ledger import BUY
from rollsheet.core.words import counted, listed
from rollsheet.editor.for_players import Reader, trades_with_strangers
from rollsheet.editor.journal.timeline import Event
from rollsheet.games import installed_game
from rollsheet.referee.chapters import Line

_SECTION_OF = {
    entries.MONEY: "loot",
    entries.GEAR: "loot",
    entries.TRADE: "loot",
    entries.CONTACT: "people",
    entries.DEATH: "wounds",
    entries.NOTE: "notes",
    entries.RETIRE: "growth",
    entries.AGE: "growth",
    entries.RANK: "growth",
    entries.ADJUST: "growth",
    BUY: "growth",
}
"""The section for each kind of entry. A game's own grants go under growth."""


class _EntryInWords(NamedTuple):
    """A line without its character's name, so that several characters can share it."""

    section: str
    entry_id: str
    text: str
    why: str
    only_for: str


class LedgerLines:
    """Words one night's ledger `events` for a reader. `written` has its journal entries.

    `known` gives the characters whom a player may see named in a trade.
    """

    def __init__(
        self,
        party: Sequence[RosterRow | Member],
        reader: Reader,
        known: Callable[[], list[Character]],
        events: Sequence[Event],
        written: Iterable[JournalEntry],
    ) -> None:
        self._party, self._reader, self._known = party, reader, known
        self._names = distinct_names([each.character for each in party])
        self._events = sorted(events, key=lambda each: self._names[each.who].casefold())
        self._public_reasons = public_reasons(events, written)
        self._strangers: dict[int, set[str]] = {}

    def who_was_there(self) -> list[str]:
        """The names of those who ended the night, or died in it."""
        kinds = (entries.NIGHT, entries.DEATH)
        there = dict.fromkeys(who for who, entry in self._events if entry.kind in kinds)
        return [self._names[who] for who in there]

    def what_happened(self) -> list[Line]:
        """The reason that was given for the night, if that was for the whole table."""
        return list(map(Line, dict.fromkeys(self._public_reasons.values())))

    def by_section(self) -> defaultdict[str, list[Line]]:
        """The lines of each section, by its id. An award to several characters is one line."""
        # A trade within the party is listed once, from the giver's side.
        given = {
            entry.id
            for _, entry in self._events
            if entry.other and (entry.amount or entry.money) < 0
        }
        names: dict[_EntryInWords, list[str]] = defaultdict(list)
        for who, entry in self._events:
            is_takers_side = entry.id in given and (entry.amount or entry.money) > 0
            if not is_takers_side and (words := self._entry_in_words(who, entry)):
                names[words].append(self._names[who])
        lines: defaultdict[str, list[Line]] = defaultdict(list)
        for words, own in names.items():
            lines[words.section].append(Line(words.text, listed(own), words.why, words.only_for))
        return lines

    def _entry_in_words(self, who: int, entry: Entry) -> _EntryInWords | None:
        member = self._party[who]
        section = _section_of(member.character, entry)
        is_own = self._reader.reads_ledger_of(member.character)
        if not section or not isinstance(member, Member):
            return None
        if entry.kind == entries.NOTE:
            player = member.character.player or "the referee"
            return _EntryInWords(section, entry.id, entry.reason, "", player) if is_own else None
        if not (text := _ledger_text(member, entry)):
            return None
        if entry.kind == entries.NIGHT:
            # The game's own wording may list the skills that were used, even in private rolls.
            text = f"Awarded {counted(entry.amount, 'point')}"
        # A contact's reason is public, as it is on the sheet. Any other may quote the referee.
        why = entry.reason if is_own or entry.kind == entries.CONTACT else ""
        if entry.id in self._public_reasons:
            why = ""
        if (
            entry.other
            and not self._reader.is_referee
            and entry.id in self._trades_with_strangers(who)
        ):
            game = installed_game(member.character.game)
            unit = entries.purse(member.sheet, game.money if game else "").unit
            text, why = entries.in_words(entries.with_a_stranger(entry), unit), ""
        return _EntryInWords(section, entry.id, text, why, "")

    def _trades_with_strangers(self, who: int) -> set[str]:
        if who not in self._strangers:
            self._strangers[who] = trades_with_strangers(self._party[who].character, self._known)
        return self._strangers[who]


def public_reasons(events: Iterable[Event], written: Iterable[JournalEntry]) -> dict[str, str]:
    """The reasons for nights that every player may read, by the night's id.

    Those are the nights that were ended for the party, or shared by several characters. One
    character's own award may have a private reason.
    """
    nights = [entry for _, entry in events if entry.kind == entries.NIGHT and entry.reason]
    how_many = Counter(entry.id for entry in nights)
    ended = {entry.about for entry in written if entry.kind == END}
    return {each.id: each.reason for each in nights if how_many[each.id] > 1 or each.id in ended}


def _section_of(character: Character, entry: Entry) -> str:
    if entry.kind == entries.NIGHT and not entry.amount:
        return ""
    if entry.kind in _SECTION_OF:
        return _SECTION_OF[entry.kind]
    game = installed_game(character.game)
    return "growth" if game and game.advancement and entry.kind in game.advancement.listed else ""


def _ledger_text(member: Member, entry: Entry) -> str:
    """An entry's text on its character's sheet, or an empty text if the entry does not count."""
    sheet = member.sheet
    line = next((each for each in reversed(sheet.ledger) if each.id == entry.id), None)
    if line is None:
        return ""
    misfits = {problem.where for problem in sheet.problems if not problem.waivable}
    return "" if f"ledger.{line.number}" in misfits else line.text
