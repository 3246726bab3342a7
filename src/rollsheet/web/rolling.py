"""The actions that the Play tab and the Encounter page share: rolls, wounds and the like."""

from collections.abc import Callable, Mapping

from rollsheet.core.errors import Missing
from rollsheet.editor import calls, playing, rolls
from rollsheet.editor.command import Command
from rollsheet.editor.roll_log import NOT_IN_THE_LOG, Roll
from rollsheet.editor.rolls import Actor
from rollsheet.web.http import Response
from rollsheet.web.roll_panel import is_secret, ready
from rollsheet.web.view import View
from rollsheet.web.visit import Action, Visit

RECENT_ROLLS = 12


def one_at_a_time(act: Action) -> Action:
    """An action that waits for any other at the table, since they share the log and the fight."""

    def action(visit: Visit) -> Response | None:
        with visit.workshop.playing:
            return act(visit)

    return action


def returning_to_view(act: Callable[[Visit], None], view: Callable[[Visit], View]) -> Action:
    """Like `one_at_a_time`. A browser with no script is then sent back to the page as it was."""

    def action(visit: Visit) -> Response | None:
        with visit.workshop.playing:
            act(visit)
        return None if visit.request.in_place else visit.go(view(visit).address)

    return action


def roll(visit: Visit, actor: Actor, secret: bool = False) -> None:
    """Makes the roll that is picked. It is `secret` unless the form says otherwise."""
    secret = visit.referee and is_secret(visit, default=secret)
    rolls.roll(visit.workshop.rolls, actor, ready(visit, actor), visit.text("dice"), secret)


def known_roll(visit: Visit) -> Roll:
    """The roll that the form names, if the visitor knows of it."""
    if all(each.id != visit.text("roll") for each in visit.rolls()):
        raise Missing(NOT_IN_THE_LOG)
    return visit.workshop.rolls.find(visit.text("roll"))


def follow(visit: Visit, actor: Actor, earlier: Roll) -> None:
    """Makes the follow-up to a roll that was pressed, such as damage after a hit."""
    sequel, dice = visit.text("sequel"), visit.text("faces")
    later = rolls.follow(visit.workshop.rolls, actor, earlier, sequel, dice, may_rule=visit.referee)
    calls.note_sequel(visit.campaign.folder, earlier, later)


def _hurt(v: Visit) -> Command:
    if not v.text("resist"):
        return playing.Hurt(v.text("amount"), v.text("where"))
    faces = playing.read_faces(v.text("its-dice"), "dice")
    return playing.Strike(v.text("amount"), v.text("where"), faces=faces)


def _rest(visit: Visit) -> Command:
    visit.workshop.fight.require_nothing_waiting()
    return playing.Rest(visit.text("days"), visit.text("faces"))


def _is_on(visit: Visit) -> bool:
    return visit.number("value", 0, 1, 0) == 1


def _counter(v: Visit) -> Command:
    return playing.SetCounter(v.text("name"), v.text("step", v.text("value")))


CHANGES: Mapping[str, tuple[str, Callable[[Visit], Command]]] = {
    "hurt": ("wound", _hurt),
    "heal": ("healing", lambda v: playing.Heal(v.text("amount"), v.text("where"))),
    "heal-all": ("healing", lambda _: playing.Heal("all")),
    "rest": ("rest", _rest),
    "condition": ("condition", lambda v: playing.SetCondition(v.text("name"))),
    "end-condition": ("condition", lambda v: playing.SetCondition(v.text("name"), on=False)),
    "counter": ("counter", _counter),
    "end-counter": ("counter", lambda v: playing.SetCounter(v.text("name"))),
    "end-round": ("end of round", lambda _: playing.EndRound()),
    "used": ("mark", lambda v: playing.MarkUsed(v.text("key"), _is_on(v))),
    "reload": ("reloading", lambda v: playing.Reload(v.text("key"))),
    "stow": ("load", lambda v: playing.PutDown(v.text("key"), _is_on(v))),
    "use-up": ("use", lambda v: playing.UseUp(v.text("key"))),
    "restore": ("use", lambda v: playing.UseUp(v.text("key"), back=True)),
}
"""The forms that change only the state of play: what Undo calls each, and its command."""
