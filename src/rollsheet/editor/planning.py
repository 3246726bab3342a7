"""Making and changing plans. Each change writes one plan's file, and starts no fight."""

from collections.abc import Sequence
from itertools import count

from rollsheet.campaign.all_or_none import Rename, Replacement, all_writing, replace_all
from rollsheet.campaign.disk import FreeNames
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.plans import (
    MOST_PLANS,
    Group,
    Plan,
    plan_files,
    plan_path,
    plans_folder,
    read_plan,
)
from rollsheet.campaign.standing import is_copied_into_fights
from rollsheet.campaign.table_files import TableFile
from rollsheet.core import limits
from rollsheet.core.errors import BadInput, Conflict, Refusal
from rollsheet.core.fight import FOES
from rollsheet.core.names import tidy
from rollsheet.core.stance import cover_named
from rollsheet.editor.command import mark
from rollsheet.editor.fight_input import read_metres, read_side, read_surprise
from rollsheet.editor.joining import Joiner
from rollsheet.editor.typed_input import read_number_between

_STALE = "has changed since you saw it, so your change was not saved"


def group_mark(group: Group) -> str:
    """A group's fingerprint, by which a front end names the group that it showed."""
    return mark(group.model_dump())


def scene_of(plan: Plan) -> object:
    """The part of a plan that `set_scene` replaces."""
    return [plan.metres, plan.surprised, plan.party_cover]


