"""Draws the Encounter page, where the referee runs a fight. Its actions are in `encounter.py`."""

import datetime
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from rollsheet.campaign.party import Party
from rollsheet.campaign.roster import Member
from rollsheet.core.fight import FOES, PARTY, Fight
from rollsheet.editor import healing
from rollsheet.editor.for_players import public_turn
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.turns import Participant, Turns
from rollsheet.web import attack_panel, attacking, candidates, rolling, spoils
from rollsheet.web.candidates import MOST_LISTED, able
from rollsheet.web.encounter import has_unrecorded_death, roller_of, view_of, with_nobody_picked
from rollsheet.web.faces import sides_to_resist
from rollsheet.web.fight_rows import rows_of, stat_block_of
from rollsheet.web.http import Response
from rollsheet.web.plans import listed_plans
from rollsheet.web.roll_panel import Panel
from rollsheet.web.roster import having
from rollsheet.web.view import View
from rollsheet.web.visit import Visit


class Controls(NamedTuple):
    """The state of the buttons that move the whole fight on.

    `undo` names what Undo would take back, and `reroll` is the label for rolling initiative again.
    Either is empty if there is no such thing to do.
    """

    round: str
    undo: str
    undo_mark: str
    needs_initiative: bool
    can_go_on: bool
    reroll: str
    hidden_keys: Sequence[str]


class Joining(NamedTuple):
    """Who can be added to the fight, and how many `more` a search would find."""

    party: Sequence[Member]
    ticks_party: bool
    playerless: Sequence[Member]
    offered: candidates.Candidates
    more: int


class Damage(NamedTuple):
    """A roll of damage that has yet to be applied, with those who could take it."""

    roll: Roll
    likely: Sequence[Participant]
    others: Sequence[Participant]
    sides: int


class Latest(NamedTuple):
    """The roll that the dice panel shows. It `is_stale` if it is not the picked combatant's."""

    roll: Roll
    is_stale: bool
    can_follow: bool
    damage: Damage | None


def show(visit: Visit) -> Response:
    """The order of the fight, with one combatant opened: the one picked, or whose turn it is."""
    fight = visit.workshop.fight
    now, view = fight.now(), view_of(visit)
    picked = next((each for each in now.order if each.key == view.rest.get("who")), None)
    if not picked and ("who" in view.rest or not now.turn):
        view = with_nobody_picked(view)
    picked = picked or now.turn
    panel = _panel(visit, view, now, picked) if picked and picked.opened else None
    party, rows = Party.of(visit.workshop.roster), rows_of(now, picked)
    asked, follow_ups = attack_panel.question(visit), attack_panel.follow_ups(visit, now=now)
    latest = _latest(visit, now, panel)
    rolls = list(islice(visit.recent_rolls(), rolling.RECENT_ROLLS))
    summary = None if now.round else now.encounter.summary
    return visit.page(
        "encounter.html",
        now=now,
        view=view,
        controls=_controls(visit, now, is_attack_waiting=asked is not None),
        rows=rows,
        has_ranges=any(row.has_attacks for row in rows),
        players_see=_turn_that_players_see(now) if visit.workshop.is_live else "",
        picked=picked,
        panel=panel,
        can_record_death=picked is not None and has_unrecorded_death(picked),
        stat_block=stat_block_of(picked) if picked else None,
        first_aid=attack_panel.FirstAid(_patients(visit, now, picked) if panel and picked else []),
        asked=asked,
        follow_ups=follow_ups,
        latest=latest,
        earlier_attack=_earlier_attack(visit, follow_ups, latest.roll if latest else None),
        rolls=rolls,
        unapplied=_unapplied(now, rolls, latest),
        joining=_joining(visit, now, party),
        can_rest=any(each.character.play.wounds for each in party.members),
        summary=summary,
        is_summary_new=bool(summary and not now.order and summary.date == datetime.date.today()),
        spoils=spoils.for_the_referee(visit, now),
        takers=spoils.takers(visit, now, party.members),
        plan=fight.plan_of(now),
        plans=[] if now.order else listed_plans(visit),
    )


def _panel(visit: Visit, view: View, now: Turns, picked: Participant) -> Panel:
    actor = visit.workshop.fight.actor(now, picked)
    return Panel(visit, view, actor, secret=picked.hidden, fight=(now, picked), armed=True)


