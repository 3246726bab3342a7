"""An order that has never been met is given up after a fixed amount of work."""

import re
from contextlib import suppress

import pytest

from rollsheet import evaluate, load_rules
from rollsheet.core import limits
from rollsheet.core.errors import Unmet
from rollsheet.games.traveller.wording import story
from rollsheet.referee.orders import Order


def attempts_before_refusal(order):
    with pytest.raises(Unmet, match=r"hits_other=20 failed most") as refusal:
        order.character(1)
    return int(re.search(r"none of (\d+) attempts", str(refusal.value))[1])


def test_long_lives_get_fewer_attempts_and_the_same_number_each_time(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_TRIED", 8_000)
    rules = load_rules("dark-conspiracy")
    long, again, short = (
        attempts_before_refusal(Order(rules, require=[f"terms={terms}", "hits_other=20"]))
        for terms in (20, 20, 14)
    )
    # A term has at least three answers: its career, its skills and its pastimes.
    assert long == again <= 8_000 // (20 * 3)
    assert long < short < limits.ATTEMPTS


def test_an_order_that_has_been_met_gets_every_attempt(monkeypatch):
    def order():
        return Order(load_rules("traveller"), require=["Intelligence>=11"])

    def is_met_at_once(serial):
        with suppress(Unmet):
            return bool(order().character(1, serial))
        return False

    run = [order().character(1, serial).sheet for serial in range(40)]
    monkeypatch.setattr(limits, "STEPS_TRIED", 1)
    lucky = [serial for serial in range(40) if is_met_at_once(serial)]
    assert 0 < len(lucky) < 30
    (proven := order()).character(1, lucky[0])
    assert [proven.character(1, serial).sheet for serial in range(40)] == run


def test_only_the_first_attempt_and_the_one_that_is_kept_are_given_words(monkeypatch):
    youths = []
    youth = story.youth
    monkeypatch.setattr(story, "youth", lambda hero: youths.append(hero) or youth(hero))
    order = Order(load_rules("traveller"), require=["Intelligence>=13", "Strength>=11"])
    made = order.character(1)
    order.value_of(order.rules.measure("age"), 1, 0)
    assert len(youths) == 2
    assert made.sheet.stat("Intelligence").value >= 13
    assert made.sheet.name
    assert made.sheet == evaluate(order.rules, made.character).sheet


def test_requirements_that_have_each_been_met_get_every_attempt_together(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_TRIED", 8_000)
    monkeypatch.setattr(limits, "ATTEMPTS", 150)
    # An attempt takes over 60 steps. Each of these is common, and all six together are rare.
    middling = [f"{name}=7" for name in ("Str", "Dex", "End", "Int", "Edu", "Soc")]
    with pytest.raises(Unmet, match="none of 150 attempts"):
        Order(load_rules("traveller"), {"terms": 1}, middling).character(1)
