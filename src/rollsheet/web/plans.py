"""The pages on which the referee prepares fights: the list of plans, and each plan's own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from rollsheet.campaign.plans import Group, PlanFile, plan_files, read_plan
from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.fight import FOES, PARTY
from rollsheet.editor.lineups import GroupLine, Lineup, lineup_for
from rollsheet.editor.planning import PlanEditor, group_mark, scene_of
from rollsheet.editor.turns import Turns
from rollsheet.editor.unique import SetUnique
from rollsheet.web.candidates import candidates, picked
from rollsheet.web.fight_rows import arming_of
from rollsheet.web.http import Response
from rollsheet.web.rolling import one_at_a_time
from rollsheet.web.templating import token
from rollsheet.web.view import View
from rollsheet.web.visit import Action, Visit

PLANS = "/encounter/plans"


class ListedPlan(NamedTuple):
    """A plan in a list. One that `has_a_namesake` is shown with its file's name."""

    file: PlanFile
    foes: str
    allies: str
    has_a_namesake: bool


class GroupRow(NamedTuple):
    """One group on a plan's page. `handle` finds its character's file, unless it is a creature."""

    line: GroupLine
    id: str
    seen: str
    handle: str
    can_be_unique: bool
    about: str


class SideOfPlan(NamedTuple):
    """The foes or the allies, and how many of them would come."""

    rows: Sequence[GroupRow]
    coming: int


def listed_plans(visit: Visit, *, binned: bool = False) -> list[ListedPlan]:
    """The campaign's plans, or those that were deleted."""
    files = plan_files(visit.campaign.folder, binned=binned)
    titles = Counter(each.title for each in files)
    return [
        ListedPlan(
            file=each,
            foes=_groups_in_words(each.plan.foes) if each.plan else "",
            allies=_groups_in_words(each.plan.allies) if each.plan else "",
            has_a_namesake=titles[each.title] > 1,
        )
        for each in files
    ]


def _groups_in_words(groups: Sequence[Group]) -> str:
    """`Guard ×3, Baron`."""
    names = [f"{each.title} ×{each.count}" if each.count > 1 else each.title for each in groups]
    return ", ".join(names)


def show_all(visit: Visit) -> Response:
    """Every plan, and those that were deleted."""
    plans, deleted = listed_plans(visit), listed_plans(visit, binned=True)
    return visit.page("plans.html", plans=plans, deleted=deleted)


def show(visit: Visit) -> Response:
    """One plan, with who would come if it were started now."""
    plan = read_plan(visit.campaign.folder, visit.parts["plan"]).contents
    lineup, view = lineup_for(visit.campaign, visit.workshop.roster, plan), _view(visit)
    return visit.page(
        "plan.html",
        view=view,
        plan=plan,
        lineup=lineup,
        foes=_side(visit, lineup, FOES),
        allies=_side(visit, lineup, PARTY),
        is_empty=not lineup.others_joining(),
        scene=scene_of(plan),
        offered=candidates(visit, visit.text("npc")),
        running=_running(visit),
        most=limits.FIGHTERS,
        copy_name=_editor(visit).name_for_a_copy(plan.name),
    )


def _side(visit: Visit, lineup: Lineup, side: str) -> SideOfPlan:
    lines = [each for each in lineup.lines if each.side == side]
    rows = [_group_row(visit, each, lineup.plan.metres) for each in lines]
    return SideOfPlan(rows, coming=sum(each.coming for each in lines))


def _group_row(visit: Visit, line: GroupLine, metres: int | None) -> GroupRow:
    group, opened = line.group, line.opened
    handle, can_be_unique, about = "", False, ""
    if opened and not group.creature:
        handle, can_be_unique = visit.handle(opened), opened.character.role == "npc"
    if opened and not line.trouble:
        arming = [f"{label}: {words}" for label, words in arming_of(opened.play(), metres)]
        about = " · ".join(arming) or opened.sheet.summary
    name = group.creature or group.character or group.file
    row_id = token("line", line.side, name, line.namesakes or "")
    return GroupRow(line, row_id, group_mark(group), handle, can_be_unique, about)


