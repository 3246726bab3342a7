"""The choices of a rolled character: a template, a part in the team, and dice to suit them."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

from rollsheet.core.ask import Budgeting, Rows
from rollsheet.core.game import Brief, Policy
from rollsheet.core.ledger import Ledger
from rollsheet.core.names import fold
from rollsheet.core.questions import Values
from rollsheet.games.stargate.draft import DIE, PLUS_SKILL_LEAD, Hero
from rollsheet.games.stargate.model import CUSTOM, Archetype, StargatePack, Template
from rollsheet.games.stargate.orders import order_of
from rollsheet.games.stargate.planning import Plan, Planner, cheapest_totals, plan
from rollsheet.games.stargate.portrait import Portrait
from rollsheet.games.stargate.rows import SPECIALIZATIONS_TO_A_DIE, skill_budget
from rollsheet.games.stargate.traits import Trait
from rollsheet.games.stargate.veteran import Veteran

FAVOURED = 5.0
"""How much likelier an archetype's skill is than another at the same place on the template."""


class StargatePolicy(Policy[Hero]):
    """Meets the requirements with the fewest dice, and spends the rest in character."""

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.pack = draft.pack
        self.order = order_of(brief)
        self.plan = plan(self.order) or Plan(Planner(draft.rules, (), False))
        self.planner = self.plan.planner

    def choose(self, key: str, legal: Sequence[str]) -> str:
        if key == "species":
            peoples = [template.species for template in self.pack.templates.values()]
            return self.weighted({k: peoples.count(k) ** 2 + 1 for k in self.plan.species or legal})
        if self.plan.species:
            return CUSTOM
        templates = self.plan.templates or legal
        if "skills" not in self.brief.answers:
            return self.any_of(templates)
        stock = {k: self.pack.templates[k].skills for k in templates if k != CUSTOM}
        return self._closest(stock, self._hints()) if stock else CUSTOM

    def allocate(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        if key == "skills":
            return self._spend_skill_dice(values)
        if key == "attributes":
            return self._share_attributes(values) or super().allocate(key, values, rows, budget)
        if key == "listed-skills":
            return dict.fromkeys(self._skills_to_list(), 1)
        gear = self.model.equipment if self.model else ()
        return {item: 1 for item in gear if not self.pack.equipment[item].basic}

    def number(self, key: str, low: int, high: int) -> int | None:
        return self.portrait.number(key, low, high)

    def text(self, key: str) -> str:
        return self.portrait.text(key)

    def advance(self, ledger: Ledger[Hero]) -> None:
        if self.order.experience:
            Veteran(self, ledger, self.order, self._leanings()).serve()

    @cached_property
    def portrait(self) -> Portrait:
        """The writer of this character's details."""
        return Portrait(self, self.model, self.archetype)

    @cached_property
    def model(self) -> Template | None:
        """The character's template, or the stock one of its species that a custom one is like."""
        if self.draft.template:
            return self.draft.template
        pack, wanted = self.pack, self.brief.settings.get("archetype")
        kin = {
            key: template.skills
            for key, template in pack.templates.items()
            if pack.species[template.species] is self.draft.species
        }
        hints = [*self._hints(), *(pack.archetypes[str(wanted)].skills if wanted else ())]
        return pack.templates[self._closest(kin, hints)] if kin else None

    @cached_property
    def archetype(self) -> Archetype | None:
        """The one that was set, or else the model's that best suits what has been begun."""
        archetypes = self.pack.archetypes
        if wanted := self.brief.settings.get("archetype"):
            return archetypes[str(wanted)]
        keys = self.model.archetypes if self.model else archetypes
        fitting = {key: archetypes[key].skills for key in keys}
        return archetypes[self._closest(fitting, self._hints())] if fitting else None

    def _hints(self) -> list[str]:
        """The pack's skills that are required, or that the player has listed or put dice on."""
        answers = [self.brief.answers.get(key) for key in ("skills", "listed-skills")]
        typed = [path for answer in answers if isinstance(answer, Mapping) for path in answer]
        traits = [trait for path in typed for trait in self.pack.tree.follow(path, {})[-1:]]
        traits += [need.trait for need in self.order.needs if need.floor]
        return [trait.skill.partition("/")[2] for trait in traits if trait.skill]

    def _closest(self, skill_lists: Mapping[str, Sequence[str]], begun: Sequence[str]) -> str:
        shared = {key: sum([s in skills for s in begun]) for key, skills in skill_lists.items()}
        most = max(shared.values())
        return self.any_of([key for key, count in shared.items() if count == most])

    def _skills_to_list(self) -> list[str]:
        model, archetype = self.model, self.archetype
        keys = [*(archetype.skills if archetype else ()), *(model.skills if model else ())]
        skills = [need.trait.skill for need in self.order.needs if need.floor and need.trait.skill]
        skills += [self.pack.skill_ids[key] for key in keys]
        for attribute in self.pack.attributes:
            under = [k for k in self.pack.skill_ids.values() if k.startswith(f"{attribute}/")]
            if under and not set(under) & set(skills):
                skills += [self.any_of(under) for _ in range(3)]
        return skills

    def _share_attributes(self, given: Values) -> Values | None:
        """Ratings near the model's, among those that leave the skill dice enough to do."""
        species, model = self.draft.species, self.model
        assert species
        prices = self.planner.prices(species, given)
        pips_left, dice_left = self.pack.attribute_dice(species), self.pack.creation.skill_dice
        ratings = {}
        for attribute in list(prices):
            typical = model.attributes[attribute] if model else pips_left // len(prices)
            own = prices.pop(attribute)
            rest = cheapest_totals(prices.values())
            weights = {
                pips: 0.5 ** abs(pips - typical)
                for pips, price in own.items()
                if pips_left - pips in rest and price + rest[pips_left - pips] <= dice_left
            }
            if not weights:
                return None
            ratings[attribute] = pips = self.weighted(weights)
            pips_left, dice_left = pips_left - pips, dice_left - own[pips]
        return ratings

    def _leanings(self) -> dict[str, float]:
        """How likely each listed skill is to be raised."""
        archetype = self.archetype
        favoured = [self.pack.skill_ids[key] for key in archetype.skills] if archetype else []
        return {
            skill: (FAVOURED if skill in favoured else 1) / (place + 2)
            for place, skill in enumerate(self.draft.listed or favoured)
        }

    def _spend_skill_dice(self, dice: dict[str, int]) -> Values:
        hero, tree = self.draft, self.pack.tree
        needed = {**dice, **(self.planner.dice(hero.attributes, hero.listed, dice) or {})}
        if skill_budget(hero, needed).left >= 0:
            dice = needed
        left = skill_budget(hero, dice).left
        leanings, usual = self._leanings(), self._usual_specializations()

        # Whatever the archetype, a doctor knows First Aid and a Marine can shoot.
        for trade in hero.listed[:1] if hero.template else ():
            if left >= DIE and trade not in dice and self._add(dice, trade):
                left -= DIE

        reserve = left % DIE
        if left >= DIE and not reserve and self.brief.rng.random() < 0.75:
            reserve = SPECIALIZATIONS_TO_A_DIE
        left = reserve + self._raise_skills(dice, left - reserve, leanings)
        # Plus skills overtake a specialization, so it is wasted under a skill that has them.
        useful = {
            trait.id: leanings.get(trait.skill, 0.1) * (3 if trait.skill in dice else 1)
            for trait in usual
            if trait.id not in dice
            and not (
                trait.skill in tree.plus_skills and dice.get(trait.skill, 0) >= PLUS_SKILL_LEAD
            )
        }
        if len(useful) >= reserve or left % DIE:
            left += self._specialize(dice, reserve, useful) - reserve
        left = self._raise_skills(dice, left, leanings)
        if left:
            left = self._raise_skills(dice, left, dict.fromkeys(self.pack.skill_ids.values(), 1.0))
            every = tree.of_kind("specialization")
            for traits in ([t for t in every if t.skill in hero.listed], every):
                left = self._specialize(dice, left, {t.id: 1.0 for t in traits if t.id not in dice})
        return dice

    def _raise_skills(self, dice: dict[str, int], left: int, leanings: Mapping[str, float]) -> int:
        """Spends whole dice on skills and their plus skills, and returns the pips left."""
        weights, most = dict(leanings), self.pack.creation.most_on_a_skill
        while left >= DIE and weights:
            key = self.weighted(weights)
            if dice.get(key, 0) + DIE > most or not self._add(dice, key):
                del weights[key]
                continue
            left -= DIE
            if dice[key] >= PLUS_SKILL_LEAD:
                for plus_skill in self.pack.tree.plus_skills.get(key, ()):
                    weights[plus_skill.id] = weights[key] / 20
        return left

    def _specialize(self, dice: dict[str, int], count: int, weights: dict[str, float]) -> int:
        """Takes so many specializations, and returns how many could not be had."""
        while count > 0 and weights:
            key = self.weighted(weights)
            del weights[key]
            count -= self._add(dice, key)
        return count

    def _add(self, dice: dict[str, int], key: str) -> bool:
        pips, skill = dice.get(key, 0) + DIE, self.pack.tree.traits[key].skill
        if skill in self.planner.by_skill and self.planner.spoils(
            skill, self.draft.attributes, {**dice, key: pips}
        ):
            return False
        dice[key] = pips
        return True

    def _usual_specializations(self) -> list[Trait]:
        names = self.model.specializations if self.model else ()
        return _specializations(self.pack, tuple(self.draft.listed), names)


@lru_cache(maxsize=256)
def _specializations(
    pack: StargatePack, skills: tuple[str, ...], names: tuple[str, ...]
) -> list[Trait]:
    wanted = set(map(fold, names))
    traits = [trait for skill in skills for trait in pack.tree.specializations.get(skill, ())]
    return [trait for trait in traits if not wanted or fold(trait.name) in wanted]
