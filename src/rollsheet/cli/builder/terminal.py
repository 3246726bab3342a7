"""Runs a builder with prompt_toolkit: it passes on each key, and redraws the whole terminal."""

import sys
import unicodedata
from collections.abc import Mapping
from functools import partial

from prompt_toolkit.application import Application
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.utils import get_cwidth

from rollsheet.campaign.opening import Opened
from rollsheet.cli.builder import dialogues
from rollsheet.cli.builder.base import Builder, SaveConflict, Shortcut
from rollsheet.cli.builder.frame import Frame, sheet_lines
from rollsheet.cli.builder.lines import BAD, CURSOR, HEADING, Line, hints
from rollsheet.cli.builder.screen import Drawing, Prompt, Reader
from rollsheet.core.errors import BadInput, RollsheetError
from rollsheet.core.words import capitalised
from rollsheet.formats.text import printable

_NAMES = {"c-m": "enter", "c-i": "tab", "c-h": "backspace", "<sigint>": "c-c", "c-q": "c-c"}
_NOT_KEYS = (Keys.CPRResponse, Keys.Vt100MouseEvent, Keys.WindowsMouseEvent, Keys.Ignore)
_PLAIN = dict(zip("─│█·…×↑↓←→‹›▸▾•–—‘’“”", "-|#.~x^v<><>+-*--''\"\"", strict=True))
_ESCAPE_SECONDS = 0.05


def run(builder: Builder) -> Opened:
    """Takes over the terminal until the player leaves, and returns the file as last saved."""
    builder.start()
    if builder.opened.changes:
        dialogues.changed_rules(builder)
    try:
        _Terminal(builder).application.run()
    except (EOFError, KeyboardInterrupt):
        # The terminal has gone, or the signal came between two keys.
        pass
    finally:
        _rescue(builder)
    return builder.opened


def _rescue(builder: Builder) -> None:
    """Saves any text that was being typed, or prints it if it cannot be saved."""
    try:
        builder.save_typed_text()
    except (RollsheetError, SaveConflict):
        writing = "\n".join(filter(None, (screen.unsaved() for screen in builder.screens)))
        print(f"This text could not be saved:\n{printable(writing)}", file=sys.stderr)


class _Terminal:
    def __init__(self, builder: Builder) -> None:
        self._builder, self._frame = builder, Frame(builder)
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

    def _shortcuts(self) -> Mapping[str, Shortcut]:
        builder = self._builder
        return {
            "tab": Shortcut("Tab", "sheet", self._sheet),
            **builder.shortcuts(),
            "c-z": Shortcut("^Z", "undo", builder.undo),
            "c-y": Shortcut("^Y", "redo", partial(builder.undo, redo=True)),
            "c-p": Shortcut("^P", "problems", partial(dialogues.problems, builder)),
            "c-c": Shortcut("^C", "leave", builder.leave),
        }

    def _on_key(self, event: KeyPressEvent) -> None:
        builder, key = self._builder, event.key_sequence[0].key
        if builder.over:
            return
        name = _NAMES.get(key, key.value) if isinstance(key, Keys) else ""
        is_second_ctrl_c = self._asked_to_leave and name == "c-c"
        self._asked_to_leave = name == "c-c"
        builder.say("")
        try:
            if name and key != Keys.BracketedPaste:
                self._press(name)
            else:
                self._write(event.data.replace("\r\n", "\n").replace("\r", "\n"))
        except SaveConflict as unsaved:
            dialogues.conflict(builder, unsaved)
        except RollsheetError as error:
            is_about_own_file = error.place == str(builder.opened.path)
            message = capitalised(f"Not saved: {error.cause}" if is_about_own_file else str(error))
            if name == "c-c":
                message += ". Ctrl-C again leaves, and prints your text"
            builder.say(message, BAD)
        except Exception as fault:
            # Left to prompt_toolkit, a fault would be printed and the builder would go on.
            builder.over = True
            event.app.exit(exception=fault)
            return
        if builder.over or is_second_ctrl_c:
            builder.over = True
            event.app.exit()

    def _press(self, key: str) -> None:
        screen = self._builder.screens[-1]
        if key == "c-j" and not isinstance(screen, Prompt):
            key = "enter"
        if screen.press(key):
            return
        if key == "escape":
            self._builder.pop()
        elif key == "f1":
            self._help()
        elif command := self._shortcuts().get(key):
            command.act()

    def _write(self, text: str) -> None:
        screen = self._builder.screens[-1]
        if text == "?" and not screen.takes_text:
            self._help()
            return
        # Bytes that the console's encoding cannot read arrive as surrogates, which no file takes.
        if readable := text.encode(errors="ignore").decode():
            screen.write(readable)
        if readable != text:
            raise BadInput("a character was left out: it is not in this terminal's encoding")

    def _sheet(self) -> None:
        lines = partial(sheet_lines, self._builder.opened.sheet)
        self._read({"The sheet": lines, "The sheet with its working": partial(lines, explain=True)})

    def _help(self) -> None:
        screen = self._builder.screens[-1]
        everywhere = [(c.shown.replace("^", "Ctrl-"), c.does) for c in self._shortcuts().values()]

        def lines(width: int) -> list[Line]:
            keys = [hints([(f"{key:8}", does)]) for key, does in (*screen.hints(), *everywhere)]
            saved = [("", "Every change is saved at once.")]
            return [*screen.more(width), [], [(HEADING, "Keys")], *keys, [], saved]

        self._read({"More": lines})

    def _read(self, views: Mapping[str, Drawing]) -> None:
        if isinstance(self._builder.screens[-1], Reader):
            self._builder.pop()
        else:
            self._builder.push(Reader(views, self._builder.pop))

    def _picture(self) -> StyleAndTextTuples:
        output = self.application.output
        rows, columns = output.get_size()
        keys = hints((command.shown, command.does) for command in self._shortcuts().values())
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
