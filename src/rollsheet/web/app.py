"""The addresses of the referee's workshop."""

from rollsheet.web import (
    backup,
    bin,
    call_page,
    character,
    encounter,
    encounter_page,
    export,
    forecast,
    imports,
    journal,
    live,
    npcs,
    odds,
    party,
    plans,
    play,
    play_page,
    portraits,
    receiving,
    roster,
    routing,
    sending,
    settings,
)
from rollsheet.web.homebrew import browse, entry, paste, text
from rollsheet.web.http import Request, Response
from rollsheet.web.routing import ASSETS, Page
from rollsheet.web.table import page as table
from rollsheet.web.visit import Visit
from rollsheet.web.workshop import Workshop

PAGES = (
    Page("/", roster.show, roster.ACTIONS, live.of_campaign),
    Page("/arrival", receiving.show, receiving.ACTIONS),
    Page("/arrival/portrait", receiving.portrait),
    Page("/backup", backup.show, backup.ACTIONS),
    Page(r"/backup/campaign\.zip", backup.whole),
    Page("/bin", bin.show, bin.ACTIONS),
    Page(r"/bin/(?P<name>[^/]+\.replaced)", bin.replaced_rules),
    Page("/c/(?P<who>[^/]+)/file", export.character_file),
    Page("/c/(?P<who>[^/]+)/send", sending.file),
    Page("/c/(?P<who>[^/]+)/link", sending.link, sending.LINK_ACTIONS),
    Page("/c/(?P<who>[^/]+)", play_page.opening, character.ACTIONS, live.of_campaign),
    Page("/c/(?P<who>[^/]+)/(?P<tab>play)", play_page.show, play.ACTIONS, live.of_campaign),
    Page("/c/(?P<who>[^/]+)/(?P<tab>[^/]+)", character.show, character.ACTIONS, live.of_character),
    Page("/call", call_page.show, call_page.ACTIONS, live.of_campaign),
    Page("/portrait/(?P<who>[^/]+)", portraits.show),
    Page("/encounter", encounter_page.show, encounter.ACTIONS, live.of_campaign),
    Page("/encounter/plans", plans.show_all, plans.LIST_ACTIONS),
    Page("/encounter/plans/(?P<plan>[^/]+)", plans.show, plans.ACTIONS, live.of_campaign),
    Page("/export", export.show, export.ACTIONS),
    Page("/forecast", forecast.show),
    Page("/homebrew", browse.show, browse.ACTIONS),
    Page("/homebrew/entry", entry.show, entry.ACTIONS),
    Page("/homebrew/paste", paste.show, paste.ACTIONS),
    Page("/homebrew/text", text.show, text.ACTIONS),
    Page("/import", imports.opening, imports.ACTIONS),
    Page("/journal", journal.show, journal.ACTIONS, live.of_journal),
    Page("/journal/contents", journal.contents, journal.CONTENTS_ACTIONS),
    Page("/journal/picture/(?P<entry>[^/]+)", journal.picture),
    Page("/journal/rolls", journal.rolls, journal.KEEPING),
    Page("/npcs", npcs.show, npcs.ACTIONS),
    Page("/party", party.show, party.ACTIONS, live.of_campaign),
    Page("/odds", odds.dice),
    Page("/odds/career", odds.career),
    Page("/odds/sample", odds.sampled),
    Page("/settings", settings.show, settings.ACTIONS),
    Page(r"/settings/rules\.zip", settings.shared),
    Page("/table", table.show, table.ACTIONS, live.of_table),
    *ASSETS,
)


def respond(workshop: Workshop, request: Request) -> Response:
    """The answer to one request."""
    return routing.route(PAGES, Visit(workshop, request))


def refuse(workshop: Workshop, request: Request, cause: str, status: int) -> Response:
    """The workshop's page for a request that its host could not carry out."""
    return routing.refuse(Visit(workshop, request), cause, status)
