"""One fight of a forecast, played by the very functions that the Encounter calls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rollsheet.core import attack as attacks
from rollsheet.core import fight as turns
from rollsheet.core.attack_rules import Attack, AttackInputs, Exchange
from rollsheet.core.fight import Fight, Fighter
from rollsheet.core.throws import Throw
from rollsheet.referee.forecast.routine import Action, Step, metres_between
from rollsheet.referee.forecast.scenario import ENEMY_OF, MOST_ROUNDS, SIDES, Scenario
from rollsheet.referee.forecast.seeded_dice import SeededDice


class Move(NamedTuple):
    """One turn: the fight `before` and `after` it, and the `step` of the combatant's routine.

    If it has no `attack` and is not aiming, the step's action says how it was spent.
    """

    before: Fight
    after: Fight
    step: Step
    attack: Attack | None = None
    struck: attacks.TargetResult | None = None
    is_aiming: bool = False

    @property
    def fighter(self) -> Fighter:
        """Whose turn it is."""
        return self.before.fighter(self.before.turn)


class _NpcInputs(AttackInputs):
    """Answers an attack's questions: the target defends as an NPC would, or not at all."""

    def __init__(self, throw: Throw, defends: bool) -> None:
        super().__init__(throw)
        self._defends = defends

    def defence(self, exchange: Exchange[Any], options: Sequence[str]) -> str:
        return super().defence(exchange, options) if self._defends else ""


class Sample:
    """The forecast's fight with this number. `fight` is its state after the moves made so far."""

    def __init__(self, scenario: Scenario, dice: SeededDice, number: int) -> None:
        self._scenario, self._dice = scenario, dice
        self._steps = {each.key: scenario.first_step(each) for each in scenario.fight.fighters}
        self._focused_targets: dict[str, str] = {}
        dice.start(number)
        fight = scenario.fight
        if not fight.round:
            fight = replace(fight, fighters=tuple(dice.shuffled(fight.fighters)))
        if any(each.rolls and not each.is_out and each.given is None for each in fight.fighters):
            fight = turns.roll_initiative(fight, dice.throw).fight
        self.fight = fight

    @property
    def winner(self) -> str:
        """The only side with anybody standing, or "" if the fight is undecided."""
        standing = [side for side in SIDES if self._standing(side)]
        return standing[0] if len(standing) == 1 else ""

    def moves(self) -> Iterator[Move]:
        """Plays it to the end."""
        last_round = max(self.fight.round, 1) + MOST_ROUNDS - 1
        while not self.winner and any(self.fight.turns_to_come()):
            self.fight = turns.next_turn(self.fight, self._dice.throw).fight
            if self.fight.round > last_round:
                return
            move = self._move(Move(self.fight, self.fight, self._steps[self.fight.turn]))
            self.fight = move.after
            yield move

    def _move(self, move: Move) -> Move:
        fight, fighter, step = move.before, move.fighter, move.step
        if step.mode and step.mode.is_aimed and not fighter.stance.aim:
            return move._replace(after=attacks.aim(fight, fighter.key), is_aiming=True)
        self._steps[fighter.key] = step.next
        if step.weapon and step.action is Action.RELOAD:
            play = attacks.rules_of(fighter)
            loaded = play.in_state(play.equipment.reloaded(step.weapon))
            return move._replace(after=fight.with_fighter(replace(fighter, play=loaded)))
        if not (step.weapon and step.mode):
            return move
        target = self._target_of(fighter)
        fight = replace(fight, metres=metres_between(step, self._steps[target.key]))
        self._steps[target.key] = self._steps[target.key].when_attacked_from(fight.metres)
        attack = Attack(
            fighter.key, step.weapon.key, (target.key,), step.mode.exchange.attack.burst
        )
        inputs = _NpcInputs(self._dice.throw, self._scenario.tactic_of(target.side).defend)
        after, (struck,) = attacks.resolve(fight, attack, inputs)
        return move._replace(before=fight, after=after, attack=attack, struck=struck)

    def _target_of(self, fighter: Fighter) -> Fighter:
        enemies = self._standing(ENEMY_OF[fighter.side])
        for each in enemies:
            if each.key == self._focused_targets.get(fighter.side):
                return each
        target = self._dice.pick(enemies)
        if self._scenario.tactic_of(fighter.side).gang_up:
            self._focused_targets[fighter.side] = target.key
        return target

    def _standing(self, side: str) -> list[Fighter]:
        """A side's standing combatants, in the scenario's order, as the simulator lists them."""
        now = {each.key: each for each in self.fight.fighters}
        everyone = (now[each.key] for each in self._scenario.fight.fighters)
        return [each for each in everyone if each.side == side and not each.is_out]