def _controls(visit: Visit, now: Turns, *, is_attack_waiting: bool) -> Controls:
    rollers = [each for each in now.order if each.rolls]
    has_unrolled = any(each.initiative is None and not each.is_out for each in rollers)
    needs_initiative = has_unrolled and not now.round
    reroll = ""
    if rollers and not needs_initiative:
        reroll = "Roll initiative for newcomers" if has_unrolled else "Roll initiative again"
    undo = ""
    if is_attack_waiting:
        undo = "the waiting attack"
    elif step := visit.workshop.fight.last_step(now):
        undo = step.what
    return Controls(
        round=_round_in_words(now.fight) if now.round else "",
        undo=undo,
        undo_mark=visit.workshop.fight.undo_mark(now),
        needs_initiative=needs_initiative,
        can_go_on=bool(now.order) and not is_attack_waiting,
        reroll=reroll,
        hidden_keys=[each.key for each in now.order if each.hidden],
    )


def _round_in_words(fight: Fight) -> str:
    due = fight.due
    return f"Round {due.round}, phase {due.phase}" if fight.phases > 1 else f"Round {due.round}"


def _joining(visit: Visit, now: Turns, party: Party) -> Joining:
    joined, search = {each.character for each in now.encounter.combatants}, visit.text("npc")
    members = [each for each in able(party.members) if each.character.id not in joined]
    left_out = able(each.member for each in party.left_out)
    playerless = [each for each in left_out if each.character.id not in joined]
    is_too_long = len(members) > MOST_LISTED
    if is_too_long:
        members = having(members, search)
    offered = candidates.candidates(visit, search)
    return Joining(
        party=members[:MOST_LISTED],
        ticks_party=not now.order and not is_too_long,
        playerless=playerless[:MOST_LISTED],
        offered=offered,
        more=offered.more + len(members[MOST_LISTED:]),
    )


def _latest(visit: Visit, now: Turns, panel: Panel | None) -> Latest | None:
    roll = visit.workshop.rolls.latest_of_the_fight() if now.order else None
    if roll is None:
        return None
    is_stale = panel is not None and not panel.made(roll)
    damage = _damage(now, roll) if roll.can_land and not is_stale else None
    return Latest(roll, is_stale, can_follow=roller_of(now, roll) is not None, damage=damage)


def _unapplied(now: Turns, rolls: Sequence[Roll], latest: Latest | None) -> list[Damage]:
    """The damage in the log that is still to be applied, but for any in the dice panel."""
    if not now.order:
        return []
    in_the_panel = latest.roll if latest and latest.damage else None
    return [_damage(now, roll) for roll in rolls if roll.can_land and roll is not in_the_panel]


def _damage(now: Turns, roll: Roll) -> Damage:
    """Those who are still standing on the other side are the likely ones."""
    assert roll.outcome.hit is not None
    attacker = roller_of(now, roll)
    other_side = PARTY if attacker and attacker.fighter.side == FOES else FOES
    likely, others = [], []
    for each in sorted(now.order, key=lambda each: each.name.lower()):
        if each is attacker or not each.opened or not each.play.hurt_by:
            continue
        if each.fighter.side == other_side and not each.is_out:
            likely.append(each)
        else:
            others.append(each)
    return Damage(roll, likely, others, sides_to_resist(roll.outcome.hit, now.order))


def _earlier_attack(
    visit: Visit, after: attack_panel.FollowUps | None, latest: Roll | None
) -> Roll | None:
    """The latest attack, if other rolls have come since and it can still be overruled."""
    if after and after.overrulable and latest and latest.id != after.roll_id:
        return visit.workshop.rolls.get(after.roll_id)
    return None


def _patients(visit: Visit, now: Turns, medic: Participant) -> list[healing.Patient]:
    if medic.is_out or not medic.play.heals:
        return []
    return healing.patients(medic, attacking.people_to_treat(visit, now, medic))


def _turn_that_players_see(now: Turns) -> str:
    """The turn that the players see, if that is not the one being taken."""
    turn = public_turn(now)
    if turn is None or turn == now.fight.due:
        return ""
    later = f", in round {now.round}" if now.round != now.fight.due.round else ""
    return f"{now.participant(turn.key).name}'s turn{later}"
