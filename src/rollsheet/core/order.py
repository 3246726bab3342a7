"""What a referee orders: answers fixed by `--set`, and requirements on the finished sheet."""

import operator
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from rollsheet.core import limits
from rollsheet.core.character import Answer
from rollsheet.core.names import fold, match_trait
from rollsheet.core.sheet import Sheet, Stat, show

COMPARISONS: Mapping[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}


class Setting(NamedTuple):
    """Something that `--set` takes.

    `values` is a mapping of id to name, a range of numbers, or None for free text. `answers`
    turns the value into the answers it fixes, and may raise `BadInput`. `measure` makes it a
    requirement that this measure equals it. With neither, it is only for the policy to read.
    """

    blurb: str
    values: Mapping[str, str] | range | None = None
    answers: Callable[[Any], Mapping[str, Answer]] | None = None
    measure: str = ""


class Measure(NamedTuple):
    """An attribute, skill or fact that can be required or sampled, by its key on the sheet.

    No character under these rules is below `low` or above `high`. A fact in words lists them in
    `words` (id to name as on the sheet), or leaves that empty to take any. `absent` is its value
    on a sheet that lacks it: none at all, zero, or that of the nearest step up its path.
    """

    key: str
    kind: Literal["attribute", "skill", "fact"]
    unit: str = ""
    low: int | None = None
    high: int | None = None
    words: Mapping[str, str] | None = None
    absent: Literal["none", "zero", "parent"] = "none"

    def of(self, sheet: Sheet) -> int | str | None:
        """Its value on this sheet."""
        return self.among(sheet.stat)

    def among(self, stat_of: Callable[[str], Stat | None]) -> int | str | None:
        """Its value, given a way to find a sheet's stats by key."""
        key = self.key
        while (stat := stat_of(key)) is None and self.absent == "parent" and "/" in key:
            key = key.rpartition("/")[0]
        if stat:
            return stat.value
        return None if self.absent == "none" else 0


def match_measure(name: str, known: Mapping[str, Measure]) -> Measure:
    """The measure with this name, last step of a path or abbreviation (`Edu`); or `BadInput`."""
    attributes = {key: key for key, each in known.items() if each.kind == "attribute"}
    return known[match_trait(name, {k: k for k in known}, attributes, "attribute, skill or fact")]


class Requirement(NamedTuple):
    """A measure, a comparison and a value. `>` and `<` arrive here as `>=` and `<=`."""

    measure: Measure
    comparison: str
    value: int | str

    def __str__(self) -> str:
        value = show(self.value, self.measure.unit)
        return f"{self.measure.key}{self.comparison}{value}"

    def allows(self, value: int | str | None) -> bool:
        """Whether this value meets it. Having no value at all is less than any number."""
        if isinstance(self.value, str):
            return (fold(str(value)) == fold(self.value)) == (self.comparison == "=")
        if not isinstance(value, int):
            return self.comparison in ("<=", "!=")
        return COMPARISONS[self.comparison](value, self.value)


class Allowed(NamedTuple):
    """The numbers that some requirements allow."""

    low: int = -limits.NUMBER
    high: int = limits.NUMBER
    barred: frozenset[int] = frozenset()

    @classmethod
    def by(cls, requirement: Requirement) -> "Allowed":
        """What one requirement on a number allows."""
        value = int(requirement.value)
        if requirement.comparison == "!=":
            return cls(barred=frozenset([value]))
        if requirement.comparison == ">=":
            return cls(low=value)
        if requirement.comparison == "<=":
            return cls(high=value)
        return cls(value, value)

    def __and__(self, other: "Allowed") -> "Allowed":
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Allowed(low, high, self.barred | other.barred)

    def allows(self, number: int) -> bool:
        """Whether this number is allowed."""
        return self.low <= number <= self.high and number not in self.barred

    def within(self, low: int, high: int) -> list[int]:
        """Every number from `low` to `high` that is allowed."""
        span = range(max(low, self.low), min(high, self.high) + 1)
        return [number for number in span if number not in self.barred]

    def nearest(
        self, wish: int, low: int = -limits.NUMBER, high: int = limits.NUMBER
    ) -> int | None:
        """The allowed number from `low` to `high` that is nearest the wish, if there is one."""
        both = self & Allowed(low, high)
        wish = max(both.low, min(wish, both.high))
        for distance in range(len(self.barred) + 1):
            for number in (wish - distance, wish + distance):
                if both.allows(number):
                    return number
        return None

    def least(self, start: int) -> int | None:
        """The lowest allowed number from `start` up, if there is one."""
        return self.nearest(start, start)


ANY = Allowed()
