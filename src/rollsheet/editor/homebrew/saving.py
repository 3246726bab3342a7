"""Saving a draft of a pack, with Undo and Redo."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rollsheet.campaign.all_or_none import Replacement, replace_all
from rollsheet.campaign.own_pack import OwnPack
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.toml_files import read_if_there
from rollsheet.core.errors import Refusal
from rollsheet.editor.homebrew.drafts import Draft

UNDO_STEPS = 50


class Step(NamedTuple):
    """One step of Undo: `what` was done, and the pack's `file` before and after."""

    what: str
    file: Replacement


@dataclass
class _History:
    past: list[Step] = field(default_factory=list)
    future: list[Step] = field(default_factory=list)


class PackEditor:
    """Saves drafts, and remembers each game's steps for as long as the workshop runs."""

    def __init__(self, *rosters: Roster) -> None:
        self._rosters = rosters
        self._histories: dict[str, _History] = {}

    def save(self, draft: Draft) -> None:
        """Writes all of a draft's files, or none if one of them has changed meanwhile."""
        if draft.does_anything:
            replace_all(draft.files)
            history = self._history(draft.pack)
            if draft.files[0].old != draft.files[0].new:
                history.past = [*history.past, Step(draft.what, draft.files[0])][-UNDO_STEPS:]
                history.future = []

    def next_step(self, pack: OwnPack, *, redo: bool = False) -> Step | None:
        """The next step of Undo or Redo. There is none if the file has changed since."""
        history = self._history(pack)
        if not (steps := history.future if redo else history.past):
            return None
        file = steps[-1].file
        expected = file.old if redo else file.new
        is_as_left = (read_if_there(file.path) or pack.blank) == (expected or pack.blank)
        return steps[-1] if is_as_left else None

    def stepping(self, pack: OwnPack, *, redo: bool = False) -> Draft:
        """The draft that undoes the last step, or with `redo` repeats it. `step` saves it."""
        if not (step := self.next_step(pack, redo=redo)):
            raise Refusal(f"there is nothing to {'redo' if redo else 'undo'}")
        path, old, new = step.file.path, step.file.old, step.file.new
        now = read_if_there(path)
        if not redo and old is None and not self._is_used_by_anyone(path.name):
            files = [Replacement(path, now, None), *pack.changes_to_switch_off()]
            return Draft.of_files(pack, step.what, files)
        # A character that uses the pack cannot be opened without its file, so a blank one is left.
        wanted = new if redo else old
        return Draft.of_data(pack, step.what, path, now, wanted or pack.blank)

    def step(self, draft: Draft, *, redo: bool = False) -> None:
        """Saves the draft that `stepping` gave."""
        replace_all(draft.files)
        history = self._history(draft.pack)
        if redo:
            history.past.append(history.future.pop())
        else:
            history.future.append(history.past.pop())

    def _history(self, pack: OwnPack) -> _History:
        return self._histories.setdefault(pack.game.id, _History())

    def _is_used_by_anyone(self, file_name: str) -> bool:
        everyone = (each for roster in self._rosters for each in roster.characters())
        return any(file_name in each.character.packs for each in everyone)
