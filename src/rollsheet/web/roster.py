"""The roster and the bin."""

from collections.abc import Iterable
from pathlib import Path

from starlette.responses import Response

from rollsheet.campaign.roster import Broken, Member
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import NAME, evaluate
from rollsheet.core.names import fold
from rollsheet.core.words import counted
from rollsheet.editor import changes
from rollsheet.referee.orders import Order, fresh_seed
from rollsheet.referee.party import in_party
from rollsheet.web.routing import Action, go
from rollsheet.web.templating import character_address
from rollsheet.web.visit import Visit


def show(visit: Visit) -> Response:
    """The folder's characters, or a welcome if it has none."""
    rows = visit.shop.roster.rows()
    everyone = [row for row in rows if isinstance(row, Member)]
    members = [member for member in everyone if _is_wanted(visit, member)]
    return visit.page(
        "roster.html",
        everyone=everyone,
        members=sorted(members, key=lambda m: (m.character.role != "pc", m.sheet.title.casefold())),
        broken=[row for row in rows if isinstance(row, Broken)],
        tags=tags_among(everyone),
    )


def show_bin(visit: Visit) -> Response:
    """What was deleted, and the copies made before an unlocking or a rebuild."""
    return visit.page("bin.html", rows=visit.shop.bin.rows())


def tags_among(members: Iterable[Member]) -> list[str]:
    """Every tag in use."""
    return sorted({tag for member in members for tag in member.character.tags}, key=fold)


def ticked(visit: Visit, *, binned: bool = False) -> list[Path]:
    """The files that a form names; there is at least one."""
    names = dict.fromkeys(visit.fields.getlist("file"))
    if not names:
        raise BadInput("tick at least one character first")
    return [visit.path(name, binned=binned) for name in names]


def _is_wanted(visit: Visit, member: Member) -> bool:
    character, sheet, tag = member.character, member.sheet, visit.text("tag")
    about = [sheet.title, sheet.summary, character.player, sheet.game_title, *character.tags]
    return (
        visit.text("role") in ("", character.role)
        and visit.text("state") in ("", sheet.state)
        and (not tag or in_party(character, tag))
        and all(any(fold(word) in fold(text) for text in about) for word in visit.text("q").split())
    )


def _new(visit: Visit) -> Response:
    rules = visit.campaign.table.for_new(visit.game().id)
    return go(visit, character_address(visit.campaign.add(evaluate(rules, rules.blank()))))


def _roll(visit: Visit) -> Response:
    order = Order(visit.campaign.table.for_new(visit.game().id), {"role": "pc"})
    return go(visit, character_address(visit.campaign.add(order.character(fresh_seed()))))


def _duplicate(visit: Visit) -> None:
    for path in ticked(visit):
        visit.say(f"Copied to {visit.campaign.add_copy(visit.campaign.open(path)).name}.")


def _rename(visit: Visit) -> None:
    opened = visit.open(visit.text("file"))
    named = visit.campaign.save(opened, changes.answer(opened.now, NAME, visit.text("text")))
    visit.say(f"{named.sheet.title} is in {visit.campaign.retitle(named).path.name}.")


def _delete(visit: Visit) -> None:
    binned = [visit.campaign.delete(path) for path in ticked(visit)]
    visit.say(f"Moved {counted(len(binned), 'file')} to the bin.")


def _restore(visit: Visit) -> None:
    for path in ticked(visit, binned=True):
        visit.say(f"Restored {visit.campaign.restore(path).name} to the roster.")


ACTIONS: dict[str, Action] = {
    "new": _new,
    "roll": _roll,
    "duplicate": _duplicate,
    "rename": _rename,
    "delete": _delete,
}
BIN_ACTIONS: dict[str, Action] = {"restore": _restore}
