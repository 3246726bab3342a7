"""The attribute scale: how a level compares with the average, and the weights and paces it sets."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core.sheet import Stat

END = 20
POUNDS = "{} lb"
YARDS_A_MINUTE = "{} yd/min"
"""A pace in yards a second would not be a whole number, and so could not be required."""


class ScaledValue(NamedTuple):
    """A weight or a pace that an attribute scales, with its value at +0."""

    label: str
    attribute: str
    average: int
    unit: str
    mph: int = 0


SCALED_VALUES = {
    "weight_lb": ScaledValue("Weight", "size", 150, POUNDS),
    "carry_lb": ScaledValue("Carry", "strength", 75, POUNDS),
    "lift_lb": ScaledValue("Lift", "strength", 150, POUNDS),
    "walk": ScaledValue("Walk", "speed", 2 * 60, YARDS_A_MINUTE, mph=4),
    "sprint": ScaledValue("Sprint", "speed", 5 * 60, YARDS_A_MINUTE, mph=10),
}


def ratio(level: int) -> Fraction | None:
    """The ratio to the average. From +20 it is infinite, which is None."""
    if level >= END:
        return None
    return Fraction(max(END + level, 0), END) ** 4 if level < 0 else Fraction(END, END - level) ** 4


@lru_cache(maxsize=256)
def scaled_value(key: str, level: int) -> Stat:
    """One of `SCALED_VALUES`, to the nearest whole number, at this level of its attribute."""
    label, attribute, average, unit, mph = SCALED_VALUES[key]
    times = ratio(level)
    if times is None:
        return Stat(key, "infinite", label=label)
    value = round(average * times)
    scaled = [(f"{attribute.title()} {level:+}", value - average)] if level else []
    note = f"{_tenths(average * times / 60)} yd/s, {_tenths(mph * times)} mph" if mph else ""
    return Stat(key, value, (("average", average), *scaled), label, unit, note=note)


def _tenths(number: Fraction) -> str:
    whole, tenths = divmod(round(number * 10), 10)
    return f"{whole:,}.{tenths}" if tenths else f"{whole:,}"
