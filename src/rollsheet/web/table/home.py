"""A player's home page: their characters, the others, the fight and the latest rolls."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from rollsheet.campaign.roster import Member
from rollsheet.campaign.standing import is_in_party
from rollsheet.editor.for_players import TurnOrder
from rollsheet.editor.journal.reading import Journal
from rollsheet.referee.chapters import Chapter, Line
from rollsheet.referee.search import searchable
from rollsheet.web import (
    rolling,
    spoils,
)
from rollsheet.web.http import Response
from rollsheet.web.paging import paged
from rollsheet.web.status_bar import round_in_words
from rollsheet.web.table.visit import PlayersVisit
from rollsheet.web.templating import token

_PEOPLE_ON_A_PAGE = 50
_SPOILS_NAMED = 5
_LINES_OF_LAST_TIME = 3


class Person(NamedTuple):
    """A character in a list. `player` is named only for someone else's player character."""

    member: Member
    address: str
    player: str = ""


class FightNews(NamedTuple):
    """How the fight stands."""

    order: TurnOrder
    round: str
    turn: str
    is_own_turn: bool


def show(visit: PlayersVisit) -> Response:
    """The page. During a fight, the order of turns takes the place of last time's story."""
    seat = visit.require_seat()
    known = sorted(visit.members(), key=lambda member: searchable(member.sheet.title))
    own = [each for each in known if seat.owns(each.character)]
    others = [each for each in known if not seat.owns(each.character)]
    party = {m.path for m in others if is_in_party(m.character, m.sheet, visit.seating)}
    page = paged(visit, sorted(others, key=lambda each: each.path not in party), _PEOPLE_ON_A_PAGE)
    order = visit.order_of_fight()
    last_time = None
    if order is None:
        # Listing the members has just read the roster.
        last_time = Journal(visit.workshop.roster, visit.reader, as_last_read=True).last_time()
    return visit.page(
        "table/home.html",
        page=page,
        own=[Person(each, visit.home(each.character.id)) for each in own],
        party=[_someone_else(visit, each) for each in page.rows if each.path in party],
        met=[_someone_else(visit, each) for each in page.rows if each.path not in party],
        requests=[each for each in visit.seating.requests if seat.is_for(each.player)],
        spoils=_spoils_in_words(visit) if own else "",
        fight=_fight_news(order, {each.character.id for each in own}) if order else None,
        rolls=list(islice(visit.recent_rolls(), rolling.RECENT_ROLLS)),
        last_time=last_time,
        first_lines=_first_lines(last_time) if last_time else [],
    )


def _someone_else(visit: PlayersVisit, member: Member) -> Person:
    character = member.character
    player = character.player if character.role == "pc" else ""
    return Person(member, visit.url(f"/sheet/{token(character.id)}"), player)


def _spoils_in_words(visit: PlayersVisit) -> str:
    names = [each.item.shown for each in spoils.on_offer(visit) if each.item.quantity]
    words = ", ".join(names[:_SPOILS_NAMED])
    return f"{words} and more" if len(names) > _SPOILS_NAMED else words


def _fight_news(order: TurnOrder, own_ids: Collection[str]) -> FightNews:
    acting = next((each for each in order.places if each.has_turn), None)
    is_own_turn = acting is not None and acting.who in own_ids
    turn = ""
    if acting:
        turn = "Your turn!" if is_own_turn else f"{acting.name}'s turn."
    return FightNews(order, round_in_words(order), turn, is_own_turn)


def _first_lines(chapter: Chapter) -> Sequence[Line]:
    """The start of what happened, for a night that has no recap."""
    return chapter.sections[0].lines[:_LINES_OF_LAST_TIME] if chapter.sections else []
