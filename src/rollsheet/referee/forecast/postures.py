"""What the rules say of a fighter in each state, asked once and then remembered.

Thousands of fights pass through only a few hundred such states.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from rollsheet.core import attack as rules
from rollsheet.core.attack import AnyExchange, AnyRules
from rollsheet.core.attack_rules import AttackInputs, Rolled
from rollsheet.core.fight import Fight, Fighter, precedence
from rollsheet.core.forecasting import Strike, Tactic
from rollsheet.core.stance import Stance
from rollsheet.core.state import Wounds
from rollsheet.core.throws import Throw
from rollsheet.referee.forecast.memory import Memo, Remembered
from rollsheet.referee.forecast.routine import Arming
from rollsheet.referee.forecast.setting import Kind


class Postures:
    """All the states of one kind of fighter."""

    def __init__(self, kind: Kind, tactic: Tactic) -> None:
        self.kind, self.tactic, self.body = kind, tactic, kind.play.body
        self._conditions: dict[Hashable, Condition] = {}
        self.guards: dict[Hashable, Guard] = {}

    def condition(self, wounds: Wounds) -> "Condition":
        """What such wounds do to them."""
        hindrance = self.body.hindrance(wounds)
        if hindrance not in self._conditions:
            play = self.kind.play.in_state(replace(self.kind.play.record, wounds=wounds))
            self._conditions[hindrance] = Condition(self, play)
        return self._conditions[hindrance]


class Timing(NamedTuple):
    """What puts a fighter in order, and the highest phase that they act in: 0 if none."""

    precedence: tuple[bool, int]
    first_phase: int


class Condition:
    """A kind of fighter with wounds that hinder just so much. `play` has one such set of wounds."""

    def __init__(self, postures: Postures, play: AnyRules) -> None:
        self.postures, self.play = postures, play
        self.is_dead, self.is_dying = play.is_dead(), play.is_dying()
        self.in_stance = Memo[Stance, Posture](self._in_stance)
        self.timings: dict[bool, Memo[int | None, Timing]] = {}
        """Its postures share these. A stance bears on them only by marking one as down."""
        self._by_plain_stance: dict[Stance, Posture] = {}

    @cached_property
    def initiative(self) -> Remembered[int | None]:
        """The roll for it."""
        check = self.play.initiative()
        return Remembered(lambda throw: check.roll(throw).total if check and check.roll else None)

    def _in_stance(self, stance: Stance) -> "Posture":
        """What a dodge or a parry came to is left out, so that all such rolls share a posture."""
        stance = stance._replace(
            dodge=None if stance.dodge is None else 0, parry=None if stance.parry is None else 0
        )
        if not self.play.counts_actions:
            stance = stance._replace(attacks=0, declared=0)
        if stance not in self._by_plain_stance:
            self._by_plain_stance[stance] = Posture(self, stance)
        return self._by_plain_stance[stance]


@dataclass(frozen=True, eq=False)
class Guard:
    """All of a target that bears on a `Strike`: who they are, and how they meet it."""

    target: AnyRules
    stance: Stance
    defence: str
    defended: Rolled | None


@dataclass(frozen=True, slots=True)
class Met:
    """How a target has met an attack. `total` is that of any roll that they made."""

    posture: "Posture"
    guard: Guard
    total: int | None = None
    costs_a_turn: bool = False


class Posture:
    """A fighter in one condition and one stance.

    `meets` goes by the attack, its metres, whether this fighter is surprised, and whether they have
    a turn to spend. `strikes` goes by the attack, its metres and the target's guard.
    """

    def __init__(self, condition: Condition, stance: Stance) -> None:
        self.condition, self.stance = condition, stance
        self._play, self._postures = condition.play, condition.postures
        self.fighter = replace(
            self._postures.kind.fighter, play=self._play, stance=stance, given=None
        )
        self.is_out = self.fighter.is_out
        self.timing = condition.timings.setdefault(self.is_out, Memo(self._timing))
        self.meets = Memo[tuple[Arming, int | None, bool, bool], Remembered[Met]](self._meets)
        self.strikes = Memo[tuple[Arming, int | None, Guard], Strike](self._strike)
        self._defences: dict[str, Remembered[Met]] = {}

    @cached_property
    def after_attacking(self) -> "Posture":
        """When a turn has gone on an attack."""
        return self.condition.in_stance[self.stance.after_attacking().after_its_turn()]

    @cached_property
    def after_aiming(self) -> "Posture":
        """When a turn has gone on aiming."""
        (aimer,) = rules.aim(Fight((self.fighter,)), self.fighter.key).fighters
        return self.condition.in_stance[aimer.stance.after_its_turn()]

    @cached_property
    def after_anything_else(self) -> "Posture":
        """When a turn has gone on neither."""
        return self.condition.in_stance[self.stance.after_its_turn()]

    @cached_property
    def in_a_new_round(self) -> "Posture":
        """When a round has ended."""
        return self.condition.in_stance[self.stance.in_a_new_round()]

    def _timing(self, given: int | None) -> Timing:
        fighter: Fighter = replace(self.fighter, given=given)
        phases = [phase for phase in range(1, fighter.phases + 1) if fighter.acts_in(phase)]
        return Timing(precedence(fighter.initiative), max(phases, default=0))

    def _meets(self, key: tuple[Arming, int | None, bool, bool]) -> Remembered[Met]:
        arming, metres, is_surprised, has_turn_to_spend = key
        exchange = arming.exchange._replace(
            key=self.fighter.key,
            target=self._play,
            guard=self.stance,
            metres=metres,
            has_turn_to_spend=has_turn_to_spend,
        )
        fight = Fight((self.fighter,), surprised=self.fighter.side if is_surprised else "")
        defence = ""
        if self._postures.tactic.defend and rules.defences(fight, exchange):
            defence = self._play.usual_defence(exchange)
        if defence not in self._defences:
            exchange = exchange._replace(defence=defence)
            self._defences[defence] = Remembered(lambda throw: self._defend(exchange, throw))
        return self._defences[defence]

    def _defend(self, exchange: AnyExchange, throw: Throw) -> Met:
        if not exchange.defence:
            return Met(self, self._guard("", None))
        stance, roll, costs_a_turn = self._play.defend(exchange, AttackInputs(throw))
        after = self.condition.in_stance[stance]
        total = roll.total if roll else None
        return Met(after, after._guard(exchange.defence, roll), total, costs_a_turn)

    def _guard(self, defence: str, roll: Rolled | None) -> Guard:
        stance = self.stance
        stance = Stance(
            stance.cover, dodge=stance.dodge, parry=stance.parry, is_full_dodge=stance.is_full_dodge
        )
        key = stance, defence, roll and roll.success
        return self._postures.guards.setdefault(key, Guard(self._play, stance, defence, roll))

    def _strike(self, key: tuple[Arming, int | None, Guard]) -> Strike:
        arming, metres, guard = key
        exchange = arming.exchange._replace(
            stance=self.stance,
            target=guard.target,
            guard=guard.stance,
            metres=metres,
            defence=guard.defence,
            defended=guard.defended,
        )
        return self._play.strike(exchange)
