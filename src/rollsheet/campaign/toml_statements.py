"""A TOML document cut into statements, which join up again to exactly the same text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import tomli

from rollsheet.campaign.toml_files import STRING, STRING_OR_COMMENT

KeyPath = tuple[str, ...]

_GAP = re.compile(r"(?:\s++|#[^\n]*+)*+")
_KEY = r"""(?:[^"'=\[\]\n]++|"(?:[^"\\]++|\\.)*+"|'[^']*+')++"""
_START = re.compile(rf"\[\[?(?P<heading>{_KEY})\]\]?|(?P<key>{_KEY})=[ \t]*")
_TOKEN = re.compile(rf"{STRING_OR_COMMENT.pattern}|[\[\]{{}}\n]", re.DOTALL)
_UP_TO_A_COMMENT = re.compile(rf"""(?:[^"'#]++|{STRING})*+(#[^\n]*+)""", re.DOTALL)
_REST_OF_LINE = re.compile(r"[^\n]*+\n(?:(?:[ \t]*+#[^\n]*+\n)++(?=\n|\Z))?")
"""With any comment lines that touch this line and not the next, since they are about this one."""
_SIMPLE_LINES = re.compile(r'[^\n]*+\n(?:[\w-]++ = (?:"[^"\n]*+"|[\w-]++)\n(?![ \t]*+#))*+')


@dataclass(slots=True)
class Statement:
    """A heading, or a key with its value. Its parts, joined, are its text."""

    path: KeyPath
    heading: KeyPath
    """The heading that it stands under, or its own."""
    gap: str
    """The blank lines and comments above it."""
    start: str
    """The heading in its brackets, or the key with its equals sign."""
    value: str
    """Empty for a heading."""
    end: str
    """The rest of its line."""
    added_lines: str = ""
    added_tables: str = ""
    last: "Statement | None" = None
    """The last statement under its heading."""

    def __str__(self) -> str:
        return self.gap + self.start + self.value + self.end + self.added_lines + self.added_tables

    def set_value(self, text: str) -> None:
        """Gives it another value. Comments from inside the old one go above it."""
        self.gap += as_lines(comments_in(self.value))
        self.value = text

    def erase(self) -> None:
        """Removes all of it but its comments."""
        above = self.gap if "#" in self.gap else ""
        self.replace_with(above + as_lines(comments_in(self.value + self.end)))

    def replace_with(self, text: str) -> None:
        """Puts other text where it stood."""
        self.gap = text
        self.start = self.value = self.end = ""


def split_statements(text: str, *, skim_lists: bool = False) -> tuple[list[Statement], str]:
    """The statements of a valid document that ends in a new line, and the comments after them.

    With `skim_lists`, simple lines under a `[[heading]]` are left in that heading's `end`. That is
    several times quicker for a long ledger, in which few entries change.
    """
    found: list[Statement] = []
    heading: KeyPath = ()
    place = 0
    while (gap := _GAP.match(text, place)) and (start := _START.match(text, gap.end())):
        if start["heading"]:
            path = heading = _key_path(start["heading"])
            value = ""
        else:
            path = heading + _key_path(start["key"])
            value = _value_at(text, start.end())
        value_end = start.end() + len(value)
        is_skimmed = skim_lists and start[0].startswith("[[")
        end = (_SIMPLE_LINES if is_skimmed else _REST_OF_LINE).match(text, value_end)
        if end is None:
            break
        place = end.end()
        found.append(Statement(path, heading, gap[0], start[0], value, end[0]))
    last = None
    for statement in reversed(found):
        statement.last = last = last or statement
        if not statement.value:
            last = None
    return found, text[place:]


def joined(statements: Iterable[Statement]) -> str:
    """The text of these statements."""
    return "".join(map(str, statements))


def comments_in(text: str) -> list[str]:
    """A valid document's comments, in order."""
    return list(each_comment(text))


def each_comment(text: str) -> Iterator[str]:
    """A valid document's comments, found only as they are asked for."""
    place, last_hash = 0, text.rfind("#")
    while place <= last_hash and (found := _UP_TO_A_COMMENT.match(text, place)):
        yield found[1].rstrip()
        place = found.end()


def as_lines(lines: Iterable[str]) -> str:
    """These lines as text, each with its line end."""
    return "".join(f"{line}\n" for line in lines)


@lru_cache(maxsize=4_096)
def _key_path(key: str) -> KeyPath:
    if '"' not in key and "'" not in key:
        return tuple(step.strip() for step in key.split("."))
    steps, inner = [], tomli.loads(f"{key} = 0")
    while inner:
        ((step, inner),) = inner.items()
        steps.append(step)
    return tuple(steps)


def _value_at(text: str, start: int) -> str:
    """The text of the value that starts here, which may run over several lines."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        mark = token[0][0]
        if mark in "[{":
            depth += 1
        elif mark in "]}":
            depth -= 1
        elif mark in "#\n" and not depth:
            return text[start : token.start()].rstrip()
    return text[start:]
