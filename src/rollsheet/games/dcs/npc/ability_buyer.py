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
ALWAYS_AIMED_AT = 0.7
"""An ability of the concept with at least this share of the best score is never left out."""
CHANCE_OF_A_MINOR_ABILITY = 0.7
CHANCE_OF_A_TAUGHT_ABILITY = 0.6
MOST_LOWERED = 0.2
"""The aim for any ability but the chief one is lowered at random, by up to this fraction."""
TAUGHT_SCORE, MOST_TAUGHT_YEARS = 4, 5
"""What a period teaches is aimed at this score, plus a random part of its years."""
CHIEF_BELOW_BEST, OTHER_BELOW_BEST = 2, 4
"""How far under the best score to aim an idea's chief abilities, and others that matter."""


class AbilityBuyer(Policy[Hero]):
    """The part of the policy that buys abilities, once the `periods` have earned their points.

    `best` is the score that the chief ability aims for. Unless `spends_all` is set, a few points
    are left over.
    """

    def __init__(
        self,
        draft: Hero,
        brief: Brief,
        outline: plan.Outline,
        periods: Sequence[plan.PlannedPeriod],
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
    def _avoided(self) -> set[str]:
        """Abilities not to buy: those that the player's words refuse, and those with a penalty.

        A penalty that the words named spares the concept's own: a "squeamish doctor" is a doctor.
        """
        groups = {each.on for each in self.draft.aspects if each.amount < 0}
        penalised = {key for group in groups for key in self.pack.members.get(group, ())}
        if self.outline.picture.aspects:
            penalised -= self.outline.abilities.keys()
        return penalised | self.outline.picture.avoided

    def _highest(self, key: str) -> int:
        """The most to buy, so that no aspect lifts an ability over an idea's chief one."""
        if not (self.brief.idea and self.outline.abilities):
            return limits.LEVEL
        chief = next(iter(self.outline.abilities))
        bonus = total(self.draft.aspects_on(key, "score"))
        chief_bonus = total(self.draft.aspects_on(chief, "score"))
        return self.best + max(chief_bonus, 0) - max(bonus, 0)

    @cached_property
    def _aims_by_aptitude(self) -> dict[str, dict[str, int]]:
        by_aptitude: dict[str, dict[str, int]] = {}
        for key, aim in self._aims().items():
            by_aptitude.setdefault(self.pack.catalogue[key].aptitude, {})[key] = aim
        return by_aptitude

    def _aims(self) -> dict[str, int]:
        """A score for each ability of the concept, and for some that the life has taught."""
        members, random = self.pack.members, self.rng.random
        aims = {}
        for key, share in self.outline.abilities.items():
            if share >= ALWAYS_AIMED_AT or self.brief.idea or random() < CHANCE_OF_A_MINOR_ABILITY:
                lowered = 1 - MOST_LOWERED * random()
                aims[key] = max(round(self.best * share * (lowered if share < 1 else 1)), 1)
        for period in reversed(self.periods):
            if period.sample is None:
                continue
            for subject in period.sample.teaches:
                if members[subject] and random() < CHANCE_OF_A_TAUGHT_ABILITY:
                    key = self.any_of(members[subject])
                    years = min(period.years, MOST_TAUGHT_YEARS)
                    aims.setdefault(key, TAUGHT_SCORE + int(random() * years))
        for aspect in self.draft.aspects:
            if aspect.amount > 0 and members.get(aspect.on):
                aims.setdefault(self.any_of(members[aspect.on]), self.best - OTHER_BELOW_BEST)
        return aims

    def abilities(self, aptitude: str, values: dict[str, int]) -> Values:
        """Buys what is required, then the aims, then some pastimes, and then more of each."""
        hero, pack, required = self.draft, self.pack, self.required
        chosen = {*values, hero.listed_native}
        barred = chosen | self._avoided
        values = self._with_required(aptitude, values)
        points = creation.after_buying(hero, aptitude, values)
        left = sum(points.unspent.values())

        def buy(key: str, aim: int, least: int = 1) -> None:
            """Raises a listed ability as near to the aim as the points and requirements allow.

            It is left alone if that would not bring it to `least`.
            """
            nonlocal left
            score = values.get(key, 0)
            if not 0 <= score < aim or key in barred:
                return
            if self.brief.idea:
                aim = min(aim, max(self._highest(key), score))
            if key in required:
                _, allowed = required[key]
                aim = next((s for s in range(score, aim) if not allowed.allows(s + 1)), aim)
            ability = pack.catalogue[key]
            payers = creation.payers(hero, ability)
            available = max(min(points.available(payers), left), 0)
            price = creation.cost(pack, ability, aim, score)
            if price > available and creation.cost(pack, ability, score + 1, score) > available:
                return
            while price > available:
                aim -= 1
                price = creation.cost(pack, ability, aim, score)
            if price and aim >= least:
                points.pay(key, payers, price)
                values[key], left = aim, left - price

        aims = self._aims_by_aptitude.get(aptitude, {})
        for key, aim in self._affordable_aims(aims, left):
            buy(key, aim)
        if self.brief.idea:
            # What a player asked for comes before any pastime.
            for key, share in self.outline.abilities.items():
                if key in aims and share > plan.ESSENTIAL_SHARE:
                    is_chief = share > plan.COMMON_SHARE
                    buy(key, self.best - (CHIEF_BELOW_BEST if is_chief else OTHER_BELOW_BEST))

        small_change = pack.learning.multiplier * SMALL_CHANGE
        if pastimes := pack.pastimes[aptitude]:
            for _ in range(PASTIME_DRAWS):
                if left < small_change:
                    break
                if (key := self.any_of(pastimes)) not in aims:
                    buy(key, self.any_of(PASTIME_SCORES))
        if not self.brief.idea:
            for key in list(values):
                if left >= small_change and key in pack.abilities:
                    buy(key, self.best - self.any_of(SHORT_OF_BEST))
        further = self._further_aims(aptitude, values)
        while left >= pack.learning.multiplier * LARGE_SUM and (more := next(further, None)):
            buy(*more)
        if not self.spends_all:
            return values

        for key, aim in leftovers.last_aims(hero, aptitude, values, self.best):
            buy(key, aim, least=leftovers.LEAST_USEFUL_SCORE)
        if left >= pack.learning.multiplier and (
            exact := self._spend_exactly(aptitude, values, chosen)
        ):
            return exact
        for key, aim in leftovers.last_aims(hero, aptitude, values, self.best):
            buy(key, aim)
        return values

    def _with_required(self, aptitude: str, values: dict[str, int]) -> dict[str, int]:
        """The values, with each required ability raised far enough, if the points can pay."""
        hero = self.draft
        for key, (ability, allowed) in self.required.items():
            start = hero.score(key)
            needed = allowed.least(start + values.get(key, 0))
            if ability.aptitude == aptitude and needed and needed > start:
                raised = values | {key: needed - start}
                if min(creation.after_buying(hero, aptitude, raised).unspent.values()) >= 0:
                    values = raised
        return values

    def _spend_exactly(
        self, aptitude: str, values: Values, chosen: Collection[str]
    ) -> Values | None:
        """Uses up the last points by trading a level of one ability for a rise in another.

        Nothing that was chosen or required changes, and the concept's chief abilities never fall.
        """
        taken = {*chosen, *self.required}
        free = [key for key in values if key not in taken and values[key] < self.best]
        free = [key for key in free if values[key] < self._highest(key)]
        rises = [(key, values[key] + 1) for key in free]
        for key in dict.fromkeys(self.pack.pastimes[aptitude]):
            if key not in {*taken, *values} and key not in self._avoided:
                rises += [(key, score) for score in NEW_PASTIME_SCORES]
        falling = [key for key in free if self.outline.abilities.get(key, 0) <= plan.COMMON_SHARE]
        return leftovers.swap_to_spend_exactly(self.draft, aptitude, values, rises, falling)

    def _further_aims(self, aptitude: str, held: Values) -> Iterator[tuple[str, int]]:
        """More abilities with a score for each, for as long as there are points to spend.

        First comes what the life taught, then what is held, then pastimes, and at last anything.
        """
        pack, pastimes = self.pack, self.pack.pastimes[aptitude]
        gifts = [each.on for each in self.draft.aspects if each.on and each.amount > 0]
        taught = [s for each in self.periods[::-1] if each.sample for s in each.sample.teaches]
        familiar = (key for each in (*gifts, *taught) for key in pack.members.get(each, ()))
        drawn = (self.any_of(pastimes) for _ in pastimes)
        # Each stage has how far below the best score to aim, and the abilities to try.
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

    def _affordable_aims(self, aims: Mapping[str, int], points: int) -> list[tuple[str, int]]:
        """The aims, with all but the first lowered in proportion if they would cost too much."""
        costs = [creation.cost(self.pack, self.pack.catalogue[k], aim) for k, aim in aims.items()]
        if sum(costs) <= points or len(costs) < 2:
            return list(aims.items())
        # A score's cost grows about as its square.
        share = sqrt(max(points - costs[0], 0) / sum(costs[1:]))
        first, *others = aims.items()
        return [first, *((key, max(round(aim * share), 2)) for key, aim in others)]
