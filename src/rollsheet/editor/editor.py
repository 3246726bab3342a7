"""The editor: it carries out commands, refuses stale ones, saves, and can undo."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rollsheet.campaign.all_or_none import Replacement
from rollsheet.campaign.folder import Campaign, save_all
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.portraits import portrait_of
from rollsheet.campaign.unused_portraits import delete_unused_portraits
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput, Conflict, Repeated
from rollsheet.core.figures import differences
from rollsheet.editor.building import Describe, Write
from rollsheet.editor.command import Command, Result, mark

STALE = (
    "was changed by someone else, in another tab or on disk since you saw it, so your last change "
    "was not saved and nothing was overwritten"
)
UNDO_STEPS = 200


class Change(NamedTuple):
    """What some commands do to one character. Until it is saved, nothing is written."""

    before: Opened
    after: Opened
    commands: Sequence[Command] = ()
    notices: Sequence[str] = ()

    @property
    def does_anything(self) -> bool:
        """Whether the character differs afterwards, or a change of rules has been accepted."""
        before, after = self.before, self.after
        return before.character != after.character or len(before.changes) != len(after.changes)


class Step(NamedTuple):
    """One step of Undo: the character as it was before a change.

    `what` names the change, as in "Undo: purchase", and `place` is the page where it was made.
    """

    character: Character
    what: str = ""
    place: str = ""
    picture: bytes = b""
    """The old portrait's bytes, if the change removed it. Undo needs them, as its file is gone."""


@dataclass
class History:
    """Undo history, valid for one `version` of the file. It lapses if anything else changes it.

    Text is saved while it is typed, but a whole sentence should be one step. So `typing` names the
    box and the burst of typing that made the last step, and more of that burst joins the step.
    """

    version: str
    past: list[Step] = field(default_factory=list)
    future: list[Step] = field(default_factory=list)
    typing: str = ""


@dataclass(frozen=True)
class Undo(Command):
    """Goes back one step, or with `redo` forward again. With no such step, it does nothing."""

    redo: bool = False

    def target(self, opened: Opened) -> object:
        return opened.version

    def run(self, opened: Opened) -> Result:
        return Result(opened)


