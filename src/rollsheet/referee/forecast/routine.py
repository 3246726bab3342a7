"""What a fighter does with one turn after another: closes in, attacks, and reloads.

No die has a say in that, so it is the same in every fight.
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
from rollsheet.referee.forecast.luck import Luck

ARMS_LENGTH = 3
"""The most metres over which a blow is struck."""
_TRIALS = 300
_WORTH_CLOSING = 3
"""How many times as often one must do harm from close by, to give up shooting from afar."""


class Action(Enum):
    """What a turn goes on."""

    ATTACK = auto()
    CLOSE_IN = auto()
    RELOAD = auto()
    WAIT = auto()


@dataclass(frozen=True, eq=False)
class Arming:
    """One way to attack, whatever the rounds left. Its `exchange` is against the commonest enemy.

    `worth` is the damage that it does in a turn on average, with the turns that go on aiming and
    reloading, and `chance` is that of an attack's doing any. `shots` has the number of each roll to
    hit, and `met_by` says which of a dodge and a parry would stand against it.
    """

    exchange: AnyExchange
    is_aimed: bool
    worth: float
    chance: float
    shots: range
    met_by: str
    stuns: bool


class _Option(NamedTuple):
    row: EquipmentRow
    arming: Arming
    is_ready: bool


class Step:
    """One turn of a routine, for a fighter with this `record`, so many `metres` from the enemy."""

    def __init__(self, routine: "Routine", record: PlayState, metres: int | None) -> None:
        self._routine, self.metres = routine, metres
        self._play = routine.play.in_state(record)
        best = routine.best_option(self._play, metres)
        if best and metres and self._would_do_far_better_close_by(best.arming):
            best = None
        self.weapon = best.row if best else None
        self.arming = best.arming if best and best.is_ready else None
        if best:
            self.action = Action.ATTACK if best.is_ready else Action.RELOAD
        else:
            self.action = Action.CLOSE_IN if metres else Action.WAIT

    def _would_do_far_better_close_by(self, here: Arming) -> bool:
        needed = here.chance * _WORTH_CLOSING
        close_by = self._routine.best_option(self._play, 0) if needed < 1 else None
        return close_by is not None and close_by.arming.chance > needed

    def when_attacked_from(self, metres: int | None) -> "Step":
        """One who is closing in has no further to go than to an enemy who has come nearer."""
        if self.action is Action.CLOSE_IN and metres != self.metres:
            return self._routine.step(self._play.record, metres)
        return self

    @cached_property
    def record_after(self) -> PlayState:
        """The state of play with this turn's rounds fired, or loaded."""
        if self.weapon is None:
            return self._play.record
        if self.arming is None:
            return self._play.equipment.reloaded(self.weapon)
        return after_firing(self._play, self.weapon, self.arming.exchange.attack.burst)

    @cached_property
    def next(self) -> "Step":
        """The turn after this one."""
        metres = self.metres
        if self.action is Action.CLOSE_IN and metres:
            metres = max(metres - self._play.tactics.pace, 0)
        return self._routine.step(self.record_after, metres)


class Routine:
    """The turns of one fighter, who picks weapons with this `enemy` in mind."""

    def __init__(self, fighter: Fighter, enemy: Fighter, tactic: Tactic) -> None:
        self._fighter, self._enemy, self._tactic = fighter, enemy, tactic
        self.play = rules.rules_of(fighter)
        self._steps: dict[object, Step] = {}
        self._armings: dict[object, Arming | None] = {}

    def step(self, record: PlayState, metres: int | None) -> Step:
        """The turn of one in this state. Reloading leads back to an earlier one."""
        key = frozenset(record.items.items()), metres
        if key not in self._steps:
            self._steps[key] = Step(self, record, metres)
        return self._steps[key]

    def best_option(self, play: AnyRules, metres: int | None) -> _Option | None:
        """The best weapon that reaches; and of its uses, the best that needs no reloading first.

        One who can do no harm from afar has none, and so closes in.
        """
        options = [each for each in self._options(play, metres) if each.arming.worth or not metres]
        if not options:
            return None
        weapon = max(options, key=lambda each: each.arming.worth).row.id
        uses = [each for each in options if each.row.id == weapon]
        return max(uses, key=lambda each: (each.is_ready, each.arming.worth))

    def _options(self, play: AnyRules, metres: int | None) -> Iterator[_Option]:
        for row in rules.arsenal(play):
            gear = row.item.gear
            if gear is None or gear.blast or row.lot.put_down:
                continue
            if not play.is_shot(row.item) and (metres or 0) > ARMS_LENGTH:
                continue
            for burst in (1, *gear.bursts) if self._tactic.bursts else (1,):
                is_ready = row.rounds_left is None or row.rounds_left >= burst
                if not (is_ready or (row.can_reload and gear.shots >= burst)):
                    continue
                key = row.id, burst, metres
                if key not in self._armings:
                    self._armings[key] = self._arming(play, row, burst, metres)
                if arming := self._armings[key]:
                    yield _Option(row, arming, is_ready)

    def _arming(
        self, play: AnyRules, row: EquipmentRow, burst: int, metres: int | None
    ) -> Arming | None:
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
            damage, chance = _tried(play, exchange)
            return Arming(
                exchange=exchange,
                is_aimed=is_aimed,
                worth=damage / turns,
                chance=chance,
                shots=range(play.shots(attack)),
                met_by=DODGE if play.is_shot(row.item) else PARRY,
                stuns=exchange.gear.stun,
            )
        return None


def _tried(play: AnyRules, exchange: AnyExchange) -> tuple[float, float]:
    """An attack's mean damage, and how often it does any, with dice that are always the same.

    A hit that only stuns counts for a point.
    """
    strike, luck, shots = play.strike(exchange), Luck("trials"), range(play.shots(exchange.attack))
    luck.start(0)
    damages = []
    for _ in range(_TRIALS):
        damage = 0
        for number in shots:
            if blow := strike.roll(number, 0, luck.throw):
                damage += max(blow[0], 1)
        damages.append(damage)
    return sum(damages) / _TRIALS, 1 - damages.count(0) / _TRIALS


def between(one: Step, other: Step) -> int | None:
    """The metres between two enemies, of whom either may have closed in."""
    if one.metres is None or other.metres is None:
        return None
    return min(one.metres, other.metres)
