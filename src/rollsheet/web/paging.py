"""A long list, a page at a time."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from rollsheet.web.visit import Visit

Row = TypeVar("Row")


class Paged(NamedTuple, Generic[Row]):
    """The `rows` on one page. `start` is how many come before them."""

    rows: Sequence[Row]
    start: int
    total: int
    number: int
    last: int


def paged(visit: Visit, rows: Sequence[Row], size: int) -> Paged[Row]:
    """The page that the field `page` asks for, or the last if the list has since shrunk."""
    last = max(-(-len(rows) // size), 1)
    number = min(visit.number("page", 1, 10**9, 1), last)
    start = (number - 1) * size
    return Paged(rows[start : start + size], start, len(rows), number, last)
