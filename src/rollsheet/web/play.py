"""The Play tab, where a finished character opens."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.purse import Payment, read_purse, uncounted
from rollsheet.campaign.roster import Member
from rollsheet.campaign.seats import seating_over
from rollsheet.campaign.standing import is_seen_by_players
from rollsheet.core import entries
from rollsheet.core.errors import BadInput, Conflict
from rollsheet.core.extras import kilograms, with_figures
from rollsheet.core.sheet import Item, LedgerLine
from rollsheet.core.stance import AT_EASE
from rollsheet.core.words import plain
from rollsheet.editor import playing, trading
from rollsheet.editor.advancing import LedgerCommand
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Undo
from rollsheet.editor.for_players import public_order
from rollsheet.editor.healing import Patient, patients
from rollsheet.editor.purse import pay_purse
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.rolls import Actor
from rollsheet.editor.turns import Participant, Turns
from rollsheet.editor.wound_notes import note_wounds
from rollsheet.referee.search import Search
from rollsheet.web import attack_panel, attacking, character, journal, rolling, spoils
from rollsheet.web.builder import TABS
from rollsheet.web.http import Response
from rollsheet.web.rolling import Panel, View
from rollsheet.web.roster import MOST_TO_CHOOSE_FROM, having
from rollsheet.web.strip import strip_of
from rollsheet.web.visit import Action, Visit

_PLACE = "play"
"""Where the steps are made that this tab's Undo takes back."""
_PUT_AWAY = ("attack", "end-turn", "treat")
"""The forms after which nothing stays picked."""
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
    now, view = _fight(visit), _view(visit, opened)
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
        strip=strip_of(panel, order, log),
        asked=attack_panel.question(visit, itself.key) if itself else None,
        after=attack_panel.afterwards(visit, itself.key) if itself else None,
        patients=_patients(visit, now, opened) if now and panel.play.heals else [],
        fight_step=step if step and latest and latest.id in step.logged else None,
        opened=opened,
        home=visit.home(visit.handle(opened)),
        tabs=TABS,
        undo=next((step for step in history.past[-1:] if step.place == _PLACE), None),
        redo=next((step for step in history.future[-1:] if step.place == _PLACE), None),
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


def _fight(visit: Visit) -> Turns | None:
    """A mistake in the encounter's file is for the Encounter page to report."""
    with suppress(BadInput):
        return visit.workshop.fight.now()
    return None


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


def _view(visit: Visit, opened: Opened | None = None) -> View:
    opened = opened or visit.open(visit.parts["who"])
    home = visit.home(visit.handle(opened))
    view = View(
        visit,
        home if opened.sheet.finished else f"{home}/play",
        f"{home}/play",
        ("shop", "item", "whom"),
    )
    if visit.request.method == "POST" and visit.text("do") in _PUT_AWAY and not visit.error:
        view.put_away()
    return view


def _shop(opened: Opened, search: str) -> Shop:
    wares, finds = opened.now.rules.pack.extras.equipment, Search(search).has_words
    found = [key for key, gear in wares.items() if search and finds([gear.name, gear.category])]
    shelves: dict[str, list[Item]] = {}
    for key in found[:_MOST_WARES]:
        gear = wares[key]
        shelves.setdefault(gear.category, []).append(with_figures(Item(gear.name, id=key), gear))
    categories = list(dict.fromkeys(gear.category for gear in wares.values()))
    return Shop(categories, shelves, len(found[_MOST_WARES:]))


def _journal(opened: Opened) -> list[LedgerLine]:
    kinds = (*entries.LIFE, entries.TRADE, entries.EDIT)
    ids = {entry.id for entry in opened.character.ledger if entry.kind in kinds}
    return [line for line in reversed(opened.sheet.ledger) if line.id in ids]


def actor_of(
    visit: Visit, opened: Opened | None = None, fighter: Participant | None = None
) -> Actor:
    """The character whose page this is, or another, to roll for."""
    own = opened or visit.open(visit.parts["who"])

    def do(command: Command) -> None:
        task = command.task if isinstance(command, playing.NoteRoll) else None
        _do(visit, own, command, f"{(task.weapon or task).name} roll" if task else "roll's cost")

    return Actor(own, own.sheet.title, do, stance=fighter.stance if fighter else AT_EASE)


def _do(visit: Visit, opened: Opened, command: Command, what: str) -> None:
    editor = visit.workshop.editor
    change = editor.save(editor.attempt(opened, command), what, _PLACE)
    visit.say(*change.notices)
    # A player's editor does this for itself.
    if visit.referee:
        note_wounds(visit.workshop.rolls, change)


def rolls_in_secret(visit: Visit, opened: Opened) -> bool:
    """The rolls of someone whom the players do not know are secret, unless the referee says not."""
    seating = seating_over(visit.campaign.folder)
    if not visit.referee or is_seen_by_players(opened.character, seating):
        return False
    return opened.character.role == "npc" or visit.workshop.is_live or bool(seating.seats)


def _roll(visit: Visit) -> None:
    opened, now = visit.open(visit.parts["who"]), _fight(visit)
    actor = actor_of(visit, opened, attacking.own_fighter(visit, now, opened) if now else None)
    rolling.roll(visit, actor, rolls_in_secret(visit, actor.opened))


