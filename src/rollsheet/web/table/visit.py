"""A player's request. It finds only their own characters, and gives those without secrets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import ClassVar, Literal

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.purse import Payment
from rollsheet.campaign.roster import Member, RosterRow
from rollsheet.campaign.seats import Seat, Seating
from rollsheet.campaign.standing import is_in_party, is_played
from rollsheet.campaign.table_rules import file_stamp
from rollsheet.core.character import Character
from rollsheet.core.errors import Forbidden, Missing
from rollsheet.editor import for_players
from rollsheet.editor.for_players import Reader
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.seated import may_become
from rollsheet.web.candidates import able
from rollsheet.web.table.prompts import Prompts, prompts_for
from rollsheet.web.visit import Visit

NO_SEAT = "you have no seat at this table; scan the code that the referee shows you"
_NOT_YOURS = "you have no such character; the referee may have put it away or handed it on"


@dataclass(kw_only=True)
class PlayersVisit(Visit):
    """A request to the players' server. With no `seat`, it is from a stranger."""

    seating: Seating
    seat: Seat | None
    key: str = ""
    """What the visitor's browser gave to open the seat."""
    _has_read_roster: bool = False
    _owned: dict[str, bool] = field(default_factory=dict)

    referee: ClassVar[bool] = False

    def require_seat(self) -> Seat:
        """The visitor's seat, or `Forbidden`."""
        if self.seat is None:
            raise Forbidden(NO_SEAT)
        return self.seat

    def path(self, who: str, *, binned: bool = False) -> Path:
        seat, roster = self.require_seat(), self.workshop.roster
        if binned:
            raise Missing(_NOT_YOURS)
        # Most requests are for a file that has not moved, and need not wait for the whole roster.
        for member in chain(roster.as_last_read(), roster.characters()):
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
        # An action may have changed a sheet since the roster was read.
        self._read_roster()
        return self._with_public_sheets(self._known())

    def member(self, character_id: str) -> Member:
        """One of the `members`, or `Missing`."""
        found = self._with_public_sheets(
            [f for f in self._known() if f.character.id == character_id]
        )
        for member in found:
            if member.character.id == character_id:
                return member
        raise Missing("there is nobody here by that name")

    def _with_public_sheets(self, known: list[RosterRow]) -> list[Member]:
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

    def _known(self) -> list[RosterRow]:
        """The characters that the player knows of. One reading of the roster serves a request."""
        if not self._has_read_roster:
            self._read_roster()
        return list(filter(self._is_known, self.workshop.roster.as_last_read()))

    def _read_roster(self) -> None:
        self.workshop.roster.files()
        self._has_read_roster = True

    def _is_known(self, filed: RosterRow) -> bool:
        is_known = for_players.is_known_to(self.require_seat(), filed.character, self.seating)
        return is_known and not filed.copy_of

    def known_among(self, rolls: Iterable[Roll]) -> Iterator[Roll]:
        def is_own(roll: Roll) -> bool:
            return self.require_seat().is_for(roll.player) and self.owns(roll.who)

        return for_players.public_rolls(rolls, self.seating, is_own)

    @property
    def reader(self) -> Reader:
        return Reader(seat=self.require_seat())

    def owns(self, character_id: str) -> bool:
        if character_id not in self._owned:
            self._owned[character_id] = self._owns_now(character_id)
        return self._owned[character_id]

    def _owns_now(self, character_id: str) -> bool:
        """The roster is read again only if that character's file has changed since it last was."""
        roster = self.workshop.roster
        filed = _with_id(roster.as_last_read(), character_id)
        if filed is None or _has_changed(filed):
            filed = _with_id(roster.characters(), character_id)
        return filed is not None and self.require_seat().owns(filed.character)

    def others_in_the_party(self, opened: Opened) -> list[Member]:
        played = [each for each in self._known() if is_played(each.character)]
        others = self._with_public_sheets([each for each in played if each.path != opened.path])
        return able(
            each for each in others if is_in_party(each.character, each.sheet, self.seating)
        )

    @cached_property
    def prompts(self) -> Prompts:
        """What waits for this player."""
        return prompts_for(self, self.seat) if self.seat else Prompts()

    def may(self, liberty: Literal["rerolls", "own_dice"]) -> bool:
        return self.seating.rerolls if liberty == "rerolls" else self.seating.own_dice

    def may_make(self, opened: Opened, character: Character) -> bool:
        return may_become(opened, character, self.seating)

    def worded(self, error: object) -> str:
        return super().worded(for_players.public_error(error, self.campaign.table.root))


def _with_id(files: Iterable[RosterRow], character_id: str) -> RosterRow | None:
    for each in files:
        if each.character.id == character_id and not each.copy_of:
            return each
    return None


def _has_changed(filed: RosterRow) -> bool:
    if (stamp := file_stamp(filed.path)) is None:
        return True
    changed_at, _size, _inode = stamp
    return changed_at != filed.changed
