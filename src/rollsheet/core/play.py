"""A character at the table: rolls, wounds, and the other things that change in a night."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar

from rollsheet.core import limits
from rollsheet.core.character import Entry
from rollsheet.core.dice import Dice, Faces, read_dice
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.items import Equipment
from rollsheet.core.names import fold
from rollsheet.core.odds import Distribution, at_least, totals
from rollsheet.core.pack import Gear, Pack
from rollsheet.core.sheet import EQUIPMENT, SPECIAL_ABILITIES, Item, Part, Sheet, Stat, Track, total
from rollsheet.core.stance import AT_EASE, Stance
from rollsheet.core.state import PlayState, Wounds, mark_in, with_marks
from rollsheet.core.words import could_be_a_total, split_faces

Draft = TypeVar("Draft")
Throw = Callable[[Dice], Faces]
"""Gives the faces of some dice: fair ones, or those that a player typed."""

WOUND = ""
"""What a game may put before the names of its marks for wounds. They need no prefix."""


class Task(NamedTuple):
    """What a player wants to roll: a trait by its id and path, perhaps with a weapon.

    `difficulty` is one of the game's, or a number, or None for the usual one. `choices` holds a
    value for each of the task's `Variation`s. `stance` is how they stand in a fight.
    """

    trait: str
    name: str
    difficulty: str | int | None = None
    modifier: int = 0
    weapon: Item | None = None
    choices: Mapping[str, str] = {}
    stance: Stance = AT_EASE


class Variation(NamedTuple):
    """Something that a player can pick before a roll. Its first option is the usual one."""

    label: str
    options: Mapping[str, str]


class Hit(NamedTuple):
    """Damage as it was rolled, before anything has stopped it."""

    amount: int
    where: str = ""
    dice: Faces = ()


class Sequel(NamedTuple):
    """What can follow a roll, such as its damage. `entry` is what it costs, if anything.

    One that `is_a_ruling` is for the referee alone.
    """

    label: str
    roll: Callable[[Throw], "Outcome"]
    entry: Entry | None = None
    is_a_ruling: bool = False


class Outcome(NamedTuple):
    """How a roll went. Its `working` adds up to its `total`, and `words` says what that means."""

    title: str
    dice: Faces
    working: Sequence[Part]
    success: bool | None = None
    words: str = ""
    hit: Hit | None = None
    sequels: Mapping[str, Sequel] = {}
    margin: int = 0
    """How far it beat the difficulty, in a game where that adds to damage."""
    counts_for: int | None = None
    """What it is worth in an opposed roll, in a game where that is not its total."""

    @property
    def score(self) -> int:
        """What an opposed roll compares. The higher wins."""
        return self.total if self.counts_for is None else self.counts_for

    @property
    def total(self) -> int:
        """What it came to."""
        return total(self.working)


class Check(NamedTuple):
    """A roll that is ready to be made: `2D6 + 2, for 8 or more`, and how it comes to that.

    `chance` is exact, and None with nothing to beat. `roll` is None where the game has no dice.
    `sums` says that only the total of the first dice matters, so that a player may type just that.
    `brief` is the roll as a button shows it, where that is shorter than what it `needs`.
    """

    title: str
    needs: str
    reasons: Sequence[str] = ()
    chance: Fraction | None = None
    roll: Callable[[Throw], Outcome] | None = None
    sums: bool = True
    brief: str = ""


class Load(NamedTuple):
    """Grams carried, the most that a rule lets one carry freely, and what the excess does."""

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
    """The keys of facts that a player needs in sight, such as points to spend on a roll."""
    disabling: ClassVar[Sequence[str]] = ()
    """Those of the `states` in which one has no turn in a fight."""
    fatal: ClassVar[Sequence[str]] = ()
    """Those of the `states` in which one is dead."""
    unused_figures: ClassVar[Sequence[str]] = ("piercing", "bursts", "blast", "stun")
    """The keys of gear for which these rules have no use."""
    needs_a_skill: ClassVar[bool] = False
    """Whether a weapon that names no skill cannot be attacked with."""
    damage_example: ClassVar[str] = "2D6+1"
    hurt_by: ClassVar[str] = ""
    """What the number of a wound means. Without it, the game has no rule for wounds."""
    names_its_wounds: ClassVar[bool] = False
    """Whether its `states` say all that there is to say of wounds, and its tracks nothing more."""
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
        """The one that a task has if none is named."""
        return None

    def weapon_difficulty(self, weapon: Item) -> str | None:
        """The same for an attack with this weapon."""
        return self.usual_difficulty()

    def weapon_choices(self, weapon: Item) -> Mapping[str, str]:
        """The option of any variation that the rules pick for an attack with this weapon."""
        return {}

    def idle_controls(self, task: Task) -> Collection[str]:
        """What has no effect on this task: the `difficulty`, an own `target`, or a variation."""
        return ["difficulty"] if isinstance(task.difficulty, int) else []

    def variations(self, task: Task) -> Mapping[str, Variation]:
        """What else can be picked for this task, by id. `with` is the attribute that helps."""
        return {"dice": Variation("The table's dice", {code: code for code in _USUAL_DICE})}

    def check(self, task: Task) -> Check:
        """The roll for a task, with wounds and load counted; or `Refusal`."""
        return self.added_to(read_dice(task.choices["dice"]), task)

    def opposed(self, task: Task) -> Check:
        """One side's roll against another character. It has nothing to reach, but the other's."""
        check = self.check(task._replace(difficulty=self.usual_difficulty()))
        if (usual_roll := check.roll) is None:
            return check

        def roll(throw: Throw) -> Outcome:
            outcome = usual_roll(throw)
            return outcome if outcome.success is None else outcome._replace(success=None, words="")

        return check._replace(needs=check.brief or check.needs, chance=None, roll=roll)

    def scores(self, task: Task) -> Distribution:
        """The chance of each score of that roll. As it stands: one handful of dice, and a sum."""
        roll, watched = self.opposed(task).roll, Watched(fair(Random(0)))
        score = roll(watched).score if roll else 0
        if len(watched.thrown) != 1:
            raise Refusal("this game has no dice for an opposed roll")
        ((dice, faces),) = watched.thrown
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
        return (weapon.gear and weapon.gear.skill) or ""

    def is_shot(self, weapon: Item) -> bool:
        """Whether it strikes from afar. Any other attack is a blow."""
        return bool(weapon.gear and (weapon.gear.ranges or weapon.gear.blast))

    def to_hit(self, weapon: Item, stance: Stance | None = None, metres: int | None = None) -> str:
        """A weapon's roll to hit, with wounds and load counted: `2D6+1`. Nothing, if it has none.

        With a `stance`, it is the roll as things stand in a fight, at so many `metres`.
        """
        if not (skill := self.skill_for(weapon)):
            return ""
        stat = self.stat(skill) or named(self.sheet, skill)
        trait, name = (stat.id, stat.name) if stat else (skill, skill)
        task = Task(trait, name, self.weapon_difficulty(weapon), weapon=weapon)
        choices = usual_choices(self.variations(task), self.weapon_choices(weapon))
        try:
            check = self.check(task._replace(choices=choices, stance=stance or AT_EASE))
        except BadInput:
            return ""
        return check.brief or check.needs

    def damage(self, weapon: Item, attack: Outcome | None = None) -> Check:
        """A weapon's damage, after an attack or by itself. Its outcome has the `hit`."""
        dice, title = damage_dice(weapon), f"{weapon.name}: damage"

        def roll(throw: Throw) -> Outcome:
            faces = throw(dice)
            working = [(str(dice), sum(faces)), *[(weapon.name, dice.plus)] * bool(dice.plus)]
            return Outcome(title, faces, working, hit=Hit(max(total(working), 0), dice=faces))

        return Check(title, dice.code, roll=roll)

    def gear_fault(self, gear: Gear) -> str:
        """Which of its figures cannot work under these rules, and why; or nothing."""
        if gear.dice is None and any(map(str.isdigit, gear.damage)):
            return (
                f"damage is dice such as {self.damage_example}, or words alone, not {gear.damage!r}"
            )
        if gear.piercing and not gear.pierces:
            return f"piercing is the armour that it ignores, such as 2, not {gear.piercing!r}"
        return ""

    def tracks(self) -> Sequence[Track]:
        """What wounds wear down, each with what is left of it."""
        return ()

    def wounds_of(self, lost: Mapping[str, int], states: Sequence[str]) -> Wounds:
        """The marks of one who has lost so much from each of the `tracks`, by its name.

        `states` may name others that the tracks do not show, such as a stun.
        """
        return {key: lost[name] for key, name in self.places().items() if name in lost}

    def states(self) -> Sequence[str]:
        """The conditions that follow from wounds and load."""
        return ()

    def is_out(self) -> bool:
        """Whether the turn passes it by."""
        return self.is_dead() or any(each in self.disabling for each in self.states())

    def is_dead(self) -> bool:
        """Whether its death is recorded, or its wounds have killed it."""
        return self.sheet.fate == "dead" or self.sheet.killed

    def penalties(self) -> Sequence[str]:
        """What wounds and load do to rolls now, in words."""
        return ()

    def places(self) -> Mapping[str, str]:
        """Where a wound can land, by id, if that can be said."""
        return {}

    def resist(self, hit: Hit, throw: Throw) -> tuple[Hit, str]:
        """What gets through this character's armour and toughness, and how that came about."""
        return hit, ""

    def hurt(self, amount: int, where: str, throw: Throw) -> Change:
        """Takes damage that has got through, at one of `places` or where the rules say."""
        raise Refusal("this game has no rule for wounds; use a counter or a condition")

    def heal(self, amount: int | None, where: str) -> Change:
        """Heals so much, or with None everything."""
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
        """What puts it in order in a fight, highest first. A fixed one throws no dice."""
        return None

    def phases(self) -> int:
        """How many times a round counts down, where one acts in each phase up to initiative."""
        return 1

    def end_round(self) -> Change:
        """Lets what lasts a round wear off."""
        return Change(self.state)

    def bleed(self, throw: Throw) -> Change:
        """What a mortal wound does at the end of each round."""
        return Change(self.state)

    def end_fight(self) -> Change:
        """Ends what lasts no longer than a fight, such as a stun."""
        return Change(self.state)

    def best_armour(self) -> tuple[Item, Gear] | None:
        """The best that is carried."""
        worn = [(item, gear) for item, gear in self.carried() if gear.armour]
        return max(worn, key=lambda each: each[1].armour, default=None)

    def natural_armour(self) -> list[tuple[Item, Gear]]:
        """That of its species or its kind, if it has any."""
        abilities = self.sheet.listed(SPECIAL_ABILITIES)
        return [(item, item.gear) for item in abilities if item.gear and item.gear.armour]

    def armour(self) -> list[tuple[Item, Gear]]:
        """All that counts against a hit. Ruling: natural armour adds to the best that is worn."""
        best = self.best_armour()
        return [best, *self.natural_armour()] if best else self.natural_armour()

    def load(self) -> Load:
        """What is carried."""
        return Load(sum(gear.grams * item.quantity for item, gear in self.carried()))

    def marked(self) -> Sheet:
        """The sheet, with its tracks and conditions as they stand."""
        tracks, conditions = self.tracks(), self.states()
        self.sheet.killed = any(each in self.fatal for each in conditions)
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
        """The pack's counters, then the table's own."""
        for key, counter in self.pack.extras.counters.items():
            start = counter.start
            if isinstance(start, str):
                start = stat.rating if (stat := named(self.sheet, start)) else 0
            yield Track(
                counter.name, self.record.counters.get(key, start), counter.most, counter=key
            )
        for name, now in self.record.counters.items():
            if name not in self.pack.extras.counters:
                yield Track(name, now, None, counter=name)

    def number(self, key: str, default: int = 0) -> int:
        """One of the marks for wounds. If it was edited into no number, it is the default."""
        return mark_in(self.state, key, default)

    def with_numbers(self, numbers: Mapping[str, int]) -> Wounds:
        """The wounds with these marks. Zero leaves no trace."""
        return with_marks(self.state, numbers)

    @cached_property
    def equipment(self) -> Equipment:
        """All that it holds, with the state of each thing."""
        return Equipment(self.sheet, self.pack, self.record)

    def carried(self) -> Iterator[tuple[Item, Gear]]:
        """The equipment that has figures and has not been put down."""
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
            rating = (
                stat.value if (stat := self.stat(task.trait)) and isinstance(stat.value, int) else 0
            )
        parts = [(task.name, rating), *[("modifier", task.modifier)] * bool(task.modifier)]
        dice, target = dice._replace(plus=dice.plus + total(parts)), task.difficulty
        goal = target if isinstance(target, int) else None

        def roll(throw: Throw) -> Outcome:
            faces = throw(dice)
            working = [(str(dice), dice.total(faces) - total(parts)), *parts]
            return Outcome(
                task.name, faces, working, None if goal is None else total(working) >= goal
            )

        needs = dice.code + f", for {goal} or more" * (goal is not None)
        reasons = signed(parts)
        return Check(
            task.name, needs, reasons, None if goal is None else at_least(dice, goal), roll
        )


