import datetime

import pytest

from rollsheet import evaluate
from rollsheet.core.character import Entry
from rollsheet.core.errors import Refusal
from rollsheet.editor import changes

DAY = datetime.date(2001, 2, 3)
SWORD = "agility/melee-attack/sword"


@pytest.fixture
def hero(build, line):
    """All 15 points are spent: 2 + 3 + 2 on the sword, and 6 + 2 on Will and Charm."""
    ratings = line(SWORD, 1, 2, 2) | {"will": 2, "charm": 1}
    return build(ratings, budget=15, disadvantages={"debt": 2})


def given(now, kind, amount, trait=""):
    entry = Entry(kind, DAY, trait, amount, reason="In play")
    return evaluate(now.rules, changes.enter(now, entry))


def bought(now, trait):
    return evaluate(now.rules, changes.buy(now, now.quote(trait), (), DAY))


def left(now):
    return {budget.label: budget.left for budget in now.sheet.budgets}


@pytest.mark.parametrize(
    ("trait", "price"),
    [
        ("Sword", 3),
        ("Katana", 1),
        ("Sword/Falchion", 1),
        ("Will", 6),
        ("Strength", 2 + 1),
        ("Japanese Glyphics", 2),
        ("/Luck", 2),
    ],
)
def test_a_level_costs_as_at_creation_with_none_free(hero, trait, price):
    after = bought(given(hero, "award", 10), trait)
    assert (after.character.ledger[-1].price, left(after)["Experience"]) == (price, 10 - price)
    assert not after.sheet.problems
    assert after.sheet.stat("points_spent").value == 15


def test_a_purchase_shows_in_the_working(hero):
    sword = bought(given(hero, "night", 3), SWORD).sheet.stat("Agility/Melee Attack/Sword")
    assert (
        sword.explained == "Sword +6 = 1 (Agility) + 2 (Melee Attack) + 2 (Sword) + 1 (experience)"
    )


def test_points_kept_from_creation_count_as_experience(build):
    after = bought(build({"will": 4}), "will")
    assert left(after) == {"Points": 0, "Experience": 0}


def test_a_low_attribute_is_never_bought_off_for_nothing(build):
    assert build({"will": -2}, {"negative-refund": False}).quote("will").price == 2


def test_bonus_experience_is_for_its_own_tier_and_goes_first(hero):
    now = given(given(hero, "bonus", 2, SWORD), "award", 2)
    assert now.quote("Melee Attack").barred == "costs 3 points, with 2 to spend"
    assert left(bought(now, SWORD)) == {"Points": 0, "Experience": 1, "Bonus experience": 0}


def test_a_disadvantage_earns_and_loses_experience(hero):
    now = given(hero, "disadvantage", 2, "Debt")
    assert left(now)["Experience"] == 2
    now = given(given(now, "penalty", 3, "debt"), "award", 1)
    assert left(now)["Experience"] == 0
    assert now.quote("Katana").barred


@pytest.mark.parametrize(
    ("trait", "reason"),
    [
        ("Will", "costs 6 points, with 5 to spend"),
        ("Dagger", "needs Knife at \\+1 first"),
        ("Speed", "cannot be bought past \\+0"),
        ("Size", "only by the referee"),
        ("Disadvantages/Debt", "only by the referee"),
        ("Advantages/", "expected a name"),
        ("Katanna", "did you mean 'Katana'"),
        ("Control", "could be Dexterity/Control or Leadership/Control"),
        ("Katana/Left Hand", "nothing goes under one"),
    ],
)
def test_refused_purchases(hero, trait, reason):
    with pytest.raises(Refusal, match=reason):
        bought(given(hero, "award", 5), trait)


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (("award", -1), "1 or more"),
        (("bonus", 1, "will"), "Will is not"),
        (("bonus", 1, "Katana"), "that is held"),
        (("penalty", 1, "enemy"), "unknown disadvantage"),
        (("adjust", -3, SWORD), "only an attribute goes below"),
        (("adjust", -2, "Melee Attack"), "while a tier under it is held"),
        (("adjust", 1, "Dagger"), "needs Knife"),
        (("adjust", -1, "advantages/ally"), "Ally is at 0"),
        (("adjust", 5, "disadvantages/debt"), "from 0 to 6"),
    ],
)
def test_refused_entries(hero, entry, reason):
    with pytest.raises(Refusal, match=reason):
        given(hero, *entry)


def test_an_adjustment_reaches_all_that_hangs_on_it(hero):
    sheet = given(given(hero, "adjust", 7, "agility"), "adjust", 10, "size").sheet
    assert sheet.stat("Agility/Melee Attack/Sword").value == 12
    assert sheet.stat("weight_lb").value == 2400
    assert not sheet.problems


def rated(now, title):
    return {i.name: i.stats[0].value for i in dict(now.sheet.listings).get(title, ())}


def test_experience_goes_into_an_advantage_point_for_point(hero):
    now = given(hero, "award", 3)
    for advantage in ("advantages/ally", "Advantages/ALLY", "Advantages/Old Barge"):
        now = bought(now, advantage)
    assert rated(now, "Advantages") == {"Ally": 2, "Old Barge": 1}
    assert (left(now)["Experience"], now.sheet.stat("points_spent").value) == (0, 15)
    assert now.quote("advantages/ally").barred == "costs 1 point, with 0 to spend"


def test_the_referee_gives_and_lifts_a_disadvantage(hero):
    now = given(given(hero, "adjust", 3, "disadvantages/enemy"), "adjust", -2, "disadvantages/debt")
    assert rated(now, "Disadvantages") == {"Enemy": 3}
    assert left(given(now, "disadvantage", 2, "Enemy"))["Experience"] == 2
    with pytest.raises(Refusal, match="unknown disadvantage"):
        given(now, "disadvantage", 2, "Debt")


def test_a_debt_is_shown_against_what_was_earned(hero):
    sheet = given(given(hero, "award", 4), "penalty", 7, "Debt").sheet
    assert (sheet.budgets[1].shown, sheet.stat("experience").value) == ("3 over 4", -3)


@pytest.mark.parametrize(
    ("trait", "invented"),
    [
        ("/Luck", ["Luck"]),
        ("Will/Sulking", ["will/Sulking"]),
        ("/Luck/Dice", ["Luck", "Luck/Dice"]),
        ("Advantages/Barge", ["advantages/Barge"]),
        ("Sword/Falchion", []),
        ("Intelligence/Elvish Alphabet", []),
        ("advantages/ally", []),
    ],
)
def test_what_a_purchase_invents_is_marked_for_approval_once(hero, trait, invented):
    now = given(hero, "award", 20)
    assert ("approval" in now.quote(trait).note) == bool(invented)
    approvals = bought(bought(now, trait), trait).sheet.approvals
    assert [(each.id, each.where) for each in approvals] == [
        (f"ledger/{each}:approval", "ledger") for each in invented
    ]


def test_what_the_referee_invents_needs_no_approval(hero):
    now = given(given(hero, "award", 20), "adjust", 1, "/Luck")
    assert not bought(now, "/Luck").sheet.approvals
