"""How months become points, and where those points may be spent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rollsheet.games.dcs.model import Learning

SCHOOL_TEACHING = 10
RESEARCH_PERCENT = 50
BACKGROUND_ACTIVITIES = ("practice", "school", "work")

WHOLE = 100
"""Improvement totals are held in hundredths, since work and research can give part of a point."""


def improvement_total(
    learning: Learning, activity: str, aptitude: int, quality: int = 0, aspects: int = 0
) -> int:
    """What one month gives, in hundredths. `quality` is the teacher's or the book's."""
    match activity:
        case "practice":
            total = aptitude * WHOLE
        case "school":
            total = (aptitude + SCHOOL_TEACHING) * WHOLE
        case "training" | "study":
            total = (aptitude + quality) * WHOLE
        case "research":
            total = aptitude * RESEARCH_PERCENT
        case _:
            total = aptitude * learning.work_percent
    return max(total + aspects * WHOLE, 0)


def shown_rate(hundredths: int) -> str:
    """`22`, `6.5`."""
    whole, part = divmod(hundredths, WHOLE)
    return f"{whole}.{part:02}".rstrip("0").rstrip(".")


class Pursuit(NamedTuple):
    """An aptitude, group or ability, followed in one way at one improvement total."""

    target: str
    activity: str
    rate: int


@dataclass(slots=True)
class Tally:
    """The points of one aptitude.

    `purses` holds what is unspent, by what the months were given to, and `paid` what each
    ability has cost.
    """

    months: dict[Pursuit, int] = field(default_factory=dict)
    earned: int = 0
    purses: dict[str, int] = field(default_factory=dict)
    paid: dict[str, int] = field(default_factory=dict)

    def points(self, pursuit: Pursuit) -> int:
        """What all its months have given. Only the total is rounded down."""
        return self.months.get(pursuit, 0) * pursuit.rate // WHOLE

    def earn(self, pursuit: Pursuit, months: int) -> int:
        """Adds months, and gives the points they bring."""
        before = self.points(pursuit)
        self.months[pursuit] = self.months.get(pursuit, 0) + months
        points = self.points(pursuit) - before
        self.earned += points
        self.purses[pursuit.target] = self.purses.get(pursuit.target, 0) + points
        return points

    def available(self, purses: Sequence[str]) -> int:
        """The points that these purses can pay."""
        points = 0
        for purse in purses:
            if purse in self.purses and self.purses[purse] > 0:
                points += self.purses[purse]
        return points

    def pay(self, ability_id: str, purses: Sequence[str], price: int) -> None:
        """Takes the price from each purse in turn. The last one runs into debt if it must."""
        self.paid[ability_id] = self.paid.get(ability_id, 0) + price
        for purse in purses[:-1]:
            if purse in self.purses and (taken := min(self.purses[purse], price)) > 0:
                self.purses[purse] -= taken
                price -= taken
        self.purses[purses[-1]] = self.purses.get(purses[-1], 0) - price

    def trial(self) -> "Tally":
        """A copy to try purchases on."""
        return Tally(self.months, self.earned, dict(self.purses), dict(self.paid))
