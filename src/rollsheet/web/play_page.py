"""Draws the Play tab, where a finished character opens. Its actions are in `play.py`."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from rollsheet.campaign.opening import Opened
from rollsheet.core import entries
from rollsheet.core.sheet import Item, LedgerLine
from rollsheet.editor.fight_steps import Step
from rollsheet.editor.for_players import public_order
from rollsheet.editor.healing import Patient, patients
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.rolls import Actor
from rollsheet.editor.turns import Turns
from rollsheet.web import attack_panel, attacking, character, rolling, spoils
from rollsheet.web.builder import TABS
from rollsheet.web.gear_panel import GearPanel
from rollsheet.web.http import Response
from rollsheet.web.play import PLACE, actor_of, fight_if_readable, rolls_in_secret, view_of
from rollsheet.web.roll_panel import Panel
from rollsheet.web.status_bar import status_bar_of
from rollsheet.web.visit import Visit

_LATEST_LIFE_LINES = 30


class Spendable(NamedTuple):
    """Something on the sheet that can be used up in play, and how many of it have been."""

    item: Item
    spent: int

    @property
    def is_used_up(self) -> bool:
        """Whether none is left."""
        return self.spent >= self.item.quantity


class Life(NamedTuple):
    """The latest notes, trades and changes of life, newest first, and how many came before."""

    lines: Sequence[LedgerLine]
    earlier: int


class Latest(NamedTuple):
    """The roll that the dice panel shows. It `is_stale` if something else is picked now.

    `follow_ups` are for an attack, and `step` is the fight's step that Undo would take back.
    """

    roll: Roll
    is_own: bool
    is_stale: bool
    follow_ups: attack_panel.FollowUps | None
    step: Step | None


def opening(visit: Visit) -> Response:
    """The Play tab for a finished character, and the Build tab for a draft."""
    opened = visit.open(visit.parts["who"])
    is_building = visit.request.method == "POST" or not opened.sheet.finished
    return character.show(visit) if is_building or not opened.fresh else _page(visit, opened)


def show(visit: Visit) -> Response:
    """The Play tab. A read-only character has only its sheet to show."""
    opened = visit.open(visit.parts["who"])
    return _page(visit, opened) if opened.fresh else character.show(visit)


def _page(visit: Visit, opened: Opened) -> Response:
    now = fight_if_readable(visit)
    attacking.read_roster_unless_fighting(visit, now)
    panel, log = _panel(visit, opened, now), visit.rolls()
    order = public_order(now) if now else None
    # Even a character whom the players cannot see in the fight can be attacked.
    itself = now.playing(opened.path) if now else None
    history = visit.workshop.editor.history(opened)
    treatable = _patients(visit, now, opened) if now and panel.play.heals else []
    listed = (roll for roll in visit.recent_rolls() if panel.actor.made(roll) or not roll.secret)
    roll = _latest_roll(log, panel.actor, is_fighting=bool(order and order.round))
    return visit.page(
        "character/play.html",
        panel=panel,
        opened=opened,
        home=visit.home(visit.handle(opened)),
        tabs=TABS,
        undo=next((step for step in history.past[-1:] if step.place == PLACE), None),
        redo=next((step for step in history.future[-1:] if step.place == PLACE), None),
        bar=status_bar_of(panel, order, log),
        order=order,
        asked=attack_panel.question(visit, itself.key) if itself else None,
        latest=_latest(panel, roll, now) if roll else None,
        rolls=list(islice(listed, rolling.RECENT_ROLLS)),
        first_aid=attack_panel.FirstAid(treatable),
        can_rest=bool(panel.play.state) and not panel.play.is_dead(),
        is_killed=opened.sheet.killed and opened.character.fate != "dead",
        spendables=_spendables(panel),
        gear=GearPanel(panel),
        spoils=spoils.for_a_character(visit, opened),
        life=_life(opened),
    )


def _panel(visit: Visit, opened: Opened, now: Turns | None) -> Panel:
    fighter = attacking.own_fighter(visit, now, opened) if now else None
    return Panel(
        visit,
        view_of(visit, opened),
        actor_of(visit, opened, fighter),
        secret=rolls_in_secret(visit, opened),
        fight=(now, fighter) if now and fighter else None,
    )


def _latest(panel: Panel, roll: Roll, now: Turns | None) -> Latest:
    visit, follow_ups, step = panel.visit, None, None
    if now and (itself := now.playing(panel.actor.opened.path)):
        follow_ups = attack_panel.follow_ups(visit, itself.key, now)
    if now and visit.referee:
        step = visit.workshop.fight.last_step(now)
    return Latest(
        roll=roll,
        is_own=panel.actor.made(roll),
        is_stale=bool(panel.aiming or (panel.ready and not panel.made(roll))),
        follow_ups=follow_ups if follow_ups and follow_ups.roll_id == roll.id else None,
        step=step if step and roll.id in step.logged else None,
    )


def _latest_roll(log: Sequence[Roll], actor: Actor, *, is_fighting: bool) -> Roll | None:
    """The last roll that a character made, unless something has befallen them since."""
    for roll in log:
        if roll.withdrawn:
            continue
        if roll.news_for(actor.opened.character.id):
            is_only_a_note = roll.account is not None and roll.account.success is None
            return None if is_only_a_note else roll
        if actor.made(roll):
            # The order of the fight shows the initiative that the referee rolled for them.
            is_initiative = not roll.task and not roll.account
            return None if is_fighting and is_initiative else roll
    return None


def _patients(visit: Visit, now: Turns, opened: Opened) -> list[Patient]:
    medic = attacking.medic_of(visit, now, opened)
    return [] if medic.is_out else patients(medic, attacking.people_to_treat(visit, now, medic))


def _spendables(panel: Panel) -> dict[str, list[Spendable]]:
    """What can be used up, under the title of each list on the sheet that has any."""
    spent, found = panel.play.record.spent, {}
    for title in panel.play.spendable:
        if items := panel.sheet.listed(title):
            found[title] = [Spendable(item, spent.get(item.key, 0)) for item in items]
    return found


def _life(opened: Opened) -> Life:
    kinds = (*entries.LIFE, entries.TRADE, entries.EDIT)
    ids = {entry.id for entry in opened.character.ledger if entry.kind in kinds}
    lines = [line for line in reversed(opened.sheet.ledger) if line.id in ids]
    return Life(lines[:_LATEST_LIFE_LINES], earlier=len(lines[_LATEST_LIFE_LINES:]))
