"""A screen for each kind of question but the allocation."""

import re
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Protocol

from rollsheet.cli.builder import upkeep
from rollsheet.cli.builder.lines import DIM, WARNING, Line, advice_lines, wrap
from rollsheet.cli.builder.menu import Item, Menu
from rollsheet.cli.builder.screen import Drawing, Prompt, Screen
from rollsheet.cli.builder.sitting import Sitting
from rollsheet.core import answers
from rollsheet.core.character import Answer, Character
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.errors import BadInput
from rollsheet.core.questions import Choice, Question
from rollsheet.core.sheet import Problem
from rollsheet.editor import changes


class Answering(Protocol):
    """Where a screen hands its answer."""

    def answer(self, question: Question, given: Answer | None) -> None:
        """Saves an answer and moves on."""

    def change(self, question: Question, changed: Character, then: Callable[[], None]) -> None:
        """Saves a character whose answer to this question has changed."""

    def onward(self) -> None:
        """Moves on."""


def shown_faces(faces: Faces, prompt: str) -> str:
    """`[4] [6] = 10`; or `[4] [6] - 2 = 8`, if the prompt names the roll as `(2D6-2)`."""
    each = " ".join(f"[{face}]" for face in faces)
    if code := re.search(rf"\({len(faces)}D[0-9]+([+-])([0-9]{{1,3}})\)", prompt):
        return f"{each} {code[1]} {code[2]} = {sum(faces) + int(code[1] + code[2])}"
    return f"{each} = {sum(faces)}" if len(faces) > 1 else each


def dice_prompt(title: str, dice: Dice, then: Callable[[Faces], None], about: Drawing) -> Prompt:
    """Enter rolls the dice; or the player types the faces of real ones."""

    def submit(typed: str) -> None:
        then(dice.read(typed) if typed.strip() else dice.roll(Random()))

    def lines(width: int) -> list[Line]:
        like = " ".join(str(min(dice.sides, 3 + place % 3)) for place in range(dice.number))
        how = f"Enter rolls {dice}. With real dice, type what they show, such as {like}."
        return [*wrap(how, width, DIM), *about(width)]

    return Prompt(title, submit, lines, enter="roll", takes_text=False)


def choose(sitting: Sitting, flow: Answering, question: Question) -> Screen:
    """The options, each with its blurb and odds. A barred one leads to a waiver."""

    def item(choice: Choice) -> Item:
        advice, held = question.advice.get(choice.id), choice.id == question.answer

        def detail(width: int) -> list[Line]:
            bar = wrap(f"Barred: {choice.barred}", width, WARNING) if choice.barred else []
            return [*bar, *wrap(choice.blurb, width), *advice_lines(advice, width)]

        act = partial(flow.answer, question, choice.id)
        if choice.barred and not held:
            act = partial(_barred, sitting, flow, question, choice)
            return Item(choice.name, act, choice.barred, detail, "×", DIM, choice.id)
        note = (advice and advice.text) or choice.blurb
        return Item(choice.name, act, note, detail, "•" * held, id=choice.id)

    items = [item(choice) for choice in sorted(question.choices, key=lambda c: bool(c.barred))]
    overall = partial(advice_lines, question.advice.get(""))
    return Menu(question.prompt, items, _stale(question), overall, at=str(question.answer or ""))


def roll(flow: Answering, question: Question, dice: Dice) -> Screen:
    """Dice to roll. Ones that have fallen stay, unless the player asks."""
    answer = partial(flow.answer, question)
    if not isinstance(question.answer, tuple):
        return dice_prompt(question.prompt, dice, answer, _about(question))

    def submit(typed: str) -> None:
        if typed.strip().lower() == "r":
            answer(dice.roll(Random()))
        else:
            answer(dice.read(typed) if typed.strip() else question.answer)

    how = f"Enter keeps these dice. Type r to roll {dice} again, or type other faces."
    title = f"{question.prompt}: {shown_faces(question.answer, question.prompt)}"
    return Prompt(title, submit, _about(question, how), enter="go on", takes_text=False)


def number(flow: Answering, question: Question) -> Screen:
    """A whole number, or none for the default."""

    def submit(typed: str) -> None:
        fit = answers.fit_number(question.key, typed, question.low, question.high)
        if typed.strip() and isinstance(fit, Problem):
            raise BadInput(fit.message)
        flow.answer(question, fit if isinstance(fit, int) else None)

    blank = "to skip it" if question.default is None else f"for {question.default:,}"
    about = _about(question, f"From {question.low:,} to {question.high:,}. Leave it empty {blank}.")
    held = "" if question.answer is None else str(question.answer)
    return Prompt(question.prompt, submit, about, text=held, enter="go on", takes_text=False)


class Writing(Prompt):
    """Free text, which is saved however the player leaves it."""

    def __init__(self, sitting: Sitting, flow: Answering, question: Question) -> None:
        self._sitting, self._flow, self._question = sitting, flow, question
        self._saved = str(question.answer or "")
        private = " It is private: exports leave it out unless asked." * question.private
        about = _about(question, f"This can be left empty, and changed at any time.{private}")
        super().__init__(
            question.prompt, self._done, about, text=self._saved, enter="go on", long=question.long
        )

    def unsaved(self) -> str:
        return self.buffer.text if self.buffer.text != self._saved else ""

    def keep(self) -> None:
        if self.buffer.text != self._saved:
            changed = changes.answer(self._sitting.now, self._question.key, self.buffer.text)
            self._sitting.save(changed, self._question.prompt)
            self._saved = self.buffer.text

    def _done(self, typed: str) -> None:
        self.keep()
        self._flow.onward()


def _barred(sitting: Sitting, flow: Answering, question: Question, choice: Choice) -> None:
    def waive(reason: str) -> None:
        waived = changes.choose_despite_bar(sitting.now, question.key, choice.id, reason)
        flow.change(question, waived, flow.onward)

    title = f"{choice.name} is barred: {choice.barred}"
    ask = partial(upkeep.ask_reason, sitting, "Why does the referee allow it?", title, waive)
    choices = [Item("Choose another", sitting.pop), Item("Take it, with the referee's waiver", ask)]
    sitting.push(Menu(title, choices))


def _stale(question: Question) -> Drawing:
    said = f"The earlier answer no longer fits: {question.stale}" if question.stale else ""
    return lambda width: wrap(said, width, WARNING)


def _about(question: Question, how: str = "") -> Drawing:
    return lambda width: [
        *_stale(question)(width),
        *wrap(question.hint, width),
        *wrap(how, width, DIM),
        *advice_lines(question.advice.get(""), width),
    ]
