"""How a rolled character spends an aptitude's points."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain

from rollsheet.core.questions import Values
from rollsheet.games.dcs.abilities import after_buying
from rollsheet.games.dcs.draft import Hero

Aim = tuple[str, int]
"""An ability's id, and a score to reach."""

MODEST = 0.6
FURTHER_ROUNDS = 4
SPENT_OUT = 8
"""With fewer points than this many first levels, the rest is kept."""


def spend(
    hero: Hero,
    aptitude: str,
    values: dict[str, int],
    aims: Mapping[str, int],
    pastimes: Iterable[Aim],
    allowed: Callable[[str, int], bool],
) -> Values:
    """Buys the aims in order, then pastimes, then a little more of each while points last.

    Only the first aim is bought in full before the others have a modest score.
    """
    pack, tally = hero.pack, after_buying(hero, aptitude, values)
    modest = [(key, round(aim * MODEST) if n else aim) for n, (key, aim) in enumerate(aims.items())]
    further = ((key, values[key] + 1) for _ in range(FURTHER_ROUNDS) for key in reversed([*values]))
    for key, aim in chain(modest, aims.items(), pastimes, further):
        ability, score = pack.catalogue.get(key), values.get(key, 0)
        if ability is None or ability.from_childhood or score < 0:
            continue
        purses = hero.purses(ability)
        available = tally.available(purses)
        while aim > score and (pack.cost(ability, aim, score) > available or not allowed(key, aim)):
            aim -= 1
        if aim > score:
            tally.pay(key, purses, pack.cost(ability, aim, score))
            values[key] = aim
        elif sum(tally.purses.values()) < pack.learning.multiplier * SPENT_OUT:
            break
    return values
