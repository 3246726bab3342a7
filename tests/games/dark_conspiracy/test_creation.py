from dataclasses import replace
from fractions import Fraction

import pytest

from rollsheet import evaluate, load_rules
from rollsheet.core.character import Waiver

RULES = load_rules("dark-conspiracy")


def rolled(faces, empathy, more=()):
    answers = {f"attributes.roll.{n}": pair for n, pair in enumerate(faces, 1)}
    answers["attributes.roll.empathy"] = (empathy,)
    order = ("strength", "constitution", "agility", "intelligence", "education")
    answers |= {f"attributes.assign.{key}": f"roll-{n}" for n, key in enumerate(order, 1)}
    return evaluate(RULES, replace(RULES.blank(), answers=answers | dict(more)))


def attributes(made):
    return [stat.value for stat in made.sheet.attributes]


def rules_broken(made):
    return [problem.id.rpartition(":")[2] for problem in made.sheet.problems]


SPREAD = [(6, 6), (1, 2), (3, 4), (4, 4), (5, 4), (2, 2)]


def test_rolls_are_2d6_less_2_and_empathy_1d6_less_1():
    assert attributes(rolled(SPREAD, 1)) == [10, 1, 5, 6, 7, 2, 0]


def test_the_dice_carry_their_modifier_and_take_a_bare_total():
    made = rolled([(9,), *SPREAD[1:]], 4)
    assert made.question("attributes.roll.2").dice.shown((1, 2)) == "[1] [2] - 2 = 1"
    assert made.question("attributes.roll.empathy").dice.shown((4,)) == "[4] - 1 = 3"
    assert attributes(made)[0] == 7


def test_a_zero_is_rolled_again():
    made = rolled([(1, 1), *SPREAD[1:]], 3)
    assert made.pending.key == "attributes.roll.1"
    assert "rolled again" in made.pending.stale


def test_rolls_are_assigned_freely_and_once_each():
    assert attributes(rolled(SPREAD, 6, {"attributes.assign.strength": "roll-6"})) == [
        *(2, 1, 5, 6, 7, 10, 5)
    ]
    twice = rolled(SPREAD, 6, {"attributes.assign.agility": "roll-1"})
    assert twice.pending.key == "attributes.assign.agility"


@pytest.mark.parametrize(("empathy", "points"), [(1, 2), (2, 1), (3, None), (6, None)])
def test_the_top_up_counts_empathy_and_is_optional(empathy, points):
    made = rolled(SPREAD, empathy)
    asked = made.question("attributes.top-up")
    assert (asked and asked.budget.total) == points
    assert made.pending.key == "build"


def test_the_top_up_stops_at_33_at_10_and_at_empathy_5():
    def top_up(faces, empathy_die, **added):
        return rolled(faces, empathy_die, {"attributes.top-up": added})

    assert attributes(top_up(SPREAD, 1, empathy=1, agility=1)) == [10, 1, 6, 6, 7, 2, 1]
    assert rules_broken(top_up(SPREAD, 1, agility=3)) == ["overspent"]
    assert rules_broken(top_up(SPREAD, 1, strength=1)) == ["too-high"]
    assert rules_broken(top_up([(2, 2)] * 6, 6, empathy=1)) == ["too-high"]


@pytest.mark.parametrize(
    ("levels", "empathy", "left", "broken"),
    [
        ((6, 6, 6, 6, 6, 6), 0, 0, []),
        ((5, 5, 5, 5, 5, 5), 3, 0, []),
        ((3, 3, 3, 3, 2, 2), 10, 0, []),
        ((5, 5, 5, 5, 5, 5), 2, 2, []),
        ((6, 6, 6, 6, 6, 6), 1, -2, ["overspent"]),
        ((11, 5, 5, 5, 5, 5), 0, 0, ["too-high"]),
        ((0, 8, 7, 7, 7, 7), 0, 0, ["too-low"]),
    ],
)
def test_36_points_with_empathy_at_double(life, levels, empathy, left, broken):
    made = life(levels, empathy).stop().now()
    assert made.question("attributes.points").budget.left == left
    assert rules_broken(made) == broken
    assert made.sheet.finished == (left <= 0)


