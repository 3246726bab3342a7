"""The actions of the Encounter page. `encounter_page.py` draws it."""

from collections.abc import Callable, Mapping

from rollsheet.campaign.party import Party
from rollsheet.core.entries import DEATH
from rollsheet.core.errors import Conflict, Missing
from rollsheet.editor import healing
from rollsheet.editor.playing import LifeEvent
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.turns import Participant, Turns
from rollsheet.web import attacking, candidates, journal, rolling, spoils
from rollsheet.web.view import View
from rollsheet.web.visit import Action, Visit


def view_of(visit: Visit) -> View:
    """What is searched for or picked on the page, once this request's action is done."""
    view = View(visit, visit.url("/encounter"), visit.url("/encounter"), ["who", "npc"])
    is_done = visit.request.method == "POST" and not visit.error
    if visit.text("do") in ("land", "attack", "treat") and is_done:
        view.clear_pick()
    return with_nobody_picked(view) if visit.text("do") in ("next", "end") else view


def with_nobody_picked(view: View) -> View:
    """Drops the picked combatant and their roll from a view, and returns it."""
    view.rest = {name: value for name, value in view.rest.items() if name in ("npc", "real")}
    view.clear_pick()
    return view


def roller_of(now: Turns, roll: Roll) -> Participant | None:
    """The combatant who made a roll, if they are still in the fight."""
    for each in now.order:
        copy_key = each.key if each.combatant.is_copy else ""
        if each.opened and each.opened.character.id == roll.who and roll.copy == copy_key:
            return each
    return None


def _roll(visit: Visit) -> None:
    now = visit.workshop.fight.now()
    fighter = attacking.acting(visit, now)
    rolling.roll(visit, visit.workshop.fight.actor(now, fighter), fighter.hidden)


def _follow(visit: Visit) -> None:
    now, earlier = visit.workshop.fight.now(), rolling.known_roll(visit)
    if (fighter := roller_of(now, earlier)) is None:
        raise Missing("is no longer in the fight", earlier.name)
    rolling.follow(visit, visit.workshop.fight.actor(now, fighter), earlier)


def _land(visit: Visit) -> None:
    roll = rolling.known_roll(visit)
    visit.workshop.fight.land(roll, visit.text("fighter"), visit.text("faces"))


def _change(visit: Visit) -> None:
    what, make = rolling.CHANGES[visit.text("do")]
    visit.say(*visit.workshop.fight.do(visit.text("fighter"), make(visit), what))


def _days_pass(visit: Visit) -> None:
    fight, party = visit.workshop.fight, Party.of(visit.workshop.roster)
    party.require_whole()
    now, paths = fight.now(), [each.path for each in party.members if not each.trouble]
    resting = [now.playing(path) or Participant.bystander(visit.opened(path)) for path in paths]
    visit.say(*healing.days_pass(fight, resting, visit.text("days")))


def _condition(visit: Visit) -> None:
    visit.workshop.fight.set_condition(*map(visit.text, ("fighter", "name", "rounds")))


def has_unrecorded_death(fighter: Participant) -> bool:
    """Whether their wounds are fatal, and their own file has yet to say that they died."""
    if fighter.opened is None or fighter.combatant.is_copy:
        return False
    return fighter.opened.sheet.killed and not fighter.opened.sheet.fate


def _record_death(visit: Visit) -> None:
    fighter = visit.workshop.fight.now().participant(visit.text("fighter"))
    opened = fighter.require_opened()
    if not has_unrecorded_death(fighter):
        raise Conflict("has no death to record", fighter.name)
    death = LifeEvent(DEATH, id=visit.request_id)
    visit.workshop.editor.do(opened, death)
    visit.say(f"{opened.sheet.title}'s death is recorded.")


_ACTS: Mapping[str, Callable[[Visit], None]] = {
    **dict.fromkeys(rolling.CHANGES, _change),
    **attacking.ACTS,
    **spoils.ACTS,
    "condition": _condition,
    "days-pass": _days_pass,
    "range": lambda v: v.workshop.fight.set_range(v.text("metres")),
    "surprise": lambda v: v.workshop.fight.set_surprise(v.text("surprised")),
    "side": lambda v: v.workshop.fight.set_side(v.text("fighter"), v.text("side")),
    "rename": lambda v: v.workshop.fight.rename(v.text("fighter"), v.text("name")),
    "down": lambda v: v.workshop.fight.set_down(v.text("fighter"), True),
    "up": lambda v: v.workshop.fight.set_down(v.text("fighter"), False),
    "join": lambda v: v.workshop.fight.join(candidates.picked(v)),
    "remove": lambda v: v.workshop.fight.remove(v.text("fighter")),
    "end": lambda v: v.workshop.fight.end(v.text("fight")),
    "unique": lambda v: v.say(v.workshop.fight.make_unique(v.text("fighter"))),
    "hide": lambda v: v.workshop.fight.hide(v.every("fighter"), True),
    "reveal": lambda v: v.workshop.fight.hide(v.every("fighter"), False),
    "initiative": lambda v: v.workshop.fight.set_initiative(v.text("fighter"), v.text("value")),
    "roll-initiative": lambda v: v.workshop.fight.roll_initiative(),
    "next": lambda v: v.say(*v.workshop.fight.next_turn(v.text("turn"))),
    "roll": _roll,
    "follow": _follow,
    "keep-roll": journal.keep_roll,
    "land": _land,
    "death": _record_death,
    "undo": lambda v: v.say(f"Took back {v.workshop.fight.undo(v.text('seen'))}."),
}
ACTIONS: dict[str, Action] = {
    do: rolling.returning_to_view(act, view_of) for do, act in _ACTS.items()
}
