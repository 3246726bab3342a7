"""The Encounter page, where the referee runs a fight."""

from collections.abc import Callable, Mapping

from rollsheet.campaign.encounter import MOST_COMBATANTS
from rollsheet.core.errors import BadInput, Missing
from rollsheet.editor.advancing import read_number
from rollsheet.editor.rolls import Roll
from rollsheet.editor.turns import Fighter, Turns
from rollsheet.referee.search import searchable
from rollsheet.web import rolling
from rollsheet.web.http import Response
from rollsheet.web.rolling import Panel, View
from rollsheet.web.roster import having
from rollsheet.web.visit import Action, Visit

_MOST_LISTED = 40


def show(visit: Visit) -> Response:
    """The order of the fight, with one fighter unfolded: the one picked, or whose turn it is."""
    fight, log = visit.workshop.fight, list(visit.workshop.rolls)
    now, view = fight.now(), _view(visit)
    picked = next((each for each in now.order if each.key == view.rest.get("who")), None)
    if not picked:
        view = _folded(view)
    panel = None
    if (picked := picked or now.turn) and picked.opened:
        panel = Panel(visit, view, fight.actor(now, picked), secret=picked.hidden)
    joined = {each.character for each in now.encounter.combatants}
    members = sorted(
        (m for m in visit.workshop.roster.members() if not (m.trouble or m.copy_of)),
        key=lambda member: searchable(member.sheet.title),
    )
    members = [m for m in members if m.sheet.finished and not m.character.fate]
    npcs = having((m for m in members if m.character.role == "npc"), visit.text("npc"))
    party = [m for m in members if m.character.role == "pc" and m.character.id not in joined]
    if is_crowd := len(party) > _MOST_LISTED:
        party = having(party, visit.text("npc"))
    return visit.page(
        "encounter.html",
        now=now,
        view=view,
        picked=picked,
        p=panel,
        undo=fight.last_step(now),
        rolls=log[: rolling.RECENT_ROLLS],
        roller=lambda roll: _roller(now, roll),
        party=party[:_MOST_LISTED],
        is_crowd=is_crowd,
        npcs=npcs[:_MOST_LISTED],
        more_npcs=len(npcs[_MOST_LISTED:]) + len(party[_MOST_LISTED:]),
    )


def _view(visit: Visit) -> View:
    view = View(visit, visit.url("/encounter"), visit.url("/encounter"), ["who", "npc"])
    if visit.text("do") == "land" and not visit.error:
        view.picked, view.tuning = {}, {}
    return _folded(view) if visit.text("do") in ("next", "end") else view


def _folded(view: View) -> View:
    view.rest = {name: value for name, value in view.rest.items() if name == "npc"}
    view.picked, view.tuning = {}, {}
    return view


def _roller(now: Turns, roll: Roll) -> Fighter | None:
    fight = (each for each in now.order if each.opened and each.opened.character.id == roll.who)
    return next((f for f in fight if roll.copy == (f.key if f.combatant.number else "")), None)


def _join(visit: Visit) -> None:
    joining = [(who, 1) for who in visit.every("file")]
    for who, typed in visit.prefixed("copies.").items():
        if (copies := read_number(typed, "copies", MOST_COMBATANTS)) < 0:
            raise BadInput("cannot be below zero", "copies")
        joining.append((who, copies))
    if not any(copies for _, copies in joining):
        raise BadInput("tick someone, or type how many of an NPC")
    visit.workshop.fight.join([(visit.open(who), copies) for who, copies in joining if copies])


def _roll(visit: Visit) -> None:
    now = visit.workshop.fight.now()
    fighter = now.fighter(visit.text("who"))
    rolling.roll(visit, visit.workshop.fight.actor(now, fighter), fighter.hidden)


def _follow(visit: Visit) -> None:
    now, earlier = visit.workshop.fight.now(), rolling.known_roll(visit)
    if (fighter := _roller(now, earlier)) is None:
        raise Missing("is no longer in the fight", earlier.name)
    rolling.follow(visit, visit.workshop.fight.actor(now, fighter), earlier)


def _land(visit: Visit) -> None:
    roll = rolling.known_roll(visit)
    visit.workshop.fight.land(roll, visit.text("fighter"), visit.text("faces"))


def _change(visit: Visit) -> None:
    what, make = rolling.CHANGES[visit.text("do")]
    visit.say(*visit.workshop.fight.do(visit.text("fighter"), make(visit), what))


_ACTS: Mapping[str, Callable[[Visit], None]] = {
    **dict.fromkeys(rolling.CHANGES, _change),
    "join": _join,
    "remove": lambda v: v.workshop.fight.remove(v.text("fighter")),
    "end": lambda v: v.workshop.fight.end(),
    "hide": lambda v: v.workshop.fight.hide(v.every("fighter"), True),
    "reveal": lambda v: v.workshop.fight.hide(v.every("fighter"), False),
    "initiative": lambda v: v.workshop.fight.set_initiative(v.text("fighter"), v.text("value")),
    "roll-initiative": lambda v: v.workshop.fight.roll_initiative(),
    "next": lambda v: v.say(*v.workshop.fight.next_turn()),
    "roll": _roll,
    "follow": _follow,
    "land": _land,
    "undo": lambda v: v.say(f"Took back {v.workshop.fight.undo()}."),
}
ACTIONS: dict[str, Action] = {do: rolling.once(act, _view) for do, act in _ACTS.items()}
