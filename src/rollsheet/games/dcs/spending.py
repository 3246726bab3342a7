"""How a rolled character spends an aptitude's points."""

from collections.abc import Mapping
from math import sqrt

from rollsheet.core.game import Policy
from rollsheet.core.questions import Values
from rollsheet.games.dcs.abilities import after_buying
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.orders import Demand

PASTIME_DRAWS = 6
PASTIME_SCORES = (4, 5, 6, 7, 8, 9)
SHORT_OF_BEST = (2, 2, 3, 3, 4, 5)
"""How far under the best score spare points may take another ability."""
SMALL_CHANGE = 8
"""With fewer points than this many first levels, the rest is kept."""


class Spender:
    """Adds levels to `values` while the points last, and breaks no requirement."""

    def __init__(
        self,
        policy: Policy[Hero],
        aptitude: str,
        values: dict[str, int],
        best: int,
        required: Mapping[str, Demand],
    ) -> None:
        self.policy, self.hero, self.pack = policy, policy.draft, policy.draft.pack
        self.aptitude, self.values, self.best, self.required = aptitude, values, best, required
        self.tally = after_buying(self.hero, aptitude, values)
        self.left = sum(self.tally.purses.values())
        self.poor_at = {knack.on for knack in self.hero.aspects if knack.amount < 0}

    def spend(self, aims: Mapping[str, int]) -> Values:
        """Buys the aims, then some pastimes, and then more of each."""
        any_of, pastimes = self.policy.any_of, self.pack.pastimes[self.aptitude]
        small_change = self.pack.learning.multiplier * SMALL_CHANGE
        for key, aim in self._within_means(aims):
            self._raise(key, aim)
        for _ in range(PASTIME_DRAWS if pastimes else 0):
            if self.left >= small_change and (key := any_of(pastimes)) not in aims:
                self._raise(key, any_of(PASTIME_SCORES))
        for key in list(self.values):
            if self.left >= small_change and key in self.pack.abilities:
                self._raise(key, self.best - any_of(SHORT_OF_BEST))
        return self.values

    def _within_means(self, aims: Mapping[str, int]) -> list[tuple[str, int]]:
        """The first aim stands, and the others shrink alike if the points will not cover them."""
        costs = [self.pack.cost(self.pack.catalogue[key], aim) for key, aim in aims.items()]
        if sum(costs) <= self.left or len(costs) < 2:
            return list(aims.items())
        share = sqrt(max(self.left - costs[0], 0) / sum(costs[1:]))
        first, *others = aims.items()
        return [first, *((key, max(round(aim * share), 2)) for key, aim in others)]

    def _raise(self, key: str, aim: int) -> None:
        """Takes a listed ability as near to the aim as can be paid for."""
        ability, score = self.pack.catalogue[key], self.values.get(key, 0)
        if not 0 <= score < aim or key == self.hero.listed_native or ability.group in self.poor_at:
            return
        if key in self.required:
            allows, measure = self.policy.brief.allows, self.required[key].key
            aim = next((s for s in range(score, aim) if not allows(measure, s + 1)), aim)
        purses = self.hero.purses(ability)
        available = min(self.tally.available(purses), self.left)
        while (price := self.pack.cost(ability, aim, score)) > max(available, 0):
            aim -= 1
        if price:
            self.tally.pay(key, purses, price)
            self.values[key], self.left = aim, self.left - price
