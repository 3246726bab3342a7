"""What a combatant does turn after turn: close in, attack and reload.

No roll affects these decisions, so they are worked out once and serve every fight.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from rollsheet.core import attack as rules
from rollsheet.core.attack import AnyExchange, AnyRules
from rollsheet.core.attack_rules import Attack
from rollsheet.core.attempts import after_firing
from rollsheet.core.errors import BadInput
from rollsheet.core.fight import Fight, Fighter
from rollsheet.core.forecasting import Tactic
from rollsheet.core.items import EquipmentRow
from rollsheet.core.stance import DODGE, PARRY, Stance
from rollsheet.core.state import PlayState
from rollsheet.referee.forecast.seeded_dice import SeededDice

ARMS_LENGTH = 3
"""The greatest distance, in metres, at which a melee attack can be made."""
_TRIALS = 300
"""How many attacks are rolled to estimate a weapon's damage."""
_WORTH_CLOSING = 3
"""A combatant stops shooting and closes in if that makes harm this many times as likely."""


class Action(Enum):
    """What a turn is spent on."""

    ATTACK = auto()
    CLOSE_IN = auto()
    RELOAD = auto()
    WAIT = auto()


@dataclass(frozen=True, eq=False)
class AttackMode:
    """One way to attack: a weapon and a size of burst, at one range.

    `exchange` is such an attack on the commonest enemy. `damage_per_turn` is an average that allows
    for turns spent aiming and reloading. `chance` is the chance that an attack does any damage.
    `shots` numbers the rolls to hit, and `defended_by` is `DODGE` or `PARRY`.
    """

    exchange: AnyExchange
    is_aimed: bool
    damage_per_turn: float
    chance: float
    shots: range
    defended_by: str
    stuns: bool


class _Option(NamedTuple):
    row: EquipmentRow
    mode: AttackMode
    is_ready: bool


class Step:
    """One turn of a routine, for a combatant in the state `record` at `metres` from the enemy.

    `mode` is how they attack, or None on a turn without an attack.
    """

    def __init__(self, routine: "Routine", record: PlayState, metres: int | None) -> None:
        self._routine, self.metres = routine, metres
        self._play = routine.play.in_state(record)
        best = routine.best_option(self._play, metres)
        if best and metres and self._would_do_far_better_close_by(best.mode):
            best = None
        self.weapon = best.row if best else None
        self.mode = best.mode if best and best.is_ready else None
        if best:
            self.action = Action.ATTACK if best.is_ready else Action.RELOAD
        else:
            self.action = Action.CLOSE_IN if metres else Action.WAIT

    def _would_do_far_better_close_by(self, here: AttackMode) -> bool:
        needed = here.chance * _WORTH_CLOSING
        close_by = self._routine.best_option(self._play, 0) if needed < 1 else None
        return close_by is not None and close_by.mode.chance > needed

    def when_attacked_from(self, metres: int | None) -> "Step":
        """The step to take instead: a combatant who is closing in gains the attacker's ground."""
        if self.action is Action.CLOSE_IN and metres != self.metres:
            return self._routine.step(self._play.record, metres)
        return self

    @cached_property
    def record_after(self) -> PlayState:
        """The state of play with this turn's rounds fired, or loaded."""
        if self.weapon is None:
            return self._play.record
        if self.mode is None:
            return self._play.equipment.reloaded(self.weapon)
        return after_firing(self._play, self.weapon, self.mode.exchange.attack.burst)

    @cached_property
    def next(self) -> "Step":
        """The turn after this one."""
        metres = self.metres
        if self.action is Action.CLOSE_IN and metres:
            metres = max(metres - self._play.tactics.pace, 0)
        return self._routine.step(self.record_after, metres)


