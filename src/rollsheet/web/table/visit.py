"""A player's request. It finds only their own characters, and gives those without secrets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import ClassVar, Literal

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.purse import Payment
from rollsheet.campaign.roster import Filed, Member
from rollsheet.campaign.seats import Seat, Seating
from rollsheet.core.character import Character
from rollsheet.core.errors import Forbidden, Missing
from rollsheet.editor import for_players
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.seated import may_become
from rollsheet.web.visit import Visit

NO_SEAT = "you have no seat at this table; scan the code that the referee shows you"
_NOT_YOURS = "you have no such character; the referee may have put it away or handed it on"


@dataclass(kw_only=True)
class PlayersVisit(Visit):
    """With no `seat`, it is a stranger's."""

    seating: Seating
    seat: Seat | None
    key: str = ""
    """What the visitor's browser gave to open the seat."""

    referee: ClassVar[bool] = False

    def require_seat(self) -> Seat:
        """The visitor's seat, or `Forbidden`."""
        if self.seat is None:
            raise Forbidden(NO_SEAT)
        return self.seat

    def path(self, who: str, *, binned: bool = False) -> Path:
        seat, roster = self.require_seat(), self.workshop.roster
        # Most requests are for a file that has not moved, and need not wait for the whole roster.
        for member in () if binned else chain(roster.as_last_read(), roster.characters()):
            is_own = member.character.id == who and seat.owns(member.character)
            if is_own and not member.copy_of and member.path.is_file():
                return member.path
        raise Missing(_NOT_YOURS)

    def open(self, who: str, *, advise: bool = False) -> Opened:
        opened = super().open(who, advise=advise)
        if opened.character.id != who:
            # Another character has taken the file's name since the roster was read.
            self.workshop.roster.files()
            return super().open(who, advise=advise)
        return opened

    def opened(self, path: Path, *, advise: bool = False) -> Opened:
        opened = super().opened(path, advise=advise)
        if not self.require_seat().owns(opened.character):
            raise Missing(_NOT_YOURS)
        strangers = for_players.trades_with_strangers(
            opened.character, lambda: [each.character for each in self._known()]
        )
        return for_players.for_its_player(opened, strangers)

    def handle(self, opened: Opened) -> str:
        return opened.character.id

    def members(self) -> list[Member]:
        """The party, the revealed NPCs and the player's own, with their public sheets."""
        return self._in_public(self._known())

    def member(self, character_id: str) -> Member:
        """One of those, or `Missing`."""
        found = self._in_public([f for f in self._known() if f.character.id == character_id])
        for member in found:
            if member.character.id == character_id:
                return member
        raise Missing("there is nobody here by that name")

    def _in_public(self, known: list[Filed]) -> list[Member]:
        found = self.workshop.roster.with_sheets(known)
        # A file may have changed since it was listed, so each is judged again as it was opened.
        members = [each for each in found if isinstance(each, Member) and self._is_known(each)]
        return [replace(each, sheet=for_players.public_sheet(each.sheet)) for each in members]

    def knows_of(self, character_id: str) -> bool:
        return character_id in self._known_ids

    def payments(self, payments: Sequence[Payment]) -> Sequence[Payment]:
        return for_players.public_payments(payments, self.knows_of)

    @cached_property
    def _known_ids(self) -> set[str]:
        return {each.character.id for each in self._known()}

    def _known(self) -> list[Filed]:
        return list(filter(self._is_known, self.workshop.roster.characters()))

    def _is_known(self, filed: Filed) -> bool:
        is_known = for_players.is_known_to(self.require_seat(), filed.character, self.seating)
        return is_known and not filed.copy_of

    def rolls(self) -> list[Roll]:
        return for_players.public_rolls(super().rolls(), self.seating)

    def may(self, liberty: Literal["rerolls", "own_dice"]) -> bool:
        return self.seating.rerolls if liberty == "rerolls" else self.seating.own_dice

    def may_make(self, opened: Opened, character: Character) -> bool:
        return may_become(opened, character, self.seating)

    def worded(self, error: object) -> str:
        return super().worded(for_players.public_error(error, self.campaign.table.root))
