"""The roster, with its folders."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.roster import Broken, Member, RosterRow
from rollsheet.campaign.standing import has_tag, out_of_play
from rollsheet.campaign.table_rules import rules_key
from rollsheet.core.character import NAME
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.game import AnyRules
from rollsheet.core.names import fold
from rollsheet.core.words import counted, listed
from rollsheet.editor.building import Write
from rollsheet.referee.orders import Order, fresh_seed
from rollsheet.referee.search import Search, about, searchable
from rollsheet.web.http import Response
from rollsheet.web.paging import paged
from rollsheet.web.settings import choose_games
from rollsheet.web.templating import token
from rollsheet.web.visit import Action, Visit

ROWS = 100
MOST_TO_CHOOSE_FROM = 100
_FILTERS = ("q", "role", "tag", "state")
_ROLES = {"pc": "PC", "npc": "NPC", "retired": "Retired"}
_MOST_FILES_NAMED = 3
_SORTS: Mapping[str, Callable[[RosterRow], str | int]] = {
    "role": lambda member: member.character.role != "pc",
    "name": lambda _: 0,
    "game": lambda member: " ".join((member.character.game, *member.character.packs)),
    "changed": lambda member: -member.changed,
}
"""The first key of each way to sort. The name is always the second."""


class RosterLine(NamedTuple):
    """One character's line."""

    member: Member
    file: str
    """What a form sends to name it."""
    home: str
    about: str
    role: str
    """Its role, and its player if it has one."""


class Found(NamedTuple):
    """The characters who pass the filters and the search."""

    members: Sequence[RosterRow]
    left_out: Sequence[str] = ()
    """In words, those whose games cannot read a requirement of the search."""
    error: BadInput | None = None
    """Why the search cannot be read at all."""


class FolderLink(NamedTuple):
    """A folder that the page leads to. `size` counts the characters in and beneath it."""

    name: str
    address: str
    size: int


def show(visit: Visit) -> Response:
    """One folder's characters, or with a filter all beneath it. With none at all, a welcome."""
    roster, here = visit.workshop.roster, visit.campaign.folder
    with visit.refusals():
        here = visit.campaign.subfolder(visit.text("in"))
    files, folders = roster.files(), roster.folders()
    everyone = [each for each in files if isinstance(each, RosterRow)]
    is_filtered = any(map(visit.text, _FILTERS))
    in_view = {each for each in folders if each.is_relative_to(here)} if is_filtered else {here}

    found = _found(visit, [each for each in everyone if each.folder in in_view])
    first = _SORTS[visit.word("sort", _SORTS)]
    members = sorted(found.members, key=lambda m: (first(m), searchable(m.character.title)))
    broken = [each for each in files if isinstance(each, Broken) and each.path.parent in in_view]
    page = paged(visit, list[RosterRow | Broken]([*broken, *members]), ROWS)
    on_page, shared_titles = roster.with_sheets(page.rows), namesakes(members)

    sizes = Counter(each.folder for each in everyone)
    above = [each for each in folders if here.is_relative_to(each)]
    inside = [each for each in folders[1:] if each.parent == here]
    return visit.page(
        "roster.html",
        is_empty=not files and len(folders) == 1,
        asks_for_games=not visit.campaign.table.file.exists(),
        headcount=len(everyone),
        page=page,
        broken=[each for each in on_page if isinstance(each, Broken)],
        rows=[_row(visit, m, here, shared_titles) for m in on_page if isinstance(m, Member)],
        is_filtered=is_filtered,
        is_narrowed=any(map(visit.text, ("role", "tag", "state", "sort"))),
        found=found,
        tags=tags_among(everyone),
        has_folders=len(folders) > 1,
        trail=[_link(visit, each, sizes) for each in above],
        inside=[_link(visit, each, sizes) for each in inside],
        destinations=[each for each in folders if is_filtered or each != here],
        not_covered=[each.name for each in roster.subfolders() if each.parent == here],
    )


def _row(visit: Visit, member: Member, here: Path, shared_titles: set[str]) -> RosterLine:
    sheet, character = member.sheet, member.character
    details = [sheet.summary or sheet.game_title]
    if sheet.title in shared_titles or member.folder != here:
        details.append(visit.place(member.path))
    if visit.text("sort") == "changed":
        details.append(f"{datetime.datetime.fromtimestamp(member.changed / 1e9):%Y-%m-%d %H:%M}")
    role = _ROLES[character.role]
    return RosterLine(
        member,
        file=member.handle if member.handle == character.id else visit.pinned(member.path),
        home=visit.home(member.handle),
        about=" · ".join(details),
        role=f"{role}, {character.player}" if character.player else role,
    )


def _link(visit: Visit, folder: Path, sizes: Mapping[Path, int]) -> FolderLink:
    fields = {"in": visit.campaign.name_of(folder), "sort": visit.text("sort")}
    query = "&".join(f"{name}={token(value)}" for name, value in fields.items() if value)
    return FolderLink(
        name="Top" if folder == visit.campaign.folder else folder.name,
        address=visit.url(f"/?{query}"),
        size=sum(size for each, size in sizes.items() if each.is_relative_to(folder)),
    )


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


def _found(visit: Visit, files: Sequence[RosterRow]) -> Found:
    wanted = [each for each in files if _has_tag_and_role(visit, each)]
    if not visit.text("q") and not visit.text("state"):
        return Found(wanted)
    try:
        return _searched(visit, wanted)
    except BadInput as error:
        return Found([], error=error)


def _searched(visit: Visit, files: Sequence[RosterRow]) -> Found:
    """Those in the state asked for who fit the search. Both take every character's sheet."""
    members = [row for row in visit.workshop.roster.with_sheets(files) if isinstance(row, Member)]
    rules_by_key: dict[object, AnyRules] = {}
    for key, member in {rules_key(member.character): member for member in members}.items():
        with suppress(BadInput):
            rules_by_key[key] = visit.campaign.table.for_character(member.character)
    search = Search(visit.text("q"), rules_by_key.values())
    found: list[RosterRow] = []
    unjudged: Counter[str] = Counter()
    for member in members:
        sheet, rules = member.sheet, rules_by_key.get(rules_key(member.character))
        if visit.text("state") not in ("", sheet.state):
            continue
        if search.finds(sheet, member.character, rules):
            found.append(member)
        elif rules and (reason := search.cannot_judge(sheet, member.character, rules)):
            unjudged[f"{sheet.game_title}, which {reason}"] += 1
    left_out = [f"{counted(number, 'character')} of {why}" for why, number in unjudged.items()]
    return Found(found, left_out)


def _has_tag_and_role(visit: Visit, filed: RosterRow) -> bool:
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
    visit.say(f"Moved {files_in_words(moved)} to {visit.place(folder) or 'the top of the roster'}.")


def _delete(visit: Visit) -> None:
    paths = list(dict.fromkeys(map(visit.path, visit.ticked())))
    visit.campaign.delete_all(paths)
    visit.say(f"Moved {files_in_words(paths)} to the bin.")


def files_in_words(paths: Sequence[Path]) -> str:
    """The names of a few files, or else how many there are."""
    if len(paths) > _MOST_FILES_NAMED:
        return counted(len(paths), "file")
    return listed(path.name for path in paths)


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
