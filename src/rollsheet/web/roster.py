"""The roster, with its folders, and the bin."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from rollsheet.campaign.packs import file_in
from rollsheet.campaign.roster import Broken, Member, RosterRow
from rollsheet.campaign.sharing import name_to_restore
from rollsheet.campaign.standing import has_tag, out_of_play
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.core.character import NAME
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.game import AnyRules
from rollsheet.core.names import fold
from rollsheet.core.words import counted, listed
from rollsheet.editor.building import Write
from rollsheet.referee.orders import Order, fresh_seed
from rollsheet.referee.search import Search, about, searchable
from rollsheet.web.http import Response, download
from rollsheet.web.paging import paged
from rollsheet.web.settings import choose_games
from rollsheet.web.visit import Action, Visit

ROWS = 100
MOST_TO_CHOOSE_FROM = 100
_FILTERS = ("q", "role", "tag", "state")
_SORTS: Mapping[str, Callable[[RosterRow], str | int]] = {
    "role": lambda member: member.character.role != "pc",
    "name": lambda _: 0,
    "game": lambda member: " ".join((member.character.game, *member.character.packs)),
    "changed": lambda member: -member.changed,
}
"""What comes before the name, in each order."""


def show(visit: Visit) -> Response:
    """One folder's characters, or with a filter all beneath it. With none at all, a welcome."""
    roster, here = visit.workshop.roster, visit.campaign.folder
    with visit.refusals():
        here = visit.campaign.subfolder(visit.text("in"))
    rows = roster.files()
    everyone = [row for row in rows if isinstance(row, RosterRow)]
    folders, filtered = roster.folders(), any(map(visit.text, _FILTERS))
    in_view = {f for f in folders if f.is_relative_to(here)} if filtered else {here}
    members = [m for m in everyone if m.folder in in_view and _is_wanted(visit, m)]
    unreadable = None
    left_out: list[str] = []
    try:
        if visit.text("q") or visit.text("state"):
            members, left_out = _found(visit, members)
    except BadInput as error:
        members, unreadable = [], error
    first = _SORTS[visit.word("sort", _SORTS)]
    members.sort(key=lambda member: (first(member), searchable(member.character.title)))
    broken = [row for row in rows if isinstance(row, Broken) and row.path.parent in in_view]
    held = Counter(member.folder for member in everyone)
    page = paged(visit, list[RosterRow | Broken]([*broken, *members]), ROWS)
    return visit.page(
        "roster.html",
        is_empty=not rows and len(folders) == 1,
        asks_for_games=not visit.campaign.table.file.exists(),
        everyone=everyone,
        page=page._replace(rows=roster.with_sheets(page.rows)),
        filtered=filtered,
        is_narrowed=any(map(visit.text, ("role", "tag", "state", "sort"))),
        unreadable=unreadable,
        left_out=left_out,
        tags=tags_among(everyone),
        namesakes=namesakes(members),
        on_show=here,
        folders=folders,
        above=[each for each in folders if here.is_relative_to(each)],
        inside={
            folder: sum(count for each, count in held.items() if each.is_relative_to(folder))
            for folder in folders[1:]
            if folder.parent == here
        },
        apart=[each for each in roster.subfolders() if each.parent == here],
        day=lambda member: datetime.datetime.fromtimestamp(member.changed / 1e9),
    )


def show_bin(visit: Visit) -> Response:
    """What was deleted, and the copies made before a character or the rules were replaced."""
    rows, rules = visit.workshop.bin.rows(), sorted(visit.campaign.bin.glob("*.replaced"))
    search = Search(visit.text("q"))
    found = [
        row
        for row in rows
        if search.has_words([row.path.name, *(_about(row) if isinstance(row, Member) else ())])
    ]
    return visit.page(
        "bin.html",
        is_empty=not rows and not rules,
        page=paged(visit, found, ROWS),
        rules={path: name_to_restore(path) for path in rules if search.has_words([path.name])},
    )


def replaced_rules(visit: Visit) -> Response:
    """A pack or campaign file from the bin, under the name that it needs to count again."""
    path = file_in(visit.campaign.bin, visit.parts["name"])
    if not path.is_file():
        raise Missing("is not in the bin", path.name)
    return download(read_bytes(path), name_to_restore(path), "application/toml")


def namesakes(members: Iterable[RosterRow]) -> set[str]:
    """The titles that several have, so that only their files' names tell them apart."""
    titles = Counter(member.character.title for member in members)
    return {title for title, times in titles.items() if times > 1}


def tags_among(members: Iterable[RosterRow]) -> list[str]:
    """Every tag in use."""
    return sorted({tag for member in members for tag in member.character.tags}, key=fold)


def having(members: Iterable[Member], typed: str) -> list[Member]:
    """The members in whom a search finds each of these words."""
    search = Search(typed)
    return [member for member in members if not typed or search.has_words(_about(member))]


