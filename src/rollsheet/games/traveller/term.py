"""What one roll does to a career. The builder and the exact odds both call these functions."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

LOWEST, AVERAGE, HIGHEST = 1, 7, 15
"""The range of a characteristic during a career."""
FIRST_AGE, YEARS = 18, 4
BASE, BEST_ROLL = 7, 12

MAJOR_SETBACK = "major setback"
MINOR_SETBACK = "minor setback"
REENLISTS = "re-enlists"
SPECIAL_DUTY = "special duty"
PROMOTION = "promotion"
COMMISSION = "commission"

RESULTS = {
    -3: MAJOR_SETBACK,
    -2: MINOR_SETBACK,
    -1: MINOR_SETBACK,
    0: REENLISTS,
    1: SPECIAL_DUTY,
    2: PROMOTION,
    3: SPECIAL_DUTY,
    4: COMMISSION,
}
"""By margin: (roll + DM) - (base + setbacks)."""

Ladders = tuple[int, int]
"""The top enlisted rank and the top officer rank. The foot of each is rank 1; 0 is no ladder."""


class Standing(NamedTuple):
    """What a traveller carries from one term to the next."""

    setbacks: int = 0
    officer: bool = False
    rank: int = 1
    routine: bool = False
    chased_out: bool = False

    @property
    def officer_rank(self) -> int:
        """Zero without a commission."""
        return self.rank if self.officer else 0

    def demoted(self) -> "Standing":
        """One step down the present ladder."""
        return self._replace(rank=max(self.rank - 1, 1))


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    """How a term went, and the traveller's standing before and after it."""

    margin: int
    result: str
    special_duty: bool
    extra_picks: int
    before: Standing
    after: Standing


@cache
def serve(before: Standing, total: int, ladders: Ladders, minus_two_is_major: bool) -> Term:
    """The term that a `total` of roll and DM brings."""
    setbacks, officer, rank, routine, chased_out = before
    margin = total - (BASE + setbacks)
    row = -3 if margin == -2 and minus_two_is_major else max(-3, min(margin, 4))
    result, special_duty, extra_picks = RESULTS[row], False, 0

    if result == MAJOR_SETBACK:
        setbacks += 2
    elif result == MINOR_SETBACK:
        setbacks += 1
    elif result == SPECIAL_DUTY and not routine:
        special_duty, extra_picks = True, row
    elif result == PROMOTION and chased_out:
        special_duty, extra_picks, routine = True, 1, False
    elif result == PROMOTION:
        special_duty, extra_picks, routine = True, row, False
        setbacks = max(setbacks - 1, 0)
        rank = min(rank + 1, max(ladders[officer], 1))
    elif result == COMMISSION:
        extra_picks, routine, chased_out = row, False, False
        setbacks = 0
        if not officer and ladders[1]:
            officer, rank = True, 1

    after = Standing(setbacks, officer, rank, routine, chased_out)
    return Term(margin, result, special_duty, extra_picks, before, after)


def base_picks(number: int) -> int:
    """The picks that the term with this number gives, however it goes."""
    return 2 if number == 1 else 1


def must_quit(setbacks: int, next_dm: int, on_tie: bool) -> bool:
    """Whether even the best roll would be a setback."""
    best, target = BEST_ROLL + next_dm, BASE + setbacks
    return best <= target if on_tie else best < target


def age_after(terms: int) -> int:
    """The age at the end of so many terms."""
    return FIRST_AGE + YEARS * terms


def ageing(age: int) -> tuple[tuple[str, int, int], ...]:
    """Each characteristic at risk at this age, its loss, and the 2D6 roll that avoids it."""
    if age >= 66:
        return ("strength", 2, 9), ("dexterity", 2, 9), ("endurance", 2, 9), ("intelligence", 1, 9)
    if age >= 50:
        return ("strength", 1, 9), ("dexterity", 1, 8), ("endurance", 1, 9)
    if age >= 34:
        return ("strength", 1, 8), ("dexterity", 1, 7), ("endurance", 1, 8)
    return ()
