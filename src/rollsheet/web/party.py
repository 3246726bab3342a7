"""The party at a glance, and the end of a game night."""

from rollsheet.campaign.roster import Party, party_tables
from rollsheet.core.character import new_id
from rollsheet.core.ledger import NIGHT
from rollsheet.core.words import listed
from rollsheet.editor.advancing import Grant, earns
from rollsheet.web.http import Response
from rollsheet.web.roster import tags_among
from rollsheet.web.visit import Action, Visit


def show(visit: Visit) -> Response:
    """A table for each game that the player characters, or those with a tag, are from."""
    roster = visit.workshop.roster
    party = Party.of(roster, visit.text("tag"))
    earners = [member for member in party.members if earns(member.character)]
    return visit.page(
        "party.html",
        party=party.members,
        passed_over=party.passed_over(),
        tables=party_tables(visit.campaign, party.members),
        earners=[member for member in earners if member.sheet.finished],
        drafts=[member.sheet.title for member in earners if not member.sheet.finished],
        tags=tags_among(roster.members()),
    )


def _end_night(visit: Visit) -> None:
    party = [visit.open(who) for who in visit.ticked()]
    points, date, reason = map(visit.text, ("points", "date", "reason"))
    night = Grant(NIGHT, points, id=visit.text("id", new_id()), date=date, reason=reason)
    names = [change.after.sheet.title for change in visit.workshop.editor.do_all(party, night)]
    visit.say(f"The night is over. Awarded {points} to {listed(names)}.")


ACTIONS: dict[str, Action] = {"end-night": _end_night}
