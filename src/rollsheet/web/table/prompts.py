"""What waits for one player on all their pages: attacks, calls for a roll, offers and handouts."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from rollsheet.campaign.journal.pages import JournalEntry
from rollsheet.campaign.journal.waiting import BLIND, Call, Gift, read_waiting
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.seats import Seat
from rollsheet.campaign.standing import distinct_names, is_played
from rollsheet.campaign.table_rules import file_stamp
from rollsheet.core.character import digest
from rollsheet.core.entries import SOMEONE
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.words import capitalised
from rollsheet.editor import calls, gifts
from rollsheet.editor.editor import Editor
from rollsheet.editor.for_players import CallInView, public_call
from rollsheet.editor.journal import writing
from rollsheet.web.attacking import require_no_attack_on
from rollsheet.web.calls import Row, roll_for, row_of
from rollsheet.web.play import fight_if_readable
from rollsheet.web.visit import Visit


class ToRoll(NamedTuple):
    """A roll that one of the player's characters is asked for."""

    call: CallInView
    row: Row


class NamedOffer(NamedTuple):
    """An offer, with the names of its two sides, and any `objection` to accepting it now."""

    gift: Gift
    giver: str
    taker: str
    objection: str = ""


class Attacked(NamedTuple):
    """One of the player's characters, whose defence an attack waits for at this address."""

    name: str
    address: str


class Prompts(NamedTuple):
    """All that waits for a player. `answered` is tonight's latest call with results to see."""

    attacked: Sequence[Attacked] = ()
    to_roll: Sequence[ToRoll] = ()
    offers_in: Sequence[NamedOffer] = ()
    offers_out: Sequence[NamedOffer] = ()
    handouts: Sequence[JournalEntry] = ()
    answered: CallInView | None = None

    @property
    def waiting(self) -> list[str]:
        """The id of each thing that waits for a press."""
        ids = [each.address for each in self.attacked]
        ids += [each.call.id + each.row.asked.character for each in self.to_roll]
        return [*ids, *(e.gift.id for e in self.offers_in), *(e.key for e in self.handouts)]


class _Waiting(NamedTuple):
    """The part of the waiting calls, offers and handouts that concerns one player."""

    calls: Sequence[tuple[Call, CallInView]]
    gifts: Sequence[Gift]
    handouts: Sequence[JournalEntry]


def prompts_for(visit: Visit, seat: Seat) -> Prompts:
    """Only attacks wait if the file of calls cannot be read. The referee's Call page says why."""
    with suppress(BadInput, OSError):
        known = _waiting_for(visit, seat)
        now = fight_if_readable(visit) if any(view.own for _, view in known.calls) else None
        to_roll = [
            ToRoll(view, row_of(visit, now, call, asked))
            for call, view in known.calls
            for asked in view.own
        ]
        offers = [NamedOffer(e, _name(visit, e.giver), _name(visit, e.taker)) for e in known.gifts]
        with_results = [
            view for call, view in known.calls if view.asked and calls.is_of_today(call)
        ]
        open_offers = [each for each in offers if not each.gift.declined]
        offers_in = [each for each in open_offers if visit.owns(each.gift.taker)]
        return Prompts(
            attacked=_attacked(visit),
            # The referee's card says why someone cannot roll.
            to_roll=[each for each in to_roll if each.row.ready],
            offers_in=[_with_any_objection(visit, each) for each in offers_in],
            offers_out=[each for each in offers if visit.owns(each.gift.giver)],
            handouts=known.handouts,
            answered=with_results[-1] if with_results else None,
        )
    return Prompts(_attacked(visit))


def fingerprint_for(visit: Visit, seat: Seat) -> str:
    """A fingerprint of what `prompts_for` would give, which is quicker to take."""
    attack = waiting.id if (waiting := visit.workshop.fight.waiting) else ""
    with suppress(BadInput, OSError):
        known = _waiting_for(visit, seat)
        views = [view for _, view in known.calls]
        # A wound changes the chance on a button.
        stamps = [file_stamp(visit.path(each.character)) for view in views for each in view.own]
        return digest([views, stamps, known.gifts, known.handouts, attack])
    return digest(["unreadable", attack])


def _attacked(visit: Visit) -> list[Attacked]:
    """A character's own Play tab has the question itself, and so is not told of it."""
    if not (visit.workshop.fight.waiting and (order := visit.order_of_fight())):
        return []
    return [
        Attacked(each.name, f"{visit.home(each.who)}/play")
        for each in order.places
        if each.who in order.asked and visit.owns(each.who) and not _is_on_play_tab(visit, each.who)
    ]


def _is_on_play_tab(visit: Visit, character_id: str) -> bool:
    # An address that names no tab opens on Play, though a form that is sent there is the builder's.
    tab = visit.parts.get("tab", "play" if visit.request.method == "GET" else "build")
    return (visit.parts.get("who"), tab) == (character_id, "play")


