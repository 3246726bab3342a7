"""Calls for a roll: making one, each answer to it, and clearing it away."""

import datetime
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import NamedTuple

from rollsheet.campaign.all_or_none import replace_all
from rollsheet.campaign.journal.pages import Evening
from rollsheet.campaign.journal.waiting import (
    BLIND,
    PRIVATE,
    Answer,
    Asked,
    Call,
    Secrecy,
    read_waiting,
)
from rollsheet.core import limits
from rollsheet.core.errors import BadInput, Conflict, Missing, Refusal, Repeated
from rollsheet.editor import rolls
from rollsheet.editor.roll_log import Roll, RollLog
from rollsheet.editor.rolls import Actor, Ready

MOST_WAITING = 10
MOST_ANSWERED = 10
CLOSED = "the referee has closed that call"


class Called(NamedTuple):
    """One whom the referee means to call on, with what to roll as it was typed or pressed.

    `handle` finds their file again. The players are to know nothing of one who is `hidden`, and
    no figure of one who is `masked`.
    """

    actor: Actor
    handle: str
    hidden: bool
    trait: str
    modifier: str = ""
    choices: Mapping[str, str] = {}
    masked: bool = False

    def ready(self, difficulty: str = "", *, opposed: bool = False) -> Ready:
        """Their roll, just as their own sheet would make it; or `BadInput`."""
        opened, stance = self.actor.opened, self.actor.stance
        made = rolls.ready(opened, self.trait, "", difficulty, self.modifier, self.choices, stance)
        if opposed:
            made = made._replace(check=opened.play().opposed(made.task))
        if made.check.roll is None:
            raise Refusal("has no dice to roll; the table can name its own in Settings")
        return made

    @classmethod
    def again(cls, actor: Actor, asked: Asked) -> "Called":
        """One who was asked, as they stand now."""
        return cls(actor, asked.handle, asked.hidden, asked.trait, asked.modifier, asked.choices)


class Odds(NamedTuple):
    """The exact chance that each side of an opposed roll wins."""

    first: Fraction
    second: Fraction

    @property
    def tie(self) -> Fraction:
        """The chance that neither does."""
        return 1 - self.first - self.second


def odds_between(first: Called, second: Called) -> Odds:
    """The odds of an opposed roll, or `BadInput` if there can be none."""
    return _contest(first, second)[2]


def _contest(first: Called, second: Called) -> tuple[Ready, Ready, Odds]:
    """Each side's roll in an opposed pair, and the odds between them."""
    if (first.handle, first.actor.copy) == (second.handle, second.actor.copy):
        raise Refusal("an opposed roll is between two; pick someone else")
    if first.actor.opened.character.game != second.actor.opened.character.game:
        raise Refusal("they are of different games, whose rolls cannot be compared")
    first_roll, second_roll = _ready(first, "", opposed=True), _ready(second, "", opposed=True)
    first_play, second_play = first.actor.opened.play(), second.actor.opened.play()
    odds = Odds(
        first_play.chance_to_beat(first_roll.task, second_play, second_roll.task),
        second_play.chance_to_beat(second_roll.task, first_play, first_roll.task),
    )
    return first_roll, second_roll, odds


def call_for_a_roll(
    folder: Path, call_id: str, called: Sequence[Called], difficulty: str, secrecy: Secrecy
) -> None:
    """Asks each of these for a roll at one difficulty."""
    if not 0 < len(called) <= limits.FIGHTERS:
        raise BadInput(f"tick from 1 to {limits.FIGHTERS} who can roll")
    made = [_ready(each, difficulty) for each in called]
    level, names = made[0].task.difficulty, called[0].actor.opened.play().difficulties()
    asked = [_asked(each, own, own.check.chance) for each, own in zip(called, made, strict=True)]
    call = Call.model_construct(
        id=call_id,
        date=_today(),
        secrecy=secrecy,
        difficulty="" if level is None else str(level),
        how_hard=f"Target {level}" if isinstance(level, int) else names.get(level or "", ""),
        asked=asked,
    )
    _add(folder, call)


def call_for_a_contest(
    folder: Path, call_id: str, first: Called, second: Called, secrecy: Secrecy
) -> None:
    """Asks two for an opposed roll."""
    first_roll, second_roll, odds = _contest(first, second)
    asked = [_asked(first, first_roll, odds.first), _asked(second, second_roll, odds.second)]
    _add(folder, Call(id=call_id, date=_today(), secrecy=secrecy, opposed=True, asked=asked))


