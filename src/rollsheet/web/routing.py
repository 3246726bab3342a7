"""How every page answers, the referee's and the players' alike.

A post does one action, named in the field `do`, and any refusal is shown on the page itself.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rollsheet.core.errors import BadInput, Missing, Overtaken
from rollsheet.web.http import ASSET_QUERY, Response
from rollsheet.web.templating import games_css
from rollsheet.web.visit import Action, Visit

_STATIC = Path(__file__).parent / "static"
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
"""Our own, because a system's list may be wrong, and a browser then blocks the script."""
_ASSET_SECONDS = 24 * 60 * 60
_RETRIES = 8


class Page(NamedTuple):
    """A pattern of addresses, what draws them, and what their forms can ask for.

    One with an `etag` function is live: it keeps itself up to date while the table is open.
    """

    address: str
    show: Callable[[Visit], Response]
    actions: Mapping[str, Action] = {}
    etag: Callable[[Visit], str] | None = None


def _asset(visit: Visit, data: bytes, media_type: str) -> Response:
    headers = {}
    if ASSET_QUERY in visit.request.query:
        headers["Cache-Control"] = f"private, max-age={_ASSET_SECONDS}, immutable"
    return Response(data, f"{media_type}; charset=utf-8", headers=headers)


def _static(visit: Visit) -> Response:
    path = _STATIC / visit.parts["name"]
    if not path.is_file():
        raise Missing("there is no such page")
    return _asset(visit, path.read_bytes(), _MEDIA_TYPES[path.suffix])


ASSETS = (
    Page(r"/games\.css", lambda visit: _asset(visit, games_css().encode(), "text/css")),
    Page(r"/static/(?P<name>[a-z-]+\.(css|js|svg))", _static),
)


def route(pages: Sequence[Page], visit: Visit) -> Response:
    """The answer of the first of these pages that has the visit's address."""
    for page in pages:
        if found := re.fullmatch(page.address, visit.request.path.rstrip("/") or "/"):
            if visit.request.method == "POST" and not page.actions:
                return refuse(visit, "this page takes no form", 405)
            visit.parts = found.groupdict("")
            return _answer(visit, page)
    return refuse(visit, "there is no such page", 404)


def refuse(visit: Visit, cause: str, status: int) -> Response:
    """A page for a wrong address, a request that cannot be read, or a fault of ours."""
    visit.error = BadInput(cause)
    return replace(visit.page("error.html"), status=status)


def _act_once(visit: Visit, action: Action) -> Response | None:
    """Carries out a form, unless this very request has been. With None, the page is drawn."""
    requests, in_place = visit.workshop.requests, visit.request.in_place
    is_repeat, response = True, None

    def act() -> Response | None:
        """Does the action, and returns what a repeat of the request is to get."""
        nonlocal is_repeat, response
        # This raises if a ledger shows that the request was carried out before a restart.
        response = _act_with_retries(visit, action)
        is_repeat = False
        if in_place and response and response.body and not response.is_preview:
            # The script's page is not kept, since a repeat should see things as they are by then.
            return None
        return response

    remembered = requests.once(visit.request_id, act)
    if is_repeat:
        response = remembered
        if response is None and in_place:
            visit.say("That was done already.")
    if response and (response.is_download or response.is_preview):
        requests.forget(visit.request_id)
    if response is None and not in_place:
        return visit.go(f"{visit.url(visit.request.path)}?{visit.query()}".rstrip("?"))
    return response


def _act_with_retries(visit: Visit, action: Action) -> Response | None:
    """If someone else saved the file first, the action is run again on what they saved."""
    for _ in range(_RETRIES):
        with suppress(Overtaken):
            return action(visit)
    return action(visit)


def _answer(visit: Visit, page: Page) -> Response:
    # Taken before anything is read, so that a change in between is caught by the next poll.
    if page.etag and visit.workshop.is_live:
        with suppress(BadInput, OSError):
            visit.etag = page.etag(visit)
        if visit.etag and visit.etag == visit.request.refresh:
            return Response(status=204)
    if visit.request.method == "POST":
        with visit.refusals():
            if visit.text("do") not in page.actions:
                raise BadInput("this page has no such action")
            if response := _act_once(visit, page.actions[visit.text("do")]):
                return response
    with visit.refusals():
        return page.show(visit)
    return visit.page("error.html")
