from dataclasses import replace
from random import Random

import pytest

from rollsheet import evaluate, load_rules
from rollsheet.core.character import Entry
from rollsheet.core.evaluate import generate
from rollsheet.core.game import Brief
from rollsheet.core.order import Measure, Requirement

MOVES = [
    (
        "agility/athletics",
        "swimming",
        'skills.athletics.attribute = "strength"',
        "Strength/Athletics",
    ),
    (
        "leadership/control",
        "bluff",
        'skills.leadership-control.attribute = "charm"',
        "Charm/Control",
    ),
    (
        "will/pain-resistance",
        "impact",
        'remove = ["attributes.will"]\nskills.pain-resistance.attribute = "toughness"',
        "Toughness/Pain Resistance",
    ),
]


def levels(made):
    return {stat.key: stat.bought for stat in made.sheet.skills}


@pytest.mark.parametrize(("skill", "subskill", "toml", "path"), MOVES)
def test_levels_and_purchases_follow_a_skill_to_its_new_attribute(
    homebrew, skill, subskill, toml, path
):
    rules = load_rules("exemplar", packs=homebrew(toml))
    ratings = {skill: 2, f"{skill}/{subskill}": 1, f"{skill}/{subskill}/Mine": 1}
    ledger = (Entry("buy", trait=skill, price=3), Entry("bonus", trait=skill, amount=1))
    made = evaluate(rules, replace(rules.blank(), answers={"ratings": ratings}, ledger=ledger))
    under = f"{path}/{subskill.title()}"
    assert levels(made) == {path: 3, under: 1, f"{under}/Mine": 1}
    assert (made.sheet.problems, made.sheet.approvals) == ([], [])
    assert made.quote(path).now == "+3"


@pytest.mark.parametrize(("skill", "subskill", "toml", "path"), MOVES)
def test_a_moved_skill_can_still_be_built_on(homebrew, skill, subskill, toml, path):
    rules = load_rules("exemplar", packs=homebrew(toml))
    begun = rules.blank().with_answer("ratings", {skill: 1, f"{skill}/{subskill}": 1})
    # +5 is cheapest as +2 in the attribute and +3 in the skill, or as +1 and +4.
    order = [Requirement(Measure(path, "skill"), ">=", 5)]
    finished = generate(begun, Brief(rules, Random(1), begun.answers, {}, order)).character
    made = evaluate(rules, finished)
    assert levels(made)[path] >= 3
    assert (made.sheet.problems, made.sheet.approvals) == ([], [])


def test_a_skill_of_ones_own_may_share_a_listed_name(build):
    assert levels(build({"will/Stealth": 1})) == {"Will/Stealth": 1}


def test_kit_is_the_same_thing_after_its_skill_moves(build, line, homebrew):
    before = build(line("agility/melee-attack/sword/katana", 1, 1, 1))
    rules = load_rules("exemplar", packs=homebrew('skills.melee-attack.attribute = "strength"'))
    [(_, [katana])] = evaluate(rules, before.character).sheet.listings
    assert [katana] == before.sheet.listings[0].items
