"""A character at the table: rolls, wounds, and the other things that change in a night.

What changes is a small map on the character. It locks nothing and alters no figure.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import ClassVar, Generic, NamedTuple, TypeVar

from rollsheet.core import limits
from rollsheet.core.character import Entry
from rollsheet.core.dice import Dice, Faces, read_dice
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.names import fold
from rollsheet.core.odds import at_least
from rollsheet.core.pack import Gear, Pack
from rollsheet.core.sheet import EQUIPMENT, Item, Part, Sheet, Stat, Track, total
from rollsheet.core.words import split_faces

Draft = TypeVar("Draft")
State = Mapping[str, int | str]
Throw = Callable[[Dice], Faces]
"""Gives the faces of some dice: fair ones, or those that a player typed."""

CONDITION, COUNTER, USED = "condition:", "counter:", "used:"
FIRED, STOWED, SPENT = "fired:", "stowed:", "spent:"
"""How the state's keys start: before a name, a trait's id, or an item's key. A game's own keys,
for wounds, start with `WOUND`."""
WOUND = "wound:"
OWN_MARKS = (CONDITION, COUNTER)


class Task(NamedTuple):
    """What a player wants to roll: a trait by its id and path, perhaps with a weapon.

    `difficulty` is one of the game's, or a number, or None for the usual one. `choices` holds a
    value for each of the task's `Variation`s.
    """

    trait: str
    name: str
    difficulty: str | int | None = None
    modifier: int = 0
    weapon: Item | None = None
    choices: Mapping[str, str] = {}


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
    """What can follow a roll, such as its damage. `entry` is what it costs, if anything."""

    label: str
    roll: Callable[[Throw], "Outcome"]
    entry: Entry | None = None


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

    @property
    def total(self) -> int:
        """What it came to."""
        return total(self.working)


class Check(NamedTuple):
    """A roll that is ready to be made: `2D6 + 2, for 8 or more`, and how it comes to that.

    `chance` is exact, and None with nothing to beat. `roll` is None where the game has no dice.
    `sums` says that only the total of the first dice matters, so that a player may type just that.
    """

    title: str
    needs: str
    reasons: Sequence[str] = ()
    chance: Fraction | None = None
    roll: Callable[[Throw], Outcome] | None = None
    sums: bool = True


class Load(NamedTuple):
    """Grams carried, the most that a rule lets one carry freely, and what the excess does."""

    carried: int
    free: int | None = None
    state: str = ""


class Change(NamedTuple):
    """The state after a wound, healing or a round, and what happened in words."""

    state: State
    words: str = ""


class Play(Generic[Draft]):
    """The rules at the table. As it stands it invents none; a game overrides those that it has.

    Take numbers from `sheet`, which is right even while a change of rules waits. `tracks` and
    `states` run for every sheet, a draft's too, so they must be quick and must never raise.
    """

    spendable: ClassVar[Sequence[str]] = ()
    """The titles of listings whose items can be used up."""
    at_hand: ClassVar[Sequence[str]] = ()
    """The keys of facts that a player needs in sight, such as points to spend on a roll."""
    disabling: ClassVar[Sequence[str]] = ()
    """Those of the `states` in which one has no turn in a fight."""
    hurt_by: ClassVar[str] = ""
    """What the number of a wound means. Without it, the game has no rule for wounds."""

    def __init__(self, draft: Draft, sheet: Sheet, state: State, pack: Pack) -> None:
        self.draft, self.sheet, self.state, self.pack = draft, sheet, state, pack

    def difficulties(self) -> Mapping[str, str]:
        """The name of each difficulty, by id, easiest first."""
        return {}

    def usual_difficulty(self) -> str | None:
        """The one that a task has if none is named."""
        return None

    def variations(self, task: Task) -> Mapping[str, Variation]:
        """What else can be picked for this task, by id. `with` is the attribute that helps."""
        return {"dice": Variation("The table's dice", {code: code for code in _USUAL_DICE})}

    def check(self, task: Task) -> Check:
        """The roll for a task, with wounds and load counted; or `Refusal`."""
        return self.added_to(read_dice(task.choices["dice"]), task)

    def uses(self, task: Task) -> Sequence[str]:
        """The ids of the skills that rolling a task marks as used."""
        return [skill.id for skill in self.sheet.skills if skill.id == task.trait]

    def skill_for(self, weapon: Item) -> str:
        """The id or name of the trait that a weapon is used with, if it has one."""
        return (weapon.gear and weapon.gear.skill) or ""

    def damage(self, weapon: Item, attack: Outcome | None = None) -> Check:
        """A weapon's damage, after an attack or by itself. Its outcome has the `hit`."""
        dice, title = read_dice(weapon.gear.damage if weapon.gear else ""), f"{weapon.name}: damage"

        def roll(throw: Throw) -> Outcome:
            faces = throw(dice)
            working = [(str(dice), sum(faces)), *[(weapon.name, dice.plus)] * bool(dice.plus)]
            return Outcome(title, faces, working, hit=Hit(max(total(working), 0), dice=faces))

        return Check(title, dice.code, roll=roll)

    def tracks(self) -> Sequence[Track]:
        """What wounds wear down, each with what is left of it."""
        return ()

    def states(self) -> Sequence[str]:
        """The conditions that follow from wounds and load."""
        return ()

    def is_out(self) -> bool:
        """Whether the turn passes it by."""
        return self.sheet.fate == "dead" or any(each in self.disabling for each in self.states())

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

    def initiative(self) -> Check | None:
        """What puts it in order in a fight, highest first. A fixed one throws no dice."""
        return None

    def phases(self) -> int:
        """How many times a round counts down, where one acts in each phase up to initiative."""
        return 1

    def end_round(self) -> Change:
        """Lets what lasts a round wear off."""
        return Change(self.state)

    def load(self) -> Load:
        """What is carried."""
        return Load(sum(gear.grams * item.quantity for item, gear in self.carried()))

    def marked(self) -> Sheet:
        """The sheet, with its tracks and conditions as they stand."""
        tracks, conditions = self.tracks(), self.states()
        if self.state or self.pack.extras.counters:
            tracks = [*tracks, *self.counters()]
            conditions = list(dict.fromkeys([*conditions, *self.marks(CONDITION)]))
        self.sheet.tracks, self.sheet.conditions = tracks, conditions
        return self.sheet

    def counters(self) -> Iterator[Track]:
        """The pack's counters, then the table's own."""
        for key, counter in self.pack.extras.counters.items():
            start = counter.start
            if isinstance(start, str):
                start = stat.rating if (stat := named(self.sheet, start)) else 0
            yield Track(counter.name, self.number(COUNTER + key, start), counter.most, counter=key)
        for name in self.marks(COUNTER):
            if name not in self.pack.extras.counters:
                yield Track(name, self.number(COUNTER + name), None, counter=name)

    def marks(self, kind: str) -> list[str]:
        """The rest of each key of the state that starts so."""
        return [key.removeprefix(kind) for key in self.state if key.startswith(kind)]

    def number(self, key: str, default: int = 0) -> int:
        """A number of the state. One that was edited into anything else counts as the default."""
        value = self.state.get(key)
        return value if isinstance(value, int) and value >= 0 else default

    def with_numbers(self, numbers: Mapping[str, int]) -> State:
        """The state with these numbers. Zero leaves no trace."""
        return {k: v for k, v in {**self.state, **numbers}.items() if k not in numbers or v}

    def carried(self) -> Iterator[tuple[Item, Gear]]:
        """The equipment that has figures and has not been put down."""
        for item in self.sheet.listed(EQUIPMENT):
            if item.gear and STOWED + item.key not in self.state:
                yield item, item.gear

    def weapons(self) -> list[Item]:
        """The equipment that does damage."""
        return [item for item in self.sheet.listed(EQUIPMENT) if item.gear and item.gear.damage]

    def rounds_left(self, item: Item) -> int | None:
        """What a weapon can still fire, if it has rounds."""
        rounds = item.gear.rounds if item.gear else 0
        return max(rounds - self.number(FIRED + item.key), 0) if rounds else None

    def stat(self, trait: str) -> Stat | None:
        """The attribute, skill or fact with this id, if the sheet has it."""
        return self.sheet.trait(trait)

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


def rolled(
    roll: Callable[[Throw], Outcome], typed: str, sums: bool, rng: Random | None = None
) -> Outcome:
    """A roll's outcome: with fair dice, or with exactly the real ones that were typed, in order."""
    if not typed.strip():
        return roll(fair(rng))
    if len(words := split_faces(typed)) > 2 * limits.DICE:
        raise BadInput(f"a roll has at most {2 * limits.DICE} dice")
    left = list(words)

    def throw(dice: Dice) -> Faces:
        if len(left) < dice.number and not (sums and len(left) == len(words) == 1):
            raise BadInput(f"type a face for each die: {dice.number - len(left)} more of {dice}")
        taken, left[:] = left[: dice.number], left[dice.number :]
        return dice.read(" ".join(taken)) if taken else ()

    outcome = roll(throw)
    if left:
        raise BadInput(f"that is {len(words)} dice, and this roll takes {len(words) - len(left)}")
    return outcome
