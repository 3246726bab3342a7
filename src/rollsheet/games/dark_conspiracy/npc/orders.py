"""What a referee can set and require, and what the rules forbid."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product

from rollsheet.core.errors import Unmet
from rollsheet.core.game import Brief, Rules
from rollsheet.core.names import names_of
from rollsheet.core.order import Measure, Requirement, Setting
from rollsheet.core.sheet import show
from rollsheet.core.words import counted, listed
from rollsheet.games.dark_conspiracy import creation
from rollsheet.games.dark_conspiracy.career_model import TIME
from rollsheet.games.dark_conspiracy.creation import LEAST, PRICE
from rollsheet.games.dark_conspiracy.derived import BUILDS, WEIGHT, Formula, formulas
from rollsheet.games.dark_conspiracy.ids import ATTRIBUTES, DOLLARS, EMPATHY, HIGHEST
from rollsheet.games.dark_conspiracy.model import DarkPack
from rollsheet.games.dark_conspiracy.npc.goals import teaches
from rollsheet.games.dark_conspiracy.sheet import NO_CAREER
from rollsheet.games.dark_conspiracy.term import (
    BASE_INITIATIVE,
    FIRST_AGE,
    MILITARY_INITIATIVE,
    YEARS_IN_A_TERM,
    age_after,
)

_MOST_TO_TRY = 4
"""How many attributes `_vet_body` tries every score of."""
_COMPETENT, _GIFTED = 3, 2


def settings(rules: Rules[DarkPack]) -> dict[str, Setting]:
    """What `--set` takes."""
    pack = rules.pack
    ages = range(FIRST_AGE, age_after(creation.MOST_TERMS) + 1, YEARS_IN_A_TERM)
    career = "The last career; earlier terms work towards its prerequisites"
    lengths = range(creation.MOST_TERMS + 1)
    known = {
        "career": Setting(career, names_of(pack.careers), measure="career"),
        "age": Setting("Age when play begins: 17, and 4 for each term", ages, measure="age"),
        "terms": Setting("Terms lived, education included", lengths, measure="terms"),
        "build": Setting("What weight is reckoned from", names_of(BUILDS), lambda b: {"build": b}),
    }
    if pack.shadows:
        blurb = "What has followed the character since childhood"
        known["shadow"] = Setting(blurb, names_of(pack.shadows), lambda each: {"shadow": each})
    return known


@lru_cache(maxsize=16)
def measures(rules: Rules[DarkPack]) -> Sequence[Measure]:
    """Every attribute, skill and fact, with bounds that no character passes."""
    pack, terms = rules.pack, possible_terms(rules)
    highest = most_rolled(pack) if rules.word("attributes") == creation.ROLL else {}
    words = names_of(pack.careers)
    found = []
    for key, path in pack.paths.items():
        if key in ATTRIBUTES:
            found.append(Measure(path, "attribute", "", LEAST[key], highest.get(key, HIGHEST)))
        else:
            top = most_skill(pack, key, terms[-1])
            found.append(Measure(path, "skill", "", 0, top, absent="zero"))
    for key, (_, unit, times) in formulas(pack).items():
        bases = [build.kg for build in BUILDS.values()] if key == WEIGHT else [0]
        ends = [(n * LEAST[each], n * HIGHEST) for each, n in times.items()]
        low, high = min(bases) + sum(map(min, ends)), max(bases) + sum(map(max, ends))
        found.append(Measure(key, "fact", unit, low, high))
    most = most_gains(pack, terms[-1])
    return [
        *found,
        Measure("age", "fact", "", age_after(terms[0]), age_after(terms[-1])),
        Measure("terms", "fact", "", terms[0], terms[-1]),
        Measure("career", "fact", words=words if terms[0] else {"none": NO_CAREER} | words),
        Measure("initiative", "fact", "", 1, most["initiative"]),
        Measure("unarmed_damage", "fact", "", 1, HIGHEST),
        Measure("resource_points", "fact", "", 0, most["resource_points"]),
        Measure("money", "fact", DOLLARS, 0, most["money"]),
    ]


def wishes(brief: Brief) -> list[Requirement]:
    """A career or an archetype comes with its chief skill, and an archetype with its work."""
    pack: DarkPack = brief.rules.pack
    named = [career for career in pack.careers.values() if brief.allows("career", career.name)]
    skills = [*named[0].later_skills[:1]] if len(named) == 1 else []
    archetype = pack.archetypes.get(str(brief.settings.get("archetype")))
    if archetype and not skills:
        skills += archetype.skills[:1]
    if not (skills or archetype) or not (terms := max(wanted_terms(brief), default=0)):
        return []
    levels = {skill: min(_COMPETENT, most_skill(pack, skill, terms)) for skill in skills}
    if any(pack.skills[skill].attribute == EMPATHY for skill in skills):
        levels[EMPATHY] = _GIFTED
    known = {measure.key: measure for measure in measures(brief.rules)}
    wished = [Requirement(known[pack.paths[key]], ">=", level) for key, level in levels.items()]
    if archetype and archetype.careers:
        others = [each.name for key, each in pack.careers.items() if key not in archetype.careers]
        wished += [Requirement(known["career"], "!=", name) for name in others]
    return wished


def vet(brief: Brief) -> None:
    """Refuses requirements that cannot hold together."""
    if not brief.requirements:
        return
    lengths = wanted_terms(brief)
    if not lengths:
        span = possible_terms(brief.rules)
        raise Unmet(
            f"with career-length={brief.rules.word('career-length')} a life has {span[0]} to"
            f" {span[-1]} terms, and age is {FIRST_AGE} plus {YEARS_IN_A_TERM} for each"
            " (21, 25, 29 and so on); none of those fits the order"
        )
    if not (lengths[0] == 0 and brief.allows("career", NO_CAREER)):
        _vet_career(brief, lengths[-1])
    _vet_gains(brief, lengths[-1])
    _vet_body(brief)
    if way_to_attributes(brief) == creation.ALLOCATE:
        _vet_points(brief, lengths[-1])


def way_to_attributes(brief: Brief) -> str:
    """The table's method; or else rolling, unless the order needs more than dice can give."""
    if (fixed := brief.rules.word("attributes")) != creation.ASK:
        return fixed
    if not brief.requirements:
        return creation.ROLL
    pack, floors, most = brief.rules.pack, brief.floors(), creation.HIGHEST_ROLLED
    beyond = any(floors.get(pack.paths[key], 0) > most[key] for key in pack.attribute_ids)
    return creation.ALLOCATE if beyond else creation.ROLL


