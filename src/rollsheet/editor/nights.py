"""A party's game nights: which was the last, ending one, and taking one back."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Roster, RosterRow
from rollsheet.core.character import Character, Entry
from rollsheet.core.entries import NIGHT
from rollsheet.core.errors import Refusal
from rollsheet.editor import changes
from rollsheet.editor.command import Command, Result
from rollsheet.games import installed_game


def earns_points(character: Character) -> bool:
    """Whether the character's game awards points for a night. If the game is unknown, it may."""
    game = installed_game(character.game)
    return game is None or game.awards_nights


def nights_of(character: Character) -> list[Entry]:
    """A character's dated nights, as corrected, and without those that were cancelled."""
    return [
        entry for entry in character.uncancelled_entries() if entry.kind == NIGHT and entry.date
    ]


def last_night(party: Iterable[Character]) -> Entry | None:
    """The latest night that any of these characters has.

    The order of a ledger counts for more than dates: a night that someone has followed with another
    is not the latest.
    """
    nights_of_each = [nights for character in party if (nights := nights_of(character))]
    followed = {entry.id for nights in nights_of_each for entry in nights[:-1]}
    lasts = [nights[-1] for nights in nights_of_each]
    return max(lasts, key=lambda entry: (entry.id not in followed, entry.date), default=None)


def had_a_night_on(character: Character, day: datetime.date | None, but: str) -> bool:
    """Whether it has a game night on this day, other than the one with this id."""
    return any(entry.date == day and entry.id != but for entry in nights_of(character))


def were_there(roster: Roster, night_id: str) -> list[RosterRow]:
    """Everyone who has this night in their ledger, though they may have left the party since."""
    everyone = roster.characters()
    return [each for each in everyone if not each.copy_of and each.character.entry(night_id)]


@dataclass(frozen=True)
class TakeBackNight(Command):
    """Removes the night with this id and its corrections, unless a later entry depends on it."""

    night: str

    def run(self, opened: Opened) -> Result:
        now, ledger = opened.now, opened.character.ledger
        kept = [entry for entry in ledger if self.night not in (entry.id, entry.corrects)]
        without = changes.without_entries(now, kept)
        if dependent := changes.no_longer_counted(now, now.of(without)):
            raise Refusal(
                f"has a later entry that depends on that night ({dependent[0].text}); "
                "take that back or cancel it first"
            )
        return Result(without)
