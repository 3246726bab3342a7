"""Plays fights at speed. It takes the steps of `core/fight.py` and `core/attack.py` in their order,
but decides nothing: what each step gives comes from the game's rules, by way of `postures.py`.
"""

from operator import attrgetter
from typing import NamedTuple

from rollsheet.core import attack as rules
from rollsheet.core.fight import FOES, PARTY, Fight, Fighter
from rollsheet.core.forecasting import Tactic
from rollsheet.core.stance import DODGE, PARRY
from rollsheet.core.state import Wounds
from rollsheet.referee.forecast.luck import Luck
from rollsheet.referee.forecast.postures import Postures
from rollsheet.referee.forecast.routine import Arming, between
from rollsheet.referee.forecast.setting import ENEMY_OF, MOST_ROUNDS, SIDES, Kind, Setting

_NEVER = -1_000
_by_precedence = attrgetter("precedence")


class Ending(NamedTuple):
    """The side that won, or nothing for a draw; and the rounds that this took."""

    winner: str
    rounds: int


class Outcome(NamedTuple):
    """How a fight ended. `fallen` has each one's place, and whether they are dead, and dying."""

    ending: Ending
    fallen: list[tuple[int, bool, bool]]


class _Side:
    """Those of one side who are `standing`, and the one that their enemies have `singled_out`."""

    def __init__(self, tactic: Tactic) -> None:
        self.gangs_up = tactic.gang_up
        self.standing: list[Pawn] = []
        self.singled_out: Pawn | None = None


class Pawn:
    """A fighter as it stands in the fight that is being played. It is set up again for the next.

    `lost_turn` is the time of a turn that is gone already. `defences` has the totals of its dodge
    and its parry. `settled_wounds` are the last that the end of a round left as they were.
    """

    def __init__(
        self, fighter: Fighter, setting: Setting, postures: Postures, side: _Side, enemies: _Side
    ) -> None:
        fight, stance, wounds = setting.fight, fighter.stance, rules.rules_of(fighter).state
        if not fight.round:
            stance = stance.in_a_new_round()
        self.fighter, self.side, self.enemies = fighter, side, enemies
        self.postures, self.body = postures, postures.body
        self.rolls_initiative = fighter.rolls and not fighter.is_out and fighter.given is None
        lost = [_time(fight, t.round, t.phase) for t in fight.spent if t.key == fighter.key]
        self._start = (
            wounds,
            postures.condition(wounds).in_stance[stance],
            setting.first_step(fighter),
            fighter.given,
            min(lost, default=_NEVER),
            fight.is_surprised(fighter),
            {DODGE: stance.dodge or 0, PARRY: stance.parry or 0},
        )
        self.settled_wounds: Wounds | None = None
        self.set_up()
        self.precedence, self.first_phase = self.posture.timing[self.given]

    def set_up(self) -> None:
        """Puts it back as it was at the start."""
        (
            self.wounds,
            self.posture,
            self.step,
            self.given,
            self.lost_turn,
            self.is_surprised,
            defences,
        ) = self._start
        self.defences = defences.copy()


