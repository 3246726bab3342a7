"""Exact odds: distributions as fractions, and the fold that carries one through a lifepath."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple, TypeVar

from rollsheet.core.dice import Dice

State = TypeVar("State", bound=Hashable)

Distribution = Mapping[int, Fraction]


class Outlook(NamedTuple):
    """Exact odds for one case. `distributions` and `chances` are keyed as in JSON: `terms`."""

    title: str
    distributions: Mapping[str, Distribution]
    chances: Mapping[str, Fraction]
    assumptions: Sequence[str] = ()


@cache
def ways(dice: Dice) -> Mapping[int, int]:
    """In how many ways a few dice make each total that stands."""
    totals = map(sum, product(range(1, dice.sides + 1), repeat=dice.number))
    return dict(sorted(Counter(total for total in totals if total >= dice.least).items()))


def chance(dice: Dice, happens: Callable[[int], bool]) -> Fraction:
    """The chance of a total for which `happens` is true."""
    counts = ways(dice)
    return Fraction(sum(n for total, n in counts.items() if happens(total)), sum(counts.values()))


def fold_rolls(
    start: State, dice: Dice, step: Callable[[State, int], State], done: Callable[[State], bool]
) -> dict[State, Fraction]:
    """The chance of each final state, when `step` takes a roll of the dice until `done`.

    Equal states merge, and weights stay integers until the end. Every path must end.
    """
    counts = ways(dice).items()
    outcomes = sum(ways(dice).values())
    going, rolls = {start: 1}, 0
    ended: list[tuple[State, int, int]] = []
    while going:
        after: defaultdict[State, int] = defaultdict(int)
        for state, weight in going.items():
            if done(state):
                ended.append((state, weight, rolls))
            else:
                for total, count in counts:
                    after[step(state, total)] += weight * count
        going, rolls = after, rolls + 1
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


def percent(share: Fraction | float) -> str:
    """`42%`. What is possible never shows as 0%, nor what is uncertain as 100%."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{float(share):.0%}"
