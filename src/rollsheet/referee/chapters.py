"""The journal as one reader may see it, ready to draw or export: a chapter for each night."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.core.words import listed

REMINDERS = "from-last-time"


class Line(NamedTuple):
    """One thing that happened or was written. `who` did or wrote it, and `why` is the reason.

    `only_for` names its readers, and is empty if everyone may read it. A written line has its
    journal entry's `key`, and says whether this reader may edit or remove it. For the referee,
    `as_told` is the shorter text that players see instead, if there is one.
    """

    text: str
    who: str = ""
    why: str = ""
    only_for: str = ""
    picture: str = ""
    key: str = ""
    as_told: str = ""
    can_edit: bool = False
    can_remove: bool = False
    audience: str = ""
    """Who may read it, as the value of the form's field."""

    @property
    def whole(self) -> str:
        """All of it as plain text."""
        parts = [f"{self.who}:" if self.who else "", self.text]
        if self.why:
            parts.append(f"({self.why})")
        if self.only_for:
            parts.append(f"[Only for {self.only_for}]")
        return " ".join(filter(None, parts))


class Section(NamedTuple):
    """Lines of one kind. Its `id` is its key in JSON."""

    id: str
    title: str
    lines: Sequence[Line]


class Chapter(NamedTuple):
    """A night, a day before the first night, or everything since the last night.

    Only a night that was ended has a `number`. `evening` is its id in addresses and forms, and
    `there` names the characters who were present.
    """

    evening: str
    date: datetime.date
    number: int | None
    is_current: bool
    title: str = ""
    there: Sequence[str] = ()
    recap: Sequence[Line] = ()
    sections: Sequence[Section] = ()

    @property
    def label(self) -> str:
        """`Night 3`, `Tonight` or its date."""
        if self.number:
            return f"Night {self.number}"
        return "Tonight" if self.is_current else self.day

    @property
    def day(self) -> str:
        """`2 January 2027`."""
        return f"{self.date.day} {self.date:%B} {self.date.year}"

    @property
    def heading(self) -> str:
        """`Night 3: The Gate`."""
        return f"{self.label}: {self.title}" if self.title else self.label

    @property
    def byline(self) -> str:
        """When it was, and who was there."""
        parts = [] if self.label == self.day else [self.day]
        if self.there:
            parts.append(f"With {listed(self.there)}")
        return ". ".join(parts)

    @property
    def is_blank(self) -> bool:
        """Whether there is nothing to tell. Notes from last time belong to another night."""
        own = [each for each in self.sections if each.id != REMINDERS]
        return not (self.number or self.title or self.recap or own)
