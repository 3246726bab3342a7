"""Bar charts in a terminal."""

import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from rollsheet.core.odds import percent
from rollsheet.formats.text import Page

_EIGHTHS = " ▏▎▍▌▋▊▉█"

fine_percent = partial(percent, places=1)


def bar_chart(
    page: Page,
    labels: Sequence[str],
    series: Sequence[Sequence[Fraction | float]],
    titles: Sequence[str] = (),
    *,
    shown: Callable[[float], str] = fine_percent,
    longest: float = 0,
) -> list[str]:
    """A row for each label, with a bar and a percentage for each series, all to one scale.

    A full-width bar stands for `longest`, or by default for the largest share.
    """
    longest = longest or max((float(each) for shares in series for each in shares), default=0) or 1
    margin = max(map(len, labels), default=0)
    room = max(min(40, (page.width - margin - 4) // len(series) - 9), 5)
    heads = " " * (margin + 4) + "".join(f"{title:{room + 9}}" for title in titles)
    lines = [page.styled(heads.rstrip(), "dim")] if titles else []
    for label, *shares in zip(labels, *series, strict=True):
        cells = [f"{shown(s):>6} {_bar(float(s) / longest * room):{room}}" for s in shares]
        lines.append(page.styled(f"  {label:>{margin}}  {'  '.join(cells)}".rstrip()))
    return lines


def _bar(length: float) -> str:
    if sys.stdout.isatty() and not sys.stdout.encoding.lower().startswith("utf"):
        return "#" * round(length)
    whole, eighths = divmod(round(length * 8), 8)
    return (_EIGHTHS[-1] * whole + _EIGHTHS[eighths]).rstrip()
