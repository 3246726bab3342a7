"""Plays fights quickly.

It takes the same steps as `core/fight.py` and `core/attack.py`, in the same order, but holds no
rules. The result of each step comes from the game, through the caches in `fighter_states.py`.
"""

from operator import attrgetter
from typing import NamedTuple

from rollsheet.core import attack as rules
from rollsheet.core.fight import FOES, PARTY, Fight, Fighter
from rollsheet.core.forecasting import Tactic
from rollsheet.core.stance import DODGE, PARRY
from rollsheet.core.state import Wounds
from rollsheet.referee.forecast.fighter_states import FighterStates
from rollsheet.referee.forecast.routine import AttackMode, metres_between
from rollsheet.referee.forecast.scenario import ENEMY_OF, MOST_ROUNDS, SIDES, FighterKind, Scenario
from rollsheet.referee.forecast.seeded_dice import SeededDice

_NEVER = -1_000
_by_precedence = attrgetter("precedence")


class Ending(NamedTuple):
    """The side that won, or "" for a draw, and the number of rounds."""

    winner: str
    rounds: int


class Outcome(NamedTuple):
    """How a fight ended. `fallen` has (index, is dead, is dying) for each combatant who is out."""

    ending: Ending
    fallen: list[tuple[int, bool, bool]]


class _Side:
    """One side: who is still `standing`, and which of them the enemy is focusing on."""

    def __init__(self, tactic: Tactic) -> None:
        self.gangs_up = tactic.gang_up
        self.standing: list[Combatant] = []
        self.focused_target: Combatant | None = None


class Combatant:
    """A combatant's changing state in the fight being played. `set_up` resets it for the next.

    `given` is its initiative roll. `lost_turn` is the `_phase_number` of a turn that it has already
    spent on defending. `defences` has the totals of its dodge and its parry. `settled_wounds` are
    wounds that the end of a round is known to leave unchanged.
    """

    def __init__(
        self,
        fighter: Fighter,
        scenario: Scenario,
        states: FighterStates,
        side: _Side,
        enemies: _Side,
    ) -> None:
        fight, stance, wounds = scenario.fight, fighter.stance, rules.rules_of(fighter).state
        if not fight.round:
            stance = stance.in_a_new_round()
        self.fighter, self.side, self.enemies = fighter, side, enemies
        self.states, self.body = states, states.body
        self.rolls_initiative = fighter.rolls and not fighter.is_out and fighter.given is None
        lost = [_phase_number(fight, t.round, t.phase) for t in fight.spent if t.key == fighter.key]
        self._start = (
            wounds,
            states.wound_effect(wounds).in_stance[stance],
            scenario.first_step(fighter),
            fighter.given,
            min(lost, default=_NEVER),
            fight.is_surprised(fighter),
            {DODGE: stance.dodge or 0, PARRY: stance.parry or 0},
        )
        self.settled_wounds: Wounds | None = None
        self.set_up()
        self.precedence, self.first_phase = self.state.timing[self.given]

    def set_up(self) -> None:
        """Puts it back as it was at the start."""
        (
            self.wounds,
            self.state,
            self.step,
            self.given,
            self.lost_turn,
            self.is_surprised,
            defences,
        ) = self._start
        self.defences = defences.copy()


