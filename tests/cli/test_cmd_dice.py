"""`odds dice`, for any ordinary code."""

from fractions import Fraction
from itertools import product

import pytest

CODES = {"1D20": (1, 20, 0), "d10": (1, 10, 0), "2D-1": (2, 6, -1), "2d6+3": (2, 6, 3)}


def throws(code):
    number, sides, plus = CODES[code]
    return [sum(faces) + plus for faces in product(range(1, sides + 1), repeat=number)]


def share(events):
    return str(Fraction(sum(events), len(events)))


@pytest.mark.parametrize("code", CODES)
def test_the_odds_agree_with_counting_every_throw(cli_json, code):
    mine = throws(code)
    (odds,) = cli_json(f"odds dice {code} --at-least 8")
    assert odds["chance"] == share([each >= 8 for each in mine])
    assert odds["distribution"] == {str(n): share([each == n for each in mine]) for n in mine}
    for rival in CODES:
        (odds,) = cli_json(f"odds dice {code} --against {rival}")
        pairs = list(product(mine, throws(rival)))
        assert odds["higher"] == share([a > b for a, b in pairs])
        assert odds["tie"] == share([a == b for a, b in pairs])


def test_the_wild_die_takes_any_modifier_but_only_six_sides(cli, cli_json):
    # 1D-2 reaches 5 only on a 6, which always adds at least 1.
    assert cli_json("odds dice 1D-2 --wild --at-least 5")[0]["chance"] == "1/6"
    shifted = cli_json("odds dice 2D+4 --wild --against 1D+3")[0]
    assert shifted["chance"] == cli_json("odds dice 2D+1 --wild --against 1D")[0]["chance"]
    assert "six-sided" in cli("odds dice 1D20 --wild", 2).stderr
