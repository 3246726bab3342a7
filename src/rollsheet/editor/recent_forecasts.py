"""The forecasts that pages have lately asked for, kept so that each request adds more fights."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from threading import Lock

from rollsheet.editor.turns import Turns
from rollsheet.referee.forecast.copy_group import CopyGroup
from rollsheet.referee.forecast.forecast import Effort, Forecast
from rollsheet.referee.forecast.scenario import Scenario

EFFORT = Effort(fights=4_000, seconds=3, seconds_per_point=0.5)
_SEED = 0
"""Always the same, so that the results change only when the fight does."""
_MOST_KEPT = 4


class RecentForecasts:
    """A small cache in memory, keyed by everything that a forecast depends on."""

    def __init__(self) -> None:
        self._kept: list[tuple[object, Forecast]] = []
        self._lock = Lock()

    @contextmanager
    def of(
        self, now: Turns, tactics: Mapping[str, str], group: CopyGroup | None
    ) -> Iterator[Forecast]:
        """The forecast of this fight, as far as it has got.

        Other threads wait while it is in use.
        """
        key = _cache_key(now), dict(tactics), group and group.keys
        with self._lock:
            forecast = next((each for its_key, each in self._kept if its_key == key), None)
            if forecast is None:
                forecast = Forecast(Scenario(now.fight, tactics), _SEED, EFFORT, group)
            others = [pair for pair in self._kept if pair[1] is not forecast]
            self._kept = [(key, forecast), *others][:_MOST_KEPT]
            yield forecast


def _cache_key(now: Turns) -> object:
    """The fight as values that can be compared.

    A `Play` is equal only to itself, so each is replaced by what it was made from.
    """
    fighters = []
    for each in now.order:
        files = [one for one in (each.opened, each.original) if one and one.fresh]
        sources = [(one.character, one.sheet, one.now.rules) for one in files]
        fighters.append((replace(each.fighter, play=None), sources))
    return replace(now.fight, fighters=()), fighters
