"""The conformance suite and a golden transcript, for every game that ships."""

import os
from collections.abc import Mapping
from pathlib import Path

import pytest

from rollsheet import load_rules
from rollsheet.conformance import Conformance
from rollsheet.core.evaluate import evaluate
from rollsheet.core.game import AnyRules
from rollsheet.core.questions import Question
from rollsheet.formats.text import Page, text
from rollsheet.games import SHIPPED
from rollsheet.referee.orders import Order, Seed
from tests.effort import usually

GOLDEN = Path(__file__).parent / "golden"
ROUND_TRIPS = usually(25, thorough=Conformance.round_trips)

for game_id in SHIPPED:
    name = f"Test_{game_id.replace('-', '_')}"
    globals()[name] = type(name, (Conformance,), {"game": game_id, "round_trips": ROUND_TRIPS})


def transcript(rules: AnyRules, seed: Seed) -> str:
    """Each question and answer of a rolled character, then its sheet with all the working."""
    now = evaluate(rules, Order(rules).character(seed).character)
    lines, chapter = [f"{rules.game.name}, seed {seed}"], None
    for question in now.questions:
        if question.key not in now.character.answers:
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


@pytest.mark.parametrize("game", SHIPPED, ids=lambda game: game.replace("-", "_"))
def test_golden_transcript(game):
    path, now = GOLDEN / f"{game}.txt", transcript(load_rules(game), seed=1)
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(now, encoding="utf-8", newline="\n")
    assert now == path.read_text(encoding="utf-8")
