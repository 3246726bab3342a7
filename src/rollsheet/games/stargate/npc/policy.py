"""The choices of a rolled character: a template, dice to suit it, and any past."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

from rollsheet.core.ask import Budgeting, Rows
from rollsheet.core.character import Entry
from rollsheet.core.entries import NIGHT
from rollsheet.core.game import Brief
from rollsheet.core.ideas import every_fit, refused, starting_idea
from rollsheet.core.ledger import Ledger
from rollsheet.core.names import fold
from rollsheet.core.phrases import subject_of
from rollsheet.core.questions import Values
from rollsheet.core.sheet import total
from rollsheet.games.stargate import creation
from rollsheet.games.stargate.advancement import offer
from rollsheet.games.stargate.draft import DIE, Hero, Trait, Tree
from rollsheet.games.stargate.gaps import wants_weapon_training
from rollsheet.games.stargate.model import CUSTOM, MOVE
from rollsheet.games.stargate.npc.details import DetailsPolicy
from rollsheet.games.stargate.npc.planning import cheapest_totals

FAVOURED = 5.0
"""How much likelier an archetype's skill is than another at the same place on the template."""
CORE_SKILLS = 2
"""How many of an ordered archetype's skills are sure of a die."""
IDEA_DICE = (2 * DIE, DIE, DIE, DIE)
"""What goes on the skills that a player's idea is best at, best first."""
LEAST_AWARD, MOST_AWARD = 5, 12
CHANCE_OF_A_PERK = 0.5
CHANCE_OF_SPECIALIZING = 0.75
UNLISTED_FOR_SPECIALIZING, UNLISTED_IN_PLAY = 0.1, 0.2
"""The weight of a skill that is not on the template."""
RAISED_FOR_SPECIALIZING = 3
"""How much likelier a specialization is if its skill has been given dice."""
SKILLS_TO_FILL_AN_ATTRIBUTE = 3
"""How many random skills a custom template lists under an attribute that has none."""
CHANCE_OF_SAVING = 0.06
"""The chance, after a night, of starting to save for an attribute or for Move."""


