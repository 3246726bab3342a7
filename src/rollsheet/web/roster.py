"""The roster and the bin."""

from collections.abc import Iterable

from rollsheet.campaign.roster import Broken, Member
from rollsheet.core.evaluate import NAME, evaluate
from rollsheet.core.names import fold
from rollsheet.core.words import counted
from rollsheet.editor.building import Write
from rollsheet.referee.orders import Order, fresh_seed
from rollsheet.referee.party import in_party
from rollsheet.web.http import Response
from rollsheet.web.visit import Action, Visit


def show(visit: Visit) -> Response:
    """The folder's characters, or a welcome if it has none."""
    rows = visit.workshop.roster.rows()
    everyone = [row for row in rows if isinstance(row, Member)]
    members = [member for member in everyone if _is_wanted(visit, member)]
    return visit.page(
        "roster.html",
        everyone=everyone,
        members=sorted(members, key=lambda m: (m.character.role != "pc", m.sheet.title.casefold())),
        broken=[row for row in rows if isinstance(row, Broken)],
        tags=tags_among(everyone),
        subfolders=visit.workshop.roster.subfolders(),
    )


def show_bin(visit: Visit) -> Response:
    """What was deleted, and the copies made before an unlocking or a rebuild."""
    return visit.page("bin.html", rows=visit.workshop.bin.rows())


def tags_among(members: Iterable[Member]) -> list[str]:
    """Every tag in use."""
    return sorted({tag for member in members for tag in member.character.tags}, key=fold)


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
    return visit.go(visit.home_of(visit.campaign.add(evaluate(rules, rules.blank()))))


def _roll(visit: Visit) -> Response:
    order = Order(visit.campaign.table.for_new(visit.game().id), {"role": "pc"})
    return visit.go(visit.home_of(visit.campaign.add(order.character(fresh_seed()))))


def _duplicate(visit: Visit) -> None:
    for who in visit.ticked():
        visit.say(f"Copied to {visit.campaign.add_copy(visit.open(who)).name}.")


def _rename(visit: Visit) -> None:
    opened = visit.open(visit.text("file"))
    named = visit.workshop.editor.do(opened, Write(NAME, visit.text("text"))).after
    visit.say(f"{named.sheet.title} is in {visit.campaign.retitle(named).path.name}.")


def _delete(visit: Visit) -> None:
    binned = [visit.campaign.delete(path) for path in list(map(visit.path, visit.ticked()))]
    visit.say(f"Moved {counted(len(binned), 'file')} to the bin.")


def _restore(visit: Visit) -> None:
    for path in [visit.path(name, binned=True) for name in visit.ticked()]:
        visit.say(f"Restored {visit.campaign.restore(path).name} to the roster.")


ACTIONS: dict[str, Action] = {
    "new": _new,
    "roll": _roll,
    "duplicate": _duplicate,
    "rename": _rename,
    "delete": _delete,
}
BIN_ACTIONS: dict[str, Action] = {"restore": _restore}
