"""The actions of the Play tab. `play_page.py` draws it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.seats import seating_for
from rollsheet.campaign.standing import is_seen_by_players
from rollsheet.core.errors import BadInput, Conflict
from rollsheet.core.stance import DEFAULT_STANCE
from rollsheet.core.words import plain
from rollsheet.editor import playing, trading
from rollsheet.editor.advancing import LedgerCommand
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Undo
from rollsheet.editor.purse import pay_purse
from rollsheet.editor.rolls import Actor
from rollsheet.editor.turns import Participant, Turns
from rollsheet.editor.wound_notes import note_wounds
from rollsheet.web import attacking, journal, rolling, spoils
from rollsheet.web.view import View
from rollsheet.web.visit import Action, Visit

PLACE = "play"
"""Marks the steps that are made on this tab. Its Undo takes back only those."""
_CLEAR_THE_PICK = ("attack", "end-turn", "treat")
"""The forms after which nothing stays picked."""


def fight_if_readable(visit: Visit) -> Turns | None:
    """The fight, or None if its file has a mistake, which the Encounter page reports."""
    with suppress(BadInput):
        return visit.workshop.fight.now()
    return None


def view_of(visit: Visit, opened: Opened | None = None) -> View:
    """What is searched for, open or picked on this character's Play tab."""
    opened = opened or visit.open(visit.parts["who"])
    home = visit.home(visit.handle(opened))
    view = View(
        visit,
        home if opened.sheet.finished else f"{home}/play",
        f"{home}/play",
        ("shop", "item", "whom"),
    )
    if visit.request.method == "POST" and visit.text("do") in _CLEAR_THE_PICK and not visit.error:
        view.clear_pick()
    return view


def actor_of(
    visit: Visit, opened: Opened | None = None, fighter: Participant | None = None
) -> Actor:
    """Who rolls: the `opened` character, or else the one whose page this is."""
    own = opened or visit.open(visit.parts["who"])

    def do(command: Command) -> None:
        task = command.task if isinstance(command, playing.NoteRoll) else None
        what = f"{(task.weapon or task).name} roll" if task else "roll's cost"
        _do(visit, own, command, what)

    return Actor(own, own.sheet.title, do, stance=fighter.stance if fighter else DEFAULT_STANCE)


def _do(visit: Visit, opened: Opened, command: Command, what: str) -> None:
    editor = visit.workshop.editor
    change = editor.save(editor.attempt(opened, command), what, PLACE)
    visit.say(*change.notices)
    # A player's editor does this for itself.
    if visit.referee:
        note_wounds(visit.workshop.rolls, change)


def rolls_in_secret(visit: Visit, opened: Opened) -> bool:
    """The rolls of someone whom the players do not know are secret, unless the referee says not."""
    seating = seating_for(visit.campaign.folder)
    if not visit.referee or is_seen_by_players(opened.character, seating):
        return False
    return opened.character.role == "npc" or visit.workshop.is_live or bool(seating.seats)


def _roll(visit: Visit) -> None:
    opened, now = visit.open(visit.parts["who"]), fight_if_readable(visit)
    actor = actor_of(visit, opened, attacking.own_fighter(visit, now, opened) if now else None)
    rolling.roll(visit, actor, rolls_in_secret(visit, actor.opened))


def _change(visit: Visit) -> None:
    what, make = _CHANGES[visit.text("do")]
    command = replace(make(visit), seen=visit.text("seen"))
    if isinstance(command, LedgerCommand):
        command = replace(command, id=visit.request_id, reason=visit.text("reason"))
    _do(visit, visit.open(visit.parts["who"]), command, what)


def _condition(visit: Visit) -> None:
    """Adds a condition. In a fight with timed conditions, the fight has to record it too."""
    opened, now = visit.open(visit.parts["who"]), fight_if_readable(visit)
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


def _sell_or_lose(v: Visit) -> Command:
    if v.text("do") == "sell" and not v.text("price"):
        raise BadInput("type what it sells for")
    price = v.text("price") if v.text("do") == "sell" else ""
    return trading.PartWith(v.text("name"), v.text("count"), price)


def _edit_item(v: Visit) -> Command:
    """Empty boxes are passed on too, since they remove that statistic."""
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
    "sell": ("sale", _sell_or_lose),
    "lose": ("loss", _sell_or_lose),
    "edit-item": ("edit of an item", _edit_item),
    "receive": ("money", _cash),
    "spend": ("payment", _cash),
    "live": ("change of life", lambda v: playing.LifeEvent(v.text("kind"), v.text("words"))),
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
_AFFECT_AN_ATTACK = (
    *("cover", "aim", "heal", "heal-all", "end-round", "undo", "redo"),
    *("stow", "reload", "buy", "loot", "sell", "lose", "edit-item"),
    *spoils.FOR_PLAYERS,
)
"""The forms that could better a fighter's cover, aim, wounds, armour or weapon."""
_GUARDED = {do: attacking.unless_in_an_attack(_ACTS[do]) for do in _AFFECT_AN_ATTACK}
ACTIONS: dict[str, Action] = {
    do: rolling.returning_to_view(act, view_of) for do, act in {**_ACTS, **_GUARDED}.items()
}
