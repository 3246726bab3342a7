"""What the referee's Call page and the players' phones share: a call's card, and answering it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rollsheet.campaign.journal.waiting import Call, CalledCharacter
from rollsheet.core.errors import BadInput
from rollsheet.editor import calls
from rollsheet.editor.calls import Called
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.rolls import Actor, Ready
from rollsheet.editor.turns import Turns
from rollsheet.web import play
from rollsheet.web.attacking import own_fighter
from rollsheet.web.visit import Visit


class Row(NamedTuple):
    """One character on a call's card. Until they roll, they have a roll `ready` or a `refusal`.

    `rulings` are what the referee can still rule on their dice, by key.
    """

    asked: CalledCharacter
    ready: Ready | None = None
    refusal: str = ""
    rulings: Sequence[tuple[str, str]] = ()

    @property
    def chance(self) -> Fraction | float | None:
        """Their chance now, or what it was when they rolled."""
        if self.ready and self.ready.check.chance is not None:
            return self.ready.check.chance
        return self.asked.chance


def actor_for(visit: Visit, now: Turns | None, handle: str, fighter: str = "") -> Actor:
    """A character, or the copy with the key `fighter`, to roll just as their own page would.

    `now` is the fight, which a page reads once for all its rows. It is None if it is unreadable.
    """
    if fighter:
        # Reading it again raises the error that says why.
        now = now or visit.workshop.fight.now()
        return visit.workshop.fight.actor(now, now.participant(fighter))
    opened = visit.open(handle)
    return play.actor_of(visit, opened, own_fighter(visit, now, opened) if now else None)


def actor_of(visit: Visit, now: Turns | None, asked: CalledCharacter) -> Actor:
    """The character who was asked to roll. A player can open only their own."""
    handle = asked.handle if visit.referee else asked.character
    return actor_for(visit, now, handle, asked.fighter)._replace(name=asked.name)


def row_of(visit: Visit, now: Turns | None, call: Call, asked: CalledCharacter) -> Row:
    """One line of a call's card."""
    if asked.answer and (roll := visit.workshop.rolls.get(asked.answer.roll)):
        sequels = {} if roll.followed else roll.outcome.sequels
        return Row(
            asked, rulings=[(k, each.label) for k, each in sequels.items() if each.is_a_ruling]
        )
    if not asked.is_awaited:
        return Row(asked)
    try:
        called = Called.again(actor_of(visit, now, asked), asked)
        return Row(asked, called.ready(call.difficulty, opposed=call.opposed))
    except BadInput as error:
        return Row(asked, refusal=visit.worded(error.cause))


def roll_for(visit: Visit, call: Call, asked: CalledCharacter, dice: str = "") -> Roll:
    """Makes one roll that was called for."""
    actor, log = actor_of(visit, play.fight_if_readable(visit), asked), visit.workshop.rolls
    return calls.answer(visit.campaign.folder, log, call, asked, actor, dice)
