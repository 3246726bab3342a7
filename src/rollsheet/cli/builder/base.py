"""What the builders for creation and advancement share: a stack of screens, a file and undo."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.cli.builder.lines import GOOD, Line
from rollsheet.cli.builder.screen import Action, Screen
from rollsheet.core.character import Character
from rollsheet.core.errors import Conflict, Refusal
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.sheet import Sheet
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Change, Editor, Undo


class Shortcut(NamedTuple):
    """A key that works on every screen. `shown` and `does` are its hint, as in "^Z undo"."""

    shown: str
    does: str
    act: Action


class SaveConflict(Exception):
    """A change could not be saved, because someone else had changed the file."""

    def __init__(self, conflict: Conflict, character: Character) -> None:
        self.conflict, self.character = conflict, character


class Builder(ABC):
    """Each change is saved before it is shown, so what is on screen is always in the file."""

    creating = False
    """Whether it asks the questions of creation, which are then given their odds."""

    def __init__(self, campaign: Campaign, opened: Opened) -> None:
        self.campaign, self.opened = campaign, opened
        self.screens: list[Screen] = []
        self.message: tuple[str, str] = ("", "")
        self.place = ""
        """Where the player is, such as a question's key. "" is the main menu."""
        self.before: Sheet = opened.sheet
        """The sheet before the latest change."""
        self.over = False
        self.editor = Editor(advise=self.creating)

    def start(self) -> None:
        """Shows the first screen."""
        self.go("")

    @abstractmethod
    def go(self, place: str) -> None:
        """Shows a place, or the nearest one if it no longer exists. "" is the main menu."""

    def back(self) -> None:
        """What Esc does when there is no screen beneath the present one."""
        if self.place:
            self.go("")
        else:
            self.say("Everything is saved. Ctrl-C leaves.")

    @abstractmethod
    def context(self, width: int, height: int, beside_sheet: bool) -> list[Line]:
        """The summary that is shown above every screen, in `height` lines if possible."""

    @abstractmethod
    def shortcuts(self) -> Mapping[str, Shortcut]:
        """Keys of its own that work on every screen."""

    @property
    def now(self) -> Evaluation:
        """The character's current evaluation, which edits start from."""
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
            self.save_typed_text()
            self.back()

    def say(self, text: str, style: str = GOOD) -> None:
        """Shows a message until the next key."""
        self.message = (style, text)

    def leave(self) -> None:
        """Ends the builder."""
        self.save_typed_text()
        self.over = True

    def save_typed_text(self) -> None:
        """Saves any text that is being typed."""
        for screen in self.screens:
            screen.keep()

    def do(self, change: Command | Change, what: str = "") -> str:
        """Saves a change and returns its notices; or raises, and changes nothing.

        `what` names the change for Undo.
        """
        if not isinstance(change, Change):
            change = self.editor.attempt(self.opened, change)
        try:
            saved = self.editor.save(change, what, self.place).after
        except Conflict as conflict:
            raise SaveConflict(conflict, change.after.character) from None
        if change.does_anything:
            self.before = self.opened.sheet
        if self.creating and not saved.advised:
            saved = self.campaign.open(saved.path, advise=True)
        self.opened = saved
        return " ".join(change.notices)

    def reopen(self, opened: Opened) -> None:
        """Carries on from a file as it is now on the disk."""
        self.opened = self.campaign.open(opened.path, advise=self.creating)
        self.before = self.opened.sheet

    def undo(self, redo: bool = False) -> None:
        """Takes back the latest change, or makes the one that was last undone."""
        self.save_typed_text()
        history = self.editor.history(self.opened)
        if not (steps := history.future if redo else history.past):
            raise Refusal(f"there is nothing to {'redo' if redo else 'undo'}")
        step = steps[-1]
        self.do(Undo(redo))
        self.go(step.place)
        self.say(f"{'Redone' if redo else 'Undone'}: {step.what}")
