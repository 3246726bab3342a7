"""What stays round every screen: the title bar, the sheet, the problems and the keys."""

from dataclasses import replace

from prompt_toolkit.formatted_text import ANSI, to_formatted_text
from prompt_toolkit.formatted_text.utils import split_lines

from rollsheet.cli.builder.lines import (
    BAD,
    BOLD,
    DIM,
    PICKED,
    WARNING,
    Line,
    fit,
    hints,
    padded,
    rule,
    spread,
    wrap,
)
from rollsheet.cli.builder.screen import Screen
from rollsheet.cli.builder.sitting import Sitting
from rollsheet.core.sheet import Sheet
from rollsheet.core.words import counted
from rollsheet.formats.text import Page, text

_WIDE = 116
_LEAST_MAIN = 74
_MOST_MAIN = 100
_LEAST_CONTEXT = 4
_MOST_MESSAGE = 3


def sheet_lines(sheet: Sheet, width: int, explain: bool = False) -> list[Line]:
    """The sheet as it is printed. `Page` has disarmed users' text, so the styles are all ours."""
    printed = text(sheet, Page(width, colour=True), explain=explain).rstrip("\n")
    pieces = to_formatted_text(ANSI(printed))
    return [[(piece[0], piece[1]) for piece in line] for line in split_lines(pieces)]


class Frame:
    """Draws a sitting at any size. A wide terminal has the sheet down its side."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._side: tuple[Sheet | None, int, list[Line]] = (None, 0, [])
        self._above: tuple[object, int] = (None, 0)

    def draw(self, columns: int, rows: int, keys: Line) -> list[Line]:
        """Every line of the terminal."""
        width, screen = max(columns - 2, 30), self._sitting.screens[-1]
        more = [("F1" if screen.takes_text else "?", "more")]
        foot = [*self._notices(width), hints([*screen.hints(), *more]), keys]
        height = rows - 1 - len(foot)
        if columns < _WIDE or screen.whole:
            body = self._main(width, height, beside_sheet=False)
        else:
            main = min(max(width * 3 // 5, _LEAST_MAIN), _MOST_MAIN)
            sides = self._main(main, height, True), self._sheet(width - main - 3, height)
            body = [[*fit(a, main), (DIM, " │ "), *b] for a, b in zip(*sides, strict=True)]
        return [self._title(columns), *([("", " "), *fit(line, width + 1)] for line in body + foot)]

    def _title(self, columns: int) -> Line:
        sitting, sheet = self._sitting, self._sitting.opened.sheet
        left = [(f"{PICKED} {BOLD}", f" {sheet.title}")]
        left += [(PICKED, f" · {sitting.now.sheet.game_title} · {sheet.state}")]
        return spread(
            left, [(PICKED, f"saved in {sitting.opened.path.name[-30:]} ")], columns, PICKED
        )

    def _main(self, width: int, height: int, beside_sheet: bool) -> list[Line]:
        screen = self._sitting.screens[-1]
        top = [] if screen.whole else self._context(screen, width, height, beside_sheet)
        top.append(rule(width, screen.chapter))
        return padded([*top, *screen.draw(width, height - len(top))], height)

    def _context(self, screen: Screen, width: int, height: int, beside_sheet: bool) -> list[Line]:
        """It keeps the height it began with, so that a list holds still while the story grows."""
        if self._above[0] != (screen, width):
            room = min(max(height - 1 - screen.wants(width), _LEAST_CONTEXT), height // 2)
            self._above = ((screen, width), len(self._sitting.context(width, room, beside_sheet)))
        room = min(self._above[1], height // 2)
        return padded(self._sitting.context(width, room, beside_sheet), room)

    def _sheet(self, width: int, height: int) -> list[Line]:
        sheet = self._sitting.opened.sheet
        if self._side[0] is not sheet or self._side[1] != width:
            numbers = replace(sheet, story=(), ledger=(), passages=(), waived=())
            self._side = (sheet, width, sheet_lines(numbers, width))
        lines = self._side[2]
        if len(lines) > height:
            lines = [*lines[: height - 1], hints([("Tab", "the rest")])]
        return padded(lines, height)

    def _notices(self, width: int) -> list[Line]:
        """A message, or else the problems. Either way one line at least, so nothing jumps."""
        opened, (style, message) = self._sitting.opened, self._sitting.message
        if message:
            return wrap(message, width, style)[:_MOST_MESSAGE]
        if opened.changes:
            return [[(WARNING, "The rules have changed under this character: Ctrl-P shows how.")]]
        if problems := opened.sheet.problems:
            return [[(BAD, f"{counted(len(problems), 'problem')}: {problems[0].message}")]]
        if approvals := opened.sheet.approvals:
            return [[(WARNING, f"{len(approvals)} for the referee: {approvals[0].message}")]]
        return [[]]
