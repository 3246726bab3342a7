"""Rolls, wounds and character points at the table."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from rollsheet import BadInput, evaluate, load_rules, roll
from rollsheet.campaign.opening import Opened
from rollsheet.conformance.play import chance_by_brute_force
from rollsheet.core.character import Entry
from rollsheet.core.checks import rolled
from rollsheet.core.play import Hit
from rollsheet.core.throws import fair
from rollsheet.editor import playing, rolls, trading
from rollsheet.editor.editor import Editor

WILD = {"wild-die": True}
SKILLS = {"firearms": "1D", "pistol": "1D", "dodge": "2D", "run": "2D", "swim": "1D"}
SKILLS |= {"m-16": "1D", "scuba diving": "1D"}
RELEASED = Path(__file__).parents[2] / "corpus" / "format-1" / "packs" / "four-attribute-d6.toml"


def opened(made):
    return Opened(Path("hero.toml"), b"", made.character, made.sheet, made)


@pytest.fixture
def hero(build):
    """Muscle 3D+1, Flex 3D and Savvy 2D+2, with Firearms 4D, Pistol 5D and Dodge 6D."""

    def make(*ledger, options=None):
        gear = {"pistol": 1, "p90": 1, "combat-knife": 1}
        made = build(
            *("3D+1", "3D", "2D+2"), skills=SKILLS, equipment=gear, ledger=ledger, options=options
        )
        assert made.sheet.state == "legal"
        return opened(made)

    return make


def after(someone, *commands):
    return Editor().attempt(someone, *commands).after


def hurt(someone, *amounts):
    return after(someone, *(playing.Hurt(str(each)) for each in amounts))


def throw(someone, trait, dice, **how):
    return rolls.throw(someone, rolls.ready(someone, trait, **how), dice)[0]


def follow(outcome, key, dice=""):
    return rolled(outcome.sequels[key].roll, dice, False)


def test_four_dice_reach_fifteen_and_a_wound_or_a_second_action_takes_one(hero):
    def chance(someone, **choices):
        return rolls.ready(someone, "Firearms", "", "moderate", "", choices).check.chance

    assert chance(hero()) == Fraction(575, 1296)
    assert chance(hurt(hero(), 4)) == chance(hero(), actions="2") == Fraction(5, 54)


@pytest.mark.parametrize(
    ("trait", "needs"),
    [
        *(("Savvy", "2D+2"), ("Physics", "2D+2"), ("Pistol", "5D"), ("Zat", "4D")),
        *(("Knife", "3D"), ("Dodge", "6D"), ("+Acrobatics", "1D")),
    ],
)
def test_a_trait_is_rolled_at_its_rating_or_else_at_its_parents(hero, trait, needs):
    check = rolls.ready(hero(), trait).check
    assert (check.needs, check.chance) == (needs, None)


def test_move_is_not_rolled(hero):
    with pytest.raises(BadInput, match="no die code"):
        rolls.ready(hero(), "Move")


def test_a_total_adds_pips_and_the_modifier_and_a_tie_succeeds(hero):
    outcome = throw(hero(), "Savvy", "3 4", difficulty="10", modifier="1")
    assert (outcome.total, outcome.success) == (10, True)
    assert throw(hero(), "Savvy", "7", difficulty="10").success is False


def test_with_every_die_lost_the_pips_stand_alone(hero):
    check = rolls.ready(hurt(hero(), 0, 4, 4), "Savvy", difficulty="2").check
    assert (check.needs, check.chance, check.roll(fair()).total) == ("0D+2, for 2 or more", 1, 2)


@pytest.mark.parametrize(
    ("band", "number"), [("point-blank", 5), ("short", 10), ("medium", 15), ("long", 20)]
)
def test_range_sets_the_difficulty(hero, band, number):
    made = rolls.ready(hero(), weapon="pistol", choices={"range": band})
    assert made.check.needs == f"5D, for {number} or more"
    assert made.variations["range"].options["medium"] == "Medium (to 30 m)"


def test_a_weapon_takes_its_specialization_if_held_and_a_blow_adds_muscle(hero):
    wounded = hurt(hero(), 4)
    assert rolls.ready(wounded, weapon="p90").task.name == "Firearms"
    assert rolls.ready(wounded, weapon="pistol").task.name == "Pistol"
    stab = throw(wounded, "", "6 6", weapon="combat-knife", difficulty="easy")
    assert follow(stab, "damage", "1 2 3 4").hit.amount == 11


def test_a_wild_six_adds_and_rolls_again(hero):
    wild = hero(options=WILD)
    assert throw(wild, "Flex", "6 2 6 6 1").total == 21
    assert not throw(wild, "Flex", "1 1 6 1").sequels
    with pytest.raises(BadInput, match="1 more"):
        throw(wild, "Flex", "2 2 6")
    check = rolls.ready(wild, "Flex", difficulty="20").check
    least, most = chance_by_brute_force(check.roll)
    assert 0 < least <= check.chance <= most < least + 0.0001


def test_a_first_wild_one_is_the_supervisors_to_rule_on(hero):
    outcome = throw(hero(options=WILD), "Firearms", "5 6 3 1", difficulty="moderate")
    assert (outcome.total, outcome.success) == (15, True)
    trouble, dropped = follow(outcome, "complication"), follow(outcome, "drop")
    assert (trouble.total, trouble.success, trouble.sequels) == (15, True, {})
    assert "complication" in trouble.words
    assert (dropped.total, dropped.success, dropped.sequels) == (8, False, {})
    assert not throw(hero(), "Firearms", "5 6 3 1").sequels


@pytest.mark.parametrize(
    ("trait", "choices", "points", "most"),
    [
        *(("Firearms", {}, 9, 2), ("Zat", {}, 9, 2), ("Pistol", {}, 9, 5), ("Dodge", {}, 9, 5)),
        *(("Muscle", {}, 9, 2), ("Muscle", {"for": "resist"}, 9, 5), ("Dodge", {}, 1, 1)),
        ("Dodge", {}, 0, 0),
    ],
)
def test_a_roll_takes_only_so_many_points(hero, trait, choices, points, most):
    outcome, spent = throw(hero(Entry("award", amount=points)), trait, "", choices=choices), 0
    while "point" in outcome.sequels:
        outcome, spent = follow(outcome, "point"), spent + 1
    assert spent == most


def test_a_points_die_rolls_again_on_a_six(hero):
    missed = throw(hero(Entry("award", amount=1)), "Flex", "1 2 3", difficulty="10")
    assert "50%" in missed.sequels["point"].label
    saved = follow(missed, "point", "6 2")
    assert (saved.total, saved.success) == (14, True)


@pytest.mark.parametrize(("kind", "can_buy"), [("night", True), ("award", False)])
def test_a_point_spent_is_gone_and_neither_opens_nor_ends_a_break(hero, kind, can_buy):
    before = hero(Entry(kind, amount=5))
    spent = after(before, playing.Spend(throw(before, "Flex", "").sequels["point"].entry))
    assert [spent.sheet.stat(key).value for key in ("character_points", "experience")] == [4, 5]
    assert (not spent.now.quote("firearms").barred) == can_buy
    with pytest.raises(BadInput, match="with 4 in hand"):
        after(spent, playing.Spend(Entry("spend", amount=5)))


def test_spending_is_not_listed_among_the_things_to_earn(cli):
    assert list(load_rules("stargate").game.advancement.listed) == ["night", "award", "lull"]
    assert "buys one more die" not in cli("rules stargate").stdout


@pytest.mark.parametrize(
    ("amounts", "state", "left"),
    [
        *(([0], "stunned", 5), ([3], "stunned", 5), ([3, 3], "stunned", 5)),
        *(([4], "wounded", 4), ([8], "wounded", 4), ([8, 4], "wounded twice", 3)),
        *(([9], "incapacitated", 2), ([12], "incapacitated", 2), ([4] * 3, "incapacitated", 2)),
        *(([13], "mortally wounded", 1), ([15], "mortally wounded", 1), ([16], "dead", 0)),
        *(([4] * 4, "mortally wounded", 1), ([9, 4], "mortally wounded", 1)),
        *(([4, 9], "incapacitated", 2), ([13, 4], "dead", 0), ([16, 0, 20], "dead", 0)),
    ],
)
def test_each_wound_at_its_boundaries(hero, amounts, state, left):
    sheet = hurt(hero(), *amounts).sheet
    assert [each.lower() for each in sheet.conditions] == [state]
    assert sheet.tracks[0][:3] == ("Health", left, 5)


def test_a_stun_lasts_to_the_end_of_the_next_round_and_adds_to_wounds(hero):
    someone, needs = hurt(hero(), 4, 4, 2), []
    for _ in range(3):
        needs.append(rolls.ready(someone, "Dodge").check.needs)
        someone = after(someone, playing.EndRound())
    assert needs == ["3D", "3D", "4D"]


def test_the_incapacitated_cannot_act_until_healed(hero):
    down = hurt(hero(), 9)
    with pytest.raises(BadInput, match="incapacitated, and cannot act"):
        rolls.ready(down, "Dodge")
    assert rolls.ready(after(down, playing.Heal("2")), "Dodge").check.needs == "5D"


def test_muscle_and_the_best_armour_carried_resist_damage_whatever_the_wounds(hero):
    armour = [Entry("trade", trait=name, amount=1) for name in ("Kevlar vest", "Kevlar helmet")]
    someone = hurt(hero(*armour), 4)

    def through(someone, damage):
        return someone.play().resist(Hit(damage), lambda dice: (3,) * dice.number)[0].amount

    assert [through(someone, damage) for damage in (20, 13, 12)] == [7, 0, -1]
    assert through(after(someone, playing.PutDown("Kevlar vest")), 20) == 9


def test_initiative_is_savvy_less_wounds(hero):
    assert [each.play().initiative().needs for each in (hero(), hurt(hero(), 4))] == [
        "2D+2",
        "1D+2",
    ]


def test_gear_bought_or_found_works_like_the_rest(hero):
    loot = trading.Gain("Axe", figures={"skill": "Melee", "damage": "muscle + 2D"})
    someone = after(hero(), trading.Cash("1000"), trading.Gain("M-16"), loot)
    assert someone.sheet.stat("money").value == 100
    assert rolls.ready(someone, weapon="M-16").task.name == "M-16"
    assert rolls.ready(someone, weapon="Axe").task.name == "Melee"
    assert someone.play().damage(someone.play().equipment.find("Axe").item).needs == "5D+1"


def test_age_and_rank_reach_the_summary():
    made = roll("stargate", seed=1, settings={"template": "marine", "age": 30})
    ledger = (Entry("age", amount=2), Entry("rank", trait="Sergeant"))
    sheet = evaluate(made.rules, replace(made.character, ledger=ledger)).sheet
    assert sheet.summary.startswith("Sergeant, Marine, Human, age 32;")
    assert sheet.stat("age").explained == "Age 32 = 30 (chosen) + 2 (in play)"


def test_a_table_can_replace_the_figures_of_play(homebrew):
    packs = homebrew(
        'remove = ["difficulties.easy"]\nwounds.wounded = 2\nrolls.initiative = "flex"'
    )
    someone = opened(
        roll(load_rules("stargate", packs=packs), seed=1, settings={"template": "marine"})
    )
    assert hurt(someone, 2).play().level == 1
    assert someone.play().initiative().needs == someone.sheet.stat("Flex").shown
    assert "short" not in rolls.ready(someone, weapon="m-16").variations["range"].options


def test_a_pack_that_names_no_attributes_for_play_still_plays():
    rules = load_rules("stargate", packs=[RELEASED])
    someone = opened(roll(rules, seed=1, settings={"template": "sexton"}))
    check = rolls.ready(someone, "Dive", difficulty="very-easy").check
    assert (check.needs, check.chance) == ("1D+2, for 5 or more", Fraction(2, 3))
    assert someone.play().initiative() is None
    hit, words = someone.play().resist(Hit(7), fair())
    assert (hit.amount, "set resist under [rolls]" in words) == (7, True)
