"""What a generated character buys: the tools of the trade first, and all within the load."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from rollsheet.core.kit import Ware, go_shopping
from rollsheet.games.dark_conspiracy.derived import LOAD, derived
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.model import DarkPack

HANDY = 2
"""The level at which a skill is worth buying something for."""
_PRACTISED, _MOST_WEAPONS = 3, 2
_ONE_EACH = ("Vehicles", "Armour")
_BUYS_KIT, _BUYS_EVERYDAY = 0.85, 0.3


class Shelves(NamedTuple):
    """The catalogue, with its weapons and tools by skill, and what anyone might own."""

    wares: Mapping[str, Ware]
    weapons: Mapping[str, list[str]]
    tools: Mapping[str, list[str]]
    everyday: Sequence[str]


def shopping(
    hero: Hero, rng: Random, job: Iterable[str], money: int, keep: int | None
) -> dict[str, int]:
    """Spends no more than `money`, beginning with what the skills of the `job` need.

    With `keep`, goes on until no more than that is left, even if that passes the load.
    """
    wares, room = shelves(hero.pack).wares, derived(hero, LOAD).rating * 1000

    def any_of(fitting: Sequence[str]) -> str:
        return fitting[int(rng.random() * len(fitting))]

    bought = go_shopping(wares, _wish_list(hero, rng, job), money, room, pick=any_of)
    money -= sum(wares[key].price for key in bought)
    if keep is not None:
        # What weighs nothing comes first, and the dearest of that.
        by_burden = sorted(wares, key=lambda key: (wares[key].grams, -wares[key].price))
        for key in by_burden:
            if money > keep and (price := wares[key].price) and (number := money // price):
                bought[key] = bought.get(key, 0) + number
                money -= price * number
    return bought


def essentials(hero: Hero, wishes: Iterable[Sequence[str]], money: int) -> dict[str, int]:
    """The first thing of each wish that the money and the load allow."""
    return go_shopping(shelves(hero.pack).wares, wishes, money, derived(hero, LOAD).rating * 1000)


def _wish_list(hero: Hero, rng: Random, job: Iterable[str]) -> Iterator[Sequence[str]]:
    """Each wish is for any one of some things."""
    wares, weapons, tools, everyday = shelves(hero.pack)
    kits = [service.career.kit for service in (*hero.terms[-1:], *reversed(hero.services.values()))]
    kit = [key for key in dict.fromkeys([key for each in kits for key in each]) if key in wares]
    levels = {skill: held.value for skill, held in hero.traits.items() if held.value >= HANDY}
    best_first = sorted(levels, key=levels.__getitem__, reverse=True)
    catalogue = hero.pack.equipment

    def arms(skill: str) -> Iterator[Sequence[str]]:
        yield [key for key in kit if key in weapons[skill]]
        yield [key for key in weapons[skill] if catalogue[key].everyday]

    job = [skill for skill in job if skill in levels]
    for skill in job:
        if skill in weapons:
            yield from arms(skill)
        elif skill in tools:
            yield [key for key in kit if key in tools[skill]] or tools[skill]
    gear = [key for key in kit if not catalogue[key].ranges]
    yield gear[:1]
    for skill in [skill for skill in best_first if skill in weapons][:_MOST_WEAPONS]:
        yield from arms(skill)
    yield from [[key] for key in gear[1:] if rng.random() < _BUYS_KIT]
    for skill in best_first:
        if skill in tools and levels[skill] >= _PRACTISED and skill not in job:
            yield tools[skill]
    yield from [[key] for key in everyday if rng.random() < _BUYS_EVERYDAY]


@lru_cache(maxsize=32)
def shelves(pack: DarkPack) -> Shelves:
    """The catalogue, sorted for shopping."""
    wares, everyday = {}, []
    weapons: dict[str, list[str]] = {}
    tools: dict[str, list[str]] = {}
    for key, price in pack.prices.items():
        item = pack.equipment[key]
        use = item.skill if item.ranges and item.skill else key
        if item.category in _ONE_EACH:
            use = item.category
        wares[key] = Ware(item.name, price, item.grams, use)
        if item.skill:
            (weapons if item.ranges else tools).setdefault(item.skill, []).append(key)
        if item.everyday and not item.ranges:
            everyday.append(key)
    return Shelves(wares, weapons, tools, everyday)
