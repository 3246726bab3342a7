"""A sitting on prompt_toolkit: keys go in, and one picture of the whole terminal comes out."""

import sys
import unicodedata
from collections.abc import Callable, Mapping
from functools import partial

from prompt_toolkit.application import Application
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.utils import get_cwidth

from rollsheet.campaign.opening import Opened
from rollsheet.cli.builder import upkeep
from rollsheet.cli.builder.frame import Frame, sheet_lines
from rollsheet.cli.builder.lines import BAD, CURSOR, HEADING, Line, hints
from rollsheet.cli.builder.screen import Prompt, Reader
from rollsheet.cli.builder.sitting import Command, Sitting, Unsaved
from rollsheet.core.errors import BadInput, RollsheetError
from rollsheet.core.words import capitalised
from rollsheet.formats.text import printable

_NAMES = {"c-m": "enter", "c-i": "tab", "c-h": "backspace", "<sigint>": "c-c", "c-q": "c-c"}
_NOT_KEYS = (Keys.CPRResponse, Keys.Vt100MouseEvent, Keys.WindowsMouseEvent, Keys.Ignore)
_PLAIN = dict(zip("─│█·…×↑↓←→‹›▸▾•–—‘’“”", "-|#.~x^v<><>+-*--''\"\"", strict=True))
_ESCAPE_SECONDS = 0.05


def run(sitting: Sitting) -> Opened:
    """Takes over the terminal until the player leaves, and returns the file as last saved."""
    sitting.start()
    upkeep.greet(sitting)
    try:
        _Terminal(sitting).application.run()
    except (EOFError, KeyboardInterrupt):
        # The terminal has gone, or the signal came between two keys.
        pass
    finally:
        _rescue(sitting)
    return sitting.opened


def _rescue(sitting: Sitting) -> None:
    try:
        sitting.keep_writing()
    except (RollsheetError, Unsaved):
        writing = "\n".join(filter(None, (screen.unsaved() for screen in sitting.screens)))
        print(f"This text could not be saved:\n{printable(writing)}", file=sys.stderr)


class _Terminal:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._frame = sitting, Frame(sitting)
        self._typing = self._asked_to_leave = False
        bindings = KeyBindings()
        for key in Keys:
            if key not in _NOT_KEYS and key != Keys.Any:
                bindings.add(key, eager=True)(self._on_key)
        bindings.add(Keys.Any)(self._on_key)
        control = FormattedTextControl(self._picture, focusable=True)
        window = Window(control, always_hide_cursor=Condition(lambda: not self._typing))
        self.application: Application[None] = Application(
            Layout(window), key_bindings=bindings, full_screen=True
        )
        self.application.ttimeoutlen = _ESCAPE_SECONDS

    def _commands(self) -> Mapping[str, Command]:
        sitting = self._sitting
        return {
            "tab": Command("Tab", "sheet", self._sheet),
            **sitting.commands(),
            "c-z": Command("^Z", "undo", sitting.undo),
            "c-y": Command("^Y", "redo", sitting.redo),
            "c-p": Command("^P", "problems", partial(upkeep.problems, sitting)),
            "c-c": Command("^C", "leave", sitting.leave),
        }

    def _on_key(self, event: KeyPressEvent) -> None:
        sitting, key = self._sitting, event.key_sequence[0].key
        if sitting.over:
            return
        name = _NAMES.get(key, key.value) if isinstance(key, Keys) else ""
        insists, self._asked_to_leave = self._asked_to_leave and name == "c-c", name == "c-c"
        sitting.say("")
        try:
            if name and key != Keys.BracketedPaste:
                self._press(name)
            else:
                self._write(event.data.replace("\r\n", "\n").replace("\r", "\n"))
        except Unsaved as unsaved:
            upkeep.conflict(sitting, unsaved)
        except RollsheetError as error:
            again = ". Ctrl-C again leaves, and prints your text" * (name == "c-c")
            own_file = error.place == str(sitting.opened.path)
            said = f"Not saved: {error.cause}" if own_file else str(error)
            sitting.say(capitalised(said) + again, BAD)
        except Exception as fault:
            # Left to prompt_toolkit, a fault would be printed and the sitting would go on.
            sitting.over = True
            event.app.exit(exception=fault)
            return
        if sitting.over or insists:
            sitting.over = True
            event.app.exit()

    def _press(self, key: str) -> None:
        screen = self._sitting.screens[-1]
        if key == "c-j" and not isinstance(screen, Prompt):
            key = "enter"
        if screen.press(key):
            return
        if key == "escape":
            self._sitting.pop()
        elif key == "f1":
            self._help()
        elif command := self._commands().get(key):
            command.act()

    def _write(self, text: str) -> None:
        screen = self._sitting.screens[-1]
        if text == "?" and not screen.takes_text:
            self._help()
            return
        # Bytes that the console's encoding cannot read arrive as surrogates, which no file takes.
        if readable := text.encode(errors="ignore").decode():
            screen.write(readable)
        if readable != text:
            raise BadInput("a character was left out: it is not in this terminal's encoding")

    def _sheet(self) -> None:
        sheet = self._sitting.opened.sheet
        self._read(
            {
                "The sheet": partial(sheet_lines, sheet),
                "The sheet with its working": partial(sheet_lines, sheet, explain=True),
            }
        )

    def _help(self) -> None:
        screen = self._sitting.screens[-1]
        everywhere = [(c.shown.replace("^", "Ctrl-"), c.does) for c in self._commands().values()]

        def lines(width: int) -> list[Line]:
            keys = [hints([(f"{key:8}", does)]) for key, does in (*screen.hints(), *everywhere)]
            saved = [("", "Every change is saved at once.")]
            return [*screen.more(width), [], [(HEADING, "Keys")], *keys, [], saved]

        self._read({"More": lines})

    def _read(self, views: Mapping[str, Callable[[int], list[Line]]]) -> None:
        if isinstance(self._sitting.screens[-1], Reader):
            self._sitting.pop()
        else:
            self._sitting.push(Reader(views, self._sitting.pop))

    def _picture(self) -> StyleAndTextTuples:
        output = self.application.output
        rows, columns = output.get_size()
        keys = hints((command.shown, command.does) for command in self._commands().values())
        pieces = [p for line in self._frame.draw(columns, rows, keys) for p in (*line, ("", "\n"))]
        self._typing = any(style == CURSOR for style, _ in pieces)
        return [(style, _encodable(text, output.encoding())) for style, text in pieces[:-1]]


def _encodable(text: str, encoding: str) -> str:
    """The text with a stand-in of the same width for whatever this console cannot show."""
    if text.encode(encoding, "ignore").decode(encoding) == text:
        return text
    if len(text) > 1:
        return "".join(_encodable(letter, encoding) for letter in text)
    bare = unicodedata.normalize("NFD", text)[0]
    return _PLAIN.get(text) or (bare if bare.isascii() else "?" * get_cwidth(text))
