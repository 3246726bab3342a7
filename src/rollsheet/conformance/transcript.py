"""A whole creation as text, to be read against the rulebook and kept as a golden file."""

from collections.abc import Mapping

from rollsheet.core.evaluate import evaluate
from rollsheet.core.game import AnyRules
from rollsheet.core.questions import Question
from rollsheet.formats.text import Page, text
from rollsheet.referee.orders import Order, Seed


def transcript(rules: AnyRules, seed: Seed) -> str:
    """Each question and answer of a rolled character, then its sheet with all the working."""
    now = evaluate(rules, Order(rules).character(seed).character)
    lines, chapter = [f"{rules.game.name}, seed {seed}"], None
    for question in now.questions:
        if question.answer is None:
            continue
        if question.chapter != chapter:
            chapter = question.chapter
            lines += ["", f"== {chapter}"]
        lines += [f"{question.prompt} ({question.key})", f"    {_answer(question)}"]
    return "\n".join([*lines, "", "== Sheet", text(now.sheet, Page(100), explain=True)])


def _answer(question: Question) -> str:
    answer = question.answer
    if question.kind == "choose":
        return next(choice.name for choice in question.choices if choice.id == answer)
    if isinstance(answer, tuple):
        return f"{question.dice}: {' '.join(map(str, answer))}"
    if isinstance(answer, Mapping):
        return ", ".join(f"{row} {value}" for row, value in answer.items())
    return str(answer)
