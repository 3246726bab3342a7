"""Homebrew that takes entries away has nothing else to mend."""

import pytest

from rollsheet import BadInput, load_rules
from rollsheet.referee.orders import Order, crew_members

PACK = load_rules("dark-conspiracy").pack


@pytest.fixture
def without(homebrew):
    return lambda *ids, rest="": load_rules(
        "dark-conspiracy", packs=homebrew(f"remove = {list(ids)}\n{rest}")
    )


@pytest.mark.parametrize(
    "removed",
    [
        ["equipment", "circles", "pulling-strings"],
        ["skills.rifle", "skills.theology", "skills.observation"],
        [f"careers.{key}" for key in PACK.careers if key != "unemployed"],
        [f"careers.{key}" for key, career in PACK.careers.items() if career.kind == "education"],
    ],
)
def test_what_is_left_still_plays(without, removed):
    order = Order(without(*removed))
    assert {order.character(1, serial).sheet.state for serial in range(40)} == {"legal"}


def test_a_way_in_through_a_removed_career_closes(without):
    assert "Seminary" in PACK.prerequisites["clergy"]
    needs = without("careers.seminary").pack.prerequisites["clergy"]
    assert needs == "needs Charisma 9 and Theology 2"


def test_the_last_way_in_loses_only_the_missing_need(without):
    way = '{ after = ["police"], at-least = { strength = 5 } }'
    rules = without("careers.police", rest=f'[careers.x]\nname = "X"\nways-in = [{way}]')
    assert rules.pack.prerequisites["x"] == "needs Strength 5"


def test_a_weapon_without_its_skill_is_plain_gear(without):
    rifle = without("skills.rifle").pack.equipment["hunting-rifle"]
    assert (rifle.skill, rifle.ranges) == (None, ())


def test_a_misspelt_id_is_still_a_mistake(without):
    with pytest.raises(BadInput, match="did you mean 'doctor'"):
        without("careers.police", rest='[careers.gang]\nleads-to = ["docter"]')


def test_two_careers_cannot_share_a_name(without):
    with pytest.raises(BadInput, match="doctor has this name already"):
        without(rest='[careers.x]\nname = "Doctor"')


def test_a_crew_stops_asking_for_what_is_gone(without):
    rules = without("skills.rifle", "careers.infantry", "careers.scientist", "archetypes")
    _, specialist, gun = rules.pack.crews["clean-up-squad"].roles
    assert (specialist.set, gun.set, gun.require) == ({}, {"career": ("special-forces",)}, ())
    assert [len(crew_members(rules, crew, 1)) for crew in rules.pack.crews.values()] == [5, 4, 5]
