"""How every page answers: a post does one action, and any refusal is shown on the page itself."""

from collections.abc import Callable, Mapping

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from rollsheet.core.errors import BadInput
from rollsheet.web.guards import BODY_BYTES
from rollsheet.web.visit import Upload, Visit

Show = Callable[[Visit], Response]
Action = Callable[[Visit], Response | None]
"""Does what a form asks. With no response of its own, the page is shown again."""

GO = "Rollsheet-Go"
"""The header that sends the script to another page."""

_MOST_FIELDS = 5_000


def page(path: str, show: Show, actions: Mapping[str, Action] | None = None) -> Route:
    """A page whose forms post to it, naming an action in the field `do`."""

    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(_answer, await _read(request), show, actions or {})

    return Route(path, endpoint, methods=["GET", "POST"] if actions else ["GET"])


def go(visit: Visit, address: str) -> Response:
    """Sends the browser to another page."""
    if visit.in_place:
        return Response(headers={GO: address})
    return RedirectResponse(address, 303)


def http_error(request: Request, error: Exception) -> Response:
    """A page for a wrong address, a request that cannot be read, or a fault of ours."""
    if not isinstance(error, HTTPException):
        error = HTTPException(
            500, "a fault in Rollsheet stopped this; its terminal has the details"
        )
    cause = {
        404: "there is no such page",
        413: f"a request is at most {BODY_BYTES:,} bytes",
    }.get(error.status_code, error.detail)
    response = Visit(request, ImmutableMultiDict(), error=BadInput(cause)).page("error.html")
    response.status_code = error.status_code
    return response


async def _read(request: Request) -> Visit:
    fields, uploads = request.query_params.multi_items(), {}
    async with request.form(max_files=4, max_fields=_MOST_FIELDS, max_part_size=BODY_BYTES) as form:
        for name, value in form.multi_items():
            if isinstance(value, str):
                fields.append((name, value))
            elif value.filename:
                uploads[name] = Upload(value.filename, await value.read())
    return Visit(request, ImmutableMultiDict(fields), uploads)


def _answer(visit: Visit, show: Show, actions: Mapping[str, Action]) -> Response:
    if visit.request.method == "POST":
        with visit.refusals():
            if visit.text("do") not in actions:
                raise BadInput("this page has no such action")
            if response := actions[visit.text("do")](visit):
                return response
            if not visit.in_place:
                return RedirectResponse(visit.request.url, 303)
    with visit.refusals():
        return show(visit)
    return visit.page("error.html")
