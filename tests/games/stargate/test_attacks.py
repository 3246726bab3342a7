"""Attacks, dying and healing. Every attribute starts at 2D."""

from fractions import Fraction
from random import Random

import pytest

from rollsheet import BadInput
from rollsheet.core.attack_rules import DROP, HIT, Stage
from rollsheet.core.fight import leave, next_turn
from rollsheet.editor import healing
from rollsheet.editor.advancing import Grant
from rollsheet.editor.playing import Hurt, Rest
from rollsheet.editor.script import Script
from rollsheet.editor.turns import Participant
from tests.fighters import (
    after,
    assert_chances_are_true,
    attack,
    chances,
    fight_of,
    own,
    play_of,
    someone,
)

PISTOL, GRENADES, WILD = "9 mm pistol", "Pouch of grenades", {"wild-die": True}


def person(*kit, **changes):
    return someone("stargate", *kit, **changes)


def marine(*kit, **changes):
    return person(PISTOL, *kit, Flex="+2D", **changes)


def needed(resolved, target=0):
    roll = resolved.struck[target].shots[0].roll
    return roll.total - roll.margin


@pytest.mark.parametrize(
    ("metres", "cover", "difficulty"),
    [
        *((2, "", 5), (3, "", 10), (10, "", 10), (None, "", 10), (11, "", 15), (120, "", 20)),
        *((5, "quarter", 13), (5, "half", 16), (5, "three-quarters", 22)),
    ],
)
def test_range_and_cover_make_the_difficulty(metres, cover, difficulty):
    fight = fight_of(marine(), person(), metres=metres, cover=cover)
    assert needed(attack(fight, PISTOL, "1 1 1 1")) == difficulty


def test_four_dice_hit_at_medium_range_and_nothing_does_beyond_long():
    assert chances(fight_of(marine(), person(), metres=30), PISTOL).hit == Fraction(575, 1296)
    with pytest.raises(BadInput, match="no further than 120 m"):
        chances(fight_of(marine(), person(), metres=121), PISTOL)


def test_a_dodge_replaces_the_difficulty_for_the_round_even_if_lower():
    fight = next_turn(fight_of(marine(), marine(), metres=30, cover="quarter")).fight
    first = attack(fight, PISTOL, "1 1 2 2", "1 1 1 1", defence="dodge")
    # The second shot is a second action, and the dodge is not rolled again.
    second = attack(first.fight, PISTOL, "1 1 1", defence="dodge")
    assert (needed(first), needed(second)) == (9, 9)
    assert len(attack(second.fight, PISTOL, "1 1 1", by="b", at="a").struck) == 1
    later = next_turn(next_turn(second.fight).fight).fight
    assert needed(attack(later, PISTOL, "1 1 1 1")) == 18


def test_a_full_dodge_adds_and_is_the_rounds_only_action():
    made = attack(fight_of(marine(), marine()), PISTOL, "1 1 2 2", "1 1 1 1", defence="full-dodge")
    assert needed(made) == 16
    with pytest.raises(BadInput, match="only action"):
        attack(made.fight, PISTOL, by="b", at="a")


def test_fists_are_very_easy_do_muscle_and_can_be_parried():
    fight = fight_of(person("Bone spear", Muscle="+1D"), person(), cover="half", metres=99)
    made = attack(fight, "unarmed", "1 2 2", "2 2 2", "1 1")
    assert (needed(made), play_of(made.fight).states()) == (5, ["Wounded"])
    assert needed(attack(fight, "unarmed", "6 6", "1 1 1", defence="parry")) == 12
    assert needed(attack(fight, "Bone spear", "2")) == 10


def test_a_burst_is_six_easier_does_two_dice_more_and_uses_its_rounds():
    fight = fight_of(marine("M-16"), person("Kevlar vest"))
    made = attack(fight, "M-16", "1 1 1 1", "2 2 2 2 2 1 1", "1 1 1", burst=10)
    assert (needed(made), play_of(made.fight).states()) == (4, ["Incapacitated"])
    assert play_of(made.fight, "a").equipment.find("M-16").rounds_left == 20


def test_piercing_takes_dice_off_armour_and_never_off_muscle():
    fight = fight_of(marine("P90"), person("Kevlar helmet"))
    assert attack(fight, "P90", "6 6 6 6", "1 1 1 1", "3 3").struck[0].shots[0].harm.through == 0


def test_a_blast_loses_a_die_past_each_ring_and_a_dodge_above_the_throw_escapes():
    fight = fight_of(marine(GRENADES), *[person()] * 3)
    dice = "3 3 3 3", "6", "2", "5", "2", "3", "2"
    made = attack(fight, GRENADES, *dice, at="bcd", from_blast={"b": 2, "c": 3, "d": 10})
    assert [each.shots[0].harm.through for each in made.struck] == [4, 3, 1]
    dodged = attack(fight, GRENADES, "6 6", "6 5", "11", "6", "2", at="bc", defence="dodge")
    assert [each.is_hit for each in dodged.struck] == [False, True]
    assert play_of(dodged.fight, "a").equipment.find(GRENADES).rounds_left == 3
    with pytest.raises(BadInput, match="beyond the blast"):
        chances(fight, GRENADES, from_blast={"b": 11})


