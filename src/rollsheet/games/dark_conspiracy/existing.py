"""A character or creature made elsewhere: its values are entered as they are."""

from rollsheet.core.ask import Ask
from rollsheet.core.entries import CONTACTS
from rollsheet.core.existing import (
    ENTERED,
    enter_attributes,
    enter_items,
    enter_number,
    enter_skills,
)
from rollsheet.core.names import find, names_of, own_path
from rollsheet.core.sheet import CAREERS, EQUIPMENT, Listing, Stat
from rollsheet.games.dark_conspiracy.derived import WEIGHT, derived, formulas, unarmed_damage
from rollsheet.games.dark_conspiracy.draft import Hero, Past
from rollsheet.games.dark_conspiracy.ids import INITIATIVE, RESOURCE_POINTS, STANDING
from rollsheet.games.dark_conspiracy.term import initiative
from rollsheet.games.dark_conspiracy.wording import purposes

PULLING_STRINGS = "Pulling Strings"
LISTINGS = {"careers": CAREERS, "contacts": CONTACTS, "pulling-strings": PULLING_STRINGS}
KEYS = [
    f"existing.{key}"
    for key in (
        *("career", "rank", "age", "terms", "attributes", "skills", *STANDING, *LISTINGS),
        *("hits-head", "hits-chest", "hits-other", "load-kg", "throw-m", "weight-kg"),
        *("unarmed-damage", "money", "equipment", "loose-end"),
    )
]
AVERAGE = 5


def enter_existing(hero: Hero, ask: Ask) -> None:
    """Attributes and skills, and then any derived value that the formulas would not give."""
    pack = hero.pack
    career, hero.rank = ask.text("existing.career", "Career"), ask.text("existing.rank", "Rank")
    age, terms = enter_number(ask, "age", "Age"), enter_number(ask, "terms", "Terms")

    attributes = {key: pack.trait_names[key] for key in pack.attribute_ids}
    for key, level in enter_attributes(ask, attributes, AVERAGE).items():
        hero.gain(key, level, ENTERED)
    listed = {key: (skill.attribute, skill.name) for key, skill in pack.skills.items()}
    for key, level in enter_skills(ask, attributes, listed, lambda k: _own(hero, k)).items():
        if key not in listed and (own := _own(hero, key)):
            key = f"{attributes[own[0]]}/{own[1]}"
            hero.own_skills[key] = key
        hero.gain(key, level, ENTERED)
        hero.familiar.add(key)

    ask.chapter("Derived values", purposes.DERIVED)
    if (given := enter_number(ask, INITIATIVE, STANDING[INITIATIVE])) is not None:
        hero.gain_all({INITIATIVE: given - initiative(hero).value}, ENTERED)
    hero.offsets[WEIGHT] = 0
    stats = [*(derived(hero, key) for key in formulas(pack)), unarmed_damage(hero)]
    hero.offsets = {stat.key: n for stat in stats if (n := _offset(ask, stat)) is not None}
    points = enter_number(ask, RESOURCE_POINTS, STANDING[RESOURCE_POINTS])
    hero.gain_all({RESOURCE_POINTS: points or 0}, ENTERED)

    ask.chapter("Contacts and equipment", purposes.BELONGINGS)
    titles = {**LISTINGS, "equipment": EQUIPMENT}
    listings = [Listing(t, enter_items(ask, f"existing.{key}", t)) for key, t in titles.items()]
    for item in listings.pop().items:
        if known := find(item.name, names_of(pack.equipment)):
            hero.equipment[known] = hero.equipment.get(known, 0) + item.quantity
        else:
            hero.other_gear.append(item)
    hero.money.add(ENTERED, enter_number(ask, "money", "Money", money=True) or 0)
    loose_end = ask.text("existing.loose-end", "Loose end", long=True)
    hero.past = Past(career, age, terms, listings, loose_end)


def _own(hero: Hero, typed: str) -> tuple[str, str] | None:
    """The attribute's id and the name of a skill that the player typed, unless the pack has it."""
    path = own_path(typed, names_of(hero.pack.attributes))
    return None if path and find(path[1], hero.pack.trait_names) else path


def _offset(ask: Ask, stat: Stat) -> int | None:
    """What is entered is kept as a difference, so that the value still follows its attributes."""
    given = enter_number(
        ask, stat.key.replace("_", "-"), f"{stat.name}, if it is known", label=stat.name
    )
    return None if given is None else given - stat.rating