class PlanEditor:
    """Changes a campaign's plans, each of which is known by its file's name.

    A method's `seen` is the `mark` of what it replaces, as the user saw it. If that has changed
    since, it raises `Conflict`. With no `seen`, there is no such check.
    """

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._folder = campaign, campaign.folder

    # The plans

    def create(self, typed: str) -> str:
        """Makes a plan with nobody in it, and gives its file's name."""
        return self._add(Plan(name=self._read_free_name(typed)))

    def duplicate(self, file_name: str, typed: str) -> str:
        """Copies a plan under another name, and gives the new file's name."""
        original = read_plan(self._folder, file_name)
        return self._add(
            original.contents.but(name=self._read_free_name(typed)), like=original.data
        )

    def name_for_a_copy(self, name: str) -> str:
        """The first free name for a copy of a plan, such as `Ambush 2`."""
        taken, stem = self._taken_names(), name[: limits.NAME_LENGTH - 5]
        before, _, number = stem.rpartition(" ")
        if before.casefold() in taken and number.isdecimal():
            stem = before
        return next(f"{stem} {n}" for n in count(2) if f"{stem} {n}".casefold() not in taken)

    def rename(self, file_name: str, typed: str, seen: str = "") -> None:
        """Gives a plan a name that no other has."""
        file = read_plan(self._folder, file_name)
        if tidy(typed) != file.contents.name:
            renamed = file.contents.but(name=self._read_free_name(typed, but=file_name))
            self._save(file, renamed, seen, file.contents.name)

    def delete(self, file_name: str) -> str:
        """Moves a plan to the plans' bin, even one that cannot be read. Gives its name there."""
        path, binned = plan_path(self._folder, file_name), plans_folder(self._folder, binned=True)
        with all_writing({path.parent, binned}):
            to = FreeNames(binned).take_stem(path.stem, path.suffix)
            replace_all([], [Rename(path, to)])
        return to.name

    def restore(self, binned_name: str) -> str:
        """Brings a plan back, and gives its file's name. If its name is taken, it gets a number."""
        path, plans = plan_path(self._folder, binned_name, binned=True), plans_folder(self._folder)
        self._require_room()
        with all_writing({path.parent, plans}):
            to, renaming = FreeNames(plans).take_stem(path.stem, path.suffix), []
            try:
                file = read_plan(self._folder, binned_name, binned=True)
            except BadInput:
                file = None
            if file and file.contents.name.casefold() in self._taken_names():
                name = self.name_for_a_copy(file.contents.name)
                renaming.append(file.change_to(file.contents.but(name=name)))
            replace_all(renaming, [Rename(path, to)])
        return to.name

    # One plan

    def set_scene(
        self, file_name: str, metres: str, surprised: str, party_cover: str, seen: str = ""
    ) -> None:
        """Sets the starting range, who is surprised, and the party's cover."""
        file = read_plan(self._folder, file_name)
        plan = file.contents.but(
            metres=read_metres(metres),
            surprised=read_surprise(surprised),
            party_cover=cover_named(party_cover),
        )
        self._save(file, plan, seen, scene_of(file.contents))

    def write_notes(self, file_name: str, typed: str, seen: str = "") -> None:
        """Replaces a plan's notes."""
        file = read_plan(self._folder, file_name)
        if len(notes := "\n".join(typed.strip().splitlines())) > limits.TEXT_LENGTH:
            raise BadInput(f"a text is at most {limits.TEXT_LENGTH:,} characters", "notes")
        self._save(file, file.contents.but(notes=notes), seen, file.contents.notes)

    def add(self, file_name: str, side: str, joiners: Sequence[Joiner]) -> None:
        """Adds a group for each joiner, to the foes or to the party's allies."""
        file, side = read_plan(self._folder, file_name), read_side(side)
        groups = list(file.contents.groups(side))
        for new in map(self._group_of, joiners):
            if any(map(new.is_of_one_kind, groups)):
                among = "foes" if side == FOES else "allies"
                raise Refusal(f"is among the {among} already; change the number there", new.name)
            groups.append(new)
        self._save(file, file.contents.with_groups(side, groups))

    def set_group(self, file_name: str, side: str, seen: str, copies: str, cover: str) -> None:
        """Sets how many there are in the group with this mark, and their cover."""
        file, side = read_plan(self._folder, file_name), read_side(side)
        groups = list(file.contents.groups(side))
        place = _index_of_group(groups, seen)
        number = read_number_between(copies, "how many", 1, limits.FIGHTERS)
        groups[place] = groups[place].but(count=number, cover=cover_named(cover))
        self._save(file, file.contents.with_groups(side, groups))

    def remove_group(self, file_name: str, side: str, seen: str) -> None:
        """Takes the group with this mark off a plan."""
        file, side = read_plan(self._folder, file_name), read_side(side)
        groups = list(file.contents.groups(side))
        del groups[_index_of_group(groups, seen)]
        self._save(file, file.contents.with_groups(side, groups))

    def _group_of(self, joiner: Joiner) -> Group:
        opened = joiner.opened
        copies = joiner.copies if is_copied_into_fights(opened.character) else 1
        group = Group.model_construct(name=opened.sheet.title, count=copies)
        if joiner.creature:
            return group.but(game=opened.character.game, creature=joiner.creature)
        return group.but(character=opened.character.id, file=self._campaign.name_of(opened.path))

    def _save(
        self, file: TableFile[Plan], plan: Plan, seen: str = "", replaced: object = None
    ) -> None:
        """Saves a changed plan. `replaced` is the old value of the part that `seen` marks."""
        if plan == file.contents:
            return
        if seen and seen != mark(replaced):
            raise Conflict(f"the plan {_STALE}")
        if plan.size > limits.FIGHTERS:
            raise Refusal(f"a fight holds at most {limits.FIGHTERS} combatants")
        replace_all([file.change_to(plan)])

    def _add(self, plan: Plan, like: bytes | None = None) -> str:
        """Writes a new plan's file, and gives its name.

        It keeps the comments of the file `like`.
        """
        self._require_room()
        plans = plans_folder(self._folder)
        with all_writing({plans}):
            path = FreeNames(plans).take(plan.name)
            replace_all([Replacement(path, None, TableFile(path, like, plan).change_to(plan).new)])
        return path.name

    def _require_room(self) -> None:
        if len(plan_files(self._folder)) >= MOST_PLANS:
            raise Refusal(f"a campaign holds at most {MOST_PLANS} plans; delete one first")

    def _taken_names(self, but: str = "") -> set[str]:
        """The plans' names in lower case, except that of the plan in the file `but`."""
        others = (each for each in plan_files(self._folder) if each.path.name != but)
        return {each.plan.name.casefold() for each in others if each.plan}

    def _read_free_name(self, typed: str, but: str = "") -> str:
        if not 0 < len(name := tidy(typed)) <= limits.NAME_LENGTH:
            raise BadInput(f"a plan needs a name of 1 to {limits.NAME_LENGTH} characters")
        if name.casefold() in self._taken_names(but):
            raise Refusal(f"another plan is called {name} already; pick a different name")
        return name


def _index_of_group(groups: Sequence[Group], seen: str) -> int:
    marks = list(map(group_mark, groups))
    if seen not in marks:
        raise Conflict(f"that line {_STALE}")
    return marks.index(seen)