def _running(visit: Visit) -> Turns | None:
    """The fight that is under way, if any. A mistake in its file is reported at Start."""
    with suppress(BadInput):
        if (now := visit.workshop.fight.now()).order:
            return now
    return None


def _editor(visit: Visit) -> PlanEditor:
    return PlanEditor(visit.campaign)


def _address(visit: Visit, file_name: str) -> str:
    return visit.url(f"{PLANS}/{token(file_name)}")


def _view(visit: Visit) -> View:
    address = _address(visit, visit.parts["plan"])
    return View(visit, address, address, ["npc"])


def _plan_file(visit: Visit) -> str:
    """The file of the plan whose page this is, or that a form on the list names."""
    return visit.parts.get("plan") or visit.fields.get("plan", "")


def _create(visit: Visit) -> Response:
    return visit.go(_address(visit, _editor(visit).create(visit.text("name"))))


def _duplicate(visit: Visit) -> Response:
    copy = _editor(visit).duplicate(_plan_file(visit), visit.text("name"))
    visit.say(f"This is the copy, {visit.text('name')}.")
    return visit.go(_address(visit, copy))


def _delete(visit: Visit) -> Response:
    _editor(visit).delete(_plan_file(visit))
    visit.say("The plan is under Deleted plans, from where it can be restored.")
    return visit.go(visit.url(PLANS))


def _restore(visit: Visit) -> None:
    file_name = _editor(visit).restore(_plan_file(visit))
    plans = plan_files(visit.campaign.folder)
    restored = next(each for each in plans if each.path.name == file_name)
    visit.say(f"The plan is restored, as {restored.title}.")


def _start(visit: Visit) -> Response:
    absences = visit.workshop.fight.start(_plan_file(visit), ending=visit.text("ending"))
    visit.say(*map(visit.worded, absences))
    return visit.go(visit.url("/encounter"))


def _send_in(visit: Visit) -> Response:
    absences = visit.workshop.fight.reinforce(_plan_file(visit), visit.request_id)
    visit.say(*map(visit.worded, absences))
    return visit.go(visit.url("/encounter"))


def _set_scene(visit: Visit) -> None:
    typed = map(visit.text, ("metres", "surprised", "cover", "seen"))
    _editor(visit).set_scene(_plan_file(visit), *typed)


def _set_group(visit: Visit) -> None:
    typed = map(visit.text, ("side", "seen", "copies", "cover"))
    _editor(visit).set_group(_plan_file(visit), *typed)


def _set_unique(visit: Visit) -> None:
    opened, command = visit.open(visit.text("npc_id")), SetUnique(visit.text("do") == "unique")
    visit.say(*visit.workshop.editor.do(opened, command).notices)


_OF_THE_LIST: Mapping[str, Action] = {"create": _create, "delete": _delete, "restore": _restore}
_OF_A_PLAN: Mapping[str, Action] = {
    "add-foes": lambda v: _editor(v).add(_plan_file(v), "foes", picked(v)),
    "add-allies": lambda v: _editor(v).add(_plan_file(v), "party", picked(v)),
    "group": _set_group,
    "take-off": lambda v: _editor(v).remove_group(_plan_file(v), v.text("side"), v.text("seen")),
    "unique": _set_unique,
    "common": _set_unique,
    "scene": _set_scene,
    "notes": lambda v: _editor(v).write_notes(_plan_file(v), v.text("text"), v.text("seen")),
    "rename": lambda v: _editor(v).rename(_plan_file(v), v.text("name"), v.text("seen")),
    "duplicate": _duplicate,
    "delete": _delete,
    "start": _start,
    "send-in": _send_in,
}
LIST_ACTIONS = {do: one_at_a_time(act) for do, act in _OF_THE_LIST.items()}
ACTIONS = {do: one_at_a_time(act) for do, act in _OF_A_PLAN.items()}
