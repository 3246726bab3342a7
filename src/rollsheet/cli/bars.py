"""Distributions drawn as bars."""

import sys
from collections.abc import Sequence
from fractions import Fraction

from rollsheet.formats.text import Page

_EIGHTHS = " ▏▎▍▌▋▊▉█"


def bar_chart(
    page: Page,
    labels: Sequence[str],
    series: Sequence[Sequence[Fraction | float]],
    titles: Sequence[str] = (),
) -> list[str]:
    """A row for each label, with a bar and a percentage for each series, all to one scale."""
    tallest = max((float(share) for shares in series for share in shares), default=0) or 1
    margin = max(map(len, labels), default=0)
    room = max(min(40, (page.width - margin - 4) // len(series) - 9), 5)
    lines = []
    if titles:
        lines.append(
            page.styled(
                " " * (margin + 4) + "".join(f"{t:{room + 9}}" for t in titles).rstrip(), "dim"
            )
        )
    for label, *shares in zip(labels, *series, strict=True):
        cells = [f"{fine_percent(s):>6} {_bar(float(s) / tallest * room):{room}}" for s in shares]
        lines.append(page.styled(f"  {label:>{margin}}  {'  '.join(cells)}".rstrip()))
    return lines


def fine_percent(share: Fraction | float) -> str:
    """`16.2%`. What is possible never shows as 0, nor what is uncertain as 100."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{float(share):.1%}"


def _bar(length: float) -> str:
    if sys.stdout.isatty() and not sys.stdout.encoding.lower().startswith("utf"):
        return "#" * round(length)
    whole, eighths = divmod(round(length * 8), 8)
    return (_EIGHTHS[-1] * whole + _EIGHTHS[eighths]).rstrip()
