"""The lines of the screen for spending points, and each row's columns."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rollsheet.cli.builder.lines import ACCENT, BAD, BOLD, DIM, HEADING, Line, fit, widest
from rollsheet.core.questions import Question, Row
from rollsheet.core.sheet import show
from rollsheet.editor.view import TOP, Branch, shown_price


class Stop(NamedTuple):
    """A line of the list. Its `kind` is one of these:

    - `row`: the row with this `id`.
    - `add`: adds a row of the player's own beneath the row `id`.
    - `more`: shows the rows that are hidden at first.
    - `own`: adds the text of the search as a row.
    - `done`: moves on.
    """

    kind: str
    id: str = TOP
    branch: Branch = Branch(Row("", ""))

    @property
    def row(self) -> Row | None:
        """The row that it shows, or adds beneath."""
        return self.branch.row if self.id != TOP else None


def stops(branch: Branch) -> Iterator[Stop]:
    """The rows in view, with a line to add one's own at the foot of each open one."""
    for child in branch.branches:
        yield Stop("row", child.row.id, child)
        yield from stops(child)
        if child.open and child.row.add:
            yield Stop("add", child.row.id, child)


def is_switch(row: Row) -> bool:
    """Whether it is a yes-or-no row, with only two levels."""
    return not row.heading and row.high - row.low == row.step


class RowTable:
    """Lays rows out in columns: the name, the number to step, its result, and the next price."""

    def __init__(self, question: Question, rows: Sequence[Row], width: int) -> None:
        self._question = question
        self._names = min(widest("  " * row.depth + row.label for row in rows), width * 2 // 5)
        self._numbers = widest(map(self._number, rows))
        self._results = 0
        if any(row.shown not in ("", self._number(row)) for row in rows):
            self._results = min(widest(row.shown for row in rows), width // 4)
        self._prices = widest(map(self._price, rows))

    def line(self, row: Row, mark: str, *, at: bool, at_fault: bool) -> Line:
        """One row. `at` means that the cursor is on it, and `at_fault` that it has a problem."""
        style = BAD if at_fault else _style(row)
        line = fit([(DIM, f"{'  ' * row.depth}{mark} "), (style, row.label)], self._names + 2)
        less = "‹" if at and row.can_fall else " "
        more = "›" if at and row.can_rise else " "
        line.append((style or DIM, f" {less} {self._number(row):>{self._numbers}} {more} "))
        if self._results:
            line += [*fit([(style, row.shown)], self._results), ("", "  ")]
        if self._prices and (budget := self._question.budget):
            too_dear = (row.price or 0) > budget.left
            line.append((DIM if too_dear else ACCENT, f"{self._price(row):{self._prices}}  "))
        return [*line, (DIM, row.barred or row.note)]

    def _number(self, row: Row) -> str:
        if is_switch(row) and row.shown:
            return "•" if row.can_fall else "-"
        return "" if row.heading else show(row.value, self._question.unit)

    def _price(self, row: Row) -> str:
        budget = self._question.budget
        if budget is None or row.price is None or not row.can_rise:
            return ""
        if row.price == 0:
            return "free"
        price = shown_price(row, budget.unit)
        return f"next {price}" if row.price > 0 else f"gives {price}"


def _style(row: Row) -> str:
    if row.heading:
        return HEADING
    if row.value:
        return BOLD
    return DIM if row.barred else ""
