"""The attribute scale: how a level compares with the average, and what that means in pounds."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core.sheet import Stat

END = 20


class Load(NamedTuple):
    """A weight that an attribute scales."""

    label: str
    attribute: str
    average: int


LOADS = {
    "weight_lb": Load("Weight", "size", 150),
    "carry_lb": Load("Carry", "strength", 75),
    "lift_lb": Load("Lift", "strength", 150),
}
PACES = {"walk": (2, 4), "sprint": (5, 10)}
"""Yards a second and miles an hour, at Speed +0."""


def ratio(level: int) -> Fraction | None:
    """The ratio to the average. From +20 it is infinite, which is None."""
    if level >= END:
        return None
    return Fraction(max(END + level, 0), END) ** 4 if level < 0 else Fraction(END, END - level) ** 4


@lru_cache(maxsize=256)
def load(key: str, level: int) -> Stat:
    """One of `LOADS`, to the nearest pound, at this level of its attribute."""
    label, attribute, average = LOADS[key]
    times = ratio(level)
    if times is None:
        return Stat(key, "infinite", label=label)
    pounds = round(average * times)
    scaled = [(f"{attribute.title()} {level:+}", pounds - average)] if level else []
    return Stat(key, pounds, (("average", average), *scaled), label, "{} lb")


@lru_cache(maxsize=256)
def pace(key: str, speed: int) -> Stat:
    """One of `PACES`, to a tenth, at this Speed."""
    times = ratio(speed)
    if times is None:
        return Stat(key, "infinite", label=key.title())
    yards, miles = (_tenths(average * times) for average in PACES[key])
    return Stat(key, f"{yards} yd/s ({miles} mph)", label=key.title())


def _tenths(number: Fraction) -> str:
    whole, tenths = divmod(round(number * 10), 10)
    return f"{whole:,}.{tenths}" if tenths else f"{whole:,}"
