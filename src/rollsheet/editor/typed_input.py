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
    """A whole number from `least` to `most`, or an error that says what it was for."""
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
    """The id of the `known` trait that was typed: in full, by the end of its path, or as `Edu`.

    An unknown name is an error, unless `new` is true. `new` is False where the user could have
    asked for a new trait, so that the error says so, and None where they could not.
    """
    attributes = {stat.key: stat.id for stat in now.sheet.attributes}
    try:
        return match_trait(typed, known, attributes, "trait")
    except BadInput as error:
        if new:
            return tidy(typed)
        if new is None:
            raise BadInput(error.cause) from None
        raise BadInput(f"{error.cause} (mark it as new to add one of your own)") from None
