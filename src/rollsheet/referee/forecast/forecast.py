"""A forecast as a piece of work that is done a little at a time, and can be read at any point."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple

from rollsheet.core import limits
from rollsheet.core.attack import rules_of
from rollsheet.core.fight import Fight
from rollsheet.referee.cores import in_order
from rollsheet.referee.forecast.crowd import Crowd
from rollsheet.referee.forecast.luck import Luck
from rollsheet.referee.forecast.quick import Outcome, Ring
from rollsheet.referee.forecast.sample import Sample
from rollsheet.referee.forecast.setting import Setting
from rollsheet.referee.forecast.tally import Tally

FIGHTS_TO_A_POINT = 400
_FEWEST_TO_A_POINT = 40
_HOPELESS = 0.05


class Effort(NamedTuple):
    """A forecast stops at so many `fights` or so many `seconds`, whichever comes first.

    Each point of its chart has `seconds_a_point` more. With `all_cores`, other processes help, and
    keep a little ahead of what has been counted.
    """

    fights: int
    seconds: float
    seconds_a_point: float
    all_cores: bool = False


class Point(NamedTuple):
    """How the fight goes with this `number` of a foe. `is_now` marks the fight as it is."""

    number: int
    tally: Tally
    is_now: bool


class Forecast:
    """The `tally` of one fight, and with a `crowd` the `chart` of that fight against their number.

    Nothing happens but within `work`. The same seed and number of fights give the same results.
    """

    def __init__(
        self, setting: Setting, seed: int | str, effort: Effort, crowd: Crowd | None = None
    ) -> None:
        self.setting, self.effort, self.crowd = setting, effort, crowd
        self.tally = Tally(setting.fight.fighters)
        self.chart: list[Point] = []
        self.is_done = False
        self._seed = seed
        self._ring = Ring(setting, Luck(seed))
        self._seconds_spent = 0.0
        self._fights = self._play_all()

    def work(self, seconds: float) -> None:
        """Plays fights for about so long, and at least one."""
        stop_at, last = self._seconds_spent + seconds, perf_counter()
        for _ in self._fights:
            now = perf_counter()
            self._seconds_spent, last = self._seconds_spent + now - last, now
            if self._seconds_spent >= stop_at:
                return
        self.is_done = True

    def sample(self, number: int) -> Sample:
        """One of the fights, to be played again move by move."""
        return Sample(self.setting, Luck(self._seed), number)

    def _play_all(self) -> Iterator[None]:
        """It pauses after each fight. A rough tally and the chart come before a fine tally."""
        effort, fight = self.effort, self.setting.fight
        if self.crowd:
            first = min(effort.fights, FIGHTS_TO_A_POINT)
            yield from self._play(self.tally, first, effort.seconds_a_point)
            yield from self._play_chart(self.crowd, fight)
            self._ring.line_up(fight)
        yield from self._play(self.tally, effort.fights, effort.seconds, effort.all_cores)

    def _play_chart(self, crowd: Crowd, fight: Fight) -> Iterator[None]:
        """The chart ends where the party has no hope, or the fights have grown too slow."""
        now = len(crowd.standing_in(fight))
        for number in crowd.numbers_to_try(fight, limits.FIGHTERS):
            tally = self.tally
            if number != now:
                changed = crowd.fight_with(fight, number)
                self._ring.line_up(changed)
                tally = Tally(changed.fighters)
                yield from self._play(tally, FIGHTS_TO_A_POINT, self.effort.seconds_a_point)
            if number == now or tally.fights >= _FEWEST_TO_A_POINT:
                self.chart.append(Point(number, tally, number == now))
            elif number > now:
                return
            if number >= now and tally.win < _HOPELESS:
                return

    def _play(
        self, tally: Tally, fights: int, seconds: float, all_cores: bool = False
    ) -> Iterator[None]:
        """Plays on until the tally has so many fights, or the seconds are spent."""
        stop_at = self._seconds_spent + seconds
        outcomes: Iterator[Outcome] = map(self._ring.outcome_of, range(tally.fights, fights))
        if all_cores:
            rest = _LaterFights(self._ring, self.setting, self._seed, tally.fights)
            outcomes = in_order(rest.outcome_of, fights - tally.fights)
        for outcome in outcomes:
            tally.add(outcome)
            yield
            if self._seconds_spent >= stop_at:
                return


class _LaterFights:
    """A setting's fights from the `first` on, in a form that can be sent to another process."""

    def __init__(self, ring: Ring, setting: Setting, seed: int | str, first: int) -> None:
        self._ring, self._setting, self._seed, self._first = ring, setting, seed, first

    def outcome_of(self, number: int) -> Outcome:
        return self._ring.outcome_of(self._first + number)

    def __reduce__(self) -> tuple[Any, ...]:
        # What the ring and the fighters remember cannot be pickled, so they are sent afresh.
        fight, fresh = self._setting.fight, []
        for fighter in fight.fighters:
            play = rules_of(fighter)
            fresh.append(replace(fighter, play=play.in_state(play.record)))
        fight = replace(fight, fighters=tuple(fresh))
        return _later_fights, (fight, self._setting.tactic_ids, self._seed, self._first)


def _later_fights(
    fight: Fight, tactics: Mapping[str, str], seed: int | str, first: int
) -> _LaterFights:
    setting = Setting(fight, tactics)
    return _LaterFights(Ring(setting, Luck(seed)), setting, seed, first)
