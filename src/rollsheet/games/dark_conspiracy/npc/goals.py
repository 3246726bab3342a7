"""What a generated character aims for: the order's requirements, and the way into a career."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from rollsheet.core.game import Brief
from rollsheet.games.dark_conspiracy.career_model import Career
from rollsheet.games.dark_conspiracy.derived import formulas
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import (
    ATTRIBUTES,
    EMPATHY,
    HIGHEST,
    RESOURCE_POINTS,
    STRENGTH,
)
from rollsheet.games.dark_conspiracy.model import DarkPack
from rollsheet.games.dark_conspiracy.term import initiative

UNWANTED = 1e-9
"""The weight of what is taken only when there is nothing else."""
_LEVELS_IN_A_LATER_TERM = 3
"""About how far a skill can rise in each term of a career after the first."""
_WORTH_OF_INITIATIVE = 2
_DOLLARS_WORTH_A_LEVEL = 3000


class Targets:
    """A brief's requirements, as traits to raise and to hold down.

    `floors` and `ceilings` are by the key on the sheet, and `least` and `most` by the trait's id.
    `pull` is how strongly the required hits, load and so on call for each attribute to be high
    (above 0) or low. `job` has the lowest level of each trait that is required or wished for.
    """

    def __init__(self, brief: Brief) -> None:
        self.pack: DarkPack = brief.rules.pack
        self.floors, self.ceilings = brief.floors(), brief.ceilings()
        self.least: dict[str, int] = {}
        self.most: dict[str, int] = {}
        self.pull = dict.fromkeys(ATTRIBUTES, 0.0)
        self.required = {each.measure.key for each in brief.requirements}
        self.job: dict[str, int] = {}
        if not self.required and not brief.wishes:
            return
        wished = {each.measure.key: each.value for each in brief.wishes}
        for trait, path in self.pack.paths.items():
            if path in self.required:
                allowed = brief.allowed(path).within(0, HIGHEST) or [0]
                self.least[trait], self.most[trait] = allowed[0], allowed[-1]
            if least := self.least.get(trait) or wished.get(path):
                self.job[trait] = int(least)
        for key, formula in formulas(self.pack).items():
            pull = 0
            if key in self.floors:
                pull += 1
            if key in self.ceilings:
                pull -= 1
            for attribute, times in formula.times.items():
                self.pull[attribute] += pull if times > 0 else -pull
        if (damage := self.floors.get("unarmed_damage", 1)) > 1:
            skill = self.pack.basics.unarmed_skill
            self.least[skill] = max(self.least.get(skill, 0), min(damage + 2, HIGHEST))
            self.pull[STRENGTH] += 1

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
            self.floors.get(key, 0) > held for key, held in _career_gains(hero).items()
        )

    def breaks_a_ceiling(self, hero: Hero, career_id: str) -> bool:
        """Whether entering this career would carry something past its ceiling."""
        career = self.pack.careers[career_id]
        if career_id in hero.services:
            return False
        if any(
            min(hero.level(key) + n, HIGHEST) > self.most.get(key, HIGHEST)
            for key, n in career.raises.items()
        ):
            return True
        initiative_gain = _initiative_gain(career)
        if initiative_gain and initiative_gain >= self.ceilings.get("initiative", HIGHEST):
            return True
        return any(
            min(hero.level(skill) + career.first_term[skill], HIGHEST) > most
            for skill, most in self.most.items()
            if skill in career.first_term
        )

    def worth(self, hero: Hero, career_id: str, lacking: Mapping[str, int]) -> float:
        """How much a term in this career would do for the requirements, in levels of skill."""
        career, is_first_term = self.pack.careers[career_id], career_id not in hero.services
        worth = 0.0
        for skill, short in lacking.items():
            gain = teaches(self.pack, career_id).get(skill, 0) if is_first_term else 0
            if skill in career.later_skills:
                gain += 1 if is_first_term else _LEVELS_IN_A_LATER_TERM
            worth += min(gain, short)
        gains = {
            "initiative": _WORTH_OF_INITIATIVE * _initiative_gain(career) if is_first_term else 0,
            "resource_points": career.resource_points,
            "money": career.money / _DOLLARS_WORTH_A_LEVEL,
        }
        if not self.floors.keys().isdisjoint(gains):
            held = _career_gains(hero)
            worth += sum(gains[key] for key in gains if self.floors.get(key, 0) > held[key])
        return worth


@lru_cache(maxsize=32)
def empathic_skills(pack: DarkPack) -> frozenset[str]:
    """The skills that are of no use without Empathy."""
    return frozenset(key for key, skill in pack.skills.items() if skill.attribute == EMPATHY)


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
    """The level of each trait that the shortest way into a career requires, at any step."""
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


def _initiative_gain(career: Career) -> int:
    """The most Initiative that entering a career can bring."""
    return career.initiative + 1 if career.kind == "military" else career.initiative


def _career_gains(hero: Hero) -> dict[str, int]:
    """The values, other than skills, that build up term by term."""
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
            # An attribute is too low, so only an earlier career that raises it can help.
            for key in way.after:
                raises = {} if key in hero.services else careers[key].raises
                if all(raises.get(each, 0) >= short[each] for each in weak):
                    yield key
        elif way.after and hero.services.keys().isdisjoint(way.after):
            yield from way.after
        else:
            # Only skills are lacking, so any career that teaches one of them helps.
            for key, career in careers.items():
                taught = career.later_skills if key in hero.trained else teaches(hero.pack, key)
                if not short.keys().isdisjoint(taught):
                    yield key
