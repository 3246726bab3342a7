"""Attacks and healing. Everyone starts at 777777, and the chances are counted over 36 rolls."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from rollsheet import BadInput
from rollsheet.core import attack as rules
from rollsheet.core.fight import next_turn
from rollsheet.editor import healing
from rollsheet.editor.playing import Hurt, Rest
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


def traveller(*kit, **changes):
    return someone("traveller", *kit, **changes)


def gunman(*kit, **changes):
    return traveller("Pistol", *kit, Gun_Combat="+1", **changes)


def scores(play):
    return [track.now for track in play.tracks()]


@pytest.mark.parametrize(
    ("where", "defence", "ways"),
    [
        ({}, "", 21),
        ({"metres": 15, "cover": "quarter"}, "", 21),
        ({"metres": 15, "cover": "half"}, "", 15),
        ({"cover": "three-quarters"}, "", 10),
        ({"metres": 16}, "", 10),
        ({"metres": 50}, "", 10),
        ({}, "dodge", 15),
        ({"cover": "half"}, "dodge", 6),
        ({"aim": 2}, "", 30),
        ({"defences": 1}, "", 15),
    ],
)
def test_range_cover_aim_and_dodging(where, defence, ways):
    fight = fight_of(gunman(), traveller(), **where)
    assert chances(fight, "Pistol", defence).hit == Fraction(ways, 36)


def test_there_is_no_shot_beyond_the_longest_range():
    with pytest.raises(BadInput, match="no further than 50 m"):
        chances(fight_of(gunman(), traveller(), metres=51), "Pistol")


def test_a_shot_adds_dexterity_and_a_blow_the_better_of_that_and_strength():
    strong = gunman("Blade", Strength="+5", Dexterity="+2", Blade_Combat="+1").play()
    assert [strong.to_hit(row.item) for row in rules.arsenal(strong)] == ["2D6+2", "2D6+3", "2D6-1"]


def test_damage_is_dice_and_effect_less_armour_and_fires_a_round():
    fight = attack(fight_of(gunman(), traveller("Flak Vest")), "Pistol", "4 5", "6 3").fight
    # 9 + 2 for the pistol + 2 for the effect - 4: Endurance takes 7, and Strength the rest.
    assert scores(play_of(fight)) == [5, 7, 0]
    assert play_of(fight, "a").equipment.find("Pistol").rounds_left == 11


def test_an_exceptional_hit_does_a_point_and_piercing_ignores_armour():
    dart = own("Dart", damage="1D6", skill="Gun Combat", ranges="10", piercing=8)
    fight = fight_of(gunman(dart), traveller("Boarding Armour"), aim=1)
    assert scores(play_of(attack(fight, "Pistol", "6 6", "1 1").fight)) == [7, 7, 6]
    assert scores(play_of(attack(fight, "Pistol", "6 5", "1 1").fight)) == [7, 7, 7]
    assert scores(play_of(attack(fight, "Dart", "3 3", "5").fight)) == [7, 7, 4]


@pytest.mark.parametrize(
    ("burst", "for_damage", "dice", "lost"),
    [
        (4, False, ("3 3", "1 1 1"), 2),
        (4, True, ("3 4", "1 1 1 1"), 3),
        (10, False, ("2 3", "1 1 1"), 2),
        (10, True, ("3 4", "1 1 1 1 1"), 4),
    ],
)
def test_a_burst_adds_to_the_attack_or_its_damage(burst, for_damage, dice, lost):
    fight = fight_of(gunman("Submachine Gun"), traveller())
    fight = attack(fight, "Submachine Gun", *dice, burst=burst, burst_for_damage=for_damage).fight
    assert scores(play_of(fight))[2] == 7 - lost
    assert play_of(fight, "a").equipment.find("Submachine Gun").rounds_left == 30 - burst


def test_a_burst_needs_its_rounds_and_a_weapon_that_fires_it():
    fight = fight_of(gunman(own("Stub", damage="1D6", rounds=2, bursts=3)), traveller())
    with pytest.raises(BadInput, match="has 2 rounds left"):
        chances(fight, "Stub", burst=3)
    with pytest.raises(BadInput, match="fires no bursts"):
        chances(fight, "Pistol", burst=3)


def test_a_parry_takes_off_the_skill_and_costs_until_the_next_round():
    fencer = traveller("Blade", Blade_Combat="+2")
    fight = next_turn(fight_of(fencer, fencer, cover="half", metres=90)).fight
    assert chances(fight, "Blade", "parry").hit == Fraction(15, 36)
    fight = attack(fight, "Blade", "3 4", defence="parry").fight
    blade = play_of(fight).weapons()[0]
    assert play_of(fight).to_hit(blade, fight.fighter("b").stance) == "2D6+1"
    fight = next_turn(next_turn(fight).fight).fight
    assert play_of(fight).to_hit(blade, fight.fighter("b").stance) == "2D6+2"


def test_aim_adds_up_to_six_and_is_lost_by_a_shot_or_an_idle_turn():
    fight = next_turn(fight_of(gunman(), traveller())).fight
    for _ in range(7):
        fight = next_turn(next_turn(rules.aim(fight, "a")).fight).fight
    assert fight.fighter("a").stance.aim == 6
    assert attack(fight, "Pistol", "1 1", "1 1").fight.fighter("a").stance.aim == 0
    assert next_turn(fight).fight.fighter("a").stance.aim == 0


def test_a_blast_adds_no_effect_and_a_dodge_takes_off_a_die():
    bomb = own("Bomb", damage="2D6", skill="Gun Combat", ranges="20", blast=5)
    fight = fight_of(gunman(bomb), traveller(), traveller("Padded Jacket"))
    fight = attack(fight, "Bomb", "6 5", "3 3", "1", "2", at="bc", defence="dodge").fight
    assert [scores(play_of(fight, key))[2] for key in "bc"] == [2, 5]


@pytest.mark.parametrize(
    ("weapon", "defence", "how"),
    [
        ("Pistol", "dodge", {}),
        ("Submachine Gun", "", {"burst": 10, "burst_for_damage": True}),
        ("Rocket Launcher", "dodge", {"modifier": 4}),
        ("unarmed", "parry", {"modifier": 6}),
    ],
)
def test_each_chance_agrees_with_every_way_that_the_dice_can_fall(weapon, defence, how):
    target = after(traveller("Padded Jacket", Brawling="+2"), Hurt("8"))
    fight = fight_of(gunman("Submachine Gun", "Rocket Launcher"), target, cover="half")
    assert_chances_are_true(fight, weapon, defence, **how)


def treated(medic, patient, dice):
    one = Participant.bystander(medic, "medic")
    other = one if patient is medic else Participant.bystander(patient, "patient")
    done = healing.first_aid(one, other, dice, Random())
    return after(patient, *done.commands[-1][1])


def test_first_aid_restores_twice_its_effect_once_for_each_set_of_wounds():
    medic = traveller(Medical="+1")
    patient = treated(medic, after(traveller(), Hurt("7")), "4 5")
    assert scores(patient.play()) == [7, 7, 4]
    with pytest.raises(BadInput, match="has had first aid"):
        treated(medic, patient, "6 6")
    assert scores(treated(medic, after(patient, Hurt("1")), "4 4").play()) == [7, 7, 5]
    hurt = after(medic, Hurt("7"))
    assert scores(treated(hurt, hurt, "5 5").play()) == [7, 7, 2]


def test_rest_is_a_die_and_endurance_a_day_but_less_for_the_seriously_wounded():
    # Endurance 0 gives -2, and 3 gives -1.
    assert scores(after(traveller(), Hurt("7"), Rest("3", "1 5 2")).play()) == [7, 7, 4]
    grave = after(traveller(Endurance="+6"), Hurt("1"), Hurt("3", "str"), Hurt("3", "dex"))
    assert sum(scores(after(grave, Rest("1")).play())) == 20 + 2
    dead = after(traveller(), Hurt("21"))
    for heal in (lambda: after(dead, Rest("9")), lambda: treated(traveller(), dead, "6 6")):
        with pytest.raises(BadInput, match="is dead"):
            heal()


def test_one_who_is_marked_as_down_has_no_turn_and_no_defence():
    fight = fight_of(gunman(), traveller())
    down = fight.fighter("b")
    fight = fight.with_fighter(replace(down, stance=down.stance._replace(is_down=True)))
    assert next_turn(next_turn(fight).fight).fight.turn == "a"
    assert attack(fight, "Pistol", "3 4", "1 1", defence="dodge").struck[0].is_hit
