"""The sizes in the pages' small charts."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from rollsheet.core.sheet import Budget

_SHORTEST_COLUMN = Fraction(1, 200)
"""A histogram leaves out any column that is shorter than this share of its tallest."""
_MOST_ROOMY_COLUMNS, _MOST_DENSE_COLUMNS = 12, 30


class Column(NamedTuple):
    """The chance of one number."""

    value: int
    chance: Fraction
    height: str
    falls_short: bool


class Histogram(NamedTuple):
    """The columns that are tall enough to see."""

    columns: list[Column]

    @property
    def classes(self) -> str:
        """Its CSS classes. The more columns there are, the fewer labels fit."""
        if len(self.columns) > _MOST_DENSE_COLUMNS:
            return "histogram dense denser"
        return "histogram dense" if len(self.columns) > _MOST_ROOMY_COLUMNS else "histogram"


def bar_length(share: Fraction | float, longest: Fraction | float = 1) -> str:
    """The length of a bar, as a percentage of the longest.

    >>> bar_length(1, longest=8)
    '12.5%'
    """
    return f"{float(share) / float(longest or 1):.1%}"


def spent_within(budget: Budget) -> int:
    """What is spent of a budget, kept between nothing and all of it, so that its bar fits."""
    return max(min(budget.spent, budget.total), 0)


def histogram_of(chances: Mapping[int, Fraction], least: int | None = None) -> Histogram:
    """A column for each number. With `least`, those below it are marked as falling short."""
    tallest, columns = max(chances.values()), []
    for value, chance in chances.items():
        if chance >= tallest * _SHORTEST_COLUMN:
            falls_short = least is not None and value < least
            columns.append(Column(value, chance, bar_length(chance, tallest), falls_short))
    return Histogram(columns)
