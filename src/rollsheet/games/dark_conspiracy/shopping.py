"""What a generated character buys: a weapon it can use, the tools of its trade, odds and ends."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from random import Random

from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.model import DarkPack

_HANDY = 2
_PRACTISED = 3
_MOST_WEAPONS = 2
VEHICLES = "Vehicles"
_ONE_EACH = (VEHICLES, "Armour")


def go_shopping(hero: Hero, rng: Random, money: int, keep: int | None) -> dict[str, int]:
    """Spends no more than `money`. With `keep`, goes on until no more than that is left."""
    catalogue = hero.pack.equipment
    bought: dict[str, int] = {}
    filled: set[str | None] = set()
    for key in _wish_list(hero, rng):
        item = catalogue[key]
        slot = item.category if item.category in _ONE_EACH else item.skill if item.ranges else key
        if slot not in filled and item.price <= money:
            filled.add(slot)
            bought[key] = 1
            money -= item.price
    if keep is not None:
        for key, item in sorted(catalogue.items(), key=lambda pair: -pair[1].price):
            if money > keep and (number := money // item.price):
                bought[key] = bought.get(key, 0) + number
                money -= item.price * number
    return bought


def _wish_list(hero: Hero, rng: Random) -> Iterator[str]:
    catalogue, random = hero.pack.equipment, rng.random
    weapons, tools, everyday = _shelves(hero.pack)
    kit = [key for service in reversed(hero.services.values()) for key in service.career.kit]
    best_first = sorted(hero.levels, key=hero.levels.__getitem__, reverse=True)
    arms = [skill for skill in best_first if skill in weapons and hero.levels[skill] >= _HANDY]
    for skill in arms[:_MOST_WEAPONS]:
        issued = [key for key in kit if key in weapons[skill]]
        common = [key for key in weapons[skill] if catalogue[key].everyday]
        if choices := issued or common:
            yield choices[int(random() * len(choices))]
    yield from [key for key in kit if not catalogue[key].ranges and random() < 0.85]
    for skill in best_first:
        if skill in tools and hero.levels[skill] >= _PRACTISED:
            yield tools[skill][int(random() * len(tools[skill]))]
    yield from [key for key in everyday if random() < 0.3]


@lru_cache(maxsize=32)
def _shelves(pack: DarkPack) -> tuple[Mapping[str, list[str]], Mapping[str, list[str]], list[str]]:
    """Weapons by skill, tools by skill, and what anyone might own."""
    weapons: dict[str, list[str]] = {}
    tools: dict[str, list[str]] = {}
    for key, item in pack.equipment.items():
        if item.skill:
            (weapons if item.ranges else tools).setdefault(item.skill, []).append(key)
    everyday = [key for key, item in pack.equipment.items() if item.everyday and not item.ranges]
    return weapons, tools, everyday
