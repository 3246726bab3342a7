"""Words for a rolled character that agree with its scores. A game says which table suits which."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rollsheet.core.variety import BatchPosition

GROWN_UP = 16
"""The phrases are written for adults, so nobody younger is given them."""


class Suits(NamedTuple):
    """A table of phrases, and the scores that it suits. With no bounds, it suits anyone."""

    table: str
    at_least: Mapping[str, int] = {}
    at_most: Mapping[str, int] = {}

    def fits(self, scores: Mapping[str, int]) -> bool:
        """Whether the scores are within every bound. A missing score is not."""
        for key, least in self.at_least.items():
            if key not in scores or scores[key] < least:
                return False
        for key, most in self.at_most.items():
            if key not in scores or scores[key] > most:
                return False
        return True


def suiting(tables: Sequence[Suits], scores: Mapping[str, int]) -> str:
    """The first of the tables that suits these scores. The last should suit anyone."""
    for each in tables:
        if each.fits(scores):
            break
    return each.table


def described(
    position: BatchPosition, phrases: Mapping[str, Sequence[str]], table: str, **slots: str
) -> str:
    """A phrase of one table, with each of these slots filled from the table named for it."""
    filled = {slot: position.phrase(phrases, its_table) for slot, its_table in slots.items()}
    return position.phrase(phrases, table, filled)
