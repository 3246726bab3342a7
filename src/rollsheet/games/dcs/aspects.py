"""Aspects: their prices, and the list that a player picks from."""

from collections.abc import Iterator
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.names import find, unknown
from rollsheet.core.questions import Row, Values
from rollsheet.core.sheet import Budget
from rollsheet.games.dcs.draft import Hero, Knack
from rollsheet.games.dcs.model import Aspect, Kind
from rollsheet.games.dcs.options import aspect_pool

FOR_ONE_ABILITY = {"score": 3, "improvement": 1}
FOR_A_GROUP = {"score": 15, "improvement": 5}


class Pattern(NamedTuple):
    """A heading under which a player names the ability or group of an aspect made to measure."""

    label: str
    changes: Kind
    penalty: bool
    note: str


PATTERNS = {
    "score-bonus": Pattern("Bonus to a score", "score", False, "3 a level, or 15 for a group"),
    "improvement-bonus": Pattern(
        "Bonus to learning", "improvement", False, "1 a level, or 5 for a group"
    ),
    "score-penalty": Pattern("Penalty to scores", "score", True, "returns 3 a level"),
    "improvement-penalty": Pattern("Penalty to learning", "improvement", True, "returns 1 a level"),
}


def level_price(changes: Kind, on_group: bool, penalty: bool) -> int:
    """A group's penalty returns the price for one ability, and one ability's returns nothing."""
    if penalty:
        return -FOR_ONE_ABILITY[changes] if on_group else 0
    return FOR_A_GROUP[changes] if on_group else FOR_ONE_ABILITY[changes]


def listed_knack(hero: Hero, aspect: Aspect, levels: int) -> Knack:
    """Some levels of one of the pack's aspects."""
    price = aspect.cost
    if price is None:
        price = level_price(aspect.changes, aspect.on in hero.pack.groups, aspect.penalty)
    amount = -levels if aspect.penalty else levels
    on = aspect.on or ""
    return Knack(aspect.name, levels, price * levels, on, aspect.changes, amount, aspect.blurb)


def most_levels(aspect: Aspect) -> int:
    """An aspect that changes no number is taken once, unless its pack says otherwise."""
    return aspect.most or (limits.LEVEL if aspect.on else 1)


def knacks(hero: Hero, values: Values) -> Iterator[Knack]:
    """The aspects that these values take."""
    for row_id, levels in values.items():
        if levels <= 0:
            continue
        if row_id in hero.pack.aspects_in_play:
            yield listed_knack(hero, hero.pack.aspects[row_id], levels)
        elif knack := _made_to_measure(hero, row_id, levels):
            yield knack


def effect(hero: Hero, knack: Knack) -> str:
    """`+2 to Fencing`, `-1 to the improvement total for every Combat ability`."""
    if not knack.on:
        return ""
    name = hero.name_of(knack.on)
    subject = f"every {name} ability" if knack.on in hero.pack.groups else name
    learning = "the improvement total for " if knack.changes == "improvement" else ""
    return f"{knack.amount:+} to {learning}{subject}"


def aspect_budget(hero: Hero, values: Values) -> Budget:
    """The pool, against bonuses less penalties."""
    costs = [(knack.name, knack.cost) for knack in knacks(hero, values)]
    spent = sum([cost for _, cost in costs])
    return Budget("Aspect points", aspect_pool(hero.rules), spent, working=costs)


def aspect_rows(hero: Hero, values: Values) -> list[Row]:
    """The pack's bonuses, its penalties, and then those made to measure."""
    bonuses: list[Row] = []
    penalties: list[Row] = []
    for key, aspect in hero.pack.aspects_in_play.items():
        one = listed_knack(hero, aspect, 1)
        note = f"{effect(hero, one)}. {aspect.blurb}".removeprefix(". ").strip()
        row = Row(key, aspect.name, values.get(key, 0), high=most_levels(aspect), depth=1)
        (penalties if one.cost < 0 else bonuses).append(row._replace(price=one.cost, note=note))
    rows = []
    for title, listed in (("Bonuses", bonuses), ("Penalties", penalties)):
        rows += [Row(f"{title.lower()}:", title, heading=True), *listed] if listed else []
    for key, pattern in PATTERNS.items():
        add = "group" if pattern.penalty else "ability or group"
        rows.append(Row(key, pattern.label, note=pattern.note, add=add, heading=True))
        rows += [
            _own_row(hero, row_id, levels)
            for row_id, levels in values.items()
            if "/" in row_id and find(row_id.partition("/")[0], PATTERNS) == key
        ]
    return rows


def _subjects(hero: Hero) -> dict[str, str]:
    pack = hero.pack
    groups = {key: name for key, name in pack.headings.items() if key in pack.groups}
    # Three abilities are called Endurance, so those of childhood go by their ids.
    return groups | {k: k if a.from_childhood else a.name for k, a in pack.catalogue.items()}


def _made_to_measure(hero: Hero, row_id: str, levels: int) -> Knack | None:
    heading, _, typed = row_id.partition("/")
    key, on = find(heading, PATTERNS), find(typed, _subjects(hero))
    if key is None or on is None:
        return None
    label, changes, penalty, _ = PATTERNS[key]
    cost = levels * level_price(changes, on in hero.pack.groups, penalty)
    name = f"{label} ({hero.name_of(on)})"
    return Knack(name, levels, cost, on, changes, -levels if penalty else levels)


def _own_row(hero: Hero, row_id: str, levels: int) -> Row:
    typed = row_id.partition("/")[2]
    row = Row(row_id, typed, levels, depth=1)
    one = _made_to_measure(hero, row_id, 1)
    if one is None:
        return row._replace(barred=unknown(typed, _subjects(hero), "ability or group"))
    barred = "a penalty takes a whole group" if one.amount < 0 and not one.cost else ""
    if one.on == hero.listed_native:
        barred = "this is the native language; name it Native Language"
    return row._replace(price=one.cost, note=effect(hero, one), barred=barred)
