"""One fight of a forecast, played by the very functions that the Encounter calls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rollsheet.core import attack as attacks
from rollsheet.core import fight as turns
from rollsheet.core.attack_rules import Attack, AttackInputs, Exchange
from rollsheet.core.fight import Fight, Fighter
from rollsheet.core.throws import Throw
from rollsheet.referee.forecast.luck import Luck
from rollsheet.referee.forecast.routine import Action, Step, between
from rollsheet.referee.forecast.setting import ENEMY_OF, MOST_ROUNDS, SIDES, Setting


class Move(NamedTuple):
    """One turn: the fight `before` and `after` it, and the `step` of the fighter's routine.

    It is an `attack`, or aiming, or else what the step says.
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


class _Table(AttackInputs):
    """A table at which the target defends as an NPC would, or not at all."""

    def __init__(self, throw: Throw, defends: bool) -> None:
        super().__init__(throw)
        self._defends = defends

    def defence(self, exchange: Exchange[Any], options: Sequence[str]) -> str:
        return super().defence(exchange, options) if self._defends else ""


class Sample:
    """The fight with this number. `fight` is how it stands after the moves that have been taken."""

    def __init__(self, setting: Setting, luck: Luck, number: int) -> None:
        self._setting, self._luck = setting, luck
        self._steps = {each.key: setting.first_step(each) for each in setting.fight.fighters}
        self._singled_out: dict[str, str] = {}
        luck.start(number)
        fight = setting.fight
        if not fight.round:
            fight = replace(fight, fighters=tuple(luck.shuffled(fight.fighters)))
        if any(each.rolls and not each.is_out and each.given is None for each in fight.fighters):
            fight = turns.roll_initiative(fight, luck.throw).fight
        self.fight = fight

    @property
    def winner(self) -> str:
        """The side that alone has anybody standing, or nothing."""
        standing = [side for side in SIDES if self._standing(side)]
        return standing[0] if len(standing) == 1 else ""

    def moves(self) -> Iterator[Move]:
        """Plays it to the end."""
        last_round = max(self.fight.round, 1) + MOST_ROUNDS - 1
        while not self.winner and any(self.fight.turns_to_come()):
            self.fight = turns.next_turn(self.fight, self._luck.throw).fight
            if self.fight.round > last_round:
                return
            move = self._move(Move(self.fight, self.fight, self._steps[self.fight.turn]))
            self.fight = move.after
            yield move

    def _move(self, move: Move) -> Move:
        fight, fighter, step = move.before, move.fighter, move.step
        if step.arming and step.arming.is_aimed and not fighter.stance.aim:
            return move._replace(after=attacks.aim(fight, fighter.key), is_aiming=True)
        self._steps[fighter.key] = step.next
        if step.weapon and step.action is Action.RELOAD:
            play = attacks.rules_of(fighter)
            loaded = play.in_state(play.equipment.reloaded(step.weapon))
            return move._replace(after=fight.with_fighter(replace(fighter, play=loaded)))
        if not (step.weapon and step.arming):
            return move
        target = self._target_of(fighter)
        fight = replace(fight, metres=between(step, self._steps[target.key]))
        self._steps[target.key] = self._steps[target.key].when_attacked_from(fight.metres)
        attack = Attack(
            fighter.key, step.weapon.key, (target.key,), step.arming.exchange.attack.burst
        )
        table = _Table(self._luck.throw, self._setting.tactic_of(target.side).defend)
        after, (struck,) = attacks.resolve(fight, attack, table)
        return move._replace(before=fight, after=after, attack=attack, struck=struck)

    def _target_of(self, fighter: Fighter) -> Fighter:
        enemies = self._standing(ENEMY_OF[fighter.side])
        for each in enemies:
            if each.key == self._singled_out.get(fighter.side):
                return each
        target = self._luck.pick(enemies)
        if self._setting.tactic_of(fighter.side).gang_up:
            self._singled_out[fighter.side] = target.key
        return target

    def _standing(self, side: str) -> list[Fighter]:
        """In the setting's order, whatever lots were drawn."""
        now = {each.key: each for each in self.fight.fighters}
        everyone = (now[each.key] for each in self._setting.fight.fighters)
        return [each for each in everyone if each.side == side and not each.is_out]
