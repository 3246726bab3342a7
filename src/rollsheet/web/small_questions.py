"""A question that takes little room: a box to type in, or an answer folded to one line.

It is held in plain values, so that `drawn` draws it again only when one of them changes.
"""

from textwrap import shorten
from typing import NamedTuple

from rollsheet.core.character import Answer
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.questions import Question
from rollsheet.core.sheet import show

BOXES = {"text": "write", "number": "number"}
"""The kinds of question that are typed in a box, each with its action."""
_LONGEST_ANSWER = 60
_LONGEST_PROMPT_IN_A_COLUMN, _LONGEST_HINT_IN_A_COLUMN = 48, 40


class Box(NamedTuple):
    """What a box for text or a number holds, and where it is sent."""

    action: str
    answer: Answer | None
    default: int | None
    private: bool
    rerollable: bool
    clashed: bool


class SmallQuestion(NamedTuple):
    """A question that is a `box` to type in, or else is folded to a line with its `answer`."""

    kind: str
    key: str
    prompt: str
    hint: str
    long: bool
    dice: Dice | None
    pending: bool
    fixed: bool
    answer: str | Faces
    box: Box | None
    link: str
    """The address that unfolds it."""

    @property
    def verb(self) -> str:
        """What pressing the folded line lets the visitor do."""
        if self.fixed:
            return "see"
        return "change" if self.answer else "answer"


def needs_the_whole_width(question: Question | SmallQuestion) -> bool:
    """Whether a question's words or its box are too long to share a line with another's."""
    return (
        question.long
        or len(question.prompt) > _LONGEST_PROMPT_IN_A_COLUMN
        or len(question.hint) > _LONGEST_HINT_IN_A_COLUMN
    )


def short_answer(question: Question) -> str | Faces:
    """An answer in a few words, or its dice."""
    if isinstance(question.answer, tuple):
        return question.answer
    if question.open and question.answer is None:
        return ""
    if question.kind == "choose":
        return next(each.name for each in question.choices if each.id == question.answer)
    if question.kind == "allocate":
        rows = [
            f"{row.label} {show(row.value, question.unit)}" for row in question.rows if row.value
        ]
        return ", ".join(rows) or "nothing"
    return shorten(str(question.answer), _LONGEST_ANSWER, placeholder="…")
