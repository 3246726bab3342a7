"""The screen for spending points: a tree of rows, each of which can be stepped up or down."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from rollsheet.cli.builder import lines as draw
from rollsheet.cli.builder.asking import Flow
from rollsheet.cli.builder.lines import ACCENT, BAD, BOLD, DIM, GOOD, HEADING, WARNING, Line, wrap
from rollsheet.cli.builder.menu import Item, Menu, Scroll, edited, typing_line
from rollsheet.cli.builder.row_table import RowTable, Stop, is_switch, stops
from rollsheet.cli.builder.screen import MOVES, Hints, Prompt, Screen, words
from rollsheet.core import limits
from rollsheet.core.errors import Refusal
from rollsheet.core.names import fold
from rollsheet.core.questions import Question, Row
from rollsheet.core.sheet import show
from rollsheet.editor.building import AddRow, Barred, QuestionCommand, SetRow, Step
from rollsheet.editor.view import TOP, Branch, all_rows, rows_in_view

_STEPS = {"left": -1, "right": 1, "s-left": -5, "s-right": 5}
_ANYWAY = "Type a value to take it anyway; the referee can waive the problem"


class Allocating(Screen):
    """Typing letters searches the rows, and typing digits sets the row under the cursor."""

    def __init__(self, flow: Flow, question: Question, done: Callable[[], None]) -> None:
        self._flow, self._done = flow, done
        self._opened: set[str] = set()
        """The ids of the rows that are expanded."""
        self._pinned: set[str] = set()
        """The ids of rows that stay in view because the player has been to them."""
        self._search = self._value = ""
        self._search_is_used = False
        """Whether the player has acted on the search, so that more letters start a new one."""
        self._scroll, self._at = Scroll(), 0
        self._stops: list[Stop] = []
        self.refresh(question)
        numbered = (n for n, stop in enumerate(self._stops) if stop.row and not stop.row.heading)
        self._at = next(numbered, self._at)

    def refresh(self, question: Question, row_id: str = "") -> None:
        """Redraws from the current question. The cursor stays where it is, or goes to `row_id`."""
        self.question = question
        if row_id:
            self._search = ""
            self._pinned.add(row_id)
        self._lay_out(row_id)

    @property
    def _stop(self) -> Stop:
        return self._stops[self._at] if self._stops else Stop("none")

    @property
    def _row(self) -> Row | None:
        stop = self._stop
        return stop.row if stop.kind == "row" and stop.row and not stop.row.heading else None

    def draw(self, width: int, height: int) -> list[Line]:
        top = self._top(width)
        room = height - len(top) - 1
        rows = max(min(len(self._stops), room - min(self._detail_rows(width), room // 2)), 1)
        listed = [stop.row for stop in self._stops if stop.kind == "row" and stop.row]
        table = RowTable(self.question, listed, width)

        def line(place: int) -> Line:
            return [("", " "), *self._line(self._stops[place], table, place == self._at)]

        lines = self._scroll.lines(line, self._at, len(self._stops), width, rows)
        return [*top, *lines, *draw.clipped(self._detail(width), room - rows, width)]

    def wants(self, width: int) -> int:
        rows = list(rows_in_view(self.question, self._opened).walk())
        return len(self._top(width)) + len(rows) + 8

    def hints(self) -> Hints:
        if self._value:
            return [("Enter", "set it"), ("Esc", "cancel")]
        row, kind = self._stop.row, self._stop.kind
        change = ("←→", "change")
        if self._search:
            return [("↑↓", "move"), change, ("Enter", self._what_enter_does()), ("Esc", "clear")]
        hints = [change, ("0-9", "set"), ("a-z", "find")]
        if kind == "row" and self._stop.branch.opens and not (row and row.heading):
            hints.append(("Space", "open"))
        return [*hints, ("Enter", self._what_enter_does()), ("Esc", "back")]

    def _what_enter_does(self) -> str:
        row, kind = self._stop.row, self._stop.kind
        if self._enter_takes_row():
            return "take it"
        if self._search:
            return "add" if kind == "own" else "go to it"
        if kind == "row" and row and row.heading:
            return "close" if row.id in self._opened else "open"
        return {"add": "add", "more": "show"}.get(kind, "done")

    def more(self, width: int) -> list[Line]:
        return [
            *self._top(width),
            *wrap(self._stop.branch.path, width, HEADING),
            *self._detail(width),
        ]

    def press(self, key: str) -> bool:
        if (value := edited(self._value, key)) is not None:
            self._value = value
        elif self._value and (key == "enter" or key in MOVES):
            self._set_typed()
            self._move(MOVES.get(key, 0))
        elif (search := edited(self._search, key)) is not None:
            self._find(search)
        elif key in MOVES:
            self._move(MOVES[key])
        elif key in _STEPS:
            self._step(_STEPS[key])
        elif key == "enter":
            self._enter()
        else:
            return False
        return True

    def write(self, text: str) -> None:
        row, is_searching = self._row, bool(self._search) and not self._search_is_used
        is_number = text[:1].isdigit() or (text == "-" and row is not None and row.low < 0)
        if self._value or (row and is_number and not is_searching):
            self._value = (self._value + text)[:20]
        elif is_searching:
            self._find((self._search + text)[: limits.NAME_LENGTH])
        elif text in ("+", "=", "-"):
            self._step(-1 if text == "-" else 1)
        elif text == " ":
            self._toggle()
        else:
            self._find(text[: limits.NAME_LENGTH])

    def _lay_out(self, row_id: str = "") -> None:
        """Lists the lines again, with the cursor on `row_id` or else where it was."""
        wanted = ("row", row_id) if row_id else (self._stop.kind, self._stop.id)
        self._stops = self._current_stops()
        nearest = max(min(self._at, len(self._stops) - 1), 0)
        same = (place for place, stop in enumerate(self._stops) if (stop.kind, stop.id) == wanted)
        self._at = next(same, nearest)
        self._move(0)

    def _current_stops(self) -> list[Stop]:
        if self._search:
            found = list(stops(rows_in_view(self.question, sought=self._search)))
            if self._parents_for_own_row():
                found.append(Stop("own"))
            return found
        top = rows_in_view(self.question, self._opened, pinned=self._pinned)
        found = list(stops(top))
        if top.spare:
            found.append(Stop("more", TOP, top))
        if top.row.add:
            found.append(Stop("add", TOP, top))
        return [*found, Stop("done")]

    def _find(self, typed: str) -> None:
        if not typed and self._stop.row:
            self._pinned.add(self._stop.id)
        self._search, self._search_is_used = typed, False
        self._lay_out()
        if typed and (places := self._places()):
            self._at = max(places, key=lambda n: self._stops[n].branch.score)

    def _places(self) -> list[int]:
        """The indexes of the lines that the cursor can stand on."""
        return [
            place
            for place, stop in enumerate(self._stops)
            if stop.row is None or not stop.row.heading or stop.branch.opens
        ]

    def _parents_for_own_row(self) -> list[Branch]:
        """The branches beneath which the player can add a row of their own."""
        top = all_rows(self.question)
        return [branch for branch in (top, *top.walk()) if branch.row.add]

    def _move(self, by: int) -> None:
        if places := self._places():
            now = sum(place < self._at for place in places) + by
            self._at = places[min(max(now, 0), len(places) - 1)]
            self._search_is_used = self._search_is_used or bool(by)

    def _toggle(self) -> None:
        """What Space does: flips a yes-or-no row, or opens or closes a row or its parent."""
        stop = self._stop
        parents = (s.id for s in self._stops if stop.branch in s.branch.branches)
        closing = stop.id if stop.branch.opens else next(parents, TOP)
        if stop.kind != "row" or stop.row is None:
            self._enter()
        elif is_switch(stop.row) and not stop.branch.opens:
            self._step(-1 if stop.row.can_fall else 1)
        elif closing == stop.id or closing in self._opened:
            self._opened ^= {closing}
            self.refresh(self.question, closing)

    def _enter(self) -> None:
        stop = self._stop
        if stop.kind == "own":
            self._pick_parent(self._search)
        elif self._search:
            self._find("")
            if self._enter_takes_row():
                self._step(1)
        elif stop.kind == "add":
            under = words(f"Beneath {stop.branch.path}" if stop.row else "", DIM)
            add = partial(self._add, stop.branch)
            self._flow.push(Prompt(f"Name the {stop.branch.row.add}", add, under))
        elif stop.kind == "more":
            self._opened.add(TOP)
            self._lay_out()
        elif stop.row and stop.row.heading:
            self._toggle()
        elif self._enter_takes_row():
            self._step(1)
        else:
            self._done()

    def _enter_takes_row(self) -> bool:
        """Whether Enter takes the row, which it does for a yes-or-no row that can be afforded."""
        row, budget = self._row, self.question.budget
        if row is None or budget is None or not is_switch(row):
            return False
        return row.can_rise and (row.price or row.step) <= budget.left

    def _step(self, steps: int) -> None:
        row, self._value, self._search_is_used = self._row, "", True
        if row is None:
            if self._stop.row and (steps > 0) != (self._stop.id in self._opened):
                self._toggle()
        elif steps > 0 and not row.barred and not row.can_rise:
            raise Refusal(f"{row.label} is at its limit. {_ANYWAY}")
        elif steps > 0 or row.can_fall:
            try:
                self._give(Step(self.question.key, row.id, steps), row.id)
            except Barred as barred:
                raise Refusal(f"{barred.cause}. {_ANYWAY}", barred.place) from None

    def _set_typed(self) -> None:
        if row := self._row:
            self._give(SetRow(self.question.key, row.id, self._value), row.id)
        self._value = ""

    def _pick_parent(self, name: str) -> None:
        homes = [
            Item(each.path or "At the top", partial(self._add, each, name), f"a new {each.row.add}")
            for each in self._parents_for_own_row()
        ]
        if len(homes) == 1:
            self._add(self._parents_for_own_row()[0], name)
        else:
            self._flow.push(Menu(f"Where does {name} go?", homes))

    def _add(self, home: Branch, name: str) -> None:
        key, before = self.question.key, {row.id: row.value for row in self.question.rows}

        def go_to_it() -> None:
            self._flow.go(key)
            alike = [row for row in self.question.rows if fold(row.label) == fold(name)]
            alike.sort(
                key=lambda r: (r.value == before.get(r.id), not r.id.startswith(home.row.id))
            )
            self.refresh(self.question, alike[0].id if alike else "")

        parent = "" if home.row.id == TOP else home.row.id
        self._flow.answer(AddRow(key, parent, name), go_to_it)

    def _give(self, command: QuestionCommand, row_id: str) -> None:
        self._pinned.add(row_id)
        self._flow.answer(command, partial(self._flow.go, self.question.key))

    def _top(self, width: int) -> list[Line]:
        top, budget = wrap(self.question.prompt, width, BOLD), self.question.budget
        points: Line = []
        if budget:
            share = Fraction(max(budget.left, 0), max(budget.total, 1))
            style = f"{_points_style(budget.left)} bold"
            points = [("", f"{budget.label}: "), (style, f"{budget.shown} "), *draw.bar(share)]
        typing: Line = []
        if self._value and (row := self._row):
            now = show(row.value, self.question.unit)
            typing = typing_line(f"change {now} to", self._value)
        elif self._search:
            typing = typing_line("find", self._search[-24:])
        return [*top, draw.spread(points, [*typing, ("", " ")], width)]

    def _line(self, stop: Stop, table: RowTable, at: bool) -> Line:
        row = stop.row
        if stop.kind == "done":
            return [(ACCENT, "  Done")]
        if stop.kind == "more":
            return [(ACCENT, f"▸ {stop.branch.spare} more")]
        if stop.kind == "own":
            return [(ACCENT, f"+ Add my own: {self._search}")]
        if stop.kind == "add" or row is None:
            indent = "  " * (row.depth + 1 if row else 0)
            return [(ACCENT, f"{indent}+ Add my own {row.add if row else self.question.add}")]
        if row.id in self._opened:
            mark = "▾"
        elif stop.branch.opens:
            mark = "▸"
        else:
            mark = " "
        return table.line(row, mark, at=at, at_fault=bool(self._problems(row)))

    def _problems(self, row: Row) -> list[str]:
        problems = self._flow.now.sheet.problems
        return [p.message for p in problems if (p.where, p.row) == (self.question.key, row.id)]

    def _detail_rows(self, width: int) -> int:
        """The height of the detail. It is the same for every row, so that the list holds still."""
        advice = dict(self.question.advice)
        overall = draw.advice_lines(advice.pop("", None), width)
        fullest = max(advice.values(), key=lambda each: len(each.chances), default=None)
        return max(1 + len(draw.advice_lines(fullest, width)), 2) + len(overall)

    def _detail(self, width: int) -> list[Line]:
        lines, row = [], self._stop.row
        if row and self._stop.kind == "row":
            lines += wrap("\n".join(self._problems(row)) or row.barred, width, WARNING)
            lines += wrap(row.note, width)
            lines += draw.advice_lines(self.question.advice.get(row.id), width)
        return [*lines, *draw.advice_lines(self.question.advice.get(""), width)]


def _points_style(left: int) -> str:
    if left < 0:
        return BAD
    return GOOD if left == 0 else WARNING