def test_a_stun_weapon_knocks_out_with_no_wound_until_the_fight_ends():
    fight = fight_of(marine("Zat"), person())
    assert play_of(attack(fight, "Zat", "20", "5", "2").fight).states() == ["Stunned"]
    fight = attack(fight, "Zat", "20", "24", "2", "3 4").fight
    assert (play_of(fight).states(), play_of(fight).level) == (["Knocked out"], 0)
    assert play_of(fight).penalties() == ["Knocked out for 7 minutes: cannot act"]
    assert fight.fighter("b").is_out
    assert not play_of(leave(fight, "b").fight).state


def test_points_are_spent_one_at_a_time_while_the_hit_would_wound():
    fight = fight_of(marine(), after(person(), Grant("award", "9")))
    made = attack(fight, PISTOL, "20", "14", "2", "1", "6 2", points=5)
    (resisted,) = made.struck[0].rolls()[-1:]
    assert (resisted.total, resisted.points, play_of(made.fight).states()) == (11, 2, ["Stunned"])


def test_a_ruling_drops_the_wild_die_and_the_highest():
    fight = fight_of(marine(options=WILD), person(options=WILD))
    ruled = Script(rulings={Stage("a", HIT): DROP})
    assert attack(fight, PISTOL, "6 2 3 1", script=ruled).struck[0].shots[0].roll.total == 5


@pytest.mark.parametrize(
    ("weapon", "defence", "how"),
    [
        ("Dart", "dodge", {"burst": 3}),
        ("Dart", "full-dodge", {"modifier": 6}),
        ("Bomb", "dodge", {"modifier": 3, "from_blast": {"b": 3}}),
        ("Prod", "parry", {}),
    ],
)
@pytest.mark.parametrize("options", [{}, WILD])
def test_each_chance_agrees_with_every_way_that_the_dice_can_fall(weapon, defence, how, options):
    """With the wild die the ways have no end, so its pools are of one die."""
    dice = "1D+2" if options else "3D"
    dart = "0D+2" if options and "burst" in how else dice
    kit = [
        own("Dart", damage=dart, skill="Flex", ranges=9, bursts=3),
        own("Bomb", damage="2D+2" if options else dice, skill="Flex", ranges=9, blast=10),
        own("Prod", damage=dice, skill="Flex", stun="true"),
    ]
    small = {"Flex": "-1D", "Muscle": "-1D", "options": options}
    target = person(**small)
    if options:
        target = after(person(**small, Dodge="+2D", Brawl="+2D"), Hurt("4"), Hurt("4"))
    fight = fight_of(
        person(*kit, **small), target, metres=2, cover="quarter" * bool(how.get("burst"))
    )
    assert_chances_are_true(fight, weapon, defence, Fraction(1, 5_000) if options else 0, **how)


def test_the_mortally_wounded_die_when_two_dice_are_under_the_rounds_since():
    fight, states = next_turn(fight_of(person(), after(person(), Hurt("13")))).fight, []
    for _ in range(3):
        fight = next_turn(fight, lambda dice: (1,) * dice.number).fight
        states += play_of(fight).states()
    assert states == ["Mortally wounded", "Mortally wounded", "Dead"]


def first_aid(patient, dice):
    medic = Participant.bystander(person(Savvy="+2D"), "medic")
    done = healing.first_aid(medic, Participant.bystander(patient, "patient"), dice, Random())
    return done.check.needs, after(patient, *done.commands[-1][1])


@pytest.mark.parametrize(
    ("damage", "number", "healed"),
    [("4", 10, []), ("9", 15, ["Wounded twice"]), ("13", 20, ["Incapacitated"])],
)
def test_first_aid_heals_a_step(damage, number, healed):
    needs, patient = first_aid(after(person(), Hurt(damage)), str(number))
    assert (needs, patient.play().states()) == (f"4D, for {number} or more", healed)


def test_a_repeat_is_harder_that_day_and_moderate_first_aid_stops_dying():
    _, failed = first_aid(after(person(), Hurt("4")), "9")
    assert first_aid(failed, "9")[0] == "4D, for 15 or more"
    assert first_aid(after(failed, Rest("1")), "9")[0] == "4D, for 10 or more"
    play = first_aid(after(person(), Hurt("13")), "15")[1].play()
    assert play.states() == ["Mortally wounded", "Stable"]
    assert play.bleed(lambda dice: pytest.fail("a die was thrown")).state == play.state


@pytest.mark.parametrize(
    ("damage", "days", "rolled", "states"),
    [
        *(("4", 3, "4", ["Wounded twice"]), ("4", 3, "6", ["Wounded"]), ("4", 3, "7", [])),
        *(("9", 14, "6", ["Mortally wounded"]), ("9", 14, "9", ["Wounded twice"])),
        *(("13", 35, "6", ["Dead"]), ("13", 35, "8", ["Mortally wounded"])),
    ],
)
def test_rest_ends_in_a_roll_of_muscle(damage, days, rolled, states):
    hurt = after(person(), Hurt(damage))
    nearly = after(hurt, Rest(str(days - 1)))
    assert nearly.play().states() == hurt.play().states()
    assert after(nearly, Rest("1", rolled)).play().states() == states