def _about(member: Member) -> list[str]:
    return about(member.sheet, member.character)


def _found(visit: Visit, files: Sequence[RosterRow]) -> tuple[list[RosterRow], list[str]]:
    """Those in the state asked for who fit the search; and, in words, whom it could not judge."""

    def made_under(member: Member) -> object:
        character = member.character
        return character.game, character.packs, *character.options.items()

    members = [row for row in visit.workshop.roster.with_sheets(files) if isinstance(row, Member)]
    tables: dict[object, AnyRules] = {}
    for key, member in {made_under(member): member for member in members}.items():
        with suppress(BadInput):
            tables[key] = visit.campaign.table.for_character(member.character)
    search = Search(visit.text("q"), tables.values())
    found: list[RosterRow] = []
    unjudged: Counter[str] = Counter()
    for member in members:
        sheet, rules = member.sheet, tables.get(made_under(member))
        if visit.text("state") not in ("", sheet.state):
            continue
        if search.finds(sheet, member.character, rules):
            found.append(member)
        elif rules and (reason := search.cannot_judge(sheet, member.character, rules)):
            unjudged[f"{sheet.game_title}, which {reason}"] += 1
    return found, [f"{counted(number, 'character')} of {why}" for why, number in unjudged.items()]


def _is_wanted(visit: Visit, filed: RosterRow) -> bool:
    role, tag, character = visit.text("role"), visit.text("tag"), filed.character
    if tag and not has_tag(character, tag):
        return False
    if not role:
        return True
    # Only its sheet tells whether wounds are fatal, and working that out for everyone is slow.
    wounded = visit.workshop.roster.with_sheets([filed] if character.play.wounds else [])
    sheet = next((each.sheet for each in wounded if isinstance(each, Member)), None)
    return role == ("retired" if out_of_play(character, sheet) else character.role)


def _added(visit: Visit, made: Evaluation) -> Response:
    folder = visit.campaign.subfolder(visit.text("in"))
    (path,) = visit.campaign.add_together([made], into=folder)
    return visit.go(visit.home_of(path))


def _new(visit: Visit) -> Response:
    rules = visit.rules()
    return _added(visit, evaluate(rules, rules.blank()))


def _roll(visit: Visit) -> Response:
    return _added(visit, Order(visit.rules(), {"role": "pc"}).character(fresh_seed()))


def _duplicate(visit: Visit) -> None:
    originals, copies = list(map(visit.open, visit.ticked())), []
    for original in originals:
        copy = visit.campaign.duplicate_of(original)
        if copy.fresh and copy.sheet.name:
            rename = Write(NAME, f"{copy.sheet.name} (copy)")
            copy = visit.workshop.editor.attempt(copy, rename).after.written()
        copies.append(copy)
    paths = visit.campaign.add_duplicates(copies)
    for original, copy, path in zip(originals, copies, paths, strict=True):
        visit.say(f"Made {copy.sheet.title}, in {path.name}.")
        if original.character.player:
            visit.say("A duplicate has no player until you give it one.")


def _rename(visit: Visit) -> None:
    opened = visit.open(visit.text("file"))
    if not visit.text("text"):
        raise BadInput("type the new name first")
    rename = Write(NAME, visit.text("text"), seen=visit.text("seen"))
    named = visit.workshop.editor.do(opened, rename).after
    visit.say(
        f"{named.sheet.title} is in {visit.campaign.rename_after_character(named).path.name}."
    )


def _make_folder(visit: Visit) -> None:
    parent = visit.campaign.subfolder(visit.text("in"))
    made = visit.campaign.make_folder(parent, visit.text("folder"))
    visit.say(f"Made the folder {made.name}. Tick characters to move them there.")


def _move(visit: Visit) -> None:
    folder = visit.campaign.subfolder(visit.text("to"))
    paths = list(dict.fromkeys(map(visit.path, visit.ticked())))
    moved = visit.campaign.move_all(paths, folder)
    visit.say(f"Moved {_named(moved)} to {visit.place(folder) or 'the top of the roster'}.")


def _delete(visit: Visit) -> None:
    paths = list(dict.fromkeys(map(visit.path, visit.ticked())))
    visit.campaign.delete_all(paths)
    visit.say(f"Moved {_named(paths)} to the bin.")


def _restore(visit: Visit) -> None:
    paths = [visit.path(name, binned=True) for name in visit.ticked()]
    visit.say(f"Restored {_named(visit.campaign.restore_all(paths))} to the roster.")


def _named(paths: Sequence[Path]) -> str:
    return listed(path.name for path in paths) if len(paths) < 4 else counted(len(paths), "file")


ACTIONS: dict[str, Action] = {
    "games": choose_games,
    "new": _new,
    "roll": _roll,
    "duplicate": _duplicate,
    "rename": _rename,
    "make-folder": _make_folder,
    "move": _move,
    "delete": _delete,
}
BIN_ACTIONS: dict[str, Action] = {"restore": _restore}
