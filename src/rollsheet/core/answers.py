"""The two kinds of `Ask`: one replays a character's stored answers, and one fills in the gaps."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from rollsheet.core.ask import NO_BARS, Ask, Budgeting, Default, Options, Rows
from rollsheet.core.character import Answer, Character
from rollsheet.core.dice import Dice
from rollsheet.core.fitting import fit_allocation, fit_choice, fit_faces, fit_number, fit_text
from rollsheet.core.game import Policy
from rollsheet.core.questions import Advice, Question, Values, stored
from rollsheet.core.sheet import Problem
from rollsheet.core.words import one_line

Fit = TypeVar("Fit")


class Unanswered(Exception):
    """Stops the procedure at a choice or roll that has no answer."""


class ReplayAsk(Ask):
    """The `Ask` of `evaluate`. It gives stored answers, and records each question for a builder."""

    def __init__(self, character: Character, advising: bool) -> None:
        super().__init__(character)
        self.questions: list[Question] = []
        self._advising = advising

    def choose(
        self,
        key: str,
        options: Options,
        prompt: str,
        *,
        barred: Mapping[str, str] = NO_BARS,
        advise: Callable[[str], Advice | None] | None = None,
        meanwhile: str | None = None,
    ) -> str:
        question = Question(kind="choose", key=key, prompt=prompt, chapter=self._chapter)
        # They are copied, since the rules may go on to change them.
        question.options, question.barred = {**options}, {**barred}
        if advise and self._advising:
            question.advice = _gather(advise, options)
        self.questions.append(question)
        if key in self.answers:
            fit = fit_choice(self, key, self.answers[key], options, barred)
            if choice := self._usable(question, fit):
                question.answer = choice
                return choice
        if meanwhile is None:
            raise Unanswered
        self.finished = False
        return meanwhile

    def prefer(self, key: str, options: Options, prompt: str) -> str:
        finished, first = self.finished, next(iter(options))
        choice = self.choose(key, options, prompt, meanwhile=first)
        self.finished, self.questions[-1].answer = finished, choice
        self.questions[-1].has_a_usual_answer = True
        return choice

    def roll(
        self,
        key: str,
        dice: Dice,
        prompt: str,
        *,
        advise: Callable[[], Advice] | None = None,
        against: object = None,
    ) -> int:
        question = Question(kind="roll", key=key, prompt=prompt, chapter=self._chapter, dice=dice)
        if against is None:
            against = [(each.key, each.answer) for each in self.questions if each.kind != "text"]
        question.against = against
        if advise and self._advising:
            question.advice = {"": advise()}
        self.questions.append(question)
        if key in self.answers and (
            faces := self._usable(question, fit_faces(key, self.answers[key], dice))
        ):
            question.answer = faces
            self._rolls.append((prompt, faces))
            return dice.total(faces)
        raise Unanswered

    def allocate(
        self,
        key: str,
        prompt: str,
        rows: Rows,
        budget: Budgeting | None = None,
        *,
        unit: str = "",
        add: str = "",
        advise: Callable[[Values, str], Advice | None] | None = None,
    ) -> Values:
        question = Question(
            kind="allocate", key=key, prompt=prompt, chapter=self._chapter, unit=unit, add=add
        )
        fitted = fit_allocation(self, key, self.answers.get(key, {}), rows, unit)
        question.rows = fitted.rows
        untouched = rows({}) if fitted.values else fitted.rows
        question.prefilled = {row.id: row.value for row in untouched if row.value}
        question.answer = fitted.answer if key in self.answers else None
        if budget:
            question.budget = budget(fitted.values)
            self._settle(key, question.budget)
        if advise and self._advising:
            ids = [row.id for row in fitted.rows if not row.heading]
            question.advice = _gather(lambda row_id: advise(fitted.values, row_id), ids)
        self.questions.append(question)
        return fitted.values

    def number(
        self,
        key: str,
        prompt: str,
        default: Default,
        low: int,
        high: int,
        *,
        hint: str = "",
        label: str = "",
    ) -> int | Default:
        question = Question(kind="number", key=key, prompt=prompt, chapter=self._chapter, hint=hint)
        question.low, question.high, question.default = low, high, default
        question.label = label
        self.questions.append(question)
        if key not in self.answers:
            return default
        number = self._usable(question, fit_number(key, self.answers[key], low, high))
        question.answer = number
        return default if number is None else number

    def text(
        self,
        key: str,
        prompt: str,
        *,
        long: bool = False,
        private: bool = False,
        hint: str = "",
        label: str = "",
        is_list: bool = False,
    ) -> str:
        question = Question(kind="text", key=key, prompt=prompt, chapter=self._chapter, hint=hint)
        question.long, question.private = long, private
        question.label, question.is_list = label, is_list
        self.questions.append(question)
        if key not in self.answers:
            return ""
        question.answer = text = self._usable(question, fit_text(key, self.answers[key], long))
        self.texts[key] = text or ""
        return text or ""

    def _usable(self, question: Question, fit: Fit | Problem) -> Fit | None:
        """The answer if it fits. Otherwise it flags the problem, and returns None."""
        if isinstance(fit, Problem):
            question.stale = fit.message
            self.problems.append(fit)
            return None
        return fit


def _gather(advise: Callable[[str], Advice | None], ids: Iterable[str]) -> dict[str, Advice]:
    return {each: advice for each in ("", *ids) if (advice := advise(each))}


class GeneratingAsk(Ask):
    """The `Ask` of `generate`. It keeps stored answers that fit, rolls dice, and asks a policy."""

    # The busiest methods take no keyword-only arguments, which Python is slower to pass.

    answers: dict[str, Answer]

    def __init__(self, character: Character, policy: Policy[Any]) -> None:
        super().__init__(character)
        self.answers = dict(character.answers)
        self._policy = policy
        self._rng = policy.brief.rng
        self.wants_words = not policy.brief.wordless

    def choose(
        self,
        key: str,
        options: Options,
        prompt: str,
        barred: Mapping[str, str] = NO_BARS,
        advise: Callable[[str], Advice | None] | None = None,
        meanwhile: str | None = None,
    ) -> str:
        if key in self.answers:
            fit = fit_choice(self, key, self.answers[key], options, barred)
            if isinstance(fit, str):
                return fit
        self.answers[key] = choice = self._policy.decide(key, options, barred)
        return choice

    def roll(
        self,
        key: str,
        dice: Dice,
        prompt: str,
        advise: Callable[[], Advice] | None = None,
        against: object = None,
    ) -> int:
        answers = self.answers
        if key not in answers or isinstance(faces := fit_faces(key, answers[key], dice), Problem):
            answers[key] = faces = dice.roll(self._rng)
        if self.wants_words:
            self._rolls.append((prompt, faces))
        return sum(faces) + dice.plus

    def allocate(
        self,
        key: str,
        prompt: str,
        rows: Rows,
        budget: Budgeting | None = None,
        *,
        unit: str = "",
        add: str = "",
        advise: Callable[[Values, str], Advice | None] | None = None,
    ) -> Values:
        values: Values
        if key in self._policy.brief.settled:
            values = fit_allocation(self, key, self.answers.get(key, {}), rows, unit).values
        elif key not in self.answers:
            values = self._allocator(key)(key, {}, rows, budget)
            if values:
                self.answers[key] = stored(values, unit)
        else:
            before = len(self.problems)
            values, _, answer = fit_allocation(self, key, self.answers[key], rows, unit)
            if budget and budget(values).left > 0:
                added = self._allocator(key)(key, dict(values), rows, budget)
                self.answers[key] = {**answer, **stored(added, unit)}
                # What the policy added may have mended a problem, such as a missing parent.
                del self.problems[before:]
                values = fit_allocation(self, key, self.answers[key], rows, unit).values
        if budget:
            self._settle(key, budget(values))
        return values

    def _allocator(self, key: str) -> Callable[..., Values]:
        return self._policy.from_list if key.startswith("list.") else self._policy.allocate

    def number(
        self,
        key: str,
        prompt: str,
        default: Default,
        low: int,
        high: int,
        *,
        hint: str = "",
        label: str = "",
    ) -> int | Default:
        if key in self.answers:
            fit = fit_number(key, self.answers[key], low, high)
            if isinstance(fit, int):
                return fit
            self.problems.append(fit)
        elif (number := self._policy.number(key, low, high)) is not None:
            self.answers[key] = number
            return number
        return default

    def text(
        self,
        key: str,
        prompt: str,
        long: bool = False,
        private: bool = False,
        hint: str = "",
        label: str = "",
        is_list: bool = False,
    ) -> str:
        if key not in self.answers:
            if text := self._policy.text(key):
                self.answers[key] = text
                self.texts[key] = text = text.strip() if long else one_line(text)
            return text
        fit = fit_text(key, self.answers[key], long)
        if isinstance(fit, Problem):
            self.problems.append(fit)
            return ""
        self.texts[key] = fit
        return fit
