"""The `Ask` that fills each gap as it is reached: a policy decides, and fair dice fall."""

from collections.abc import Callable, Mapping
from typing import Any

from rollsheet.core import fitting
from rollsheet.core.ask import NO_BARS, Ask, Budgeting, Default, Options, Rows
from rollsheet.core.character import Answer, Character
from rollsheet.core.dice import Dice
from rollsheet.core.policy import Policy
from rollsheet.core.questions import Advice, Values, stored
from rollsheet.core.sheet import Problem


class Improvise(Ask):
    """Keeps every stored answer that fits. The policy is never asked for dice."""

    answers: dict[str, Answer]

    def __init__(self, character: Character, policy: Policy[Any]) -> None:
        super().__init__(character)
        self.answers = dict(character.answers)
        self._policy = policy
        self._rng = policy.brief.rng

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
        if key in self.answers:
            fit = fitting.fit_choice(self, key, self.answers[key], options, barred)
            if isinstance(fit, str):
                return fit
        legal = [each for each in options if each not in barred] if barred else list(options)
        self.answers[key] = choice = self._policy.choose(key, legal)
        return choice

    def roll(
        self, key: str, dice: Dice, prompt: str, *, advise: Callable[[], Advice] | None = None
    ) -> int:
        if key not in self.answers or isinstance(
            faces := fitting.fit_faces(key, self.answers[key], dice), Problem
        ):
            self.answers[key] = faces = dice.roll(self._rng)
        self._rolls.append((prompt, faces))
        return sum(faces)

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
        if key not in self.answers:
            values = self._policy.allocate(key, {}, rows, budget)
            if values:
                self.answers[key] = stored(values, unit)
        else:
            before = len(self.problems)
            values, _, answer = fitting.fit_allocation(self, key, self.answers[key], rows, unit)
            if budget and budget(values).left > 0:
                added = self._policy.allocate(key, dict(values), rows, budget)
                self.answers[key] = {**answer, **stored(added, unit)}
                # What the policy added may have mended a problem, such as a missing parent.
                del self.problems[before:]
                values = fitting.fit_allocation(self, key, self.answers[key], rows, unit).values
        if budget:
            self._settle(key, budget(values))
        return values

    def number(
        self, key: str, prompt: str, default: Default, low: int, high: int, *, hint: str = ""
    ) -> int | Default:
        if key in self.answers:
            fit = fitting.fit_number(key, self.answers[key], low, high)
            if isinstance(fit, int):
                return fit
            self.problems.append(fit)
        elif (number := self._policy.number(key, low, high)) is not None:
            self.answers[key] = number
            return number
        return default

    def text(
        self, key: str, prompt: str, *, long: bool = False, private: bool = False, hint: str = ""
    ) -> str:
        if key in self.answers:
            fit = fitting.fit_text(key, self.answers[key])
            if isinstance(fit, str):
                return fit
            self.problems.append(fit)
            return ""
        if text := self._policy.text(key):
            self.answers[key] = text
        return text
