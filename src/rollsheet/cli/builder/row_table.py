"""An allocation's rows as columns: name, stepper, what that comes to, next price and note."""

from collections.abc import Sequence

from rollsheet.cli.builder.lines import ACCENT, BAD, BOLD, DIM, HEADING, Line, cells, fit
from rollsheet.core.questions import Question, Row
from rollsheet.core.sheet import show
from rollsheet.editor.stepping import shown_price


def is_switch(row: Row) -> bool:
    """Whether the row is simply had or not."""
    return not row.heading and row.high - row.low == row.step


class RowTable:
    """The stepper holds the number that the player can type. A row's `shown` goes beside it."""

    def __init__(self, question: Question, rows: Sequence[Row], width: int) -> None:
        self._question = question

        def widest(texts: Sequence[str], most: int = width) -> int:
            return min(max((cells([("", text)]) for text in texts), default=0), most)

        self._names = widest(["  " * row.depth + row.label for row in rows], width * 2 // 5)
        self._numbers = widest([self._number(row) for row in rows])
        results = any(row.shown not in ("", self._number(row)) for row in rows)
        self._results = widest([row.shown for row in rows if results], width // 4)
        self._prices = widest([self._price(row) for row in rows])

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
