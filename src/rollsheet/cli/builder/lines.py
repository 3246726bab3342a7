"""Styled lines, measured in a terminal's cells. No text here is ever read as markup."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil

from prompt_toolkit.utils import get_cwidth

from rollsheet.core.odds import percent
from rollsheet.core.questions import Advice
from rollsheet.formats.text import printable

Line = list[tuple[str, str]]
"""Pieces of text, each after its style."""

BOLD = "bold"
DIM = "dim"
HEADING = "bold ansicyan"
ACCENT = "ansicyan"
GOOD = "ansigreen"
WARNING = "ansiyellow"
BAD = "bold ansired"
PICKED = "reverse"
CURSOR = "[SetCursorPosition]"

_BAR_CELLS = 10


def flat(text: str) -> str:
    """Text with its line breaks and control characters made safe for one line of the screen."""
    return re.sub(r"[\t\n\u2028\u2029]", " ", printable(text))


def cells(line: Line) -> int:
    """How wide a line is."""
    return sum(get_cwidth(flat(text)) for _, text in line)


def widest(texts: Iterable[str]) -> int:
    """How wide a column of these is."""
    return max((get_cwidth(flat(text)) for text in texts), default=0)


def fit(line: Line, width: int, fill: str = "") -> Line:
    """The line, cut short or padded to exactly this width."""
    line = [(style, flat(text)) for style, text in line]
    if (room := width - cells(line)) >= 0:
        return [*line, (fill, " " * room)]
    kept, room = [], width - 1
    for style, text in line:
        head = _head(text, room)
        room -= get_cwidth(head)
        kept.append((style, head))
        if head != text:
            return [*kept, (style, "…" + " " * room)] if width > 0 else []
    return []


def spread(left: Line, right: Line, width: int, fill: str = "") -> Line:
    """One part at each end of a line. If they do not fit, the left one is cut short."""
    return [*fit(left, max(width - cells(right) - 1, 0), fill), (fill, " "), *right]


def breaks(text: str, width: int) -> list[str]:
    """A paragraph in pieces no wider than this, broken after a space where it can be."""
    pieces = []
    while text != (head := _head(text, width) or text[:1]):
        cut = head.rfind(" ") + 1 or len(head)
        pieces.append(text[:cut])
        text = text[cut:]
    return [*pieces, text]


def wrap(text: str, width: int, style: str = "", lead: str = "") -> list[Line]:
    """Paragraphs as lines, hanging from `lead`."""
    pieces = [p for each in text.splitlines() for p in breaks(flat(each), width - len(lead))]
    return [
        [(style, (" " * len(lead) if place else lead) + piece.rstrip())]
        for place, piece in enumerate(pieces)
    ]


def flowed(pieces: Iterable[Line], width: int) -> list[Line]:
    """Pieces in a row, with lines broken only between them."""
    lines: list[Line] = []
    for piece in pieces:
        if lines and cells(lines[-1] + piece) + 2 <= width:
            lines[-1] += [("", "  "), *piece]
        else:
            lines.append(list(piece))
    return lines


def rule(width: int, title: str = "") -> Line:
    """A line across, with any title in it."""
    label = [(DIM, "── "), (HEADING, title), ("", " ")] if title else []
    return [*label, (DIM, "─" * (width - cells(label)))]


def bar(share: Fraction) -> Line:
    """A bar for a share from 0 to 1. Any share above zero fills at least one cell."""
    full = min(round(share * _BAR_CELLS), _BAR_CELLS)
    full = max(full, 1 if share > 0 else 0)
    return [(ACCENT, "█" * full), (DIM, "·" * (_BAR_CELLS - full))]


def advice_lines(advice: Advice | None, width: int) -> list[Line]:
    """The words, then the chances as bars in as many columns as fit."""
    if advice is None:
        return []
    return [*wrap(advice.text, width, ACCENT), *_chances(advice.chances, width)]


def clipped(lines: Sequence[Line], height: int, width: int) -> list[Line]:
    """At most this many lines. The last says how to read the rest."""
    if len(lines) <= height:
        return list(lines)
    kept = list(lines[: max(height, 0)])
    return [*kept[:-1], spread(kept[-1], [(BOLD, "? more")], width)] if kept else []


def padded(lines: Sequence[Line], height: int) -> list[Line]:
    """Exactly this many lines."""
    return [*lines, *[[] for _ in range(height)]][: max(height, 0)]


def hints(keys: Iterable[tuple[str, str]]) -> Line:
    """Keys, each with what it does."""
    return [piece for key, does in keys for piece in ((BOLD, key), (DIM, f" {does}  "))]


def _chances(chances: Sequence[tuple[str, Fraction]], width: int) -> list[Line]:
    fixed = _BAR_CELLS + len(" 100% ") + len("  ")
    label = min(widest(name for name, _ in chances), width - fixed)
    columns = max(width // (label + fixed), 1) if len(chances) > 3 else 1
    rows = ceil(len(chances) / columns)
    lines: list[Line] = [[] for _ in range(rows)]
    for place, (name, chance) in enumerate(chances):
        gap = [("", "  ")] if place >= rows else []
        number = (BOLD, f" {percent(chance):>4} ")
        lines[place % rows] += [*gap, *fit([("", name)], label), number, *bar(chance)]
    return lines


def _head(text: str, width: int) -> str:
    """As much of the start of a text as fits in this many cells."""
    for place, letter in enumerate(text):
        width -= get_cwidth(letter)
        if width < 0:
            return text[:place]
    return text
