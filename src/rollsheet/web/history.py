"""Undo and redo: stacks of earlier characters, for as long as the workshop runs."""

from typing import NamedTuple

from rollsheet.core.character import Character

DEPTH = 200


class History(NamedTuple):
    """The steps round one `version` of a file. They lapse if anything else changes the file.

    `typing` names the field that the last step typed in, so that a sentence is one step.
    """

    version: str
    past: tuple[Character, ...] = ()
    future: tuple[Character, ...] = ()
    typing: str = ""

    def edited(self, before: Character, typing: str = "") -> "History":
        """After a new edit."""
        past = self.past if typing and typing == self.typing else (*self.past, before)[-DEPTH:]
        return History(self.version, past, (), typing)

    def undone(self, before: Character) -> "History":
        """After going back to the last of `past`."""
        return History(self.version, self.past[:-1], (*self.future, before))

    def redone(self, before: Character) -> "History":
        """After going on to the last of `future`."""
        return History(self.version, (*self.past, before), self.future[:-1])