def way_to_length(brief: Brief) -> str:
    """Rolling for each term, unless the order depends on how many terms there are."""
    if not brief.requirements:
        return creation.ROLL
    asked = {each.measure.key for each in brief.requirements}
    depends_on_length = asked & {"age", "terms"} or brief.floors().keys() & {
        "money",
        "resource_points",
    }
    careers = brief.rules.pack.careers.values()
    has_career = any(brief.allows("career", career.name) for career in careers)
    return creation.ROLL if has_career and not depends_on_length else creation.CHOOSE


def raises(pack: DarkPack, attribute: str) -> int:
    """What all the careers together can add to an attribute."""
    return sum([career.raises.get(attribute, 0) for career in pack.careers.values()])


def most_rolled(pack: DarkPack) -> dict[str, int]:
    """The highest that each rolled attribute can come to."""
    return {k: min(n + raises(pack, k), HIGHEST) for k, n in creation.HIGHEST_ROLLED.items()}


def possible_terms(rules: Rules[DarkPack]) -> range:
    """How many terms a life can last under these options."""
    if rules.word("career-length") == creation.ROLL:
        return range(1, creation.MOST_ROLLED_TERMS + 1)
    return range(creation.MOST_TERMS + 1)


def wanted_terms(brief: Brief) -> list[int]:
    """The lengths of life that meet the requirements on terms and age."""
    return [
        terms
        for terms in possible_terms(brief.rules)
        if brief.allows("terms", terms) and brief.allows("age", age_after(terms))
    ]


def most_gains(pack: DarkPack, terms: int) -> dict[str, int]:
    """What Initiative, Resource Points and money cannot pass in so many terms."""
    careers = [career for key, career in pack.careers.items() if pack.earliest_term[key] <= terms]
    bonuses = sorted([career.initiative for career in careers], reverse=True)[:terms]
    has_military = any(career.kind == "military" for career in careers)
    resource_points = [each.resource_points + each.promotion_resource_points for each in careers]
    return {
        "initiative": (MILITARY_INITIATIVE if has_military else BASE_INITIATIVE) + sum(bonuses),
        "resource_points": terms * max(resource_points, default=0),
        "money": terms * max([career.money for career in careers], default=0),
    }


def most_skill(pack: DarkPack, skill: str, terms: int) -> int:
    """A level that the skill cannot pass, if every term were the best that any career offers."""
    level = creation.BACKGROUND_LEVEL if pack.skills[skill].background else 0
    for term in range(1, terms + 1):
        if level >= HIGHEST:
            break
        gains, points = [0], pack.age_band(term).skill_points
        for key, career in pack.careers.items():
            if pack.earliest_term[key] <= term:
                listed_later = skill in career.later_skills
                later = points if listed_later and term > 1 else 0
                promotion = 1 if listed_later and pack.promoted_by[key] != TIME else 0
                pastimes = career.secondary_activities if pack.skills[skill].secondary else 0
                gains.append(max(teaches(pack, key).get(skill, 0), later) + promotion + pastimes)
        level += max(gains)
    return min(level, HIGHEST)


