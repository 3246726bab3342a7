"""What a player's words turn down is not brought forward, in any game."""

import pytest

from rollsheet import evaluate, load_rules
from rollsheet.core.phrases import less_refused, refused_in
from rollsheet.editor.review import best_skills
from rollsheet.referee.orders import Order


@pytest.mark.parametrize(
    ("words", "refused", "rest"),
    [
        ("a medic who hates guns", ["guns"], "a medic who hates"),
        ("cop with no gun or knife, and a dog", ["gun or knife"], "cop with no, and a dog"),
        ("spy who never lies but steals", ["lies"], "spy who never but steals"),
        ("knight without a horse", ["a horse"], "knight without"),
        ("afraid of water and loves boats", ["water"], "afraid of and loves boats"),
        ("no guns medic", ["guns"], "no medic"),
        ("tough, no-nonsense cop", [], "tough, no-nonsense cop"),
        ("piano tuner", [], "piano tuner"),
    ],
)
def test_a_refusal_runs_to_the_end_of_its_clause(words, refused, rest):
    assert (refused_in(words), less_refused(words)) == (refused, rest)


def made(game, words, seeds=range(6)):
    rules = load_rules(game)
    order = Order(rules, start=rules.blank().with_answer("idea", words))
    return [evaluate(rules, order.character(seed).character) for seed in seeds]


@pytest.mark.parametrize(
    ("game", "words", "skill"),
    [
        ("stargate", "a medic who hates guns", "Firearms"),
        ("stargate", "marine who never shoots", "Firearms"),
        ("dcs", "soldier with no guns", "Shooting"),
        ("dcs", "sailor afraid of water", "Swimming"),
        ("exemplar", "soldier who hates guns", "Gun"),
        ("exemplar", "gangster who hates swords", "Sword"),
        ("dark-conspiracy", "cop without a gun", "Pistol"),
    ],
)
def test_a_refused_skill_is_not_among_the_best(game, words, skill):
    for each in made(game, words):
        assert not [best for best in best_skills(each)[:3] if skill in best.name]


def test_a_traveller_who_hates_guns_buys_none():
    for each in made("traveller", "soldier who hates guns"):
        bought = [each.rules.pack.equipment[key] for key in each.character.answers.get("kit", {})]
        assert not [gear for gear in bought if gear.skill in ("gun-combat", "heavy-weapons")]


@pytest.mark.parametrize(
    ("game", "words", "chief"),
    [
        ("stargate", "a medic who hates guns", "First Aid"),
        ("stargate", "medic with a gun", "First Aid"),
        ("dcs", "sniper", "Shooting"),
        ("exemplar", "pilot", "Pilot"),
    ],
)
def test_a_cards_chief_skill_is_its_best(game, words, chief):
    for each in made(game, words):
        best = best_skills(each)
        assert any(one.name.startswith(chief) and one.shown == best[0].shown for one in best)


@pytest.mark.parametrize(
    ("game", "words", "free"),
    [("dcs", "thief", ("Endurance", "English")), ("exemplar", "thief", ("English (",))],
)
def test_best_skills_leave_out_what_was_not_bought(game, words, free):
    for each in made(game, words):
        names = [best.name for best in best_skills(each)]
        assert len(names) >= 5
        assert not [name for name in names if name.startswith(free)]
        assert best_skills(evaluate(each.rules, each.rules.blank())) == []