def test_four_different_background_skills_at_level_2(life):
    youth = life().stop()
    assert [skill.value for skill in youth.now().sheet.skills] == [2, 2, 2, 2]
    assert (youth.value("age"), youth.value("terms"), youth.value("money")) == (17, 0, 0)
    youth.answers["background"] = {"rifle": 4, "stealth": 2, "driving": 2}
    assert rules_broken(youth.now()) == ["too-high"]
    assert not youth.now().sheet.finished
    youth.answers["background"] = {"medicine": 2}
    assert rules_broken(youth.now()) == ["misfit"]


def test_the_derived_values_case(life):
    # Unarmed Combat: 2 from the background, 2 from the first term, 1 as a secondary activity.
    fighter = life((7, 9, 5, 5, 5, 5)).serve("convict", secondary={"unarmed-combat": 1})
    expected = {
        "Strength/Unarmed Combat": 5,
        "hits_head": 18,
        "hits_chest": 48,
        "hits_other": 32,
        "load_kg": 48,
        "throw_m": 28,
        "weight_kg": 88,
        "unarmed_damage": 3,
    }
    assert {key: fighter.value(key) for key in expected} == expected
    fighter.answers["build"] = "slight"
    assert fighter.value("weight_kg") == 73


def test_unarmed_damage_is_at_least_1(life):
    assert life((4, 8, 6, 6, 6, 6)).value("unarmed_damage") == 1


def test_derived_values_are_unknown_before_the_attributes():
    sheet = evaluate(RULES, RULES.blank()).sheet
    assert {sheet.stat(key).value for key in ("Strength", "hits_head", "weight_kg")} == {None}


def test_a_barred_career_gives_the_reason_and_a_waiver_opens_it(life):
    student = life((7, 9, 5, 6, 4, 5))
    barred = {choice.id: choice.barred for choice in student.choices().choices}
    assert barred["undergraduate"] == "needs Education 5"
    assert barred["doctor"] == "needs a term of Medical School"
    assert barred["journalist"] == "needs Education 5 and Charisma 4; or Writing 3"
    assert barred["unemployed"] == barred["police"] == ""
    student.answers["term.1.career"] = "doctor"
    assert student.value("Education/Medicine") is None
    waived = student.now(waivers=(Waiver("term.1.career/doctor:barred", 0, "a prodigy"),))
    assert waived.sheet.stat("Education/Medicine").value == 3
    assert not waived.sheet.problems


def test_education_counts_as_terms_and_opens_careers(life):
    doctor = life((5, 5, 5, 7, 9, 5)).serve("undergraduate").serve("medical-school").serve("doctor")
    assert [doctor.value(key) for key in ("age", "terms", "career")] == [29, 3, "Doctor"]
    assert doctor.value("Education/Medicine") == 4 + 3


def test_prerequisites_are_checked_on_entry_against_current_values(life):
    def barred(thief):
        return next(choice.barred for choice in thief.choices().choices if choice.id == "burglar")

    thief = life((6, 6, 6, 6, 6, 6))
    for _ in range(4):
        thief.serve("burglar", ageing=1)
    assert thief.value("Agility") == 5
    assert not barred(thief)
    assert barred(thief.serve("unemployed"))


def test_first_term_skills_come_once(life):
    trucker = life().serve("trucker").serve("unemployed").serve("trucker")
    assert trucker.value("Agility/Driving") == 2 + 4
    assert trucker.now().question("term.3.trucker.skills").budget.total == 3


