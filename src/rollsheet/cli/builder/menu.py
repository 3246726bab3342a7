"""A list to pick from with the arrow keys, which narrows as the player types."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rollsheet.cli.builder import lines as draw
from rollsheet.cli.builder.lines import ACCENT, BOLD, DIM, HEADING, WARNING, Line, wrap
from rollsheet.cli.builder.screen import MOVES, Action, Drawing, Hints, Screen, nothing
from rollsheet.core import limits
from rollsheet.editor.view import search_score

_LEAST_ROWS = 5


class Item(NamedTuple):
    """One line of a menu. With no `act` it is a heading. A search never hides an `always` item."""

    label: str
    act: Action | None = None
    note: str = ""
    detail: Drawing = nothing
    mark: str = ""
    style: str = ""
    id: str = ""
    always: bool = False


def edited(typed: str, key: str) -> str | None:
    """A search after a key that shortens it, or None for any other key."""
    if typed and key in ("backspace", "escape", "c-u", "c-w"):
        return typed[:-1] if key == "backspace" else ""
    return None


def typing_line(label: str, typed: str) -> Line:
    """What is being typed, with the cursor after it."""
    return [(ACCENT, f"{label}: "), (BOLD, typed), (draw.CURSOR, "")]


class Scroll:
    """Which part of a long list is in view."""

    def __init__(self) -> None:
        self._top = 0

    def lines(
        self, line: Callable[[int], Line], at: int, count: int, width: int, height: int
    ) -> list[Line]:
        """The lines round the cursor, which is `at`; and a last one with how many are hidden."""
        margin = 1 if height > 3 else 0
        top = max(min(self._top, at - margin), at + margin + 1 - height)
        self._top = max(min(top, count - height), 0)
        shown = range(self._top, min(self._top + height, count))
        listed = [_picked(line(n), width) if n == at else line(n) for n in shown]
        hidden = (("↑", shown.start), ("↓", count - shown.stop))
        more = " ".join(f" {arrow} {number} more" for arrow, number in hidden if number)
        foot = [*draw.rule(width - len(more)), (DIM, more)]
        return [*draw.padded(listed or [[(WARNING, "  Nothing matches.")]], height), foot]


def _picked(line: Line, width: int) -> Line:
    """A line highlighted, with the cursor in place of its first piece, which is the margin."""
    return draw.fit(
        [(draw.PICKED, ">"), *((draw.PICKED, text) for _, text in line[1:])], width, draw.PICKED
    )


class Menu(Screen):
    """A list of items under a title.

    `intro` goes above the list. Below it are the detail of the item under the cursor, and `outro`.
    They get room for the longest detail, unless `detail_rows` is given. `at` is the id of the item
    to start on, and `enter` is the hint for the Enter key.
    """

    def __init__(
        self,
        title: str,
        items: Sequence[Item],
        intro: Drawing = nothing,
        outro: Drawing = nothing,
        *,
        at: str = "",
        enter: str = "choose",
        detail_rows: int = 0,
        chapter: str = "",
        whole: bool = False,
    ) -> None:
        self.chapter, self.whole = chapter, whole
        self._title, self._items, self._intro, self._outro = title, items, intro, outro
        self._enter, self._scroll = enter, Scroll()
        self._detail_rows, self._measured = detail_rows, dict[int, int]()
        self.typed = ""
        self._shown = list(items)
        self._at = next((n for n, item in enumerate(items) if at and item.id == at), 0)
        self._move(0)

    @property
    def item(self) -> Item | None:
        """The item under the cursor."""
        return self._shown[self._at] if self._shown else None

    def draw(self, width: int, height: int) -> list[Line]:
        top = wrap(self._title, width, BOLD)
        if self.typed:
            find = [*typing_line("find", self.typed[-30:]), ("", " ")]
            top[-1] = draw.spread(top[-1], find, width)
        rows = min(len(self._items), _LEAST_ROWS)
        top += draw.clipped(self._intro(width), height - len(top) - rows - 1, width)
        room = height - len(top) - 1
        rows = max(min(len(self._items), room - min(self._detail_height(width), room // 2)), rows)
        column = min(draw.widest(item.label for item in self._items if item.note), width // 2)
        row = partial(self._row, column)
        lines = self._scroll.lines(row, self._at, len(self._shown), width, rows)
        return [*top, *lines, *draw.clipped(self._detail(self.item, width), room - rows, width)]

    def wants(self, width: int) -> int:
        top = len(wrap(self._title, width)) + len(self._intro(width))
        return top + len(self._items) + 1 + self._detail_height(width)

    def hints(self) -> Hints:
        back = "clear" if self.typed else "back"
        return [("↑↓", "move"), ("Enter", self._enter), ("a-z", "find"), ("Esc", back)]

    def more(self, width: int) -> list[Line]:
        name = wrap(self.item.label, width, HEADING) if self.item else []
        head = [*wrap(self._title, width, BOLD), *self._intro(width), []]
        return [*head, *name, *self._detail(self.item, width)]

    def press(self, key: str) -> bool:
        if (typed := edited(self.typed, key)) is not None:
            self._search(typed)
        elif key in MOVES:
            self._move(MOVES[key])
        elif key == "enter" and self.item and self.item.act:
            self.item.act()
        else:
            return False
        return True

    def write(self, text: str) -> None:
        self._search((self.typed + text).lstrip()[: limits.NAME_LENGTH])

    def _search(self, typed: str) -> None:
        self.typed, held = typed, self.item
        if not typed:
            self._shown = list(self._items)
            self._at = self._shown.index(held) if held else 0
            self._move(0)
            return
        scored: list[tuple[Item, int]] = []
        heading = None
        for item in self._items:
            if item.act is None:
                heading = item
                continue
            score = search_score(
                typed, item.label, f"{heading.label if heading else ''} {item.note}"
            )
            if score and heading and (heading, -1) not in scored:
                scored.append((heading, -1))
            if score or item.always:
                scored.append((item, score))
        self._shown = [item for item, _ in scored]
        self._at = max(range(len(scored)), key=lambda place: scored[place][1], default=0)

    def _move(self, by: int) -> None:
        places = [place for place, item in enumerate(self._shown) if item.act]
        if places:
            now = sum(place < self._at for place in places) + by
            # One step wraps round the ends of the list, and a longer jump stops at them.
            if abs(by) == 1:
                self._at = places[now % len(places)]
            else:
                self._at = places[min(max(now, 0), len(places) - 1)]

    def _row(self, column: int, place: int) -> Line:
        item = self._shown[place]
        if item.act is None:
            return [(HEADING, item.label)]
        label = [(item.style, item.label)]
        if item.note:
            label = [*draw.fit(label, column), (item.style or DIM, f"  {item.note}")]
        return [("", " "), (item.style or ACCENT, f"{item.mark:1} "), *label]

    def _detail(self, item: Item | None, width: int) -> list[Line]:
        return [*(item.detail(width) if item else []), *self._outro(width)]

    def _detail_height(self, width: int) -> int:
        """It is the same for every item, so that the list holds still."""
        if width not in self._measured:
            heights = (len(self._detail(item, width)) for item in self._items)
            self._measured[width] = self._detail_rows or max(heights, default=0)
        return self._measured[width]
