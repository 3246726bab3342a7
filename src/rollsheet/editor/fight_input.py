"""Reading what is typed for a fight or a plan: the range, a side, and who is surprised."""

from rollsheet.core import limits
from rollsheet.core.fight import FOES, PARTY
from rollsheet.core.names import match
from rollsheet.editor.typed_input import read_number_between


def read_metres(typed: str) -> int | None:
    """The range between the sides, if any is typed."""
    return read_number_between(typed, "range", 0, limits.METRES) if typed.strip() else None


def read_side(typed: str) -> str:
    """`PARTY` or `FOES`."""
    return match(typed, (PARTY, FOES), "side")


def read_surprise(typed: str) -> str:
    """The side that is surprised, or an empty text if neither is."""
    return read_side(typed) if typed else ""
