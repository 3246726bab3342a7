"""A traveller's sheet, and the customary stat block."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rollsheet.core.entries import set_fact
from rollsheet.core.names import slug
from rollsheet.core.sheet import EQUIPMENT, OWN_WORDS, Item, Listing, Passage, Sheet, Stat
from rollsheet.core.words import counted
from rollsheet.games.traveller.creation import ENTERED
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.model import CREDITS, DIGITS, NAMES, Tables, write_upp
from rollsheet.games.traveller.term import FIRST_AGE, age_after

HOOKS = "Loose ends"
NO_HISTORY = "An existing character: these values were entered, with no history."

_ALWAYS_SHOWN = ("career", "age", "terms", "credits")
_PLAIN_ITEM = re.compile(r"[^\W\d]+(?:(?:['-]| (?=of |[^a-z]))[^\W\d]+){0,2}")


def sheet(hero: Hero) -> Sheet:
    """The sheet, wherever creation stopped."""
    tallies, values, entered = hero.tallies, hero.characteristics, hero.entered
    attributes = [
        Stat(name, values.get(trait), tallies[trait].working, "", "", trait)
        for trait, name in NAMES.items()
    ]
    skills = []
    for skill, level in hero.skills.items():
        name = hero.book.skills.get(skill, skill)
        # In a key, the slash of Air/Raft would be read as a path.
        skills.append(Stat(name.replace("/", "-"), level, tallies[skill].working, name, "", skill))
    skills.sort(key=lambda skill: skill.key.casefold())
    gear = []
    for place, (name, count) in enumerate(hero.gear.items(), 1):
        note = hero.book.gear.get(key := slug(name), "")
        gear.append(Item(name, note, (), count, f"existing.equipment.{place}" if entered else key))
    upp = write_upp(values.values()) if len(values) == len(NAMES) else None
    made = Sheet(
        summary=_summary(hero),
        attributes=attributes,
        skills=skills,
        facts=[Stat("upp", upp, (), "UPP"), *(_entered(entered) if entered else _facts(hero))],
        listings=[Listing(*each) for each in ((EQUIPMENT, gear), (HOOKS, hero.hooks)) if each[1]],
        passages=[Passage("History", NO_HISTORY)] if entered else (),
    )
    if hero.years_in_play and (age := made.stat("age")):
        set_fact(made, age.plus(hero.years_in_play, "in play"))
    if hero.title_in_play:
        set_fact(made, Stat("rank", hero.title_in_play, label="Rank", code=OWN_WORDS))
    return made


def _facts(hero: Hero) -> list[Stat]:
    standing, pension = hero.standing, hero.pension
    facts = [
        *_service(hero.career, standing.officer, standing.rank, hero.terms),
        Stat("setbacks", standing.setbacks, hero.setbacks.working, "Setbacks"),
        Stat("credits", hero.credits.value, hero.credits.working, "Credits", CREDITS),
    ]
    if pension.value:
        facts.append(Stat("pension", pension.value, pension.working, "Pension", CREDITS))
    if hero.homeworld:
        facts.append(Stat("homeworld", hero.homeworld, (), "Homeworld", code=OWN_WORDS))
    return facts


@lru_cache(maxsize=4_096)
def _service(career: Tables | None, officer: bool, rank: int, terms: int) -> Sequence[Stat]:
    facts = [Stat("career", None, label="Career")]
    if career:
        title, ladder = career.titles[officer][rank - 1], "officer" if officer else "enlisted"
        facts[0] = Stat("career", career.name, label="Career", code=career.id)
        facts.append(Stat("rank", title, label="Rank", code=f"{ladder}-{rank}"))
        facts += [Stat("officer_rank", rank, ((title, rank),), "Officer rank")] * officer
    age = age_after(terms)
    years = ("on coming of age", FIRST_AGE), (counted(terms, "term"), age - FIRST_AGE)
    served = Stat("terms", terms, (("served", terms),), "Terms")
    return *facts, Stat("age", age, years, "Age"), served


def _entered(entered: dict[str, int | str | None]) -> list[Stat]:
    facts = []
    for key, value in entered.items():
        unit = CREDITS if key in ("credits", "pension") else ""
        working = [(ENTERED, value)] if isinstance(value, int) else []
        code = OWN_WORDS if isinstance(value, str) else ""
        if value is not None or key in _ALWAYS_SHOWN:
            facts.append(Stat(key, value, working, key.capitalize(), unit, code=code))
    return facts


def _summary(hero: Hero) -> str:
    if entered := hero.entered:
        rank, age = hero.title_in_play or entered["rank"], entered["age"]
        parts = [str(each) for each in (rank, entered["career"]) if each] or ["A traveller"]
        aged = [f"age {age + hero.years_in_play}"] if isinstance(age, int) else []
        return ", ".join(parts + aged)
    if hero.career is None:
        return "A traveller with no career yet"
    title, age = hero.title_in_play or hero.title, hero.age + hero.years_in_play
    return f"{title} ({hero.career.name}), age {age}, {counted(hero.terms, 'term')}"


def stat_block(sheet: Sheet) -> str:
    """Name, UPP and age; career and cash; skills; gear. Labels go only where they are needed."""
    facts = {fact.key: fact for fact in sheet.facts if fact.value is not None}
    shown = {key: fact.shown for key, fact in facts.items()}
    who = [sheet.title, _characteristics(sheet, shown)]
    if "age" in facts:
        who.append(f"Age {facts['age'].value}")

    career = shown.get("career", "")
    terms = facts["terms"].value if "terms" in facts else None
    if isinstance(terms, int) and not re.search(r"[0-9] terms?\)", career):
        career = f"{career} ({counted(terms, 'term')})" if career else counted(terms, "term")
    elif career and terms is None:
        career = f"Career: {career}"
    service = [
        career,
        f"Rank: {shown['rank']}" if "rank" in shown else "",
        shown.get("credits", ""),
        f"Pension {shown['pension']}" if "pension" in shown else "",
    ]

    skills = sorted(sheet.skills, key=lambda skill: skill.name.casefold())
    levels = ", ".join(f"{skill.name}-{skill.value}" for skill in skills)
    if any(not isinstance(skill.value, int) or skill.value > 9 for skill in skills):
        levels = f"Skills: {levels}"

    items = [item for each in sheet.listings if each.title == EQUIPMENT for item in each.items]
    gear = ", ".join(i.name if i.quantity == 1 else f"{i.name} x{i.quantity}" for i in items)
    if items and not (skills and all(_PLAIN_ITEM.fullmatch(item.name) for item in items)):
        gear = f"Equipment: {gear}"

    lines = ["  ".join(filter(None, who)), "  ".join(filter(None, service)), levels, gear]
    return "\n".join(filter(None, lines)) + "\n"


def _characteristics(sheet: Sheet, shown: dict[str, str]) -> str:
    upp, psionics = shown.get("upp", "?"), sheet.stat("psionics")
    strength = psionics.value if psionics else None
    if "?" in upp or (isinstance(strength, int) and not 0 <= strength < len(DIGITS)):
        known = [stat for stat in (*sheet.attributes, psionics) if stat and stat.value is not None]
        return " ".join(f"{stat.name[:3]} {stat.value}" for stat in known)
    label = "UPP " if upp.isalpha() or "age" not in shown else ""
    return label + upp + (f"-{DIGITS[strength]}" if isinstance(strength, int) else "")
