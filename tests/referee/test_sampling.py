from collections import Counter

import pytest

from rollsheet.core.order import Measure
from rollsheet.referee.sampling import Sample, banded

SKILL = Measure("Pilot", "skill")


def test_the_mean_and_its_interval():
    # 100 values of mean 1 and variance 50/99: the margin is 1.96 x sqrt(50/99/100).
    sample = Sample(SKILL, Counter({None: 25, 1: 50, 2: 25}))
    assert sample.mean == 1
    assert sample.interval == pytest.approx((1 - 0.13929, 1 + 0.13929), abs=1e-5)
    assert sample.shares == {None: 0.25, 1: 0.5, 2: 0.25}


def test_wilsons_interval_for_a_share():
    sample = Sample(Measure("career", "fact", words={}), Counter({"Navy": 50, "Army": 50}))
    assert sample.mean is None
    assert sample.share_interval("Navy") == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_many_numbers_go_into_bands_that_lose_nothing():
    labels, (shares,) = banded([Sample(SKILL, Counter(range(100)))])
    assert (labels[0], labels[-1]) == ("0 to 4", "95 to 99")
    assert shares == [0.05] * 20


def test_a_sample_agrees_with_the_exact_odds(cli_json):
    (sampled,) = cli_json("odds sample dark-conspiracy --of terms -n 1000 --seed 1")
    low, high = sampled["interval"]
    assert sampled["samples"] == 1000
    assert abs(sampled["mean"] - 5719087 / 1562500) < high - low


def test_two_option_values_side_by_side(cli_json):
    command = "odds sample traveller --of terms -n 50 --seed 1 --versus max-terms=1"
    usual, short = cli_json(command)
    assert short["distribution"] == {"1": 1.0}
    assert usual["mean"] > 2
