"""Spending the last of a pool, for a player who wants nothing left over."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product

from rollsheet.core.questions import Values
from rollsheet.games.dcs.aspects import aspect_at, most_levels
from rollsheet.games.dcs.creation import after_buying, aspect_budget, cost
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.model import YEAR
from rollsheet.games.dcs.npc.plan import Outline

MOST_LEVELS = 3
"""The most levels of one aspect that a rolled character takes."""
LEAVES_SCHOOL_AT = 18
LAST_LEVELS = 2
LEAST_USEFUL_SCORE = 3
"""The last points go on a lower score than this only if nothing else will use them up."""


def spend_on_aspects(
    hero: Hero, outline: Outline, values: dict[str, int], fixed: Collection[str]
) -> None:
    """Adds bonuses to `values` while they can be paid for. None alters a `fixed` score."""
    left = aspect_budget(hero, values).left
    if left <= 0:
        return
    for key, most in _bonuses(hero, outline):
        aspect = aspect_at(hero, key, 1)
        if aspect is None or key in values or (aspect.changes == "score" and aspect.on in fixed):
            continue
        if 0 < aspect.cost <= left:
            values[key] = min(left // aspect.cost, most, MOST_LEVELS)
            left -= values[key] * aspect.cost


def _bonuses(hero: Hero, outline: Outline) -> Iterator[tuple[str, int]]:
    """Bonus aspects to try, each with its most levels. Those on the outline's abilities lead."""
    listed = {
        key: each
        for key, each in hero.pack.aspects.items()
        if each.changes == "score" and each.on not in outline.picture.avoided
    }
    for ability in outline.abilities:
        named = [key for key, each in listed.items() if each.on == ability]
        if named:
            yield named[0], most_levels(listed[named[0]])
        elif ability != hero.listed_native:
            yield f"score-bonus/{hero.name_of(ability)}", MOST_LEVELS
    # One that changes no score suits anybody.
    for key in sorted(listed, key=lambda key: listed[key].on is not None):
        yield key, most_levels(listed[key])
    # These cost least, so they use the odd points.
    for ability in outline.abilities:
        if ability != hero.listed_native:
            yield f"improvement-bonus/{hero.name_of(ability)}", MOST_LEVELS


def fill_months(hero: Hero, outline: Outline, months: dict[str, int], chosen: Values) -> None:
    """Adds to `months` until they fill a year, favouring the outline's abilities' aptitudes."""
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


def last_aims(hero: Hero, aptitude: str, held: Values, best: int) -> Iterator[tuple[str, int]]:
    """Each ability with a score to aim for: a little more of what is held, and then anything."""
    listed = hero.pack.abilities
    for _ in range(LAST_LEVELS):
        for key in sorted(held, key=held.__getitem__):
            if key in listed:
                yield key, min(held[key] + 1, best - 1)
    for key in sorted(listed, key=lambda key: -listed[key].pastime):
        if hero.aptitude_of(key) == aptitude:
            yield key, best - 1


def swap_to_spend_exactly(
    hero: Hero,
    aptitude: str,
    values: Values,
    rises: Sequence[tuple[str, int]],
    falling: Sequence[str],
) -> Values | None:
    """The values with one of the `rises`, part paid for by a level of a `falling` ability.

    None, unless some such swap leaves too few points to buy even a first level.
    """
    pack = hero.pack
    left = after_buying(hero, aptitude, values).unspent[aptitude]
    too_little = range(pack.learning.multiplier * pack.learning.first_level)
    for (up, score), down in product(rises, falling):
        price = cost(pack, pack.catalogue[up], score, values.get(up, 0))
        refund = cost(pack, pack.catalogue[down], values[down], values[down] - 1)
        if up != down and values[down] > LEAST_USEFUL_SCORE and left + refund - price in too_little:
            moved = {**values, up: score, down: values[down] - 1}
            # Points that were set aside for one ability can make the sum come out differently.
            unspent = after_buying(hero, aptitude, moved).unspent
            if unspent[aptitude] in too_little and min(unspent.values()) >= 0:
                return moved
    return None
