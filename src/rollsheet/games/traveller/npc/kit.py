"""What a rolled traveller buys: a weapon, the tools of the trade, and no more than a light load."""

from collections.abc import Iterator

from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.model import Career

_SHARE_FOR_ONE_THING = 2
"""Only a weapon may take more than one part in so many of the money that is left."""


def shopping(hero: Hero, career: Career, credits: int, taste: float) -> dict[str, int]:
    """The catalogue's ids, one of each. `taste`, from 0 to 1, picks among the career's weapons."""
    book = hero.book
    grams = book.light_load * hero.characteristics["strength"]
    uses = set()
    for name, count in hero.gear.items():
        if owned := book.wares_by_name.get(name):
            grams -= owned.grams * count
            uses.add(owned.use)
    bought = {}
    for key in _wanted(hero, career, taste):
        ware = book.wares.get(key)
        if ware is None or ware.use in uses or ware.grams > grams:
            continue
        if ware.price * (1 if ware.is_weapon else _SHARE_FOR_ONE_THING) <= credits:
            bought[key] = 1
            credits, grams = credits - ware.price, grams - ware.grams
            uses.add(ware.use)
    return bought


def _wanted(hero: Hero, career: Career, taste: float) -> Iterator[str]:
    """Most wanted first. One with no skill in the career's weapons still carries its first."""
    pack, held = hero.pack, hero.skills
    weapons = [key for key in career.weapons if hero.level(pack.equipment[key].skill or "")]
    start = int(taste * len(weapons))
    yield from weapons[start:] + weapons[:start] or career.weapons[:1]
    yield from career.kit
    for skill in sorted(held, key=held.__getitem__, reverse=True):
        yield from pack.skills[skill].kit
