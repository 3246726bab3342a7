"""A question that takes little room, in plain values: it is drawn again only when they change."""

from textwrap import shorten
from typing import NamedTuple

from rollsheet.core.character import Answer
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.questions import Question
from rollsheet.core.sheet import show

BOXES = {"text": "write", "number": "number"}
"""The kinds of question that are typed in a box, each with its action."""
_LONGEST = 60


class Box(NamedTuple):
    """What a box for text or a number holds, and where it is sent."""

    action: str
    answer: Answer | None
    default: int | None
    private: bool
    rerollable: bool
    clashed: bool


class Slot(NamedTuple):
    """A question that is a `box` to type in, or else is folded to a line with what was `said`."""

    kind: str
    key: str
    prompt: str
    hint: str
    long: bool
    dice: Dice | None
    pending: bool
    fixed: bool
    said: str | Faces
    box: Box | None
    link: str
    """The address that unfolds it."""


def said(question: Question) -> str | Faces:
    """An answer in a few words, or its dice."""
    if isinstance(question.answer, tuple):
        return question.answer
    if question.open and question.answer is None:
        return ""
    if question.kind == "choose":
        return next(each.name for each in question.choices if each.id == question.answer)
    if question.kind == "allocate":
        rows = [f"{r.label} {show(r.value, question.unit)}" for r in question.rows if r.value]
        return ", ".join(rows) or "nothing"
    return shorten(str(question.answer), _LONGEST, placeholder="…")
