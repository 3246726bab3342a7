"""The party at a glance, and the end of a game night."""

from collections.abc import Iterator, Sequence

from rollsheet.campaign.roster import Member, Party, party_tables
from rollsheet.core.character import Entry, new_id
from rollsheet.core.ledger import NIGHT
from rollsheet.core.words import listed
from rollsheet.editor.advancing import Grant, earns, last_night
from rollsheet.referee.party import PartyTable
from rollsheet.web.http import Response
from rollsheet.web.paging import paged
from rollsheet.web.roster import namesakes, tags_among
from rollsheet.web.visit import Action, Visit

_COLUMNS = 40
_MOST_PASSED_OVER = 20


def show(visit: Visit, awarded_already: Sequence[str] = ()) -> Response:
    """A table for each game that the player characters, or those with a tag, are from."""
    roster = visit.workshop.roster
    party = Party.of(roster, visit.text("tag"))
    page, passed_over = paged(visit, party.members, _COLUMNS), party.passed_over()
    earners = [member for member in page.rows if earns(member.character)]
    night = last_night(member.character for member in earners)
    return visit.page(
        "party.html",
        page=page,
        party=page.rows,
        namesakes=namesakes(page.rows),
        passed_over=passed_over[:_MOST_PASSED_OVER],
        more_passed_over=len(passed_over[_MOST_PASSED_OVER:]),
        tables=list(_tables(visit, party.members, page.rows)),
        earners=[member for member in earners if member.sheet.finished],
        drafts=[member.sheet.title for member in earners if not member.sheet.finished],
        nightless=sorted({m.sheet.game_title for m in page.rows if not earns(m.character)}),
        last_night=night,
        were_there=[
            member.sheet.title
            for member in earners
            if night and any(entry.id == night.id for entry in member.character.ledger)
        ],
        awarded_already=awarded_already,
        unsent=bool(awarded_already or (visit.error and "points" in visit.fields)),
        tags=tags_among(roster.as_last_read()),
    )


def _tables(visit: Visit, party: Sequence[Member], shown: Sequence[Member]) -> Iterator[PartyTable]:
    """The whole party's tables, with only the columns of those who are shown."""
    paths = {member.path for member in shown}
    for game in dict.fromkeys(member.character.game for member in shown):
        own = [member for member in party if member.character.game == game]
        (table,) = party_tables(visit.campaign, own)
        yield table.columns([place for place, member in enumerate(own) if member.path in paths])


def _end_night(visit: Visit) -> Response | None:
    party = [visit.open(who) for who in visit.ticked()]
    points, date, reason = map(visit.text, ("points", "date", "reason"))
    night = Grant(NIGHT, points, id=visit.text("id", new_id()), date=date, reason=reason)
    day = night.dated(Entry(NIGHT)).date
    awarded_already = [
        opened.sheet.title
        for opened in party
        if not night.is_done(opened)
        and any((entry.kind, entry.date) == (NIGHT, day) for entry in opened.character.ledger)
    ]
    if awarded_already and not visit.text("again"):
        return show(visit, awarded_already)
    names = [change.after.sheet.title for change in visit.workshop.editor.do_all(party, night)]
    visit.say(f"The night is over. Awarded {points} to {listed(names)}.")
    return None


ACTIONS: dict[str, Action] = {"end-night": _end_night}
