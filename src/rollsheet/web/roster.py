"""The roster and the bin."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from rollsheet.campaign.packs import file_in
from rollsheet.campaign.roster import Broken, Member
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.evaluate import NAME, evaluate
from rollsheet.core.names import fold
from rollsheet.core.words import counted, listed
from rollsheet.editor.building import Write
from rollsheet.referee.orders import Order, fresh_seed
from rollsheet.referee.party import in_party
from rollsheet.web.http import Response, download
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
        namesakes=namesakes(everyone),
        subfolders=visit.workshop.roster.subfolders(),
    )


def show_bin(visit: Visit) -> Response:
    """What was deleted, and the copies made before a character or the rules were replaced."""
    rows, rules = visit.workshop.bin.rows(), sorted(visit.campaign.bin.glob("*.replaced"))
    return visit.page(
        "bin.html",
        is_empty=not rows and not rules,
        rows=[
            row
            for row in rows
            if _is_sought(visit, row.path.name, *(_about(row) if isinstance(row, Member) else ()))
        ],
        rules=[path for path in rules if _is_sought(visit, path.name)],
    )


def replaced_rules(visit: Visit) -> Response:
    """A pack or campaign file from the bin, under the name that it needs to count again."""
    path = file_in(visit.campaign.bin, visit.parts["name"])
    if not path.is_file():
        raise Missing("is not in the bin", path.name)
    return download(read_bytes(path), f"{path.stem}.toml", "application/toml")


def namesakes(members: Iterable[Member]) -> set[str]:
    """The titles that several have, so that only their files' names tell them apart."""
    return {title for title, times in Counter(m.sheet.title for m in members).items() if times > 1}


def tags_among(members: Iterable[Member]) -> list[str]:
    """Every tag in use."""
    return sorted({tag for member in members for tag in member.character.tags}, key=fold)


def _about(member: Member) -> list[str]:
    character, sheet = member.character, member.sheet
    return [sheet.title, sheet.summary, character.player, sheet.game_title, *character.tags]


def _is_sought(visit: Visit, *about: str) -> bool:
    return all(any(fold(word) in fold(text) for text in about) for word in visit.text("q").split())


def _is_wanted(visit: Visit, member: Member) -> bool:
    return (
        visit.text("role") in ("", member.character.role)
        and visit.text("state") in ("", member.sheet.state)
        and (not visit.text("tag") or in_party(member.character, visit.text("tag")))
        and _is_sought(visit, *_about(member))
    )


def _new(visit: Visit) -> Response:
    rules = visit.rules()
    return visit.go(visit.home_of(visit.campaign.add(evaluate(rules, rules.blank()))))


def _roll(visit: Visit) -> Response:
    order = Order(visit.rules(), {"role": "pc"})
    return visit.go(visit.home_of(visit.campaign.add(order.character(fresh_seed()))))


def _duplicate(visit: Visit) -> None:
    for who in visit.ticked():
        copy = visit.campaign.open(visit.campaign.add_copy(visit.open(who)))
        if copy.fresh and copy.sheet.name:
            named = visit.workshop.editor.do(copy, Write(NAME, f"{copy.sheet.name} (copy)")).after
            copy = visit.campaign.retitle(named)
        visit.say(f"Made {copy.sheet.title}, in {copy.path.name}.")


def _rename(visit: Visit) -> None:
    opened = visit.open(visit.text("file"))
    if not visit.text("text"):
        raise BadInput("type the new name first")
    rename = Write(NAME, visit.text("text"), seen=visit.text("seen"))
    named = visit.workshop.editor.do(opened, rename).after
    visit.say(f"{named.sheet.title} is in {visit.campaign.retitle(named).path.name}.")


def _delete(visit: Visit) -> None:
    paths = list(map(visit.path, visit.ticked()))
    for path in paths:
        visit.campaign.delete(path)
    visit.say(f"Moved {_named(paths)} to the bin.")


def _restore(visit: Visit) -> None:
    paths = [visit.path(name, binned=True) for name in visit.ticked()]
    visit.say(f"Restored {_named(list(map(visit.campaign.restore, paths)))} to the roster.")


def _named(paths: Sequence[Path]) -> str:
    return listed(path.name for path in paths) if len(paths) < 4 else counted(len(paths), "file")


ACTIONS: dict[str, Action] = {
    "new": _new,
    "roll": _roll,
    "duplicate": _duplicate,
    "rename": _rename,
    "delete": _delete,
}
BIN_ACTIONS: dict[str, Action] = {"restore": _restore}