def _change(visit: Visit) -> None:
    what, make = _CHANGES[visit.text("do")]
    command = replace(make(visit), seen=visit.text("seen"))
    if isinstance(command, LedgerCommand):
        command = replace(command, id=visit.request_id, reason=visit.text("reason"))
    _do(visit, visit.open(visit.parts["who"]), command, what)


def _condition(visit: Visit) -> None:
    """One that is timed, or was, is the fight's business too."""
    opened, now = visit.open(visit.parts["who"]), _fight(visit)
    fighter = attacking.own_fighter(visit, now, opened) if now else None
    if fighter and (visit.text("rounds") or fighter.fighter.timers):
        visit.workshop.fight.set_condition(fighter.key, visit.text("name"), visit.text("rounds"))
    elif visit.text("rounds"):
        raise BadInput("are counted only in a fight", "rounds")
    else:
        _change(visit)


def _end_turn(visit: Visit) -> None:
    fight = visit.workshop.fight
    fight.end_own_turn(attacking.acting(visit, fight.now()).key, visit.text("turn"))


def _take_back(visit: Visit) -> None:
    """Undoes an attack or first aid, if it is still the last step of the fight's."""
    fight = visit.workshop.fight
    step = fight.last_step(fight.now())
    if step is None or visit.text("roll") not in step.logged:
        raise Conflict("that is no longer the last step; use Undo on the Encounter page")
    visit.say(f"Took back {fight.undo()}.")


def _hand_over(visit: Visit) -> None:
    if not visit.text("to"):
        raise BadInput("choose who to give it to")
    giver, taker = visit.open(visit.parts["who"]), visit.open(visit.text("to"))
    what, count, reason = map(visit.text, ("name", "count", "reason"))
    sides = trading.handing_over(
        giver, taker, what, count, visit.request_id, reason, visit.text("seen")
    )
    visit.say(*visit.workshop.editor.do_each(sides)[0].notices)


def _purse(visit: Visit) -> None:
    change = pay_purse(
        visit.workshop.editor,
        visit.campaign.folder,
        visit.open(visit.parts["who"]),
        visit.text("count"),
        out=visit.text("do") == "take-out",
        entry_id=visit.request_id,
        reason=visit.text("reason"),
    )
    visit.say(*change.notices)


def _gain(v: Visit) -> Command:
    price = v.text("price", "0" if v.text("do") == "loot" else "")
    return trading.Gain(v.text("name"), v.text("count"), price, v.prefixed("figure."))


def _part_with(v: Visit) -> Command:
    if v.text("do") == "sell" and not v.text("price"):
        raise BadInput("type what it sells for")
    price = v.text("price") if v.text("do") == "sell" else ""
    return trading.PartWith(v.text("name"), v.text("count"), price)


def _edit_item(v: Visit) -> Command:
    """An empty box counts here: it takes that figure away."""
    boxes = [name for name in v.fields if name.startswith("figure.")]
    figures = {name.removeprefix("figure."): v.text(name) for name in boxes}
    return trading.EditItem(v.text("key"), v.text("name"), figures, v.text("count"))


def _cash(v: Visit) -> Command:
    """The button says which way the money goes, so a sign could only contradict it."""
    typed = plain(v.text("count"))
    if v.text("do") == "spend":
        return trading.Cash(f"-{typed.lstrip('-')}")
    if typed.startswith("-"):
        raise BadInput("cannot be below zero; press Spend instead", "sum")
    return trading.Cash(typed)


_CHANGES: Mapping[str, tuple[str, Callable[[Visit], Command]]] = {
    **rolling.CHANGES,
    "buy": ("purchase", _gain),
    "loot": ("new gear", _gain),
    "sell": ("sale", _part_with),
    "lose": ("loss", _part_with),
    "edit-item": ("edit of an item", _edit_item),
    "receive": ("money", _cash),
    "spend": ("payment", _cash),
    "live": ("journal entry", lambda v: playing.LifeEvent(v.text("kind"), v.text("words"))),
    "undo": ("", lambda _: Undo()),
    "redo": ("", lambda _: Undo(redo=True)),
}
_ACTS: Mapping[str, Callable[[Visit], None]] = {
    **dict.fromkeys(_CHANGES, _change),
    **attacking.ACTS,
    **spoils.FOR_PLAYERS,
    "condition": _condition,
    "end-turn": _end_turn,
    "undo-step": _take_back,
    "keep-roll": journal.keep_roll,
    "roll": _roll,
    "follow": lambda v: rolling.follow(v, actor_of(v), rolling.known_roll(v)),
    "hand-over": _hand_over,
    "pay-in": _purse,
    "take-out": _purse,
}
_BEAR_ON_AN_ATTACK = (
    *("cover", "aim", "heal", "heal-all", "end-round", "undo", "redo"),
    *("stow", "reload", "buy", "loot", "sell", "lose", "edit-item"),
    *spoils.FOR_PLAYERS,
)
"""The forms that could better a fighter's cover, aim, wounds, armour or weapon."""
_GUARDED = {do: attacking.unless_in_an_attack(_ACTS[do]) for do in _BEAR_ON_AN_ATTACK}
ACTIONS: dict[str, Action] = {
    do: rolling.in_turn(act, _view) for do, act in {**_ACTS, **_GUARDED}.items()
}
