"""The age that a player's words give, and every game following it."""

import pytest

from rollsheet import evaluate, load_rules
from rollsheet.core.ages import Age, age_in
from rollsheet.referee.orders import Order


@pytest.mark.parametrize(
    ("words", "least", "most"),
    [
        ("16 year old pickpocket girl", 16, 16),
        ("20-year-old thief", 20, 20),
        ("a pilot, 31 years old", 31, 31),
        ("sixty-two-year-old nun", 62, 62),
        ("19yo hacker", 19, 19),
        ("old soldier, aged 40", 40, 40),
        ("doctor (age: 40)", 40, 40),
        ("spy in her fifties", 50, 59),
        ("spy in his late 20s", 27, 29),
        ("thief in their teens", 16, 19),
        ("teenage hacker", 16, 19),
        ("Rookie cop", 19, 25),
        ("middle-aged clerk", 42, 55),
        ("veteran scout", 38, 50),
        ("old blind monk", 55, 68),
        ("retired boxer", 55, 68),
        ("elderly aunt", 68, 80),
    ],
)
def test_an_age_is_read(words, least, most):
    assert age_in(words)[:2] == (least, most)


@pytest.mark.parametrize(
    "words",
    [
        *("", "old friend", "Old West gunslinger", "old-fashioned cop", "1920s detective"),
        *("thief who robs old ladies", "nurse with a 6 year old son", "space age pilot"),
        *("child's tutor", "cowboy", "9" * 5000 + " year old"),
    ],
)
def test_other_words_give_none(words):
    assert age_in(words) is None


def test_only_a_relative_age_waits_for_the_trade():
    assert age_in("young surgeon").years(youngest=30) == range(30, 33)
    assert age_in("teenage surgeon").years(youngest=30) == range(16, 20)


def test_a_lifepath_stops_at_the_nearest_age():
    assert Age(40, 40).calls_for_a_term(37, 41)
    assert not Age(38, 38).calls_for_a_term(37, 41)
    assert not Age(19, 25).calls_for_a_term(21, 25)
    assert Age(19, 25).calls_for_a_term(21, 25, unready=True)


def made(game, words, seeds=range(5)):
    rules = load_rules(game)
    order = Order(rules, start=rules.blank().with_answer("idea", words))
    return [evaluate(rules, order.character(seed).character) for seed in seeds]


@pytest.mark.parametrize(
    ("game", "words", "least", "most"),
    [
        ("dcs", "16 year old pickpocket girl", 16, 16),
        ("dcs", "teenage hacker", 16, 19),
        ("dcs", "2 year old thief", 3, 3),
        ("dcs", "999 year old wizard", 200, 200),
        ("exemplar", "19 year old thief", 19, 19),
        ("exemplar", "old blind monk", 55, 68),
        ("exemplar", "5000 year old wizard", 1000, 1000),
        ("stargate", "young botanist", 19, 29),
        ("stargate", "marine in her fifties", 50, 59),
        ("stargate", "9 year old marine", 16, 16),
        ("stargate", "old Jaffa", 80, 120),
        ("dark-conspiracy", "19 year old hacker", 21, 21),
        ("dark-conspiracy", "aged 40", 41, 41),
    ],
)
def test_a_game_follows_it_as_nearly_as_it_can(game, words, least, most):
    for each in made(game, words):
        assert least <= each.sheet.stat("age").value <= most
        assert not each.sheet.problems


def test_a_traveller_retires_at_the_first_chance_from_that_age():
    for each in made("traveller", "22 year old pilot", range(20)):
        assert "stay" not in each.character.answers.values()
    for each in made("traveller", "pilot aged 42", range(20)):
        for term in range(1, 12):
            advised = "stay" if term < 6 else "retire"
            assert each.character.answers.get(f"term.{term}.next", advised) == advised
