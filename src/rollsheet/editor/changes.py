"""The steps that commands are built from. Each gives a new `Character`, or raises `Refusal`."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rollsheet.core import ledger, limits
from rollsheet.core.character import Answer, Character, Entry, Waiver, new_id
from rollsheet.core.dice import Faces
from rollsheet.core.entries import (
    ADJUST,
    AGE,
    CORRECT,
    CORRECTIONS,
    EDIT,
    GEAR,
    MONEY,
    NIGHT,
    TRADE,
    moves,
)
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.items import Equipment
from rollsheet.core.ledger import BUY, Offer
from rollsheet.core.names import match
from rollsheet.core.questions import Question
from rollsheet.core.sheet import LedgerLine
from rollsheet.core.state import Lot, PlayState, remove_lots, resize_lots
from rollsheet.editor.displacing import Answered, answered

LOCKED = "creation is locked, because the ledger has entries; unlock it first"
_INSTEAD_OF_CORRECTING = {
    BUY: "a paid price stands; cancel the purchase instead",
    EDIT: "an edit has no amount to correct; edit the item again, or cancel this",
}


def answer(now: Evaluation, key: str, given: Answer | None) -> Answered:
    """Changes one answer, or with None removes it. Once creation is locked, only text can change.

    Going back to an earlier answer also restores the later ones that it had: see `displacing.py`.
    """
    question, character = now.question(key), now.character
    if question is None:
        raise Refusal("that question is not being asked now")
    if question.kind == "text":
        text = "\n".join(str(given or "").strip().splitlines())
        return Answered(character.with_answer(key, text or None))
    if character.locked:
        raise Refusal(LOCKED)
    return answered(now, question, given)


def dropped_answers(now: Evaluation, changed: Character) -> list[Question]:
    """The questions whose answers would stop counting after a change. They stay in the file."""
    after = {question.key: question for question in now.of(changed).questions}
    return [
        question
        for question in now.questions
        if question.answer is not None
        and changed.answers.get(question.key) == now.character.answers.get(question.key)
        and (question.key not in after or after[question.key].stale)
    ]


class LaterEffects(NamedTuple):
    """What changing one answer does to the later questions.

    `to_answer` are newly open. The answers in `set_aside` no longer fit. Those in `waiting` come
    after an open question, and may count again once that is answered.
    """

    to_answer: list[Question]
    set_aside: list[Question]
    waiting: list[Question]


def later_effects(now: Evaluation, after: Evaluation) -> LaterEffects:
    """Compares the questions before a change with those after it."""
    was_open = {question.key for question in now.questions if question.open}
    to_answer = [each for each in after.questions if each.open and each.key not in was_open]
    not_reached: set[str] = set()
    if to_answer:
        still_asked = {question.key for question in after.questions if question.kind != "text"}
        places = [place for place, each in enumerate(now.questions) if each.key in still_asked]
        not_reached = {each.key for each in now.questions[max(places, default=0) + 1 :]}
    dropped = dropped_answers(now, after.character)
    return LaterEffects(
        to_answer,
        set_aside=[each for each in dropped if each.key not in not_reached],
        waiting=[each for each in dropped if each.key in not_reached],
    )


def waive(now: Evaluation, problem_id: str, reason: str) -> Character:
    """Waives a problem, or grants an approval. That holds only while its amount stays the same."""
    problems = {p.id: p for p in (*now.sheet.problems, *now.sheet.approvals)}
    problem = problems[match(problem_id, list(problems), "problem")]
    if not problem.waivable:
        raise Refusal("this cannot be waived; change the answer or entry")
    if not reason.strip():
        raise Refusal("a waiver needs a reason")
    others = [each for each in now.character.waivers if each.problem != problem.id]
    waiver = Waiver(problem.id, problem.amount, reason.strip())
    return replace(now.character, waivers=(*others, waiver))


def buy(
    now: Evaluation,
    offer: Offer,
    dice: Sequence[Faces] = (),
    date: datetime.date | None = None,
    reason: str = "",
    entry_id: str = "",
) -> Character:
    """Takes up an offer at its price. `dice` has the faces for each of the offer's rolls."""
    entry = ledger.purchase(now.rules.in_play, offer, dice, date)._replace(
        reason=reason, id=entry_id
    )
    if len(dice) != len(offer.rolls):
        raise BadInput(f"needs {len(offer.rolls)} rolls, not {len(dice)}", offer.name)
    for (purpose, thrown), faces in zip(offer.rolls, dice, strict=True):
        if objection := thrown.objection(faces):
            raise BadInput(objection, purpose)
    return enter(now, entry)


def enter(now: Evaluation, entry: Entry) -> Character:
    """Adds an entry to the ledger, which locks creation. One that would not count is refused."""
    _require_acceptable(now, entry)
    character = now.character
    entry = entry._replace(id=entry.id or new_id())
    if entry.kind == NIGHT:
        # The skills that were marked as used tonight move from the state of play to the entry.
        entry = entry._replace(used=character.play.used)
        character = replace(character, play=replace(character.play, used=()))
    changed = replace(character, ledger=(*character.ledger, entry), unlocked=False)
    changed = _with_items_moved(now, changed)
    _require_counted(now, changed, entry)
    return changed


