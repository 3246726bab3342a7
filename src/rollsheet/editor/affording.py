"""Lowering an allocation that can no longer be paid for.

After a change of career, the equipment is not shown until the new terms are filled in. The player
cannot see that it will be too dear, so Finish for me lowers it and says what it put back.
"""

from typing import NamedTuple

from rollsheet.core.character import Answer
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.questions import Question, Row
from rollsheet.core.sheet import show
from rollsheet.core.words import listed

_MOST_TRIMS = 300
"""How many steps down one press tries. Each works out the whole character again."""


class Lowered(NamedTuple):
    """The character with its allocations lowered, and a notice of what was put back."""

    now: Evaluation
    notice: str


def within_budgets(before: Evaluation, finished: Evaluation) -> Lowered:
    """Lowers each allocation that was not asked `before`, and is overspent once `finished`."""
    now, notices = finished, []
    for key in [each.key for each in finished.questions if not before.question(each.key)]:
        first = question = now.question(key)
        while question and (answer := _cheaper(now, question)) is not None:
            now = now.of(now.character.with_answer(key, answer or None))
            question = now.question(key)
        if first and question and (lowered := _losses_in_words(first, question)):
            notices.append(f"There was not enough for all of “{first.prompt}”. Put back {lowered}.")
    return Lowered(now, " ".join(notices))


def trimmed(now: Evaluation, question: Question) -> Lowered:
    """The character with one allocation lowered until it is paid for, or can go no lower.

    The rows each give up one step in turn, the lowest and most specialised first, so that the build
    keeps its proportions. If nothing could be lowered, the notice is empty.
    """
    asked, tries, made_progress = question, 0, True
    while made_progress and _is_overspent(asked) and tries < _MOST_TRIMS:
        made_progress = False
        held = [row for row in asked.rows if row.can_fall and row.value > 0]
        for row in sorted(held, key=lambda row: (row.value, -row.depth)):
            tries += 1
            if lower := _a_step_lower(now, asked, row.id):
                now, asked = lower
                made_progress = True
            if not _is_overspent(asked):
                break

    if not (lowered := _losses_in_words(question, asked)):
        return Lowered(now, "")
    notice = f"Put back {lowered}."
    if _is_overspent(asked) and made_progress:
        notice += " It is still over budget: trim it again, or type lower numbers."
    elif _is_overspent(asked):
        notice += " It is still over budget, and nothing else can be lowered."
    return Lowered(now, notice)


def _is_overspent(question: Question) -> bool:
    return question.budget is not None and question.budget.left < 0


def _a_step_lower(
    now: Evaluation, question: Question, row_id: str
) -> tuple[Evaluation, Question] | None:
    """The character with this row lowered, if that saves something and breaks no other rule."""
    after = now.of(now.character.with_answer(question.key, question.stepped(row_id, -1) or None))
    asked = after.question(question.key)
    if not (asked and asked.budget and question.budget):
        return None
    if asked.budget.left <= question.budget.left:
        return None
    old_problems = {problem.id for problem in now.sheet.problems}
    problems = {problem.id for problem in after.sheet.problems if problem.where == question.key}
    return (after, asked) if problems <= old_problems else None


def _cheaper(now: Evaluation, question: Question) -> Answer | None:
    """The answer with less in one row; or None if it is paid for, waived or has nothing left."""
    at_fault = any(problem.where == question.key for problem in now.sheet.problems)
    too_high = [row for row in question.rows if not row.heading and row.value > row.high]
    if at_fault and too_high:
        # A new career's own levels can leave no room for a point that was spent later.
        return question.with_row(too_high[0].id, too_high[0].high)
    overspend = -question.budget.left if question.budget else 0
    held = [row for row in question.rows if row.can_fall and _price(row) > 0]
    if not at_fault or overspend <= 0 or not held:
        return None
    # Give up the cheapest thing that covers the overspend, or if none does the dearest.
    enough = [row for row in held if _price(row) >= overspend]
    row = min(enough, key=_price) if enough else max(held, key=_price)
    answer = question.stepped(row.id, -max(overspend // _price(row), 1))
    return None if answer == question.answer else answer


def _price(row: Row) -> int:
    return row.step if row.price is None else row.price


def _losses_in_words(before: Question, after: Question) -> str:
    left = {row.id: row.value for row in after.rows}
    losses = []
    for row in before.rows:
        if row.value > (value := left.get(row.id, 0)):
            lost, had = show(row.value - value, before.unit), show(row.value, before.unit)
            losses.append(f"{row.label} ({lost} of {had})" if value else row.label)
    return listed(losses)
