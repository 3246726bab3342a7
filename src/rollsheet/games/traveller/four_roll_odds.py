"""Exact odds of a career under the parent game's rolls: every way that each term can go."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod

from rollsheet.core.dice import TWO_D6
from rollsheet.core.odds import Distribution, ways
from rollsheet.games.traveller import four_rolls
from rollsheet.games.traveller.four_rolls import Needs, Result, Results, Term
from rollsheet.games.traveller.model import FourRolls

WAYS_A_TERM = sum(ways(TWO_D6).values()) ** len(Results._fields)
"""In how many ways all the dice of one term can fall."""

TermWays = Mapping[bool, Mapping[Term, int]]
"""How many of those ways end as each `Term`, for one who begins as an officer (True) or not."""


def ways_by_term(
    career: FourRolls, characteristics: Mapping[str, int], terms: int
) -> list[TermWays]:
    """How each of the first terms can go, if the characteristics never change."""
    return [
        _term_ways(
            four_rolls.needs(career, characteristics, number), four_rolls.base_picks(career, number)
        )
        for number in range(1, terms + 1)
    ]


@lru_cache(maxsize=256)
def _term_ways(needs: Needs, base_picks: int) -> TermWays:
    each_roll = [_result_ways(need) for need in needs]
    terms: dict[bool, Counter[Term]] = {False: Counter(), True: Counter()}
    for results in product(*each_roll):
        count = prod(roll[result] for roll, result in zip(each_roll, results, strict=True))
        for officer, ends in terms.items():
            ends[four_rolls.serve(base_picks, officer, Results(*results))] += count
    return terms


def _result_ways(need: int | None) -> Counter[Result]:
    results: Counter[Result] = Counter()
    for roll, count in ways(TWO_D6).items():
        results[four_rolls.result(roll, need)] += count
    return results


def career_total(terms: Sequence[TermWays], gain: Callable[[Term], int]) -> Distribution:
    """The chance of each sum, over a whole career, of something that each term gives.

    The weights count the ways that all the dice so far can fall, and so stay integers.
    """
    serving = Counter({(False, 0): 1})  # By whether an officer, and the sum so far.
    ended: Counter[int] = Counter()
    for term_ways in terms:
        # A career that is over ends the same way however this term's dice would have fallen.
        ended = Counter({total: weight * WAYS_A_TERM for total, weight in ended.items()})
        before, serving = serving, Counter()
        for (officer, total), weight in before.items():
            for term, count in term_ways[officer].items():
                if term.serves_another:
                    serving[term.officer, total + gain(term)] += weight * count
                else:
                    ended[total + gain(term)] += weight * count
    for (_, total), weight in serving.items():
        ended[total] += weight
    whole = WAYS_A_TERM ** len(terms)
    return {total: Fraction(weight, whole) for total, weight in sorted(ended.items())}
