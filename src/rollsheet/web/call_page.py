"""The Call page, where the referee speaks to the table: calls for rolls, and handouts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from rollsheet.campaign.journal import pages, pictures
from rollsheet.campaign.journal.waiting import (
    BLIND,
    OPEN,
    PRIVATE,
    SECRECIES,
    Call,
    CalledCharacter,
    Gift,
    read_waiting,
)
from rollsheet.core.errors import BadInput, Missing, located
from rollsheet.core.words import listed
from rollsheet.editor import calls, gifts
from rollsheet.editor.journal.writing import REFEREES_TEXT
from rollsheet.editor.turns import Turns
from rollsheet.web import journal, rolling
from rollsheet.web.call_forms import CallForm, OpposedCallForm
from rollsheet.web.calls import Row, actor_of, roll_for, row_of
from rollsheet.web.http import Response
from rollsheet.web.play import fight_if_readable
from rollsheet.web.visit import ONCE, Action, Visit

_FORMS = {"roll": "A roll", "opposed": "An opposed roll", "handout": "A word or a handout"}
_SECRECIES = {
    OPEN: ("Open", "Everyone sees"),
    PRIVATE: ("Private", "Each sees their own"),
    BLIND: ("Blind", "Only you see"),
}
_CLEAR_THE_FORM = ("call", "oppose")
"""The forms after which nothing stays picked."""


class Card(NamedTuple):
    """A call with its answers."""

    call: Call
    rows: Sequence[Row]

    @property
    def can_roll(self) -> int:
        """How many have still to roll, and can."""
        return len([row for row in self.rows if row.ready])

    @property
    def roll_all_label(self) -> str:
        """The label of the button that rolls for several at once, if several have to."""
        if self.can_roll < 2:
            return ""
        return "Roll for them all" if self.can_roll == len(self.rows) else "Roll for the rest"


class Offer(NamedTuple):
    """An offer between two players' characters, with their names."""

    gift: Gift
    giver: str
    taker: str


def show(visit: Visit) -> Response:
    """The calls that wait and the latest answers, and one form at a time."""
    waiting, form = read_waiting(visit.campaign.folder).contents, visit.word("form", _FORMS)
    if visit.request.method == "POST" and visit.text("do") in _CLEAR_THE_FORM and not visit.error:
        visit.fields = {name: visit.text(name) for name in ("form", "game") if visit.text(name)}
    current = [each for each in reversed(waiting.calls) if calls.is_current(each)]
    now = fight_if_readable(visit)
    cards = [_card(visit, now, each) for each in current]
    newest, older = cards[:1], cards[1:]
    return visit.page(
        "call.html",
        forms=_FORMS,
        form=form,
        secrecies=_SECRECIES,
        is_picked=bool(visit.text("trait") or visit.text("first") or form == "handout"),
        address=_address(visit),
        cards=[*newest, *(each for each in older if not each.call.is_answered)],
        earlier=[each for each in older if each.call.is_answered],
        calling=CallForm(visit, now) if form == "roll" else None,
        contest=OpposedCallForm(visit, now) if form == "opposed" else None,
        audiences=_audiences(visit) if form == "handout" else [],
        unread=sorted({each.player for each in waiting.unread}),
        offers=_offers(visit, waiting.gifts),
        most_text=REFEREES_TEXT,
        picture_side=pictures.SIDE,
    )


def _address(visit: Visit) -> str:
    """The page with its form as it is filled in, for the cards' buttons and for catching up."""
    if visit.request.method == "POST" and visit.text("do") in _CLEAR_THE_FORM:
        if not visit.error:
            return "?" + urlencode(visit.fields, errors="replace")
        pairs = visit.request.form
    else:
        pairs = visit.request.query
    return "?" + urlencode(
        [each for each in pairs if each[0] not in ("do", ONCE)], errors="replace"
    )


def _audiences(visit: Visit) -> list[journal.Audience]:
    return [each for each in journal.audiences(visit) if each.value != pages.REFEREE]


