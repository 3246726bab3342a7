"""Exact odds as fractions: of ordinary dice, and of a lifepath that rolls them again and again."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate, product
from typing import NamedTuple, TypeVar

from rollsheet.core.dice import Dice

State = TypeVar("State", bound=Hashable)

Distribution = Mapping[int, Fraction]


class Outlook(NamedTuple):
    """Exact odds for one case. Each mapping is keyed as in JSON: `terms`, `forced_out`."""

    title: str
    distributions: Mapping[str, Distribution]
    chances: Mapping[str, Fraction]
    assumptions: Sequence[str] = ()
    rates: Mapping[str, Fraction] = {}
    """Results that are neither chances nor means, such as `picks_a_term`."""
    premise: str = ""
    """The assumption without which the results would mislead, in a sentence."""


@cache
def ways(dice: Dice) -> Mapping[int, int]:
    """The number of ways to roll each total of a few dice, leaving out totals that are rerolled."""
    totals = map(sum, product(range(1, dice.sides + 1), repeat=dice.number))
    return dict(sorted(Counter(total for total in totals if total >= dice.least).items()))


@lru_cache(maxsize=256)
def totals(dice: Dice) -> Distribution:
    """The chance of each total of any ordinary dice, with their modifier."""
    counts = [1]
    for _ in range(dice.number):
        # One more die makes each count the sum of the last `sides` counts. Running sums give those.
        sums = [0, *accumulate([*counts, *[0] * (dice.sides - 1)])]
        counts = [sums[end] - sums[max(end - dice.sides, 0)] for end in range(1, len(sums))]
    kept = {total: n for total, n in enumerate(counts, dice.number) if total >= dice.least}
    whole = sum(kept.values())
    return {total + dice.plus: Fraction(n, whole) for total, n in kept.items()}


def at_least(dice: Dice, target: int) -> Fraction:
    """The chance that the dice, with their modifier, reach the target."""
    return sum((each for total, each in totals(dice).items() if total >= target), Fraction())


def fold_rolls(
    start: State, dice: Dice, step: Callable[[State, int], State], done: Callable[[State], bool]
) -> dict[State, Fraction]:
    """The chance of each final state, when `step` takes a roll of the dice until `done`.

    Equal states merge, and weights stay integers until the end. Every path must end.
    """
    counts = ways(dice).items()
    outcomes = sum(ways(dice).values())
    unfinished, rolls = {start: 1}, 0
    ended: list[tuple[State, int, int]] = []
    while unfinished:
        after: defaultdict[State, int] = defaultdict(int)
        for state, weight in unfinished.items():
            if done(state):
                ended.append((state, weight, rolls))
            else:
                for total, count in counts:
                    after[step(state, total)] += weight * count
        unfinished, rolls = after, rolls + 1
    weights: defaultdict[State, int] = defaultdict(int)
    for state, weight, taken in ended:
        weights[state] += weight * outcomes ** (rolls - taken)
    return {state: Fraction(weight, outcomes**rolls) for state, weight in weights.items()}


def marginal(states: Iterable[tuple[int, Fraction]]) -> dict[int, Fraction]:
    """The distribution of one number, from each state's value of it and chance."""
    chances: defaultdict[int, Fraction] = defaultdict(Fraction)
    for value, weight in states:
        chances[value] += weight
    return dict(sorted(chances.items()))


def mean(distribution: Distribution) -> Fraction:
    """The exact mean."""
    return sum((value * weight for value, weight in distribution.items()), Fraction())


def averages(outlooks: Sequence[Outlook]) -> dict[str, Fraction]:
    """Each mean and rate, averaged over outlooks that all count the same."""
    sums: defaultdict[str, Fraction] = defaultdict(Fraction)
    for outlook in outlooks:
        for key, distribution in outlook.distributions.items():
            sums[key] += mean(distribution)
        for key, rate in outlook.rates.items():
            sums[key] += rate
    return {key: total / len(outlooks) for key, total in sums.items()}


def percent(share: Fraction | float, places: int = 0) -> str:
    """`42%`, or `41.7%`. What is possible never shows as 0%, nor what is uncertain as 100%."""
    step = 1 / 10 ** (places + 2)
    if 0 < share <= step / 2:
        return f"<{step:.{places}%}"
    if 1 - step / 2 <= share < 1:
        return f">{1 - step:.{places}%}"
    return f"{float(share):.{places}%}"
