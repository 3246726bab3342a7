"""`Screen`, which fills the middle of the terminal, and its simplest kinds: reading and typing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document

from rollsheet.cli.builder import lines as draw
from rollsheet.cli.builder.lines import ACCENT, BOLD, CURSOR, DIM, Line, wrap
from rollsheet.core import limits
from rollsheet.core.errors import BadInput

Action = Callable[[], None]
Drawing = Callable[[int], list[Line]]
"""A function that gives lines for a width."""
Hints = Sequence[tuple[str, str]]

PAGE = 10
MOVES = {"up": -1, "down": 1, "pageup": -PAGE, "pagedown": PAGE, "home": -(10**9), "end": 10**9}


def words(text: str, style: str = "", lead: str = "") -> Drawing:
    """Text, wrapped to any width."""
    return lambda width: wrap(text, width, style, lead)


def stacked(*parts: Drawing) -> Drawing:
    """One drawing beneath another."""
    return lambda width: [line for part in parts for line in part(width)]


nothing = stacked()


class Screen(ABC):
    """One thing for the player to do. Keys have prompt_toolkit's names, such as `up` and `c-w`."""

    chapter = ""
    whole = False
    """Whether it fills the terminal, hiding the story and the sheet."""
    takes_text = False
    """Whether `?` is a letter to type here, and not the key for help."""

    @abstractmethod
    def draw(self, width: int, height: int) -> list[Line]:
        """At most `height` lines."""

    @abstractmethod
    def wants(self, width: int) -> int:
        """The height that shows all of it."""

    @abstractmethod
    def hints(self) -> Hints:
        """Its own keys, each with what it does."""

    @abstractmethod
    def press(self, key: str) -> bool:
        """Acts on a named key. It returns False for a key that this screen does not use."""

    @abstractmethod
    def write(self, text: str) -> None:
        """Takes typed or pasted text."""

    def more(self, width: int) -> list[Line]:
        """The full help for whatever is under the cursor."""
        return []

    def unsaved(self) -> str:
        """Text that has been typed, but not yet saved."""
        return ""

    def keep(self) -> None:  # noqa: B027
        """Saves any text that has been typed."""


class Reader(Screen):
    """Lines to scroll through. Space switches between the `views`, which are keyed by title."""

    whole = True

    def __init__(self, views: Mapping[str, Drawing], close: Action) -> None:
        self._views = [(title, cache(drawing)) for title, drawing in views.items()]
        self._close, self._top = close, 0
        self.chapter, self._lines = self._views[0]

    def draw(self, width: int, height: int) -> list[Line]:
        lines = self._lines(width)
        if len(lines) <= height:
            return lines
        height -= 1
        self._top = max(min(self._top, len(lines) - height), 0)
        place = f"lines {self._top + 1} to {self._top + height} of {len(lines)}"
        return [*lines[self._top : self._top + height], draw.spread([], [(DIM, place)], width)]

    def wants(self, width: int) -> int:
        return len(self._lines(width))

    def hints(self) -> Hints:
        turn = [("Space", title.lower()) for title, _ in self._views[1:2]]
        return [("↑↓ PgUp PgDn", "scroll"), *turn, ("Esc", "back")]

    def press(self, key: str) -> bool:
        if key == "enter":
            self._close()
        self._top = max(self._top + MOVES.get(key, 0), 0)
        return key == "enter" or key in MOVES

    def write(self, text: str) -> None:
        if text == " ":
            self._views.append(self._views.pop(0))
            self.chapter, self._lines = self._views[0]
            self._top = 0


class Prompt(Screen):
    """Something to type.

    If `submit` raises an error, the text stays so that it can be corrected.
    """

    def __init__(
        self,
        title: str,
        submit: Callable[[str], None],
        about: Drawing = nothing,
        *,
        text: str = "",
        enter: str = "confirm",
        takes_text: bool = True,
        long: bool = False,
    ) -> None:
        self._title, self._submit, self._about = title, submit, about
        self._enter, self._long, self.takes_text = enter, long, takes_text
        self._width = 78
        self.buffer = Buffer(document=Document(text))

    def draw(self, width: int, height: int) -> list[Line]:
        self._width = width - len("> _")
        title = wrap(self._title, width, BOLD)
        rows, (at, column) = self._rows(), self._cursor()
        lines: list[Line] = [[(ACCENT, "> " if not n else "  ")] for n in range(len(rows))]
        for place, (_, text) in enumerate(rows):
            split = [("", text[:column]), (CURSOR, ""), ("", text[column:])]
            lines[place] += split if place == at else [("", text)]
        room = max(height - len(title) - 2, 1)
        top = [*title, *lines[max(at + 1 - room, 0) :][:room], []]
        return [*top, *draw.clipped(self._about(width), height - len(top), width)]

    def wants(self, width: int) -> int:
        return len(self.more(width)) + max(len(self._rows()), 8 if self._long else 1) + 1

    def hints(self) -> Hints:
        if self._long:
            return [("Enter", self._enter), ("Ctrl-N", "new line"), ("Esc", "back")]
        return [("Enter", self._enter), ("Esc", "back")]

    def more(self, width: int) -> list[Line]:
        return [*wrap(self._title, width, BOLD), *self._about(width)]

    def press(self, key: str) -> bool:
        buffer, document = self.buffer, self.buffer.document
        match key:
            case "c-n" | "c-j" if self._long:
                self.write("\n")
            case "enter" | "c-j":
                self._submit(buffer.text)
            case "backspace":
                buffer.delete_before_cursor()
            case "delete":
                buffer.delete()
            case "c-w":
                buffer.delete_before_cursor(-(document.find_start_of_previous_word() or 0))
            case "c-u":
                buffer.delete_before_cursor(len(document.current_line_before_cursor))
            case "left" | "right":
                buffer.cursor_position += 1 if key == "right" else -1
            case "home" | "c-a":
                buffer.cursor_position += document.get_start_of_line_position()
            case "end" | "c-e":
                buffer.cursor_position += document.get_end_of_line_position()
            case _ if key in MOVES:
                rows, (at, column) = self._rows(), self._cursor()
                start, text = rows[min(max(at + MOVES[key], 0), len(rows) - 1)]
                buffer.cursor_position = start + min(column, len(text))
            case _:
                return False
        return True

    def write(self, text: str) -> None:
        if len(self.buffer.text) + len(text) > limits.TEXT_LENGTH:
            raise BadInput(f"a text is at most {limits.TEXT_LENGTH:,} characters")
        self.buffer.insert_text(text if self._long else text.replace("\n", " "))

    def _rows(self) -> list[tuple[int, str]]:
        """The text as wrapped lines, each with the index at which it starts."""
        rows, start = [], 0
        for paragraph in self.buffer.text.split("\n"):
            # A control character is spelt out in several cells, which would move the cursor.
            if draw.flat(paragraph) != paragraph:
                paragraph = "".join(c if len(draw.flat(c)) == 1 else "?" for c in paragraph)
            for piece in draw.breaks(draw.flat(paragraph), self._width):
                rows.append((start, piece))
                start += len(piece)
            start += 1
        return rows

    def _cursor(self) -> tuple[int, int]:
        """The cursor's line and column."""
        starts = [start for start, _ in self._rows() if start <= self.buffer.cursor_position]
        return len(starts) - 1, self.buffer.cursor_position - starts[-1]