class StargatePolicy(DetailsPolicy):
    """Meets the requirements with the fewest dice, and spends the rest in character."""

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.planner = self.plan.planner
        self._lead_skill = ""
        """The idea's best skill. No other may pass it, unless the dice can go nowhere else."""

    def choose(self, key: str, legal: Sequence[str]) -> str:
        card = self.pack.templates.get(self.brief.idea)
        if key == "species":
            if card and card.species in (self.plan.species or legal):
                return card.species
            # A species with more templates is much commoner.
            peoples = [template.species for template in self.pack.templates.values()]
            return self.weighted({k: peoples.count(k) ** 2 + 1 for k in self.plan.species or legal})
        if self.plan.species:
            return CUSTOM
        templates = self.plan.templates or legal
        if self.brief.idea in templates:
            return self.brief.idea
        if "skills" not in self.brief.answers:
            by_chance = self.brief.attempt or self.brief.sampled
            return self.any_of(templates) if by_chance else self.template_in_rotation(templates)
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
        gear = self.base_template.equipment if self.base_template else ()
        return {item: 1 for item in gear if not self.pack.equipment[item].basic}

    def from_list(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        """Now and then one entry that skill dice pay for, unless they are needed for an order."""
        if not self.pack.lists[key.removeprefix("list.")].paid_with:
            return super().from_list(key, values, rows, budget)
        if self.order.needs or "skills" in self.brief.answers:
            return values
        spare = self.pack.creation.skill_dice // 3 - total(self.draft.paid)
        points = budget(values).left if budget else spare
        cheap = [row.id for row in rows(values) if abs(row.price or 0) <= min(spare, points)]
        if cheap and not values and self.brief.rng.random() < CHANCE_OF_A_PERK:
            return {self.any_of(cheap): 1}
        return values

    def advance(self, ledger: Ledger[Hero]) -> None:
        if self.order.experience:
            Veteran(self, ledger, self._skill_weights()).serve()

    def _skills_to_list(self) -> list[str]:
        model, archetype = self.base_template, self.archetype
        keys = [key for part in (archetype, model) if part for key in part.skills]
        skills = [need.trait.skill for need in self.order.needs if need.floor and need.trait.skill]
        skills += [self.pack.skill_ids[key] for key in keys]
        for attribute in self.pack.attributes:
            under = [k for k in self.pack.skill_ids.values() if k.startswith(f"{attribute}/")]
            if under and not set(under) & set(skills):
                skills += [self.any_of(under) for _ in range(SKILLS_TO_FILL_AN_ATTRIBUTE)]
        return skills

    def _share_attributes(self, given: Values) -> Values | None:
        """Random ratings near the base template's, which leave enough skill dice for the needs."""
        species, model = self.species, self.base_template
        prices = self.planner.prices(species, given)
        pips_left, dice_left = self.pack.attribute_dice(species), self.pack.skill_dice(species)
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

    def _skill_weights(self) -> dict[str, float]:
        """How likely each listed skill is to be raised."""
        archetype = self.archetype
        favoured = [self.pack.skill_ids[key] for key in archetype.skills] if archetype else []
        return {
            skill: (FAVOURED if skill in favoured else 1) / (place + 2)
            for place, skill in enumerate(self.draft.listed or favoured)
            if skill not in self._shunned
        }

    def _core_skills(self) -> list[str]:
        """A Marine can shoot, whatever the archetype, and one ordered as a scout can track."""
        hero = self.draft
        core = hero.listed[:1] if hero.template else []
        if self.archetype and "archetype" in self.brief.settings and not self.brief.sampled:
            favoured = [self.pack.skill_ids[key] for key in self.archetype.skills]
            core += [skill for skill in favoured if skill in hero.listed][:CORE_SKILLS]
        return [skill for skill in core if skill not in self._shunned]

    @cached_property
    def _shunned(self) -> set[str]:
        """The skills that the player's words refuse."""
        keys = refused(starting_idea(self.brief.answers), self.pack.skills)
        return {self.pack.skill_ids[key] for key in keys}

    @cached_property
    def _idea_skills(self) -> list[str]:
        """The listed skills, best first.

        What the character is called leads, as a "linguist" does. The card's chief skill comes
        next, ahead of whatever else the words call for: a "medic with a gun" is first a medic.
        """
        words, pack = starting_idea(self.brief.answers), self.pack
        keywords = {key: (each.name, *each.keywords) for key, each in pack.skills.items()}
        if words == self.brief.idea:
            words = ""
        named = [fit.id for fit in every_fit(subject_of(words), keywords)]
        mentioned = [fit.id for fit in every_fit(words, keywords)]
        typical = self.base_template.skills if self.base_template else ()
        ranked = dict.fromkeys((*named[:1], *typical[:1], *mentioned, *typical))
        skills = [pack.skill_ids[key] for key in ranked]
        return [each for each in skills if each in self.draft.listed and each not in self._shunned]

    def _follow_idea(self, dice: dict[str, int], left: int) -> int:
        """Puts dice on the trade, and one on a weapon if need be. Returns the pips left."""
        wanted = dict(zip(self._idea_skills, IDEA_DICE, strict=False))
        hero = self.draft
        built = creation.supposing(hero, hero.attributes, {**wanted, **dice})
        weapon_skill = wants_weapon_training(built)
        if weapon_skill and weapon_skill.id in set(hero.listed) - self._shunned:
            wanted.setdefault(weapon_skill.id, DIE)
        for skill, pips in wanted.items():
            while left >= DIE and dice.get(skill, 0) < pips and self._add(dice, skill):
                left -= DIE
            self._lead_skill = self._lead_skill or skill
        return left

    def _own_weapons(self) -> set[str]:
        """The specializations in the weapons that it carries."""
        gear = [self.pack.equipment.get(item.id) for item in self.draft.equipment]
        paths = [f"{g.skill}/{g.specialization}" for g in gear if g and g.specialization]
        return {trait.id for path in paths if (trait := self.tree.follow(path, {}))}

    def _spend_skill_dice(self, dice: dict[str, int]) -> Values:
        """Spends on the needs, the core skills and any idea, and then at random by weight.

        A die is usually reserved for specializations. Whatever is still left goes on any skill.
        """
        hero, tree = self.draft, self.tree
        needed = {**dice, **(self.planner.dice(hero.attributes, hero.listed, dice) or {})}
        if creation.skill_budget(hero, needed).left >= 0:
            dice = needed
        left = creation.skill_budget(hero, dice).left
        skill_weights, names = (
            self._skill_weights(),
            self.base_template.specializations if self.base_template else (),
        )

        for trade in self._core_skills():
            if left >= DIE and trade not in dice and self._add(dice, trade):
                left -= DIE
        if self.brief.idea:
            left = self._follow_idea(dice, left)

        reserve = left % DIE
        if (
            left >= DIE
            and not reserve
            and (self.brief.idea or self.brief.rng.random() < CHANCE_OF_SPECIALIZING)
        ):
            reserve = creation.SPECIALIZATIONS_TO_A_DIE
        left = reserve + self._raise_skills(dice, left - reserve, skill_weights)
        useful = {}
        for trait in _specializations(tree, tuple(hero.listed), names):
            if trait.id not in dice and trait.skill not in self._shunned:
                useful[trait.id] = skill_weights.get(trait.skill, UNLISTED_FOR_SPECIALIZING)
                if trait.skill in dice:
                    useful[trait.id] *= RAISED_FOR_SPECIALIZING
        if self.brief.idea:
            useful |= {key: useful[key] * FAVOURED**2 for key in self._own_weapons() & set(useful)}
        if len(useful) >= reserve or left % DIE:
            left += self._specialize(dice, reserve, useful) - reserve
        left = self._raise_skills(dice, left, skill_weights)
        if left:
            self._lead_skill = ""
            left = self._raise_skills(dice, left, dict.fromkeys(self.pack.skill_ids.values(), 1.0))
            every = tree.of_kind("specialization")
            for traits in ([t for t in every if t.skill in hero.listed], every):
                left = self._specialize(dice, left, {t.id: 1.0 for t in traits if t.id not in dice})
        return dice

    def _raise_skills(
        self, dice: dict[str, int], left: int, skill_weights: Mapping[str, float]
    ) -> int:
        """Spends dice on skills and their plus skills, and returns the pips left."""
        weights, step = dict(skill_weights), self.pack.creation.step
        while left >= step and weights:
            key, pips = self.weighted(weights), DIE
            if step < DIE:
                room = self.pack.creation.most_on_a_skill - dice.get(key, 0)
                pips = max(min(self.any_of((1, 2, DIE, DIE)), left, room), step)
            if not self._add(dice, key, pips):
                del weights[key]
                continue
            left -= pips
            for plus_skill in creation.plus_skills_at(self.tree, key, dice[key]):
                weights[plus_skill.id] = weights[key] / 20
        return left

    def _specialize(self, dice: dict[str, int], count: int, weights: dict[str, float]) -> int:
        """Takes so many specializations, and returns how many could not be had."""
        while count > 0 and weights:
            key = self.weighted(weights)
            del weights[key]
            if self._add(dice, key):
                count -= 1
        return count

    def _add(self, dice: dict[str, int], key: str, more: int = DIE) -> bool:
        """Adds pips to a trait unless a limit or a requirement forbids it. Says whether it did."""
        hero, trait, pips = self.draft, self.tree.traits[key], dice.get(key, 0) + more
        if pips > creation.most_on(hero, trait):
            return False
        has_needs = trait.skill in self.planner.by_skill
        if has_needs and self.planner.overshoots(trait.skill, hero.attributes, {**dice, key: pips}):
            return False
        if self._lead_skill and self._passes_lead_skill(trait, {**dice, key: pips}):
            return False
        dice[key] = pips
        return True

    def _passes_lead_skill(self, trait: Trait, dice: Values) -> bool:
        """Whether these dice would put another skill, or a part of one, over the one that leads."""
        if trait.skill == self._lead_skill:
            return False
        built = creation.supposing(self.draft, self.draft.attributes, dice)
        rivals = [each for each in map(built.trait, dice) if each.skill == trait.skill]
        return max(map(built.roll, rivals)) > built.roll(built.trait(self._lead_skill))


@lru_cache(maxsize=256)
def _specializations(tree: Tree, skills: tuple[str, ...], names: tuple[str, ...]) -> list[Trait]:
    wanted = set(map(fold, names))
    traits = [trait for skill in skills for trait in tree.specializations.get(skill, ())]
    return [trait for trait in traits if not wanted or fold(trait.name) in wanted]


class Veteran:
    """Plays out game nights, buying what the order lacks and then what suits the character."""

    def __init__(
        self, policy: StargatePolicy, ledger: Ledger[Hero], skill_weights: Mapping[str, float]
    ) -> None:
        self.policy, self.ledger, self.skill_weights = policy, ledger, skill_weights
        self.hero, self.brief, self.needs = policy.draft, policy.brief, policy.order.needs
        self.points_to_keep = self.brief.floors().get("character_points", 0)
        self.points_to_come, self.saving_for = policy.order.experience, ""

    def serve(self) -> None:
        """Plays out nights until the experience is all awarded."""
        random = self.brief.rng.random
        while self.points_to_come:
            award = LEAST_AWARD + int(random() * (MOST_AWARD - LEAST_AWARD + 1))
            if lacking := self._lacking():
                # A trait rises only one step between nights, so keep the award small.
                price = sum([offer(self.hero, key).price for key in lacking])
                award = min(award, max(price - self.hero.points, 1))
            award = min(award, self.points_to_come)
            self.points_to_come -= award
            self.ledger.enter(Entry(NIGHT, amount=award))
            while any(map(self._buy, self._lacking())):
                pass
            if not self._lacking():
                self._spend_freely()

    def _lacking(self) -> list[str]:
        """The traits whose next step brings a requirement nearer; attributes come first."""
        hero = self.hero
        rolls = [(need, hero.roll(need.trait)) for need in self.needs]
        short = [n.trait for n, roll in rolls if roll < n.floor or roll in n.pips.barred]
        keys = [trait.skill if self._waits_on_skill(trait) else trait.id for trait in short]
        keys = [key for key in keys if key in hero.pack.attributes] or keys
        return keys if self.brief.allows(MOVE, hero.pips(MOVE)) else [*keys, MOVE]

    def _waits_on_skill(self, trait: Trait) -> bool:
        """Whether a plus skill is still out of reach, or a specialization has been overtaken."""
        hero = self.hero
        if trait.kind == "plus skill":
            return trait.id not in hero.held and bool(creation.out_of_reach(hero, trait))
        return hero.overtaken_by(trait) > 0

    def _spend_freely(self) -> None:
        """Saves for an attribute or Move now and then, and otherwise raises skills at random."""
        if not self.saving_for and self.brief.rng.random() < CHANCE_OF_SAVING:
            self.saving_for = self.policy.any_of([*self.hero.pack.attributes, MOVE])
        if self.saving_for and self._free_to_rise(self.saving_for):
            price = offer(self.hero, self.saving_for).price
            if (
                self.hero.points
                < price
                <= self.hero.points + self.points_to_come - self.points_to_keep
            ):
                return
            self._buy(self.saving_for)
        self.saving_for = ""
        weights = self._worth_raising()
        while weights and self.hero.points:
            key = self.policy.weighted(weights)
            del weights[key]
            if self._free_to_rise(key):
                self._buy(key)

    def _worth_raising(self) -> dict[str, float]:
        """The traits worth a step. The higher a skill stands, the less another pip is wanted."""
        hero, weights = self.hero, {}
        for trait in map(hero.trait, hero.held):
            weight = self.skill_weights.get(trait.skill, UNLISTED_IN_PLAY) / (
                1 + max(hero.pips(trait.id), 0) / DIE
            )
            if trait.kind == "skill":
                weights[trait.id] = weight
                for plus_skill in hero.tree.plus_skills.get(trait.id, ()):
                    weights[plus_skill.id] = weight / (4 if plus_skill.id in hero.held else 1)
            elif trait.kind == "specialization" and not hero.overtaken_by(trait):
                weights[trait.id] = weight / 2
        return weights

    def _free_to_rise(self, key: str) -> bool:
        """Whether a step can break no requirement."""
        if key == MOVE:
            return self.brief.allows(MOVE, self.hero.pips(MOVE) + 1)
        trait = self.hero.trait(key)
        return not any(
            need.can_overshoot
            and (need.trait.skill == trait.skill or need.trait.attribute == trait.id)
            for need in self.needs
        )

    def _buy(self, key: str) -> bool:
        offered = offer(self.hero, key)
        if (
            offered.barred
            or self.hero.points + self.points_to_come - offered.price < self.points_to_keep
        ):
            return False
        self.ledger.buy(offered, self.brief.rng)
        return True
