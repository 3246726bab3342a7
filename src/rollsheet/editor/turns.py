"""The encounter as it stands: who is in it, in what order, and whose turn it is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rollsheet.campaign.encounter import Combatant, Encounter, read_encounter
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Filed, Roster
from rollsheet.campaign.table_files import TableFile
from rollsheet.core.character import Entry
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.errors import BadInput, Missing, Refusal

_GONE = "is no longer in the folder; restore it from the bin, or take it out of the fight"


class Fighter(NamedTuple):
    """A combatant with its character, or else the `trouble` that keeps it from being played.

    `rolls` is whether its game throws dice for initiative.
    """

    combatant: Combatant
    name: str
    opened: Opened | None = None
    trouble: str = ""
    initiative: int | None = None
    rolls: bool = False
    phases: int = 1
    is_out: bool = True

    @property
    def key(self) -> str:
        """What it is known by in this encounter."""
        return self.combatant.key

    @property
    def hidden(self) -> bool:
        """Whether the players are not to know of it."""
        return self.combatant.hidden

    def require_opened(self) -> Opened:
        """Its character, or `Refusal`."""
        if self.opened is None:
            raise Refusal(self.trouble, self.name)
        return self.opened

    def acts_in(self, phase: int) -> bool:
        """Whether it has a turn in this phase. Where a game has no phases, that is the last."""
        if self.phases == 1:
            return phase == 1 and not self.is_out
        return phase <= min(self.initiative or 0, self.phases) and not self.is_out


class Turns(NamedTuple):
    """The encounter's file, and its fighters in `order`, highest initiative first."""

    file: TableFile[Encounter]
    order: Sequence[Fighter]

    @property
    def encounter(self) -> Encounter:
        """What the file holds."""
        return self.file.contents

    @property
    def round(self) -> int:
        """The round, which is 0 until the fight starts."""
        return self.encounter.round

    @property
    def phases(self) -> int:
        """How many phases a round counts down."""
        return max((each.phases for each in self.order), default=1)

    @property
    def turn(self) -> Fighter | None:
        """Whose turn it is."""
        return next((each for each in self.order if each.key == self.encounter.turn), None)

    def fighter(self, key: str) -> Fighter:
        """The one with this key."""
        if found := next((each for each in self.order if each.key == key), None):
            return found
        raise Missing("that combatant is no longer in the fight")

    def stepped(self) -> Encounter | None:
        """The encounter at this round's next turn, if it has another."""
        acted = [*self.encounter.acted, self.encounter.turn]
        return self._first(self.round, self.encounter.phase, acted) if self.round else None

    def next_round(self) -> Encounter:
        """The encounter at the next round's first turn."""
        if first := self._first(self.round + 1, self.phases, []):
            return first
        raise Refusal("nobody in the fight can act")

    def _first(self, number: int, top: int, acted: list[str]) -> Encounter | None:
        for phase in range(min(top, self.phases), 0, -1):
            for each in self.order:
                if each.acts_in(phase) and each.key not in acted:
                    return self.encounter.but(round=number, phase=phase, turn=each.key, acted=acted)
            acted = []
        return None


def turns(campaign: Campaign, roster: Roster) -> Turns:
    """The order, the round and whose turn it is. Hidden fighters are among them."""
    file = read_encounter(campaign.folder)
    combatants = file.contents.combatants
    members = list(roster.characters()) if combatants else []
    originals: dict[object, Opened] = {}
    fighters = []
    for each in combatants:
        member = _member(each, members, campaign)
        name = member.character.title if member else each.name or each.key
        if each.number > 1 or sum(c.character == each.character for c in combatants) > 1:
            name = f"{name} {each.number}" if each.number else name
        try:
            if member is None:
                raise Missing(_GONE)
            if member.path not in originals:
                originals[member.path] = campaign.open(member.path, showing=True)
            fighters.append(_fighter(each, name, originals[member.path]))
        except BadInput as error:
            fighters.append(Fighter(each, name, trouble=error.cause, initiative=each.initiative))
    return Turns(file, sorted(fighters, key=lambda f: (f.initiative is None, -(f.initiative or 0))))


def _member(combatant: Combatant, members: Sequence[Filed], campaign: Campaign) -> Filed | None:
    """A file that has no id written in it gets another when it is edited, but keeps its names."""
    same = [each for each in members if each.character.id == combatant.character]
    same = same or [
        each
        for each in members
        if (each.handle, each.character.title) == (combatant.file, combatant.name)
    ]
    return min(
        same,
        key=lambda m: (campaign.name_of(m.path) != combatant.file, bool(m.copy_of)),
        default=None,
    )


def _fighter(combatant: Combatant, name: str, opened: Opened) -> Fighter:
    if combatant.number:
        costs = [Entry(**cost.model_dump()) for cost in combatant.costs]
        own = replace(opened.character, play=combatant.play)
        own = own.with_ledger([*own.ledger, *costs]).with_entry_ids()
        opened = opened if own == opened.character else opened.edited(own)
    table, thrown = opened.play(), list[Dice]()

    def lowest(dice: Dice) -> Faces:
        thrown.append(dice)
        return (1,) * dice.number

    # An initiative that throws no dice follows the character's wounds, unless one is typed.
    check = table.initiative()
    fixed = check.roll(lowest).total if check and check.roll else None
    initiative = fixed if combatant.initiative is None and not thrown else combatant.initiative
    return Fighter(
        combatant, name, opened, "", initiative, bool(thrown), table.phases(), table.is_out()
    )
