"""The order of a fight, as the players know it."""

from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.core.errors import BadInput
from rollsheet.web.visit import Visit


class Place(NamedTuple):
    """One fighter in sight. `who` is the character's id."""

    name: str
    initiative: int | None
    is_out: bool
    has_turn: bool
    who: str


class Order(NamedTuple):
    """The round is 0 until the fight starts, and the phase 0 where a game has none."""

    round: int
    phase: int
    places: Sequence[Place]


def order_for_players(visit: Visit) -> Order | None:
    """The fighters who are not hidden, if there are any."""
    try:
        now = visit.workshop.fight.now()
    except BadInput:
        return None
    seen, turn = [each for each in now.order if not each.hidden], now.encounter.turn
    places = [
        Place(f.name, f.initiative, f.is_out, f.key == turn, f.combatant.character) for f in seen
    ]
    phase = now.encounter.phase * any(each.phases > 1 for each in seen)
    return Order(now.round, phase, places) if places else None
