"""The frame round every screen: the title bar, the sheet, the story so far and the keys."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from prompt_toolkit.formatted_text import ANSI, to_formatted_text
from prompt_toolkit.formatted_text.utils import split_lines

from rollsheet.cli.builder import lines as draw
from rollsheet.cli.builder.base import Builder
from rollsheet.cli.builder.lines import ACCENT, BAD, BOLD, DIM, GOOD, PICKED, WARNING, Line, wrap
from rollsheet.cli.builder.screen import Screen
from rollsheet.core.questions import Question
from rollsheet.core.sheet import Sheet, show
from rollsheet.core.words import counted
from rollsheet.formats.text import Page, text

_SHORTEST_NAME = 3
_MOST_SENTENCES = 30
# Widths, in columns.
_WIDE_ENOUGH_FOR_THE_SHEET = 116
_LEAST_MAIN = 74
_MOST_MAIN = 100
# Heights, in lines.
_LEAST_CONTEXT = 4
_MOST_MESSAGE = 3


def sheet_lines(sheet: Sheet, width: int, explain: bool = False) -> list[Line]:
    """The text sheet as styled lines. `Page` escapes users' text, so every colour code is ours."""
    printed = text(sheet, Page(width, colour=True), explain=explain).rstrip("\n")
    pieces = to_formatted_text(ANSI(printed))
    return [[(piece[0], piece[1]) for piece in line] for line in split_lines(pieces)]


class Frame:
    """Draws a builder at any size. A wide terminal has the sheet down its side."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._side: tuple[Sheet | None, int, list[Line]] = (None, 0, [])
        """The sheet last drawn at the side, its width and its lines."""
        self._context_for: object = None
        self._context_height = 0

    def draw(self, columns: int, rows: int, keys: Line) -> list[Line]:
        """Every line of the terminal."""
        width, screen = max(columns - 2, 30), self._builder.screens[-1]
        more = [("F1" if screen.takes_text else "?", "more")]
        foot = [*self._notices(width), draw.hints([*screen.hints(), *more]), keys]
        height = rows - 1 - len(foot)
        if columns < _WIDE_ENOUGH_FOR_THE_SHEET or screen.whole:
            body = self._main(width, height, beside_sheet=False)
        else:
            main = min(max(width * 3 // 5, _LEAST_MAIN), _MOST_MAIN)
            lefts = self._main(main, height, beside_sheet=True)
            rights = self._sheet(width - main - 3, height)
            body = [
                [*draw.fit(left, main), (DIM, " │ "), *right]
                for left, right in zip(lefts, rights, strict=True)
            ]
        lines = ([("", " "), *draw.fit(line, width + 1)] for line in body + foot)
        return [self._title(columns), *lines]

    def _title(self, columns: int) -> Line:
        builder, sheet = self._builder, self._builder.opened.sheet
        left = [(f"{PICKED} {BOLD}", f" {sheet.title}")]
        left += [(PICKED, f" · {builder.now.sheet.game_title} · {sheet.state}")]
        right = [(PICKED, f"saved in {builder.opened.path.name[-30:]} ")]
        return draw.spread(left, right, columns, PICKED)

    def _main(self, width: int, height: int, beside_sheet: bool) -> list[Line]:
        screen = self._builder.screens[-1]
        top = [] if screen.whole else self._context(screen, width, height, beside_sheet)
        top.append(draw.rule(width, screen.chapter))
        return draw.padded([*top, *screen.draw(width, height - len(top))], height)

    def _context(self, screen: Screen, width: int, height: int, beside_sheet: bool) -> list[Line]:
        """The summary above a screen. Its height is fixed for each, so that a list holds still."""
        if self._context_for != (screen, width):
            room = min(max(height - 1 - screen.wants(width), _LEAST_CONTEXT), height // 2)
            self._context_height = len(self._builder.context(width, room, beside_sheet))
            self._context_for = (screen, width)
        room = min(self._context_height, height // 2)
        return draw.padded(self._builder.context(width, room, beside_sheet), room)

    def _sheet(self, width: int, height: int) -> list[Line]:
        sheet = self._builder.opened.sheet
        last_sheet, last_width, lines = self._side
        if last_sheet is not sheet or last_width != width:
            numbers = replace(sheet, story=(), ledger=(), passages=(), waived=())
            lines = sheet_lines(numbers, width)
            self._side = (sheet, width, lines)
        if len(lines) > height:
            lines = [*lines[: height - 1], draw.hints([("Tab", "the rest")])]
        return draw.padded(lines, height)

    def _notices(self, width: int) -> list[Line]:
        """A message, or else the first problem. It takes at least one line, so nothing jumps."""
        opened, (style, message) = self._builder.opened, self._builder.message
        if message:
            return wrap(message, width, style)[:_MOST_MESSAGE]
        if opened.changes:
            return [[(WARNING, "The rules have changed under this character: Ctrl-P shows how.")]]
        if problems := opened.sheet.problems:
            return [[(BAD, f"{counted(len(problems), 'problem')}: {problems[0].message}")]]
        if approvals := opened.sheet.approvals:
            return [[(WARNING, f"{len(approvals)} for the referee: {approvals[0].message}")]]
        return [[]]


def question_title(question: Question) -> str:
    """A question with its chapter."""
    return f"{question.chapter}: {question.prompt}" if question.chapter else question.prompt


def answer_text(question: Question) -> str:
    """A question's current answer, in words."""
    given = question.answer
    if question.kind == "allocate":
        budget = question.budget
        rows = [
            f"{row.label} {row.shown or show(row.value, question.unit)}"
            for row in question.rows
            if row.value and not row.heading
        ]
        left = [budget.shown] if budget and budget.left else []
        return ", ".join([*left, *rows]) or "-"
    if given is None:
        return "-" if question.default is None else f"{question.default:,}"
    if question.dice and isinstance(given, tuple):
        return question.dice.shown(given)
    return next((choice.name for choice in question.choices if choice.id == given), str(given))


