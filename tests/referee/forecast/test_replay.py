"""The quick fights are the table's fights: the same dice give the same wounds."""

from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from rollsheet import load_rules, roll
from rollsheet.campaign.folder import Campaign
from rollsheet.core.fight import FOES, PARTY
from rollsheet.core.stance import COVERS
from rollsheet.core.throws import RecordingThrow
from rollsheet.editor import attacking
from rollsheet.editor.joining import Joiner
from rollsheet.editor.playing import Reload
from rollsheet.editor.trading import Gain
from rollsheet.referee.forecast.routine import Action
from rollsheet.referee.forecast.sample import Sample
from rollsheet.referee.forecast.scenario import Scenario
from rollsheet.referee.forecast.seeded_dice import SeededDice
from rollsheet.referee.forecast.simulator import Simulator
from rollsheet.web.workshop import Workshop
from tests.effort import usually
from tests.referee.forecast.forecasts import ARMS, GAMES, between, rolled

TACTICS = ("steady", "focused", "all-out")


def wounds_in(fight):
    return {each.key: each.play.state for each in fight.fighters}


def any_setting(game, seed):
    """Any line-up, range, cover, surprise and tactics. Every other one is under way."""
    rng = Random(seed)
    wild = game == "stargate" and rng.random() < 0.3
    sides = [
        [rolled(game, rng.randrange(16), wild) for _ in range(rng.randint(1, 4))] for _ in "pf"
    ]
    metres, surprised = rng.choice([None, 0, 8, 30, 150]), rng.choice(["", "", PARTY, FOES])
    fight = between(*sides, rng.choice(list(COVERS)), metres=metres, surprised=surprised)
    tactics = {PARTY: rng.choice(TACTICS), FOES: rng.choice(TACTICS)}
    if seed % 2:
        begun = Sample(Scenario(fight, tactics), SeededDice("so far"), seed)
        for move in islice(begun.moves(), rng.randint(1, 12)):
            if not begun.winner:
                fight = replace(rng.choice([move.before, move.after]), metres=metres)
    return Scenario(fight, tactics)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(usually(8, thorough=18)))
def test_a_quick_fight_ends_as_the_one_that_the_rules_play_from_its_dice(game, seed):
    scenario = any_setting(game, seed)
    simulator = Simulator(scenario, SeededDice(seed))
    for number in range(3):
        sample = Sample(scenario, SeededDice(seed), number)
        moves, ending = list(sample.moves()), simulator.play(number)
        assert ending.winner == sample.winner
        if ending.winner:
            assert ending.rounds == moves[-1].before.round - max(scenario.fight.round, 1) + 1
        assert {each.fighter.key: each.wounds for each in simulator.combatants} == wounds_in(
            sample.fight
        )


class Replayed(Random):
    """Gives the random numbers that make dice fall as these did."""

    def __init__(self, thrown):
        super().__init__()
        self.left = [(face - 0.5) / dice.sides for dice, faces in thrown for face in faces]

    def random(self):
        return self.left.pop(0)


def encounter_of(folder, game):
    """Three of the party against two copies of an NPC, 25 m apart."""
    workshop, joining = Workshop(campaign := Campaign(folder)), []
    for seed in range(4):
        path = campaign.add(
            roll(load_rules(game), seed=seed, settings={"role": "pc" if seed else "npc"})
        )
        kit = [Gain(name, price="0") for name in ARMS[game][seed % 2 : 3]]
        joining.append(Joiner(workshop.editor.do(campaign.open(path), *kit).after, 2))
    workshop.fight.join(joining)
    workshop.fight.set_range("25")
    workshop.fight.hide([each.key for each in workshop.fight.now().order], False)
    for each in workshop.fight.now().order:
        workshop.fight.set_standing(each.key, "auto")
    return workshop.fight


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("tactics", usually(["steady"], thorough=["steady", "focused"]))
def test_a_sample_fight_replays_through_the_encounters_commands_to_the_same_wounds(
    tmp_path, game, tactics
):
    editor = encounter_of(tmp_path, game)
    editor.rng = Random(2)
    editor.roll_initiative()
    editor.next_turn()
    scenario, dice = Scenario(editor.now().fight, {PARTY: tactics}), SeededDice(7)
    dice.throw = RecordingThrow(dice.throw)
    sample = Sample(scenario, dice, 0)
    moves = list(sample.moves())
    editor.rng = Replayed(dice.throw.thrown)
    for place, move in enumerate(moves):
        if place:
            editor.next_turn()
        assert editor.now().fight.now == move.before.now
        if move.attack:
            editor.set_range(str(move.before.metres))
            attacking.declare(editor, move.attack)
        elif move.is_aiming:
            attacking.aim(editor, move.fighter.key)
        elif move.step.action is Action.RELOAD:
            editor.do(move.fighter.key, Reload(move.step.weapon.key), "reloading")
    assert editor.rng.left == []
    saved = Workshop(Campaign(tmp_path)).fight.now().fight
    simulator = Simulator(scenario, SeededDice(7))
    assert simulator.play(0).winner == sample.winner != ""
    assert wounds_in(saved) == {each.fighter.key: each.wounds for each in simulator.combatants}
