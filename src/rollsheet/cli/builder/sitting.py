"""One sitting with one character file: the screens in hand, saving, and undo."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.cli.builder.lines import GOOD, Line
from rollsheet.cli.builder.screen import Action, Screen
from rollsheet.core.character import Character
from rollsheet.core.errors import Conflict, Refusal
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.sheet import Sheet


class Step(NamedTuple):
    """A character as it was, with what then changed it and where that was done."""

    character: Character
    what: str
    place: str


class Command(NamedTuple):
    """What a key does on every screen."""

    shown: str
    does: str
    act: Action


class Unsaved(Exception):
    """A change that met a file which someone else has changed."""

    def __init__(self, conflict: Conflict, character: Character) -> None:
        self.conflict, self.character = conflict, character


class Sitting(ABC):
    """A change counts only once it is in the file, so what is on screen is always saved."""

    creating = False
    """Whether its places are the questions of creation, which then carry their odds."""

    def __init__(self, campaign: Campaign, opened: Opened) -> None:
        self.campaign, self.opened = campaign, opened
        self.screens: list[Screen] = []
        self.message: tuple[str, str] = ("", "")
        self.place = ""
        self.before: Sheet = opened.sheet
        """The sheet before the latest change."""
        self.over = False
        self._past: list[Step] = []
        self._future: list[Step] = []

    @abstractmethod
    def start(self) -> None:
        """Shows the first screen."""

    @abstractmethod
    def go(self, place: str) -> None:
        """Shows a place afresh, or the nearest that there now is. "" is the main menu."""

    @abstractmethod
    def back(self) -> None:
        """Steps back from a screen with none beneath it."""

    @abstractmethod
    def context(self, width: int, height: int, beside_sheet: bool) -> list[Line]:
        """What stays in view above the screen, in `height` lines if it can be."""

    def commands(self) -> Mapping[str, Command]:
        """Keys of its own that work on every screen."""
        return {}

    @property
    def now(self) -> Evaluation:
        """What edits start from."""
        return self.opened.now

    def show(self, screen: Screen) -> None:
        """Puts a screen in place of all others."""
        self.screens = [screen]

    def push(self, screen: Screen) -> None:
        """Puts a screen over the present one, until Esc."""
        self.screens.append(screen)

    def pop(self) -> None:
        """Goes back one screen."""
        if len(self.screens) > 1:
            self.screens.pop()
        else:
            self.keep_writing()
            self.back()

    def say(self, text: str, style: str = GOOD) -> None:
        """Shows a message until the next key."""
        self.message = (style, text)

    def leave(self) -> None:
        """Ends the sitting."""
        self.keep_writing()
        self.over = True

    def keep_writing(self) -> None:
        """Saves any text that is being typed."""
        for screen in self.screens:
            screen.keep()

    def save(self, character: Character, what: str) -> None:
        """Saves a change that can be undone; or raises, and changes nothing."""
        if character != (old := self.opened.character):
            self._write(character)
            self._past.append(Step(old, what, self.place))
            self._future.clear()

    def reopen(self, opened: Opened) -> None:
        """Carries on from a file that was changed as a whole, which undo cannot cross."""
        self.opened = self.campaign.open(opened.path, advise=self.creating)
        self.before = self.opened.sheet
        self._past, self._future = [], []

    def overhaul(self, change: Callable[[Opened], Opened]) -> None:
        """Makes one of the campaign's changes to the whole file."""
        self.keep_writing()
        try:
            self.reopen(change(self.opened))
        except Conflict as conflict:
            raise Unsaved(conflict, self.opened.character) from None

    def undo(self) -> None:
        """Takes back the latest change."""
        self._retrace(self._past, self._future, "undo", "Undone")

    def redo(self) -> None:
        """Makes the change that was last undone."""
        self._retrace(self._future, self._past, "redo", "Redone")

    def _retrace(self, source: list[Step], target: list[Step], verb: str, done: str) -> None:
        self.keep_writing()
        if not source:
            raise Refusal(f"there is nothing to {verb}")
        left = self.opened.character
        self._write(source[-1].character)
        step = source.pop()
        target.append(step._replace(character=left))
        self.go(step.place)
        self.say(f"{done}: {step.what}")

    def _write(self, character: Character) -> None:
        before = self.opened.sheet
        try:
            self.opened = self.campaign.save(self.opened, character, advise=self.creating)
        except Conflict as conflict:
            raise Unsaved(conflict, character) from None
        self.before = before
