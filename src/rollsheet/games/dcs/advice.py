"""The chance of each quality of result: ability + 1D10."""

from fractions import Fraction
from functools import lru_cache

from rollsheet.core.dice import D10
from rollsheet.core.odds import chance
from rollsheet.core.questions import Advice

QUALITIES = {
    "very good": 21,
    "good": 18,
    "reasonable": 14,
    "mediocre": 11,
    "poor": 9,
    "very poor": 5,
}
"""The least total for each. Anything lower is appalling."""


def quality(roll: int) -> str:
    """How well a total does."""
    return next((name for name, least in QUALITIES.items() if roll >= least), "appalling")


@lru_cache(maxsize=256)
def results(score: int) -> Advice:
    """The chance of each quality that this score can give, worst first."""
    possible = dict.fromkeys(quality(score + face) for face in range(1, D10.sides + 1))
    return Advice(f"{score} + 1D10", [(name, _chance(score, name)) for name in possible])


def _chance(score: int, name: str) -> Fraction:
    return chance(D10, lambda face: quality(score + face) == name)
