from fractions import Fraction

import icepool
import pytest

from rollsheet import BadInput, load_rules
from rollsheet.core.odds import mean


def outlook(options=None, **settings):
    rules = load_rules("dark-conspiracy", options)
    [only] = rules.game.career_odds(rules, settings)
    return only


def test_career_lengths():
    terms, age = outlook().distributions["terms"], outlook().distributions["age"]
    assert list(terms) == list(range(1, 11))
    first = [Fraction(1, 10), Fraction(9, 50), Fraction(27, 125), Fraction(126, 625)]
    assert list(terms.values())[:4] == first
    assert mean(terms) == Fraction(5719087, 1562500)
    assert (min(age), max(age), mean(age)) == (21, 57, 17 + 4 * Fraction(5719087, 1562500))


def test_the_attribute_total():
    totals = outlook().distributions["attribute_total"]
    assert mean(totals) == Fraction(467, 14)
    assert outlook().chances["top_up"] == Fraction(1637092609, 3676531250)
    die = 6 @ (2 @ icepool.d6 - 2).reroll([0], depth="inf") + icepool.d6 - 1
    assert totals == {total: die.probability(total) for total in die.outcomes()}


def test_what_the_options_take_from_the_dice_is_left_out():
    assert list(outlook({"attributes": "allocate"}).distributions) == ["terms", "age"]
    assert list(outlook({"career-length": "choose"}).distributions) == ["attribute_total"]
    with pytest.raises(BadInput, match="no dice decide"):
        outlook({"attributes": "allocate", "career-length": "choose"})


def test_a_career_adds_its_chance_of_promotion():
    assert outlook(career="police").chances["promotion"] == Fraction(1, 2)
    assert outlook({"edition": "first"}, career="infantry").chances["promotion"] == 0
    assert outlook(career="infantry").chances["promotion"] == Fraction(5, 20)
    with pytest.raises(BadInput, match="only career"):
        outlook(age=29)


def test_choosing_another_term_shows_the_chance_of_ageing(life):
    drifter = life().serve("unemployed").serve("unemployed").serve("unemployed")
    advice = drifter.now().question("term.4.serve").advice[""]
    assert advice.chances == [("Lose 1 Agility", Fraction(2, 5))]
    assert "2 skill points" in advice.text
