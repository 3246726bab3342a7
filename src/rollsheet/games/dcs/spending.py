"""How a rolled character spends an aptitude's points."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from math import sqrt

from rollsheet.core.questions import Values
from rollsheet.games.dcs.abilities import after_buying
from rollsheet.games.dcs.draft import Hero

Aim = tuple[str, int]
"""An ability's id, and a score to reach."""

SMALL_CHANGE = 8
"""With fewer points than this many first levels, the rest is kept."""


def spend(
    hero: Hero,
    aptitude: str,
    values: dict[str, int],
    aims: Mapping[str, int],
    pastimes: Iterable[Aim],
    cap: Callable[[str], int],
) -> Values:
    """Buys the aims, then pastimes, then more of each up to its cap, while points last."""
    pack, tally = hero.pack, after_buying(hero, aptitude, values)
    left = sum(tally.purses.values())
    for key, aim in chain(_within_means(hero, aims, left), pastimes, _further(values)):
        if left < pack.learning.multiplier * SMALL_CHANGE:
            break
        ability, score = pack.catalogue.get(key), values.get(key, 0)
        if (
            ability is None
            or ability.from_childhood
            or not 0 <= score < (aim := min(aim, cap(key)))
        ):
            continue
        purses = hero.purses(ability)
        available = tally.available(purses)
        while (price := pack.cost(ability, aim, score)) > available:
            aim -= 1
        if price:
            tally.pay(key, purses, price)
            values[key], left = aim, left - price
    return values


def _within_means(hero: Hero, aims: Mapping[str, int], points: int) -> list[Aim]:
    """The first aim stands, and the others shrink alike if the points will not cover them."""
    costs = [hero.pack.cost(hero.abilities[key], aim) for key, aim in aims.items()]
    if sum(costs) <= points or len(costs) < 2:
        return list(aims.items())
    share = sqrt(max(points - costs[0], 0) / sum(costs[1:]))
    first, *others = aims.items()
    return [first, *((key, max(round(aim * share), 2)) for key, aim in others)]


def _further(values: Values) -> Iterator[Aim]:
    for levels in (2, 3):
        for key, score in list(values.items()):
            yield key, score + levels