def _offers(visit: Visit, offered: Sequence[Gift]) -> list[Offer]:
    """The offers that wait, named from the roster as the page's form has just read it."""
    everyone = visit.workshop.roster.as_last_read()
    names = {each.character.id: each.character.title for each in everyone} if offered else {}
    return [
        Offer(each, names.get(each.giver, "Someone"), names.get(each.taker, "someone"))
        for each in offered
        if not each.declined
    ]


def _card(visit: Visit, now: Turns | None, call: Call) -> Card:
    return Card(call, [row_of(visit, now, call, each) for each in call.asked])


def _call(visit: Visit) -> None:
    calling = CallForm(visit, fight_if_readable(visit))
    if not calling.trait:
        raise BadInput("pick what to roll first")
    ticked = [each for each in calling.prospects if each.is_ticked]
    called = [each.called for each in ticked if each.called]
    if ticked and not called:
        raise BadInput(ticked[0].refusal, ticked[0].person.name)
    secrecy = visit.word("secrecy", SECRECIES)
    calls.call_for_a_roll(
        visit.campaign.folder, visit.request_id, called, calling.difficulty, secrecy
    )
    if unable := [each.person.name for each in ticked if each.refusal]:
        visit.say(f"Left out, as they cannot roll that: {listed(unable)}.")


def _oppose(visit: Visit) -> None:
    first, second = OpposedCallForm(visit, fight_if_readable(visit)).called()
    secrecy = visit.word("secrecy", SECRECIES)
    calls.call_for_a_contest(visit.campaign.folder, visit.request_id, first, second, secrecy)


def _asked(visit: Visit) -> tuple[Call, CalledCharacter]:
    call, asked = calls.find(visit.campaign.folder, visit.text("call"), visit.text("asked"))
    if asked is None:
        raise Missing("that call does not ask them")
    return call, asked


def _roll_for(visit: Visit) -> None:
    call, asked = _asked(visit)
    roll_for(visit, call, asked, visit.text(f"dice.{call.id}.{asked.key}"))


def _roll_the_rest(visit: Visit) -> None:
    """Any real dice that have been entered on the card are used."""
    folder, call_id = visit.campaign.folder, visit.text("call")
    for each in calls.find(folder, call_id)[0].asked:
        call, asked = calls.find(folder, call_id, each.key)
        if asked and row_of(visit, fight_if_readable(visit), call, asked).ready:
            with located(asked.name):
                roll_for(visit, call, asked, visit.text(f"dice.{call.id}.{asked.key}"))


def _skip(visit: Visit) -> None:
    calls.skip(visit.campaign.folder, *_asked(visit), skipped=visit.text("do") == "skip")


def _rule(visit: Visit) -> None:
    _, asked = _asked(visit)
    actor = actor_of(visit, fight_if_readable(visit), asked)
    rolling.follow(visit, actor, rolling.known_roll(visit))


def _accept_offer(visit: Visit) -> None:
    """For a player who has no phone."""
    gift = gifts.find(visit.campaign.folder, visit.text("offer"))
    giver, taker = visit.open(gift.giver), visit.open(gift.taker)
    gifts.accept(visit.workshop.editor, visit.campaign.folder, giver, taker, gift)
    visit.say(f"{taker.sheet.title} has {gift.what} now.")


def _cancel_offer(visit: Visit) -> None:
    gifts.withdraw(visit.campaign.folder, gifts.find(visit.campaign.folder, visit.text("offer")))


_ACTS: dict[str, Callable[[Visit], None]] = {
    "call": _call,
    "oppose": _oppose,
    "roll-for": _roll_for,
    "roll-the-rest": _roll_the_rest,
    "skip": _skip,
    "ask-again": _skip,
    "rule": _rule,
    "close": lambda visit: calls.close(visit.campaign.folder, visit.text("call")),
    "accept-offer": _accept_offer,
    "cancel-offer": _cancel_offer,
}
ACTIONS: dict[str, Action] = {
    **{do: rolling.one_at_a_time(act) for do, act in _ACTS.items()},
    "hand-out": journal.hand_out,
}