def _vet_career(brief: Brief, terms: int) -> None:
    pack: DarkPack = brief.rules.pack
    careers = [key for key, career in pack.careers.items() if brief.allows("career", career.name)]
    if not careers:
        raise Unmet("no career fits that order: a character has one last career, after a term")
    soonest = min(careers, key=pack.earliest_term.__getitem__)
    name = pack.careers[soonest].name
    if (term := pack.earliest_term[soonest]) > terms:
        raise Unmet(
            f"{name} cannot be entered before term {term}, which ends at"
            f" age {age_after(term)}; the order allows {counted(terms, 'term')}"
        )
    if pack.within_reach(_highest_ever(brief, terms)).keys().isdisjoint(careers):
        capped = [str(each) for each in brief.requirements if each.measure.kind != "fact"]
        raise Unmet(
            f"{name} {pack.prerequisites[soonest]}. No road there is open with {listed(capped)}"
        )


def _vet_gains(brief: Brief, terms: int) -> None:
    pack: DarkPack = brief.rules.pack
    floors, within = brief.floors(), counted(terms, "term")
    for key in pack.skills:
        floor = floors.get(pack.paths[key], 0)
        if floor and floor > (most := most_skill(pack, key, terms)):
            raise Unmet(f"{pack.trait_names[key]} cannot pass {most} in {within}")
    for key, most in most_gains(pack, terms).items():
        if floors.get(key, 0) > most:
            shown = show(most, DOLLARS if key == "money" else "")
            raise Unmet(f"{key} cannot pass {shown} in {within}")


def _vet_body(brief: Brief) -> None:
    """Refuses hits, load, throw and weight that no attributes and build can give together."""
    paths, known = brief.rules.pack.paths, formulas(brief.rules.pack)
    derived = {
        e.measure.key: known[e.measure.key] for e in brief.requirements if e.measure.key in known
    }
    body = [key for key in ATTRIBUTES if any(key in each.times for each in derived.values())]
    if not 0 < len(body) <= _MOST_TO_TRY:
        return
    keys = {*derived, *[paths[each] for each in body]}
    asked = [each for each in brief.requirements if each.measure.key in keys]
    fixed = str(brief.answers.get("build"))
    weights = [BUILDS[fixed].kg] if fixed in BUILDS else [each.kg for each in BUILDS.values()]
    for kg, *scores in product(weights, *[range(LEAST[key], HIGHEST + 1) for key in body]):
        levels = dict(zip(body, scores, strict=True))
        values = {paths[each]: level for each, level in levels.items()}
        for key, formula in derived.items():
            start = kg if key == WEIGHT else 0
            values[key] = start + sum(levels[each] * n for each, n in formula.times.items())
        if all(each.allows(values[each.measure.key]) for each in asked):
            return
    reasons = [_in_words(key, formula, paths, weights) for key, formula in derived.items()]
    raise Unmet(
        f"no attributes from 1 to {HIGHEST} give {listed(map(str, asked))}: {listed(reasons)}"
    )


def _vet_points(brief: Brief, terms: int) -> None:
    """Refuses attributes that cost too many points, or leave some impossible to spend."""
    pack: DarkPack = brief.rules.pack
    paths, floors, peaks = pack.paths, brief.floors(), _highest_ever(brief, terms)
    points, attributes = pack.basics.attribute_points, pack.attribute_ids
    least = {k: max(floors.get(paths[k], 0) - raises(pack, k), LEAST[k]) for k in attributes}
    if (cost := sum(level * PRICE[key] for key, level in least.items())) > points:
        named = [f"{paths[key]} {level}" for key, level in least.items()]
        raise Unmet(f"{listed(named)} cost {cost} points, and there are {points}")
    if (most := sum(peaks[key] * PRICE[key] for key in attributes)) < points:
        raise Unmet(f"all {points} points must be spent, and the order has room for {most}")


def _highest_ever(brief: Brief, terms: int) -> dict[str, int]:
    """The highest that each trait can have been at any age, allowing for losses to ageing."""
    pack: DarkPack = brief.rules.pack
    ceilings = brief.ceilings()
    checks = [each for term in range(1, terms + 1) for each in pack.age_band(term).checks]
    return {
        key: min(max(ceilings.get(path, HIGHEST), 0) + checks.count(key), HIGHEST)
        for key, path in pack.paths.items()
    }


def _in_words(key: str, formula: Formula, paths: Mapping[str, str], weights: Sequence[int]) -> str:
    parts = [
        f"{'+' if n > 0 else '-'} {abs(n)} × {paths[each]}" for each, n in formula.times.items()
    ]
    if key == WEIGHT:
        parts.insert(0, listed(map(str, weights), "or"))
    return f"{key} is {' '.join(parts).removeprefix('+ ')}"