class Ring:
    """Plays one setting's fight again and again, and keeps what the rules said between fights."""

    def __init__(self, setting: Setting, luck: Luck) -> None:
        self._setting, self._luck, self._throw = setting, luck, luck.throw
        self._random = luck.random
        self._postures: dict[Kind, Postures] = {}
        self._sides = {side: _Side(setting.tactic_of(side)) for side in SIDES}
        self._joined: list[Pawn] = []
        self._order: list[Pawn] = []
        self._waiting: list[Pawn] = []
        """Those who have yet to act in this phase, with the next at the end."""
        self._round = self._phase = self._now = 0
        self.line_up(setting.fight)

    def line_up(self, fight: Fight) -> None:
        """Sets who is in the next fights: the setting's fighters, or more or fewer of them."""
        self._fight, self._phases = fight, fight.phases
        self.pawns = [self._pawn(each) for each in fight.fighters]

    def _pawn(self, fighter: Fighter) -> Pawn:
        kind = self._setting.kind_of(fighter)
        if kind not in self._postures:
            self._postures[kind] = Postures(kind, self._setting.tactic_of(fighter.side))
        sides = self._sides[fighter.side], self._sides[ENEMY_OF[fighter.side]]
        return Pawn(fighter, self._setting, self._postures[kind], *sides)

    def outcome_of(self, number: int) -> Outcome:
        """Plays the fight with this number, and gives what a tally counts."""
        ending, fallen = self.play(number), []
        for place, pawn in enumerate(self.pawns):
            if pawn.posture.is_out:
                condition = pawn.posture.condition
                fallen.append((place, condition.is_dead, condition.is_dying))
        return Outcome(ending, fallen)

    def play(self, number: int) -> Ending:
        """Plays the fight with this number. The `pawns` are left as it ends."""
        self._luck.start(number)
        self._set_up()
        party, foes = self._sides[PARTY].standing, self._sides[FOES].standing
        fight, phases = self._fight, self._phases
        first_phase, acted = (
            (min(fight.phase, phases), fight.acted) if fight.round else (phases, ())
        )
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
        """Before a fight starts, ties of initiative are settled by lot."""
        for side in self._sides.values():
            side.standing.clear()
            side.singled_out = None
        for pawn in self.pawns:
            pawn.set_up()
            if not pawn.posture.is_out:
                pawn.side.standing.append(pawn)
        self._joined = self.pawns if self._fight.round else self._luck.shuffled(self.pawns)
        for pawn in self._joined:
            if pawn.rolls_initiative:
                pawn.given = pawn.posture.condition.initiative.roll(self._throw)
            pawn.precedence, pawn.first_phase = pawn.posture.timing[pawn.given]
        self._order = sorted(self._joined, key=_by_precedence)

    def _play_phase(self, phase: int, acted: tuple[str, ...]) -> None:
        """It stops as soon as one side has nobody standing."""
        self._phase = phase
        self._now = now = self._round * self._phases - phase
        waiting = [pawn for pawn in reversed(self._order) if pawn.first_phase >= phase]
        if acted:
            waiting = [pawn for pawn in waiting if pawn.fighter.key not in acted]
        if self._round == 1 and self._fight.surprised:
            waiting = [pawn for pawn in waiting if not pawn.is_surprised]
        self._waiting = waiting
        while waiting:
            pawn = waiting.pop()
            step = pawn.step
            arming = step.arming
            if pawn.lost_turn == now:
                pawn.lost_turn = _NEVER
            elif arming is None:
                pawn.step, pawn.posture = step.next, pawn.posture.after_anything_else
            elif arming.is_aimed and not pawn.posture.stance.aim:
                pawn.posture = pawn.posture.after_aiming
            else:
                self._attack(pawn, arming)
                if not pawn.enemies.standing:
                    return

    def _attack(self, pawn: Pawn, arming: Arming) -> None:
        """Most of a forecast's time goes here, so it makes as few calls as it can."""
        throw, enemies, step, posture = self._throw, pawn.enemies, pawn.step, pawn.posture
        target = enemies.singled_out
        if target is None:
            standing = enemies.standing
            target = standing[int(self._random() * len(standing))]
            if pawn.side.gangs_up:
                enemies.singled_out = target
        metres = step.metres
        if metres != target.step.metres:
            metres = between(step, target.step)
            target.step = target.step.when_attacked_from(metres)
        pawn.step, pawn.posture = step.next, posture.after_attacking

        has_turn_to_spend = target.lost_turn < self._now
        meets = target.posture.meets[arming, metres, target.is_surprised, has_turn_to_spend]
        met = meets.value if meets.dice is None else meets.roll(throw)
        target.posture = met.posture
        if met.total is not None:
            target.defences[arming.met_by] = met.total
        if met.costs_a_turn:
            self._lose_next_turn(target)

        strike, wounds = posture.strikes[arming, metres, met.guard], target.wounds
        earlier = 0
        for number in arming.shots:
            if blow := strike.roll(number, target.defences[arming.met_by], throw):
                wounds = target.body.after(wounds, blow, arming.stuns, throw, earlier)
                earlier += blow[0]
        if wounds is not target.wounds:
            self._set_wounds(target, wounds)

    def _set_wounds(self, pawn: Pawn, wounds: Wounds) -> None:
        pawn.wounds = wounds
        condition, was = pawn.postures.condition(wounds), pawn.posture
        if condition is was.condition:
            return
        pawn.posture = condition.in_stance[was.stance]
        if pawn.posture.is_out and not was.is_out:
            pawn.side.standing.remove(pawn)
            if pawn.side.singled_out is pawn:
                pawn.side.singled_out = None
        precedence, pawn.first_phase = pawn.posture.timing[pawn.given]
        if pawn.first_phase < self._phase and pawn in self._waiting:
            self._waiting.remove(pawn)
        if pawn.lost_turn >= self._now:
            self._lose_next_turn(pawn)
        if precedence != pawn.precedence:
            pawn.precedence = precedence
            self._order = sorted(self._joined, key=_by_precedence)
            self._waiting.sort(key=self._order.index, reverse=True)

    def _lose_next_turn(self, pawn: Pawn) -> None:
        if pawn in self._waiting:
            pawn.lost_turn = self._now
        elif later_phase := min(self._phase - 1, pawn.first_phase):
            pawn.lost_turn = self._round * self._phases - later_phase
        elif pawn.first_phase:
            pawn.lost_turn = (self._round + 1) * self._phases - pawn.first_phase

    def _end_round(self) -> None:
        throw = self._throw
        for pawn in self._order:
            pawn.posture, pawn.is_surprised = pawn.posture.in_a_new_round, False
            wounds = pawn.wounds
            if wounds is not pawn.settled_wounds:
                after = pawn.body.after_a_round(wounds, throw)
                if after is wounds:
                    pawn.settled_wounds = wounds
                else:
                    self._set_wounds(pawn, after)


def _time(fight: Fight, round_number: int, phase: int) -> int:
    """A number that goes up by one with each phase."""
    return round_number * fight.phases - phase
