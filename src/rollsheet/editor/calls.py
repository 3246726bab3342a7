"""The referee's calls for a roll: making one, answering it and closing it."""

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
    Call,
    CalledCharacter,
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
    """Someone whom the referee is about to call on, with the roll as it was typed or pressed.

    `handle` finds their file again. If they are `hidden`, the players learn nothing of them. If
    they are `masked`, the players see them succeed or fail, but none of their numbers.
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
    def again(cls, actor: Actor, asked: CalledCharacter) -> "Called":
        """Someone from a saved call, with their character as it is now."""
        return cls(actor, asked.handle, asked.hidden, asked.trait, asked.modifier, asked.choices)


class Odds(NamedTuple):
    """The exact chance that each side of an opposed roll wins."""

    first: Fraction
    second: Fraction

    @property
    def tie(self) -> Fraction:
        """The chance that neither side wins."""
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
    readied = [_ready(each, difficulty) for each in called]
    asked = [
        _asked(each, roll, roll.check.chance) for each, roll in zip(called, readied, strict=True)
    ]
    level = readied[0].task.difficulty
    names = called[0].actor.opened.play().difficulties()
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
    """Asks two characters for an opposed roll."""
    first_roll, second_roll, odds = _contest(first, second)
    asked = [_asked(first, first_roll, odds.first), _asked(second, second_roll, odds.second)]
    _add(folder, Call(id=call_id, date=_today(), secrecy=secrecy, opposed=True, asked=asked))


def find(folder: Path, call_id: str, key: str = "") -> tuple[Call, CalledCharacter | None]:
    """The call with this id, or `Missing`; and whoever it asks under this `key`, if anyone."""
    for call in read_waiting(folder).contents.calls:
        if call.id == call_id:
            return call, next((each for each in call.asked if each.key == key), None)
    raise Missing(CLOSED)


def answer(
    folder: Path,
    log: RollLog,
    call: Call,
    asked: CalledCharacter,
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
    _save_changed(folder, call.with_asked(asked.but(answer=_answer(roll))))
    return log.add(roll)


def note_sequel(folder: Path, earlier: Roll, later: Roll) -> None:
    """If a roll that answered a call has been followed up, puts the new result in the call."""
    if not earlier.call:
        return
    for call in read_waiting(folder).contents.calls:
        for asked in call.asked:
            if asked.answer and asked.answer.roll == earlier.id:
                _save_changed(folder, call.with_asked(asked.but(answer=_answer(later))))


def skip(folder: Path, call: Call, asked: CalledCharacter, skipped: bool = True) -> None:
    """Goes on without someone's roll, or asks them after all."""
    if asked.answer:
        raise Conflict("has rolled already", asked.name)
    _save_changed(folder, call.with_asked(asked.but(skipped=skipped)))


def close(folder: Path, call_id: str) -> None:
    """Takes a call off every page. Its rolls stay in the log."""
    file = read_waiting(folder)
    others = [each for each in file.contents.calls if each.id != call_id]
    if others != file.contents.calls:
        replace_all([file.change_to(file.contents.but(calls=others))])


def is_current(call: Call) -> bool:
    """Whether a call was made tonight, or still waits for someone."""
    return is_of_today(call) or not call.is_answered


def is_of_today(call: Call) -> bool:
    """Whether a call was made tonight."""
    return call.date == _today()


def _today() -> datetime.date:
    return Evening.at(datetime.datetime.now()).date


def _ready(called: Called, difficulty: str, *, opposed: bool = False) -> Ready:
    """Like `Called.ready`, but an error says whose roll it is."""
    try:
        return called.ready(difficulty, opposed=opposed)
    except BadInput as error:
        if error.place == called.actor.opened.sheet.title:
            raise
        raise error.at(called.actor.name) from None


def _asked(called: Called, made: Ready, chance: Fraction | None) -> CalledCharacter:
    return CalledCharacter(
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
    # Only old calls of the same secrecy are dropped to make room. If an open one went, the players
    # could tell that a secret one had been made.
    answered = [each for each in calls if each.is_answered and each.secrecy == call.secrecy]
    too_old = answered[:-MOST_ANSWERED]
    kept = [each for each in calls if is_current(each) and each not in too_old]
    replace_all([file.change_to(file.contents.but(calls=[*kept, call]))])


def _save_changed(folder: Path, changed: Call) -> None:
    file = read_waiting(folder)
    calls = [changed if each.id == changed.id else each for each in file.contents.calls]
    replace_all([file.change_to(file.contents.but(calls=calls))])
