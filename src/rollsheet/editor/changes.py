"""Changes to a character. Each gives a new `Character`, or raises `Refusal` with the reason."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from rollsheet.core import limits
from rollsheet.core.advancement import BUY, Offer
from rollsheet.core.amendments import ADJUST, GEAR, MONEY
from rollsheet.core.character import Answer, Character, Entry, Waiver
from rollsheet.core.dice import Faces
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.ledger import AMEND, CANCEL, limit_on_amount, purchase
from rollsheet.core.names import match
from rollsheet.core.questions import Question

LOCKED = "creation is locked, because the ledger has entries; unlock it first"

_NEED_A_REASON = (ADJUST, MONEY, GEAR, AMEND, CANCEL)


def answer(now: Evaluation, key: str, given: Answer | None) -> Character:
    """Changes one answer, or takes it away. Once creation is locked, only text can change."""
    question = now.question(key)
    if question is None:
        raise Refusal("this question is not being asked now", key)
    if now.character.locked and question.kind != "text":
        raise Refusal(LOCKED)
    if question.kind == "text" and isinstance(given, str):
        given = "\n".join(given.strip().splitlines()) or None
    return now.character.with_answer(key, given)


def undone(now: Evaluation, changed: Character) -> list[Question]:
    """The answered questions whose answers would stop counting. They stay in the file."""
    after = {question.key: question for question in evaluate(now.rules, changed).questions}
    return [
        question
        for question in now.questions
        if question.answer is not None
        and changed.answers.get(question.key) == now.character.answers.get(question.key)
        and (question.key not in after or after[question.key].stale)
    ]


def waive(now: Evaluation, problem_id: str, reason: str) -> Character:
    """Lets a problem stand, or gives an approval, at its present amount."""
    standing = {p.id: p for p in (*now.sheet.problems, *now.sheet.approvals)}
    problem = standing[match(problem_id, list(standing), "problem")]
    if not problem.waivable:
        raise Refusal("this cannot be waived; change the answer or entry", problem.id)
    if not reason.strip():
        raise Refusal("a waiver needs a reason", problem.id)
    waiver = Waiver(problem.id, problem.amount, reason.strip())
    return replace(now.character, waivers=(*unwaive(now.character, problem.id).waivers, waiver))


def choose_despite_bar(now: Evaluation, key: str, choice: str, reason: str) -> Character:
    """Takes a choice, with the referee's waiver if it is barred."""
    tried = evaluate(now.rules, answer(now, key, choice))
    bars = [each for each in tried.sheet.problems if each.where == key and each.waivable]
    return waive(tried, bars[0].id, reason) if bars else tried.character


def unwaive(character: Character, problem_id: str) -> Character:
    """Takes a waiver back."""
    return replace(
        character, waivers=tuple(w for w in character.waivers if w.problem != problem_id)
    )


def buy(
    now: Evaluation,
    offer: Offer,
    dice: Sequence[Faces] = (),
    date: datetime.date | None = None,
    reason: str = "",
) -> Character:
    """Takes up an offer at its price. `dice` has the faces for each of the offer's rolls."""
    entry = purchase(now.rules.in_play, offer, dice, date)._replace(reason=reason)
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
    if entry.kind in _NEED_A_REASON and not entry.reason.strip():
        raise Refusal("a referee's adjustment or correction needs a reason")
    if entry.kind in (ADJUST, MONEY, GEAR) and not entry.amount:
        raise Refusal("an adjustment of 0 changes nothing")
    if entry.kind == GEAR and not 0 < len(entry.trait.strip()) <= limits.NAME_LENGTH:
        raise Refusal(f"gear needs a name of at most {limits.NAME_LENGTH} characters")
    corrected = character.ledger[entry.corrects - 1 : entry.corrects] if entry.corrects else ()
    if entry.kind == AMEND and corrected and corrected[0].kind == BUY:
        raise Refusal("a paid price stands; cancel the purchase instead")
    most = limit_on_amount(corrected[0] if corrected else entry)
    if abs(entry.amount) > most or abs(entry.quality) > limits.LEVEL:
        raise Refusal(f"an amount is at most {most:,}")
    changed = replace(character, ledger=(*character.ledger, entry), unlocked=False)
    own = {f"ledger.{len(changed.ledger)}", f"ledger.{entry.corrects}"}
    for problem in evaluate(now.rules, changed).sheet.problems:
        if problem.where in own:
            raise Refusal(problem.message)
    return changed


def take_back(character: Character) -> Character:
    """Removes the ledger's last entry."""
    if not character.ledger:
        raise Refusal("the ledger is empty")
    return replace(character, ledger=character.ledger[:-1])
