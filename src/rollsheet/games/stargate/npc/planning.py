"""How a new character can meet requirements: which template, attributes and skill dice."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import product
from math import inf
from typing import NamedTuple

from rollsheet.core.game import Rules
from rollsheet.core.order import ANY, Allowed
from rollsheet.core.questions import Values
from rollsheet.games.stargate.advancement import ATTRIBUTE_PRICE_PER_DIE
from rollsheet.games.stargate.creation import most_on, plus_skills_at, skill_price, supposing
from rollsheet.games.stargate.draft import DIE, Hero, Trait
from rollsheet.games.stargate.model import Species, StargatePack, Template


class Need(NamedTuple):
    """A requirement on the die code that a trait rolls."""

    trait: Trait
    pips: Allowed

    @property
    def floor(self) -> int:
        """The least that it asks for, or zero."""
        return max(self.pips.low, 0)

    @property
    def can_overshoot(self) -> bool:
        """Whether raising the trait could break the requirement."""
        return self.pips.high < ANY.high or bool(self.pips.barred)


class WorkedOrder(NamedTuple):
    """An order as the planner takes it. `species` are those open to a custom template."""

    rules: Rules[StargatePack]
    needs: tuple[Need, ...]
    templates: tuple[str, ...]
    species: tuple[str, ...]
    experience: int


class Planner:
    """Finds the fewest skill dice that meet some needs.

    With `must_be_on_sheet`, a needed trait must be held. Otherwise its attribute can meet the need.
    """

    def __init__(
        self, rules: Rules[StargatePack], needs: Iterable[Need], must_be_on_sheet: bool
    ) -> None:
        self._blank = Hero(rules)
        self.pack, self.traits = rules.pack, self._blank.tree.traits
        self.needs, self.must_be_on_sheet = tuple(needs), must_be_on_sheet
        self.by_skill: dict[str, list[Need]] = {}
        for need in self.needs:
            if need.trait.skill:
                self.by_skill.setdefault(need.trait.skill, []).append(need)
        self._ways: dict[object, Values | None] = {}

    def price(self, dice: Values) -> int:
        """What these take from the skill dice."""
        return sum([skill_price(self.traits[key], pips) for key, pips in dice.items()])

    def dice(self, attributes: Values, listed: Iterable[str], given: Values) -> Values | None:
        """The cheapest dice for the skills with needs, none of them below `given`."""
        dice: dict[str, int] = {}
        for skill in self.by_skill:
            attribute = attributes[self.traits[skill].attribute]
            way = self._cheapest_way(
                skill, attribute, skill in listed, self._dice_under(skill, given)
            )
            if way is None:
                return None
            dice |= way
        return dice

    def overshoots(self, skill: str, attributes: Values, dice: Values) -> bool:
        """Whether these dice overshoot a need of this skill, or of a trait beneath it."""
        if not (limits := [need for need in self.by_skill[skill] if need.can_overshoot]):
            return False
        built = supposing(self._blank, attributes, self._dice_under(skill, dice))
        return not all(need.pips.allows(built.roll(need.trait)) for need in limits)

    def suits(self, template: Template, *, without_approval: bool) -> bool:
        """Whether a template can meet the needs. `without_approval` allows only its own skills."""
        if not all(self._allows(*each) for each in template.attributes.items()):
            return False
        listed = [self.pack.skill_ids[skill] for skill in template.skills]
        dice = self.dice(template.attributes, listed, {})
        species = self.pack.species[template.species]
        if dice is None or self.price(dice) > self.pack.skill_dice(species):
            return False
        return not without_approval or all(self.traits[key].skill in listed for key in dice)

    def prices(self, species: Species, given: Values) -> dict[str, dict[int, int]]:
        """For each attribute's possible ratings, the skill dice that the needs under it take."""
        prices: dict[str, dict[int, int]] = {}
        for attribute in self.pack.attributes:
            low, high = species.bounds(attribute)
            skills = [s for s in self.by_skill if self.traits[s].attribute == attribute]
            prices[attribute] = {}
            for pips in range(max(low, given.get(attribute, low)), high + 1):
                ways = [self._cheapest_way(skill, pips, True, {}) for skill in skills]
                if self._allows(attribute, pips) and None not in ways:
                    prices[attribute][pips] = sum([self.price(way) for way in ways if way])
        return prices

    def can_build(self, species: Species) -> bool:
        """Whether some custom template of this species can meet the needs."""
        totals = cheapest_totals(self.prices(species, {}).values())
        return totals.get(self.pack.attribute_dice(species), inf) <= self.pack.skill_dice(species)

    def _allows(self, attribute: str, pips: int) -> bool:
        return all(need.pips.allows(pips) for need in self.needs if need.trait.id == attribute)

    def _dice_under(self, skill: str, dice: Values) -> Values:
        traits = self.traits
        return {k: pips for k, pips in dice.items() if k in traits and traits[k].skill == skill}

    def _cheapest_way(
        self, skill: str, attribute: int, listed: bool, given: Values
    ) -> Values | None:
        key = (skill, attribute, listed, *given.items())
        if key not in self._ways:
            ways = self._every_way(skill, attribute, listed, given)
            self._ways[key] = min(ways, key=self.price, default=None)
        return self._ways[key]

    def _every_way(self, skill: str, pips: int, listed: bool, given: Values) -> Iterator[Values]:
        """Each way to put dice on a skill, and on what is under it, that meets its needs."""
        tree, needs = self._blank.tree, self.by_skill[skill]
        attributes = {tree.traits[skill].attribute: pips}
        keys = [skill, *(plus_skill.id for plus_skill in tree.plus_skills.get(skill, ()))]
        most, step = most_on(self._blank, tree.traits[skill]), self.pack.creation.step

        def unmet(dice: Values) -> list[Need]:
            built = supposing(self._blank, attributes, dice)
            held = [*built.held, skill] if listed else built.held
            return [
                need
                for need in needs
                if not need.pips.allows(built.roll(need.trait))
                or (self.must_be_on_sheet and need.floor and need.trait.id not in held)
            ]

        for amounts in product(*[range(max(given.get(k, 0), 0), most + 1, step) for k in keys]):
            if any(amounts[1:]) and not plus_skills_at(tree, skill, amounts[0]):
                continue
            dice = {**given, **{k: n for k, n in zip(keys, amounts, strict=True) if n}}
            dice |= {n.trait.id: DIE for n in unmet(dice) if n.trait.kind == "specialization"}
            if not unmet(dice):
                yield dice


