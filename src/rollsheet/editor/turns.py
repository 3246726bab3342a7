"""Loading the fight: from `encounter.toml` and the characters' files to a `Fight` for the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from rollsheet.campaign.creatures import CreatureKind
from rollsheet.campaign.encounter import (
    Combatant,
    Encounter,
    StanceModel,
    TurnModel,
    read_encounter,
)
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Roster, RosterRow
from rollsheet.campaign.seats import Seating, seating_for
from rollsheet.campaign.standing import is_hidden_from_players, is_seen_by_players
from rollsheet.campaign.table_files import TableFile
from rollsheet.core import limits
from rollsheet.core.character import Entry, digest
from rollsheet.core.errors import BadInput, Missing, Refusal
from rollsheet.core.fight import Fight, Fighter
from rollsheet.core.play import Play
from rollsheet.core.stance import Stance
from rollsheet.editor.fighter_names import Present, fighter_names

_GONE = "is no longer in the folder; restore it from the bin, or take it out of the fight"


class Participant(NamedTuple):
    """One member of the fight, in each of its forms.

    `fighter` is what the rules use, and `combatant` what the fight's file stores. `opened` is its
    character; if that cannot be opened, `trouble` says why. The players know nothing of one who is
    `hidden`, and may see the sheet of one who `is_seen`.
    """

    fighter: Fighter
    combatant: Combatant
    hidden: bool
    opened: Opened | None = None
    trouble: str = ""
    is_seen: bool = False
    original: Opened | None = None
    """Its character as on file. A copy's own wounds and spent points are only in `opened`."""

    @classmethod
    def bystander(cls, opened: Opened, key: str = "") -> "Participant":
        """A character outside any fight, so that it can heal or be healed. Its key is its id."""
        character, seating = opened.character, seating_for(opened.path.parent)
        fighter = Fighter(key or character.id, opened.sheet.title, opened.play())
        combatant = Combatant(key=fighter.key, character=character.id or fighter.key)
        is_seen = is_seen_by_players(character, seating)
        return cls(fighter, combatant, not is_seen, opened, is_seen=is_seen)

    @property
    def play(self) -> Play[Any]:
        """Its rules of play, or `Refusal` if its character cannot be opened."""
        if self.fighter.play is None:
            raise Refusal(self.trouble, self.name)
        return self.fighter.play

    @property
    def stance(self) -> Stance:
        """Its cover, aim and defence, and whether it is marked as down."""
        return self.fighter.stance

    @property
    def key(self) -> str:
        """Its id within this fight."""
        return self.fighter.key

    @property
    def name(self) -> str:
        """Its character's name, with a number if there are several copies."""
        return self.fighter.name

    @property
    def initiative(self) -> int | None:
        """Its initiative, if it has one yet."""
        return self.fighter.initiative

    @property
    def rolls(self) -> bool:
        """Whether its game throws dice for initiative."""
        return self.fighter.rolls

    @property
    def is_out(self) -> bool:
        """Whether it is out of the fight, and so gets no turn."""
        return self.fighter.is_out

    @property
    def is_npc(self) -> bool:
        """Whether it is a copy of an NPC, or a unique one."""
        return self.combatant.is_copy or bool(self.opened and self.opened.character.role == "npc")

    def require_opened(self) -> Opened:
        """Its character, or `Refusal`."""
        if self.opened is None:
            raise Refusal(self.trouble, self.name)
        return self.opened


class Turns(NamedTuple):
    """A loaded fight: its `file`, the `fight` for the rules, and its members in turn `order`."""

    file: TableFile[Encounter]
    fight: Fight
    order: Sequence[Participant]

    @property
    def encounter(self) -> Encounter:
        """What the file holds."""
        return self.file.contents

    @property
    def round(self) -> int:
        """The round, which is 0 until the fight starts."""
        return self.fight.round

    @property
    def turn(self) -> Participant | None:
        """Whose turn it is, even if they are hidden from the players."""
        return next((each for each in self.order if each.key == self.fight.due.key), None)

    @property
    def mark(self) -> str:
        """A fingerprint of who is in the fight, which a front end sends back as `seen`."""
        return digest(sorted(each.key for each in self.order))

    @property
    def as_joined(self) -> list[Participant]:
        """Those who take part, in the order of joining."""
        return [self.participant(each.key) for each in self.fight.fighters]

    def participant(self, key: str) -> Participant:
        """The one with this key, or `Missing`."""
        fighter = self.fight.fighter(key)
        return next(each for each in self.order if each.fighter is fighter)

    def playing(self, path: Path) -> Participant | None:
        """The participant who is this file's character in person, and not a copy of it."""
        for each in self.order:
            if each.opened and each.opened.path == path and not each.combatant.is_copy:
                return each
        return None


def turns(campaign: Campaign, roster: Roster, earlier: Turns | None = None) -> Turns:
    """Loads the campaign's fight, with its hidden fighters.

    Given an `earlier` reading, it reuses the fighters who have not changed since.
    """
    return turns_in(campaign, roster, read_encounter(campaign.folder), earlier)


