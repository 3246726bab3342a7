"""A traveller's sheet."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from rollsheet.core.sheet import EQUIPMENT, Item, Listing, Passage, Sheet, Stat
from rollsheet.core.words import counted
from rollsheet.games.traveller.characteristics import NAMES, write_upp
from rollsheet.games.traveller.creation import PENSION_A_TERM
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.existing import ENTERED, unslashed
from rollsheet.games.traveller.tables import CREDITS, Tables
from rollsheet.games.traveller.term import FIRST_AGE, YEARS, age_after

HOOKS = "Loose ends"
NO_HISTORY = Passage(
    "History", "An existing character: these values were entered, with no history."
)

_ENTERED_FACTS = {
    "career": ("Career", ""),
    "rank": ("Rank", ""),
    "age": ("Age", ""),
    "terms": ("Terms", ""),
    "psionics": ("Psionics", ""),
    "credits": ("Credits", CREDITS),
    "pension": ("Pension", CREDITS),
}
_ALWAYS_SHOWN = ("career", "age", "terms", "credits")


def sheet(hero: Hero) -> Sheet:
    """The sheet, wherever creation stopped."""
    working, values, names = hero.working, hero.characteristics, hero.book.skills
    attributes = [
        Stat(name, values.get(trait), working[trait], "", "", trait)
        for trait, name in NAMES.items()
    ]
    skills = [
        Stat(
            names.get(skill) or unslashed(skill),
            level,
            working[skill],
            names.get(skill, skill),
            "",
            skill,
        )
        for skill, level in hero.skills.items()
    ]
    skills.sort(key=lambda skill: skill.key.casefold())
    upp = write_upp(values.values()) if len(values) == len(NAMES) else None

    listings = []
    if hero.gear:
        describe = hero.book.describe
        gear = [Item(name, describe(name), (), count) for name, count in hero.gear.items()]
        listings.append(Listing(EQUIPMENT, gear))
    if hero.hooks:
        listings.append(Listing(HOOKS, hero.hooks))

    entered = hero.entered
    return Sheet(
        summary=_summary(hero) if entered is None else _entered_summary(entered),
        attributes=attributes,
        skills=skills,
        facts=[
            Stat("upp", upp, (), "UPP"),
            *(_facts(hero) if entered is None else _entered_facts(entered)),
        ],
        listings=listings,
        passages=() if entered is None else (NO_HISTORY,),
    )


def _facts(hero: Hero) -> list[Stat]:
    standing = hero.standing
    facts = [
        *_post(hero.career, standing.officer, standing.rank),
        *_years(hero.terms),
        Stat("setbacks", standing.setbacks, hero.working["setbacks"], "Setbacks"),
        Stat("credits", hero.credits, hero.working["credits"], "Credits", CREDITS),
    ]
    if hero.pension:
        working = [(f"{hero.terms} terms at Cr{PENSION_A_TERM:,}", hero.pension)]
        facts.append(Stat("pension", hero.pension, working, "Pension", CREDITS))
    if hero.homeworld:
        facts.append(Stat("homeworld", hero.homeworld, (), "Homeworld"))
    return facts


@lru_cache(maxsize=1_024)
def _post(career: Tables | None, officer: bool, rank: int) -> Sequence[Stat]:
    if career is None:
        return (Stat("career", None, label="Career"),)
    title = career.titles[officer][rank - 1]
    post = Stat("career", career.name, label="Career"), Stat("rank", title, label="Rank")
    if not officer:
        return post
    return *post, Stat("officer_rank", rank, ((title, rank),), "Officer rank")


@lru_cache(maxsize=64)
def _years(terms: int) -> Sequence[Stat]:
    served = (counted(terms, "term"), YEARS * terms)
    return (
        Stat("age", age_after(terms), (("on coming of age", FIRST_AGE), served), "Age"),
        Stat("terms", terms, (("served", terms),), "Terms"),
    )


def _summary(hero: Hero) -> str:
    if hero.career is None:
        return "A traveller with no career yet"
    terms = hero.terms
    return f"{hero.title} ({hero.career.name}), age {age_after(terms)}, {counted(terms, 'term')}"


def _entered_facts(entered: Mapping[str, int | str | None]) -> list[Stat]:
    return [
        Stat(key, value, [(ENTERED, value)] if isinstance(value, int) else (), *_ENTERED_FACTS[key])
        for key, value in entered.items()
        if value is not None or key in _ALWAYS_SHOWN
    ]


def _entered_summary(entered: Mapping[str, int | str | None]) -> str:
    parts = [str(entered[key]) for key in ("rank", "career") if entered[key]] or ["A traveller"]
    if entered["age"] is not None:
        parts.append(f"age {entered['age']}")
    return ", ".join(parts)
