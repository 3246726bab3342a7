"""An order is given up early only when no attempt comes near it."""

import re
from itertools import cycle

import pytest

from rollsheet import roll
from rollsheet.core import limits
from rollsheet.core.errors import Unmet
from rollsheet.core.order import Measure, Requirement
from rollsheet.core.prospects import Prospects
from rollsheet.core.sheet import Sheet, Stat

THREE_DICE = [a + b + c for a in range(1, 7) for b in range(1, 7) for c in range(1, 7)]
ALL_BUT_18 = THREE_DICE[:-1]


def is_given_up(values, comparison, wanted, words=None):
    prospects = Prospects([Requirement(Measure("x", "fact", words=words), comparison, wanted)])
    sheets = cycle([Sheet(facts=[Stat("x", value)]) for value in values])
    return any(prospects.hopeless_after(next(sheets)) for _ in range(500))


@pytest.fixture
def early_review(monkeypatch):
    monkeypatch.setattr(limits, "LINES_TRIED", 2_000)


@pytest.mark.usefixtures("early_review")
@pytest.mark.parametrize(
    ("values", "comparison", "wanted", "words", "expected"),
    [
        (ALL_BUT_18, ">=", 18, None, False),
        (ALL_BUT_18, ">=", 30, None, True),
        (ALL_BUT_18, "<=", -10, None, True),
        ([7], "=", 8, None, True),
        ([None], ">=", 1, None, True),
        ([None] * 30 + [0], ">=", 1, None, False),
        (["Ensign"], "=", "Admiral", {"admiral": "Admiral"}, False),
        (["777777", "89A765"], "=", "FFFFFF", {}, True),
    ],
)
def test_what_counts_as_near(values, comparison, wanted, words, expected):
    assert is_given_up(values, comparison, wanted, words) == expected


def test_a_far_order_stops_after_the_same_few_attempts_each_time(monkeypatch):
    monkeypatch.setattr(limits, "LINES_TRIED", 8_000)
    monkeypatch.setattr(limits, "ATTEMPTS", 150)
    said = set()
    for _ in range(2):
        with pytest.raises(Unmet, match=r"hits_other=20 failed most") as refusal:
            roll("dark-conspiracy", seed=1, require=["terms=20", "hits_other=20"])
        said.add(str(refusal.value))
    (message,) = said
    assert int(re.search(r"none of (\d+) attempts", message)[1]) < 150
