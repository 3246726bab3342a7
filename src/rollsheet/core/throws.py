"""Where the faces of dice come from: chance, or real dice that a player rolled and typed in."""

from collections.abc import Callable
from random import Random

from rollsheet.core import limits
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.errors import BadInput
from rollsheet.core.words import could_be_a_total, split_faces

Throw = Callable[[Dice], Faces]
"""A function that gives the faces of some dice. The rules take one, and never roll by
themselves."""


def fair(rng: Random | None = None) -> Throw:
    """A `Throw` of fair dice."""
    source = rng or Random()
    return lambda dice: dice.roll(source)


class RecordingThrow:
    """A `Throw` that passes on another's faces, and records them in `thrown`."""

    def __init__(self, throw: Throw) -> None:
        self._throw = throw
        self.thrown: list[tuple[Dice, Faces]] = []

    def __call__(self, dice: Dice) -> Faces:
        faces = self._throw(dice)
        self.thrown.append((dice, faces))
        return faces


class RealDice:
    """A `Throw` that gives the typed faces, in order. If none were typed, it throws fair dice.

    With `sums`, one number may stand for the total of the first dice.

    >>> throw = RealDice("3 5 2")
    >>> throw(Dice(2)), throw(Dice(1))
    ((3, 5), (2,))
    """

    def __init__(self, typed: str, sums: bool = False, rng: Random | None = None) -> None:
        self._typed = split_faces(typed) if typed.strip() else []
        if len(self._typed) > 2 * limits.DICE:
            raise BadInput(f"a roll has at most {2 * limits.DICE} dice")
        self._left = list(self._typed)
        self._sums = sums and could_be_a_total(typed)
        self._fair = fair(rng)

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
