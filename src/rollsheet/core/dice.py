"""Dice to roll, and die codes such as `3D+1`, which are counted in pips."""

import re
from math import floor
from random import Random
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.words import could_be_a_total, counted, plain, split_faces

PIPS_PER_DIE = 3

Faces = tuple[int, ...]


class Dice(NamedTuple):
    """Some like dice, and a modifier. Faces that add up to less than `least` are rolled again.

    Where a player gave only the total of several real dice, that one number stands for the faces.

    >>> dice = Dice(2, plus=-2)
    >>> dice.code, dice.total((4, 6))
    ('2D6-2', 8)
    """

    number: int
    sides: int = 6
    least: int = 0
    plus: int = 0

    def __str__(self) -> str:
        return f"{self.number}D{self.sides}"

    def roll(self, rng: Random) -> Faces:
        """Fair faces. Only `Random.random` is used: its sequence is the same in every Python."""
        # Nearly every roll is of one die or two, so those are spared the loop.
        if self is D6:
            return (floor(rng.random() * 6.0) + 1,)
        if self is TWO_D6:
            return floor(rng.random() * 6.0) + 1, floor(rng.random() * 6.0) + 1
        random, number, sides = rng.random, self.number, self.sides
        if number == 1 and not self.least:
            return (floor(random() * sides) + 1,)
        while True:
            faces = tuple([floor(random() * sides) + 1 for _ in range(number)])
            if sum(faces) >= self.least:
                return faces

    @property
    def code(self) -> str:
        """`2D6-2`."""
        return f"{self}{self.plus:+}" if self.plus else str(self)

    def total(self, faces: Faces) -> int:
        """What these faces come to."""
        return sum(faces) + self.plus

    def shown(self, faces: Faces) -> str:
        """`[4] [6] = 10`, or with a modifier `[4] [6] - 2 = 8`."""
        each = " ".join(f"[{face}]" for face in faces)
        if self.plus:
            each += f" {'-' if self.plus < 0 else '+'} {abs(self.plus)}"
        return f"{each} = {self.total(faces)}" if len(faces) > 1 or self.plus else each

    def objection(self, faces: Faces) -> str:
        """Why these faces are no roll of these dice, or nothing."""
        if len(faces) == 1 < self.number:
            if not self.number <= faces[0] <= self.number * self.sides:
                return f"{self} totals {self.number} to {self.number * self.sides}, not {faces[0]}"
        elif len(faces) != self.number:
            return f"{self} shows {counted(self.number, 'face')}, not {len(faces)}"
        elif wrong := [face for face in faces if not 1 <= face <= self.sides]:
            return f"a D{self.sides} shows 1 to {self.sides}, not {wrong[0]}"
        if sum(faces) < self.least:
            return f"a total under {self.least} is rolled again"
        return ""

    def read(self, typed: str) -> Faces:
        """Real dice as typed: `3 5`, `3,5` or `3+5`, or their total. A D10's 0 is its 10."""
        words = split_faces(typed)
        if not all(re.fullmatch(r"[0-9]{1,4}", word) for word in words):
            raise BadInput(f"type the face of each die of {self} with spaces between, or the total")
        if len(words) == 1 < self.number and not could_be_a_total(typed):
            raise BadInput(f"that is one face, and {self} has {self.number} dice")
        ten = self.sides == 10 and len(words) == self.number
        faces = tuple(10 if ten and not int(word) else int(word) for word in words)
        if objection := self.objection(faces):
            raise BadInput(objection)
        return faces


D6 = Dice(1)
TWO_D6 = Dice(2)
D10 = Dice(1, 10)


def read_dice(typed: str) -> Dice:
    """Ordinary dice, however they are typed: `1D20`, `d10`, `2D-1`, `2d6+3`."""
    text = "".join(plain(typed).upper().split())
    found = re.fullmatch(r"([0-9]{0,9})D([0-9]{0,9})([+-][0-9]{1,9})?", text)
    if not found or text == "D":
        raise BadInput(f"expected dice such as 2D6+1 or 1D20, not {typed[:60]!r}")
    dice = Dice(int(found[1] or 1), int(found[2] or 6), plus=int(found[3] or 0))
    if (
        dice.number > limits.DICE
        or not 2 <= dice.sides <= limits.SIDES
        or abs(dice.plus) > limits.LEVEL
    ):
        raise BadInput(
            f"a roll has at most {limits.DICE} dice of 2 to {limits.SIDES} sides, "
            f"and adds at most {limits.LEVEL:,}"
        )
    return dice


def die_code(pips: int) -> str:
    """`10` gives `3D+1`, and `2` gives `0D+2`."""
    dice, extra = divmod(abs(pips), PIPS_PER_DIE)
    code = f"{dice}D+{extra}" if extra else f"{dice}D"
    if pips >= 0:
        return code
    return f"-({code})" if extra else f"-{code}"


def read_die_code(typed: str) -> int:
    """The pips in `3D+1`, however it is typed: `3d+1`, `3D + 1`, `3d6+1`."""
    found = re.fullmatch(r"([0-9]{1,9})D6?(?:\+([0-9]{1,9}))?", "".join(typed.upper().split()))
    if not found:
        raise BadInput(f"expected a die code such as 3D+1, not {typed[:60]!r}")
    dice, extra = int(found[1]), int(found[2] or 0)
    if extra >= PIPS_PER_DIE:
        raise BadInput(f"a die code adds at most +2; {typed!r} needs another die")
    return dice * PIPS_PER_DIE + extra
