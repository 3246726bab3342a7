"""The house rules that a table can choose."""

from rollsheet.core.options import Option
from rollsheet.games.dcs.creation import APTITUDE_POINTS

OPTIONS = (
    Option(
        "tone",
        "average",
        "How able the characters are: 30, 35 or 45 points of aptitudes, or a pool of any size",
        words=tuple(APTITUDE_POINTS),
        numbers=range(1, 241),
    ),
    Option(
        "aspect-points",
        "tone",
        "The pool for aspects; by tone it is 0, 10 or 10",
        words=("tone",),
        numbers=range(1001),
    ),
    Option(
        "aptitudes-start",
        "even",
        "Where aptitudes stand until a player moves them: evenly shared, or at 1 each",
        words=("even", "lowest"),
        formerly="lowest",
        formerly_until=2,
        added=True,
    ),
)