class Editor:
    """Works out commands with `attempt`, writes them with `save`, and keeps the Undo history.

    With `advise`, the characters that it returns have odds and advice on their questions.
    `on_saving` is called with each character that it saves.
    """

    def __init__(
        self, *, advise: bool = False, on_saving: Callable[[Opened], None] = lambda _: None
    ) -> None:
        self._advise, self._on_saving = advise, on_saving
        self._histories: dict[tuple[object, str], History] = {}

    def history(self, opened: Opened) -> History:
        """The steps that lead to the file as it is now."""
        key = opened.path.parent, opened.character.id
        if key not in self._histories or self._histories[key].version != opened.version:
            self._histories[key] = History(opened.version)
        return self._histories[key]

    def do(self, opened: Opened, *commands: Command) -> Change:
        """Carries out the commands in order and saves: all of them, or none."""
        return self.save(self.attempt(opened, *commands))

    def do_all(self, party: Sequence[Opened], *commands: Command) -> list[Change]:
        """Carries out the commands for each character and saves: for all of them, or for none."""
        return self.do_each([(opened, *commands) for opened in party])

    def do_each(
        self, commands_for_each: Sequence[tuple[Opened, *tuple[Command, ...]]]
    ) -> list[Change]:
        """Like `do_all`, but each character is followed by commands of its own."""
        return self.save_all(self.attempt_each(commands_for_each))

    def attempt_each(
        self, commands_for_each: Sequence[tuple[Opened, *tuple[Command, ...]]]
    ) -> list[Change]:
        """What each character's commands would do, or `BadInput` that names its file."""
        changes = []
        for opened, *commands in commands_for_each:
            try:
                changes.append(self.attempt(opened, *commands))
            except BadInput as error:
                if error.place == str(opened.path):
                    raise
                raise error.at(opened.path) from None
        return changes

    def attempt(self, opened: Opened, *commands: Command) -> Change:
        """What the commands would do, or `BadInput`. Nothing is saved.

        A stale command raises `Conflict`, unless it would change nothing: then it is skipped.
        """
        history, after = self.history(opened), opened
        carried_out: list[Command] = []
        notices: list[str] = []
        for command in commands:
            if _is_stale(command, after):
                if _is_done_already(command, after):
                    continue
                raise Conflict(STALE, opened.sheet.title)
            if isinstance(command, Undo):
                after.require_editable()
                steps = history.future if command.redo else history.past
                result = Result(self._as_of_step(steps[-1], after) if steps else after)
            else:
                result = command.run(after)
            after = self._opened(after, result.character)
            carried_out.append(command)
            if result.notice:
                notices.append(result.notice)
        return Change(opened, after, carried_out, notices)

    def save(
        self,
        change: Change,
        what: str = "",
        place: str = "",
        typing: bool = False,
        stretch: str = "",
    ) -> Change:
        """Saves one change, and makes it a step of Undo with this `what` and `place`.

        `typing` says that the user is still typing, and `stretch` is the page's id for that burst
        of typing. Further text from the same box and stretch joins this step.
        """
        return self.save_all([change], what, place, typing, stretch)[0]

    def save_all(
        self,
        changes: Sequence[Change],
        what: str = "",
        place: str = "",
        typing: bool = False,
        stretch: str = "",
        also: Sequence[Replacement] = (),
    ) -> list[Change]:
        """Writes every file or none. A file that has changed since it was read stops them all."""
        to_save = [each for each in changes if each.commands and _is_worth_saving(each)]
        for before, after, commands, _ in to_save:
            alters = before.character != after.character or differences(before.sheet, after.sheet)
            if alters and any(command.keeps_a_copy for command in commands):
                Campaign(before.path.parent).bin_copy(before)
        written = {each.path: each for each in save_all([each.after for each in to_save], also)}
        for each_written in written.values():
            self._on_saving(each_written)
        saved = [each._replace(after=written.get(each.after.path, each.after)) for each in changes]
        for change in saved:
            before, picture = change.before, b""
            if before.character.portrait not in ("", change.after.character.portrait):
                picture = portrait_of(before)
                delete_unused_portraits(before.path.parent, before.character.portrait)
            self._remember(change, Step(before.character, what, place, picture), typing, stretch)
        return saved

    def _as_of_step(self, step: Step, now: Opened) -> Opened:
        return replace(self._opened(now, step.character), picture=step.picture)

    def _opened(self, before: Opened, after: Character | Opened) -> Opened:
        if isinstance(after, Character):
            return before.edited(after, advise=self._advise)
        return after

    def _remember(self, change: Change, step: Step, typing: bool, stretch: str) -> None:
        """Brings the Undo history up to date with a change that has been saved."""
        history = self.history(change.before)
        history.version = change.after.version
        last = change.commands[-1] if change.commands else None
        box = _text_box(last)
        burst = f"{stretch} {box}" if box else ""
        continues_last_step = bool(burst) and burst == history.typing

        if not all(command.can_be_undone for command in change.commands):
            history.past, history.future = [], []
        elif isinstance(last, Undo):
            if last.redo:
                source, target = history.future, history.past
            else:
                source, target = history.past, history.future
            if source:
                target.append(source.pop()._replace(character=step.character, picture=step.picture))
        elif change.does_anything:
            if not continues_last_step:
                history.past = [*history.past, step][-UNDO_STEPS:]
            history.future = []

        # Typing that has changed nothing yet has no step that later text could join.
        has_a_step = change.does_anything or continues_last_step
        history.typing = burst if typing and has_a_step else ""


def _text_box(command: Command | None) -> str:
    """The name of the box that sent this command, if it is one that saves as it is typed in."""
    if isinstance(command, Write):
        return f"answer {command.key}"
    return "labels" if isinstance(command, Describe) else ""


def _is_stale(command: Command, opened: Opened) -> bool:
    """Whether the command's target has changed, or gone, since the user saw it."""
    try:
        return bool(command.seen) and command.seen != mark(command.target(opened))
    except BadInput:
        return opened.fresh is not None


def _is_done_already(command: Command, opened: Opened) -> bool:
    """Whether the character is already as the command would leave it."""
    try:
        result = command.run(opened).character
    except Repeated:
        raise
    except BadInput:
        return False
    if isinstance(result, Opened):
        return not isinstance(command, Undo) and not Change(opened, result).does_anything
    return result == opened.character


def _is_worth_saving(change: Change) -> bool:
    """Whether the file should be written.

    A command that cannot be undone is saved even if the character is the same. That is how `accept`
    stores the values of a file that was written or edited by hand.
    """
    return change.does_anything or any(not each.can_be_undone for each in change.commands)
