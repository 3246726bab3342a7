"""A screen for each kind of question, except spending points, which is in `allocating.py`."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial

from rollsheet.cli.builder import dialogues
from rollsheet.cli.builder.base import Builder
from rollsheet.cli.builder.lines import DIM, WARNING, advice_lines
from rollsheet.cli.builder.menu import Item, Menu
from rollsheet.cli.builder.screen import Drawing, Hints, Prompt, Screen, stacked, words
from rollsheet.core.dice import Dice
from rollsheet.core.questions import Choice, Question
from rollsheet.editor.building import Choose, QuestionCommand, Roll, SetNumber, Write
from rollsheet.editor.rerolling import Reroll, rerollable


class Flow(Builder):
    """A builder that a screen can hand its answer to."""

    @abstractmethod
    def answer(self, command: QuestionCommand, then: Callable[[], None] | None = None) -> None:
        """Saves an answer, and then calls `then`, or by default moves on."""

    @abstractmethod
    def onward(self) -> None:
        """Moves on to the next question."""

    def reroll(self, question: Question) -> None:
        """Shows another text for a question. What was typed is saved first, for Undo."""
        self.save_typed_text()
        self.do(Reroll(question.key), question.prompt)
        self.go(question.key)


def dice_prompt(title: str, dice: Dice, then: Callable[[str], None], about: Drawing) -> Prompt:
    """Enter rolls the dice; or the player types the faces of real ones."""
    example = " ".join(str(min(dice.sides, 3 + place % 3)) for place in range(dice.number))
    how = words(
        f"Enter rolls {dice.code}. With real dice, type what they show, such as {example}.", DIM
    )
    return Prompt(title, then, stacked(how, about), enter="roll", takes_text=False)


def choose(flow: Flow, question: Question) -> Screen:
    """The options, each with its blurb and odds. A barred one leads to a waiver."""

    def item(choice: Choice) -> Item:
        advice, held = question.advice.get(choice.id), choice.id == question.answer
        bar = words(choice.barred and f"Barred: {choice.barred}", WARNING)
        detail = stacked(bar, words(choice.blurb), partial(advice_lines, advice))
        act = partial(flow.answer, Choose(question.key, choice.id))
        if choice.barred and not held:
            act = partial(_barred, flow, question, choice)
            return Item(choice.name, act, choice.barred, detail, "×", DIM, choice.id)
        note = (advice and advice.text) or choice.blurb
        return Item(choice.name, act, note, detail, "•" if held else "", id=choice.id)

    items = [item(choice) for choice in sorted(question.choices, key=lambda c: bool(c.barred))]
    overall = partial(advice_lines, question.advice.get(""))
    return Menu(question.prompt, items, _stale(question), overall, at=str(question.answer or ""))


def roll(flow: Flow, question: Question, dice: Dice) -> Screen:
    """Dice to roll. If they were rolled already, they stay unless the player changes them."""

    def answer(typed: str) -> None:
        flow.answer(Roll(question.key, typed))

    if not isinstance(question.answer, tuple):
        return dice_prompt(question.prompt, dice, answer, _about(question))

    def submit(typed: str) -> None:
        if typed.strip():
            answer("" if typed.strip().lower() == "r" else typed)
        else:
            flow.onward()

    how = f"Enter keeps these dice. Type r to roll {dice} again, or type other faces."
    title = f"{question.prompt}: {dice.shown(question.answer)}"
    return Prompt(title, submit, _about(question, how), enter="go on", takes_text=False)


def number(flow: Flow, question: Question) -> Screen:
    """A whole number, or none for the default."""

    def submit(typed: str) -> None:
        flow.answer(SetNumber(question.key, typed))

    blank = "to skip it" if question.default is None else f"for {question.default:,}"
    about = _about(question, f"From {question.low:,} to {question.high:,}. Leave it empty {blank}.")
    held = "" if question.answer is None else str(question.answer)
    return Prompt(question.prompt, submit, about, text=held, enter="go on", takes_text=False)


class Writing(Prompt):
    """Free text, which is saved however the player leaves it."""

    def __init__(self, flow: Flow, question: Question) -> None:
        self._flow, self._question = flow, question
        self._saved = str(question.answer or "")
        self._can_reroll = question.key in rerollable(flow.now)
        how = "This can be left empty, and changed at any time."
        if question.private:
            how += " It is private: exports leave it out unless asked."
        about = _about(question, how)
        super().__init__(
            question.prompt, self._done, about, text=self._saved, enter="go on", long=question.long
        )

    def hints(self) -> Hints:
        if self._can_reroll:
            return [*super().hints(), ("^R", "reroll")]
        return super().hints()

    def press(self, key: str) -> bool:
        if key == "c-r" and self._can_reroll:
            self._flow.reroll(self._question)
            return True
        return super().press(key)

    def unsaved(self) -> str:
        return self.buffer.text if self.buffer.text != self._saved else ""

    def keep(self) -> None:
        if self.buffer.text != self._saved:
            self._flow.do(Write(self._question.key, self.buffer.text), self._question.prompt)
            self._saved = self.buffer.text

    def _done(self, typed: str) -> None:
        self.keep()
        self._flow.onward()


def _barred(flow: Flow, question: Question, choice: Choice) -> None:
    def waive(reason: str) -> None:
        flow.answer(Choose(question.key, choice.id, reason))

    title = f"{choice.name} is barred: {choice.barred}"
    ask = partial(dialogues.ask_reason, flow, title, waive)
    choices = [Item("Choose another", flow.pop), Item("Take it, with the referee's waiver", ask)]
    flow.push(Menu(title, choices))


def _stale(question: Question) -> Drawing:
    return words(question.stale and f"The earlier answer no longer fits: {question.stale}", WARNING)


def _about(question: Question, how: str = "") -> Drawing:
    advice = partial(advice_lines, question.advice.get(""))
    return stacked(_stale(question), words(question.hint), words(how, DIM), advice)
