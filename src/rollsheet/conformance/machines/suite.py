"""The machines, put together from their rules, as tests of the conformance suite."""

import os
from collections import Counter
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import initialize, rule, run_state_machine_as_test

from rollsheet.conformance.machines.base import RANDOM, Machine
from rollsheet.conformance.machines.building import BuildingRules
from rollsheet.conformance.machines.merging import MergingRules
from rollsheet.conformance.machines.playing import PlayingRules
from rollsheet.conformance.machines.secrets import SecretRules
from rollsheet.conformance.machines.trading import TradingRules
from rollsheet.core.evaluate import evaluate
from rollsheet.core.game import AnyRules
from rollsheet.editor import building, trading

STEPS = "ROLLSHEET_STEPS"
"""The environment variable that gives each machine so many steps, for a long run."""
SEED = "ROLLSHEET_SEED"
_USUAL_STEPS = 200
_STEPS_IN_A_RUN = 50


class Building(BuildingRules):
    """One character, from any point of its creation."""

    @initialize(rng=RANDOM)
    def begin(self, rng: Random) -> None:
        """Starts with a blank character, a finished one, or one that is partly made."""
        character = self.rolled_character(rng).with_ledger(())
        asked = [each.key for each in evaluate(self.game_rules, character).questions]
        answered = rng.choice([0, rng.randrange(len(asked)), len(asked), len(asked)])
        for key in asked[answered:]:
            character = character.with_answer(key, None)
        self.add(character, "Ila")


class Playing(PlayingRules, SecretRules):
    """Two finished characters, one of them filed in a subfolder, and two NPCs."""

    @initialize(rng=RANDOM)
    def begin(self, rng: Random) -> None:
        """Adds the characters. Bo has money to spend, and Ila's creation is not yet locked."""
        self.add(self.rolled_character(rng), "Ila")
        self.add(self.rolled_character(rng), "Bo", folder="away")
        self.send(self.referee, self.paths[-1], trading.Cash("20000"), rng)
        self.foe = self.campaign.add(evaluate(self.game_rules, self.rolled_character(rng)))
        self.villain = self.campaign.add(evaluate(self.game_rules, self.rolled_character(rng)))


class Everything(Playing, BuildingRules):
    """`Playing`, where creation can also be opened again in the middle of play."""

    @rule(rng=RANDOM)
    def unlock_or_lock(self, rng: Random) -> None:
        """Mostly unlocks, since any ledger entry locks creation again."""
        command = building.Unlock() if rng.random() < 0.8 else building.Lock()
        self.send(self.referee, rng.choice(self.paths), command, rng)


class Copies(MergingRules, TradingRules, PlayingRules, BuildingRules):
    """Two or three copies of one character, over the weeks."""

    # These rules need two different characters, so they are switched off.
    hand_over = use_the_purse = look_at_the_party = None  # type: ignore[assignment]

    @initialize(rng=RANDOM)
    def begin(self, rng: Random) -> None:
        """Adds a character and its copies. Half of the time, its creation is still open."""
        self.add(self.rolled_character(rng).with_ledger(()), "Ila")
        if rng.random() < 0.5:
            self.send(self.referee, self.paths[0], trading.Cash("20000"), rng)
        for folder in ["home", "laptop"][: rng.randint(1, 2)]:
            self.copy_to(folder)


class MachineConformance:
    """Part of `Conformance`."""

    def rules(self) -> AnyRules:
        """The rules under test."""
        raise NotImplementedError

    @pytest.mark.parametrize("machine", [Building, Playing, Everything, Copies])
    def test_the_properties_hold_after_any_commands(self, machine: type[Machine]) -> None:
        wanted, tally = int(os.environ.get(STEPS, _USUAL_STEPS)), Counter[str]()
        # The runs go in small batches, since Hypothesis ends some early.
        options = settings(
            max_examples=min(wanted // _STEPS_IN_A_RUN + 1, 20),
            stateful_step_count=_STEPS_IN_A_RUN,
            database=None,
            deadline=None,
            derandomize=False,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        seeds = Random(os.environ.get(SEED, "1"))
        while tally["steps"] < wanted:
            bound = type(machine.__name__, (machine,), {"game_rules": self.rules(), "tally": tally})
            run_state_machine_as_test(seed(seeds.getrandbits(32))(bound), settings=options)
        print(f"{machine.__name__}: {dict(tally.most_common())}")
        assert tally.total() - tally["steps"] > wanted // 10, "hardly any command went through"
