"""Spending the last of a pool, for a player who wants nothing left over."""

from collections.abc import Collection, Iterator

from rollsheet.core.questions import Values
from rollsheet.games.dcs.aspects import aspect_at, most_levels
from rollsheet.games.dcs.creation import aspect_budget
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.model import YEAR
from rollsheet.games.dcs.npc.plan import Outline

MOST_LEVELS = 3
"""Of any one aspect, unless a player takes more."""
LEAVES_SCHOOL_AT = 18
LAST_LEVELS = 2
WORTH_WRITING_DOWN = 3
"""The least score at which an ability is taken up only to use the last points."""


def on_aspects(
    hero: Hero, outline: Outline, values: dict[str, int], fixed: Collection[str]
) -> None:
    """Adds bonuses to `values` while they can be paid for. None alters what is `fixed`."""
    left = aspect_budget(hero, values).left
    for key, most in _bonuses(hero, outline) if left > 0 else ():
        aspect = aspect_at(hero, key, 1)
        if aspect and key not in values and aspect.on not in fixed and 0 < aspect.cost <= left:
            values[key] = min(left // aspect.cost, most, MOST_LEVELS)
            left -= values[key] * aspect.cost


def _bonuses(hero: Hero, outline: Outline) -> Iterator[tuple[str, int]]:
    """Each with its most levels: those on the outline's abilities, and then any other."""
    listed = {key: each for key, each in hero.pack.aspects.items() if each.changes == "score"}
    for ability in outline.abilities:
        named = [key for key, each in listed.items() if each.on == ability]
        if named:
            yield named[0], most_levels(listed[named[0]])
        elif ability != hero.listed_native:
            yield f"score-bonus/{hero.name_of(ability)}", MOST_LEVELS
    # One that changes no score suits anybody.
    for key in sorted(listed, key=lambda key: listed[key].on is not None):
        yield key, most_levels(listed[key])


def on_months(hero: Hero, outline: Outline, months: dict[str, int], chosen: Values) -> None:
    """Fills the year. Each aptitude gets months as the outline's abilities call for them."""
    free = YEAR - sum(months.values())
    if free <= 0:
        return
    shares = dict.fromkeys(hero.aptitudes, 1.0)
    for key, share in outline.abilities.items():
        shares[hero.aptitude_of(key)] += share
    ways = ("school" if hero.months_old < LEAVES_SCHOOL_AT * YEAR else "work", "practice")
    every_row = [(aptitude, f"{aptitude}/{way}") for aptitude in shares for way in ways]
    open_rows = [(aptitude, row) for aptitude, row in every_row if row not in chosen] or every_row

    def fullness(aptitude: str, row: str) -> tuple[float, int]:
        given = sum(n for each, n in months.items() if each.startswith(f"{aptitude}/"))
        return (given + 1) / shares[aptitude], months.get(row, 0)

    for _ in range(free):
        _, row = min(open_rows, key=lambda pair: fullness(*pair))
        months[row] = months.get(row, 0) + 1


def last_aims(hero: Hero, aptitude: str, held: Values, best: int) -> Iterator[tuple[str, int, int]]:
    """Each ability with the most and least score to buy: more of what is held, then anything."""
    listed = hero.pack.abilities
    for _ in range(LAST_LEVELS):
        for key in sorted(held, key=held.__getitem__):
            if key in listed:
                yield key, min(held[key] + 1, best - 1), 1
    for key in sorted(listed, key=lambda key: -listed[key].pastime):
        if hero.aptitude_of(key) == aptitude:
            yield key, best - 1, WORTH_WRITING_DOWN
