"""A character's pages. Each change is checked against the file's version, and saved at once."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from starlette.responses import Response

from rollsheet.campaign.opening import Opened
from rollsheet.core.character import Character
from rollsheet.core.errors import Conflict
from rollsheet.core.evaluate import evaluate
from rollsheet.core.facets import Difference, differences
from rollsheet.core.questions import Question
from rollsheet.editor import changes
from rollsheet.formats.export import formats_for
from rollsheet.web.builder import Builder
from rollsheet.web.edits import ANSWERS, EDITS, ENTRIES
from rollsheet.web.market import Market
from rollsheet.web.routing import Action, go
from rollsheet.web.visit import Visit

CHANGED_ELSEWHERE = (
    "this character was changed in another tab or on disk, so your last change was not saved "
    "and nothing was overwritten. The page now shows the newer version"
)


class Preview(NamedTuple):
    """What a change would do, to be shown before it is made. `fields` makes it after all."""

    fields: Mapping[str, str]
    undone: Sequence[Question] = ()
    differences: Sequence[Difference] = ()


Change = Callable[[Visit, Opened], Opened | Preview]


def show(visit: Visit) -> Response:
    """One of the character's tabs, as its file is now."""
    path = visit.path(visit.request.path_params["file"])
    return _page(visit, visit.campaign.open(path, advise=True))


def _page(visit: Visit, opened: Opened, preview: Preview | None = None) -> Response:
    builder = Builder(visit, opened, previewing=preview is not None)
    return visit.page(
        f"character/{builder.tab or 'build'}.html",
        b=builder,
        preview=preview,
        market=Market(visit, opened.now) if builder.tab == "advance" else None,
        formats=formats_for(opened.character.game),
    )


def _act(change: Change, visit: Visit) -> Response:
    opened = visit.open(visit.request.path_params["file"])
    if visit.text("version") != opened.version:
        raise Conflict(CHANGED_ELSEWHERE)
    result = change(visit, opened)
    if isinstance(result, Preview):
        return _page(visit, visit.campaign.open(opened.path, advise=True), result)
    if not visit.text("typing"):
        result = _named(visit, result)
    if visit.in_place:
        return _page(visit, result)
    builder = Builder(visit, result)
    return go(visit, f"{builder.address}#{builder.focus}")


def _named(visit: Visit, opened: Opened) -> Opened:
    moved = visit.campaign.name_if_unnamed(opened)
    if moved.path != opened.path:
        visit.shop.histories[moved.path] = visit.shop.history(opened)
    return moved


def _edit(visit: Visit, opened: Opened) -> Opened | Preview:
    do, key = visit.text("do"), visit.text("key")
    changed = EDITS[do](visit, opened.now)
    unconfirmed = do in ANSWERS and not visit.text("confirmed")
    if unconfirmed and (undone := changes.undone(opened.now, changed)):
        faces = changed.answers.get(key)
        # The dice that were shown are the ones that count.
        dice = {"dice": " ".join(map(str, faces))} if isinstance(faces, tuple) else {}
        return Preview({**visit.fields, **dice}, undone=undone)
    saved = visit.campaign.save(opened, changed, advise=True)
    if do in ENTRIES:
        visit.say(saved.now.sheet.ledger[-1].text)
    if do == "finish" and changed == opened.character:
        visit.say("There was nothing left to fill in.")
    return _remembered(visit, opened, saved, typing=key if do == "write" else "")


def _remembered(visit: Visit, before: Opened, after: Opened, typing: str = "") -> Opened:
    history = visit.shop.history(before)
    if after.character != before.character:
        history = history.edited(before.character, typing)
    visit.shop.histories[after.path] = history._replace(version=after.version)
    return after


def _travel(visit: Visit, opened: Opened) -> Opened:
    """Undo or redo. With nowhere to go it does nothing, so that a click too many is harmless."""
    history = visit.shop.history(opened)
    character: Character = opened.character
    if visit.text("do") == "undo" and history.past:
        character, history = history.past[-1], history.undone(character)
    elif visit.text("do") == "redo" and history.future:
        character, history = history.future[-1], history.redone(character)
    saved = visit.campaign.save(opened, character, advise=True)
    visit.shop.histories[saved.path] = history._replace(version=saved.version)
    return saved


def _unlock(visit: Visit, opened: Opened) -> Opened:
    visit.campaign.unlock(opened)
    visit.say("Creation is open again. A copy of the character as it was is in the bin.")
    return _remembered(visit, opened, visit.campaign.open(opened.path, advise=True))


def _accept(visit: Visit, opened: Opened) -> Opened:
    visit.campaign.accept(opened, keep=bool(visit.text("keep")))
    return visit.campaign.open(opened.path, advise=True)


def _rebuild(visit: Visit, opened: Opened) -> Opened | Preview:
    table = visit.campaign.table
    if not visit.text("confirmed"):
        rebuilt = table.rebuilt(opened.character)
        after = evaluate(table.for_character(rebuilt), rebuilt)
        return Preview(dict(visit.fields), differences=differences(opened.sheet, after.sheet))
    visit.campaign.rebuild(opened)
    visit.say("Rebuilt under the table's rules. A copy of the character as it was is in the bin.")
    return visit.campaign.open(opened.path, advise=True)


_CHANGES: dict[str, Change] = {
    **dict.fromkeys(EDITS, _edit),
    "undo": _travel,
    "redo": _travel,
    "unlock": _unlock,
    "accept": _accept,
    "rebuild": _rebuild,
}
ACTIONS: dict[str, Action] = {name: partial(_act, change) for name, change in _CHANGES.items()}
