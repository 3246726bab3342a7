"""Which faces to offer for real dice. A roll does not list its dice, so it is tried out."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from random import Random

from rollsheet.core.dice import Dice, Faces
from rollsheet.core.errors import BadInput
from rollsheet.core.play import Hit
from rollsheet.core.throws import Throw
from rollsheet.editor.turns import Participant


def most_sides(rolls: Iterable[Callable[[Throw], object]]) -> int:
    """The sides of the largest die that any of these throws, or 0 if none throws one."""
    sides, rng = [0], Random(0)

    def throw(dice: Dice) -> Faces:
        sides.append(dice.sides)
        return dice.roll(rng)

    for roll in rolls:
        # The real roll will say why it cannot be made.
        with suppress(BadInput):
            roll(throw)
    return max(sides)


def sides_to_resist(hit: Hit, fighters: Iterable[Participant]) -> int:
    """The sides of the largest die that any of these combatants would roll to resist a hit."""
    return most_sides(partial(each.opened.play().resist, hit) for each in fighters if each.opened)
