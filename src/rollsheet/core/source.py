"""The lines that a character was read from, with what was understood marked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS_APART = 20


class Mark(NamedTuple):
    """`text[start:end]` of a line was understood as `meaning`, such as "Age" or "Skill: Pilot"."""

    start: int
    end: int
    meaning: str


class SourceLine(NamedTuple):
    """A line as it was typed, counted from 1. Its marks are in order, and do not overlap."""

    number: int
    text: str
    marks: Sequence[Mark] = ()


def marked(number: int, text: str, understood: Iterable[tuple[str, str]]) -> SourceLine:
    """The line, with a mark for each piece of it that is given with its meaning.

    A piece is found by its words, since the line may have emphasis or table bars between them.
    """
    spans = [word.span() for word in _WORD.finditer(text)]
    unmarked = [text[start:end] for start, end in spans]
    marks = []
    for typed, meaning in understood:
        for first, count in _places(_WORD.findall(typed), unmarked):
            unmarked[first : first + count] = [""] * count
            start, end = spans[first][0], spans[first + count - 1][1]
            while text[end : end + 1] == ")" and _has_an_open_bracket(text[start:end]):
                end += 1
            marks.append(Mark(start, end, meaning))
    return SourceLine(number, text, sorted(marks))


def _has_an_open_bracket(text: str) -> bool:
    return text.count("(") > text.count(")")


def _places(wanted: list[str], words: list[str]) -> Iterator[tuple[int, int]]:
    """Finds the wanted words, as a start and a count: all in a row, or failing that one by one."""
    if not wanted:
        return
    for first, word in enumerate(words):
        if word == wanted[0] and words[first : first + len(wanted)] == wanted:
            yield first, len(wanted)
            return
    for word in wanted[:_MOST_WORDS_APART]:
        if word in words:
            yield words.index(word), 1