def test_the_ageing_chart(life):
    drifter = life()
    for _ in range(12):
        drifter.serve("unemployed")
    now = drifter.now()
    points = [now.question(f"term.{n}.unemployed.skills").budget.total for n in range(2, 13)]
    assert points == [4, 3, 2, 1, 1, 1, 1, 1, 1, 1, 1]
    checks = [
        "".join(q.key.split(".")[-1][0] for q in now.questions if f"term.{n}.ageing." in q.key)
        for n in range(1, 13)
    ]
    assert checks == ["", "", "", "a", "a", "as", "as", "asc", "asc", "asc", "asc", "asci"]


@pytest.mark.parametrize(("roll", "agility"), [(4, 4), (5, 5), (6, 5)])
def test_ageing_takes_a_point_on_a_roll_under_the_attribute(life, roll, agility):
    drifter = life()
    for _ in range(4):
        drifter.serve("unemployed", ageing=roll)
    assert drifter.value("Agility") == agility
    advice = drifter.now().question("term.4.ageing.agility").advice[""]
    assert advice.chances == [("Lose a point", Fraction(4, 10))]


@pytest.mark.parametrize(
    ("intelligence", "roll", "promoted"), [(6, 5, False), (6, 6, True), (7, 4, False), (7, 5, True)]
)
def test_promotion_is_6_or_more_with_1_for_the_attribute(life, intelligence, roll, promoted):
    officer = life((6, 6, 6, intelligence, 6, 12 - intelligence))
    offered = officer.choices().advice["police"].chances
    officer.serve("police", promotion=roll, promotion_skill={"forensics": 1})
    assert officer.value("Education/Forensics") == (1 if promoted else None)
    chance = [("Promotion", Fraction(6 if intelligence == 7 else 5, 10))]
    assert officer.now().question("term.1.police.promotion").advice[""].chances == offered == chance


def test_the_promotion_point_is_for_the_subsequent_terms_list(life):
    officer = life().serve("police", promotion=10, promotion_skill={"medicine": 1})
    assert rules_broken(officer.now()) == ["misfit"]


@pytest.mark.parametrize("career", ["infantry", "undergraduate"])
def test_only_civilians_roll_for_promotion(life, career):
    now = life().serve(career).now()
    assert now.sheet.stat("terms").value == 1
    assert now.question(f"term.1.{career}.promotion") is None


def test_secondary_activities_are_one_two_or_none(life):
    assert life().serve("police").now().question("term.1.police.secondary").budget.total == 1
    idler = life().serve("unemployed", secondary={"occult": 2})
    assert idler.value("Education/Occult") == 2
    assert not idler.now().sheet.problems
    cadet = life().serve("military-academy").now()
    assert cadet.question("term.1.military-academy.secondary") is None


def test_a_skill_stops_at_10_and_points_with_nowhere_to_go_lapse(life, homebrew):
    packs = homebrew('[careers.spy]\nname = "Spy"\nfirst-term = { stealth = 6 }')
    spy = life(packs=packs).serve("spy").serve("spy", skills={"stealth": 2})
    assert spy.now().question("term.2.spy.skills").budget.total == 2
    spy.serve("gang", secondary={"stealth": 1})
    assert rules_broken(spy.now()) == ["too-high"]


def test_first_term_levels_lapse_at_10(life, homebrew):
    packs = homebrew('[careers.spy]\nname = "Spy"\nfirst-term = { stealth = 9 }')
    spy = life(packs=packs).serve("spy", promotion=10).serve("spy")
    assert spy.value("Agility/Stealth") == 10
    assert spy.now().question("term.1.spy.promotion-skill") is None
    assert spy.now().question("term.2.spy.skills") is None


@pytest.mark.parametrize(
    ("careers", "initiative"),
    [
        (["trucker"], 1),
        (["infantry", "infantry"], 2),
        (["police", "police"], 2),
        (["gang", "infantry", "special-forces"], 5),
    ],
)
def test_initiative(life, careers, initiative):
    veteran = life()
    for career in careers:
        veteran.serve(career)
    assert veteran.value("initiative") == initiative


