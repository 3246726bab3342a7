"""The Encounter page, where the referee runs a fight."""

from collections.abc import Callable, Mapping
from itertools import islice

from rollsheet.campaign.party import Party
from rollsheet.campaign.plans import shelved_plans
from rollsheet.core.entries import DEATH
from rollsheet.core.errors import Conflict, Missing
from rollsheet.editor import healing
from rollsheet.editor.for_players import public_turn
from rollsheet.editor.playing import LifeEvent
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.turns import Participant, Turns
from rollsheet.web import attack_panel, attacking, candidates, journal, rolling, spoils
from rollsheet.web.candidates import MOST_LISTED, able
from rollsheet.web.fight_rows import row_of, stat_block_of
from rollsheet.web.http import Response
from rollsheet.web.rolling import Panel, View
from rollsheet.web.roster import having
from rollsheet.web.visit import Action, Visit


def show(visit: Visit) -> Response:
    """The order of the fight, with one fighter unfolded: the one picked, or whose turn it is."""
    fight = visit.workshop.fight
    now, view = fight.now(), _view(visit)
    picked = next((each for each in now.order if each.key == view.rest.get("who")), None)
    if not picked and ("who" in view.rest or not now.turn):
        view = _folded(view)
    panel = None
    if (picked := picked or now.turn) and picked.opened:
        panel = Panel(
            visit,
            view,
            fight.actor(now, picked),
            secret=picked.hidden,
            fight=(now, picked),
            armed=True,
        )
    joined = {each.character for each in now.encounter.combatants}
    roster = visit.workshop.roster
    standing = Party.of(roster)
    party = [each for each in able(standing.members) if each.character.id not in joined]
    offered = candidates.candidates(visit, visit.text("npc"))
    others = [each.member for each in standing.left_out]
    others = [each for each in able(others) if each.character.id not in joined]
    if is_crowd := len(party) > MOST_LISTED:
        party = having(party, visit.text("npc"))
    after = attack_panel.afterwards(visit, now=now)
    latest = visit.workshop.rolls.latest_of_the_fight() if now.order else None
    return visit.page(
        "encounter.html",
        now=now,
        view=view,
        picked=picked,
        rows=[row_of(each, now.fight) for each in now.order],
        stat_block=stat_block_of(picked) if picked else None,
        patients=_patients(visit, now, picked) if panel and picked else [],
        asked=attack_panel.question(visit),
        after=after,
        latest=latest,
        earlier_attack=_earlier_attack(visit, after, latest),
        players_see=_ahead(now) if visit.workshop.is_live else "",
        can_rest=any(each.character.play.wounds for each in standing.members),
        p=panel,
        undo=fight.last_step(now),
        rolls=list(islice(visit.recent_rolls(), rolling.RECENT_ROLLS)),
        roller=lambda roll: _roller(now, roll),
        party=party[:MOST_LISTED],
        is_crowd=is_crowd,
        playerless=others[:MOST_LISTED],
        offered=offered,
        plan=fight.plan_of(now),
        haul=spoils.haul(visit, now),
        takers=spoils.takers(visit, now, standing.members),
        plans=[] if now.order else shelved_plans(visit.campaign.folder),
        more_npcs=offered.more + len(party[MOST_LISTED:]),
    )


def _earlier_attack(
    visit: Visit, after: attack_panel.Afterwards | None, latest: Roll | None
) -> Roll | None:
    """The latest attack, if other rolls have come since and it can still be overruled."""
    if after and after.overrulable and latest and latest.id != after.roll_id:
        return visit.workshop.rolls.get(after.roll_id)
    return None


def _patients(visit: Visit, now: Turns, medic: Participant) -> list[healing.Patient]:
    if medic.is_out or not medic.play.heals:
        return []
    return healing.patients(medic, attacking.people_to_treat(visit, now, medic))


def _ahead(now: Turns) -> str:
    """The turn that the players see, if that is not the one being taken."""
    turn = public_turn(now)
    if turn is None or turn == now.fight.due:
        return ""
    later = f", in round {now.round}" if now.round != now.fight.due.round else ""
    return f"{now.participant(turn.key).name}'s turn{later}"


def _view(visit: Visit) -> View:
    view = View(visit, visit.url("/encounter"), visit.url("/encounter"), ["who", "npc"])
    is_done = visit.request.method == "POST" and not visit.error
    if visit.text("do") in ("land", "attack", "treat") and is_done:
        view.put_away()
    return _folded(view) if visit.text("do") in ("next", "end") else view


def _folded(view: View) -> View:
    view.rest = {name: value for name, value in view.rest.items() if name in ("npc", "real")}
    view.put_away()
    return view


def _roller(now: Turns, roll: Roll) -> Participant | None:
    fight = (each for each in now.order if each.opened and each.opened.character.id == roll.who)
    return next((f for f in fight if roll.copy == (f.key if f.combatant.is_copy else "")), None)


def _roll(visit: Visit) -> None:
    now = visit.workshop.fight.now()
    fighter = attacking.acting(visit, now)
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


def _days_pass(visit: Visit) -> None:
    fight, party = visit.workshop.fight, Party.of(visit.workshop.roster)
    party.require_whole()
    now, paths = fight.now(), [each.path for each in party.members if not each.trouble]
    resting = [now.playing(path) or Participant.bystander(visit.opened(path)) for path in paths]
    visit.say(*healing.days_pass(fight, resting, visit.text("days")))


def _condition(visit: Visit) -> None:
    visit.workshop.fight.set_condition(*map(visit.text, ("fighter", "name", "rounds")))


def _record_death(visit: Visit) -> None:
    fighter = visit.workshop.fight.now().participant(visit.text("fighter"))
    opened = fighter.require_opened()
    if fighter.combatant.is_copy or not opened.sheet.killed or opened.sheet.fate:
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
    "undo": lambda v: v.say(f"Took back {v.workshop.fight.undo()}."),
}
ACTIONS: dict[str, Action] = {do: rolling.in_turn(act, _view) for do, act in _ACTS.items()}
