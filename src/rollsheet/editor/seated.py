"""A player at the referee's table: what they are shown of a character, and what they may change.

Their pages and commands only ever have a `veiled` character, so nothing made from it can hold the
referee's notes. Those are put back as it is saved.
"""

from collections.abc import Sequence
from dataclasses import replace

from rollsheet.campaign.disk import Replacement
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.seats import Seating, Seats
from rollsheet.campaign.sending import is_notes, notes_in, without_notes
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput, Forbidden
from rollsheet.core.evaluate import REFEREE_NOTES, REFEREE_TITLE, Evaluation
from rollsheet.core.existing import is_entered
from rollsheet.core.sheet import Listing, Sheet, Stat
from rollsheet.editor import advancing, building, playing, rolls
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Change, Editor, Undo
from rollsheet.editor.portraying import SetPortrait
from rollsheet.editor.rerolling import Reroll

REFEREES_ALONE = "only the referee can do that; ask them"
_TROUBLE = "The referee has to mend the table's rules first."

ALLOWED = frozenset(
    {
        *(building.Choose, building.Roll, building.RollOn, building.SetNumber, building.Write),
        *(building.Step, building.SetRow, building.AddRow, building.Forget, building.Finish),
        *(playing.Mark, playing.SetCondition, playing.SetCounter, playing.EndRound),
        *(playing.Hurt, playing.Heal, rolls.Strike, playing.Spend, playing.Live),
        *(playing.Trade, playing.Cash, playing.Transfer, advancing.Buy, Undo),
        *(Reroll, SetPortrait),
    }
)
"""Any other command, even one derived from these, is the referee's."""


def veiled(opened: Opened) -> Opened:
    """A character as its own player knows it: just as if the referee had written no notes."""
    character, fresh = without_notes(opened.character), opened.fresh
    if fresh:
        fresh = replace(
            fresh,
            character=character,
            sheet=_veiled_sheet(fresh.sheet),
            questions=[
                replace(each, answer=None, stale="") if each.key == REFEREE_NOTES else each
                for each in fresh.questions
            ],
            texts={key: text for key, text in fresh.texts.items() if key != REFEREE_NOTES},
        )
    trouble = opened.trouble and BadInput(_TROUBLE)
    sheet = _veiled_sheet(opened.sheet)
    whole = opened if notes_in(opened.character) else None
    return replace(
        opened, character=character, sheet=sheet, fresh=fresh, trouble=trouble, whole=whole
    )


def public(sheet: Sheet) -> Sheet:
    """A sheet as the rest of the table knows it. A number's working may quote the referee."""

    def bare(stats: Sequence[Stat]) -> list[Stat]:
        return [stat._replace(working=()) for stat in stats]

    return replace(
        sheet,
        attributes=bare(sheet.attributes),
        skills=bare(sheet.skills),
        facts=bare(sheet.facts),
        budgets=[budget._replace(working=()) for budget in sheet.budgets],
        listings=[
            Listing(title, [item._replace(stats=bare(item.stats)) for item in items])
            for title, items in sheet.listings
        ],
        passages=[each for each in sheet.passages if not each.private],
        problems=(),
        approvals=(),
        waived=(),
        ledger=(),
    )


def referees_questions(now: Evaluation) -> set[str]:
    """The keys of the answers that the referee gave, and of the values that those let be entered.

    An existing character is nothing but such values. Any other choice's are keyed under its id.
    """
    game = now.rules.game
    asked = [each for each in now.questions if each.kind != "text"]
    if is_entered(game, now.character.answers):
        return {each.key for each in asked}
    given = {each.key: each.answer for each in asked if game.is_referees(each.key, each.answer)}
    return {*given, *(each.key for each in asked if each.key.split(".")[0] in given.values())}


def may_become(opened: Opened, character: Character, seating: Seating) -> bool:
    """Whether its player may change a veiled character into this one."""
    try:
        _require_a_players(opened, opened.edited(character), seating)
    except BadInput:
        return False
    return True


class SeatedEditor(Editor):
    """A player's own editor. It takes veiled characters and gives them back."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__(advise=True, on_saving=campaign.remember)
        self._seats = Seats(campaign.folder)

    def attempt(self, opened: Opened, *commands: Command) -> Change:
        seating = self._seats.read()
        for command in commands:
            if type(command) not in ALLOWED:
                raise Forbidden(REFEREES_ALONE)
            if _types_dice(command) and not seating.own_dice:
                raise Forbidden("the referee has asked for these dice to be rolled here")
        change = super().attempt(opened, *commands)
        _require_a_players(opened, change.after, seating)
        return change._replace(after=veiled(change.after))

    def save_all(
        self,
        changes: Sequence[Change],
        what: str = "",
        place: str = "",
        typing: bool = False,
        burst: str = "",
        also: Sequence[Replacement] = (),
    ) -> list[Change]:
        whole = [each._replace(after=self._unveiled(each)) for each in changes]
        saved = super().save_all(whole, what, place, typing, burst, also)
        return [each._replace(after=veiled(each.after)) for each in saved]

    def _unveiled(self, change: Change) -> Opened:
        whole, after = change.before.whole, change.after
        if whole is None or not change.does_anything:
            return after
        notes = notes_in(whole.character)
        character = replace(after.character, answers={**after.character.answers, **notes})
        return whole.edited(character, advise=True)


def _types_dice(command: Command) -> bool:
    if isinstance(command, advancing.Buy):
        return any(each.strip() for each in command.dice)
    return isinstance(command, building.Roll) and bool(command.dice.strip())


def _require_a_players(before: Opened, after: Opened, seating: Seating) -> None:
    """Looks at the result, because many commands can lead to it."""
    was, now = before.character, after.character
    if notes_in(now) or was.waivers != now.waivers:
        raise Forbidden(REFEREES_ALONE)
    if was == now:
        return
    for key in referees_questions(before.now) | referees_questions(after.now):
        if was.answers.get(key) != now.answers.get(key):
            raise Forbidden(REFEREES_ALONE)
    if not seating.rerolls and not _dice(before).items() <= _dice(after).items():
        raise Forbidden("dice stand at this table, and this would set some aside; ask the referee")


def _dice(opened: Opened) -> dict[str, object]:
    """The rolls that count, in creation and in purchases."""
    rolled = (each for each in opened.now.questions if each.kind == "roll" and not each.open)
    return {
        **{each.key: each.answer for each in rolled if each.answer},
        **{entry.id: entry.dice for entry in opened.character.ledger if entry.dice},
    }


def _veiled_sheet(sheet: Sheet) -> Sheet:
    return replace(
        sheet,
        passages=[p for p in sheet.passages if not (p.private and p.title == REFEREE_TITLE)],
        problems=[each for each in sheet.problems if not is_notes(each.where)],
    )
