"""Which of a character's answers a visitor may change in the builder."""

from collections.abc import Sequence
from functools import cached_property

from rollsheet.campaign.opening import Opened
from rollsheet.core.existing import is_entered
from rollsheet.core.questions import Question, Row
from rollsheet.editor import changes
from rollsheet.editor.editor import Step
from rollsheet.editor.seated import referees_questions, step_upsets_dice
from rollsheet.editor.standing_dice import keys_before_dice
from rollsheet.web.row_forms import ClosedByDice
from rollsheet.web.visit import Visit

_NOT_CLOSED = ClosedByDice(lowering=False, raising=False, typing=False)


class Permissions:
    """Says which controls to disable. It only mirrors the editor, which refuses the change itself.

    Dice "stand" at a table whose players may not reroll. A player then cannot change an earlier
    answer in a way that would change what a later roll means.
    """

    def __init__(self, visit: Visit, opened: Opened) -> None:
        self._visit, self._opened = visit, opened
        self.entered_by_referee = False
        """Whether a player is looking at an existing character, whose values the referee typed."""
        if opened.fresh and not visit.referee:
            self.entered_by_referee = is_entered(opened.now.rules.game, opened.character.answers)
        self.only_text = (
            opened.character.locked
            or bool(opened.changes)
            or not opened.fresh
            or self.entered_by_referee
        )
        """Whether nothing but text can be changed."""

    def is_fixed(self, question: Question) -> bool:
        """Whether this visitor cannot change the answer to a question that is not for text."""
        if question.kind == "roll" and not question.open and not self._visit.may("rerolls"):
            return True
        if question.kind == "number" and question.key in self._keys_before_standing_dice:
            return True
        return self.only_text or question.key in self._referees_keys

    def referees_choices(self, question: Question) -> list[str]:
        """The ids of the choices that a player is not offered, as only the referee takes them."""
        if self._visit.referee:
            return []
        game = self._opened.now.rules.game
        return [each.id for each in question.choices if game.is_referees(question.key, each.id)]

    def choices_closed_by_dice(self, question: Question) -> list[str]:
        """The ids of the choices that would change the meaning of dice that stand."""
        if self.is_fixed(question) or question.key not in self._keys_before_standing_dice:
            return []
        closed, not_offered = [], self.referees_choices(question)
        for each in question.choices:
            if not each.barred and each.id not in not_offered:
                chosen = changes.answer(self._opened.now, question.key, each.id).character
                if not self._visit.may_make(self._opened, chosen):
                    closed.append(each.id)
        return closed

    def row_closed_by_dice(self, question: Question, row: Row) -> ClosedByDice:
        """Which of a row's controls would change the meaning of dice that stand.

        A typed number could be any number of steps away, so any later roll closes the box.
        """
        if question.key not in self._keys_before_standing_dice or self.is_fixed(question):
            return _NOT_CLOSED
        return ClosedByDice(
            lowering=step_upsets_dice(self._opened.now, question, row, -1),
            raising=step_upsets_dice(self._opened.now, question, row, 1),
            typing=True,
        )

    def can_go_to_last(self, steps: Sequence[Step]) -> bool:
        """Whether Undo or Redo can take the last of these steps of the history."""
        return bool(steps) and self._visit.may_make(self._opened, steps[-1].character)

    @cached_property
    def _keys_before_standing_dice(self) -> set[str]:
        return set() if self._visit.may("rerolls") else keys_before_dice(self._opened.now)

    @cached_property
    def _referees_keys(self) -> set[str]:
        return set() if self._visit.referee else referees_questions(self._opened.now)