def _require_acceptable(now: Evaluation, entry: Entry) -> None:
    """The checks on a new entry that need no replay of the ledger."""
    character = now.character
    if not now.sheet.finished and not character.ledger:
        raise Refusal("the character is still a draft; finish it first")
    if len(character.ledger) >= limits.LEDGER_ENTRIES:
        raise Refusal(f"a ledger holds at most {limits.LEDGER_ENTRIES:,} entries")
    if entry.kind in (ADJUST, MONEY, GEAR, *CORRECTIONS) and not entry.reason.strip():
        raise Refusal("a referee's adjustment or correction needs a reason")
    if entry.kind in (ADJUST, MONEY, GEAR) and not entry.amount:
        raise Refusal("an adjustment of 0 changes nothing")
    corrected = character.entry(entry.corrects) if entry.corrects else None
    if entry.kind == CORRECT and corrected and not has_amount_to_correct(now, corrected):
        usual = "that entry has no amount to correct; cancel it, and enter it again"
        raise Refusal(_INSTEAD_OF_CORRECTING.get(corrected.kind, usual))
    ledger.require_amount_in_limit(entry, corrected)
    if abs(entry.quality) > limits.LEVEL:
        raise Refusal(f"is at most {limits.LEVEL:,}", "quality")
    if corrected and corrected.other:
        raise Refusal(f"that was a trade with {corrected.other}, so trade it back instead")


def _require_counted(now: Evaluation, changed: Character, entry: Entry) -> None:
    """Replays the `changed` ledger, and refuses its new entry if that causes a problem."""
    after = now.of(changed)
    places = [
        f"ledger.{number}"
        for number, each in enumerate(changed.ledger, 1)
        if each.id in (entry.id, entry.corrects)
    ]
    for problem in after.sheet.problems:
        if problem.where in places:
            raise Refusal(problem.message)
    if entry.corrects:
        for line in no_longer_counted(now, after):
            # Whoever was given the item would keep it, so it would exist twice.
            if changed.ledger[line.number - 1].other:
                raise Refusal(
                    f"entry {line.number} depends on that ({line.text}); trade it back first"
                )


def take_back(now: Evaluation) -> Character:
    """Removes the ledger's last entry."""
    if not now.character.ledger:
        raise Refusal("the ledger is empty")
    return without_entries(now, now.character.ledger[:-1])


def without_entries(now: Evaluation, kept: Sequence[Entry]) -> Character:
    """The character with only the `kept` entries.

    The skills that a removed night recorded as used are marked as used again.
    """
    ids, state = {entry.id for entry in kept}, now.character.play
    for entry in now.character.ledger:
        if entry.id not in ids:
            state = replace(state, used=tuple(dict.fromkeys([*entry.used, *state.used])))
    return _with_items_moved(now, replace(now.character, ledger=tuple(kept), play=state))


def no_longer_counted(now: Evaluation, after: Evaluation) -> list[LedgerLine]:
    """The entries that count now, but would not after a change to the ledger."""

    def misfits(made: Evaluation) -> set[str]:
        places = {problem.where for problem in made.sheet.problems if not problem.waivable}
        return {line.id for line in made.sheet.ledger if f"ledger.{line.number}" in places}

    new_misfits = misfits(after) - misfits(now)
    return [line for line in now.sheet.ledger if line.id in new_misfits]


def with_play_state(character: Character, state: PlayState) -> Character:
    """The character with this state of play, or `Refusal` if the state is too large."""
    sizes = [len(state.parts()), *map(len, state.items.values())]
    if max(sizes) > limits.ROWS:
        raise Refusal(f"a character holds at most {limits.ROWS:,} marks, counters and conditions")
    return replace(character, play=state)


def has_amount_to_correct(now: Evaluation, entry: Entry) -> bool:
    """Whether this entry has an amount at all. Some grants, such as a lull, have none."""
    advancement = now.rules.game.advancement
    if advancement and entry.kind in advancement.grants:
        return bool(advancement.grants[entry.kind].amount)
    if entry.kind == TRADE:
        return bool(entry.trait)
    return entry.kind in (ADJUST, MONEY, GEAR, AGE)


def _with_items_moved(now: Evaluation, changed: Character) -> Character:
    """Updates the state of items, such as rounds fired, to match a changed ledger.

    An entry that starts to count brings or takes its items' state. One that stops reverses that.
    """
    before = {entry.id: entry for entry in now.character.uncancelled_entries() if moves(entry)}
    after = {entry.id: entry for entry in changed.uncancelled_entries() if moves(entry)}
    moved = []
    for entry in after.values():
        if entry.id not in before:
            moved += [(move, entry) for move in moves(entry)]
    for entry in before.values():
        if entry.id not in after:
            for move in reversed(moves(entry)):
                moved.append((move._replace(quantity=-move.quantity), entry))
    if not moved:
        return changed

    equipment = Equipment(now.sheet, now.rules.pack, changed.play)
    lots: dict[str, Sequence[Lot]] = {}
    edited: dict[str, Sequence[Lot]] = {}
    for move, entry in moved:
        held = lots.get(move.item, equipment.lots(move.item))
        moving = resize_lots(edited.get(entry.id, entry.lots), abs(move.quantity))
        lots[move.item] = (*held, *moving) if move.quantity > 0 else remove_lots(held, moving)
        if entry.kind == EDIT and move.quantity < 0:
            # An edit is a loss and then a gain. The gain gets the state that the lost items have
            # now, which may differ from the state that the entry recorded.
            edited[entry.id] = remove_lots(held, lots[move.item])
    lots.pop("", None)
    return with_play_state(changed, equipment.with_lots(lots))
