"""A traveller's sheet."""

from collections.abc import Sequence
from functools import lru_cache

from rollsheet.core.existing import ENTERED, NO_HISTORY
from rollsheet.core.names import find, names_of, slug
from rollsheet.core.play import Play, Task
from rollsheet.core.sheet import EQUIPMENT, OWN_WORDS, Item, Listing, Sheet, Stat
from rollsheet.core.words import counted
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.existing import HOOKS
from rollsheet.games.traveller.model import CREDITS, NO_CAREER, Species
from rollsheet.games.traveller.tables import Book, Tables
from rollsheet.games.traveller.term import FIRST_AGE, age_after

BRAWLING = "brawling"
_ALWAYS_SHOWN = ("career", "age", "terms", "credits")


def sheet(hero: Hero) -> Sheet:
    """The sheet, wherever creation stopped."""
    working, values, entered = hero.working, hero.characteristics, hero.entered
    attributes = [
        Stat(name, values.get(trait), working[trait], "", "", trait)
        for trait, name in hero.book.characteristics.items()
    ]
    names, skills = hero.book.skills, []
    for skill, level in hero.skills.items():
        name = names.get(skill, skill)
        # In a key, the slash of Air/Raft would be read as a path.
        skills.append(Stat(name.replace("/", "-"), level, working[skill], name, "", skill))
    skills.sort(key=lambda skill: skill.key.casefold())
    gear = []
    for place, (name, count) in enumerate(hero.gear.items(), 1):
        key = f"existing.equipment.{place}" if entered else hero.gear_ids.get(name)
        gear.append(_item(hero.book, name, count, key))
    listings = [Listing(EQUIPMENT, gear)] if gear else []
    if hero.hooks:
        listings.append(Listing(HOOKS, hero.hooks))
    return Sheet(
        summary=_summary(hero),
        attributes=attributes,
        skills=skills,
        facts=[Stat("upp", hero.upp, (), "UPP"), *(_entered(entered) if entered else _facts(hero))],
        listings=listings,
        passages=[NO_HISTORY] if entered else (),
    )


def species(hero: Hero) -> Species | None:
    """That of an existing character is typed, and may be none of the pack's."""
    peoples = hero.pack.species
    if hero.entered and hero.entered["species"]:
        return peoples.get(find(str(hero.entered["species"]), names_of(peoples)) or "")
    return peoples.get(hero.species)


def fighting_tasks(play: Play[Hero]) -> list[Task]:
    """The roll to hit with no weapon, in an edition that has a skill for it."""
    name = play.draft.book.skills.get(BRAWLING)
    return [Task(BRAWLING, name)] if name else []


@lru_cache(maxsize=4_096)
def _item(book: Book, name: str, count: int, key: str | None) -> Item:
    return Item(name, book.gear.get(slug(name), ""), (), count, slug(name) if key is None else key)


def _facts(hero: Hero) -> list[Stat]:
    standing, pension = hero.standing, hero.pension
    facts = [
        *_service(hero.career, standing.officer, standing.rank, hero.terms),
        Stat("setbacks", standing.setbacks, hero.setbacks.working, "Setbacks"),
        Stat("credits", hero.credits.value, hero.credits.working, "Credits", CREDITS),
    ]
    if hero.took_no_career:
        facts[0] = Stat("career", "No career", label="Career", code=NO_CAREER)
    people = species(hero)
    if people and (people.modifiers or hero.chose_species):
        facts.append(Stat("species", people.name, label="Species", code=hero.species))
    if pension.value:
        facts.append(Stat("pension", pension.value, pension.working, "Pension", CREDITS))
    if hero.homeworld:
        facts.append(Stat("homeworld", hero.homeworld, (), "Homeworld", code=OWN_WORDS))
    return facts


@lru_cache(maxsize=4_096)
def _service(career: Tables | None, officer: bool, rank: int, terms: int) -> Sequence[Stat]:
    facts = [Stat("career", None, label="Career")]
    if career:
        facts[0] = Stat("career", career.name, label="Career", code=career.id)
    if career and career.titles[officer]:
        title, ladder = career.titles[officer][rank - 1], "officer" if officer else "enlisted"
        facts.append(Stat("rank", title, label="Rank", code=f"{ladder}-{rank}"))
        if officer:
            facts.append(Stat("officer_rank", rank, ((title, rank),), "Officer rank"))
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
        rank, age = hero.life.rank or entered["rank"], entered["age"]
        parts = [str(each) for each in (rank, entered["career"]) if each] or ["A traveller"]
        aged = [f"age {age + hero.life.years}"] if isinstance(age, int) else []
        return ", ".join(parts + aged)
    if hero.career is None and not hero.took_no_career:
        return "A traveller with no career yet"
    title, age = hero.life.rank or hero.title, hero.age + hero.life.years
    if hero.career is None:
        return f"{title or 'No career'}, age {age}"
    who = f"{title} ({hero.career.name})" if title else hero.career.name
    return f"{who}, age {age}, {counted(hero.terms, 'term')}"
