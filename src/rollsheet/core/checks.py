"""The steps of a roll in play, as records.

A player names a `Task`. The game's `Play.check` turns it into a `Check`, which can be shown before
it is rolled. Rolling that gives an `Outcome`, which may offer `Sequel`s, such as damage.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from rollsheet.core.character import Entry
from rollsheet.core.dice import Faces
from rollsheet.core.sheet import Item, Part, total
from rollsheet.core.stance import DEFAULT_STANCE, Stance
from rollsheet.core.throws import RealDice, Throw


class Task(NamedTuple):
    """What a player wants to roll: a trait, by its id and its name, perhaps with a weapon.

    `difficulty` is one of the game's, or a number, or None for the usual one. `choices` holds a
    value for each of the task's `Variation`s. `stance` is the character's situation in a fight.
    """

    trait: str
    name: str
    difficulty: str | int | None = None
    modifier: int = 0
    weapon: Item | None = None
    choices: Mapping[str, str] = {}
    stance: Stance = DEFAULT_STANCE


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
    """A roll that can follow another, such as its damage.

    `entry` is the ledger entry for what it costs, if anything. Only the referee can take one that
    `is_a_ruling`.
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
        """The sum of the working."""
        return total(self.working)


class Check(NamedTuple):
    """A roll that is ready to be made.

    `needs` states it, as in `2D6+2, for 8 or more`, and `reasons` explain its modifiers. `brief` is
    a shorter form for a button, if there is one. `chance` is exact, or None if there is nothing to
    beat. `roll` is None if the game has no dice. `sums` says that only the total of the first dice
    matters, so a player may type just that.
    """

    title: str
    needs: str
    reasons: Sequence[str] = ()
    chance: Fraction | None = None
    roll: Callable[[Throw], Outcome] | None = None
    sums: bool = True
    brief: str = ""


def usual_choices(variations: Mapping[str, Variation], given: Mapping[str, str]) -> dict[str, str]:
    """An option of each variation: the one that is given, or else its first."""
    return {key: given.get(key) or next(iter(each.options)) for key, each in variations.items()}


def signed(parts: Iterable[Part]) -> list[str]:
    """What is added to a roll, each as `Sword +2`."""
    return [f"{source} {amount:+}" for source, amount in parts]


def rolled(
    roll: Callable[[Throw], Outcome], typed: str, sums: bool, rng: Random | None = None
) -> Outcome:
    """Makes a roll with the real dice that were typed, or with fair dice if none were."""
    dice = RealDice(typed, sums, rng)
    outcome = roll(dice)
    dice.require_all_used()
    return outcome
