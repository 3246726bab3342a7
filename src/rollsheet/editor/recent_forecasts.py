"""The forecasts that a page has lately asked for, so that each request can take one further."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from threading import Lock

from rollsheet.editor.turns import Turns
from rollsheet.referee.forecast.crowd import Crowd
from rollsheet.referee.forecast.forecast import Effort, Forecast
from rollsheet.referee.forecast.setting import Setting

EFFORT = Effort(fights=4_000, seconds=3, seconds_a_point=0.5)
_SEED = 0
"""Always the same, so that the figures move only when the fight does."""
_MOST_KEPT = 4


class RecentForecasts:
    """They are kept in memory alone, by all that they depend on."""

    def __init__(self) -> None:
        self._kept: list[tuple[object, Forecast]] = []
        self._lock = Lock()

    @contextmanager
    def of(self, now: Turns, tactics: Mapping[str, str], crowd: Crowd | None) -> Iterator[Forecast]:
        """The forecast of this fight, as far as it has got. One thread at a time has any."""
        grounds = _grounds(now), dict(tactics), crowd and crowd.keys
        with self._lock:
            forecast = next((each for held, each in self._kept if held == grounds), None)
            if forecast is None:
                forecast = Forecast(Setting(now.fight, tactics), _SEED, EFFORT, crowd)
            others = [pair for pair in self._kept if pair[1] is not forecast]
            self._kept = [(grounds, forecast), *others][:_MOST_KEPT]
            yield forecast


def _grounds(now: Turns) -> object:
    """The fight as plain values. A `Play` is equal only to itself, so its sources stand for it."""
    fighters = []
    for each in now.order:
        files = [one for one in (each.opened, each.original) if one and one.fresh]
        sources = [(one.character, one.sheet, one.now.rules) for one in files]
        fighters.append((replace(each.fighter, play=None), sources))
    return replace(now.fight, fighters=()), fighters
