"""The screen for an allocation: a tree of rows, each with a stepper."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from rollsheet.cli.builder import lines as draw
from rollsheet.cli.builder.asking import Answering
from rollsheet.cli.builder.lines import ACCENT, BAD, BOLD, DIM, GOOD, HEADING, WARNING, Line, wrap
from rollsheet.cli.builder.menu import Item, Menu, Scroll, edited, picked, typing_line
from rollsheet.cli.builder.row_table import RowTable, is_switch
from rollsheet.cli.builder.screen import MOVES, Hints, Prompt, Screen, words
from rollsheet.cli.builder.sitting import Sitting
from rollsheet.cli.builder.tree import TOP, Tree, Twig
from rollsheet.core import limits
from rollsheet.core.character import Answer
from rollsheet.core.dice import read_die_code
from rollsheet.core.errors import Refusal
from rollsheet.core.names import fold
from rollsheet.core.questions import Question, Row
from rollsheet.core.sheet import PIPS, show
from rollsheet.core.words import whole_number
from rollsheet.editor import changes
from rollsheet.editor.stepping import with_parents

_STEPS = {"left": -1, "right": 1, "s-left": -5, "s-right": 5}
_ANYWAY = "Type a value to take it anyway; the referee can waive the problem"


class Allocating(Screen):
    """Letters search, and digits set the row under the cursor."""

    def __init__(
        self, sitting: Sitting, flow: Answering, question: Question, done: Callable[[], None]
    ) -> None:
        self._sitting, self._flow, self._done = sitting, flow, done
        self._opened: set[str] = set()
        self._pinned: set[str] = set()
        self._search = self._value = ""
        self._settled = False
        """Whether the search has been used, so that what is typed next starts afresh."""
        self._scroll, self._at = Scroll(), 0
        self._twigs: list[Twig] = []
        self.refresh(question)
        numbered = (n for n, twig in enumerate(self._twigs) if twig.row and not twig.row.heading)
        self._at = next(numbered, self._at)

    def refresh(self, question: Question, row_id: str = "") -> None:
        """Takes the question as it now stands. The cursor stays, or goes to `row_id`."""
        self.question, self._tree = question, Tree(question)
        if row_id:
            self._search = ""
            self._pinned.add(row_id)
        self._lay_out(row_id)

    @property
    def _twig(self) -> Twig:
        return self._twigs[self._at] if self._twigs else Twig("none", TOP)

    @property
    def _row(self) -> Row | None:
        twig = self._twig
        return twig.row if twig.kind == "row" and twig.row and not twig.row.heading else None

    def draw(self, width: int, height: int) -> list[Line]:
        top = self._top(width)
        room = height - len(top) - 1
        rows = max(min(len(self._twigs), room - min(self._detail_rows(width), room // 2)), 1)
        shown = self._scroll.window(self._at, len(self._twigs), rows)
        listed = [twig.row for twig in self._twigs if twig.kind == "row" and twig.row]
        table = RowTable(self.question, listed, width)
        lines = []
        for place in shown:
            line = self._line(self._twigs[place], table, place == self._at)
            lines.append(picked(line, width) if place == self._at else [("", " "), *line])
        return [
            *top,
            *draw.padded(lines or [[(WARNING, "  Nothing matches.")]], rows),
            self._scroll.foot(shown, len(self._twigs), width),
            *draw.clipped(self._detail(width), room - rows, width),
        ]

    def wants(self, width: int) -> int:
        return len(self._top(width)) + len(self._tree.browsed(self._opened, ())) + 6

    def hints(self) -> Hints:
        if self._value:
            return [("Enter", "set it"), ("Esc", "cancel")]
        stepping = [("←→", "change"), ("0-9", "set")]
        if self._search:
            found = (
                "add" if self._twig.kind == "own" else "take it" if self._takes() else "go to it"
            )
            return [("↑↓", "move"), stepping[0], ("Enter", found), ("Esc", "clear")]
        row, kind = self._twig.row, self._twig.kind
        opens = [("Space", "open")] if kind == "row" and row and self._tree.opens(row) else []
        enter = {"add": "add", "more": "show"}.get(kind, "take it" if self._takes() else "done")
        if kind == "row" and row and row.heading:
            opens, enter = [], "close" if row.id in self._opened else "open"
        return [*stepping, ("a-z", "find"), *opens, ("Enter", enter), ("Esc", "back")]

    def more(self, width: int) -> list[Line]:
        path = self._tree.path(self._twig.id) if self._twig.row else ""
        return [*self._top(width), *wrap(path, width, HEADING), *self._detail(width)]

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
        row, afresh = self._row, self._settled or not self._search
        number = text[:1].isdigit() or (text == "-" and row is not None and row.low < 0)
        if self._value or (afresh and row and number):
            self._value = (self._value + text)[:20]
        elif afresh and text in ("+", "=", "-"):
            self._step(-1 if text == "-" else 1)
        elif afresh and text == " ":
            self._toggle()
        else:
            self._find((text if afresh else self._search + text)[: limits.NAME_LENGTH])

    def _lay_out(self, row_id: str = "") -> None:
        held = ("row", row_id) if row_id else self._twig[:2]
        tree, search = self._tree, self._search
        self._twigs = tree.found(search) if search else tree.browsed(self._opened, self._pinned)
        near = max(min(self._at, len(self._twigs) - 1), 0)
        self._at = next((n for n, twig in enumerate(self._twigs) if twig[:2] == held), near)
        self._move(0)

    def _find(self, typed: str) -> None:
        if not typed and self._twig.row:
            self._pinned.add(self._twig.id)
        self._search, self._settled = typed, False
        self._lay_out()
        if typed and (places := self._stops()):
            self._at = max(places, key=lambda place: self._twigs[place].score)

    def _stops(self) -> list[int]:
        return [
            place
            for place, (_, _, row, _, _) in enumerate(self._twigs)
            if row is None or not row.heading or self._tree.opens(row)
        ]

    def _move(self, by: int) -> None:
        if places := self._stops():
            now = sum(place < self._at for place in places) + by
            self._at = places[min(max(now, 0), len(places) - 1)]
            self._settled = self._settled or bool(by)

    def _toggle(self) -> None:
        twig = self._twig
        if twig.kind != "row" or twig.row is None:
            self._enter()
            return
        if is_switch(twig.row) and not self._tree.opens(twig.row):
            self._step(-1 if twig.row.can_fall else 1)
            return
        closing = twig.id if self._tree.opens(twig.row) else self._tree.parent(twig.id)
        if closing == twig.id or closing in self._opened:
            self._opened ^= {closing}
            self.refresh(self.question, closing)

    def _enter(self) -> None:
        twig = self._twig
        if twig.kind == "own":
            self._pick_home(self._search)
        elif self._search:
            self._find("")
            if self._takes():
                self._step(1)
        elif twig.kind == "add":
            self._name_one(twig.id, twig.row.add if twig.row else self.question.add)
        elif twig.kind == "more":
            self._opened.add(TOP)
            self._lay_out()
        elif twig.row and twig.row.heading:
            self._toggle()
        elif self._takes():
            self._step(1)
        else:
            self._done()

    def _takes(self) -> bool:
        """Whether Enter picks the row: one that is had or not, while there are points for it."""
        row, budget = self._row, self.question.budget
        if row is None or budget is None or not is_switch(row):
            return False
        return row.can_rise and (row.price or row.step) <= budget.left

    def _step(self, steps: int) -> None:
        row, self._value, self._settled = self._row, "", True
        if row is None:
            if self._twig.row and (steps > 0) != (self._twig.id in self._opened):
                self._toggle()
        elif steps > 0 and row.barred:
            answer = self.question.with_row(row.id, row.value + row.step)
            supported = with_parents(self._sitting.now, self.question, answer)
            if supported is None:
                raise Refusal(f"{row.barred}. {_ANYWAY}", row.label)
            self._pinned.add(row.id)
            self._give(supported.answer, notice=supported.notice)
        elif steps > 0 and not row.can_rise:
            raise Refusal(f"{row.label} is at its limit. {_ANYWAY}")
        elif steps > 0 or row.can_fall:
            self._pinned.add(row.id)
            self._give(self.question.stepped(row.id, steps))

    def _set_typed(self) -> None:
        if row := self._row:
            pips = self.question.unit == PIPS and self._value.strip() != "0"
            value = read_die_code(self._value) if pips else whole_number(self._value)
            self._pinned.add(row.id)
            self._give(self.question.with_row(row.id, value))
        self._value = ""

    def _pick_home(self, name: str) -> None:
        homes = [
            Item(path, partial(self._add, parent, name), f"a new {noun}")
            for parent, path, noun in self._tree.homes()
        ]
        if len(homes) == 1:
            self._add(self._tree.homes()[0][0], name)
        else:
            self._sitting.push(Menu(f"Where does {name} go?", homes))

    def _name_one(self, parent: str, noun: str) -> None:
        under = words(f"Beneath {self._tree.path(parent)}" if parent else "", DIM)
        self._sitting.push(Prompt(f"Name the {noun}", partial(self._add, parent), under))

    def _add(self, parent: str, name: str) -> None:
        def new_row(tree: Tree) -> str:
            alike = [row.id for row in tree.rows if fold(row.label) == fold(name)]
            return next((each for each in alike if tree.parent(each) == parent), parent)

        answer = self.question.with_own_row(parent, name)
        answer, notice = with_parents(self._sitting.now, self.question, answer) or (answer, "")
        self._give(answer, new_row, notice)

    def _give(
        self, answer: Answer, cursor: Callable[[Tree], str] | None = None, notice: str = ""
    ) -> None:
        def then() -> None:
            self._sitting.go(self.question.key)
            if cursor:
                self.refresh(self.question, cursor(self._tree))
            if notice:
                self._sitting.say(notice)

        changed = changes.answer(self._sitting.now, self.question.key, answer or None)
        self._flow.change(self.question, changed, then)

    def _top(self, width: int) -> list[Line]:
        top, budget = wrap(self.question.prompt, width, BOLD), self.question.budget
        purse: Line = []
        if budget:
            style = BAD if budget.left < 0 else GOOD if budget.left == 0 else WARNING
            share = Fraction(max(budget.left, 0), max(budget.total, 1))
            purse = [("", f"{budget.label}: "), (f"{style} bold", f"{budget.shown} ")]
            purse += draw.bar(share)
        typing: Line = []
        if self._value and (row := self._row):
            now = show(row.value, self.question.unit)
            typing = typing_line(f"change {now} to", self._value)
        elif self._search:
            typing = typing_line("find", self._search[-24:])
        return [*top, draw.spread(purse, [*typing, ("", " ")], width)]

    def _line(self, twig: Twig, table: RowTable, at: bool) -> Line:
        indent, row = "  " * twig.depth, twig.row
        if twig.kind == "done":
            return [(ACCENT, "  Done")]
        if twig.kind == "more":
            return [(ACCENT, f"▸ {self._tree.spares[TOP]} more")]
        if twig.kind == "own":
            return [(ACCENT, f"+ Add my own: {self._search}")]
        if twig.kind == "add" or row is None:
            return [(ACCENT, f"{indent}+ Add my own {row.add if row else self.question.add}")]
        mark = "▾" if row.id in self._opened else "▸" if self._tree.opens(row) else " "
        return table.line(row, mark, at=at, at_fault=bool(self._problems(row)))

    def _problems(self, row: Row) -> list[str]:
        problems = self._sitting.now.sheet.problems
        return [p.message for p in problems if (p.where, p.row) == (self.question.key, row.id)]

    def _detail_rows(self, width: int) -> int:
        """The same on every row, so that the list holds still."""
        advice = dict(self.question.advice)
        overall = draw.advice_lines(advice.pop("", None), width)
        fullest = max(advice.values(), key=lambda each: len(each.chances), default=None)
        return max(1 + len(draw.advice_lines(fullest, width)), 2) + len(overall)

    def _detail(self, width: int) -> list[Line]:
        lines, row = [], self._twig.row
        if row and self._twig.kind == "row":
            lines += wrap("\n".join(self._problems(row)) or row.barred, width, WARNING)
            lines += wrap(row.note, width)
            lines += draw.advice_lines(self.question.advice.get(row.id), width)
        return [*lines, *draw.advice_lines(self.question.advice.get(""), width)]
