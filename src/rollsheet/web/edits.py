"""What each form on a character's pages asks for, as a changed `Character`."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from rollsheet.core import limits
from rollsheet.core.amendments import ADJUST, GEAR, MONEY
from rollsheet.core.character import ROLES, Answer, Character, Entry
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.evaluate import Evaluation, evaluate, is_answer_key
from rollsheet.core.ledger import AMEND, CANCEL
from rollsheet.core.names import match, match_tail
from rollsheet.core.questions import Question, Row
from rollsheet.editor import changes
from rollsheet.editor.stepping import with_parents
from rollsheet.referee.orders import finish
from rollsheet.referee.requirements import read_amount, read_change
from rollsheet.referee.settings import read_tags
from rollsheet.web.visit import Visit

Edit = Callable[[Visit, Evaluation], Character]


def _asked(visit: Visit, now: Evaluation, kind: str) -> Question:
    question = now.question(visit.text("key"))
    if question is None or question.kind != kind:
        raise Refusal("that question is not being asked now")
    return question


def _choose(visit: Visit, now: Evaluation) -> Character:
    """Takes a choice. A barred one comes with the referee's reason, which waives the bar."""
    question = _asked(visit, now, "choose")
    choices = {choice.id: choice for choice in question.choices}
    choice = choices[match(visit.text("choice"), list(choices), "choice")]
    if choice.barred:
        return changes.choose_despite_bar(now, question.key, choice.id, visit.text("reason"))
    return changes.answer(now, question.key, choice.id)


def _roll(visit: Visit, now: Evaluation) -> Character:
    question = _asked(visit, now, "roll")
    if question.dice is None or (question.answer and visit.text("first")):
        # The second half of a double click must not throw the dice again.
        return now.character
    return changes.answer(now, question.key, _thrown(question.dice, visit.text("dice")))


def _roll_on(visit: Visit, now: Evaluation) -> Character:
    """Rolls until there is something to decide, or the chapter ends."""
    question: Question | None = _asked(visit, now, "roll")
    while question and question.dice and question.open:
        chapter = question.chapter
        now = evaluate(now.rules, changes.answer(now, question.key, _thrown(question.dice, "")))
        question = now.pending if now.pending and now.pending.chapter == chapter else None
    return now.character


def _thrown(dice: Dice, typed: str) -> Faces:
    return dice.read(typed) if typed else dice.roll(Random())


def _allocate(visit: Visit, now: Evaluation) -> Character:
    """Steps a row, sets it to a typed number, adds one of the player's own, or removes one."""
    question, row = _asked(visit, now, "allocate"), visit.fields.get("row", "")
    if "step" in visit.fields:
        answer = _stepped(visit, now, question, question.row(row))
    elif "own" in visit.fields:
        answer = question.with_own_row(row, visit.text("own"))
        if supported := with_parents(now, question, answer):
            visit.say(supported.notice)
            answer = supported.answer
    elif "remove" in visit.fields:
        answer = question.with_row(row, 0)
    else:
        typed = visit.text("value", "0")
        value = 0 if typed == "0" else read_amount(typed, question.unit)
        answer = question.with_row(question.row(row).id, value)
    return changes.answer(now, question.key, answer)


def _stepped(visit: Visit, now: Evaluation, question: Question, row: Row) -> Answer:
    steps = visit.number("step", -limits.LEVEL, limits.LEVEL)
    if steps <= 0 or not row.barred:
        return question.stepped(row.id, steps)
    supported = with_parents(now, question, question.with_row(row.id, row.value + row.step))
    if supported is None:
        raise Refusal(row.barred, row.label)
    visit.say(supported.notice)
    return supported.answer


def _number(visit: Visit, now: Evaluation) -> Character:
    question = _asked(visit, now, "number")
    try:
        given = visit.number("value", question.low, question.high) if visit.text("value") else None
    except BadInput as error:
        raise BadInput(error.cause, question.prompt) from None
    return changes.answer(now, question.key, given)


