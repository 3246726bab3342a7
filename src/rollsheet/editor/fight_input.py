"""What is typed for a fight or for a plan of one, read with clear errors."""

from rollsheet.campaign.encounter import MOST_METRES
from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.fight import FOES, PARTY
from rollsheet.core.names import match
from rollsheet.core.stance import COVERS, Cover
from rollsheet.editor.advancing import read_number


def within(typed: str, what: str, least: int, most: int) -> int:
    """A whole number between two bounds."""
    if not least <= (number := read_number(typed, what, limits.NUMBER)) <= most:
        raise BadInput(f"goes from {least} to {most:,}", what)
    return number


def read_metres(typed: str) -> int | None:
    """The range between the sides, if any is typed."""
    return within(typed, "range", 0, MOST_METRES) if typed.strip() else None


def read_cover(typed: str) -> Cover:
    """So much cover. With none typed, it is the open."""
    found = match(typed, filter(None, COVERS), "cover") if typed else ""
    return next(each for each in COVERS if each == found)


def read_side(typed: str) -> str:
    """The party, or its foes."""
    return match(typed, (PARTY, FOES), "side")


def read_surprise(typed: str) -> str:
    """The side that is surprised, or with none typed neither."""
    return read_side(typed) if typed else ""
