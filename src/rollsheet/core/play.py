"""`Play`: the base class for a game's rules of rolls, wounds and initiative.

All that a subclass needs can be imported from here, including the records in `checks.py`.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar

from rollsheet.core.checks import (
    Check,
    Hit,
    Outcome,
    Sequel,
    Task,
    Variation,
    signed,
    usual_choices,
)
from rollsheet.core.dice import Dice, read_dice
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.items import Equipment
from rollsheet.core.names import fold
from rollsheet.core.odds import Distribution, at_least, totals
from rollsheet.core.pack import Gear, Pack
from rollsheet.core.sheet import EQUIPMENT, SPECIAL_ABILITIES, Item, Sheet, Stat, Track, total
from rollsheet.core.stance import DEFAULT_STANCE, Stance
from rollsheet.core.state import PlayState, Wounds, mark_in, with_marks
from rollsheet.core.throws import RecordingThrow, Throw, fair

__all__ = [
    "WOUND",
    "Change",
    "Check",
    "Draft",
    "Hit",
    "Load",
    "Outcome",
    "Play",
    "Sequel",
    "Task",
    "Throw",
    "Variation",
    "damage_dice",
    "named",
    "signed",
]

Draft = TypeVar("Draft")

WOUND = ""
"""A prefix that games written for 2.0 put before the keys of their wounds. None is needed."""


class Load(NamedTuple):
    """The grams carried, the most that can be carried with no penalty, and the name of
    any penalty."""

    carried: int
    free: int | None = None
    state: str = ""


class Change(NamedTuple):
    """The wounds after a hurt, healing or a round, and what happened in words."""

    state: Wounds
    words: str = ""


class Play(Generic[Draft]):
    """A character's rules in play: rolls, wounds and initiative. A game overrides those it has.

    This base class invents no rules: it adds a trait to dice of the table's choosing, and refuses
    to wound or heal.

    Take numbers from `sheet`, which is right even while a change of rules waits to be accepted.
    `tracks` and `states` run for every sheet, a draft's too, so they must be quick and must never
    raise. `record` is the whole state of play, and `state` is the part that a game changes: the
    wounds.

    >>> class MudlarkPlay(Play):
    ...     def check(self, task):
    ...         return self.added_to(Dice(2), task)
    >>> sheet = Sheet(skills=[Stat("Wading", 2)])
    >>> play = MudlarkPlay(None, sheet, PlayState(), Pack())
    >>> check = play.check(Task("Wading", "Wading", difficulty=10))
    >>> check.needs, check.chance
    ('2D6+2, for 10 or more', Fraction(5, 12))
    """

    spendable: ClassVar[Sequence[str]] = ()
    """The titles of listings whose items can be used up."""
    at_hand: ClassVar[Sequence[str]] = ()
    """The keys of facts to show on the Play tab, such as points to spend on a roll."""
    disabling: ClassVar[Sequence[str]] = ()
    """The `states` in which a character has no turn in a fight."""
    fatal: ClassVar[Sequence[str]] = ()
    """The `states` in which a character is dead."""
    unused_statistics: ClassVar[Sequence[str]] = ("piercing", "bursts", "blast", "stun")
    """The statistics of gear that these rules have no use for."""
    needs_a_skill: ClassVar[bool] = False
    """Whether a weapon that names no skill cannot be attacked with."""
    damage_example: ClassVar[str] = "2D6+1"
    hurt_by: ClassVar[str] = ""
    """What the number in a wound counts, in words. It is empty if the game has no wounds."""
    names_its_wounds: ClassVar[bool] = False
    """Whether `states` fully describes the wounds, so that `tracks` add nothing."""
    armour_stops_dice: ClassVar[bool] = False
    """Whether armour needs the faces of a hit's dice, and not only their total."""
    heals: ClassVar[bool] = False
    """Whether it has rules for first aid and for rest."""

    def __init__(self, draft: Draft, sheet: Sheet, record: PlayState, pack: Pack) -> None:
        self.draft, self.sheet, self.pack = draft, sheet, pack
        self.record, self.state = record, record.wounds
        self._stats: dict[str, Stat | None] = {}

    def in_state(self, record: PlayState) -> Self:
        """The same character in another state of play."""
        changed = type(self)(self.draft, copy(self.sheet), record, self.pack)
        changed.marked()
        return changed

    def difficulties(self) -> Mapping[str, str]:
        """The name of each difficulty, by id, easiest first."""
        return {}

    def usual_difficulty(self) -> str | None:
        """The difficulty of a task that names none."""
        return None

    def weapon_difficulty(self, weapon: Item) -> str | None:
        """The difficulty of an attack with this weapon, if the player names none."""
        return self.usual_difficulty()

    def weapon_choices(self, weapon: Item) -> Mapping[str, str]:
        """The options that the rules pick for an attack with this weapon, by variation."""
        return {}

    def idle_controls(self, task: Task) -> Collection[str]:
        """The controls that have no effect on this task: `difficulty`, `target` or a variation."""
        return ["difficulty"] if isinstance(task.difficulty, int) else []

    def variations(self, task: Task) -> Mapping[str, Variation]:
        """What else can be picked for this task, by id. `with` is the attribute that helps."""
        return {"dice": Variation("The table's dice", {code: code for code in _USUAL_DICE})}

    def check(self, task: Task) -> Check:
        """The roll for a task, with wounds and load counted; or `Refusal`."""
        return self.added_to(read_dice(task.choices["dice"]), task)

    def opposed(self, task: Task) -> Check:
        """One side's roll against another character. It has a score, and no success or chance."""
        check = self.check(task._replace(difficulty=self.usual_difficulty()))
        if (usual_roll := check.roll) is None:
            return check

        def roll(throw: Throw) -> Outcome:
            outcome = usual_roll(throw)
            return outcome if outcome.success is None else outcome._replace(success=None, words="")

        return check._replace(needs=check.brief or check.needs, chance=None, roll=roll)

    def scores(self, task: Task) -> Distribution:
        """The chance of each score in an opposed roll.

        This default works for a roll that throws dice once and adds a fixed number.
        """
        roll, recording = self.opposed(task).roll, RecordingThrow(fair(Random(0)))
        score = roll(recording).score if roll else 0
        if len(recording.thrown) != 1:
            raise Refusal("this game has no dice for an opposed roll")
        ((dice, faces),) = recording.thrown
        return totals(dice._replace(plus=score - sum(faces)))

    def chance_to_beat(self, task: Task, rival: Self, rivals_task: Task) -> Fraction:
        """The exact chance that this side of an opposed roll scores higher than the other."""
        ours, theirs = self.scores(task), rival.scores(rivals_task)
        wins = (ours[own] * theirs[other] for own in ours for other in theirs if own > other)
        return sum(wins, Fraction())

    def uses(self, task: Task) -> Sequence[str]:
        """The ids of the skills that rolling a task marks as used."""
        return [skill.id for skill in self.sheet.skills if skill.id == task.trait]

    def skill_for(self, weapon: Item) -> str:
        """The id or name of the trait that a weapon is used with, if it has one."""
        if weapon.gear and weapon.gear.skill:
            return weapon.gear.skill
        return ""

    def is_shot(self, weapon: Item) -> bool:
        """Whether the weapon attacks from a distance. Any other attack is in melee."""
        return bool(weapon.gear and (weapon.gear.ranges or weapon.gear.blast))

    def to_hit(self, weapon: Item, stance: Stance | None = None, metres: int | None = None) -> str:
        """A weapon's roll to hit, such as `2D6+1`, with wounds and load counted; or "" if it has
        none.

        With a `stance`, it is the roll as things stand in a fight, at so many `metres`.
        """
        if not (skill := self.skill_for(weapon)):
            return ""
        stat = self.stat(skill) or named(self.sheet, skill)
        trait, name = (stat.id, stat.name) if stat else (skill, skill)
        task = Task(trait, name, self.weapon_difficulty(weapon), weapon=weapon)
        choices = usual_choices(self.variations(task), self.weapon_choices(weapon))
        try:
            check = self.check(task._replace(choices=choices, stance=stance or DEFAULT_STANCE))
        except BadInput:
            return ""
        return check.brief or check.needs

    def damage(self, weapon: Item, attack: Outcome | None = None) -> Check:
        """A weapon's damage, after an attack or by itself. Its outcome has the `hit`."""
        dice, title = damage_dice(weapon), f"{weapon.name}: damage"

        def roll(throw: Throw) -> Outcome:
            faces = throw(dice)
            working = [(str(dice), sum(faces))]
            if dice.plus:
                working.append((weapon.name, dice.plus))
            return Outcome(title, faces, working, hit=Hit(max(total(working), 0), dice=faces))

        return Check(title, dice.code, roll=roll)

    def gear_fault(self, gear: Gear) -> str:
        """Why one of the gear's statistics cannot work under these rules, or ""."""
        if gear.dice is None and any(map(str.isdigit, gear.damage)):
            return (
                f"damage is dice such as {self.damage_example}, or words alone, not {gear.damage!r}"
            )
        if gear.piercing and not gear.pierces:
            return f"piercing is the armour that it ignores, such as 2, not {gear.piercing!r}"
        return ""

    def tracks(self) -> Sequence[Track]:
        """The things that wounds wear down, such as hit points, each with what is left."""
        return ()

    def wounds_of(self, lost: Mapping[str, int], states: Sequence[str]) -> Wounds:
        """The wounds of an imported character that has lost so much from each track, by its name.

        `states` may name conditions that the tracks do not show, such as a stun.
        """
        return {key: lost[name] for key, name in self.places().items() if name in lost}

    def states(self) -> Sequence[str]:
        """The conditions that follow from wounds and load."""
        return ()

    def is_out(self) -> bool:
        """Whether the character is out of the fight, and so has no turn."""
        return self.is_dead() or any(each in self.disabling for each in self.states())

    def is_dead(self) -> bool:
        """Whether its death is recorded, or its wounds have killed it."""
        return self.sheet.fate == "dead" or self.sheet.killed

    def penalties(self) -> Sequence[str]:
        """What wounds and load do to rolls now, in words."""
        return ()

    def places(self) -> Mapping[str, str]:
        """The name of each place where a wound can land, by id, in a game that has such places."""
        return {}

    def resist(self, hit: Hit, throw: Throw) -> tuple[Hit, str]:
        """What gets through this character's armour and toughness, and how that came about."""
        return hit, ""

    def hurt(self, amount: int, where: str, throw: Throw) -> Change:
        """Takes damage that has got through, at one of `places` or where the rules say."""
        raise Refusal("this game has no rule for wounds; use a counter or a condition")

    def heal(self, amount: int | None, where: str) -> Change:
        """Heals this amount, or everything if it is None."""
        raise Refusal("this game has no rule for wounds; use a counter or a condition")

    def first_aid(self, patient: Self, is_own: bool) -> Task:
        """The task of treating a patient, who may be oneself; or `Refusal`."""
        raise Refusal("this game has no rule for first aid")

    def treated(self, task: Task, outcome: Outcome) -> Change:
        """What a roll for first aid does to this patient."""
        raise Refusal("this game has no rule for first aid")

    def rest(self, days: int, throw: Throw) -> Change:
        """What so many days of rest do."""
        raise Refusal("this game has no rule for rest")

    def initiative(self) -> Check | None:
        """The roll that orders a fight, highest first. A fixed initiative throws no dice."""
        return None

    def phases(self) -> int:
        """The phases in a round. They count down, and a character acts in those up to its
        initiative."""
        return 1

    def end_round(self) -> Change:
        """Ends whatever lasts only for a round."""
        return Change(self.state)

    def bleed(self, throw: Throw) -> Change:
        """What a mortal wound does at the end of each round."""
        return Change(self.state)

    def end_fight(self) -> Change:
        """Ends what lasts no longer than a fight, such as a stun."""
        return Change(self.state)

    def best_armour(self) -> tuple[Item, Gear] | None:
        """The best armour that is carried."""
        worn = [(item, gear) for item, gear in self.carried() if gear.armour]
        return max(worn, key=lambda each: each[1].armour, default=None)

    def natural_armour(self) -> list[tuple[Item, Gear]]:
        """Any armour that comes from the character's species or kind of creature."""
        abilities = self.sheet.listed(SPECIAL_ABILITIES)
        return [(item, item.gear) for item in abilities if item.gear and item.gear.armour]

    def armour(self) -> list[tuple[Item, Gear]]:
        """All the armour that counts against a hit. Our ruling: natural armour adds to the best
        worn."""
        best = self.best_armour()
        return [best, *self.natural_armour()] if best else self.natural_armour()

    def load(self) -> Load:
        """The weight that is carried."""
        return Load(self.grams_carried())

    def grams_carried(self) -> int:
        """The weight of all the equipment that has not been put down."""
        grams = 0
        for item, gear in self.carried():
            grams += gear.grams * item.quantity
        return grams

    def marked(self) -> Sheet:
        """Writes the current tracks and conditions on the sheet, and returns it."""
        tracks, conditions = self.tracks(), self.states()
        self.sheet.killed = bool(conditions) and any(each in self.fatal for each in conditions)
        if self.record.counters or self.pack.extras.counters:
            tracks = [*tracks, *self.counters()]
        if self.record.conditions:
            conditions = list(dict.fromkeys([*conditions, *self.record.conditions]))
        self.sheet.tracks, self.sheet.conditions = tracks, conditions
        self.sheet.put_down = self._put_down() if self.record.items else ()
        return self.sheet

    def _put_down(self) -> Collection[str]:
        carried = {row.item.key for row in self.equipment.rows if not row.lot.put_down}
        return tuple(row.item.key for row in self.equipment.rows if row.item.key not in carried)

    def counters(self) -> Iterator[Track]:
        """The pack's counters, then any that were added in play."""
        for key, counter in self.pack.extras.counters.items():
            start = counter.start
            if isinstance(start, str):
                stat = named(self.sheet, start)
                start = stat.rating if stat else 0
            yield Track(
                counter.name, self.record.counters.get(key, start), counter.most, counter=key
            )
        for name, now in self.record.counters.items():
            if name not in self.pack.extras.counters:
                yield Track(name, now, None, counter=name)

    def number(self, key: str, default: int = 0) -> int:
        """One of the numbers that record wounds. If a file has something else there, the
        default."""
        return mark_in(self.state, key, default)

    def with_numbers(self, numbers: Mapping[str, int]) -> Wounds:
        """The wounds with these numbers changed. A zero is not stored."""
        return with_marks(self.state, numbers)

    @cached_property
    def equipment(self) -> Equipment:
        """All that the character holds, with the state of each item."""
        return Equipment(self.sheet, self.pack, self.record)

    def carried(self) -> Iterator[tuple[Item, Gear]]:
        """The equipment that has statistics and has not been put down."""
        items = self.sheet.listed(EQUIPMENT)
        if self.record.items:
            items = [row.item for row in self.equipment.rows if not row.lot.put_down]
        for item in items:
            if item.gear:
                yield item, item.gear

    def weapons(self) -> list[Item]:
        """The equipment that does damage, and any natural weapons."""
        return [row.item for row in self.equipment.weapons]

    def stat(self, trait: str) -> Stat | None:
        """The attribute, skill or fact with this id, if the sheet has it."""
        if trait not in self._stats:
            self._stats[trait] = self.sheet.trait(trait)
        return self._stats[trait]

    def added_to(self, dice: Dice, task: Task, rating: int | None = None) -> Check:
        """The plainest roll: dice plus the trait, to reach a difficulty that is a number."""
        if rating is None:
            stat = self.stat(task.trait)
            rating = stat.value if stat and isinstance(stat.value, int) else 0
        parts = [(task.name, rating)]
        if task.modifier:
            parts.append(("modifier", task.modifier))
        dice = dice._replace(plus=dice.plus + total(parts))
        goal = task.difficulty if isinstance(task.difficulty, int) else None

        def roll(throw: Throw) -> Outcome:
            faces = throw(dice)
            working = [(str(dice), dice.total(faces) - total(parts)), *parts]
            success = None if goal is None else total(working) >= goal
            return Outcome(task.name, faces, working, success)

        if goal is None:
            return Check(task.name, dice.code, signed(parts), None, roll)
        needs = f"{dice.code}, for {goal} or more"
        return Check(task.name, needs, signed(parts), at_least(dice, goal), roll)


_USUAL_DICE = ("2D6", "1D6", "3D6", "1D10", "2D10", "1D20", "1D100")


def damage_dice(weapon: Item) -> Dice:
    """The dice of a weapon's damage, or `Refusal`."""
    if weapon.gear is None or weapon.gear.dice is None:
        raise Refusal("has no dice for its damage, such as 2D6+1", weapon.name)
    return weapon.gear.dice


def named(sheet: Sheet, name: str) -> Stat | None:
    """The sheet's attribute, skill or fact that has this key, name or id, however it is spelt."""
    wanted = fold(name)
    return next(
        (s for s in sheet.stats() if wanted in (fold(s.key), fold(s.name), fold(s.id))), None
    )
