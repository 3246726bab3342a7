"""Generating a character again and again, until one meets an order."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

from rollsheet.core import limits
from rollsheet.core.character import Character
from rollsheet.core.errors import Unmet
from rollsheet.core.evaluate import Evaluation, generate
from rollsheet.core.game import Brief
from rollsheet.core.order import Requirement

Progress = Callable[[range], Iterable[int]]

# Work is counted in steps, each about as long as one choice or roll takes.
_STEPS_OF_ANY_ATTEMPT = 50
_STEPS_OF_A_LONG_ITEM = 8
"""For an allocation, a skill on the sheet or a ledger entry."""


class _Attempt(NamedTuple):
    """One try. If it was made without words, `luck` is the state of the dice before it."""

    number: int
    made: Evaluation
    luck: tuple[Any, ...] | None = None

    def missed(self, wanted: Sequence[Requirement]) -> list[Requirement]:
        return [each for each in wanted if not each.allows(each.measure.of(self.made.sheet))]

    def steps(self) -> int:
        """The work that it took, in a measure that is the same on every computer."""
        answers, ledger = self.made.character.answers, self.made.character.ledger
        allocations = [each for each in answers.values() if isinstance(each, dict)]
        long_items = len(allocations) + len(self.made.sheet.skills) + len(ledger)
        return _STEPS_OF_ANY_ATTEMPT + len(answers) + _STEPS_OF_A_LONG_ITEM * long_items


def generate_to_order(
    character: Character,
    brief: Brief,
    requirements: Sequence[Requirement],
    attempts: int,
    steps: float = inf,
    progress: Progress = iter,
) -> Evaluation:
    """The first generated character that meets the requirements and the brief's wishes.

    If none meets every wish, it is the one that meets the requirements and most wishes. `Unmet` is
    raised once the `attempts` are used up. It is raised sooner if they have taken so many `steps`
    and some requirement has never been met, since that one may be impossible. No clock decides.
    `progress` wraps the attempts' numbers, for a front end that shows them.
    """
    if not requirements and not brief.wishes:
        return generate(character, brief)
    misses: list[Requirement] = []
    never_met = list(requirements)
    short_of_wishes: list[tuple[int, _Attempt]] = []
    for number in progress(range(attempts)):
        attempt = _make_attempt(character, brief, number)
        missed = attempt.missed(requirements)
        never_met = [each for each in never_met if each in missed]
        if missed:
            misses += missed
            steps -= attempt.steps()
            if steps <= 0 and never_met:
                break
        elif wished := attempt.missed(brief.wishes):
            short_of_wishes.append((len(wished), attempt))
            if len(short_of_wishes) == limits.ATTEMPTS_AT_WISHES:
                break
        else:
            return _keep(attempt, character, brief)
    if short_of_wishes:
        _, nearest = min(short_of_wishes, key=lambda pair: pair[0])
        return _keep(nearest, character, brief)
    worst, times = Counter(map(str, misses)).most_common(1)[0]
    raise Unmet(
        f"none of {number + 1:,} attempts met every requirement. "
        f"{worst} failed most, {times:,} times: ease it, or drop another"
    )


def _make_attempt(character: Character, brief: Brief, number: int) -> _Attempt:
    """An easy order is usually met at once, so only the first attempt is given its words."""
    if number == 0 or brief.wordless:
        return _Attempt(number, generate(character, replace(brief, attempt=number)))
    luck = brief.rng.getstate()
    made = generate(character, replace(brief, attempt=number, wordless=True))
    return _Attempt(number, made, luck)


def _keep(attempt: _Attempt, character: Character, brief: Brief) -> Evaluation:
    """The attempt's character. One that has no words is made again with them, from its own dice."""
    if attempt.luck is None:
        return attempt.made
    brief.rng.setstate(attempt.luck)
    return generate(character, replace(brief, attempt=attempt.number))
