"""Advancement, with the rule text's worked examples."""

from fractions import Fraction

import pytest

from rollsheet import as_dict, evaluate, load_rules
from rollsheet.core.character import Entry
from rollsheet.core.errors import Refusal
from rollsheet.editor import changes

LULL = Entry("lull")
FIFTEEN = (5, 5, 4)
"""With the pip of 3D+1."""


def night(points=100):
    return Entry("night", amount=points)


def adjust(trait, pips):
    return Entry("adjust", trait=trait, amount=pips, reason="set-up")


def then(made, *entries):
    for entry in entries:
        made = evaluate(made.rules, changes.enter(made, entry))
    return made


def buy(made, trait, *dice):
    return evaluate(made.rules, changes.buy(made, made.quote(trait), dice))


def rating(made, path):
    sheet = as_dict(made.sheet)
    return (sheet["attributes"] | sheet["skills"])[path]


def points(made):
    return made.sheet.stat("character_points").value


@pytest.fixture
def flex_3d(build):
    return lambda *ledger, **more: build("3D", "3D", "3D", ledger=ledger, **more)


def test_three_skills_for_seven_points(build):
    ledger = [adjust("dodge", 4), adjust("firearms", 2), night(7)]
    made = build("2D", "2D", "5D", ledger=ledger)
    for skill, price, after in [
        ("Muscle/Swim", 2, "2D+1"),
        ("Flex/Dodge", 3, "3D+2"),
        ("Flex/Firearms", 2, "3D"),
    ]:
        assert made.quote(skill).price == price
        made = buy(made, skill)
        assert rating(made, skill) == after
    assert points(made) == 0


def test_sharpshooting_is_priced_from_firearms_and_does_not_follow_it(flex_3d):
    made = flex_3d(adjust("firearms", 2), adjust("firearms/sharpshooting", 4), night())
    offer = made.quote("Firearms/Sharpshooting")
    assert (offer.now, offer.then, offer.price) == ("5D", "5D+1", 2)
    made = buy(made, "firearms")
    assert rating(made, "Flex/Firearms") == "4D"
    assert rating(made, "Flex/Firearms/Sharpshooting") == "5D"


def test_acrobatics_costs_twice_dodge_and_never_changes_dodges_price(flex_3d):
    made = flex_3d(night(), skills={"dodge": "2D", "acrobatics": "1D"})
    assert made.quote("dodge/acrobatics")[2:5] == ("2D", "2D+1", 10)
    assert made.quote("dodge").price == 5


@pytest.mark.parametrize(("cost", "price"), [("full", 4), ("half", 2)])
def test_learning_persuasion_and_then_bargain(build, cost, price):
    made = build("2D", "2D+1", "4D+2", ledger=[night()], options={"new-skill-cost": cost})
    made = buy(made, "persuasion")
    assert (rating(made, "Savvy/Persuasion"), points(made)) == ("5D", 100 - price)
    assert made.quote("persuasion").price == 5
    made = buy(made, "persuasion/bargain")
    assert (rating(made, "Savvy/Persuasion/Bargain"), points(made)) == ("5D+1", 97 - price)


def test_learning_heavy_weapons_for_two_points_and_no_further(flex_3d):
    made = buy(flex_3d(adjust("firearms", 7), night()), "firearms/+heavy weapons")
    assert (rating(made, "Flex/Firearms/+Heavy Weapons"), points(made)) == ("1D", 98)
    with pytest.raises(Refusal, match="one step in this break"):
        buy(made, "firearms/+heavy weapons")
    assert then(made, night()).quote("firearms/+heavy weapons")[3:6] == ("1D+1", 10, "")


def test_a_plus_skill_does_not_count_towards_the_threshold(flex_3d):
    made = flex_3d(adjust("firearms", 5), adjust("firearms/+staff-beam", 6), night())
    assert made.quote("firearms/+heavy-weapons").barred == "needs Firearms 2D over Flex"


def test_flex_carries_skills_and_specializations_but_not_plus_skills(flex_3d):
    set_up = [adjust("firearms", 7), adjust("firearms/sharpshooting", 1)]
    made = flex_3d(*set_up, adjust("firearms/+heavy-weapons", 3), night())
    made = buy(made, "flex", FIFTEEN, (6, 6, 6, 6, 6))
    assert (rating(made, "Flex"), points(made)) == ("3D+1", 70)
    assert as_dict(made.sheet)["skills"] == {
        "Flex/Firearms": "5D+2",
        "Flex/Firearms/Sharpshooting": "6D",
        "Flex/Firearms/+Heavy Weapons": "1D",
    }
    assert not made.quote("firearms").barred


