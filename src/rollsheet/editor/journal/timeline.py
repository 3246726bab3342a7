"""Which night each thing belongs to, worked out from the party's ledgers.

A night holds all that happened since the one before. Until the first night is ended, each day is a
chapter by itself, so that a group which never ends its nights still has a journal.
"""

import datetime
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rollsheet.campaign.journal.pages import Evening
from rollsheet.core.character import Character, Entry
from rollsheet.core.entries import DEATH, NIGHT, RETIRE
from rollsheet.core.ledger import BUY

_A_DAY = datetime.timedelta(days=1)
_EARLIEST = Evening(datetime.date.min)
_MOST_KEPT = 3


class Event(NamedTuple):
    """A ledger entry as corrected. `who` is its character's index in the party."""

    who: int
    entry: Entry


class Timeline:
    """The ended `nights` in order, and the `events` of each evening."""

    def __init__(self, party: Sequence[Character]) -> None:
        ledgers = [[entry for entry in each.uncancelled_entries() if entry.date] for each in party]
        self.endings = _endings(ledgers)
        """The evening on which each night ended, by the id of its ledger entries."""
        self.nights = sorted(set(self.endings.values()))
        self.events: dict[Evening, list[Event]] = defaultdict(list)
        for who, ledger in enumerate(ledgers):
            for evening, entry in zip(self._evenings_of(ledger), ledger, strict=True):
                self.events[evening].append(Event(who, entry))

    def tonight(self, now: datetime.datetime) -> Evening:
        """The evening whose page takes whatever happens now."""
        if self.nights:
            return max(Evening.at(now), self.nights[-1].next)
        return Evening.at(now)

    def chapter_of(self, evening: Evening, tonight: Evening) -> Evening:
        """The chapter that an evening is part of: a night, tonight, or a day before any night."""
        if not self.nights:
            return min(Evening(evening.date), tonight)
        # The day before the first night may be the start of it, if it went on past midnight.
        if evening.date < self.nights[0].date - _A_DAY:
            return Evening(evening.date)
        place = bisect_left(self.nights, evening)
        return self.nights[place] if place < len(self.nights) else tonight

    def number_of(self, chapter: Evening) -> int | None:
        """A chapter's number among the nights, from 1; or None if it is not an ended night."""
        place = bisect_left(self.nights, chapter)
        is_a_night = place < len(self.nights) and self.nights[place] == chapter
        return place + 1 if is_a_night else None

    def _evenings_of(self, ledger: Sequence[Entry]) -> list[Evening]:
        """The evening of each entry. Its place between nights counts for more than its date."""
        evenings: list[Evening] = []
        last_night = None
        since_last_night = 0
        attended = {self.endings[entry.id] for entry in ledger if entry.kind == NIGHT}
        # Someone who died or retired was there until then, though they did not end the night.
        exits = [place for place, entry in enumerate(ledger) if entry.kind in (DEATH, RETIRE)]
        left_at = max(exits, default=-1)
        for place, entry in enumerate(ledger):
            assert entry.date is not None
            if entry.kind == NIGHT and last_night and self.endings[entry.id] < last_night:
                # A forgotten night, entered late, takes nothing from the entries around it.
                evenings.append(self.endings[entry.id])
            elif entry.kind == NIGHT:
                last_night = self.endings[entry.id]
                evenings[since_last_night:] = (
                    min(each, last_night) for each in evenings[since_last_night:]
                )
                evenings.append(last_night)
                since_last_night = len(evenings)
            elif last_night and entry.kind == BUY:
                # A purchase is listed under the night whose award paid for it.
                evenings.append(last_night)
            else:
                evening = max(Evening(entry.date), last_night.next if last_night else _EARLIEST)
                while place > left_at and evening not in attended and self.number_of(evening):
                    # What they did on the day of a night that they missed is no part of it.
                    evening = evening.next
                evenings.append(evening)
        return evenings


def _endings(ledgers: Sequence[Sequence[Entry]]) -> Mapping[str, Evening]:
    """The evening of each night, by its id.

    Nights of one date count as one, unless some character has had both.
    """
    nights = [[entry for entry in ledger if entry.kind == NIGHT] for ledger in ledgers]
    endings: dict[str, Evening] = {}
    # Someone who missed a date's first night takes the second for the first. Going through
    # everyone twice lets the others' ledgers put that right.
    for own_nights in [*nights, *nights]:
        latest_on: dict[datetime.date, Evening] = {}
        for entry in own_nights:
            assert entry.date is not None
            earlier = latest_on.get(entry.date)
            evening = earlier.next if earlier else Evening(entry.date)
            evening = max(evening, endings.get(entry.id, evening))
            latest_on[entry.date] = endings[entry.id] = evening
    return endings


class _TimelineCache:
    """The last few timelines, since a ledger changes far less often than it is read."""

    def __init__(self) -> None:
        self._known: list[tuple[list[tuple[Entry, ...]], Timeline]] = []

    def of(self, party: Sequence[Character]) -> Timeline:
        """The timeline of these characters."""
        ledgers = [each.ledger for each in party]
        found = next((timeline for key, timeline in self._known if key == ledgers), None)
        others = [(key, timeline) for key, timeline in self._known if timeline is not found]
        found = found or Timeline(party)
        self._known = [(ledgers, found), *others][:_MOST_KEPT]
        return found


timeline_of = _TimelineCache().of
