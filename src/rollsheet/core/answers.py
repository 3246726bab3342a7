"""Checks each stored answer against its question, and has the two kinds of `Ask`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from rollsheet.core import limits
from rollsheet.core.ask import NO_BARS, Ask, Budgeting, Default, Options, Rows
from rollsheet.core.character import Answer, Character
from rollsheet.core.dice import Dice, Faces, read_die_code
from rollsheet.core.errors import BadInput
from rollsheet.core.game import Policy
from rollsheet.core.names import find, fold, moved, names_of, unknown
from rollsheet.core.questions import Advice, Choice, Question, Row, Values, stored
from rollsheet.core.sheet import PIPS, Problem, show
from rollsheet.core.words import one_line, whole_number


def fit_choice(
    ask: Ask, key: str, given: Answer, options: Options, barred: Mapping[str, str]
) -> str | Problem:
    """The id of the option meant; or a `Problem`, if there is none or it is barred with
    no waiver."""
    typed = str(given)
    choice = typed if typed in options else find(typed, names_of(options))
    if choice is None:
        return misfit(key, unknown(typed, names_of(options), "choice"))
    if choice in barred:
        problem = Problem(
            f"{key}/{choice}:barred", key, f"{names_of(options)[choice]}: {barred[choice]}"
        )
        if not any((waiver.problem, waiver.amount) == (problem.id, 0) for waiver in ask.waivers):
            return problem
        ask.problems.append(problem)
    return choice


def fit_faces(key: str, given: Answer, dice: Dice) -> Faces | Problem:
    """The faces, or a `Problem` if these dice cannot show them. One number needs no brackets."""
    faces = (given,) if isinstance(given, int) else given
    if not isinstance(faces, tuple):
        return misfit(key, f"expected the faces of {dice} in a list, such as {[1] * dice.number}")
    objection = dice.objection(faces)
    return misfit(key, objection) if objection else faces


def fit_number(key: str, given: Answer, low: int, high: int) -> int | Problem:
    """The number, if it is within bounds."""
    try:
        number = whole_number(str(given))
    except BadInput as error:
        return misfit(key, error.cause)
    if not low <= number <= high:
        return misfit(key, f"expected {low} to {high:,}, not {number:,}")
    return number


def fit_text(key: str, given: Answer, long: bool) -> str | Problem:
    """The text, on one line unless it is long. A bare number is text too."""
    if not isinstance(given, str | int):
        return misfit(key, "expected text in quotes")
    return str(given).strip() if long else one_line(str(given))


class Fitted(NamedTuple):
    """An allocation checked against its rows.

    `answer` is the stored one under the rows' own ids, with what could not be used still in it.
    """

    values: dict[str, int]
    rows: Sequence[Row]
    answer: dict[str, int | str]


def fit_allocation(ask: Ask, key: str, given: Answer, rows: Rows, unit: str) -> Fitted:
    """Reads an allocation, and flags each row that is unknown or against the rules."""
    if not isinstance(given, Mapping):
        ask.problems.append(misfit(key, "expected a table of names and numbers"))
        given = {}
    numbers: dict[str, int] = {}
    for typed, value in given.items():
        try:
            numbers[typed] = _level(value, unit)
        except BadInput as error:
            ask.problems.append(misfit(key, f"{typed}: {error.cause}", typed))
    answer = dict(given)
    laid_out = rows(numbers)
    by_id = {row.id: row for row in laid_out if not row.heading}
    if unknown_rows := [typed for typed in numbers if typed not in by_id]:
        ids = {fold(row.label): row.id for row in by_id.values()} | {fold(i): i for i in by_id}
        for typed in unknown_rows:
            number = numbers.pop(typed)
            row_id = ids.get(fold(typed)) or moved(typed, {each: each for each in by_id})
            if row_id is None:
                ask.problems.append(misfit(key, unknown(typed, list(by_id), "entry"), typed))
            elif row_id in numbers:
                ask.problems.append(misfit(key, f"{typed!r} repeats {row_id!r}", typed))
            else:
                numbers[row_id], answer[row_id] = number, answer.pop(typed)
        laid_out = rows(numbers)
    for row in laid_out:
        if row.id in numbers:
            _check_row(ask, key, row, numbers[row.id], unit)
    return Fitted(numbers, laid_out, answer)


def misfit(key: str, reason: str, row: str = "") -> Problem:
    """The problem of an answer that cannot be used. No waiver can make it count."""
    return Problem(f"{key}/{row}:misfit" if row else f"{key}:misfit", key, reason, 0, row, False)


def _level(value: int | str, unit: str) -> int:
    if isinstance(value, str):
        value = read_die_code(value) if unit == PIPS else whole_number(value)
    if abs(value) > limits.LEVEL:
        raise BadInput(f"a level is at most {limits.LEVEL:,}")
    return value


def _check_row(ask: Ask, key: str, row: Row, value: int, unit: str) -> None:
    stands = f"{row.label} at {show(value, unit)}"
    if row.barred and value > max(row.low, 0):
        ask.problem(key, "barred", f"{row.label}: {row.barred}", value, row.id)
    elif value > row.high:
        message = f"{stands} is over the limit of {show(row.high, unit)}"
        ask.problem(key, "too-high", message, value - row.high, row.id)
    elif max(value, row.value) < row.low:
        message = f"{stands} is under the limit of {show(row.low, unit)}"
        ask.problem(key, "too-low", message, row.low - value, row.id)
    elif (value - row.low) % row.step:
        message = f"{stands} is not in whole steps of {show(row.step, unit)}"
        ask.problem(key, "between-steps", message, value, row.id)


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
        question.choices = [
            Choice(
                each,
                name,
                getattr(options[each], "blurb", ""),
                barred.get(each, ""),
                getattr(options[each], "group", ""),
            )
            for each, name in names_of(options).items()
        ]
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
        legal = [*options]
        for each in barred:
            if each in options:
                legal.remove(each)
        self.answers[key] = choice = self._policy.choose(key, legal)
        return choice

    def roll(
        self,
        key: str,
        dice: Dice,
        prompt: str,
        advise: Callable[[], Advice] | None = None,
        against: object = None,
    ) -> int:
        if key not in self.answers or isinstance(
            faces := fit_faces(key, self.answers[key], dice), Problem
        ):
            self.answers[key] = faces = dice.roll(self._rng)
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
