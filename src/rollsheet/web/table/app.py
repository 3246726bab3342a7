"""The players' addresses. No page or action of the referee's is among them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import cast

from rollsheet.core.errors import Forbidden, Refusal
from rollsheet.core.evaluate import evaluate
from rollsheet.referee.orders import Order, fresh_seed
from rollsheet.web import (
    attacking,
    character,
    export,
    journal,
    live,
    play,
    play_page,
    portraits,
    rolling,
    sending,
    spoils,
)
from rollsheet.web.http import Response
from rollsheet.web.routing import ASSETS, Page, route
from rollsheet.web.table import home, other_browser, prompts
from rollsheet.web.table.visit import NO_SEAT, PlayersVisit
from rollsheet.web.visit import Action, Visit

MOST_CHARACTERS = 10
_BUILDING = (
    *("choose", "roll", "roll-on", "number", "write", "allocate", "add-row", "forget", "finish"),
    *("buy", "undo", "redo", "reroll", "portrait", "no-portrait", "start", "surprise", "trim"),
)
_PLAYING = (
    *rolling.CHANGES,
    *attacking.FOR_PLAYERS,
    *spoils.FOR_PLAYERS,
    *("end-turn", "keep-roll"),
    *("roll", "follow", "buy", "loot", "sell", "lose", "receive", "spend", "pay-in", "take-out"),
    *("edit-item", "live", "undo", "redo"),
)


def respond(visit: PlayersVisit) -> Response:
    """The answer to one request. A stranger gets only the page that takes a key."""
    if visit.seat:
        return route((*OPEN, *PAGES), visit)
    if any(re.fullmatch(page.address, visit.request.path) for page in OPEN):
        return route(OPEN, visit)
    visit.error = Forbidden(NO_SEAT)
    return _join_page(visit)


def _for_players(act: Callable[[PlayersVisit], Response | None]) -> Callable[[Visit], Response]:
    """Tells the type checker that the visit is a player's, as only `respond` routes here."""
    return cast(Callable[[Visit], Response], act)


def _join_page(visit: Visit) -> Response:
    return visit.page("table/join.html")


def _join(visit: PlayersVisit) -> Response:
    key = visit.text("key").rpartition("#")[2]
    if visit.seating.seat_with(key) is None:
        raise Forbidden("that link seats nobody; ask the referee for a new one")
    cookie = f"{visit.seating.cookie}={key}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax"
    if visit.seating.address.startswith("https:"):
        cookie += "; Secure"
    redirect = visit.go(visit.url("/"))
    return replace(redirect, headers={**redirect.headers, "Set-Cookie": cookie})


def _of_prompts(visit: Visit) -> str:
    """Every live page of a player's shows what waits for them, so it watches at least that."""
    seat = visit.reader.seat
    return prompts.fingerprint_for(visit, seat) if seat else ""


def _of_character(visit: Visit) -> str:
    return live.of_character(visit) + _of_prompts(visit)


def _of_journal(visit: Visit) -> str:
    return _of_prompts(visit) if visit.text("q") else live.of_campaign(visit)


def _sheet(visit: PlayersVisit) -> Response:
    member = visit.member(visit.parts["id"])
    return visit.page("table/sheet.html", sheet=member.sheet, portrait=visit.portrait(member))


def _portrait(visit: PlayersVisit) -> Response:
    member = visit.member(visit.parts["who"])
    return portraits.picture(member.path, member.character)


def _new(visit: PlayersVisit) -> Response:
    seat, rules = visit.require_seat(), visit.rules()
    if sum(seat.owns(each.character) for each in visit.members()) >= MOST_CHARACTERS:
        raise Refusal(
            f"a seat has at most {MOST_CHARACTERS} characters; ask the referee to bin one"
        )
    character = rules.blank()
    if visit.text("do") == "roll":
        character = Order(rules, {"role": "pc"}).character(fresh_seed()).character
    made = evaluate(rules, replace(character, player=seat.player))
    return visit.go(visit.home_of(visit.campaign.add(made)))


def _ask(visit: PlayersVisit) -> None:
    about = visit.open(visit.parts["who"]).character.id if "who" in visit.parts else ""
    visit.workshop.seats.ask(visit.require_seat(), about, visit.text("text"))
    visit.seating = visit.workshop.seats.read()
    visit.say("The referee has your request.")


def _only(actions: Mapping[str, Action], names: tuple[str, ...]) -> dict[str, Action]:
    """Those of the referee's actions that are named, and asking the referee."""
    return {**{name: actions[name] for name in names}, "ask": _for_players(_ask)}


OPEN = (
    Page("/join", _join_page, {"join": _for_players(_join)}),
    Page(other_browser.ADDRESS, _for_players(other_browser.show)),
    *ASSETS,
)
_CHARACTER = _only(character.ACTIONS, _BUILDING)
_PLAY = {**_only(play.ACTIONS, _PLAYING), "offer": rolling.one_at_a_time(prompts.offer)}
_HOME = {
    "new": _for_players(_new),
    "roll": _for_players(_new),
    "ask": _for_players(_ask),
    "other-browser": _for_players(other_browser.go),
    **journal.KEEPING,
}
_ANSWERS: dict[str, Action] = {
    "answer-call": rolling.one_at_a_time(prompts.answer_call),
    "accept-offer": rolling.one_at_a_time(prompts.accept),
    "decline-offer": prompts.decline,
    "withdraw-offer": prompts.withdraw,
    "put-away": prompts.put_away,
}
"""Whatever waits for a player is shown on each page, and so can be answered on each."""
_SHOWN = (
    Page("/", _for_players(home.show), _HOME, live.of_campaign),
    Page("/c/(?P<who>[^/]+)", play_page.opening, _CHARACTER, live.of_campaign),
    Page("/c/(?P<who>[^/]+)/(?P<tab>play)", play_page.show, _PLAY, live.of_campaign),
    Page("/c/(?P<who>[^/]+)/(?P<tab>[^/]+)", character.show, _CHARACTER, _of_character),
    Page("/export", _for_players(home.show), {"download": export.ACTIONS["download"]}),
    Page("/journal", journal.show, journal.FOR_PLAYERS, _of_journal),
    Page("/journal/contents", journal.contents, journal.CONTENTS_ACTIONS, _of_prompts),
    Page("/journal/rolls", journal.rolls, journal.KEEPING, _of_prompts),
    Page("/sheet/(?P<id>[^/]+)", _for_players(_sheet), etag=live.of_campaign),
)
PAGES = (
    Page("/c/(?P<who>[^/]+)/send", sending.file),
    Page("/journal/picture/(?P<entry>[^/]+)", journal.picture),
    Page("/portrait/(?P<who>[^/]+)", _for_players(_portrait)),
    *(page._replace(actions={**page.actions, **_ANSWERS}) for page in _SHOWN),
)