def _waiting_for(visit: Visit, seat: Seat) -> _Waiting:
    folder = visit.campaign.folder
    waiting = read_waiting(folder).contents
    views = ((call, public_call(call, visit.owns)) for call in waiting.calls)
    return _Waiting(
        [(call, view) for call, view in views if view],
        [each for each in waiting.gifts if visit.owns(each.giver) or visit.owns(each.taker)],
        list(writing.unread_by(folder, seat)),
    )


def _with_any_objection(visit: Visit, offered: NamedOffer) -> NamedOffer:
    try:
        gifts.require_possible(*_both_sides(visit, offered.gift), offered.gift)
    except BadInput as error:
        return offered._replace(objection=capitalised(visit.worded(error)))
    return offered


def _name(visit: Visit, character_id: str) -> str:
    everyone = (each.character for each in visit.workshop.roster.as_last_read() if not each.copy_of)
    known = [each for each in everyone if is_played(each)]
    names = dict(zip((each.id for each in known), distinct_names(known), strict=True))
    return names.get(character_id, capitalised(SOMEONE))


# Their answers


def answer_call(visit: Visit) -> None:
    """Rolls for one of the player's own. A blind roll's dice are not theirs to see, or to type."""
    call, _ = calls.find(visit.campaign.folder, visit.text("call"))
    own = (e for e in call.asked if e.character == visit.text("asked") and not e.fighter)
    if (asked := next(own, None)) is None or not visit.owns(asked.character):
        raise Missing(calls.CLOSED)
    if call.secrecy == BLIND:
        roll_for(visit, call, asked)
        visit.say(f"Rolled {asked.what}. Only the referee sees how it went.")
        return
    roll = roll_for(visit, call, asked, visit.text("dice"))
    # Their own Play tab shows it among the dice.
    if not _is_on_play_tab(visit, asked.character):
        visit.say(writing.roll_in_words(roll))


def offer(visit: Visit) -> None:
    """Offers an item or money, from the character whose page this is."""
    if not (taker := visit.text("to")):
        raise BadInput("choose who to offer it to")
    giver = visit.open(visit.parts["who"])
    if taker not in (each.character.id for each in visit.others_in_the_party(giver)):
        raise Missing("they are not in the party now")
    gift = Gift.model_construct(
        id=visit.request_id,
        giver=giver.character.id,
        taker=taker,
        item=visit.text("name"),
        count=visit.text("count"),
        seen=visit.text("seen"),
        reason=visit.text("reason"),
    )
    made = gifts.offer(visit.campaign.folder, *_both_sides(visit, gift), gift)
    visit.say(f"Offered {made.what} to {_name(visit, taker)}. It is yours until they accept.")


def accept(visit: Visit) -> None:
    """Takes what was offered. That changes the giver's file, so it needs a referee's editor."""
    gift = _own_gift(visit, as_the_taker=True)
    giver, taker = _both_sides(visit, gift)
    if visit.workshop.fight.waiting:
        now = visit.workshop.fight.now()
        for who in filter(None, (now.playing(giver.path), now.playing(taker.path))):
            require_no_attack_on(visit, who.key)
    editor = Editor(on_saving=visit.campaign.remember)
    visit.say(*gifts.accept(editor, visit.campaign.folder, giver, taker, gift).notices)


def decline(visit: Visit) -> None:
    """Turns an offer down."""
    gifts.decline(visit.campaign.folder, _own_gift(visit, as_the_taker=True))


def withdraw(visit: Visit) -> None:
    """Takes one's own offer back."""
    gifts.withdraw(visit.campaign.folder, _own_gift(visit, as_the_taker=False))


def put_away(visit: Visit) -> None:
    """Takes a handout off the player's pages."""
    if seat := visit.reader.seat:
        writing.put_away(visit.campaign.folder, seat, visit.text("entry"))


def _own_gift(visit: Visit, *, as_the_taker: bool) -> Gift:
    gift = gifts.find(visit.campaign.folder, visit.text("offer"))
    if not visit.owns(gift.taker if as_the_taker else gift.giver):
        raise Missing(gifts.NOT_OPEN)
    return gift


def _both_sides(visit: Visit, gift: Gift) -> tuple[Opened, Opened]:
    """The giver and the taker, secrets included. Only public things may be drawn from them."""
    everyone = [each for each in visit.workshop.roster.characters() if not each.copy_of]
    paths = {each.character.id: each.path for each in reversed(everyone)}
    if not all(each in paths and visit.knows_of(each) for each in (gift.giver, gift.taker)):
        raise Missing("one of the two is no longer at the table")
    giver, taker = (
        visit.campaign.open(paths[each], showing=True) for each in (gift.giver, gift.taker)
    )
    return giver, taker
