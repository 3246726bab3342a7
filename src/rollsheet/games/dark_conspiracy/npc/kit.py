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
_ONE_PER_CATEGORY = ("Vehicles", "Armour")
_CHANCE_OF_CAREER_GEAR, _CHANCE_OF_EVERYDAY_GEAR = 0.85, 0.3


class Catalogue(NamedTuple):
    """The catalogue, with its weapons and tools by skill, and what anyone might own."""

    wares: Mapping[str, Ware]
    weapons: Mapping[str, list[str]]
    tools: Mapping[str, list[str]]
    everyday: Sequence[str]


def shopping(
    hero: Hero, rng: Random, job: Iterable[str], money: int, keep: int | None
) -> dict[str, int]:
    """Buys a kit for at most `money`, beginning with what the skills of the `job` need.

    With `keep`, it goes on buying until no more than that is left, even beyond the load limit.
    """
    wares, room = catalogue_for_shopping(hero.pack).wares, derived(hero, LOAD).rating * 1000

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
    return go_shopping(
        catalogue_for_shopping(hero.pack).wares, wishes, money, derived(hero, LOAD).rating * 1000
    )


def _wish_list(hero: Hero, rng: Random, job: Iterable[str]) -> Iterator[Sequence[str]]:
    """What the character wants, most wanted first. Any one item meets a wish.

    The order is: tools and weapons for the job, the career's first item, weapons for the best
    skills, the rest of the career's gear, tools for other skills, and everyday things.
    """
    wares, weapons, tools, everyday = catalogue_for_shopping(hero.pack)
    latest_first = (*hero.terms[-1:], *reversed(hero.services.values()))
    career_gear = [key for service in latest_first for key in service.career.kit]
    kit = [key for key in dict.fromkeys(career_gear) if key in wares]
    levels = {skill: level for skill, level in hero.levels.items() if level >= HANDY}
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
    yield from [[key] for key in gear[1:] if rng.random() < _CHANCE_OF_CAREER_GEAR]
    for skill in best_first:
        if skill in tools and levels[skill] >= _PRACTISED and skill not in job:
            yield tools[skill]
    yield from [[key] for key in everyday if rng.random() < _CHANCE_OF_EVERYDAY_GEAR]


@lru_cache(maxsize=32)
def catalogue_for_shopping(pack: DarkPack) -> Catalogue:
    """The catalogue, sorted for shopping."""
    wares, everyday = {}, []
    weapons: dict[str, list[str]] = {}
    tools: dict[str, list[str]] = {}
    for key, price in pack.prices.items():
        item = pack.equipment[key]
        use = item.skill if item.ranges and item.skill else key
        if item.category in _ONE_PER_CATEGORY:
            use = item.category
        wares[key] = Ware(item.name, price, item.grams, use)
        if item.skill:
            (weapons if item.ranges else tools).setdefault(item.skill, []).append(key)
        if item.everyday and not item.ranges:
            everyday.append(key)
    return Catalogue(wares, weapons, tools, everyday)
