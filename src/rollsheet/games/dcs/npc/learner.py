"""How a rolled character's points are spent on abilities."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from math import sqrt

from rollsheet.core import limits
from rollsheet.core.game import Brief, Policy
from rollsheet.core.questions import Values
from rollsheet.core.sheet import total
from rollsheet.games.dcs import creation
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.npc import leftovers, plan
from rollsheet.games.dcs.npc.orders import Required

PASTIME_DRAWS = 6
PASTIME_SCORES = (4, 5, 6, 7, 8, 9)
NEW_PASTIME_SCORES = (3, 4, 5)
SHORT_OF_BEST = (2, 2, 3, 3, 4, 5)
"""How far under the best score spare points may take another ability."""
SMALL_CHANGE = 8
"""With fewer points than this many first levels, the rest is kept."""
LARGE_SUM = 15
"""With this many first levels' worth still left, new abilities are taken up to spend it."""


class Learner(Policy[Hero]):
    """The part of the policy that buys abilities, once the `periods` have been lived.

    `best` is the score that the chief ability aims for. Unless it `spends_all`, it keeps a little.
    """

    def __init__(
        self,
        draft: Hero,
        brief: Brief,
        outline: plan.Outline,
        periods: Sequence[plan.Planned],
        best: int,
        *,
        spends_all: bool,
    ) -> None:
        super().__init__(draft, brief)
        self.pack, self.rng = draft.pack, brief.rng
        self.outline, self.periods = outline, periods
        self.best, self.spends_all = best, spends_all
        self.required = Required(draft, brief).abilities

    @cached_property
    def _passed_over(self) -> set[str]:
        """What is avoided, and what a penalty spoils. A "squeamish doctor" still has the trade."""
        groups = {each.on for each in self.draft.aspects if each.amount < 0}
        spoilt = {key for group in groups for key in self.pack.members.get(group, ())}
        if self.outline.picture.aspects:
            spoilt -= self.outline.abilities.keys()
        return spoilt | self.outline.picture.avoided

    def _highest(self, key: str) -> int:
        """The most to buy, so that no aspect lifts an ability over an idea's chief one."""
        if not (self.brief.idea and self.outline.abilities):
            return limits.LEVEL
        chief = next(iter(self.outline.abilities))
        bonus, chiefs = (total(self.draft.aspects_on(each, "score")) for each in (key, chief))
        return self.best + max(chiefs, 0) - max(bonus, 0)

    @cached_property
    def _aims(self) -> dict[str, int]:
        """A score for each ability of the concept, and for some that the life has taught."""
        members, random = self.pack.members, self.rng.random
        aims = {}
        for key, share in self.outline.abilities.items():
            if share >= 0.7 or self.brief.idea or random() < 0.7:
                # The chief ability is aimed at in full, and any other up to a fifth lower.
                lowered = 1 - 0.2 * random()
                aims[key] = max(round(self.best * share * (lowered if share < 1 else 1)), 1)
        for years, _, sample, *_ in reversed(self.periods):
            for subject in sample.teaches if sample else ():
                if members[subject] and random() < 0.6:
                    key = self.any_of(members[subject])
                    aims.setdefault(key, 4 + int(random() * min(years, 5)))
        for aspect in self.draft.aspects:
            if aspect.amount > 0 and members.get(aspect.on):
                aims.setdefault(self.any_of(members[aspect.on]), self.best - 4)
        return aims

    def abilities(self, aptitude: str, values: dict[str, int]) -> Values:
        """What is required, then the aims, then some pastimes, and then more of each."""
        hero, pack, required = self.draft, self.pack, self.required
        chosen = {*values, hero.listed_native}
        for key, (ability, allowed) in required.items():
            start = hero.score(key)
            needed = allowed.least(start + values.get(key, 0))
            if ability.aptitude == aptitude and needed and needed > start:
                raised = values | {key: needed - start}
                if min(creation.after_buying(hero, aptitude, raised).unspent.values()) >= 0:
                    values = raised
        points = creation.after_buying(hero, aptitude, values)
        left = sum(points.unspent.values())

        def buy(key: str, aim: int, least: int = 1) -> None:
            """Takes a listed ability as near to the aim as can be paid for, and is allowed.

            It is left alone if that would not bring it to `least`.
            """
            nonlocal left
            ability, score = pack.catalogue[key], values.get(key, 0)
            if not 0 <= score < aim or key in chosen or key in self._passed_over:
                return
            if self.brief.idea:
                aim = min(aim, max(self._highest(key), score))
            if key in required:
                _, allowed = required[key]
                aim = next((s for s in range(score, aim) if not allowed.allows(s + 1)), aim)
            payers = creation.payers(hero, ability)
            available = max(min(points.available(payers), left), 0)
            if creation.cost(pack, ability, score + 1, score) > available:
                return
            while (price := creation.cost(pack, ability, aim, score)) > available:
                aim -= 1
            if price and aim >= least:
                points.pay(key, payers, price)
                values[key], left = aim, left - price

        aims = {k: aim for k, aim in self._aims.items() if pack.catalogue[k].aptitude == aptitude}
        for key, aim in self._within_means(aims, left):
            buy(key, aim)
        if self.brief.idea:
            # What a player asked for comes before any pastime.
            for key, share in self.outline.abilities.items():
                if key in aims and share > plan.ESSENTIAL_SHARE:
                    buy(key, self.best - (2 if share > plan.COMMON_SHARE else 4))
        pastimes, small_change = pack.pastimes[aptitude], pack.learning.multiplier * SMALL_CHANGE
        for _ in range(PASTIME_DRAWS if pastimes else 0):
            if left >= small_change and (key := self.any_of(pastimes)) not in aims:
                buy(key, self.any_of(PASTIME_SCORES))
        for key in list(values):
            if left >= small_change and key in pack.abilities and not self.brief.idea:
                buy(key, self.best - self.any_of(SHORT_OF_BEST))
        further = self._further_aims(aptitude, values)
        while left >= pack.learning.multiplier * LARGE_SUM and (more := next(further, None)):
            buy(*more)
        if not self.spends_all:
            return values
        for key, aim in leftovers.last_aims(hero, aptitude, values, self.best):
            buy(key, aim, least=leftovers.WORTH_WRITING_DOWN)
        if left >= pack.learning.multiplier and (exact := self._exact(aptitude, values, chosen)):
            return exact
        for key, aim in leftovers.last_aims(hero, aptitude, values, self.best):
            buy(key, aim)
        return values

    def _exact(self, aptitude: str, values: Values, chosen: Collection[str]) -> Values | None:
        """Uses up the last points. What is chosen or required stands, and the trade never falls."""
        taken = {*chosen, *self.required}
        free = [key for key in values if key not in taken and values[key] < self.best]
        free = [key for key in free if values[key] < self._highest(key)]
        rises = [(key, values[key] + 1) for key in free]
        for key in dict.fromkeys(self.pack.pastimes[aptitude]):
            if key not in {*taken, *values} and key not in self._passed_over:
                rises += [(key, score) for score in NEW_PASTIME_SCORES]
        falling = [key for key in free if self.outline.abilities.get(key, 0) <= plan.COMMON_SHARE]
        return leftovers.exact_change(self.draft, aptitude, values, rises, falling)

    def _further_aims(self, aptitude: str, held: Values) -> Iterator[tuple[str, int]]:
        """Ever more to spend on: what the life taught, then pastimes, and at last anything."""
        pack, pastimes = self.pack, self.pack.pastimes[aptitude]
        gifts = [each.on for each in self.draft.aspects if each.on and each.amount > 0]
        taught = [s for each in self.periods[::-1] if each.sample for s in each.sample.teaches]
        familiar = (key for each in (*gifts, *taught) for key in pack.members.get(each, ()))
        drawn = (self.any_of(pastimes) for _ in pastimes)
        stages = [(3, familiar), (2, list(held)), (4, drawn), (1, pack.abilities)]
        if self.brief.idea:
            # Nothing else rivals the idea's own abilities until there is no other use for points.
            stages = [(4, list(held)), (5, [key for key in taught if key in pack.abilities])]
            stages += [(5, drawn), (2, list(held)), (1, pack.abilities)]
        for short, keys in stages:
            for key in keys:
                if key in pack.abilities and pack.catalogue[key].aptitude == aptitude:
                    spread = self.any_of((0, 1, 2))
                    yield key, self.best - short - (spread if short > 1 else 0)

    def _within_means(self, aims: Mapping[str, int], points: int) -> list[tuple[str, int]]:
        """The first aim stands, and the others shrink alike if the points will not cover them."""
        costs = [creation.cost(self.pack, self.pack.catalogue[k], aim) for k, aim in aims.items()]
        if sum(costs) <= points or len(costs) < 2:
            return list(aims.items())
        share = sqrt(max(points - costs[0], 0) / sum(costs[1:]))
        first, *others = aims.items()
        return [first, *((key, max(round(aim * share), 2)) for key, aim in others)]
