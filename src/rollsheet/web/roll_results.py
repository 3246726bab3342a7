"""What the templates need to know of a roll that has been made, in a panel or in the log."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from rollsheet.editor.roll_log import Line, Roll
from rollsheet.web.faces import most_sides


class _MaySucceed(Protocol):
    @property
    def success(self) -> bool | None: ...


def verdict(result: _MaySucceed) -> str:
    """`success`, `failure`, or nothing for a roll that can be neither. It is a CSS class too."""
    if result.success is None:
        return ""
    return "success" if result.success else "failure"


def needs_a_total(line: Line) -> bool:
    """Whether a step's total says anything that its dice do not. A lone die is its own total."""
    return line.total is not None and list(line.faces) != [line.total]


class Sequels(NamedTuple):
    """The key and label of each roll that can follow one, and the sides of their largest die."""

    buttons: Sequence[tuple[str, str]]
    sides: int


def sequels_of(roll: Roll) -> Sequels | None:
    """What can still follow a roll, such as its damage."""
    sequels = roll.outcome.sequels
    if not sequels or roll.followed or roll.landed:
        return None
    buttons = [(key, sequels[key].label) for key in sorted(sequels, key=str.lower)]
    return Sequels(buttons, most_sides(each.roll for each in sequels.values()))


def with_days(rolls: Iterable[Roll]) -> Iterator[tuple[Roll, datetime.date | None]]:
    """Each roll, with its date if it is the first of a day other than today."""
    today, last_day = datetime.date.today(), None
    for roll in rolls:
        day = roll.at.date()
        yield roll, (None if day in (today, last_day) else day)
        last_day = day
