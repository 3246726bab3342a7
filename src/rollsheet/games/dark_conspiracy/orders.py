"""What a referee can order: settings, and the bounds of every measure."""

from rollsheet.core.brief import Brief, Measure, Setting
from rollsheet.core.fitting import option_names
from rollsheet.core.game import Rules
from rollsheet.games.dark_conspiracy import rolls
from rollsheet.games.dark_conspiracy.derived import BUILDS, DOLLARS, FORMULAS, WEIGHT
from rollsheet.games.dark_conspiracy.model import ATTRIBUTES, HIGHEST, DarkPack
from rollsheet.games.dark_conspiracy.sheet import NO_CAREER
from rollsheet.games.dark_conspiracy.spending import (
    BACKGROUND_LEVEL,
    HIGHEST_ROLLED,
    LEAST,
)


def settings(rules: Rules[DarkPack]) -> dict[str, Setting]:
    """What `--set` takes."""
    pack = rules.pack
    known = {
        "career": Setting(
            "The last career; earlier terms work towards its prerequisites",
            option_names(pack.careers),
            measure="career",
        ),
        "age": Setting(
            "Age when play begins: 17, and 4 for each term",
            range(rolls.FIRST_AGE, rolls.age_after(rolls.MOST_TERMS) + 1, rolls.YEARS_IN_A_TERM),
            measure="age",
        ),
        "terms": Setting(
            "Terms lived, education included", range(rolls.MOST_TERMS + 1), measure="terms"
        ),
        "build": Setting(
            "What weight is reckoned from",
            option_names(BUILDS),
            lambda build: {"build": build},
        ),
    }
    if pack.shadows:
        known["shadow"] = Setting(
            "What has followed the character since childhood",
            option_names(pack.shadows),
            lambda shadow: {"shadow": shadow},
        )
    return known


def measures(rules: Rules[DarkPack]) -> list[Measure]:
    """Every attribute, skill and fact, with bounds that no character passes."""
    pack, terms = rules.pack, possible_terms(rules)
    highest = HIGHEST_ROLLED if rules.word("attributes") == "roll" else {}
    words = option_names(pack.careers)
    found = [
        Measure(path, "attribute", "", LEAST[key], highest.get(key, HIGHEST))
        if key in ATTRIBUTES
        else Measure(path, "skill", "", 0, most_skill(pack, key, terms[-1]), absent="zero")
        for key, path in pack.paths.items()
    ]
    for key, (_, unit, times) in FORMULAS.items():
        bases = [build.kg for build in BUILDS.values()] if key == WEIGHT else [0]
        ends = [(n * LEAST[each], n * HIGHEST) for each, n in times.items()]
        low, high = min(bases) + sum(map(min, ends)), max(bases) + sum(map(max, ends))
        found.append(Measure(key, "fact", unit, low, high))
    most = most_gains(pack, terms[-1])
    return [
        *found,
        Measure("age", "fact", "", rolls.age_after(terms[0]), rolls.age_after(terms[-1])),
        Measure("terms", "fact", "", terms[0], terms[-1]),
        Measure("career", "fact", words=words if terms[0] else {"none": NO_CAREER} | words),
        Measure("initiative", "fact", "", 1, most["initiative"]),
        Measure("unarmed_damage", "fact", "", 1, HIGHEST),
        Measure("resource_points", "fact", "", 0, most["resource_points"]),
        Measure("money", "fact", DOLLARS, 0, most["money"]),
    ]


def possible_terms(rules: Rules[DarkPack]) -> range:
    """How many terms a life can last under these options."""
    if rules.word("career-length") == "roll":
        return range(1, rolls.MOST_ROLLED_TERMS + 1)
    return range(rolls.MOST_TERMS + 1)


def wanted_terms(brief: Brief) -> list[int]:
    """The lengths of life that meet the requirements on terms and age."""
    return [
        terms
        for terms in possible_terms(brief.rules)
        if brief.allows("terms", terms) and brief.allows("age", rolls.age_after(terms))
    ]


def most_gains(pack: DarkPack, terms: int) -> dict[str, int]:
    """What Initiative, Resource Points and money cannot pass in so many terms."""
    careers = [career for key, career in pack.careers.items() if pack.earliest_term[key] <= terms]
    bonuses = sorted([career.initiative for career in careers], reverse=True)[:terms]
    return {
        "initiative": 1 + any(career.kind == "military" for career in careers) + sum(bonuses),
        "resource_points": terms * max([career.resource_points for career in careers], default=0),
        "money": terms * max([career.money for career in careers], default=0),
    }


def most_skill(pack: DarkPack, skill: str, terms: int) -> int:
    """A level that the skill cannot pass, if every term were the best that any career offers."""
    level = BACKGROUND_LEVEL * pack.skills[skill].background
    for term in range(1, terms + 1):
        if level >= HIGHEST:
            break
        gains, points = [0], pack.age_band(term).skill_points
        for key, career in pack.careers.items():
            if pack.earliest_term[key] <= term:
                listed_later = skill in career.later_skills
                later = points * (listed_later and pack.earliest_term[key] < term)
                promotion = listed_later and career.kind == "civilian"
                pastimes = career.secondary_activities * pack.skills[skill].secondary
                gains.append(max(career.first_term.get(skill, 0), later) + promotion + pastimes)
        level += max(gains)
    return min(level, HIGHEST)
