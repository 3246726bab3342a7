"""Spending a rolled character's points, a level at a time."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random

from rollsheet.core import limits
from rollsheet.games.exemplar.creation import can_rise, price
from rollsheet.games.exemplar.draft import Build
from rollsheet.games.exemplar.solver import Required
from rollsheet.games.exemplar.traits import ATTRIBUTE, SKILL, Trait

MOST_TIERS = limits.ROWS * 9 // 10
"""Where a rolled character stops taking up new things, so that its file can hold them."""
ATTRIBUTE_WORTH = 0.4
"""What a level of an attribute is worth, beyond the 1 for each line that it lifts."""


@dataclass(slots=True)
class Spender:
    """Raises a build a level at a time, within the points left and the ceilings required.

    `buy` raises the build by one level of a trait. `in_play` says which prices hold.
    """

    build: Build
    left: int
    required: Required
    buy: Callable[[Trait], None]
    in_play: bool

    def pay_for(self, trait: Trait) -> bool:
        """Buys the next level, if the rules and the points allow."""
        cost = price(self.build, trait, self.in_play)
        if cost > self.left or not can_rise(self.build, trait):
            return False
        self.buy(trait)
        self.left -= cost
        return True

    def raise_lines(
        self, lines: dict[Trait, float], rng: Random, lead: Trait | None = None
    ) -> None:
        """Raises the lines, each about as often as its weight says, until none can rise.

        No line may pass the `lead`: if one has caught up, the lead is raised in its place.
        """
        shared = Counter([trait for end in lines for trait in end.line])
        # The line that is due soonest rises next. A greater weight makes it due again sooner.
        due_at = {end: (0.5 + rng.random()) / weight for end, weight in lines.items()}
        while due_at and self.left > 0:
            end = min(due_at, key=due_at.__getitem__)
            if lead and end is not lead and self.build.total(end) >= self.build.total(lead):
                if not self._raise_line(lead, shared, rng):
                    del due_at[end]
            elif self._raise_line(end, shared, rng):
                due_at[end] += (0.5 + rng.random()) / lines[end]
            else:
                del due_at[end]

    def buy_first_levels(self, ends: Iterable[Trait]) -> None:
        """Buys the first level of each tier down to each of these, while points are left."""
        for end in ends:
            if self.left <= 0 or len(self.build.levels) >= MOST_TIERS:
                return
            for tier in end.line[SKILL:]:
                if self.build.level(tier) < 1 and not (
                    self._keeps_requirements(tier) and self.pay_for(tier)
                ):
                    break

    def _raise_line(self, end: Trait, shared: Counter[Trait], rng: Random) -> bool:
        """Buys a level of the line's best-value tier, and says whether any could be bought."""
        build, price_for_worth = self.build, {}
        for trait in end.line:
            if trait is not build.size:
                # A level is worth more if it lifts several lines, or is an attribute's.
                extra = ATTRIBUTE_WORTH if trait.tier == ATTRIBUTE else 0
                worth = shared[trait] + extra + rng.random() / 2
                price_for_worth[trait] = price(build, trait, self.in_play) / worth
        for trait in sorted(price_for_worth, key=price_for_worth.__getitem__):
            if self._keeps_requirements(trait) and self.pay_for(trait):
                return True
        return False

    def _keeps_requirements(self, raised: Trait) -> bool:
        """Whether every requirement would allow one more level of this trait."""
        return not self.required or all(
            allowed.allows(self.build.total(trait) + 1)
            for trait, allowed in self.required.items()
            if raised in trait.line
        )
