"""An allocation on a terminal: which lines it has, and each row's columns."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rollsheet.cli.builder.lines import ACCENT, BAD, BOLD, DIM, HEADING, Line, fit, widest
from rollsheet.core.questions import Question, Row
from rollsheet.core.sheet import show
from rollsheet.editor.view import TOP, Branch, shown_price


class Stop(NamedTuple):
    """A line that the cursor can stand on. Its kind is `row`, or one of the actions: `add` beneath
    the row `id`, see `more`, add the search as one's `own`, or be `done`."""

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
    """Whether the row is simply had or not."""
    return not row.heading and row.high - row.low == row.step


class RowTable:
    """The stepper holds the number that the player can type. A row's `shown` goes beside it."""

    def __init__(self, question: Question, rows: Sequence[Row], width: int) -> None:
        self._question = question
        self._names = min(widest("  " * row.depth + row.label for row in rows), width * 2 // 5)
        self._numbers = widest(map(self._number, rows))
        results = any(row.shown not in ("", self._number(row)) for row in rows)
        self._results = min(widest(row.shown for row in rows if results), width // 4)
        self._prices = widest(map(self._price, rows))

    def line(self, row: Row, mark: str, *, at: bool, at_fault: bool) -> Line:
        """One row. `at` gives it the stepper's arrows."""
        style = HEADING if row.heading else BOLD if row.value else DIM if row.barred else ""
        style = BAD if at_fault else style
        line = fit([(DIM, f"{'  ' * row.depth}{mark} "), (style, row.label)], self._names + 2)
        less, more = " ‹"[at and row.can_fall], " ›"[at and row.can_rise]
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
        price = shown_price(row, budget.unit)
        return f"next {price}" if row.price > 0 else f"gives {price}" if row.price else "free"
