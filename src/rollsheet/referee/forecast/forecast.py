"""A forecast as a piece of work that is done a little at a time, and can be read at any point."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple

from rollsheet.core import limits
from rollsheet.core.attack import rules_of
from rollsheet.core.fight import Fight
from rollsheet.referee.cores import in_order
from rollsheet.referee.forecast.copy_group import CopyGroup
from rollsheet.referee.forecast.sample import Sample
from rollsheet.referee.forecast.scenario import Scenario
from rollsheet.referee.forecast.seeded_dice import SeededDice
from rollsheet.referee.forecast.simulator import Outcome, Simulator
from rollsheet.referee.forecast.tally import Tally

FIGHTS_PER_POINT = 400
_FEWEST_FIGHTS_PER_POINT = 40
_HOPELESS_WIN_CHANCE = 0.05


class Effort(NamedTuple):
    """A forecast stops after `fights` fights or `seconds` seconds, whichever comes first.

    Each point of its chart gets `seconds_per_point` more. With `all_cores`, other processes play
    some of the fights.
    """

    fights: int
    seconds: float
    seconds_per_point: float
    all_cores: bool = False


class Point(NamedTuple):
    """A point of the chart: the results against this `number` of copies of a foe.

    `is_now` marks the number that the fight really has.
    """

    number: int
    tally: Tally
    is_now: bool


class Forecast:
    """The `tally` of a fight's results, and a `chart` of them by the size of `charted_group`.

    Fights are played only inside `work`. The same seed and number of fights give the same results.
    """

    def __init__(
        self,
        scenario: Scenario,
        seed: int | str,
        effort: Effort,
        charted_group: CopyGroup | None = None,
    ) -> None:
        self.scenario, self.effort, self.charted_group = scenario, effort, charted_group
        self.tally = Tally(scenario.fight.fighters)
        self.chart: list[Point] = []
        self.is_done = False
        self._seed = seed
        self._simulator = Simulator(scenario, SeededDice(seed))
        self._seconds_spent = 0.0
        self._fights = self._play_all()

    def work(self, seconds: float) -> None:
        """Plays fights for about this many seconds, and always at least one."""
        stop_at, last = self._seconds_spent + seconds, perf_counter()
        for _ in self._fights:
            now = perf_counter()
            self._seconds_spent, last = self._seconds_spent + now - last, now
            if self._seconds_spent >= stop_at:
                return
        self.is_done = True

    def sample(self, number: int) -> Sample:
        """One of the fights, to be played again move by move."""
        return Sample(self.scenario, SeededDice(self._seed), number)

    def _play_all(self) -> Iterator[None]:
        """Yields after each fight. A rough tally comes first, then the chart, then the rest."""
        effort, fight = self.effort, self.scenario.fight
        if self.charted_group:
            first = min(effort.fights, FIGHTS_PER_POINT)
            yield from self._play(self.tally, first, effort.seconds_per_point)
            yield from self._play_chart(self.charted_group, fight)
            self._simulator.line_up(fight)
        yield from self._play(self.tally, effort.fights, effort.seconds, effort.all_cores)

    def _play_chart(self, charted_group: CopyGroup, fight: Fight) -> Iterator[None]:
        """Adds foes until the party has almost no chance, or the fights become too slow."""
        now = len(charted_group.standing_in(fight))
        for number in charted_group.numbers_to_try(fight, limits.FIGHTERS):
            tally = self.tally
            if number != now:
                changed = charted_group.fight_with(fight, number)
                self._simulator.line_up(changed)
                tally = Tally(changed.fighters)
                yield from self._play(tally, FIGHTS_PER_POINT, self.effort.seconds_per_point)
            if number == now or tally.fights >= _FEWEST_FIGHTS_PER_POINT:
                self.chart.append(Point(number, tally, number == now))
            elif number > now:
                return
            if number >= now and tally.win < _HOPELESS_WIN_CHANCE:
                return

    def _play(
        self, tally: Tally, fights: int, seconds: float, all_cores: bool = False
    ) -> Iterator[None]:
        """Plays until the tally holds `fights` fights, or the seconds are spent."""
        stop_at = self._seconds_spent + seconds
        outcomes: Iterator[Outcome] = map(self._simulator.outcome_of, range(tally.fights, fights))
        if all_cores:
            rest = _LaterFights(self._simulator, self.scenario, self._seed, tally.fights)
            outcomes = in_order(rest.outcome_of, fights - tally.fights)
        for outcome in outcomes:
            tally.add(outcome)
            yield
            if self._seconds_spent >= stop_at:
                return


class _LaterFights:
    """A scenario's fights from the `first` on, in a form that can be sent to another process."""

    def __init__(
        self, simulator: Simulator, scenario: Scenario, seed: int | str, first: int
    ) -> None:
        self._simulator, self._scenario, self._seed, self._first = simulator, scenario, seed, first

    def outcome_of(self, number: int) -> Outcome:
        return self._simulator.outcome_of(self._first + number)

    def __reduce__(self) -> tuple[Any, ...]:
        # The simulator's and the combatants' caches cannot be pickled, so they are left behind.
        fight, fresh = self._scenario.fight, []
        for fighter in fight.fighters:
            play = rules_of(fighter)
            fresh.append(replace(fighter, play=play.in_state(play.record)))
        fight = replace(fight, fighters=tuple(fresh))
        return _later_fights, (fight, self._scenario.tactic_ids, self._seed, self._first)


def _later_fights(
    fight: Fight, tactics: Mapping[str, str], seed: int | str, first: int
) -> _LaterFights:
    scenario = Scenario(fight, tactics)
    return _LaterFights(Simulator(scenario, SeededDice(seed)), scenario, seed, first)
