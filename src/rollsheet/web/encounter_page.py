"""Draws the Encounter page, where the referee runs a fight. Its actions are in `encounter.py`."""

from itertools import islice

from rollsheet.campaign.party import Party
from rollsheet.campaign.plans import shelved_plans
from rollsheet.editor import healing
from rollsheet.editor.for_players import public_turn
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.turns import Participant, Turns
from rollsheet.web import attack_panel, attacking, candidates, rolling, spoils
from rollsheet.web.candidates import MOST_LISTED, able
from rollsheet.web.encounter import roller_of, view_of, with_nobody_picked
from rollsheet.web.fight_rows import row_of, stat_block_of
from rollsheet.web.http import Response
from rollsheet.web.roll_panel import Panel
from rollsheet.web.roster import having
from rollsheet.web.visit import Visit


def show(visit: Visit) -> Response:
    """The order of the fight, with one fighter unfolded: the one picked, or whose turn it is."""
    fight = visit.workshop.fight
    now, view = fight.now(), view_of(visit)
    picked = next((each for each in now.order if each.key == view.rest.get("who")), None)
    if not picked and ("who" in view.rest or not now.turn):
        view = with_nobody_picked(view)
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
    after = attack_panel.follow_ups(visit, now=now)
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
        players_see=_turn_that_players_see(now) if visit.workshop.is_live else "",
        can_rest=any(each.character.play.wounds for each in standing.members),
        p=panel,
        undo=fight.last_step(now),
        rolls=list(islice(visit.recent_rolls(), rolling.RECENT_ROLLS)),
        roller=lambda roll: roller_of(now, roll),
        party=party[:MOST_LISTED],
        is_crowd=is_crowd,
        playerless=others[:MOST_LISTED],
        offered=offered,
        plan=fight.plan_of(now),
        haul=spoils.for_the_referee(visit, now),
        takers=spoils.takers(visit, now, standing.members),
        plans=[] if now.order else shelved_plans(visit.campaign.folder),
        more_npcs=offered.more + len(party[MOST_LISTED:]),
    )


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
