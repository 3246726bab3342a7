"""The workshop's addresses, and how every page answers.

A post does one action, named in the field `do`, and any refusal is shown on the page itself.
"""

import re
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rollsheet.core.character import digest
from rollsheet.core.errors import BadInput, Missing
from rollsheet.web import (
    backup,
    character,
    encounter,
    export,
    imports,
    npcs,
    odds,
    party,
    play,
    roster,
    sending,
    settings,
)
from rollsheet.web.http import Request, Response
from rollsheet.web.templating import games_css
from rollsheet.web.visit import Action, Visit, Workshop

_STATIC = Path(__file__).parent / "static"
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
"""Our own, because a system's list may be wrong, and a browser then blocks the script."""
_REPEAT_SECONDS = 3


class Page(NamedTuple):
    """A pattern of addresses, what draws them, and what their forms can ask for."""

    address: str
    show: Callable[[Visit], Response]
    actions: Mapping[str, Action] = {}


def _static(visit: Visit) -> Response:
    path = _STATIC / visit.parts["name"]
    if not path.is_file():
        raise Missing("there is no such page")
    return Response(path.read_bytes(), f"{_MEDIA_TYPES[path.suffix]}; charset=utf-8")


PAGES = (
    Page("/", roster.show, roster.ACTIONS),
    Page("/backup", backup.show, backup.ACTIONS),
    Page(r"/backup/campaign\.zip", backup.whole),
    Page("/bin", roster.show_bin, roster.BIN_ACTIONS),
    Page(r"/bin/(?P<name>[^/]+\.replaced)", roster.replaced_rules),
    Page("/c/(?P<who>[^/]+)/file", export.character_file),
    Page("/c/(?P<who>[^/]+)/send", sending.file),
    Page("/c/(?P<who>[^/]+)/link", sending.link),
    Page("/c/(?P<who>[^/]+)", play.opening, character.ACTIONS),
    Page("/c/(?P<who>[^/]+)/(?P<tab>play)", play.show, play.ACTIONS),
    Page("/c/(?P<who>[^/]+)/(?P<tab>[^/]+)", character.show, character.ACTIONS),
    Page("/encounter", encounter.show, encounter.ACTIONS),
    Page("/export", export.show, export.ACTIONS),
    Page("/import", imports.show, imports.ACTIONS),
    Page("/npcs", npcs.show, npcs.ACTIONS),
    Page("/party", party.show, party.ACTIONS),
    Page("/odds", odds.dice),
    Page("/odds/career", odds.career),
    Page("/odds/sample", odds.sampled),
    Page("/settings", settings.show, settings.ACTIONS),
    Page(r"/settings/rules\.zip", settings.shared),
    Page(r"/games\.css", lambda _: Response(games_css().encode(), "text/css; charset=utf-8")),
    Page(r"/static/(?P<name>[a-z-]+\.(css|js|svg))", _static),
)


def respond(workshop: Workshop, request: Request) -> Response:
    """The answer to one request."""
    for page in PAGES:
        if found := re.fullmatch(page.address, request.path.rstrip("/") or "/"):
            if request.method == "POST" and not page.actions:
                return refuse(workshop, request, "this page takes no form", 405)
            return _answer(Visit(workshop, request, found.groupdict("")), page)
    return refuse(workshop, request, "there is no such page", 404)


def refuse(workshop: Workshop, request: Request, cause: str, status: int) -> Response:
    """A page for a wrong address, a request that cannot be read, or a fault of ours."""
    return replace(
        Visit(workshop, request, error=BadInput(cause)).page("error.html"), status=status
    )


def _act(visit: Visit, action: Action) -> Response | None:
    """With no script to drop a double click, a form marked `once` answers its repeat as before."""
    if visit.request.in_place:
        return action(visit)
    back = visit.go(f"{visit.url(visit.request.path)}?{visit.query()}".rstrip("?"))
    if not visit.text("once"):
        return action(visit) or back
    sent, form, now = visit.workshop.sent, digest(visit.request.form), time.monotonic()
    for old in [each for each, (when, _) in sent.copy().items() if when < now - _REPEAT_SECONDS]:
        sent.pop(old, None)
    # The repeat may come while the first is still at work.
    if (first := sent.setdefault(form, claim := (now, back))) is not claim:
        return first[1]
    try:
        sent[form] = now, (response := action(visit) or back)
    except BadInput:
        sent.pop(form, None)
        raise
    return response


def _answer(visit: Visit, page: Page) -> Response:
    if visit.request.method == "POST":
        with visit.refusals():
            if visit.text("do") not in page.actions:
                raise BadInput("this page has no such action")
            if response := _act(visit, page.actions[visit.text("do")]):
                return response
    with visit.refusals():
        return page.show(visit)
    return visit.page("error.html")
