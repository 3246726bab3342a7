"""Changing an answer that later ones depend on, and changing it back.

Suppose that a player swaps Navy for Army, and so has to pick another skill. Going back to Navy
should bring back the first skill, but not undo anything that they changed of their own accord.

So when an answer is replaced, a `Displaced` record notes it with the later answers. If one of those
is *forced* to change, the record notes its new answer under `instead`. When the first answer comes
back, it restores only the later ones that still have their forced answer.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.character import Answer, Character, Displaced
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.existing import is_entered
from rollsheet.core.questions import Question
from rollsheet.core.words import counted, listed

UNANSWERED = ""
_MADE_AN_NPC = Displaced("(role)", "pc", {})
"""Records that the character became an NPC only because it was entered by hand."""
_ROLE_OVERRULED = Displaced("(role)", "settled", {})
"""Records that someone has changed its role since, so that it is not made an NPC again."""
_MOST_NAMED = 4


class Answered(NamedTuple):
    """The character with its new answer, and a notice of anything else that changed with it."""

    character: Character
    notice: str = ""


def answered(now: Evaluation, question: Question, given: Answer | None) -> Answered:
    """Gives a question another answer, and updates the character's `Displaced` records.

    Text questions do not come here, since no later answer depends on them.
    """
    key, records = question.key, list(now.character.displaced)
    changed = now.character.with_answer(key, given)
    if not question.stale and _mean_the_same(question, question.answer, given):
        return Answered(changed)

    after, restored = now.of(changed), list[str]()
    for record in now.character.displaced:
        if record.key == key and _mean_the_same(question, record.was, given):
            records.remove(record)
            after, restored = _restored(after, record)

    later = _valid_answers(now, after=question)
    still_valid = _valid_answers(after)
    invalidated = {k: answer for k, answer in later.items() if still_valid.get(k) != answer}
    if _is_forced(now, question, after):
        records = [_with_forced(each, now.character, changed) for each in records]
    else:
        records = [_after_free_change(each, key, invalidated) for each in records]

    was_given = question.answer is not None or question.kind in ("allocate", "number")
    invalidates_any = any(invalidated.values()) or (now.sheet.finished and not after.sheet.finished)
    if was_given and later and (invalidates_any or restored):
        instead = {each: _answer_to(each, after.character) for each in restored if each in later}
        was = UNANSWERED if question.answer is None else question.answer
        # The new record takes the place of any older one for the same answer.
        records = [r for r in records if r.key != key or not _mean_the_same(question, r.was, was)]
        records.append(Displaced(key, was, later, instead))

    character = after.character
    if (kept := tuple(records[-limits.DISPLACED :])) != character.displaced:
        character = replace(character, displaced=kept)
    character, about_role = _with_fitting_role(now, character)
    notices = [each for each in (_restored_in_words(after, restored), about_role) if each]
    return Answered(character, " ".join(notices))


def filled_in(now: Evaluation, finished: Character) -> Character:
    """The result of Finish for me, with its new answers recorded as forced.

    The player did not choose them, so going back to an earlier answer may replace them.
    """
    if now.sheet.finished and not now.sheet.problems:
        return finished
    records = [_with_forced(each, now.character, finished) for each in now.character.displaced]
    return replace(finished, displaced=tuple(records))


def with_role_overruled(character: Character) -> Character:
    """Records that someone chose the role of a character who had been made an NPC."""
    records = (_ROLE_OVERRULED if each == _MADE_AN_NPC else each for each in character.displaced)
    return replace(character, displaced=tuple(records))


def _answer_to(key: str, character: Character) -> Answer:
    return character.answers.get(key, UNANSWERED)


def _mean_the_same(question: Question, one: Answer | None, other: Answer | None) -> bool:
    """Whether two answers are alike to the rules: dice with one total, or a default and none."""

    def meaning(answer: Answer | None) -> object:
        if answer is None or answer in (UNANSWERED, {}):
            return question.default
        return sum(answer) if isinstance(answer, tuple) else answer

    return meaning(one) == meaning(other)


def _valid_answers(now: Evaluation, after: Question | None = None) -> dict[str, Answer]:
    """The answers that are neither open nor at fault, leaving out text.

    With `after`, only those that come after that question.
    """
    at_fault = {problem.where for problem in now.sheet.problems}
    start = now.questions.index(after) + 1 if after else 0
    return {
        question.key: _answer_to(question.key, now.character)
        for question in now.questions[start:]
        if question.kind != "text" and not question.open and question.key not in at_fault
    }


def _is_forced(now: Evaluation, question: Question, after: Evaluation) -> bool:
    """Whether the player had to change this answer, since it was open or at fault.

    In an allocation only lowering can be forced. Raising a row is always the player's own choice.
    """
    at_fault = any(problem.where == question.key for problem in now.sheet.problems)
    if question.kind != "allocate":
        return at_fault or question.open
    was = {row.id: row.value for row in question.rows}
    asked = after.question(question.key)
    bought = asked is not None and any(row.value > was.get(row.id, 0) for row in asked.rows)
    return at_fault and not bought


def _with_forced(record: Displaced, before: Character, after: Character) -> Displaced:
    """Adds forced changes to a record, except to answers that the player has chosen since."""
    instead = dict(record.instead)
    for key, original in record.answers.items():
        old, new = _answer_to(key, before), _answer_to(key, after)
        if old != new and old == instead.get(key, original):
            instead[key] = new
    return record._replace(instead=instead)


def _after_free_change(record: Displaced, key: str, invalidated: Mapping[str, Answer]) -> Displaced:
    """A record after the player has chosen to change the answer `key`.

    The record gives up that answer, and the later ones that the change `invalidated`. They belong
    to the change's own record now.
    """
    if record.key == key:
        # The same question has changed again, so going back must restore these as well.
        return record._replace(answers={**invalidated, **record.answers})
    answers = {
        each: answer
        for each, answer in record.answers.items()
        if each != key and (each not in invalidated or each in record.instead)
    }
    instead = {each: answer for each, answer in record.instead.items() if each != key}
    return record._replace(answers=answers, instead=instead)


def _restored(now: Evaluation, record: Displaced) -> tuple[Evaluation, list[str]]:
    """Puts a record's answers back in place of the forced ones, where they fit again.

    It also gives the keys of those that it put back.
    """
    keys = []
    for key, original in record.answers.items():
        present = _answer_to(key, now.character)
        if present != original and present == record.instead.get(key):
            keys.append(key)
    while keys:
        character = now.character
        for key in keys:
            original = record.answers[key]
            character = character.with_answer(key, None if original == UNANSWERED else original)
        tried = now.of(character)
        misfits = {problem.where for problem in tried.sheet.problems}.intersection(keys)
        if not misfits:
            return tried, keys
        keys = [key for key in keys if key not in misfits]
    return now, []


def _restored_in_words(after: Evaluation, keys: Sequence[str]) -> str:
    if not keys:
        return ""
    asked = [each for each in after.questions if each.key in keys][:_MOST_NAMED]
    names = []
    for each in asked:
        chosen = [choice.name for choice in each.choices if choice.id == each.answer]
        names.append(f"“{each.prompt}” ({', '.join([each.chapter, *chosen])})")
    if len(keys) > len(names):
        names.append(counted(len(keys) - len(names), "other answer" if names else "later answer"))
    return f"Restored what this answer had before, in place of what was filled in: {listed(names)}."


def _with_fitting_role(now: Evaluation, changed: Character) -> Answered:
    """Makes a character an NPC when it switches to being entered by hand, and reverses that.

    What is entered by hand is often a monster, so it starts as an NPC, as an import does.
    """
    game = now.rules.game
    was_by_hand = is_entered(game, now.character.answers)
    is_by_hand = is_entered(game, changed.answers)
    is_nobodys = changed.role == "pc" and not changed.player
    if is_by_hand and not was_by_hand and is_nobodys and _ROLE_OVERRULED not in changed.displaced:
        records = (*changed.displaced, _MADE_AN_NPC)[-limits.DISPLACED :]
        notice = "It is an NPC now. If it is somebody's own character, change its role."
        return Answered(replace(changed, role="npc", displaced=records), notice)
    if (
        was_by_hand
        and not is_by_hand
        and _MADE_AN_NPC in changed.displaced
        and changed.role == "npc"
    ):
        records = tuple(each for each in changed.displaced if each != _MADE_AN_NPC)
        notice = "It is a player character again."
        return Answered(replace(changed, role="pc", displaced=records), notice)
    return Answered(changed)
