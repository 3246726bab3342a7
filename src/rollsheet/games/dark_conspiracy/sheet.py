"""The sheet of a recruit, however far creation has got."""

from rollsheet.core.sheet import EQUIPMENT, Item, Listing, Passage, Sheet, Stat, total
from rollsheet.core.spelling import capitalised, counted, listed
from rollsheet.games.dark_conspiracy import derived
from rollsheet.games.dark_conspiracy.draft import Recruit, Service
from rollsheet.games.dark_conspiracy.model import ATTRIBUTES, RESOURCE_POINTS, STANDING
from rollsheet.games.dark_conspiracy.rolls import FIRST_AGE, age_after

CAREERS, CONTACTS, PULLING_STRINGS = "Careers", "Contacts", "Pulling Strings"
NO_CAREER = "None"


def sheet(recruit: Recruit) -> Sheet:
    """All that is shown of a recruit."""
    paths, levels, working = recruit.pack.paths, recruit.levels, recruit.working
    loose_end = recruit.shadow.loose_end if recruit.shadow and recruit.recruited else ""
    return Sheet(
        summary=_summary(recruit),
        attributes=[
            Stat(paths[key], levels.get(key), working.get(key, ()), trait=key) for key in ATTRIBUTES
        ],
        skills=_skills(recruit),
        facts=_facts(recruit),
        budgets=recruit.budgets,
        listings=[listing for listing in _listings(recruit) if listing.items],
        passages=[Passage("Loose end", loose_end)] if loose_end else [],
    )


def _summary(recruit: Recruit) -> str:
    age = age_after(len(recruit.terms))
    if not recruit.terms:
        return f"Aged {age}, with no career yet"
    last = recruit.terms[-1]
    before = [
        service.rank
        for service in recruit.services.values()
        if service is not last and service.career.kind != "education"
    ]
    former = f"; former {listed(before[-2:])}" if before else ""
    return f"{capitalised(last.rank)}, {age}{former}"


def _skills(recruit: Recruit) -> list[Stat]:
    pack, levels = recruit.pack, recruit.levels
    held = [(key, path) for key, path in pack.paths.items() if key in levels and key in pack.skills]
    if recruit.own_skills:
        order = [pack.paths[attribute] for attribute in ATTRIBUTES]
        held += recruit.own_skills.items()
        held.sort(key=lambda pair: (order.index(pair[1].partition("/")[0]), pair[1]))
    return [
        Stat(path, levels[key], recruit.working[key], trait=key)
        for key, path in held
        if levels[key] > 0
    ]


def _facts(recruit: Recruit) -> list[Stat]:
    terms = len(recruit.terms)
    years = [("at the start", FIRST_AGE), (counted(terms, "term"), age_after(terms) - FIRST_AGE)]
    served = [(service.career.name, service.terms) for service in recruit.services.values()]
    return [
        Stat("age", age_after(terms), years, "Age"),
        Stat("terms", terms, served, "Terms"),
        Stat("career", recruit.terms[-1].career.name if terms else NO_CAREER, label="Career"),
        derived.initiative(recruit),
        *derived.body(recruit),
        derived.unarmed_damage(recruit),
        Stat(
            "resource_points",
            recruit.level(RESOURCE_POINTS),
            recruit.working.get(RESOURCE_POINTS, ()),
            STANDING[RESOURCE_POINTS],
            trait=RESOURCE_POINTS,
        ),
        Stat("money", total(recruit.money), recruit.money, "Money", derived.DOLLARS),
    ]


def _listings(recruit: Recruit) -> list[Listing]:
    pack = recruit.pack
    contacts = [
        Item(name or f"Unnamed, from term {term}", f"{circle} contact, {who}.")
        for circle, who, name, term in recruit.contacts
    ]
    strings = [pack.pulling_strings[key] for key in recruit.pulling_strings]
    equipment = [
        Item(item.name, derived.describe(item), derived.accuracy(recruit, item), number)
        for key, item in pack.equipment.items()
        if (number := recruit.equipment.get(key))
    ]
    return [
        Listing(CAREERS, [_career(service) for service in recruit.services.values()]),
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
