"""The sheet of a character, however far creation has got."""

from rollsheet.core.sheet import EQUIPMENT, Item, Listing, Passage, Sheet, Stat, total
from rollsheet.core.words import capitalised, counted, listed
from rollsheet.games.dark_conspiracy import derived
from rollsheet.games.dark_conspiracy.draft import Hero, Service
from rollsheet.games.dark_conspiracy.model import ATTRIBUTES, RESOURCE_POINTS, STANDING
from rollsheet.games.dark_conspiracy.rolls import FIRST_AGE, age_after

CAREERS, CONTACTS, PULLING_STRINGS = "Careers", "Contacts", "Pulling Strings"
NO_CAREER = "None"


def sheet(hero: Hero) -> Sheet:
    """All that is shown of a character."""
    paths, levels, working = hero.pack.paths, hero.levels, hero.working
    loose_end = hero.shadow.loose_end if hero.shadow and hero.recruited else ""
    return Sheet(
        summary=_summary(hero),
        attributes=[
            Stat(paths[key], levels.get(key), working.get(key, ()), trait=key) for key in ATTRIBUTES
        ],
        skills=_skills(hero),
        facts=_facts(hero),
        budgets=hero.budgets,
        listings=[listing for listing in _listings(hero) if listing.items],
        passages=[Passage("Loose end", loose_end)] if loose_end else [],
    )


def _summary(hero: Hero) -> str:
    age = age_after(len(hero.terms))
    if not hero.terms:
        return f"Aged {age}, with no career yet"
    last = hero.terms[-1]
    before = [
        service.rank
        for service in hero.services.values()
        if service is not last and service.career.kind != "education"
    ]
    former = f"; former {listed(before[-2:])}" if before else ""
    return f"{capitalised(last.rank)}, {age}{former}"


def _skills(hero: Hero) -> list[Stat]:
    pack, levels = hero.pack, hero.levels
    held = [(key, path) for key, path in pack.paths.items() if key in levels and key in pack.skills]
    if hero.own_skills:
        order = [pack.paths[attribute] for attribute in ATTRIBUTES]
        held += hero.own_skills.items()
        held.sort(key=lambda pair: (order.index(pair[1].partition("/")[0]), pair[1]))
    return [
        Stat(path, levels[key], hero.working[key], trait=key)
        for key, path in held
        if levels[key] > 0
    ]


def _facts(hero: Hero) -> list[Stat]:
    terms = len(hero.terms)
    years = [("at the start", FIRST_AGE), (counted(terms, "term"), age_after(terms) - FIRST_AGE)]
    served = [(service.career.name, service.terms) for service in hero.services.values()]
    return [
        Stat("age", age_after(terms), years, "Age"),
        Stat("terms", terms, served, "Terms"),
        Stat("career", hero.terms[-1].career.name if terms else NO_CAREER, label="Career"),
        derived.initiative(hero),
        *derived.body(hero),
        derived.unarmed_damage(hero),
        Stat(
            "resource_points",
            hero.level(RESOURCE_POINTS),
            hero.working.get(RESOURCE_POINTS, ()),
            STANDING[RESOURCE_POINTS],
            trait=RESOURCE_POINTS,
        ),
        Stat("money", total(hero.money), hero.money, "Money", derived.DOLLARS),
    ]


def _listings(hero: Hero) -> list[Listing]:
    pack = hero.pack
    contacts = [
        Item(name or f"Unnamed, from term {term}", f"{circle} contact, {who}.")
        for circle, who, name, term in hero.contacts
    ]
    strings = [pack.pulling_strings[key] for key in hero.pulling_strings]
    equipment = [
        Item(item.name, derived.describe(item), derived.accuracy(hero, item), number)
        for key, item in pack.equipment.items()
        if (number := hero.equipment.get(key))
    ]
    return [
        Listing(CAREERS, [_career(service) for service in hero.services.values()]),
        Listing(CONTACTS, contacts),
        Listing(PULLING_STRINGS, [Item(string.name, string.blurb) for string in strings]),
        Listing(EQUIPMENT, equipment),
    ]


def _career(service: Service) -> Item:
    note = counted(service.terms, "term")
    if service.promotions:
        note += f", {counted(service.promotions, 'promotion')}"
    if service.career.ranks and service.career.kind != "education":
        note += f", {service.rank}"
    return Item(service.career.name, note)
