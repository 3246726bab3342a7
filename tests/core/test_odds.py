from fractions import Fraction

import icepool
import pytest

from rollsheet.core.dice import D6
from rollsheet.core.die_code_odds import chance_against, chance_at_least, code_distribution
from rollsheet.core.errors import BadInput
from rollsheet.core.odds import fold_rolls, percent

NEGLIGIBLE = Fraction(1, 6**20)


def exploding(pips):
    """The wild die by brute force, cut off where the rest is negligible."""
    return (pips // 3 - 1) @ icepool.d6 + icepool.d6.explode(depth=25) + pips % 3


def test_three_dice_and_a_pip_reach_fifteen_in_35_of_216_ways():
    assert chance_at_least(10, 15) == Fraction(35, 216)


def test_five_dice_match_three_and_a_pip():
    assert chance_against(15, 10) == Fraction(84853, 93312)


@pytest.mark.parametrize("pips", [3, 7, 11])
def test_the_wild_die_agrees_with_an_exploding_die(pips):
    die = exploding(pips)
    for difficulty in range(40):
        assert chance_at_least(pips, difficulty, wild=True) == die.probability(">=", difficulty)
    for total, chance in code_distribution(pips, wild=True).items():
        assert chance == die.probability(total)
    for rival in (3, 15):
        for lead in (0, 1):
            expected = (die - exploding(rival)).probability(">=", lead)
            assert abs(chance_against(pips, rival, True, lead) - expected) < NEGLIGIBLE


def test_a_code_with_no_die_has_no_wild_die():
    assert chance_at_least(2, 3, wild=True) == 0
    assert chance_against(3, 2, wild=True) == Fraction(5, 6)
    assert chance_against(2, 3, wild=True) == Fraction(2, 6)


def test_past_a_hundred_dice_is_refused():
    assert chance_against(302, 2, wild=False) == 1
    with pytest.raises(BadInput, match="at most 100 dice"):
        chance_against(303, 2, wild=False)


def test_the_fold_merges_paths_of_different_lengths():
    # Roll until a 6, at most three times; the state is (rolls, hit).
    ends = fold_rolls((0, False), D6, lambda s, n: (s[0] + 1, n == 6), lambda s: s[1] or s[0] == 3)
    assert ends == {
        (1, True): Fraction(1, 6),
        (2, True): Fraction(5, 36),
        (3, True): Fraction(25, 216),
        (3, False): Fraction(125, 216),
    }


def test_a_percentage_never_claims_certainty():
    assert [percent(p) for p in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert [percent(p) for p in (0.005, Fraction(1, 200), 0.995)] == ["<1%", "<1%", ">99%"]
