"""Reading the numbers, sums of money and names of traits that a user types into a command."""

from collections.abc import Mapping

from rollsheet.core import limits
from rollsheet.core.entries import purse
from rollsheet.core.errors import BadInput, located
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.names import match_trait, tidy
from rollsheet.core.words import whole_number
from rollsheet.referee.requirements import read_amount, without_currency


def read_number(typed: str, what: str, most: int = limits.LEVEL) -> int:
    """A whole number as typed, or an error that says what it was for."""
    with located(what):
        number = whole_number(typed)
    if abs(number) > most:
        raise BadInput(f"is at most {most:,}, not {number:,}", what)
    return number


def read_number_between(typed: str, what: str, least: int, most: int) -> int:
    """A whole number between two bounds."""
    if not least <= (number := read_number(typed, what, limits.NUMBER)) <= most:
        raise BadInput(f"goes from {least} to {most:,}", what)
    return number


def read_money(now: Evaluation, typed: str) -> int:
    """A sum in the character's money, perhaps with a sign."""
    unit = purse(now.sheet, now.rules.game.money).unit
    return read_amount(typed if unit else without_currency(typed), unit)


def find_trait(
    now: Evaluation, typed: str, known: Mapping[str, str], new: bool | None = None
) -> str:
    """The trait that `typed` names, ends the path of, or (`Edu`) abbreviates; or a `new` one."""
    attributes = {stat.key: stat.id for stat in now.sheet.attributes}
    try:
        return match_trait(typed, known, attributes, "trait")
    except BadInput as error:
        if new:
            return tidy(typed)
        advice = " (mark it as new to add one of your own)" * (new is not None)
        raise BadInput(error.cause + advice) from None