def cheapest_totals(prices: Iterable[Mapping[int, int]]) -> dict[int, int]:
    """For each total that these attributes can come to, the least price in skill dice."""
    totals = {0: 0}
    for ratings in prices:
        before, totals = totals, {}
        for (total, paid), (pips, price) in product(before.items(), ratings.items()):
            totals[total + pips] = min(paid + price, totals.get(total + pips, paid + price))
    return totals


class Plan(NamedTuple):
    """The templates that can meet an order or, if none can, the species for a custom one."""

    planner: Planner
    templates: tuple[str, ...] = ()
    species: tuple[str, ...] = ()


@lru_cache(maxsize=256)
def plan(order: WorkedOrder) -> Plan | None:
    """The way to meet an order that needs the least approval from the referee, if there is one.

    A veteran may start short of a need and buy the rest with character points. The shortfall is
    kept as small as possible, first in attributes and then in skills.
    """
    experience = order.experience
    for pips_short in dict.fromkeys((0, _surely_affordable(order))):
        if found := _plan(_eased(order, 0, pips_short), without_approval=True):
            return found

    def eased(attributes: int, skills: int) -> Plan | None:
        return _plan(_eased(order, attributes, skills), without_approval=False)

    most = experience // ATTRIBUTE_PRICE_PER_DIE
    attributes = bisect_left(range(most), True, key=lambda n: bool(eased(n, experience)))
    skills = bisect_left(range(experience), True, key=lambda n: bool(eased(attributes, n)))
    return eased(attributes, skills)


def _plan(order: WorkedOrder, *, without_approval: bool) -> Plan | None:
    pack = order.rules.pack
    planners = [
        Planner(order.rules, order.needs, must_be_on_sheet) for must_be_on_sheet in (True, False)
    ]
    for planner in planners:
        suits = partial(planner.suits, without_approval=without_approval)
        if templates := [key for key in order.templates if suits(pack.templates[key])]:
            return Plan(planner, templates=tuple(templates))
    if without_approval:
        return None
    for planner in planners:
        if species := [key for key in order.species if planner.can_build(pack.species[key])]:
            return Plan(planner, species=tuple(species))
    return None


def _surely_affordable(order: WorkedOrder) -> int:
    """Pips that the experience can add to every skill wanted, each at its highest price."""
    wanted = [need for need in order.needs if need.floor and need.trait.skill]
    if not wanted or any(need.trait.kind == "plus skill" for need in wanted):
        return 0
    return order.experience // sum([need.floor // DIE + 1 for need in wanted])


def _eased(order: WorkedOrder, attributes: int, skills: int) -> WorkedOrder:
    """The order with its minimums lowered by so many pips.

    A need with a `!=` is dropped, since one step bought in play meets it.
    """
    needs = []
    for need in order.needs:
        short = skills if need.trait.skill else attributes
        if not (short and need.pips.barred):
            needs.append(Need(need.trait, need.pips._replace(low=max(need.floor - short, 0))))
    return order._replace(needs=tuple(needs))
