"""The bar that is pinned to the top of the Play tab: the turn, the wounds, the latest news."""

from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.editor.command import mark
from rollsheet.editor.for_players import TurnOrder
from rollsheet.editor.roll_log import Roll
from rollsheet.web.roll_panel import Panel


class StatusBar(NamedTuple):
    """What the bar says. `turn_mark` is for End my turn, and is empty on anyone else's turn."""

    round: str
    turn: str
    turn_mark: str
    is_out: bool
    news: str

    @property
    def classes(self) -> str:
        """Its CSS classes."""
        names = ["status-bar"]
        if self.round:
            names.append("in-a-fight")
        if self.turn_mark:
            names.append("yours")
        if self.is_out:
            names.append("out")
        return " ".join(names)


def status_bar_of(panel: Panel, order: TurnOrder | None, log: Sequence[Roll]) -> StatusBar | None:
    """The bar, or None if there would be nothing on it."""
    its_id = panel.actor.opened.character.id
    news = next(filter(None, (roll.news_for(its_id) for roll in log)), "")
    is_out = panel.fighter.is_out if panel.fighter else panel.play.is_out()
    bar = StatusBar(round="", turn="", turn_mark="", is_out=is_out, news=news)
    if order is None:
        return bar if news or panel.play.hurt_by or panel.sheet.conditions else None
    if not order.round:
        return bar._replace(turn="A fight is about to start")
    bar = bar._replace(round=round_in_words(order))
    if order.turn and panel.fighter and order.turn.key == panel.fighter.key:
        return bar._replace(turn="Your turn", turn_mark=mark(order.turn))
    acting = next((each for each in order.places if each.has_turn), None)
    return bar._replace(turn=f"{acting.name}'s turn") if acting else bar


def round_in_words(order: TurnOrder) -> str:
    """`Round 2`, or in a game with phases `Round 2, phase 1`."""
    return f"Round {order.round}, phase {order.phase}" if order.phase else f"Round {order.round}"