_USUAL_DICE = ("2D6", "1D6", "3D6", "1D10", "2D10", "1D20", "1D100")


def usual_choices(variations: Mapping[str, Variation], given: Mapping[str, str]) -> dict[str, str]:
    """An option of each variation: the one that is given, or else its first."""
    return {key: given.get(key) or next(iter(each.options)) for key, each in variations.items()}


def damage_dice(weapon: Item) -> Dice:
    """The dice of a weapon's damage, or `Refusal`."""
    if weapon.gear is None or weapon.gear.dice is None:
        raise Refusal("has no dice for its damage, such as 2D6+1", weapon.name)
    return weapon.gear.dice


def signed(parts: Iterable[Part]) -> list[str]:
    """What is added to a roll, each as `Sword +2`."""
    return [f"{source} {amount:+}" for source, amount in parts]


def named(sheet: Sheet, name: str) -> Stat | None:
    """The attribute, skill or fact that a pack calls so, if the sheet has it."""
    wanted = fold(name)
    return next(
        (s for s in sheet.stats() if wanted in (fold(s.key), fold(s.name), fold(s.id))), None
    )


def fair(rng: Random | None = None) -> Throw:
    """Throws fair dice."""
    source = rng or Random()
    return lambda dice: dice.roll(source)


class Watched:
    """A `Throw` that keeps what another gives, in `thrown`."""

    def __init__(self, throw: Throw) -> None:
        self._throw = throw
        self.thrown: list[tuple[Dice, Faces]] = []

    def __call__(self, dice: Dice) -> Faces:
        faces = self._throw(dice)
        self.thrown.append((dice, faces))
        return faces