class Routine:
    """The turns of one combatant, who picks the weapons that work best against `enemy`."""

    def __init__(self, fighter: Fighter, enemy: Fighter, tactic: Tactic) -> None:
        self._fighter, self._enemy, self._tactic = fighter, enemy, tactic
        self.play = rules.rules_of(fighter)
        self._steps: dict[object, Step] = {}
        self._modes: dict[object, AttackMode | None] = {}

    def step(self, record: PlayState, metres: int | None) -> Step:
        """The turn for this state and range. Reloading leads back to an earlier step."""
        key = frozenset(record.items.items()), metres
        if key not in self._steps:
            self._steps[key] = Step(self, record, metres)
        return self._steps[key]

    def best_option(self, play: AnyRules, metres: int | None) -> _Option | None:
        """The best weapon in range, in its best mode, preferring a mode that needs no reload.

        None if no weapon can do damage from this far, so that the combatant closes in.
        """
        options = [
            each for each in self._options(play, metres) if each.mode.damage_per_turn or not metres
        ]
        if not options:
            return None
        weapon = max(options, key=lambda each: each.mode.damage_per_turn).row.id
        uses = [each for each in options if each.row.id == weapon]
        return max(uses, key=lambda each: (each.is_ready, each.mode.damage_per_turn))

    def _options(self, play: AnyRules, metres: int | None) -> Iterator[_Option]:
        for row in rules.arsenal(play):
            gear = row.item.gear
            if gear is None or gear.blast or row.lot.put_down:
                continue
            if not play.is_shot(row.item) and (metres or 0) > ARMS_LENGTH:
                continue
            bursts = (1, *gear.bursts) if self._tactic.bursts else (1,)
            for burst in bursts:
                is_ready = row.rounds_left is None or row.rounds_left >= burst
                if not (is_ready or (row.can_reload and gear.shots >= burst)):
                    continue
                key = row.id, burst, metres
                if key not in self._modes:
                    self._modes[key] = self._attack_mode(play, row, burst, metres)
                if mode := self._modes[key]:
                    yield _Option(row, mode, is_ready)

    def _attack_mode(
        self, play: AnyRules, row: EquipmentRow, burst: int, metres: int | None
    ) -> AttackMode | None:
        """None, if the rules refuse such an attack, as at too long a range."""
        if row.can_reload:
            play = play.in_state(play.equipment.reloaded(row))
        is_aimed = self._tactic.aim and play.is_shot(row.item) and play.most_aim() > 0
        attacker = replace(self._fighter, play=play, stance=Stance(aim=1 if is_aimed else 0))
        enemy = replace(self._enemy, stance=Stance(self._enemy.stance.cover))
        attack = Attack(attacker.key, row.key, (enemy.key,), burst)
        with contextlib.suppress(BadInput):
            exchange = rules.exchange_with(
                Fight((attacker, enemy), metres=metres), attack, enemy.key
            )
            turns = 2.0 if is_aimed else 1.0
            if exchange.gear.shots and exchange.gear.is_refilled:
                turns += 1 / (exchange.gear.shots // burst)
            damage, chance = _trial_damage(play, exchange)
            return AttackMode(
                exchange=exchange,
                is_aimed=is_aimed,
                damage_per_turn=damage / turns,
                chance=chance,
                shots=range(play.shots(attack)),
                defended_by=DODGE if play.is_shot(row.item) else PARRY,
                stuns=exchange.gear.stun,
            )
        return None


def _trial_damage(play: AnyRules, exchange: AnyExchange) -> tuple[float, float]:
    """An attack's mean damage and its chance of doing any, estimated with fixed dice.

    A hit that only stuns counts as one point.
    """
    strike, dice, shots = (
        play.strike(exchange),
        SeededDice("trials"),
        range(play.shots(exchange.attack)),
    )
    dice.start(0)
    damages = []
    for _ in range(_TRIALS):
        damage = 0
        for number in shots:
            if blow := strike.roll(number, 0, dice.throw):
                damage += max(blow[0], 1)
        damages.append(damage)
    return sum(damages) / _TRIALS, 1 - damages.count(0) / _TRIALS


def metres_between(one: Step, other: Step) -> int | None:
    """The metres between two enemies, of whom either may have closed in."""
    if one.metres is None or other.metres is None:
        return None
    return min(one.metres, other.metres)
