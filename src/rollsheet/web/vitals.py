"""A character's wounds at a glance, as the Play tab and a fight's rows show them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rollsheet.core.sheet import Track
from rollsheet.games import all_games

_MOST_GAUGES_IN_A_ROW = 4


class Gauge(NamedTuple):
    """One track of wounds. `filled` is how much of its bar is drawn."""

    track: Track
    filled: int
    is_reduced: bool


class Vitals(NamedTuple):
    """The gauges, and whether to say "Unhurt": beside many gauges, or in place of any."""

    gauges: Sequence[Gauge]
    says_unhurt: bool


def vitals_of(
    game_id: str, tracks: Sequence[Track], conditions: Collection[str], is_down: bool
) -> Vitals:
    """A game that names its wounds has no gauges. Nobody who is marked as down is unhurt."""
    if any(game.id == game_id and game.play.names_its_wounds for game in all_games()):
        return Vitals([], says_unhurt=not conditions and not is_down)
    wounds = [each for each in tracks if not each.counter]
    is_unhurt = not is_down and not any(each.state for each in wounds)
    says_unhurt = is_unhurt and len(wounds) > _MOST_GAUGES_IN_A_ROW
    return Vitals([_gauge(each) for each in wounds], says_unhurt)


def _gauge(track: Track) -> Gauge:
    is_below_full = track.most is not None and track.now < track.most
    return Gauge(track, max(track.now, 0), is_reduced=bool(track.state) or is_below_full)
