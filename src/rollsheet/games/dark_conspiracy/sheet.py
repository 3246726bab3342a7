"""The sheet of a character, however far creation has got, and its stat block."""

from collections.abc import Iterable

from rollsheet.core.entries import CONTACTS
from rollsheet.core.existing import ENTERED, NO_HISTORY
from rollsheet.core.play import Play, Task
from rollsheet.core.sheet import CAREERS, EQUIPMENT, OWN_WORDS, Item, Listing, Passage, Sheet, Stat
from rollsheet.core.words import capitalised, counted, listed
from rollsheet.games.dark_conspiracy.advancement import POINTS
from rollsheet.games.dark_conspiracy.derived import (
    RANGE_BANDS,
    accuracy,
    derived,
    formulas,
    unarmed_damage,
)
from rollsheet.games.dark_conspiracy.draft import Contact, Hero, Service
from rollsheet.games.dark_conspiracy.existing import PULLING_STRINGS
from rollsheet.games.dark_conspiracy.ids import (
    DOLLARS,
    INITIATIVE,
    RESOURCE_POINTS,
    STANDING,
)
from rollsheet.games.dark_conspiracy.term import FIRST_AGE, age_after, initiative

NO_CAREER = "None"
_NOT_IN_STAT_BLOCK = ("age", "terms", "career", "rank", "gender")


def sheet(hero: Hero) -> Sheet:
    """All that is shown of a character."""
    loose_end = ""
    if hero.past:
        loose_end = hero.past.loose_end
    elif hero.shadow and hero.recruited:
        loose_end = hero.shadow.loose_end
    passages = [Passage("Loose end", loose_end)] if loose_end else []
    if hero.past:
        passages.append(NO_HISTORY)
    return Sheet(
        summary=_summary(hero),
        attributes=[_trait(hero, key, hero.pack.paths[key]) for key in hero.pack.attribute_ids],
        skills=_skills(hero),
        facts=_facts(hero),
        budgets=[*hero.budgets, *hero.earned.values()],
        listings=[listing for listing in _listings(hero) if listing.items],
        passages=passages,
    )


def _summary(hero: Hero) -> str:
    rank = hero.life.rank or hero.rank
    if past := hero.past:
        title = rank or past.career
        if past.age is None:
            return title
        age = past.age + hero.life.years
        return f"{title}, {age}" if title else f"Aged {age}"
    age = age_after(len(hero.terms)) + hero.life.years
    if not hero.terms:
        return f"{rank}, {age}" if rank else f"Aged {age}, with no career yet"
    last = hero.terms[-1]
    before = [
        service.rank
        for service in hero.services.values()
        if service is not last and service.career.kind != "education"
    ]
    former = f"; former {listed(before[-2:])}" if before else ""
    return f"{rank or capitalised(last.rank)}, {age}{former}"


def _trait(hero: Hero, key: str, path: str) -> Stat:
    held = hero.traits.get(key)
    if held is not None:
        return Stat(path, held.value, held.working, trait=key)
    if hero.has(key):
        return Stat(path, 0, [("familiar", 0)], trait=key)
    return Stat(path, None, trait=key)


def _skills(hero: Hero) -> list[Stat]:
    pack = hero.pack
    known = hero.familiar.union([key for key, level in hero.levels.items() if level > 0])
    held = [(key, path) for key, path in pack.skill_paths if key in known]
    if hero.own_skills:
        order = [pack.paths[attribute] for attribute in pack.attribute_ids]
        held += hero.own_skills.items()
        held.sort(key=lambda pair: (order.index(pair[1].partition("/")[0]), pair[1]))
    return [_trait(hero, key, path) for key, path in held if key in known]


def _life(hero: Hero) -> list[Stat]:
    if past := hero.past:
        career = Stat("career", past.career or None, label="Career", code=OWN_WORDS)
        return [_entered("age", past.age), _entered("terms", past.terms), career]
    terms = len(hero.terms)
    years = [("at the start", FIRST_AGE), (counted(terms, "term"), age_after(terms) - FIRST_AGE)]
    served = [(service.career.name, service.terms) for service in hero.services.values()]
    code, name = "-", NO_CAREER
    if terms:
        code, name = hero.terms[-1].id, hero.terms[-1].career.name
    return [
        Stat("age", age_after(terms), years, "Age"),
        Stat("terms", terms, served, "Terms"),
        Stat("career", name, label="Career", code=code),
    ]


