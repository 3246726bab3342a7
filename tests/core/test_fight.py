"""A fight's rules need no file, and leave the fight that they were given as it was."""

from dataclasses import replace
from random import Random

import pytest

import rollsheet
from rollsheet.core import fight as rules
from rollsheet.core.attack import resolve
from rollsheet.core.attack_rules import UNARMED, Attack, AttackInputs
from rollsheet.core.errors import Refusal
from rollsheet.core.fight import FOES, Fight, Fighter
from rollsheet.core.play import Hit
from rollsheet.core.throws import fair


def fighter(key, game, given=None):
    made = rollsheet.load_rules(game)
    character = replace(made.blank(), answers={"origin": "existing"})
    return Fighter(key, key.title(), rollsheet.evaluate(made, character).play(), given)


def all_show(face):
    return lambda dice: (face,) * dice.number


def test_initiative_is_rolled_for_newcomers_and_then_for_everyone():
    fight = Fight((fighter("al", "traveller", 5), fighter("bo", "traveller")))
    fight, events = rules.roll_initiative(fight, all_show(4))
    # Dexterity 7 adds nothing.
    assert [(each.key, each.initiative) for each in fight.order] == [("bo", 8), ("al", 5)]
    assert [each.key for each in events] == ["bo"]
    assert [each.roll.total for each in rules.roll_initiative(fight, all_show(1)).events] == [2, 2]


def test_a_hit_wounds_its_target_alone_and_the_turn_passes_the_fallen_by():
    before = Fight((fighter("al", "traveller", 9), fighter("bo", "traveller", 3)))
    after, (event,) = rules.land_hit(before, "al", Hit(14, "head"), all_show(1), all_show(1))
    assert "unconscious" in event.words
    left = [sum(t.now for t in each.play.sheet.tracks) for each in (*before.order, *after.order)]
    assert left == [21, 21, 7, 21]
    assert rules.next_turn(after).fight.turn == "bo"
    alone = replace(after, fighters=after.fighters[:1])
    with pytest.raises(Refusal, match="nobody in the fight can act"):
        rules.next_turn(alone)


def test_a_stun_lasts_for_the_rest_of_its_round_and_the_next():
    fight = rules.next_turn(Fight((fighter("kim", "stargate", 1),))).fight
    # Muscle 2D shows 2, so 3 damage beats it by 1.
    fight = rules.land_hit(fight, "kim", Hit(3), all_show(1), all_show(1)).fight
    fight, events = rules.next_turn(fight)
    assert (fight.round, fight.fighters[0].play.states(), events) == (2, ["Stunned"], [])
    fight, events = rules.next_turn(fight)
    assert (fight.fighters[0].play.states(), events[0].words) == ([], "No longer stunned.")


@pytest.mark.parametrize("game", ["traveller", "stargate", "dark-conspiracy"])
def test_a_whole_fight_runs_on_dice_alone_and_the_same_dice_give_the_same_end(game):
    start = Fight((fighter("al", game, 2), replace(fighter("bo", game, 1), side=FOES)))

    def played():
        fight, throw = start, fair(Random(1))
        while not any(each.is_out for each in fight.fighters):
            fight = rules.next_turn(fight, throw).fight
            other = "bo" if fight.turn == "al" else "al"
            blow = Attack(fight.turn, UNARMED, (other,), modifier=4)
            fight = resolve(fight, blow, AttackInputs(throw)).fight
        return fight.round, [each.play.record for each in fight.fighters]

    assert played() == played()
    assert not any(each.play.record for each in start.fighters)