def turns_in(
    campaign: Campaign, roster: Roster, file: TableFile[Encounter], earlier: Turns | None = None
) -> Turns:
    """Like `turns`, for any encounter, even one that has not been saved."""
    read_earlier = {each.key: each for each in earlier.order} if earlier else {}
    encounter = file.contents
    members = list(roster.characters()) if encounter.combatants else []
    seating = seating_for(campaign.folder) if encounter.combatants else Seating()
    originals: dict[object, Opened] = {}
    joined = {}
    found, present = {}, []
    for each in encounter.combatants:
        member = None
        if not each.creature:
            member = find_member(campaign, members, each.character, each.file, each.name)
        title = member.character.title if member else each.name or each.key
        found[each.key] = member
        present.append(Present(each, title, _is_hidden(each, member, seating)))
    for (each, _, hidden), name in zip(present, fighter_names(encounter, present), strict=True):
        member = found[each.key]
        fighter = Fighter(
            each.key,
            name,
            None,
            each.initiative,
            each.fights_for,
            each.stance.stance(),
            each.timers,
        )
        try:
            source = member.path if member else (each.game, each.creature)
            if source not in originals:
                originals[source] = _original(campaign, each, member)
            original, was = originals[source], read_earlier.get(each.key)
            if was and was.original is original and _is_in_same_state(was.combatant, each):
                opened, play = was.require_opened(), was.play
            else:
                opened = _with_own_state(each, original)
                play = opened.play()
            fighter = replace(fighter, play=play)
            is_seen = is_seen_by_players(original.character, seating)
            joined[each.key] = Participant(
                fighter, each, hidden, opened, is_seen=is_seen, original=original
            )
        except BadInput as error:
            joined[each.key] = Participant(fighter, each, hidden, trouble=error.cause)
    fighters = tuple(each.fighter for each in joined.values())
    fight = Fight(
        fighters=fighters,
        round=encounter.round,
        phase=encounter.phase,
        turn=encounter.turn,
        acted=tuple(encounter.acted),
        spent=tuple(each.turn() for each in encounter.spent),
        metres=encounter.metres,
        owed=tuple(each.turn() for each in encounter.owed),
        surprised=encounter.surprised,
    )
    return Turns(file, fight, [joined[each.key] for each in fight.order])


def with_changes(
    encounter: Encounter, before: Fight, after: Fight, in_hand: Mapping[str, str] = {}
) -> Encounter:
    """The encounter with the differences between two fights written into it.

    The encounter may have changed in other ways since `before`, and those changes stay. `in_hand`
    has the weapon that each fighter last used. Wounds and rounds are not written here: see
    `FightSteps.save_result`.
    """
    if after.now != before.now:
        encounter = encounter.but(
            round=after.round, phase=after.phase, turn=after.turn, acted=list(after.acted)
        )
    if after.spent != before.spent:
        gone = set(before.spent) - set(after.spent)
        kept = [each for each in encounter.spent if each.turn() not in gone]
        added = [TurnModel.of(each) for each in after.spent if each not in before.spent]
        encounter = encounter.but(spent=[*kept, *added])
    if after.owed != before.owed:
        encounter = encounter.but(owed=[TurnModel.of(each) for each in after.owed[: limits.ROWS]])
    is_same_round = encounter.round == after.round
    pairs = {was.key: (was, now) for was, now in zip(before.fighters, after.fighters, strict=True)}
    for combatant in encounter.combatants:
        if combatant.key not in pairs:
            continue
        was, now = pairs[combatant.key]
        changes: dict[str, object] = {}
        if now.given != was.given:
            changes["initiative"] = now.given
        if now.timers != was.timers:
            changes["until"] = {each.condition: TurnModel.of(each.ends) for each in now.timers}
        if now.stance != was.stance and is_same_round:
            fields = zip(Stance._fields, was.stance, now.stance, strict=True)
            altered: dict[str, Any] = {name: new for name, old, new in fields if new != old}
            changes["stance"] = StanceModel.of(combatant.stance.stance()._replace(**altered))
        if combatant.key in in_hand:
            changes["weapon"] = in_hand[combatant.key]
        if changes:
            encounter = encounter.with_combatant(combatant.but(**changes))
    return encounter


def find_member(
    campaign: Campaign, members: Sequence[RosterRow], its_id: str, file: str, name: str
) -> RosterRow | None:
    """The character that a fight or a plan recorded with this id, file and name.

    A file with no id written in it gets a new id whenever it is edited by hand, so failing the id,
    the file and name are tried. Of several, the one in that file is best, and a conflict copy
    worst.
    """
    found = [each for each in members if each.character.id == its_id]
    if not found:
        found = [each for each in members if (each.handle, each.character.title) == (file, name)]

    def rank(member: RosterRow) -> tuple[bool, bool]:
        return campaign.name_of(member.path) != file, bool(member.copy_of)

    return min(found, key=rank, default=None)


def _original(campaign: Campaign, combatant: Combatant, member: RosterRow | None) -> Opened:
    if combatant.creature:
        return CreatureKind(combatant.game, combatant.creature).opened(campaign)
    if member is None:
        raise Missing(_GONE)
    return campaign.open(member.path, showing=True)


def _is_hidden(combatant: Combatant, member: RosterRow | None, seating: Seating) -> bool:
    """Whatever the referee has set for this fight; or else whether the character is a secret."""
    if combatant.hidden is not None or combatant.is_copy:
        return bool(combatant.hidden)
    return member is None or is_hidden_from_players(member.character, seating)


def _is_in_same_state(one: Combatant, other: Combatant) -> bool:
    return (one.is_copy, one.play, one.costs) == (other.is_copy, other.play, other.costs)


def _with_own_state(combatant: Combatant, opened: Opened) -> Opened:
    """The character as this combatant has it: a copy has its own wounds and spent points."""
    if not combatant.is_copy:
        return opened
    costs = [Entry(**cost.model_dump()) for cost in combatant.costs]
    own = replace(opened.character, play=combatant.state)
    own = own.with_ledger([*own.ledger, *costs]).with_entry_ids()
    return opened if own == opened.character else opened.edited(own)
