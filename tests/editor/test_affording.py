"""Finish for me, after a change that leaves too little for what was bought later."""

from random import Random

import pytest

from rollsheet.editor.building import Choose, Finish, SetRow

ATTRIBUTES = ("strength", "constitution", "agility", "intelligence", "education", "charisma")
ONE_TERM = {
    "attributes.points": dict.fromkeys(ATTRIBUTES, 6) | {"charisma": 8, "agility": 4},
    "term.1.serve": "serve",
    "term.1.career": "politician",
    "term.2.serve": "stop",
}


@pytest.fixture
def politician(saved):
    """With five phones at $400. A term unemployed would put by $1,000, which is two phones."""
    hero = saved("dark-conspiracy", ONE_TERM | {"equipment": {"mobile-phone": 5}})
    assert hero.do(Finish(rng=Random(1))).state == "legal"
    return hero


def test_finishing_puts_back_only_what_the_new_career_cannot_pay_for(politician):
    sheet = politician.do(Choose("term.1.career", "unemployed"), Finish(rng=Random(1)))
    assert (sheet.state, sheet.stat("money").value) == ("legal", 200)
    assert politician.answers["equipment"] == {"mobile-phone": 2}
    assert "(3 of 5)" in politician.said


def test_changing_back_restores_what_was_put_back(politician):
    politician.do(Choose("term.1.career", "unemployed"), Finish(rng=Random(1)))
    assert politician.do(Choose("term.1.career", "politician")).state == "legal"
    assert politician.answers["equipment"] == {"mobile-phone": 5}


def test_an_overspend_that_the_player_can_see_stays_theirs(politician):
    sheet = politician.do(SetRow("equipment", "mobile-phone", "900"), Finish(rng=Random(1)))
    assert [problem.id for problem in sheet.problems] == ["equipment:overspent"]
    assert politician.answers["equipment"] == {"mobile-phone": 900}


def test_no_rolled_character_is_left_over_budget_by_a_poorer_first_career(saved):
    for seed in range(12):
        hero = saved("dark-conspiracy", seed=seed, terms=2)
        sheet = hero.do(Choose("term.1.career", "unemployed"), Finish(rng=Random(seed)))
        assert (seed, sheet.state) == (seed, "legal")


def test_a_later_point_that_would_pass_ten_is_put_back_and_spent_again(saved):
    """Persuasion is 2 from the background, 2 as a journalist and 6 as a politician."""
    answers = ONE_TERM | {
        "background": dict.fromkeys(("persuasion", "rifle", "stealth", "driving"), 2),
        "term.1.career": "trucker",
        "term.2.serve": "serve",
        "term.2.career": "politician",
        "term.2.politician.secondary": {"persuasion": 1},
        "term.3.serve": "stop",
    }
    hero = saved("dark-conspiracy", answers)
    assert hero.do(Finish(rng=Random(1))).state == "legal"
    sheet = hero.do(Choose("term.1.career", "journalist"), Finish(rng=Random(1)))
    assert (sheet.state, sheet.stat("Charisma/Persuasion").value) == ("legal", 10)
    assert "Put back Persuasion" in hero.said
