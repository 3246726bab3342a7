"""What each roll means. The builder and the exact odds both call these."""

from rollsheet.core.dice import Dice
from rollsheet.games.dark_conspiracy.model import Career

ATTRIBUTE_DICE = Dice(2, 6, least=3, plus=-2)
"""2D6-2 with a result of 0 rolled again."""
EMPATHY_DICE = Dice(1, 6, plus=-1)
TOP_UP_TO = 33
HIGHEST_ROLLED_EMPATHY = 5

FIRST_AGE = 17
YEARS_IN_A_TERM = 4
MOST_ROLLED_TERMS = 10
MOST_TERMS = 20
"""Where a chosen career has to stop, at 97."""
TALENTED = 7


def age_after(terms: int) -> int:
    """The character's age after so many terms."""
    return FIRST_AGE + YEARS_IN_A_TERM * terms


def goes_on(roll: int, terms: int) -> bool:
    """Whether this 1D10 gives another term after so many."""
    return roll > terms


def promotion_bonus(career: Career, levels: dict[str, int]) -> int:
    """+1 for talent in the career's named attribute."""
    return int(levels.get(career.promotion_attribute or "", 0) >= TALENTED)


def is_promoted(roll: int, bonus: int, target: int) -> bool:
    """Whether this 1D10 wins a promotion."""
    return roll + bonus >= target


def loses_a_point(roll: int, attribute: int) -> bool:
    """Whether this 1D10 fails an ageing check."""
    return roll < attribute
