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

    def deepen(self, lines: dict[Trait, float], rng: Random, lead: Trait | None = None) -> None:
        """Raises lines in turn, each about as often as its weight says, until none can rise.

        A line that is level with the `lead` waits for that to rise first.
        """
        shared = Counter([trait for end in lines for trait in end.line])
        turns = {end: (0.5 + rng.random()) / weight for end, weight in lines.items()}
        while turns and self.left > 0:
            end = min(turns, key=turns.__getitem__)
            if lead and end is not lead and self.build.total(end) >= self.build.total(lead):
                if not self._deepen(lead, shared, rng):
                    del turns[end]
            elif self._deepen(end, shared, rng):
                turns[end] += (0.5 + rng.random()) / lines[end]
            else:
                del turns[end]

    def use_up(self, ends: Iterable[Trait]) -> None:
        """Buys the first level of each tier down to each of these, while points are left."""
        for end in ends:
            if self.left <= 0 or len(self.build.levels) >= MOST_TIERS:
                return
            for tier in end.line[SKILL:]:
                if self.build.level(tier) < 1 and not (self._keeps(tier) and self.pay_for(tier)):
                    break

    def _deepen(self, end: Trait, shared: Counter[Trait], rng: Random) -> bool:
        # A level counts for more when it lifts several lines, or is an attribute.
        def dearness(trait: Trait) -> float:
            worth = shared[trait] + (0.4 if trait.tier == ATTRIBUTE else 0) + rng.random() / 2
            return price(self.build, trait, self.in_play) / worth

        open_to = [trait for trait in end.line if trait is not self.build.size]
        return any(self._keeps(t) and self.pay_for(t) for t in sorted(open_to, key=dearness))

    def _keeps(self, raised: Trait) -> bool:
        return not self.required or all(
            allowed.allows(self.build.total(trait) + 1)
            for trait, allowed in self.required.items()
            if raised in trait.line
        )
