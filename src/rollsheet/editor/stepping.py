"""A step in an allocation, as both builders price it and take it."""

from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.core.character import Answer
from rollsheet.core.dice import PIPS_PER_DIE
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.questions import Question, Row, stored
from rollsheet.core.sheet import PIPS, show
from rollsheet.core.words import counted, listed
from rollsheet.editor import changes


class Supported(NamedTuple):
    """An answer, and what to tell the player about the rows that were raised for it."""

    answer: Answer
    notice: str


def shown_price(row: Row, unit: str) -> str:
    """What the next step costs or gives, with no sign. Less than a die is not a die code."""
    amount = abs(row.price or 0)
    if unit != PIPS or not 0 < amount < PIPS_PER_DIE:
        return show(amount, unit)
    return counted(amount, "pip") if row.step < PIPS_PER_DIE else f"{amount}/{PIPS_PER_DIE} die"


def waits_for(row: Row, parent: Row) -> bool:
    """Whether a row may be barred only because the row above it has not been taken."""
    return bool(row.barred) and not parent.heading and not parent.value


def with_parents(now: Evaluation, question: Question, answer: Answer) -> Supported | None:
    """The answer, with a first step in each row that its newly taken row waits for.

    There is none if no such row is barred, or if those steps would not lift the bar.
    """
    held = {row.id for row in question.rows if row.value}
    tried = _asked_again(now, question.key, answer)
    row = next((r for r in tried.rows if r.barred and r.value > 0 and r.id not in held), None)
    if row is None or not isinstance(answer, dict):
        return None
    if not (parents := _missing_parents(tried.rows, row)):
        return None
    whole = {**answer, **stored({each.id: each.step for each in parents}, question.unit)}
    after = _asked_again(now, question.key, whole)
    if any(after.row(each.id).barred for each in (*parents, row)):
        return None
    return Supported(
        whole, f"Raised {listed(each.label for each in parents)} too, for {row.label}."
    )


def _asked_again(now: Evaluation, key: str, answer: Answer) -> Question:
    questions = evaluate(now.rules, changes.answer(now, key, answer)).questions
    return next(question for question in questions if question.key == key)


def _missing_parents(rows: Sequence[Row], row: Row) -> list[Row]:
    parents: list[Row] = []
    for above in reversed(rows[: rows.index(row)]):
        if above.depth < row.depth:
            if not waits_for(row, above):
                break
            parents.insert(0, row := above)
    return parents
