"""Draws the Play tab, where a finished character opens. Its actions are in `play.py`."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.purse import Payment, read_purse, uncounted
from rollsheet.campaign.roster import Member
from rollsheet.core import entries
from rollsheet.core.errors import BadInput
from rollsheet.core.extras import kilograms, with_gear_stats
from rollsheet.core.sheet import Item, LedgerLine
from rollsheet.editor.for_players import public_order
from rollsheet.editor.healing import Patient, patients
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.rolls import Actor
from rollsheet.editor.turns import Turns
from rollsheet.referee.search import Search
from rollsheet.web import attack_panel, attacking, character, rolling, spoils
from rollsheet.web.builder import TABS
from rollsheet.web.http import Response
from rollsheet.web.play import PLACE, actor_of, fight_if_readable, rolls_in_secret, view_of
from rollsheet.web.roll_panel import Panel
from rollsheet.web.roster import MOST_TO_CHOOSE_FROM, having
from rollsheet.web.status_bar import status_bar_of
from rollsheet.web.visit import Visit

_MOST_WARES = 150
_LATEST_PAYMENTS = 8


class Shop(NamedTuple):
    """The catalogue's categories, what a search finds in each, and how much more there is."""

    categories: Sequence[str]
    shelves: Mapping[str, Sequence[Item]]
    more: int


class PurseInView(NamedTuple):
    """What the party purse holds of one game's money, and its latest payments, newest first.

    `uncounted` tells of money that is in no known game.
    """

    balance: int
    latest: Sequence[Payment]
    uncounted: Sequence[BadInput]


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
    now, view = fight_if_readable(visit), view_of(visit, opened)
    fighter = attacking.own_fighter(visit, now, opened) if now else None
    actor, fight = actor_of(visit, opened, fighter), (now, fighter) if now and fighter else None
    history, log = visit.workshop.editor.history(opened), visit.rolls()
    others, more_others = _others(visit, opened)
    panel = Panel(visit, view, actor, secret=rolls_in_secret(visit, opened), fight=fight)
    order = public_order(now) if now else None
    itself = now.playing(opened.path) if now else None
    step = visit.workshop.fight.last_step(now) if now and visit.referee else None
    latest = _latest(log, actor, is_fighting=bool(order and order.round))
    worth_listing = (roll for roll in visit.recent_rolls() if actor.made(roll) or not roll.secret)
    return visit.page(
        "character/play.html",
        p=panel,
        strip=status_bar_of(panel, order, log),
        asked=attack_panel.question(visit, itself.key) if itself else None,
        after=attack_panel.follow_ups(visit, itself.key) if itself else None,
        patients=_patients(visit, now, opened) if now and panel.play.heals else [],
        fight_step=step if step and latest and latest.id in step.logged else None,
        opened=opened,
        home=visit.home(visit.handle(opened)),
        tabs=TABS,
        undo=next((step for step in history.past[-1:] if step.place == PLACE), None),
        redo=next((step for step in history.future[-1:] if step.place == PLACE), None),
        latest=latest,
        rolls=list(islice(worth_listing, rolling.RECENT_ROLLS)),
        lost_gear=[row.label for row in panel.play.equipment.rows if row.has_lost_its_gear],
        is_killed=opened.sheet.killed and opened.character.fate != "dead",
        money=entries.purse(opened.sheet, opened.now.rules.game.money),
        purse=_purse_in_view(visit, opened.character.game),
        spoils=spoils.on_offer(visit, opened),
        shop=_shop(opened, visit.text("shop")),
        others=others,
        more_others=more_others,
        order=order,
        journal=_journal(opened),
        kilograms=kilograms,
    )


def _latest(log: Sequence[Roll], actor: Actor, *, is_fighting: bool) -> Roll | None:
    """The last roll that a character made, unless something has befallen them since."""
    for roll in log:
        if roll.withdrawn:
            continue
        if roll.news_for(actor.opened.character.id):
            return roll if not roll.account or roll.account.success is not None else None
        if actor.made(roll):
            # The order of the fight shows the initiative that the referee rolled for them.
            return None if is_fighting and not (roll.task or roll.account) else roll
    return None


def _patients(visit: Visit, now: Turns, opened: Opened) -> list[Patient]:
    medic = attacking.medic_of(visit, now, opened)
    return [] if medic.is_out else patients(medic, attacking.people_to_treat(visit, now, medic))


def _purse_in_view(visit: Visit, game: str) -> PurseInView | BadInput:
    try:
        file = read_purse(visit.campaign.folder)
    except BadInput as error:
        return error
    latest = file.contents.payments(game)[-_LATEST_PAYMENTS:]
    mistakes = uncounted(file) if visit.referee else []
    return PurseInView(file.contents.balance(game), visit.payments(latest[::-1]), mistakes)


def _others(visit: Visit, opened: Opened) -> tuple[list[Member], int]:
    """Those whom something can be handed to, the party first; and how many more there may be."""
    if not visit.referee:
        return visit.others_in_the_party(opened), 0
    roster, whom = visit.workshop.roster, visit.text("whom")
    found = having(roster.members(), whom) if whom else roster.characters()
    others = sorted(
        (each for each in found if each.path != opened.path and not each.copy_of),
        key=lambda each: (
            each.character.role != "pc",
            each.character.game != opened.character.game,
            each.character.title.casefold(),
        ),
    )
    first = roster.with_sheets(others[:MOST_TO_CHOOSE_FROM])
    able = [m for m in first if isinstance(m, Member) and m.sheet.finished and not m.trouble]
    return able, len(others[MOST_TO_CHOOSE_FROM:])


def _shop(opened: Opened, search: str) -> Shop:
    wares, finds = opened.now.rules.pack.extras.equipment, Search(search).has_words
    found = [key for key, gear in wares.items() if search and finds([gear.name, gear.category])]
    shelves: dict[str, list[Item]] = {}
    for key in found[:_MOST_WARES]:
        gear = wares[key]
        shelves.setdefault(gear.category, []).append(with_gear_stats(Item(gear.name, id=key), gear))
    categories = list(dict.fromkeys(gear.category for gear in wares.values()))
    return Shop(categories, shelves, len(found[_MOST_WARES:]))


def _journal(opened: Opened) -> list[LedgerLine]:
    kinds = (*entries.LIFE, entries.TRADE, entries.EDIT)
    ids = {entry.id for entry in opened.character.ledger if entry.kind in kinds}
    return [line for line in reversed(opened.sheet.ledger) if line.id in ids]
