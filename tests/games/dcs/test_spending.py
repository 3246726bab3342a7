"""Where aptitudes start, and spending the rest of one pool."""

import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import rollsheet
from rollsheet.campaign.accepted import inputs_digest
from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.editor.building import Finish, Step, Write
from rollsheet.editor.editor import Editor
from rollsheet.referee.orders import Order

RELEASED = Path(__file__).parents[2] / "corpus/format-2"
SEEDS = range(5)
FIRST_LEVEL = 5
BURGLAR = {"idea": "rogue", "concept": "Cat burglar", "background": "underworld"}


@pytest.fixture
def begin(tmp_path):
    def begin(answers, **options):
        rules = rollsheet.load_rules("dcs", options)
        made = rollsheet.evaluate(rules, replace(rules.blank(), answers=answers))
        return open_character(rollsheet.save(made, tmp_path))

    return begin


def aptitudes(opened):
    return [stat.value for stat in opened.sheet.attributes]


def spend(opened, key, seed):
    """The question once the rest is spent, which must have changed no other answer."""
    after = Editor().do(opened, Finish(only=key, rng=Random(seed))).after
    assert after.character.with_answer(key, None).answers == (
        opened.character.with_answer(key, None).answers
    )
    assert after.sheet.problems == []
    return after.now.question(key)


@pytest.mark.parametrize(
    ("tone", "scores"), [("average", [10, 10, 10]), ("good", [12, 12, 11]), ("superb", [15] * 3)]
)
def test_aptitudes_start_evenly_shared(begin, tone, scores):
    opened = begin({}, tone=tone)
    assert aptitudes(opened) == scores
    assert not opened.now.question("aptitudes").open


def test_a_step_moves_one_aptitude_alone(begin):
    lowered = Editor().do(begin({}), Step("aptitudes", "social", -3)).after
    assert (aptitudes(lowered), lowered.now.question("aptitudes").budget.left) == ([10, 10, 7], 3)


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("dcs-untouched", [1, 1, 1]),
        ("dcs-half-shared", [1, 12, 1]),
        ("dcs-lopsided", [20, 9, 1]),
        ("dcs-fourth-at-one", [13, 13, 13, 1]),
    ],
)
def test_an_aptitude_that_a_released_file_left_out_is_still_1(tmp_path, name, scores):
    path = shutil.copytree(RELEASED, tmp_path / "table") / f"{name}.toml"
    before = open_character(path)
    assert before.accepted.inputs == inputs_digest(before.character)
    Editor().do(before, Write("notes", "Saved again"))
    for opened in (before, open_character(path)):
        assert (aptitudes(opened), opened.changes, opened.sheet.problems) == (scores, (), [])
        table = Campaign(path.parent).table
        assert not any("aptitudes" in each for each in table.departures(opened.character))


def test_there_are_no_periods_until_a_life_is_chosen(begin):
    assert not any(each.key.startswith("period.") for each in begin({}).now.questions)
    assert begin({"background": "own"}).now.question("period.own.1.months").open


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("key", "chosen", "expected"),
    [
        ("abilities.physical", {"cooking": 2}, {"lockpicking", "stealth", "climbing"}),
        ("abilities.mental", {"wits/Safes": 3}, {"appraisal", "observation", "writing"}),
        ("abilities.social", {}, {"streetwise", "lying"}),
    ],
)
def test_the_rest_of_a_pool_goes_on_the_idea(begin, seed, key, chosen, expected):
    question = spend(begin({**BURGLAR, key: chosen}), key, seed)
    assert question.answer.items() >= chosen.items()
    assert question.answer.keys() >= expected
    assert 0 <= question.budget.left < FIRST_LEVEL


@pytest.mark.parametrize("seed", SEEDS)
def test_the_rest_of_a_pool_is_spent_with_no_idea(begin, seed):
    opened = begin({"background": "hospital", "age": 50, "aptitudes": {"mental": 14, "social": 6}})
    assert 0 <= spend(opened, "abilities.mental", seed).budget.left < FIRST_LEVEL


@pytest.mark.parametrize("seed", SEEDS)
def test_the_rest_of_the_aspects_go_on_the_idea(begin, seed):
    question = spend(begin({**BURGLAR, "aspects": {"squeamish": 1}}, tone="good"), "aspects", seed)
    assert question.answer["squeamish"] == 1
    assert question.budget.left == 0
    assert question.answer.keys() & {
        "cat-footed",
        "sharp-eyes",
        "honest-face",
        "score-bonus/Lockpicking",
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_free_aptitude_points_do_not_go_back_where_they_came_from(begin, seed):
    opened = begin({**BURGLAR, "aptitudes": {"physical": 8, "mental": 8, "social": 11}})
    question = spend(opened, "aptitudes", seed)
    assert (question.answer["physical"], question.budget.left) == (8, 0)


def test_free_months_go_mostly_where_the_ideas_abilities_are(begin):
    key = "period.own.2.months"
    opened = begin({"idea": "surgeon", "background": "own", key: {"social/practice": 1}})
    question = spend(opened, key, 0)
    months = dict.fromkeys(("physical", "mental", "social"), 0)
    for row, number in question.answer.items():
        months[row.partition("/")[0]] += number
    assert (question.answer["social/practice"], question.budget.left) == (1, 0)
    assert months["mental"] > months["physical"] > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pool_is_spent_as_it_stands_when_the_other_allocations_are_settled(begin, seed):
    now = begin({**BURGLAR, "background": "own", "period.own.1.months": {"physical/work": 9}}).now
    order = Order(now.rules, start=now.character)
    order.settled = {each.key for each in now.questions} - {"abilities.physical"}
    bought = order.character(seed).character.answers["abilities.physical"]
    after = now.of(now.character.with_answer("abilities.physical", bought))
    assert 0 <= after.question("abilities.physical").budget.left < FIRST_LEVEL
