"""The bar that is pinned to the top of the Play tab: the turn, the wounds, the latest news."""

from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.editor.command import mark
from rollsheet.editor.for_players import TurnOrder
from rollsheet.editor.roll_log import Roll
from rollsheet.web.roll_panel import Panel


class StatusBar(NamedTuple):
    """`turn_mark` is for ending the turn, and is empty unless that is this character's."""

    round: str
    turn: str
    turn_mark: str
    is_out: bool
    news: str


def status_bar_of(panel: Panel, order: TurnOrder | None, log: Sequence[Roll]) -> StatusBar:
    """Outside a fight it has no round and no turn."""
    its_id = panel.actor.opened.character.id
    news = next(filter(None, (roll.news_for(its_id) for roll in log)), "")
    is_out = panel.fighter.is_out if panel.fighter else panel.play.is_out()
    if order is None or not order.round:
        return StatusBar("", "A fight is about to start" if order else "", "", is_out, news)
    phase = f", phase {order.phase}" if order.phase else ""
    acting = next((each for each in order.places if each.has_turn), None)
    turn, turn_mark = f"{acting.name}'s turn" if acting else "", ""
    if order.turn and panel.fighter and order.turn.key == panel.fighter.key:
        turn, turn_mark = "Your turn", mark(order.turn)
    return StatusBar(f"Round {order.round}{phase}", turn, turn_mark, is_out, news)
