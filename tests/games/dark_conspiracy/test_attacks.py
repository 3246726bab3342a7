"""Attacks, dropping and healing. Attributes start at 5: head 5, chest 15, and elsewhere 10."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from rollsheet import BadInput
from rollsheet.core import attack as rules
from rollsheet.core.attack_rules import Attack
from rollsheet.core.fight import next_turn
from rollsheet.editor import healing
from rollsheet.editor.playing import Hurt, Rest, Strike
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

GUN, HEAD, RIGHT_ARM, CHEST, ABDOMEN, LEG = "Service pistol", "1", "2", "4", "5", "7"


def person(*kit, **changes):
    return someone("dark-conspiracy", *kit, **changes)


def agent(*kit, **changes):
    """Pistol 2 with an attribute of 5: accuracy 14, 7, 3 and 1."""
    return person(GUN, *kit, Pistol="+2", **changes)


def taken(play):
    return {each.name: each.most - each.now for each in play.tracks() if each.now < each.most}


@pytest.mark.parametrize(
    ("metres", "aim", "faces"),
    [(12, 1, 14), (12, 0, 7), (13, 1, 7), (24, 0, 3), (48, 1, 3), (96, 1, 1)],
)
def test_the_sheets_accuracy_is_the_aimed_shot_and_a_quick_one_halves_it(metres, aim, faces):
    fight = fight_of(agent(), person(), metres=metres, aim=aim)
    assert chances(fight, GUN).hit == Fraction(faces, 20)


def test_a_quick_shot_cannot_reach_extreme_range_and_seventeen_always_misses():
    with pytest.raises(BadInput, match="only an aimed shot"):
        chances(fight_of(agent(), person(), metres=49), GUN)
    assert chances(fight_of(agent(), person(), aim=1), GUN, modifier=9).hit == Fraction(16, 20)


def test_armour_stops_dice_and_an_outstanding_hit_doubles_the_rest():
    drill = own("Drill", damage="2D6", skill="Pistol", ranges="9/18", piercing=1)
    fight = fight_of(agent(drill), person("Leather jacket"), aim=1)
    assert taken(play_of(attack(fight, GUN, "5", "3 6", CHEST).fight)) == {"Chest": 3}
    assert taken(play_of(attack(fight, GUN, "4", "3 6", CHEST).fight)) == {"Chest": 6}
    assert taken(play_of(attack(fight, GUN, "5", "3 6", ABDOMEN).fight)) == {"Abdomen": 9}
    assert taken(play_of(attack(fight, "Drill", "5", "3 6", CHEST).fight)) == {"Chest": 9}


@pytest.mark.parametrize(
    ("cover", "open_faces"),
    [("", 10), ("quarter", 6), ("half", 4), ("three-quarters", 2)],
)
def test_cover_stops_a_hit_on_the_places_that_it_hides(cover, open_faces):
    fight, hurt = fight_of(agent(), person(), cover=cover), []
    for face in range(1, 11):
        shock = ["1"] if face == 1 else []
        hurt.append(attack(fight, GUN, "7", "1 1", str(face), *shock).struck[0].had_effect)
    assert hurt == [True] * open_faces + [False] * (10 - open_faces)


def test_each_shot_of_a_burst_has_its_own_die_and_only_the_first_is_aimed():
    dice = "14", "1 2", LEG, "8", "7", "1 2", RIGHT_ARM
    fight = attack(fight_of(agent(), person(), aim=1), GUN, *dice, burst=3).fight
    assert taken(play_of(fight)) == {"Right arm": 3, "Right leg": 3}
    # The 6 points came in one phase, and are over Agility.
    assert "knocked down" in play_of(fight).states()
    assert play_of(fight, "a").equipment.find(GUN).rounds_left == 12


def test_a_blow_is_difficult_and_a_block_formidable_and_costs_a_turn():
    boxer = person(Unarmed_Combat="+5")
    fight = next_turn(fight_of(boxer, boxer)).fight
    assert chances(fight, "unarmed").hit == Fraction(10, 20)
    assert chances(fight, "unarmed", "block").hit == Fraction(10, 20) * Fraction(15, 20)
    assert taken(play_of(attack(fight, "unarmed", "10", LEG).fight)) == {"Right leg": 2}
    blocked = attack(fight, "unarmed", "5", "1", defence="block")
    assert not blocked.struck[0].is_hit
    turns, fight = [], blocked.fight
    for _ in range(4):
        fight = next_turn(fight).fight
        turns.append(fight.now)
    assert turns == [(1, 1, "a"), (2, 2, "a"), (2, 1, "a"), (2, 1, "b")]


def test_a_block_still_costs_a_turn_when_a_wound_takes_away_the_phase_that_it_spent():
    fight = fight_of(person(Initiative="+2"), person(Initiative="+1"))
    fight = replace(fight, fighters=tuple(replace(each, given=None) for each in fight.fighters))
    fight = attack(next_turn(fight).fight, "unarmed", "1", "20", defence="block").fight
    fight = fight.with_wounds("b", after(person(), Hurt("7", "abdomen")).play().state)
    turns = []
    for _ in range(3):
        fight = next_turn(fight).fight
        turns.append(fight.now)
    assert turns == [(1, 2, "a"), (1, 1, "a"), (2, 3, "a")]


def test_an_npc_blocks_once_a_round_and_never_with_its_only_turn():
    def usual(fight):
        exchange = rules.exchange_with(fight, Attack("a", "unarmed", ("b",)), "b")
        return play_of(fight).usual_defence(exchange)

    assert usual(fight_of(person(), person(Unarmed_Combat="+9", Strength="+7"))) == ""
    fight = fight_of(person(), person(Unarmed_Combat="+9", Strength="+7", Initiative="+1"))
    assert usual(fight) == "block"
    assert usual(attack(fight, "unarmed", "1", "20", defence="block").fight) == ""


def test_a_blast_does_half_out_to_twice_its_radius_on_a_place_rolled_for_each():
    bomb = own("Bomb", damage="2D6", skill="Pistol", ranges="9/18", blast=4)
    fight = fight_of(agent(bomb), person(), person())
    made = attack(fight, "Bomb", "7", "4 5", LEG, CHEST, at="bc", from_blast={"b": 4, "c": 8})
    assert [taken(each.after) for each in made.struck] == [{"Right leg": 9}, {"Chest": 4}]


@pytest.mark.parametrize(
    ("damage", "where", "is_out", "is_dead"),
    [
        *((20, "left leg", False, False), (21, "left leg", True, False)),
        *((10, "head", False, False), (11, "head", True, True), (36, "head", True, True)),
    ],
)
def test_a_critical_wound_drops_and_one_to_the_head_kills(damage, where, is_out, is_dead):
    hurt = after(agent(), Hurt(str(damage), where))
    assert (hurt.play().is_out(), hurt.play().is_dead()) == (is_out, is_dead)
    if is_out:
        with pytest.raises(BadInput, match="cannot attack"):
            chances(fight_of(hurt, person()), GUN)


def test_damage_as_rolled_needs_its_dice_where_armour_could_stop_them():
    vested = person("Ballistic vest")
    for where in ("chest", ""):
        with pytest.raises(BadInput, match="give the damage's dice"):
            after(vested, Strike("12", where))
    assert taken(after(vested, Strike("12", "chest", faces=(3, 4, 5))).play()) == {"Chest": 3}
    assert taken(after(vested, Strike("12", "abdomen")).play()) == {"Abdomen": 12}


@pytest.mark.parametrize(
    ("weapon", "defence", "cover", "how"),
    [
        (GUN, "", "half", {}),
        ("Pea", "", "three-quarters", {"burst": 2, "modifier": 1}),
        ("Bomb", "", "", {"from_blast": {"b": 5}}),
        ("Baseball bat", "block", "", {"modifier": 9}),
    ],
)
def test_each_chance_agrees_with_every_way_that_the_dice_can_fall(weapon, defence, cover, how):
    """Small dice keep the ways few. The first edition's D10 has no outstanding hits."""
    edition = {"edition": "first"} if how.get("burst") or defence else {}
    pea = own("Pea", damage="1D2", skill="Pistol", ranges="9", bursts=2)
    bomb = own("Bomb", damage="2D4", skill="Pistol", ranges="9", blast=4)
    target = person(
        "Leather jacket" if weapon == GUN else "Torch", options=edition, Unarmed_Combat="+4"
    )
    for track in target.play().tracks()[:2]:
        target = after(target, Hurt(str(2 * track.most - 2), track.name))
    attacker = agent(pea, bomb, "Baseball bat", options=edition)
    assert_chances_are_true(fight_of(attacker, target, cover=cover, aim=1), weapon, defence, **how)


def test_a_critical_wound_heals_a_band_in_seven_days_then_four_three_and_one():
    patient, seen = after(person(), Hurt("25", "left leg")), []
    for days in (6, 1, 3, 1, 3, 1):
        patient = after(patient, Rest(str(days)))
        seen.append(taken(patient.play()).get("Left leg", 0))
    assert seen == [25, 20, 20, 10, 5, 0]
    assert not patient.character.play.wounds


def test_first_aid_takes_two_days_off_once_for_each_wound():
    def treated(patient, dice):
        medic = Participant.bystander(person(First_Aid="+1"), "medic")
        done = healing.first_aid(medic, Participant.bystander(patient, "patient"), dice, Random())
        assert done.check.chance == Fraction(12, 20)
        return after(patient, *done.commands[-1][1])

    hurt = after(person(), Hurt("15", "left leg"), Hurt("8", "left arm"))
    seen_to = treated(treated(hurt, "12"), "13")
    assert taken(after(seen_to, Rest("2")).play()) == {"Left arm": 8, "Left leg": 10}
    with pytest.raises(BadInput, match="has had first aid"):
        treated(seen_to, "1")
