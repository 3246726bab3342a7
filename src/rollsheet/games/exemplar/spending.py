"""How a rolled character spends: on a few lines of skill, the cheapest useful level first."""

from collections import Counter
from collections.abc import Callable, Iterable
from random import Random

from rollsheet.games.exemplar.build import Build
from rollsheet.games.exemplar.cheapest import steps
from rollsheet.games.exemplar.demands import Demands
from rollsheet.games.exemplar.traits import ATTRIBUTE, Trait


class Spender:
    """Raises a build a level at a time, within the points left and the demands' ceilings.

    `buy` raises the build by one level of a trait. `in_play` says which prices hold.
    """

    def __init__(
        self,
        build: Build,
        left: int,
        demands: Demands,
        buy: Callable[[Trait], None],
        in_play: bool,
    ) -> None:
        self.build = build
        self.left = left
        self._demands = demands
        self._buy = buy
        self._in_play = in_play

    def pay_for(self, trait: Trait) -> bool:
        """Buys the next level, if the rules and the points allow."""
        build = self.build
        price = build.price(trait, self._in_play)
        if price > self.left or build.level(trait) >= trait.high or build.lacks(trait):
            return False
        self._buy(trait)
        self.left -= price
        return True

    def head_for(self, goal: Build) -> bool:
        """Buys what it can of the goal's levels, and says whether that was all of them."""
        # A veteran may finish in play, where nothing is free: so first levels come first.
        wanted = list(steps(self.build, goal))
        firsts = [t for t in dict.fromkeys(wanted) if t.tier and self.build.level(t) < 1]
        for trait in firsts:
            wanted.remove(trait)
        unpaid = [trait for trait in (*firsts, *wanted) if not self.pay_for(trait)]
        return not unpaid

    def take_up(self, end: Trait) -> None:
        """Buys the first level of each tier down to this one."""
        for trait in end.line[1:]:
            if self.build.level(trait) < 1 and not (self._keeps(trait) and self.pay_for(trait)):
                return

    def deepen(self, lines: dict[Trait, float], rng: Random) -> None:
        """Raises lines in turn, each about as often as its weight says, until none can rise."""
        shared = Counter([trait for end in lines for trait in end.line])
        turns = {end: (0.5 + rng.random()) / weight for end, weight in lines.items()}
        while turns and self.left > 0:
            end = min(turns, key=turns.__getitem__)
            if self._deepen(end, shared, rng):
                turns[end] += (0.5 + rng.random()) / lines[end]
            else:
                del turns[end]

    def use_up(self, ends: Iterable[Trait]) -> None:
        """Spends the last few points on first levels."""
        for end in ends:
            if self.left <= 0:
                return
            self.take_up(end)

    def _deepen(self, end: Trait, shared: Counter[Trait], rng: Random) -> bool:
        # A level counts for more when it lifts several lines, or is an attribute.
        def dearness(trait: Trait) -> float:
            worth = shared[trait] + (0.4 if trait.tier == ATTRIBUTE else 0) + rng.random() / 2
            return self.build.price(trait, self._in_play) / worth

        open_to = [trait for trait in end.line if trait is not self.build.size]
        return any(self._keeps(t) and self.pay_for(t) for t in sorted(open_to, key=dearness))

    def _keeps(self, raised: Trait) -> bool:
        return not self._demands or all(
            demand.allows(self.build.total(trait) + 1)
            for trait, demand in self._demands.items()
            if raised in trait.line
        )
