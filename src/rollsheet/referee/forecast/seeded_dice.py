"""The dice of a forecast, and the other things that are left to chance."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from random import Random
from typing import TypeVar

from rollsheet.core.dice import Dice, Faces
from rollsheet.core.throws import Throw

Thing = TypeVar("Thing")

_MOST_OUTCOMES = 50_000
_FIGHTS_PER_SEED = 2**32


class SeededDice:
    """Random numbers for a forecast. A seed and a fight's number always give the same rolls."""

    def __init__(self, seed: int | str) -> None:
        self._rng = Random(str(seed))
        self._first = int(self._rng.random() * 2**53) * _FIGHTS_PER_SEED
        self.random = self._rng.random
        self.throw = _quick_dice(self._rng)

    def start(self, number: int) -> None:
        """Goes to the start of the fight with this number."""
        self._rng.seed(self._first + number)

    def pick(self, things: Sequence[Thing]) -> Thing:
        """One of the things, at random."""
        return things[int(self.random() * len(things))]

    def shuffled(self, things: Sequence[Thing]) -> list[Thing]:
        """The things in a random order."""
        random = self.random
        return sorted(things, key=lambda _: random())


def _quick_dice(rng: Random) -> Throw:
    """A function that throws fair dice quickly.

    For a small pool it lists every way that the dice can fall, and picks one with a single random
    number. A large pool is rolled die by die.
    """
    random = rng.random
    listed: dict[Dice, Sequence[Faces]] = {}

    def throw(dice: Dice) -> Faces:
        try:
            ways = listed[dice]
        except KeyError:
            if dice.least or dice.sides**dice.number > _MOST_OUTCOMES:
                return dice.roll(rng)
            ways = listed[dice] = _every_way(dice.number, dice.sides)
        return ways[int(random() * len(ways))]

    return throw


@cache
def _every_way(number: int, sides: int) -> Sequence[Faces]:
    return list(product(range(1, sides + 1), repeat=number))