class RealDice:
    """A `Throw` that gives exactly the faces that were typed, in order; or with none, fair ones.

    With `sums`, one number may stand for the total of the first dice.
    """

    def __init__(self, typed: str, sums: bool = False, rng: Random | None = None) -> None:
        self._typed = split_faces(typed) if typed.strip() else []
        if len(self._typed) > 2 * limits.DICE:
            raise BadInput(f"a roll has at most {2 * limits.DICE} dice")
        self._left, self._sums, self._fair = (
            list(self._typed),
            sums and could_be_a_total(typed),
            fair(rng),
        )

    def __call__(self, dice: Dice) -> Faces:
        if not self._typed:
            return self._fair(dice)
        is_a_total = self._sums and len(self._left) == len(self._typed) == 1
        if len(self._left) < dice.number and not is_a_total:
            lacking = dice.number - len(self._left)
            raise BadInput(f"type a face for each die: {lacking} more of {dice}")
        taken, self._left = self._left[: dice.number], self._left[dice.number :]
        return dice.read(" ".join(taken)) if taken else ()

    def require_all_used(self) -> None:
        """Refuses faces that the roll had no dice for."""
        if self._left:
            typed = len(self._typed)
            raise BadInput(f"that is {typed} dice, and this roll takes {typed - len(self._left)}")


def rolled(
    roll: Callable[[Throw], Outcome], typed: str, sums: bool, rng: Random | None = None
) -> Outcome:
    """A roll's outcome: with fair dice, or with exactly the real ones that were typed."""
    dice = RealDice(typed, sums, rng)
    outcome = roll(dice)
    dice.require_all_used()
    return outcome
