"""A long list, a page at a time."""

import math
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from rollsheet.web.visit import Visit

Row = TypeVar("Row")


class Paged(NamedTuple, Generic[Row]):
    """The `rows` on one page. `start` rows come before them, and pages count from 1 to `last`."""

    rows: Sequence[Row]
    start: int
    total: int
    number: int
    last: int

    @property
    def span(self) -> str:
        """Which rows these are: `101 to 200 of 1,250`."""
        return f"{self.start + 1:,} to {self.start + len(self.rows):,} of {self.total:,}"

    @property
    def other_pages(self) -> dict[str, int]:
        """The number of each page that this one links to, by the link's name."""
        pages: dict[str, int] = {}
        if self.number > 1:
            pages |= {"First": 1, "Previous": self.number - 1}
        if self.number < self.last:
            pages |= {"Next": self.number + 1, "Last": self.last}
        return pages


def paged(visit: Visit, rows: Sequence[Row], size: int) -> Paged[Row]:
    """The page that the field `page` asks for, or the last if the list has since shrunk."""
    last = max(math.ceil(len(rows) / size), 1)
    number = min(visit.number("page", 1, 10**9, 1), last)
    start = (number - 1) * size
    return Paged(rows[start : start + size], start, len(rows), number, last)
