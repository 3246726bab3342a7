"""Checks whether a stored answer fits its question. One that does not becomes a `Problem`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.ask import Ask, Options, Rows
from rollsheet.core.character import Answer
from rollsheet.core.dice import Dice, Faces, read_die_code
from rollsheet.core.errors import BadInput
from rollsheet.core.names import find, fold, moved, names_of, unknown
from rollsheet.core.questions import Row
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
