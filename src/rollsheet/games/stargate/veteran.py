"""A rolled veteran's past: game nights, and the points spent in the break after each."""

from collections.abc import Mapping

from rollsheet.core.advancement import NIGHT
from rollsheet.core.character import Entry
from rollsheet.core.game import Policy
from rollsheet.core.ledger import Ledger
from rollsheet.games.stargate.advancement import offer
from rollsheet.games.stargate.draft import DIE, PLUS_SKILL_LEAD, Hero
from rollsheet.games.stargate.model import MOVE
from rollsheet.games.stargate.planning import WorkedOrder
from rollsheet.games.stargate.traits import Trait

LEAST_AWARD, MOST_AWARD = 5, 12
AMBITION = 0.06
"""The chance, after a night, of starting to save for an attribute or for Move."""


class Veteran:
    """Buys what the order still lacks, and then whatever suits the character."""

    def __init__(
        self,
        policy: Policy[Hero],
        ledger: Ledger[Hero],
        order: WorkedOrder,
        leanings: Mapping[str, float],
    ) -> None:
        self.policy, self.ledger, self.order, self.leanings = policy, ledger, order, leanings
        self.hero, self.brief = policy.draft, policy.brief
        self.kept = self.brief.floors().get("character_points", 0)
        self.to_come = order.experience
        self.saving_for = ""

    def serve(self) -> None:
        """Plays out nights until the experience is all awarded."""
        random = self.brief.rng.random
        while self.to_come:
            award = LEAST_AWARD + int(random() * (MOST_AWARD - LEAST_AWARD + 1))
            if lacking := self._lacking():
                # A trait takes one step a break, so a large award would outrun the steps.
                price = sum([offer(self.hero, key).price for key in lacking])
                award = min(award, max(price - self.hero.points, 1))
            award = min(award, self.to_come)
            self.to_come -= award
            self.ledger.enter(Entry(NIGHT, amount=award))
            while any(map(self._buy, self._lacking())):
                pass
            if not self._lacking():
                self._spend_freely()

    def _lacking(self) -> list[str]:
        """The traits whose next step brings a requirement nearer; attributes come first."""
        hero = self.hero
        short = [n.trait for n in self.order.needs if n.wants_more(hero.roll(n.trait))]
        keys = [trait.skill if self._waits_on_skill(trait) else trait.id for trait in short]
        keys = [key for key in keys if key in hero.pack.attributes] or keys
        return keys if self.brief.allows(MOVE, hero.move.value) else [*keys, MOVE]

    def _waits_on_skill(self, trait: Trait) -> bool:
        """Whether a plus skill is still out of reach, or a specialization has been overtaken."""
        hero = self.hero
        if trait.kind == "plus skill":
            return trait.id not in hero.held and hero.pips(trait.skill) < PLUS_SKILL_LEAD
        return trait.kind == "specialization" and hero.roll(trait) > hero.rating(trait)

    def _spend_freely(self) -> None:
        if not self.saving_for and self.brief.rng.random() < AMBITION:
            self.saving_for = self.policy.any_of([*self.hero.pack.attributes, MOVE])
        if self.saving_for and self._free_to_rise(self.saving_for):
            price = offer(self.hero, self.saving_for).price
            if self.hero.points < price <= self.hero.points + self.to_come - self.kept:
                return
            self._buy(self.saving_for)
        self.saving_for = ""
        weights = self._wishes()
        while weights and self.hero.points:
            key = self.policy.weighted(weights)
            del weights[key]
            if self._free_to_rise(key):
                self._buy(key)

    def _wishes(self) -> dict[str, float]:
        """The traits worth a step. The higher a skill stands, the less another pip is wanted."""
        hero, weights = self.hero, {}
        for trait in map(hero.trait, hero.held):
            leaning = self.leanings.get(trait.skill, 0.2) / (1 + max(hero.pips(trait.id), 0) / DIE)
            if trait.kind == "skill":
                weights[trait.id] = leaning
                for plus_skill in hero.tree.plus_skills.get(trait.id, ()):
                    weights[plus_skill.id] = leaning / (4 if plus_skill.id in hero.held else 1)
            elif trait.kind == "specialization" and hero.roll(trait) == hero.rating(trait):
                weights[trait.id] = leaning / 2
        return weights

    def _free_to_rise(self, key: str) -> bool:
        """Whether a step can break no requirement."""
        if key == MOVE:
            return self.brief.allows(MOVE, self.hero.move.value + 1)
        trait = self.hero.trait(key)
        return not any(
            need.comparison != ">="
            and (need.trait.skill == trait.skill or need.trait.attribute == trait.id)
            for need in self.order.needs
        )

    def _buy(self, key: str) -> bool:
        offered = offer(self.hero, key)
        if offered.barred or self.hero.points + self.to_come - offered.price < self.kept:
            return False
        self.ledger.buy(offered, self.brief.rng)
        return True