def find(folder: Path, call_id: str, key: str = "") -> tuple[Call, Asked | None]:
    """A call, and the one with this key among those whom it asks; or `Missing`."""
    for call in read_waiting(folder).contents.calls:
        if call.id == call_id:
            return call, next((each for each in call.asked if each.key == key), None)
    raise Missing(CLOSED)


def answer(
    folder: Path,
    log: RollLog,
    call: Call,
    asked: Asked,
    actor: Actor,
    dice: str = "",
    rng: Random | None = None,
) -> Roll:
    """Makes one character's roll, with fair dice or typed ones. Nobody rolls twice."""
    if not asked.is_awaited:
        raise Conflict("was skipped" if asked.skipped else "has rolled already", asked.name)
    made = Called.again(actor, asked).ready(call.difficulty, opposed=call.opposed)
    outcome, note = rolls.throw(actor.opened, made, dice, rng)
    actor.do(note)
    is_secret = asked.hidden or asked.masked or call.secrecy == BLIND
    roll = actor.logged(outcome, made.task, typed=bool(dice.strip()), secret=is_secret)
    roll.call = call.id
    if call.secrecy == PRIVATE:
        roll.private, roll.player = True, actor.opened.character.player
    if made.check.chance is not None:
        asked = asked.but(chance=float(made.check.chance))
    _change(folder, call.with_asked(asked.but(answer=_answer(roll))))
    return log.add(roll)


def note_sequel(folder: Path, earlier: Roll, later: Roll) -> None:
    """A point spent on an answer, or a ruling on its dice, changes it on the card too."""
    for call in read_waiting(folder).contents.calls if earlier.call else ():
        for asked in call.asked:
            if asked.answer and asked.answer.roll == earlier.id:
                _change(folder, call.with_asked(asked.but(answer=_answer(later))))


def skip(folder: Path, call: Call, asked: Asked, skipped: bool = True) -> None:
    """Goes on without someone's roll, or asks them after all."""
    if asked.answer:
        raise Conflict("has rolled already", asked.name)
    _change(folder, call.with_asked(asked.but(skipped=skipped)))


def close(folder: Path, call_id: str) -> None:
    """Takes a call off every page. Its rolls stay in the log."""
    file = read_waiting(folder)
    others = [each for each in file.contents.calls if each.id != call_id]
    if others != file.contents.calls:
        replace_all([file.holding(file.contents.but(calls=others))])


def is_current(call: Call) -> bool:
    """Whether it is of this evening, or still waits for someone."""
    return is_of_today(call) or not call.is_answered


def is_of_today(call: Call) -> bool:
    """Whether it was made this evening."""
    return call.date == _today()


def _today() -> datetime.date:
    return Evening.at(datetime.datetime.now()).date


def _ready(called: Called, difficulty: str, *, opposed: bool = False) -> Ready:
    try:
        return called.ready(difficulty, opposed=opposed)
    except BadInput as error:
        is_named = error.place == called.actor.opened.sheet.title
        raise (error if is_named else error.at(called.actor.name)) from None


def _asked(called: Called, made: Ready, chance: Fraction | None) -> Asked:
    return Asked(
        character=called.actor.opened.character.id,
        handle=called.handle,
        fighter=called.actor.copy,
        name=called.actor.name,
        hidden=called.hidden,
        masked=called.masked,
        trait=made.task.trait,
        what=made.task.name,
        modifier=f"{made.task.modifier:+}" if made.task.modifier else "",
        choices=dict(made.task.choices),
        chance=None if chance is None else float(chance),
    )


def _answer(roll: Roll) -> Answer:
    outcome = roll.outcome
    return Answer(
        roll=roll.id,
        total=outcome.total,
        score=outcome.score,
        dice=list(outcome.dice),
        success=outcome.success,
        words=outcome.words,
        typed=roll.typed,
    )


def _add(folder: Path, call: Call) -> None:
    file = read_waiting(folder)
    calls = file.contents.calls
    if any(each.id == call.id for each in calls):
        raise Repeated("that has been called for already")
    if sum(not each.is_answered for each in calls) >= MOST_WAITING:
        raise Refusal(f"{MOST_WAITING} calls are waiting already; close one first")
    # Only calls of the same secrecy make way, or a secret one could be told by what went.
    answered = [each for each in calls if each.is_answered and each.secrecy == call.secrecy]
    kept = [each for each in calls if is_current(each) and each not in answered[:-MOST_ANSWERED]]
    replace_all([file.holding(file.contents.but(calls=[*kept, call]))])


def _change(folder: Path, changed: Call) -> None:
    file = read_waiting(folder)
    calls = [changed if each.id == changed.id else each for each in file.contents.calls]
    replace_all([file.holding(file.contents.but(calls=calls))])