class Simulator:
    """Plays one scenario's fight again and again, keeping the rules' answers between fights."""

    def __init__(self, scenario: Scenario, dice: SeededDice) -> None:
        self._scenario, self._dice, self._throw = scenario, dice, dice.throw
        self._random = dice.random
        self._states: dict[FighterKind, FighterStates] = {}
        self._sides = {side: _Side(scenario.tactic_of(side)) for side in SIDES}
        self._tie_order: list[Combatant] = []
        self._order: list[Combatant] = []
        self._waiting: list[Combatant] = []
        """Those who have yet to act in this phase, with the next at the end."""
        self._round = self._phase = self._now = 0
        self.line_up(scenario.fight)

    def line_up(self, fight: Fight) -> None:
        """Sets who is in the next fights: the scenario's combatants, or more or fewer of them."""
        self._fight, self._phases = fight, fight.phases
        self.combatants = [self._combatant(each) for each in fight.fighters]

    def _combatant(self, fighter: Fighter) -> Combatant:
        kind = self._scenario.kind_of(fighter)
        if kind not in self._states:
            self._states[kind] = FighterStates(kind, self._scenario.tactic_of(fighter.side))
        sides = self._sides[fighter.side], self._sides[ENEMY_OF[fighter.side]]
        return Combatant(fighter, self._scenario, self._states[kind], *sides)

    def outcome_of(self, number: int) -> Outcome:
        """Plays the fight with this number, and gives what a tally counts."""
        ending, fallen = self.play(number), []
        for place, combatant in enumerate(self.combatants):
            if combatant.state.is_out:
                wound_effect = combatant.state.wound_effect
                fallen.append((place, wound_effect.is_dead, wound_effect.is_dying))
        return Outcome(ending, fallen)

    def play(self, number: int) -> Ending:
        """Plays the fight with this number. The `combatants` are left as it ends."""
        self._dice.start(number)
        self._set_up()
        party, foes = self._sides[PARTY].standing, self._sides[FOES].standing
        fight, phases = self._fight, self._phases
        first_phase = phases
        acted: tuple[str, ...] = ()
        if fight.round:
            first_phase, acted = min(fight.phase, phases), fight.acted
        for rounds in range(1, MOST_ROUNDS + 1):
            self._round = max(fight.round, 1) + rounds - 1
            for phase in range(first_phase, 0, -1):
                self._play_phase(phase, acted)
                if not (party and foes):
                    return Ending(PARTY if party else FOES, rounds)
                acted = ()
            self._end_round()
            first_phase = phases
        return Ending("", MOST_ROUNDS)

    def _set_up(self) -> None:
        """Resets everyone and rolls initiative. In a new fight, a shuffle settles any ties."""
        for side in self._sides.values():
            side.standing.clear()
            side.focused_target = None
        for combatant in self.combatants:
            combatant.set_up()
            if not combatant.state.is_out:
                combatant.side.standing.append(combatant)
        self._tie_order = (
            self.combatants if self._fight.round else self._dice.shuffled(self.combatants)
        )
        for combatant in self._tie_order:
            if combatant.rolls_initiative:
                combatant.given = combatant.state.wound_effect.initiative.roll(self._throw)
            combatant.precedence, combatant.first_phase = combatant.state.timing[combatant.given]
        self._order = sorted(self._tie_order, key=_by_precedence)

    def _play_phase(self, phase: int, acted: tuple[str, ...]) -> None:
        """Gives a turn to all who have not `acted`, and stops if a side has nobody standing."""
        self._phase = phase
        self._now = now = self._round * self._phases - phase
        waiting = [
            combatant for combatant in reversed(self._order) if combatant.first_phase >= phase
        ]
        if acted:
            waiting = [combatant for combatant in waiting if combatant.fighter.key not in acted]
        if self._round == 1 and self._fight.surprised:
            waiting = [combatant for combatant in waiting if not combatant.is_surprised]
        self._waiting = waiting
        while waiting:
            combatant = waiting.pop()
            step = combatant.step
            mode = step.mode
            if combatant.lost_turn == now:
                combatant.lost_turn = _NEVER
            elif mode is None:
                combatant.step, combatant.state = step.next, combatant.state.after_anything_else
            elif mode.is_aimed and not combatant.state.stance.aim:
                combatant.state = combatant.state.after_aiming
            else:
                self._attack(combatant, mode)
                if not combatant.enemies.standing:
                    return

    def _attack(self, combatant: Combatant, mode: AttackMode) -> None:
        """Most of a forecast's time goes here, so it makes as few calls as it can."""
        throw, enemies, step, state = (
            self._throw,
            combatant.enemies,
            combatant.step,
            combatant.state,
        )
        target = enemies.focused_target
        if target is None:
            standing = enemies.standing
            target = standing[int(self._random() * len(standing))]
            if combatant.side.gangs_up:
                enemies.focused_target = target
        metres = step.metres
        if metres != target.step.metres:
            metres = metres_between(step, target.step)
            target.step = target.step.when_attacked_from(metres)
        combatant.step, combatant.state = step.next, state.after_attacking

        has_turn_to_spend = target.lost_turn < self._now
        defence_against = target.state.defence_against[
            mode, metres, target.is_surprised, has_turn_to_spend
        ]
        defence = (
            defence_against.value if defence_against.dice is None else defence_against.roll(throw)
        )
        target.state = defence.state
        if defence.total is not None:
            target.defences[mode.defended_by] = defence.total
        if defence.costs_a_turn:
            self._lose_next_turn(target)

        strike, wounds = state.strikes[mode, metres, defence.profile], target.wounds
        damage_so_far = 0
        for number in mode.shots:
            if blow := strike.roll(number, target.defences[mode.defended_by], throw):
                wounds = target.body.after(wounds, blow, mode.stuns, throw, damage_so_far)
                damage_so_far += blow[0]
        if wounds is not target.wounds:
            self._set_wounds(target, wounds)

    def _set_wounds(self, combatant: Combatant, wounds: Wounds) -> None:
        """Records new wounds, and updates who is standing and the order of turns to match."""
        combatant.wounds = wounds
        wound_effect, was = combatant.states.wound_effect(wounds), combatant.state
        if wound_effect is was.wound_effect:
            return
        combatant.state = wound_effect.in_stance[was.stance]
        if combatant.state.is_out and not was.is_out:
            combatant.side.standing.remove(combatant)
            if combatant.side.focused_target is combatant:
                combatant.side.focused_target = None
        precedence, combatant.first_phase = combatant.state.timing[combatant.given]
        if combatant.first_phase < self._phase and combatant in self._waiting:
            self._waiting.remove(combatant)
        if combatant.lost_turn >= self._now:
            self._lose_next_turn(combatant)
        if precedence != combatant.precedence:
            combatant.precedence = precedence
            self._order = sorted(self._tie_order, key=_by_precedence)
            self._waiting.sort(key=self._order.index, reverse=True)

    def _lose_next_turn(self, combatant: Combatant) -> None:
        """Marks the next turn as spent, whether it is in this phase, this round or the next."""
        if combatant in self._waiting:
            combatant.lost_turn = self._now
        elif later_phase := min(self._phase - 1, combatant.first_phase):
            combatant.lost_turn = self._round * self._phases - later_phase
        elif combatant.first_phase:
            combatant.lost_turn = (self._round + 1) * self._phases - combatant.first_phase

    def _end_round(self) -> None:
        throw = self._throw
        for combatant in self._order:
            combatant.state, combatant.is_surprised = combatant.state.in_a_new_round, False
            wounds = combatant.wounds
            if wounds is not combatant.settled_wounds:
                after = combatant.body.after_a_round(wounds, throw)
                if after is wounds:
                    combatant.settled_wounds = wounds
                else:
                    self._set_wounds(combatant, after)


def _phase_number(fight: Fight, round_number: int, phase: int) -> int:
    """Numbers the phases of a whole fight in order. Within a round, `phase` counts down."""
    return round_number * fight.phases - phase
