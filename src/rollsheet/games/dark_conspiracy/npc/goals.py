"""What a generated character is after: the order, the way into a career, and things to buy."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from random import Random

from rollsheet.core.game import Brief
from rollsheet.games.dark_conspiracy.derived import formulas
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import ATTRIBUTES, HIGHEST, RESOURCE_POINTS, STRENGTH
from rollsheet.games.dark_conspiracy.model import DarkPack
from rollsheet.games.dark_conspiracy.term import initiative

UNWANTED = 1e-9
"""The weight of what is taken only when there is nothing else."""
_HANDY, _PRACTISED, _MOST_WEAPONS = 2, 3, 2
_ONE_EACH = ("Vehicles", "Armour")


class Targets:
    """A brief's requirements, as traits to raise and to hold down.

    `lean` is how much the derived values asked for pull each attribute up or down.
    """

    def __init__(self, brief: Brief) -> None:
        self.pack: DarkPack = brief.rules.pack
        self.floors, self.ceilings = brief.floors(), brief.ceilings()
        self.least: dict[str, int] = {}
        self.most: dict[str, int] = {}
        self.lean = dict.fromkeys(ATTRIBUTES, 0.0)
        self.required = {each.measure.key for each in brief.requirements}
        if not self.required:
            return
        for trait, path in self.pack.paths.items():
            if path in self.required:
                allowed = brief.allowed(path).within(0, HIGHEST) or [0]
                self.least[trait], self.most[trait] = allowed[0], allowed[-1]
        for key, formula in formulas(self.pack).items():
            pull = (key in self.floors) - (key in self.ceilings)
            for attribute, times in formula.times.items():
                self.lean[attribute] += pull if times > 0 else -pull
        if (damage := self.floors.get("unarmed_damage", 1)) > 1:
            skill = self.pack.basics.unarmed_skill
            self.least[skill] = max(self.least.get(skill, 0), min(damage + 2, HIGHEST))
            self.lean[STRENGTH] += 1

    def lacking(self, hero: Hero) -> dict[str, int]:
        """How many levels short each required skill is."""
        return {
            skill: least - hero.level(skill)
            for skill, least in self.least.items()
            if skill in self.pack.skills and hero.level(skill) < least
        }

    def unfulfilled(self, hero: Hero) -> bool:
        """Whether something that further terms could bring is still short."""
        return bool(self.lacking(hero)) or any(
            self.floors.get(key, 0) > held for key, held in _standing(hero).items()
        )

    def spoils(self, hero: Hero, career_id: str) -> bool:
        """Whether entering this career would carry something past its ceiling."""
        career = self.pack.careers[career_id]
        if career_id in hero.services:
            return False
        if any(
            min(hero.level(key) + n, HIGHEST) > self.most.get(key, HIGHEST)
            for key, n in career.raises.items()
        ):
            return True
        quickens = career.initiative + (career.kind == "military")
        if quickens and quickens >= self.ceilings.get("initiative", HIGHEST):
            return True
        return any(
            min(hero.level(skill) + career.first_term[skill], HIGHEST) > most
            for skill, most in self.most.items()
            if skill in career.first_term
        )

    def worth(self, hero: Hero, career_id: str, lacking: Mapping[str, int]) -> float:
        """How much a term here would do for the requirements; 0 for nothing."""
        career, fresh = self.pack.careers[career_id], career_id not in hero.services
        worth = 0.0
        for skill, short in lacking.items():
            later = skill in career.later_skills
            gain = teaches(self.pack, career_id).get(skill, 0) + later if fresh else 3 * later
            worth += min(gain, short)
        gains = {
            "initiative": 2 * fresh * (career.initiative + (career.kind == "military")),
            "resource_points": career.resource_points,
            "money": career.money / 3000,
        }
        if not self.floors.keys().isdisjoint(gains):
            held = _standing(hero)
            worth += sum(gains[key] for key in gains if self.floors.get(key, 0) > held[key])
        return worth


@lru_cache(maxsize=1024)
def teaches(pack: DarkPack, career_id: str) -> Mapping[str, int]:
    """The most levels that a career's first term can give to each skill."""
    career, most = pack.careers[career_id], Counter[str]()
    for key in career.trains_for:
        most |= Counter(pack.careers[key].first_term)
    most.update(career.first_term)
    for choice in career.choices:
        levels = min(HIGHEST if isinstance(choice.levels, str) else choice.levels, choice.most)
        most.update(dict.fromkeys(career.skills_of(choice), levels))
    return dict(+most)