def _write(visit: Visit, now: Evaluation) -> Character:
    return changes.answer(now, _asked(visit, now, "text").key, visit.text("text"))


def _forget(visit: Visit, now: Evaluation) -> Character:
    """Removes an answer to a question that the game does not have."""
    key = visit.fields.get("key", "")
    if is_answer_key(now.rules.game, key):
        raise Refusal("the game asks this; change its answer instead", key)
    return now.character.with_answer(key, None)


def _describe(visit: Visit, now: Evaluation) -> Character:
    return replace(
        now.character,
        role=visit.word("role", ROLES),
        player=visit.text("player"),
        tags=read_tags(visit.text("tags")),
    )


def _grant(visit: Visit, now: Evaluation) -> Character:
    advancement = now.rules.game.advancement
    if advancement is None:
        raise Refusal(f"{now.rules.game.name} has no experience to award")
    kind = visit.word("kind", advancement.grants)
    grant = advancement.grants[kind]
    target = visit.text("target")
    if grant.targets:
        target = match_tail(target, grant.targets(now.draft), grant.target)
    amount = _amount(visit) if grant.amount else 0
    quality = visit.number("quality", -limits.LEVEL, limits.LEVEL) if grant.quality else 0
    entry = Entry(kind, visit.date(), target, amount, quality, reason=visit.text("reason"))
    return changes.enter(now, entry)


def _buy(visit: Visit, now: Evaluation) -> Character:
    offer = now.quote(visit.text("trait"))
    if not offer.barred and visit.text("price") != str(offer.price):
        raise Refusal(f"the price is now {offer.price:,}; nothing was bought", offer.name)
    typed = [visit.text(f"dice.{place}") for place in range(len(offer.rolls))]
    thrown = [_thrown(dice, faces) for (_, dice), faces in zip(offer.rolls, typed, strict=True)]
    return changes.buy(now, offer, thrown, visit.date())


def _adjust(visit: Visit, now: Evaluation) -> Character:
    kind, trait = visit.word("kind", (ADJUST, MONEY, GEAR)), visit.text("trait")
    if kind == ADJUST:
        try:
            trait = match_tail(trait, now.traits(), "attribute or skill")
        except BadInput:
            # A game that adjusts by its own rules can take a new name.
            if not visit.text("new") or now.rules.game.adjust is None:
                raise
    amount = read_change(visit.text("amount"), now.sheet) if kind == ADJUST else _amount(visit)
    entry = Entry(kind, visit.date(), trait, amount, reason=visit.text("reason"))
    return changes.enter(now, entry)


def _correct(visit: Visit, now: Evaluation) -> Character:
    kind = visit.word("kind", (AMEND, CANCEL))
    number = visit.number("entry", 1, len(now.character.ledger))
    amount = _amount(visit) if kind == AMEND else 0
    entry = Entry(kind, visit.date(), amount=amount, reason=visit.text("reason"), corrects=number)
    return changes.enter(now, entry)


def _amount(visit: Visit) -> int:
    return visit.number("amount", -limits.NUMBER, limits.NUMBER)


ANSWERS: dict[str, Edit] = {
    "choose": _choose,
    "roll": _roll,
    "allocate": _allocate,
    "number": _number,
}
"""The edits that can leave later answers out of count."""

ENTRIES: dict[str, Edit] = {"grant": _grant, "buy": _buy, "adjust": _adjust, "correct": _correct}
"""The edits that add a line to the ledger."""

EDITS: dict[str, Edit] = {
    **ANSWERS,
    **ENTRIES,
    "roll-on": _roll_on,
    "write": _write,
    "forget": _forget,
    "describe": _describe,
    "finish": lambda _, now: finish(now.rules, now.character),
    "waive": lambda visit, now: changes.waive(now, visit.text("problem"), visit.text("reason")),
    "unwaive": lambda visit, now: changes.unwaive(now.character, visit.text("problem")),
    "take-back": lambda _, now: changes.take_back(now.character),
    "lock": lambda _, now: replace(now.character, unlocked=False),
}
