"""What may be bought with each kind of point, and with money: the rows and their budgets."""

from collections.abc import Sequence

from rollsheet.core.names import slug
from rollsheet.core.questions import Row, Values
from rollsheet.core.sheet import Budget, total
from rollsheet.games.dark_conspiracy.derived import DOLLARS, describe
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.model import (
    ATTRIBUTES,
    BACKGROUND_SKILLS,
    EMPATHY,
    HIGHEST,
    PRIMARY,
)
from rollsheet.games.dark_conspiracy.rolls import HIGHEST_ROLLED_EMPATHY

ATTRIBUTE_POINTS = 36
LEAST = dict.fromkeys(PRIMARY, 1) | {EMPATHY: 0}
PRICE = dict.fromkeys(PRIMARY, 1) | {EMPATHY: 2}
HIGHEST_ROLLED = dict.fromkeys(PRIMARY, HIGHEST) | {EMPATHY: HIGHEST_ROLLED_EMPATHY}
BACKGROUND_LEVEL = 2
MOST_OF_AN_ITEM = 999


def top_up_rows(hero: Hero, added: Values) -> list[Row]:
    """No attribute goes higher than its dice could have made it."""
    return [
        Row(
            key,
            hero.pack.attributes[key].name,
            added.get(key, 0),
            high=HIGHEST_ROLLED[key] - hero.level(key),
            price=1,
            shown=_rise(hero.level(key), added.get(key, 0)),
            note=hero.pack.attributes[key].blurb,
        )
        for key in ATTRIBUTES
    ]


def top_up_budget(points: int, added: Values) -> Budget:
    """The top-up is optional."""
    return Budget("Top-up", points, sum(added.values()))


def attribute_rows(hero: Hero, values: Values) -> list[Row]:
    """Each from 1 to 10, and Empathy may be 0."""
    return [
        Row(
            key,
            hero.pack.attributes[key].name,
            values.get(key, LEAST[key]),
            low=LEAST[key],
            high=HIGHEST,
            price=PRICE[key],
            note=hero.pack.attributes[key].blurb,
        )
        for key in ATTRIBUTES
    ]


def attribute_budget(hero: Hero, values: Values) -> Budget:
    """Every level is paid for, the first included."""
    names = hero.pack.trait_names
    working = [(names[key], values.get(key, LEAST[key]) * PRICE[key]) for key in ATTRIBUTES]
    return Budget("Attribute points", ATTRIBUTE_POINTS, total(working), "", True, working)


def background_rows(hero: Hero, values: Values) -> list[Row]:
    """A skill is taken at level 2 or not at all."""
    return [
        Row(
            key,
            hero.pack.skills[key].name,
            values.get(key, 0),
            high=BACKGROUND_LEVEL,
            step=BACKGROUND_LEVEL,
            price=1,
            note=hero.pack.skills[key].blurb,
        )
        for key in hero.pack.background_skills
    ]


def background_budget(values: Values) -> Budget:
    """It counts skills, not levels."""
    taken = sum([level > 0 for level in values.values()])
    return Budget("Background skills", BACKGROUND_SKILLS, taken, must_spend=True)


def skill_rows(hero: Hero, skills: Sequence[str], added: Values) -> list[Row]:
    """Levels added to the skills on a list, up to 10."""
    return [
        Row(
            key,
            hero.pack.skills[key].name,
            added.get(key, 0),
            high=hero.room(key),
            price=1,
            shown=_rise(hero.level(key), added.get(key, 0)),
            note=hero.pack.skills[key].blurb,
        )
        for key in skills
    ]


def skill_budget(label: str, points: int, added: Values) -> Budget:
    """Points cannot be saved for a later term."""
    return Budget(label, points, sum(added.values()), must_spend=True)


def usable(hero: Hero, points: int, skills: Sequence[str]) -> int:
    """How many of these points the skills have room for."""
    room = 0
    for skill in skills:
        room += hero.room(skill)
        if room >= points:
            return points
    return room


def equipment_rows(hero: Hero, bought: Values) -> list[Row]:
    """The catalogue, under a heading for each category."""
    shelves: dict[str, list[Row]] = {}
    for key, item in hero.pack.equipment.items():
        note = describe(item)
        if item.ranges and item.skill:
            skill = f"{hero.pack.skills[item.skill].name} {hero.level(item.skill)}"
            note = f"Your skill: {skill}. {note}"
        row = Row(key, item.name, bought.get(key, 0), 0, MOST_OF_AN_ITEM, price=item.price)
        heading = Row(f"category:{slug(item.category)}", item.category, heading=True)
        shelves.setdefault(heading.id, [heading]).append(row._replace(note=note, depth=1))
    return [row for shelf in shelves.values() for row in shelf]


def equipment_budget(hero: Hero, money: int, bought: Values) -> Budget:
    """Nothing can be sold back: a quantity under zero brings in no money."""
    items = hero.pack.equipment
    working = [(items[key].name, items[key].price * n) for key, n in bought.items() if n > 0]
    return Budget("Money for equipment", money, total(working), DOLLARS, working=working)


def _rise(level: int, added: int) -> str:
    return f"{level} to {level + added}" if added else str(level)
