"""A command: one change that a player or referee asks for, with its values as they were typed."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from rollsheet.campaign.opening import Opened
from rollsheet.core.character import Character, digest


def mark(target: object) -> str:
    """A short fingerprint of something that a front end shows.

    The front end sends it back as a command's `seen`. If the thing has another fingerprint by then,
    the user was looking at a stale page.
    """
    return digest(target)


class Result(NamedTuple):
    """The character after a command, and what to tell the user of it."""

    character: Character | Opened
    notice: str = ""


@dataclass(frozen=True, kw_only=True)
class Command(ABC):
    """The base of every change to a character.

    `seen` is the `mark` of the command's `target` as the user saw it. The editor refuses the
    command if the target has changed since. With no `seen`, it makes no such check.

    A command that is sent twice is caught elsewhere, by its request's id: see `requests.py`.
    """

    seen: str = ""

    keeps_a_copy: ClassVar[bool] = False
    """Whether a copy of the old file is put in the bin before the change is saved."""
    can_be_undone: ClassVar[bool] = True

    def target(self, opened: Opened) -> object:
        """The present state of what the command would change, as plain data for `mark`."""
        return None

    @abstractmethod
    def run(self, opened: Opened) -> Result:
        """Works out the change, or raises `BadInput`. It writes nothing."""