def _entered(key: str, number: int | None) -> Stat:
    return Stat(key, number, () if number is None else [(ENTERED, number)], key.title())


def _facts(hero: Hero) -> list[Stat]:
    speed = initiative(hero)
    points = hero.level(RESOURCE_POINTS), hero.traits[RESOURCE_POINTS].working
    rank = [Stat("rank", hero.rank, label="Rank", code=OWN_WORDS)] if hero.rank else []
    return [
        *_life(hero),
        *rank,
        Stat("initiative", speed.value, speed.working, STANDING[INITIATIVE], trait=INITIATIVE),
        *[derived(hero, key) for key in formulas(hero.pack)],
        unarmed_damage(hero),
        Stat("resource_points", *points, STANDING[RESOURCE_POINTS], trait=RESOURCE_POINTS),
        Stat("money", hero.money.value, hero.money.working, "Money", DOLLARS),
    ]


def _listings(hero: Hero) -> list[Listing]:
    contacts = list(map(_contact, hero.contacts))
    strings = [(key, hero.pack.pulling_strings[key]) for key in hero.pulling_strings]
    owned = hero.equipment
    equipment = [
        Item(item.name, item.blurb, accuracy(hero, item), owned[key], key, item)
        for key, item in hero.pack.equipment.items()
        if owned.get(key)
    ]
    if hero.past:
        return [*hero.past.listings, Listing(EQUIPMENT, equipment + hero.other_gear)]
    return [
        Listing(CAREERS, [_career(service) for service in hero.services.values()]),
        Listing(CONTACTS, contacts),
        Listing(PULLING_STRINGS, [Item(each.name, each.blurb, id=key) for key, each in strings]),
        Listing(EQUIPMENT, equipment),
    ]


def _contact(contact: Contact) -> Item:
    note = f"{contact.circle} contact{' (foreign)' if contact.foreign else ''}, {contact.who}."
    name = contact.name or f"Unnamed, from term {contact.term}"
    return Item(name, note, id=f"{contact.key}/{contact.id}")


def _career(service: Service) -> Item:
    note = counted(service.terms, "term")
    if service.promotions:
        note += f", {counted(service.promotions, 'promotion')}"
    if service.career.ranks and service.career.kind != "education":
        note += f", {service.rank}"
    key = f"{service.id}/terms-{service.terms}/promotions-{service.promotions}"
    return Item(service.career.name, note, id=key)


def fighting_tasks(play: Play[Hero]) -> list[Task]:
    """The roll to hit with no weapon."""
    pack = play.draft.pack
    return [Task(pack.basics.unarmed_skill, pack.trait_names[pack.basics.unarmed_skill])]


def stat_block(sheet: Sheet) -> str:
    """Name, attributes, skills in alphabetical order, derived values, then the listings."""
    lines = [
        f"{sheet.title} ({sheet.summary})" if sheet.summary else sheet.title,
        _stats(sheet.attributes),
        f"Skills: {_stats(sorted(sheet.skills, key=lambda skill: skill.name)) or 'none'}",
        _stats(fact for fact in sheet.facts if fact.key not in _NOT_IN_STAT_BLOCK),
    ]
    lines += [f"{b.label}: {b.shown}" for b in sheet.budgets if b.id in POINTS]
    for title, items in sheet.listings:
        lines.append(f"{title}: " + "; ".join(_item(title, item) for item in items))
    return "\n".join(lines)


def _stats(stats: Iterable[Stat]) -> str:
    """A skill that the pack lacks is written with its attribute."""
    shown = []
    for stat in stats:
        # Such a skill's id is its path as typed, whereas the pack's ids are in lower case.
        is_players_own = stat.trait == stat.key and stat.key != stat.key.lower()
        shown.append(f"{stat.key if is_players_own else stat.name} {stat.shown}")
    return ", ".join(shown)


def _item(title: str, item: Item) -> str:
    if title in (CAREERS, CONTACTS) and item.note:
        return f"{item.shown} ({item.note.removesuffix('.')})"
    if not (item.gear and (item.gear.damage or item.gear.ranges or item.gear.protection)):
        return item.shown
    bands = "/".join(stat.shown for stat in item.stats if stat.key in RANGE_BANDS)
    others = [stat for stat in item.stats if stat.key not in (*RANGE_BANDS, "weight")]
    statistics = [f"accuracy {bands}"] if bands else []
    statistics += [f"{stat.name.lower()} {stat.shown}" for stat in others]
    return f"{item.shown} ({', '.join(statistics)})"
