"""What the commands are made of. Each gives a new `Character`, or raises `Refusal`."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rollsheet.core import ledger, limits
from rollsheet.core.character import Answer, Character, Displaced, Entry, Waiver
from rollsheet.core.dice import Faces
from rollsheet.core.entries import ADJUST, CORRECT, CORRECTIONS, GEAR, MONEY
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.ledger import BUY, NIGHT, Offer
from rollsheet.core.names import match
from rollsheet.core.play import USED
from rollsheet.core.questions import Question

LOCKED = "creation is locked, because the ledger has entries; unlock it first"


def answer(now: Evaluation, key: str, given: Answer | None) -> Character:
    """Changes one answer, or takes it away. Once creation is locked, only text can change.

    An answer that comes back brings the later ones that went with it.
    """
    question, character = now.question(key), now.character
    if question is None:
        raise Refusal("that question is not being asked now")
    if question.kind == "text":
        return character.with_answer(key, "\n".join(str(given or "").strip().splitlines()) or None)
    if character.locked:
        raise Refusal(LOCKED)
    changed = character.with_answer(key, given)
    if given == question.answer and not question.stale:
        return changed
    for earlier in character.displaced:
        if (earlier.key, earlier.was) == (key, given or ""):
            for later, kept in earlier.answers.items():
                changed = changed.with_answer(later, None if kept == "" else kept)
    return _remembering(now, question, changed)


def undone(now: Evaluation, changed: Character) -> list[Question]:
    """The answered questions whose answers would stop counting. They stay in the file."""
    after = {question.key: question for question in now.of(changed).questions}
    return [
        question
        for question in now.questions
        if question.answer is not None
        and changed.answers.get(question.key) == now.character.answers.get(question.key)
        and (question.key not in after or after[question.key].stale)
    ]


class Upset(NamedTuple):
    """What a change does to later questions. Answers `waiting` are beyond where it now stops."""

    to_answer: list[Question]
    set_aside: list[Question]
    waiting: list[Question]


def upset(now: Evaluation, after: Evaluation) -> Upset:
    """Tells the answers that a change undoes from those that it only holds up."""
    was_open = {question.key for question in now.questions if question.open}
    to_answer = [each for each in after.questions if each.open and each.key not in was_open]
    asked = {question.key for question in after.questions if question.kind != "text"}
    reached = max((at for at, each in enumerate(now.questions) if each.key in asked), default=0)
    beyond = {each.key for each in now.questions[reached + 1 :]} if to_answer else set()
    lost = undone(now, after.character)
    return Upset(
        to_answer,
        [each for each in lost if each.key not in beyond],
        [each for each in lost if each.key in beyond],
    )


def waive(now: Evaluation, problem_id: str, reason: str) -> Character:
    """Lets a problem stand, or gives an approval, at its present amount."""
    standing = {p.id: p for p in (*now.sheet.problems, *now.sheet.approvals)}
    problem = standing[match(problem_id, list(standing), "problem")]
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
    character = now.character
    if not now.sheet.finished and not character.ledger:
        raise Refusal("the character is still a draft; finish it first")
    if len(character.ledger) >= limits.LEDGER_ENTRIES:
        raise Refusal(f"a ledger holds at most {limits.LEDGER_ENTRIES:,} entries")
    if entry.kind in (ADJUST, MONEY, GEAR, *CORRECTIONS) and not entry.reason.strip():
        raise Refusal("a referee's adjustment or correction needs a reason")
    if entry.kind in (ADJUST, MONEY, GEAR) and not entry.amount:
        raise Refusal("an adjustment of 0 changes nothing")
    if entry.kind == GEAR and not 0 < len(entry.trait.strip()) <= limits.NAME_LENGTH:
        raise Refusal(f"gear needs a name of at most {limits.NAME_LENGTH} characters")
    corrected = character.ledger[entry.corrects - 1 : entry.corrects] if entry.corrects else ()
    if entry.kind == CORRECT and corrected and corrected[0].kind == BUY:
        raise Refusal("a paid price stands; cancel the purchase instead")
    ledger.require_amount_in_limit(entry, character.ledger)
    if abs(entry.quality) > limits.LEVEL:
        raise Refusal(f"is at most {limits.LEVEL:,}", "quality")

    if corrected and corrected[0].other:
        raise Refusal(f"that was a trade with {corrected[0].other}, so trade it back instead")
    if entry.kind == NIGHT:
        # The night takes the marks of the skills that were used in it.
        used = [key for key in character.play if key.startswith(USED)]
        entry = entry._replace(used=tuple(key.removeprefix(USED) for key in used))
        character = replace(
            character, play={k: v for k, v in character.play.items() if k not in used}
        )

    changed = replace(character, ledger=(*character.ledger, entry), unlocked=False)
    own = {f"ledger.{len(changed.ledger)}", f"ledger.{entry.corrects}"}
    for problem in now.of(changed).sheet.problems:
        if problem.where in own:
            raise Refusal(problem.message)
    return changed


def take_back(character: Character) -> Character:
    """Removes the ledger's last entry."""
    if not character.ledger:
        raise Refusal("the ledger is empty")
    return character.with_ledger(character.ledger[:-1])


def _remembering(now: Evaluation, question: Question, changed: Character) -> Character:
    """If the change unsettles later answers, they are kept with the one that it replaces."""
    later = _settled(now, after=question)
    was_given = question.answer is not None or question.kind in ("allocate", "number")
    if not was_given or all(each == "" for each in later.values()):
        return changed
    after = now.of(changed)
    if later.items() <= _settled(after).items() and after.sheet.finished >= now.sheet.finished:
        return changed
    record = Displaced(question.key, question.answer or "", later)
    others = [each for each in changed.displaced if each[:2] != record[:2]]
    return replace(changed, displaced=(*others, record)[-limits.DISPLACED :])


def _settled(now: Evaluation, after: Question | None = None) -> Mapping[str, Answer]:
    """The answers, other than text, that need no more attention."""
    at_fault = {problem.where for problem in now.sheet.problems}
    return {
        question.key: now.character.answers.get(question.key, "")
        for question in now.questions[now.questions.index(after) + 1 if after else 0 :]
        if question.kind != "text" and not question.open and question.key not in at_fault
    }