def recap(
    sheet: Sheet, before: Sheet, given: Question | None, ahead: Collection[str], width: int
) -> tuple[list[list[Line]], list[Line]]:
    """The story's older sentences, and the lines of the latest results, which are highlighted.

    `given` is the question just answered. The story stops before the chapters that are `ahead`.
    """
    story = list(takewhile(lambda line: line.chapter not in ahead, sheet.story))
    old_count = 0
    for old, new in zip(before.story, story, strict=False):
        if old != new:
            break
        old_count += 1
    earlier = [wrap(line.text, width, DIM) for line in story[:old_count][-_MOST_SENTENCES:]]
    news = [row for line in story[old_count:][-_MOST_SENTENCES:] for row in wrap(line.text, width)]
    if given is None or given.kind not in ("roll", "choose"):
        return earlier, news
    dice = f"{given.prompt}: {answer_text(given)}   " if given.dice else ""
    gains = ", ".join(gain for name, gain in _gains(sheet, before) if name != given.prompt)
    result = [[(ACCENT, dice), (GOOD, gains)]] if dice or gains else []
    return earlier, [*result, *news] if dice else [*news, *result]


def attribute_lines(sheet: Sheet, before: Sheet, width: int) -> list[Line]:
    """The attributes, under short names if the whole ones take more than a line."""
    was = {stat.key: stat.value for stat in before.attributes}
    names = [stat.name for stat in sheet.attributes]

    def lines(labels: Iterable[str]) -> list[Line]:
        pieces: list[Line] = []
        for label, stat in zip(labels, sheet.attributes, strict=True):
            style = BOLD if was.get(stat.key) == stat.value else f"{BOLD} {GOOD}"
            pieces.append([(DIM, f"{label} "), (style, "?" if stat.value is None else stat.shown)])
        return draw.flowed(pieces, width)

    whole = lines(names)
    return whole if len(whole) < 2 else lines(_short(name, names) for name in names)


def _short(name: str, names: Sequence[str]) -> str:
    """The shortest start of a name that no other name has."""
    starts = (name[:size] for size in range(_SHORTEST_NAME, len(name)))
    return next((s for s in starts if sum(each.startswith(s) for each in names) == 1), name)


def _gains(sheet: Sheet, before: Sheet) -> Iterator[tuple[str, str]]:
    """Each attribute or skill that has changed: its name, and the change in words."""
    was = {stat.key: stat for stat in (*before.attributes, *before.skills)}
    for stat in (*sheet.attributes, *sheet.skills):
        old = was.get(stat.key)
        if stat.value is not None and (old is None or old.value != stat.value):
            first = f"{old.shown} → " if old and old.value is not None else ""
            yield stat.name, f"{stat.name} {first}{stat.shown}"
