"""The rules' answers for each state that a combatant can be in, worked out once and cached.

Thousands of fights pass through only a few hundred states. Each kind of combatant has one
`FighterStates`. That holds a `WoundEffect` for each degree of injury, which holds a `FighterState`
for each stance.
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
from rollsheet.referee.forecast.memory import Memo, RememberedRoll
from rollsheet.referee.forecast.routine import AttackMode
from rollsheet.referee.forecast.scenario import FighterKind


class FighterStates:
    """Every state that one kind of combatant has been in so far."""

    def __init__(self, kind: FighterKind, tactic: Tactic) -> None:
        self.kind, self.tactic, self.body = kind, tactic, kind.play.body
        self._wound_effects: dict[Hashable, WoundEffect] = {}
        self.profiles: dict[Hashable, TargetProfile] = {}

    def wound_effect(self, wounds: Wounds) -> "WoundEffect":
        """The effect of these wounds, which is shared by all wounds that hinder in the same way."""
        hindrance = self.body.hindrance(wounds)
        if hindrance not in self._wound_effects:
            play = self.kind.play.in_state(replace(self.kind.play.record, wounds=wounds))
            self._wound_effects[hindrance] = WoundEffect(self, play)
        return self._wound_effects[hindrance]


class Timing(NamedTuple):
    """A combatant's sort key in the turn order, and the first phase that they act in, or 0."""

    precedence: tuple[bool, int]
    first_phase: int


class WoundEffect:
    """One kind of combatant, hindered by wounds in one way. `play` holds an example of them."""

    def __init__(self, states: FighterStates, play: AnyRules) -> None:
        self.states, self.play = states, play
        self.is_dead, self.is_dying = play.is_dead(), play.is_dying()
        self.in_stance = Memo[Stance, FighterState](self._in_stance)
        self.timings: dict[bool, Memo[int | None, Timing]] = {}
        """Shared by its states, by whether they are out: a stance changes nothing else here."""
        self._by_plain_stance: dict[Stance, FighterState] = {}

    @cached_property
    def initiative(self) -> RememberedRoll[int | None]:
        """The roll for initiative. It gives None in a game that has no such roll."""
        check = self.play.initiative()
        return RememberedRoll(
            lambda throw: check.roll(throw).total if check and check.roll else None
        )

    def _in_stance(self, stance: Stance) -> "FighterState":
        """Dodge and parry totals are set to 0, so that one state serves whatever was rolled."""
        stance = stance._replace(
            dodge=None if stance.dodge is None else 0, parry=None if stance.parry is None else 0
        )
        if not self.play.counts_actions:
            stance = stance._replace(attacks=0, declared=0)
        if stance not in self._by_plain_stance:
            self._by_plain_stance[stance] = FighterState(self, stance)
        return self._by_plain_stance[stance]


@dataclass(frozen=True, eq=False)
class TargetProfile:
    """Everything about a target that a `Strike` depends on: who they are, and their defence."""

    target: AnyRules
    stance: Stance
    defence: str
    defended: Rolled | None


@dataclass(frozen=True, slots=True)
class DefenceResult:
    """A target after defending: their new state, and the `total` of any roll that they made."""

    state: "FighterState"
    profile: TargetProfile
    total: int | None = None
    costs_a_turn: bool = False


class FighterState:
    """A combatant with one wound effect and one stance.

    `defence_against` is keyed by the attack mode, the range in metres, whether this combatant is
    surprised, and whether they have a turn to spend on defending. `strikes` is keyed by the attack
    mode, the range and the target's profile.
    """

    def __init__(self, wound_effect: WoundEffect, stance: Stance) -> None:
        self.wound_effect, self.stance = wound_effect, stance
        self._play, self._states = wound_effect.play, wound_effect.states
        self.fighter = replace(
            self._states.kind.fighter, play=self._play, stance=stance, given=None
        )
        self.is_out = self.fighter.is_out
        self.timing = wound_effect.timings.setdefault(self.is_out, Memo(self._timing))
        self.defence_against = Memo[
            tuple[AttackMode, int | None, bool, bool], RememberedRoll[DefenceResult]
        ](self._defence_against)
        self.strikes = Memo[tuple[AttackMode, int | None, TargetProfile], Strike](self._strike)
        self._defences: dict[str, RememberedRoll[DefenceResult]] = {}

    @cached_property
    def after_attacking(self) -> "FighterState":
        """The state after a turn spent attacking."""
        return self.wound_effect.in_stance[self.stance.after_attacking().after_its_turn()]

    @cached_property
    def after_aiming(self) -> "FighterState":
        """The state after a turn spent aiming."""
        (aimer,) = rules.aim(Fight((self.fighter,)), self.fighter.key).fighters
        return self.wound_effect.in_stance[aimer.stance.after_its_turn()]

    @cached_property
    def after_anything_else(self) -> "FighterState":
        """The state after a turn spent moving, reloading or waiting."""
        return self.wound_effect.in_stance[self.stance.after_its_turn()]

    @cached_property
    def in_a_new_round(self) -> "FighterState":
        """The state at the start of the next round."""
        return self.wound_effect.in_stance[self.stance.in_a_new_round()]

    def _timing(self, given: int | None) -> Timing:
        fighter: Fighter = replace(self.fighter, given=given)
        phases = [phase for phase in range(1, fighter.phases + 1) if fighter.acts_in(phase)]
        return Timing(precedence(fighter.initiative), max(phases, default=0))

    def _defence_against(
        self, key: tuple[AttackMode, int | None, bool, bool]
    ) -> RememberedRoll[DefenceResult]:
        mode, metres, is_surprised, has_turn_to_spend = key
        exchange = mode.exchange._replace(
            key=self.fighter.key,
            target=self._play,
            guard=self.stance,
            metres=metres,
            has_turn_to_spend=has_turn_to_spend,
        )
        fight = Fight((self.fighter,), surprised=self.fighter.side if is_surprised else "")
        defence = ""
        if self._states.tactic.defend and rules.defences(fight, exchange):
            defence = self._play.usual_defence(exchange)
        if defence not in self._defences:
            exchange = exchange._replace(defence=defence)
            self._defences[defence] = RememberedRoll(lambda throw: self._defend(exchange, throw))
        return self._defences[defence]

    def _defend(self, exchange: AnyExchange, throw: Throw) -> DefenceResult:
        if not exchange.defence:
            return DefenceResult(self, self._profile("", None))
        stance, roll, costs_a_turn = self._play.defend(exchange, AttackInputs(throw))
        after = self.wound_effect.in_stance[stance]
        total = roll.total if roll else None
        return DefenceResult(after, after._profile(exchange.defence, roll), total, costs_a_turn)

    def _profile(self, defence: str, roll: Rolled | None) -> TargetProfile:
        stance = self.stance
        stance = Stance(
            stance.cover, dodge=stance.dodge, parry=stance.parry, is_full_dodge=stance.is_full_dodge
        )
        key = stance, defence, roll and roll.success
        return self._states.profiles.setdefault(
            key, TargetProfile(self._play, stance, defence, roll)
        )

    def _strike(self, key: tuple[AttackMode, int | None, TargetProfile]) -> Strike:
        mode, metres, profile = key
        exchange = mode.exchange._replace(
            stance=self.stance,
            target=profile.target,
            guard=profile.stance,
            metres=metres,
            defence=profile.defence,
            defended=profile.defended,
        )
        return self._play.strike(exchange)