def test_contacts_resource_points_strings_and_money_come_each_term(life):
    reporter = life()
    for _ in range(4):
        reporter.serve("journalist")
    reporter.answers["term.1.journalist.contact.1.name"] = "Ada Voss"
    contacts = reporter.listing("Contacts")
    assert len({contact.note for contact in contacts}) == 8
    assert (contacts[0].name, contacts[0].note.split()[0]) == ("Ada Voss", "Press")
    strings = [item.name for item in reporter.listing("Pulling Strings")]
    assert strings == ["Press Pass", "Front Page", "Clippings Library"]
    asked = [q.key for q in reporter.now().questions if q.key.endswith(".pulling-string")]
    assert asked == [f"term.{term}.journalist.pulling-string" for term in (1, 2)]
    assert (reporter.value("resource_points"), reporter.value("money")) == (4, 18_000)


@pytest.mark.parametrize(("roll", "pending"), [(2, None), (3, "term.3.career")])
def test_the_roll_for_another_term_must_beat_the_terms_served(life, roll, pending):
    drifter = life(length="roll").serve("unemployed")
    drifter.answers["term.1.another"] = (2,)
    drifter.serve("unemployed").answers["term.2.another"] = (roll,)
    now = drifter.now()
    assert (now.question("term.3.career") and "term.3.career") == pending
    assert (now.question("equipment") is None) == bool(pending)
    assert now.question("term.2.another").advice[""].chances == [("Another term", Fraction(4, 5))]


@pytest.mark.parametrize(("length", "most"), [("roll", 10), ("choose", 20)])
def test_every_life_comes_to_a_stop(life, length, most):
    drifter = life(length=length)
    for term in range(1, most + 1):
        drifter.serve("unemployed").answers[f"term.{term}.another"] = (10,)
    drifter.answers[f"term.{most + 1}.serve"] = "serve"
    assert drifter.value("terms") == most
    assert drifter.now().question("equipment")


def test_equipment_is_paid_for_and_a_weapon_shows_its_accuracy(life):
    soldier = life().serve("infantry").stop()
    soldier.answers["equipment"] = {"assault-rifle": 1, "torch": 2, "revolver": 1}
    assert soldier.value("money") == 4000 - 1500 - 60 - 350
    revolver, rifle, torch = soldier.listing("Equipment")
    assert [(stat.name, stat.value) for stat in rifle.stats] == [
        ("Damage", "3D6"),
        ("Range", "50/100/200/400 m"),
        ("Rounds", 30),
        ("Weight", "4 kg"),
        ("Short (50 m)", 10),
        ("Medium (100 m)", 5),
        ("Long (200 m)", 2),
        ("Extreme (400 m)", 1),
    ]
    assert [stat.value for stat in revolver.stats] == [
        "2D6",
        "10/20/40/80 m",
        6,
        "1 kg",
        0,
        0,
        0,
        0,
    ]
    assert (torch.quantity, [stat.value for stat in torch.stats]) == (2, ["1 kg"])
    soldier.answers["equipment"] = {"saloon-car": 1, "light-aircraft": -1}
    assert sorted(rules_broken(soldier.now())) == ["overspent", "too-low"]


def test_each_term_is_a_chapter_and_no_event_comes_twice(life):
    officer = life()
    for _ in range(7):
        officer.serve("police")
    sheet = officer.stop().now().sheet
    titles = [title for title, _ in sheet.chapters()]
    assert titles[:3] == ["Attributes", "Growing up", "Term 1, age 17 to 21"]
    assert titles[-2:] == ["Term 7, age 41 to 45", "Into the conspiracy"]
    lines = [line.text for line in sheet.story]
    assert [lines.count(event) for event in RULES.pack.careers["police"].events] == [1] * 6
    assert "Passed the green door at the precinct house. Next day it was bare wall." in lines
