"""Tasks, wounds, load and gear at the table. The chances are counted by hand over 36 rolls."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from rollsheet import evaluate, load_rules, roll
from rollsheet.campaign.opening import Opened
from rollsheet.core.character import Entry
from rollsheet.core.checks import rolled
from rollsheet.core.errors import BadInput
from rollsheet.core.play import Hit
from rollsheet.core.throws import fair
from rollsheet.editor.editor import Editor
from rollsheet.editor.playing import Heal, Hurt, LifeEvent, PutDown
from rollsheet.editor.rolls import ready, throw
from rollsheet.editor.trading import Gain
from rollsheet.games.traveller.stat_block import stat_block
from rollsheet.games.traveller.tables import read_upp

RULES = load_rules("traveller")


def opened(made):
    return Opened(Path("hero.toml"), b"", made.character, made.sheet, made)


def hero(upp="798777", rules=RULES, **given):
    given = {"characteristics": read_upp(upp), "skills": {"pilot": 2}, **given}
    answers = {"origin": "existing", **{f"existing.{key}": each for key, each in given.items()}}
    return opened(evaluate(rules, replace(rules.blank(), answers=answers)))


def after(who, *commands):
    return Editor().attempt(who, *commands).after


def chance(who, trait, helped="", **more):
    return ready(who, trait, choices={"with": helped}, **more).check.chance


def scores(who):
    return [track.now for track in who.sheet.tracks]


@pytest.mark.parametrize(
    ("trait", "helped", "expected"),
    [
        ("Pilot", "", Fraction(13, 18)),
        ("Pilot", "Dex", Fraction(5, 6)),
        ("Medical", "", Fraction(1, 12)),
        ("Dexterity", "", Fraction(7, 12)),
    ],
)
def test_a_task_is_2d6_for_8_or_more(trait, helped, expected):
    assert chance(hero(), trait, helped) == expected


def test_difficulties_are_dms_and_a_number_is_the_total_to_reach():
    ways = [chance(hero(), "Pilot", difficulty=d) * 36 for d in hero().play().difficulties()]
    assert ways == [36, 36, 33, 26, 15, 6, 1]
    assert chance(hero(), "Pilot", difficulty="12", modifier="1") == Fraction(10, 36)
    with pytest.raises(BadInput, match="give a DM as the modifier"):
        chance(hero(), "Pilot", difficulty="-2")


@pytest.mark.parametrize(("level", "ways"), [(0, 3), (1, 6), (3, 15), (5, 15)])
def test_jack_of_all_trades_lessens_the_unskilled_dm_to_nothing(level, ways):
    assert chance(hero(skills={"jack-of-all-trades": level}), "Medical") == Fraction(ways, 36)


@pytest.mark.parametrize(
    ("dice", "success", "words"),
    [
        ("2 3", False, "Effect -1"),
        ("3 3", True, "Effect +0"),
        ("5 6", True, "Effect +5"),
        ("6 6", True, "Effect +6, exceptional"),
    ],
)
def test_the_effect_is_the_total_less_8(dice, success, words):
    outcome, _ = throw(hero(), ready(hero(), "Pilot"), dice)
    assert (outcome.success, outcome.words) == (success, words)


def test_a_wound_lowers_the_modifier_and_not_the_upp():
    who = after(hero(), Hurt("9"))
    assert (scores(who), who.sheet.stat("upp").value) == ([7, 8, 0], "798777")
    check = ready(who, "Pilot", choices={"with": "Dex"}).check
    assert (check.chance, check.reasons[1]) == (Fraction(13, 18), "Dexterity 8 of 9: +0")
    assert [each.play().initiative().needs for each in (hero(), who)] == ["2D6+1", "2D6"]


@pytest.mark.parametrize(
    ("wounds", "left", "conditions"),
    [
        ([("3", "Str")], [7, 9, 5], []),
        ([("10", "Str")], [5, 9, 0], []),
        ([("1", ""), ("2", "Str")], [5, 9, 7], []),
        ([("1", ""), ("9", "Str")], [0, 9, 5], []),
        ([("1", ""), ("1", "Str"), ("1", "Dex")], [6, 8, 7], ["Seriously wounded"]),
        ([("16", "")], [7, 1, 0], []),
        ([("17", "")], [7, 0, 0], ["Unconscious"]),
        ([("23", "")], [1, 0, 0], ["Seriously wounded", "Unconscious"]),
        ([("24", "")], [0, 0, 0], ["Dead"]),
        ([("999", "")], [0, 0, 0], ["Dead"]),
    ],
)
def test_where_wounds_fall_and_what_they_bring(wounds, left, conditions):
    who = after(hero(), *[Hurt(*wound) for wound in wounds])
    assert (scores(who), list(who.sheet.conditions)) == (left, conditions)


def test_healing_restores_the_lowest_score_or_the_one_named():
    who = after(hero(), Hurt("12"))
    assert scores(after(who, Heal("3"))) == [7, 5, 3]
    assert scores(after(who, Heal("9", "Dex"))) == [7, 9, 0]
    assert not after(who, Heal("all")).character.play


def test_a_draft_without_characteristics_cannot_be_hurt():
    with pytest.raises(BadInput, match="Strength has not been rolled"):
        after(opened(evaluate(RULES, RULES.blank())), Hurt("1"))


@pytest.mark.parametrize(
    ("blades", "state", "ways"),
    [
        (4, "", 26),
        (5, "Medium load", 21),
        (8, "Medium load", 21),
        (9, "Heavy load", 15),
        (12, "Heavy load", 15),
        (13, "Overloaded", 15),
    ],
)
def test_load_goes_by_strength(blades, state, ways):
    who = hero("198777", equipment=f"Blade x{blades}")
    assert who.play().load() == (500 * blades, 2_000, state)
    assert (list(who.sheet.conditions), chance(who, "Pilot") * 36) == ([state] * bool(state), ways)
    assert not after(who, PutDown(who.sheet.listed("Equipment")[0].name)).sheet.conditions


def test_damage_is_dice_plus_effect_less_the_best_armour():
    who = hero(skills={"Gun Combat (Slug)": 2}, equipment="Pistol\nFlak Vest\nPadded Jacket")
    attack, _ = throw(who, ready(who, weapon="Pistol"), "4 5")
    damage = rolled(attack.sequels["damage"].roll, "1 6", True)
    assert damage.working == [("2D6", 7), ("Pistol", 2), ("effect", 3)]
    assert [who.play().resist(h, fair(Random(1)))[0].amount for h in (damage.hit, Hit(3))] == [8, 0]


def test_every_weapon_among_the_benefits_can_be_rolled_when_bought():
    for name in ("Blade", "Cutlass", "Sword", "Bow", "Pistol", "Rifle"):
        who = after(hero(credits=1_000), Gain(name))
        assert who.sheet.stat("credits").value == 1_000 - RULES.pack.gear_called(name).price
        assert ready(who, weapon=name).check.chance == Fraction(1, 12)


def test_a_pack_can_replace_the_figures_and_remove_a_weapons_skill(tmp_path):
    (path := tmp_path / "ours.toml").write_text(
        'extends = "traveller"\nremove = ["skills.bow-combat", "loads", "difficulties"]\n'
        "[tasks]\ntarget = 7\n"
    )
    who = hero("198777", load_rules("traveller", packs=[path]), equipment="Bow x9")
    assert chance(who, "Pilot") == Fraction(5, 6)
    assert ready(who, weapon="Bow").check.needs == "2D6"


def test_age_and_rank_in_play_reach_the_summary_and_the_stat_block():
    made = roll(RULES, seed=1, settings={"career": "navy", "terms": 2})
    sheet = after(opened(made), LifeEvent("age", "3"), LifeEvent("rank", "Commodore")).sheet
    assert sheet.summary == "Commodore (Navy), age 29, 2 terms"
    assert "Age 29\nNavy (2 terms)  Rank: Commodore" in stat_block(sheet)
    assert (
        after(hero(age=40), LifeEvent("age", "1"), LifeEvent("rank", "Sir")).sheet.summary
        == "Sir, age 41"
    )
    ageless = replace(hero().character, ledger=(Entry("age", amount=1),))
    assert "no age" in evaluate(RULES, ageless).sheet.problems[0].message
