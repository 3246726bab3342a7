"""Changing an answer that later ones hang on, and changing it back.

When an answer goes, the later ones are noted with it. If one of those then has to be answered
again, its new answer is noted too. When the first answer comes back, it restores just those that
still stand as they were forced to. Whatever the player has decided since is left alone.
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
_MADE_AN_NPC, _ROLE_SETTLED = Displaced("(role)", "pc", {}), Displaced("(role)", "settled", {})
"""The records of its becoming an NPC for being entered by hand, and of that being overruled."""
_MOST_NAMED = 4


class Answered(NamedTuple):
    """The character with its new answer, and a word on whatever else that changed."""

    character: Character
    notice: str = ""


def answered(now: Evaluation, question: Question, given: Answer | None) -> Answered:
    """The character with another answer to a question that is not for text."""
    key, records = question.key, list(now.character.displaced)
    changed = now.character.with_answer(key, given)
    if not question.stale and _mean_the_same(question, question.answer, given):
        return Answered(changed)

    after, restored = now.of(changed), list[str]()
    for record in now.character.displaced:
        if record.key == key and _mean_the_same(question, record.was, given):
            records.remove(record)
            after, restored = _restored(after, record)

    later, still = _settled(now, after=question), _settled(after)
    unsettled = {k: answer for k, answer in later.items() if still.get(k) != answer}
    if _is_forced(now, question, after):
        records = [_with_forced(each, now.character, changed) for each in records]
    else:
        records = [_handed_over(each, key, unsettled) for each in records]

    was_given = question.answer is not None or question.kind in ("allocate", "number")
    upsets = any(unsettled.values()) or (now.sheet.finished and not after.sheet.finished)
    if was_given and later and (upsets or restored):
        instead = {each: _answer_to(each, after.character) for each in restored if each in later}
        was = UNANSWERED if question.answer is None else question.answer
        records = [r for r in records if r.key != key or not _mean_the_same(question, r.was, was)]
        records.append(Displaced(key, was, later, instead))

    character = after.character
    if (kept := tuple(records[-limits.DISPLACED :])) != character.displaced:
        character = replace(character, displaced=kept)
    character, about_role = _with_fitting_role(now, character)
    notices = [each for each in (_restored_in_words(after, restored), about_role) if each]
    return Answered(character, " ".join(notices))


def filled_in(now: Evaluation, finished: Character) -> Character:
    """A draft as Finish for me left it. What that put in was not the player's decision."""
    if now.sheet.finished and not now.sheet.problems:
        return finished
    records = [_with_forced(each, now.character, finished) for each in now.character.displaced]
    return replace(finished, displaced=tuple(records))


def with_role_overruled(character: Character) -> Character:
    """The character, once someone has overruled its being made an NPC."""
    records = (_ROLE_SETTLED if each == _MADE_AN_NPC else each for each in character.displaced)
    return replace(character, displaced=tuple(records))


def _answer_to(key: str, character: Character) -> Answer:
    return character.answers.get(key, UNANSWERED)


def _mean_the_same(question: Question, one: Answer | None, other: Answer | None) -> bool:
    """The rules see only the total of some dice, and a number that is left out is its default."""

    def meaning(answer: Answer | None) -> object:
        if answer is None or answer in (UNANSWERED, {}):
            return question.default
        return sum(answer) if isinstance(answer, tuple) else answer

    return meaning(one) == meaning(other)


def _settled(now: Evaluation, after: Question | None = None) -> dict[str, Answer]:
    """The answers, other than text, that need no more attention."""
    at_fault = {problem.where for problem in now.sheet.problems}
    start = now.questions.index(after) + 1 if after else 0
    return {
        question.key: _answer_to(question.key, now.character)
        for question in now.questions[start:]
        if question.kind != "text" and not question.open and question.key not in at_fault
    }


def _is_forced(now: Evaluation, question: Question, after: Evaluation) -> bool:
    """Whether the old answer could not stay. Giving something up can be forced; buying never is."""
    at_fault = any(problem.where == question.key for problem in now.sheet.problems)
    if question.kind != "allocate":
        return at_fault or question.open
    was, asked = {row.id: row.value for row in question.rows}, after.question(question.key)
    bought = asked is not None and any(row.value > was.get(row.id, 0) for row in asked.rows)
    return at_fault and not bought


def _with_forced(record: Displaced, before: Character, after: Character) -> Displaced:
    """Notes the answers that had to change, unless the player had already made them their own."""
    instead = dict(record.instead)
    for key, original in record.answers.items():
        old, new = _answer_to(key, before), _answer_to(key, after)
        if old != new and old == instead.get(key, original):
            instead[key] = new
    return record._replace(instead=instead)


def _handed_over(record: Displaced, key: str, unsettled: Mapping[str, Answer]) -> Displaced:
    """What one answer's going unsettles is not for another's return to restore."""
    if record.key == key:
        # The answer has only moved further from the one in this record.
        return record._replace(answers={**unsettled, **record.answers})
    answers = {
        each: answer
        for each, answer in record.answers.items()
        if each != key and (each not in unsettled or each in record.instead)
    }
    instead = {each: answer for each, answer in record.instead.items() if each != key}
    return record._replace(answers=answers, instead=instead)


def _restored(now: Evaluation, record: Displaced) -> tuple[Evaluation, list[str]]:
    """With the record's answers back in place of those that were forced, if they fit again."""
    keys = [
        key
        for key, original in record.answers.items()
        if original != _answer_to(key, now.character) == record.instead.get(key)
    ]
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
    """Whatever is entered by hand may be a monster, so it starts as an NPC, as an import does."""
    game = now.rules.game
    was, is_now = is_entered(game, now.character.answers), is_entered(game, changed.answers)
    is_nobodys = changed.role == "pc" and not changed.player
    if is_now and not was and is_nobodys and _ROLE_SETTLED not in changed.displaced:
        records = (*changed.displaced, _MADE_AN_NPC)[-limits.DISPLACED :]
        notice = "It is an NPC now. If it is somebody's own character, change its role."
        return Answered(replace(changed, role="npc", displaced=records), notice)
    if was and not is_now and _MADE_AN_NPC in changed.displaced and changed.role == "npc":
        records = tuple(each for each in changed.displaced if each != _MADE_AN_NPC)
        notice = "It is a player character again."
        return Answered(replace(changed, role="pc", displaced=records), notice)
    return Answered(changed)