@lru_cache(maxsize=1024)
def needs_of(pack: DarkPack, career_id: str) -> Mapping[str, int]:
    """The levels that the shortest road to a career asks for, its own included."""
    needs: dict[str, int] = {}
    while ways := pack.careers[career_id].ways_in:
        # The first way listed is the usual one, unless it leads round in a circle.
        term = pack.earliest_term[career_id]
        way = next(
            way
            for way in ways
            if not way.after or any(pack.earliest_term[each] < term for each in way.after)
        )
        for trait, level in way.at_least.items():
            needs[trait] = max(level, needs.get(trait, 0))
        if not way.after:
            break
        career_id = min(way.after, key=pack.earliest_term.__getitem__)
    return needs


def steps_towards(hero: Hero, goal: str, legal: Collection[str]) -> list[str]:
    """The careers open now that are the fewest terms from the goal; none if it is out of reach."""
    frontier, seen = [goal], {goal}
    while frontier:
        if open_now := [each for each in frontier if each in legal]:
            return open_now
        before = [each for career_id in frontier for each in preparations(hero, career_id)]
        frontier = [each for each in dict.fromkeys(before) if each not in seen]
        seen.update(frontier)
    return []


def _standing(hero: Hero) -> dict[str, int]:
    return {
        "initiative": initiative(hero).value,
        "resource_points": hero.level(RESOURCE_POINTS),
        "money": hero.money.value,
    }


def preparations(hero: Hero, goal: str) -> Iterator[str]:
    """The careers that would bring a way into this one closer."""
    careers = hero.pack.careers
    for way in careers[goal].ways_in:
        short = {
            t: least - hero.level(t) for t, least in way.at_least.items() if hero.level(t) < least
        }
        if weak := short.keys() & ATTRIBUTES:
            for key in way.after:
                raises = {} if key in hero.services else careers[key].raises
                if all(raises.get(each, 0) >= short[each] for each in weak):
                    yield key
        elif way.after and hero.services.keys().isdisjoint(way.after):
            yield from way.after
        else:
            for key, career in careers.items():
                taught = career.later_skills if key in hero.trained else teaches(hero.pack, key)
                if not short.keys().isdisjoint(taught):
                    yield key


def go_shopping(hero: Hero, rng: Random, money: int, keep: int | None) -> dict[str, int]:
    """Spends no more than `money`. With `keep`, goes on until no more than that is left."""
    catalogue, prices = hero.pack.equipment, hero.pack.prices
    bought: dict[str, int] = {}
    filled: set[str | None] = set()
    for key in _wish_list(hero, rng):
        item = catalogue[key]
        slot = item.category if item.category in _ONE_EACH else item.skill if item.ranges else key
        if slot not in filled and key in prices and prices[key] <= money:
            filled.add(slot)
            bought[key] = 1
            money -= prices[key]
    if keep is not None:
        for key, price in sorted(prices.items(), key=lambda pair: -pair[1]):
            if money > keep and price and (number := money // price):
                bought[key] = bought.get(key, 0) + number
                money -= price * number
    return bought


def _wish_list(hero: Hero, rng: Random) -> Iterator[str]:
    catalogue, random = hero.pack.equipment, rng.random
    weapons, tools, everyday = _shelves(hero.pack)
    kit = [key for service in reversed(hero.services.values()) for key in service.career.kit]
    best_first = sorted(hero.traits, key=hero.level, reverse=True)
    arms = [skill for skill in best_first if skill in weapons and hero.level(skill) >= _HANDY]
    for skill in arms[:_MOST_WEAPONS]:
        issued = [key for key in kit if key in weapons[skill]]
        common = [key for key in weapons[skill] if catalogue[key].everyday]
        if choices := issued or common:
            yield choices[int(random() * len(choices))]
    yield from [key for key in kit if not catalogue[key].ranges and random() < 0.85]
    for skill in best_first:
        if skill in tools and hero.level(skill) >= _PRACTISED:
            yield tools[skill][int(random() * len(tools[skill]))]
    yield from [key for key in everyday if random() < 0.3]


@lru_cache(maxsize=32)
def _shelves(pack: DarkPack) -> tuple[Mapping[str, list[str]], Mapping[str, list[str]], list[str]]:
    """Weapons by skill, tools by skill, and what anyone might own."""
    weapons: dict[str, list[str]] = {}
    tools: dict[str, list[str]] = {}
    for key, item in pack.equipment.items():
        if item.skill:
            (weapons if item.ranges else tools).setdefault(item.skill, []).append(key)
    everyday = [key for key, item in pack.equipment.items() if item.everyday and not item.ranges]
    return weapons, tools, everyday
