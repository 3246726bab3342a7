"""Exact odds for die codes such as `3D+1`, which are given in pips.

With the wild die, one die of a code is rolled again and added on each 6.

>>> chance_at_least(6, 7)  # 2D rolls 7 or more in 21 ways of 36
Fraction(7, 12)
"""

from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from rollsheet.core import limits
from rollsheet.core.dice import PIPS_PER_DIE
from rollsheet.core.errors import BadInput

if TYPE_CHECKING:
    from icepool import Die

SIX = 6


@lru_cache(maxsize=4096)
def chance_at_least(pips: int, difficulty: int, wild: bool = False) -> Fraction:
    """The chance that a die code rolls the difficulty or more."""
    if not wild or pips < PIPS_PER_DIE:
        return Fraction(_plain(pips).probability(">=", difficulty))
    return _wild_at_least(_without_sixes(pips), difficulty)


@lru_cache(maxsize=1024)
def chance_against(pips: int, rival: int, wild: bool = False, lead: int = 0) -> Fraction:
    """The chance that a die code rolls at least `lead` more than a rival one; 0 counts a tie."""
    ours_is_wild = wild and pips >= PIPS_PER_DIE
    theirs_is_wild = wild and rival >= PIPS_PER_DIE
    ours = _without_sixes(pips) if ours_is_wild else _plain(pips)
    theirs = _without_sixes(rival) if theirs_is_wild else _plain(rival)
    margin = ours - theirs
    with_our_sixes = _wild_at_least(margin, lead)
    with_their_sixes = 1 - _wild_at_least(-margin, 1 - lead)
    with_no_sixes = Fraction(margin.probability(">=", lead))
    if ours_is_wild and theirs_is_wild:
        # Two runs of sixes differ by d with chance (5/7)(1/6)^|d|, and one run is d long with
        # chance (5/6)(1/6)^d. So both one-sided sums weigh 6/7, and d = 0 is in them twice.
        return Fraction(6, 7) * (with_our_sixes + with_their_sixes) - Fraction(5, 7) * with_no_sixes
    if ours_is_wild:
        return with_our_sixes
    return with_their_sixes if theirs_is_wild else with_no_sixes


def code_distribution(pips: int, wild: bool = False) -> dict[int, Fraction]:
    """The chance of each total. A wild die has no highest, so its tail stops below 1 in 10,000."""
    die = _plain(pips)
    if not wild or pips < PIPS_PER_DIE:
        return {total: Fraction(die.probability(total)) for total in die.outcomes()}
    first = _without_sixes(pips)
    chances: dict[int, Fraction] = {}
    left, total = Fraction(1), first.min_outcome()
    while left >= Fraction(1, 10_000):
        # Either the wild die stopped at once, or it showed a 6 and the rest is as six lower.
        stopped = Fraction(first.probability(total)) * Fraction(SIX - 1, SIX)
        chances[total] = stopped + chances.get(total - SIX, Fraction()) / SIX
        left -= chances[total]
        total += 1
    return {total: chance for total, chance in chances.items() if chance}


@lru_cache(maxsize=256)
def _plain(pips: int) -> "Die[int]":
    """The totals of a die code with no wild die."""
    from icepool import d

    _require_within_limit(pips)
    number, extra = divmod(max(pips, 0), PIPS_PER_DIE)
    return number @ d(SIX) + extra


def _require_within_limit(pips: int) -> None:
    if (number := pips // PIPS_PER_DIE) > limits.DICE:
        raise BadInput(f"odds are worked out for at most {limits.DICE} dice, not {number:,}")


def _without_sixes(pips: int) -> "Die[int]":
    """A code's total with the wild die's run of sixes left out, so that it ends on 1 to 5."""
    from icepool import d

    _require_within_limit(pips)
    return _plain(pips - PIPS_PER_DIE) + d(SIX - 1)


def _wild_at_least(rest: "Die[int]", target: int) -> Fraction:
    """The chance that `rest`, plus 6 for each of a run of sixes, reaches the target."""
    chance = Fraction()
    for total, count in rest.items():
        sixes_needed = max(0, -((total - target) // SIX))
        chance += Fraction(count, SIX**sixes_needed)
    return chance / rest.denominator()