@pytest.mark.parametrize(
    ("reading", "last_die", "flex", "left"),
    [
        ("rule", 2, "3D", 85),
        ("rule", 3, "3D+1", 70),
        ("rule", 4, "3D+1", 70),
        ("example", 2, "3D+1", 70),
        ("example", 3, "3D+1", 70),
        ("example", 4, "3D", 85),
    ],
)
def test_fifteen_against_the_supervisors_roll(flex_3d, reading, last_die, flex, left):
    made = flex_3d(night(), options={"attribute-roll": reading})
    made = buy(made, "flex", FIFTEEN, (3, 3, 3, 3, last_die))
    assert (rating(made, "Flex"), points(made)) == (flex, left)
    assert made.character.ledger[-1].price == 30
    assert made.sheet.ledger[-1].price == 100 - left
    assert "one step" in made.quote("flex").barred


def test_a_two_and_a_six_on_two_dice_and_a_pip_make_nine(build):
    made = buy(build("2D", "2D", "5D", ledger=[night()]), "flex", (2, 6), (2, 2, 2, 2, 2))
    assert made.sheet.ledger[-1].text == "Flex 2D to 2D+1 (rolled 9 against 10)"


def test_the_pips_of_a_species_maximum_count_in_the_supervisors_roll(build):
    made = build(template="jaffa-warrior", ledger=[night()])
    assert rating(buy(made, "savvy", (2, 1), (1, 1, 1, 1)), "Savvy") == "2D+2"
    assert rating(buy(made, "savvy", (2, 2), (1, 1, 1, 1)), "Savvy") == "2D+1"


def test_the_chance_of_raising_flex(flex_3d):
    def chance(reading):
        made = flex_3d(night(), options={"attribute-roll": reading})
        advice = made.rules.game.advancement.advise(made.draft, made.quote("flex"))
        assert "15 of the 30" in advice.text
        return advice.chances[0][1]

    assert chance("rule") == Fraction(84853, 93312)
    assert round(100 * chance("example")) == 13


def test_a_later_house_rule_does_not_rewrite_the_ledger(build):
    made = build(template="sniper", ledger=[night()])
    made = buy(buy(made, "muscle", (1, 1), (6, 6, 6, 6, 6)), "swim")
    later = load_rules("stargate", {"attribute-roll": "example", "new-skill-cost": "half"})
    assert as_dict(evaluate(later, made.character).sheet) == as_dict(made.sheet)


def test_move_costs_its_present_value_and_stops_at_twelve(flex_3d):
    made = buy(flex_3d(night()), "Move")
    assert (made.sheet.stat("move").value, points(made)) == (11, 90)
    made = then(buy(then(made, night(0)), "move"), night(0))
    assert (made.sheet.stat("move").value, points(made)) == (12, 79)
    assert made.quote("move").barred == "Example Move is at most 12"


def test_an_attribute_stops_at_the_species_maximum(build):
    made = build("5D", "2D", "2D", species="human", ledger=[night()])
    assert made.quote("muscle").barred == "Human Muscle is at most 5D"


def test_only_a_game_night_opens_a_break(flex_3d):
    made = flex_3d(Entry("award", amount=20))
    with pytest.raises(Refusal, match="between games"):
        buy(made, "swim")
    made = then(buy(then(made, night(0)), "swim"), Entry("award", amount=5))
    assert "one step" in made.quote("swim").barred
    assert not made.quote("run").barred


def test_a_lull_allows_one_step_for_skills_only(flex_3d):
    made = then(buy(flex_3d(night(), skills={"dodge": "2D"}), "dodge"), LULL)
    for trait in ("flex", "move", "dodge/+acrobatics", "dodge/energy-blasts"):
        assert made.quote(trait).barred == "a lull allows skills only"
    made = buy(made, "dodge")
    assert rating(made, "Flex/Dodge") == "5D+2"
    assert "one step in this lull" in made.quote("dodge").barred


def test_an_overspend_and_a_negative_award_are_refused(flex_3d):
    with pytest.raises(Refusal, match="costs 3 character points, with 2 in hand"):
        buy(flex_3d(night(2)), "swim")
    with pytest.raises(Refusal, match="cannot take points away"):
        then(flex_3d(night(2)), Entry("award", amount=-1))


