"""The workshop's addresses."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from rollsheet.campaign.folder import Campaign
from rollsheet.web import character, export, imports, npcs, odds, party, roster, settings
from rollsheet.web.guards import BODY_BYTES, HOSTS, SameSiteOnly
from rollsheet.web.routing import http_error, page
from rollsheet.web.templating import games_css
from rollsheet.web.visit import Shop


def workshop(folder: Path) -> Starlette:
    """The web app for one campaign folder. It answers only to the names in `HOSTS`."""
    app = Starlette(
        routes=[
            page("/", roster.show, roster.ACTIONS),
            page("/bin", roster.show_bin, roster.BIN_ACTIONS),
            page("/c/{file}", character.show, character.ACTIONS),
            page("/c/{file}/file", export.character_file),
            page("/c/{file}/{tab}", character.show, character.ACTIONS),
            page("/export", export.show, export.ACTIONS),
            page("/import", imports.show, imports.ACTIONS),
            page("/npcs", npcs.show, npcs.ACTIONS),
            page("/party", party.show, party.ACTIONS),
            page("/odds", odds.dice),
            page("/odds/career", odds.career),
            page("/odds/sample", odds.sampled),
            page("/settings", settings.show, settings.ACTIONS),
            page("/settings/rules.zip", settings.shared),
            page("/games.css", lambda _: games_css()),
            Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
        ],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=HOSTS),
            Middleware(SameSiteOnly),
        ],
        exception_handlers={HTTPException: http_error, Exception: http_error},
        max_body_size=BODY_BYTES,
    )
    app.state.shop = Shop(Campaign(folder.absolute()))
    return app
