"""Another name, look or motive, as the game would write it for an NPC."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from rollsheet.campaign.opening import Opened
from rollsheet.core.character import Character
from rollsheet.core.errors import Refusal
from rollsheet.core.evaluate import GENDER, NAME, Evaluation
from rollsheet.editor import changes
from rollsheet.editor.building import Answering
from rollsheet.editor.command import Result
from rollsheet.referee.orders import Order, fresh_seed

_TRIES = 40


@dataclass(frozen=True)
class Reroll(Answering):
    """Gives one text question another answer, and changes nothing else."""

    def run(self, opened: Opened) -> Result:
        now = opened.now
        question = self.question(now, "text")
        # A policy gives no gender to a character that has a name for it to suit.
        order = Order(now.rules, start=_without(now, {self.key, *[NAME] * (self.key == GENDER)}))
        for _ in range(_TRIES):
            text = order.character(fresh_seed()).texts.get(self.key)
            if text and text != question.answer:
                return Result(changes.answer(now, self.key, text))
        raise Refusal("the game has nothing else to suggest, so this one is yours to write")


def rerollable(now: Evaluation) -> set[str]:
    """The keys of the text questions that the game would answer for this character."""
    keys = {question.key for question in now.questions if question.kind == "text"}
    start = replace(_without(now, keys), ledger=())
    written = Order(now.rules, start=start).character(0).texts
    return {key for key in keys if written.get(key)}


def _without(now: Evaluation, keys: Collection[str]) -> Character:
    answers = {key: each for key, each in now.character.answers.items() if key not in keys}
    return replace(now.character, answers=answers)
