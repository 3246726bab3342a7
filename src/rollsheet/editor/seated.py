"""What a player at the referee's table may change.

A player's commands are given the character without its secrets, such as the referee's notes, so
that no result or error can reveal them. The secrets are put back as the character is saved.
"""

from collections.abc import Sequence
from dataclasses import replace

from rollsheet.campaign.all_or_none import Replacement
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.seats import Seating, Seats
from rollsheet.core.character import Character
from rollsheet.core.entries import SOMEONE
from rollsheet.core.errors import BadInput, Forbidden
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.existing import is_entered
from rollsheet.core.questions import Question, Row
from rollsheet.editor import advancing, building, playing, starting, trading
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Change, Editor, Step, Undo
from rollsheet.editor.for_players import for_its_player, referee_notes, with_secrets_back
from rollsheet.editor.portraying import SetPortrait
from rollsheet.editor.rerolling import Reroll
from rollsheet.editor.roll_log import RollLog
from rollsheet.editor.standing_dice import dice_stand, rolled_too_soon
from rollsheet.editor.wound_notes import note_wounds

REFEREE_ONLY = "only the referee can do that; ask them"

ALLOWED = frozenset(
    {
        *(building.Choose, building.Roll, building.RollOn, building.SetNumber, building.Write),
        *(building.Step, building.SetRow, building.AddRow, building.Forget, building.Finish),
        *(playing.NoteRoll, playing.MarkUsed, playing.Reload, playing.PutDown, playing.UseUp),
        *(playing.SetCondition, playing.SetCounter, playing.EndRound, playing.Rest),
        *(playing.Hurt, playing.Heal, playing.Strike, playing.Spend, playing.LifeEvent),
        *(trading.Gain, trading.PartWith, trading.EditItem, trading.Cash, trading.Transfer),
        *(building.Trim, starting.StartFrom, starting.Surprise),
        *(advancing.Buy, Undo, Reroll, SetPortrait),
    }
)
"""The commands that a player may send. Any other, even a subclass of these, is the referee's."""


def referees_questions(now: Evaluation) -> set[str]:
    """The keys of the questions whose answers a player may not change.

    Those are the choices that only a referee may make, and the questions that such a choice opens,
    whose keys start with its id. For a character entered by hand, it is all but the texts.
    """
    game = now.rules.game
    asked = [each for each in now.questions if each.kind != "text"]
    if is_entered(game, now.character.answers):
        return {each.key for each in asked}
    chosen = {each.key: each.answer for each in asked if game.is_referees(each.key, each.answer)}
    opened = {each.key for each in asked if each.key.partition(".")[0] in chosen.values()}
    return chosen.keys() | opened


def may_become(opened: Opened, character: Character, seating: Seating) -> bool:
    """Whether its player is allowed to change the `opened` character into this one."""
    try:
        _require_allowed_result(opened, opened.edited(character), seating)
    except BadInput:
        return False
    return True


def step_upsets_dice(now: Evaluation, question: Question, row: Row, steps: int) -> bool:
    """Whether moving a row up or down would change what some die means."""
    if not (row.can_rise if steps > 0 else row.can_fall):
        return False
    changed = now.character.with_answer(question.key, question.stepped(row.id, steps) or None)
    return not dice_stand(now, evaluate(now.rules, changed))


class SeatedEditor(Editor):
    """A player's own editor. It takes and returns characters without their secrets.

    Any change to wounds is written in the `log`, for the whole table to see.
    """

    def __init__(self, campaign: Campaign, log: RollLog | None = None) -> None:
        super().__init__(advise=True, on_saving=campaign.remember)
        self._seats, self._log = Seats(campaign.folder), log

    def attempt(self, opened: Opened, *commands: Command) -> Change:
        seating = self._seats.read()
        for command in commands:
            if type(command) not in ALLOWED:
                raise Forbidden(REFEREE_ONLY)
            if _has_typed_dice(command) and not seating.own_dice:
                raise Forbidden("the referee has asked for these dice to be rolled here")
        change = super().attempt(opened, *commands)
        _require_allowed_result(opened, change.after, seating)
        # Undo may bring back the dead: it reaches only the player's own steps, such as a mistyped
        # wound.
        is_undo = all(isinstance(each, Undo) for each in commands)
        if opened.sheet.killed and not change.after.sheet.killed and not is_undo:
            raise Forbidden("only the referee can bring back the dead")
        return change._replace(after=for_its_player(change.after))

    def save_all(
        self,
        changes: Sequence[Change],
        what: str = "",
        place: str = "",
        typing: bool = False,
        stretch: str = "",
        also: Sequence[Replacement] = (),
    ) -> list[Change]:
        whole = [each._replace(after=self._with_secrets(each)) for each in changes]
        saved = super().save_all(whole, what, place, typing, stretch, also)
        if self._log is not None:
            for change in saved:
                note_wounds(self._log, change, "by their player")
        return list(map(_for_the_player, saved))

    def _remember(self, change: Change, step: Step, typing: bool, stretch: str) -> None:
        super()._remember(_for_the_player(change), step, typing, stretch)

    def _with_secrets(self, change: Change) -> Opened:
        whole, after = change.before.whole, change.after
        if whole is None:
            return replace(after, is_for_a_player=False)
        if not change.does_anything:
            return whole
        character = with_secrets_back(after.character, whole.character)
        return replace(whole.edited(character, advise=True), picture=after.picture)


def _for_the_player(saved: Change) -> Change:
    unnamed = {entry.id for entry in saved.before.character.ledger if entry.other == SOMEONE}
    return saved._replace(after=for_its_player(saved.after, unnamed))


def _has_typed_dice(command: Command) -> bool:
    if isinstance(command, advancing.Buy):
        return any(each.strip() for each in command.dice)
    return isinstance(command, building.Roll) and bool(command.dice.strip())


def _require_allowed_result(before: Opened, after: Opened, seating: Seating) -> None:
    """Raises `Forbidden` unless a player may make this change.

    It checks the result and not the command, because many commands can lead to the same result.
    """
    was, now = before.character, after.character
    if referee_notes(now) or was.waivers != now.waivers:
        raise Forbidden(REFEREE_ONLY)
    if was == now:
        return
    for key in referees_questions(before.now) | referees_questions(after.now):
        if was.answers.get(key) != now.answers.get(key):
            raise Forbidden(REFEREE_ONLY)
    if seating.rerolls:
        return
    if not dice_stand(before.now, after.now):
        raise Forbidden("dice stand at this table, and a roll depends on this; ask the referee")
    if rolled_too_soon(before.now, after.now):
        raise Forbidden("dice stand at this table, so finish what comes before this roll first")