def test_steps_are_priced_in_the_order_bought(flex_3d):
    made = flex_3d(adjust("swim", 5), night())
    assert made.quote("swim/scuba-diving").price == 2
    assert buy(made, "swim").quote("swim/scuba-diving").price == 3


def test_a_new_name_is_learnt_only_when_bought(flex_3d):
    made = flex_3d(night())
    before = len(made.offers())
    assert "approval" in made.quote("Firearms/Uzi").note
    assert len(made.offers()) == before
    made = buy(made, "Firearms/Uzi")
    assert as_dict(made.sheet)["skills"] == {"Flex/Firearms": "3D", "Flex/Firearms/Uzi": "3D+1"}
    assert "one step" in made.quote("flex/firearms/UZI").barred
    with pytest.raises(Refusal, match="did you mean 'Firearms'"):
        made.quote("Firarms")


def test_an_entry_that_no_longer_fits_is_flagged_and_costs_nothing(flex_3d):
    made = flex_3d(night(), Entry("buy", trait="flex", price=30, dice=((1, 1), (6,) * 5)))
    assert [problem.where for problem in made.sheet.problems] == ["ledger.2"]
    assert (rating(made, "Flex"), points(made)) == ("3D", 100)


def test_a_referees_adjustment_reaches_the_skills_and_shows_its_reason(build):
    made = build(template="marine", ledger=[adjust("flex", -1), adjust("move", -2)])
    assert rating(made, "Flex/Dodge") == "3D"
    assert made.sheet.stat("move").value == 8
    assert "referee: set-up" in made.sheet.stat("Flex").explained
    with pytest.raises(Refusal, match="cannot fall below"):
        then(made, adjust("savvy", -7))


def test_what_a_purchase_invents_is_marked_for_approval_once(build):
    made = buy(build(template="marine", ledger=[night()]), "Savvy/Poker/Stud")
    made = buy(buy(buy(then(made, night()), "Savvy/Poker"), "Firearms/Uzi"), "cartography")
    assert [(each.id, each.where) for each in made.sheet.approvals] == [
        ("ledger/savvy/Poker:approval", "ledger"),
        ("ledger/savvy/Poker/Stud:approval", "ledger"),
        ("ledger/flex/firearms/Uzi:approval", "ledger"),
    ]
    poker = made.sheet.approvals[0]
    assert poker.message == "Poker is a new skill, and needs the Supervisor's approval"
    approved = evaluate(made.rules, changes.waive(made, poker.id, "a misspent youth"))
    assert (len(approved.sheet.approvals), len(approved.sheet.waived)) == (2, 1)


def test_a_skill_that_the_referee_gave_needs_no_approval(build):
    made = build(template="marine", ledger=[adjust("Savvy/Poker", 3), night()])
    assert not buy(made, "Savvy/Poker").sheet.approvals


def test_dice_purchases_and_adjustments_follow_a_skill_to_another_attribute(build, homebrew):
    dice = {"muscle/swim": "1D", "muscle/swim/scuba-diving": "1D", "muscle/swim/Caves": "1D"}
    made = build(template="marine", skills=dice, ledger=[adjust("muscle/swim", 1), night()])
    made = buy(buy(made, "muscle/swim"), "muscle/swim/Caves")
    moved = load_rules("stargate", packs=homebrew('skills.swim.attribute = "flex"'))
    made = buy(then(evaluate(moved, made.character), night()), "Swim")
    assert not made.sheet.problems
    # The Marine's Flex is 3D+1.
    assert {k: v for k, v in as_dict(made.sheet)["skills"].items() if "Swim" in k} == {
        "Flex/Swim": "5D+1",
        "Flex/Swim/Caves": "5D+2",
        "Flex/Swim/SCUBA Diving": "5D+1",
    }


def test_an_unknown_trait_is_offered_only_a_near_miss_that_can_be_bought(flex_3d):
    made = flex_3d(night())
    with pytest.raises(Refusal, match="did you mean 'Sharpshooting'"):
        made.quote("Sharpshoting")
    assert made.quote("Sharpshooting").trait == "flex/firearms/sharpshooting"
    assert made.quote("M-16").trait == "flex/firearms/m-16"
    with pytest.raises(Refusal, match="unknown trait 'Athletics'; expected"):
        made.quote("Athletics")
