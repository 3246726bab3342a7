"""Whether an order that no attempt has met is worth more attempts. No clock decides."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from math import prod

from rollsheet.core import limits
from rollsheet.core.order import Requirement
from rollsheet.core.sheet import Sheet

_LINES_EACH = 5
"""What any attempt costs, beside its story, skills and ledger."""
_NEAREST = 10
_MOST_STEPS = 20
_HOPELESS = Fraction(1, 30_000)
"""An order with this chance is met in one seed of ten, even with every attempt."""


class Prospects:
    """How far each failed attempt fell short of each requirement, and the work that they took."""

    def __init__(self, requirements: Sequence[Requirement]) -> None:
        self._gaps: list[tuple[Requirement, list[int]]] = [(each, []) for each in requirements]
        self._lines, self._next_review = 0, limits.LINES_TRIED

    def hopeless_after(self, sheet: Sheet) -> bool:
        """Counts a failed attempt. The order is reviewed each time that the work has doubled."""
        for requirement, gaps in self._gaps:
            gaps.append(_gap(requirement, requirement.measure.of(sheet)))
        self._lines += _LINES_EACH + len(sheet.story) + len(sheet.skills) + len(sheet.ledger)
        if self._lines < self._next_review:
            return False
        self._next_review *= 2
        return prod(_chance(each, sorted(gaps)) for each, gaps in self._gaps) < _HOPELESS


def _gap(requirement: Requirement, value: int | str | None) -> int:
    if requirement.allows(value):
        return 0
    if isinstance(requirement.value, str) or isinstance(value, str):
        return 1
    return max(abs(requirement.value - (-1 if value is None else value)), 1)


def _chance(requirement: Requirement, gaps: Sequence[int]) -> Fraction:
    """The share of attempts that met it, or else a guess from how the nearest ones thin out."""
    best, at_best = gaps[0], bisect_right(gaps, gaps[0])
    share = Fraction(at_best, len(gaps))
    if best == 0:
        return share
    if at_best == len(gaps):
        # A word has no near miss, so one that the pack lists may yet come up.
        return Fraction(bool(requirement.measure.words), len(gaps))
    further = gaps[min(max(at_best, _NEAREST), len(gaps) - 1)]
    thinning = Fraction(at_best, bisect_right(gaps, further))
    steps = min(best // (further - best), _MOST_STEPS)
    return min(share * thinning**steps, Fraction(1, len(gaps)))
