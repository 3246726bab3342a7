"""A character's pages. Each form is one of the editor's commands, saved at once."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rollsheet.campaign.opening import Opened
from rollsheet.core import limits
from rollsheet.core.errors import Conflict
from rollsheet.core.figures import Difference, differences
from rollsheet.core.ideas import IDEA
from rollsheet.core.questions import Question
from rollsheet.editor import accepting, advancing, building, changes, starting, trading
from rollsheet.editor.command import Command, mark
from rollsheet.editor.editor import Change, Undo
from rollsheet.editor.portraying import SetPortrait
from rollsheet.editor.rerolling import Reroll
from rollsheet.editor.review import attributes, best_skills
from rollsheet.web import live, portraits, steps
from rollsheet.web.builder import Builder
from rollsheet.web.export import format_choices
from rollsheet.web.http import Response
from rollsheet.web.ideas import IdeaCards
from rollsheet.web.offers import OfferList
from rollsheet.web.visit import ONCE, Action, Visit

_MOST_ROLLS = 10


class Preview(NamedTuple):
    """What a change would do, shown before it is made. `fields` is the form that makes it."""

    fields: Mapping[str, str]
    later_effects: changes.LaterEffects | None = None
    rolled: Question | None = None
    differences: Sequence[Difference] = ()
    makes_a_draft: bool = False
    replaced: Sequence[Question] = ()
    """The player's own answers that starting from another idea would lose."""


def show(visit: Visit) -> Response:
    """One of the character's tabs, as its file is now."""
    return _page(visit, visit.open(visit.parts["who"], advise=True))


def _page(
    visit: Visit, opened: Opened, preview: Preview | None = None, go_to: str = ""
) -> Response:
    builder = Builder(visit, opened, previewing=preview is not None, go_to=go_to)
    if visit.etag and visit.referee:
        # The page shows the file as it has just been saved, so the next poll need not draw it.
        visit.etag = live.of_character(visit, opened.data)
    is_on_idea = builder.steps is not None and builder.steps.shown_id == steps.IDEA
    page = visit.page(
        f"character/{builder.tab}.html",
        b=builder,
        preview=preview,
        offers=OfferList(visit, opened.now) if builder.tab == "advance" else None,
        cards=IdeaCards(builder) if is_on_idea else None,
        attributes=attributes,
        best_skills=best_skills,
        formats=format_choices([opened.character.game]) if builder.tab == "export" else None,
    )
    return replace(page, is_preview=preview is not None)


def _act(visit: Visit) -> Response:
    opened, editor = visit.open(visit.parts["who"]), visit.workshop.editor
    command = _command(visit)
    if _is_next_with_no_idea(visit, opened):
        return _show_step(visit, opened, steps.FIRST)
    if isinstance(command, accepting.Rebuild) and not visit.text("confirmed"):
        return _page(
            visit, visit.open(visit.parts["who"], advise=True), _preview_of_rebuild(visit, opened)
        )
    change = editor.attempt(opened, command)
    if not visit.text("confirmed") and (preview := _preview_of_losses(visit, command, change)):
        return _page(visit, visit.open(visit.parts["who"], advise=True), preview)
    saved = editor.save(
        change, typing=bool(visit.text("typing")), stretch=visit.text("stretch")
    ).after
    visit.say(*change.notices)
    if not visit.text("typing"):
        # The change is saved, so it must not be made again if the file is only slow to be named.
        with suppress(Conflict):
            saved = visit.campaign.name_if_unnamed(saved, _earlier_names(visit, saved))
    return _show_step(visit, saved, _step_after(visit, command, saved))


def _show_step(visit: Visit, opened: Opened, go_to: str) -> Response:
    if visit.request.in_place:
        advised = opened if opened.advised else visit.opened(opened.path, advise=True)
        return _page(visit, advised, go_to=go_to)
    builder = Builder(visit, opened, go_to=go_to)
    return visit.go(f"{builder.address}#{builder.focus}")


def _is_next_with_no_idea(visit: Visit, opened: Opened) -> bool:
    """Whether Next was pressed on the idea's step with no new idea typed to start from."""
    idea = opened.character.answers.get(IDEA, "")
    return bool(visit.text("onward")) and visit.text("idea") in ("", idea)


def _earlier_names(visit: Visit, opened: Opened) -> set[str]:
    """The names that a character has had since it had none, if it is still being made.

    A card gives a name, and the file should not keep that once the player types their own.
    """
    names = {step.character.name for step in visit.workshop.editor.history(opened).past}
    is_being_made = "" in names and opened.character.name and not opened.character.ledger
    return names if is_being_made else set()


def _step_after(visit: Visit, command: Command, saved: Opened) -> str:
    """The id of the step that a command leads on to, or nothing to stay on the same step."""
    if visit.text("chapter") == steps.ALL:
        return ""
    if isinstance(command, starting.StartFrom):
        is_built = bool(command.idea) and not saved.now.rules.game.lifepath
        return steps.REVIEW if is_built else steps.FIRST
    if isinstance(command, building.Finish) and command.only:
        return ""
    return steps.REVIEW if isinstance(command, starting.Surprise | building.Finish) else ""


