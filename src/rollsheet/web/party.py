"""The party at a glance, and the end of a game night."""

from collections.abc import Sequence

from rollsheet.campaign.roster import Party, party_tables
from rollsheet.core.character import Entry, new_id
from rollsheet.core.ledger import NIGHT
from rollsheet.core.words import listed
from rollsheet.editor.advancing import Grant, earns, last_night
from rollsheet.web.http import Response
from rollsheet.web.roster import namesakes, tags_among
from rollsheet.web.visit import Action, Visit


def show(visit: Visit, awarded_already: Sequence[str] = ()) -> Response:
    """A table for each game that the player characters, or those with a tag, are from."""
    roster = visit.workshop.roster
    party = Party.of(roster, visit.text("tag"))
    earners = [member for member in party.members if earns(member.character)]
    night = last_night(member.character for member in earners)
    return visit.page(
        "party.html",
        party=party.members,
        namesakes=namesakes(party.members),
        passed_over=party.passed_over(),
        tables=party_tables(visit.campaign, party.members),
        earners=[member for member in earners if member.sheet.finished],
        drafts=[member.sheet.title for member in earners if not member.sheet.finished],
        nightless=sorted({m.sheet.game_title for m in party.members if not earns(m.character)}),
        last_night=night,
        were_there=[
            member.sheet.title
            for member in earners
            if night and any(entry.id == night.id for entry in member.character.ledger)
        ],
        awarded_already=awarded_already,
        unsent=bool(awarded_already or (visit.error and "points" in visit.fields)),
        tags=tags_among(roster.members()),
    )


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
