"""The party at a glance, and the end of a game night."""

from starlette.responses import Response

from rollsheet.campaign.parties import party_tables
from rollsheet.core import limits
from rollsheet.core.advancement import NIGHT
from rollsheet.core.words import listed
from rollsheet.editor.game_night import end_night
from rollsheet.games import all_games
from rollsheet.referee.party import in_party
from rollsheet.web.roster import tags_among, ticked
from rollsheet.web.routing import Action
from rollsheet.web.visit import Visit


def show(visit: Visit) -> Response:
    """A table for each game that the player characters, or those with a tag, are from."""
    everyone = list(visit.shop.roster.members())
    party = [member for member in everyone if in_party(member.character, visit.text("tag"))]
    earning = {
        game.id for game in all_games() if game.advancement and NIGHT in game.advancement.grants
    }
    earners = [member for member in party if member.character.game in earning]
    return visit.page(
        "party.html",
        party=party,
        tables=party_tables(visit.campaign, party),
        earners=[member for member in earners if member.sheet.finished],
        drafts=[member.sheet.title for member in earners if not member.sheet.finished],
        tags=tags_among(everyone),
    )


def _end_night(visit: Visit) -> None:
    party = [visit.campaign.open(path) for path in ticked(visit)]
    for opened in party:
        # The second half of a double click must not end another night.
        entries = str(len(opened.character.ledger))
        if visit.text(f"entries.{opened.path.name}", entries) != entries:
            visit.say(f"{opened.sheet.title} has just had an entry, so nothing more was awarded.")
            return
    points = visit.number("points", 0, limits.NUMBER)
    results = end_night(visit.campaign, party, points, visit.date(), visit.text("reason"))
    if awarded := [opened.sheet.title for opened, passed_over in results if not passed_over]:
        visit.say(f"The night is over. Awarded {points:,} to {listed(awarded)}.")
    for opened, passed_over in results:
        if passed_over:
            visit.say(f"Nothing for {opened.sheet.title}: {passed_over}.")


ACTIONS: dict[str, Action] = {"end-night": _end_night}