def _preview_of_losses(visit: Visit, command: Command, change: Change) -> Preview | None:
    """A preview, if the change would replace or set aside other answers."""
    if isinstance(command, starting.StartFrom | starting.Surprise):
        replaced = starting.answers_made_by_hand(change.before.now)
        return Preview(_fields(visit), replaced=replaced) if replaced else None
    if not isinstance(command, building.QuestionCommand):
        return None
    if isinstance(command, building.Write | building.RollOn | Reroll):
        return None
    if isinstance(command, building.Roll) and not visit.may("own_dice"):
        # A preview's dice come back as typed ones, which this player may not give.
        return None
    if not change.does_anything:
        return None
    effects = changes.later_effects(change.before.now, change.after.now)
    if not (effects.set_aside or effects.waiting):
        return None
    asked = change.after.now.question(command.key)
    if asked and isinstance(asked.answer, tuple):
        # The dice that were shown are the ones that count.
        return Preview({**_fields(visit), "dice": " ".join(map(str, asked.answer))}, effects, asked)
    return Preview(_fields(visit), effects)


def _preview_of_rebuild(visit: Visit, opened: Opened) -> Preview:
    rebuild = accepting.Rebuild()
    made = rebuild.outcome(opened)
    makes_a_draft = opened.is_unfinished_by(made)
    fields = _fields(visit)
    fields["seen"] = mark(rebuild.target(opened))
    fields["unfinish"] = "1" if makes_a_draft else ""
    return Preview(
        fields, differences=differences(opened.sheet, made.sheet), makes_a_draft=makes_a_draft
    )


def _fields(visit: Visit) -> dict[str, str]:
    """The form, for a preview to send again. It loses its id, or it would count as a repeat."""
    return {name: value for name, value in visit.fields.items() if name != ONCE}


def _command(visit: Visit) -> Command:
    command = _COMMANDS[visit.text("do")](visit)
    if isinstance(command, advancing.LedgerCommand):
        date = visit.text("date", command.date)
        command = replace(command, id=visit.request_id, date=date, reason=visit.text("reason"))
    return replace(command, seen=visit.text("seen"))


def _allocate(v: Visit) -> Command:
    """A row's form steps it with a button, or sets it to what was typed."""
    key, row = v.text("key"), v.fields.get("row", "")
    if "step" in v.fields:
        return building.Step(key, row, v.number("step", -limits.LEVEL, limits.LEVEL))
    return building.SetRow(key, row, v.text("value"))


def _buy(v: Visit) -> Command:
    dice = [v.text(f"dice.{place}") for place in range(_MOST_ROLLS) if f"dice.{place}" in v.fields]
    return advancing.Buy([v.text("trait")], dice, new=True, date=v.text("on"))


def _correct(v: Visit) -> Command:
    if v.word("kind", ("correct", "cancel")) == "cancel":
        return advancing.Cancel(v.text("entry"))
    return advancing.Correct(v.text("entry"), v.text("amount"))


_COMMANDS: Mapping[str, Callable[[Visit], Command]] = {
    "choose": lambda v: building.Choose(v.text("key"), v.text("choice"), v.text("reason")),
    "roll": lambda v: building.Roll(v.text("key"), v.text("dice")),
    "roll-on": lambda v: building.RollOn(v.text("key")),
    "number": lambda v: building.SetNumber(v.text("key"), v.text("value")),
    "write": lambda v: building.Write(v.text("key"), v.text("text")),
    "reroll": lambda v: Reroll(v.text("key")),
    "portrait": portraits.uploaded,
    "no-portrait": lambda _: SetPortrait(),
    "allocate": _allocate,
    "add-row": lambda v: building.AddRow(v.text("key"), v.fields.get("row", ""), v.text("own")),
    "forget": lambda v: building.Forget(v.fields.get("key", ""), v.fields.get("row", "")),
    "finish": lambda v: building.Finish(v.text("key")),
    "trim": lambda v: building.Trim(v.text("key")),
    "start": lambda v: starting.StartFrom(v.text("idea"), v.text("confirmed") != "afresh"),
    "surprise": lambda v: starting.Surprise(v.text("confirmed") != "afresh"),
    "describe": lambda v: building.Describe(v.text("role", "pc"), v.text("player"), v.text("tags")),
    "waive": lambda v: building.Waive(v.text("problem"), v.text("reason")),
    "unwaive": lambda v: building.Unwaive(v.text("problem")),
    "unlock": lambda _: building.Unlock(),
    "lock": lambda _: building.Lock(),
    "grant": lambda v: advancing.Grant(*map(v.text, ("kind", "amount", "target", "quality"))),
    "buy": _buy,
    "adjust": lambda v: advancing.Adjust(v.text("trait"), v.text("amount"), bool(v.text("new"))),
    "pay": lambda v: advancing.Pay(v.text("amount")),
    "give": lambda v: trading.Give(v.text("trait"), v.text("amount")),
    "correct": _correct,
    "take-back": lambda v: advancing.TakeBack(v.text("entry")),
    "accept": lambda v: (
        accepting.Keep() if v.text("keep") else accepting.Accept(bool(v.text("unfinish")))
    ),
    "rebuild": lambda v: accepting.Rebuild(bool(v.text("unfinish"))),
    "undo": lambda _: Undo(),
    "redo": lambda _: Undo(redo=True),
}
"""What each form asks of the editor."""

ACTIONS: dict[str, Action] = dict.fromkeys(_COMMANDS, _act)
