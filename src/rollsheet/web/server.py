"""The host that serves the workshop on this computer alone, and keeps other sites away from it."""

import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import uvicorn
from starlette import requests, responses
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rollsheet.campaign.folder import Campaign
from rollsheet.core.errors import BadInput
from rollsheet.web.app import refuse, respond
from rollsheet.web.http import BODY_BYTES, IN_PLACE, Request, Response, Upload
from rollsheet.web.visit import Workshop

LOOPBACK = "127.0.0.1"
FIRST_PORT = 8266
PORTS_TO_TRY = 50

# An edit waits one interval for the interpreter after each of its file reads, whenever another
# thread is rolling characters. At Python's 5 ms that adds up to seconds.
_SWITCH_SECONDS = 0.0002
HOSTS = ("127.0.0.1", "localhost")
_MOST_FIELDS = 5_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def serve(folder: Path, port: int | None, open_browser: bool) -> None:
    """Serves until interrupted. With no port, it takes the first free one from `FIRST_PORT`."""
    workshop = Workshop(Campaign(folder.absolute()))
    with listen(port) as listener, suppress(KeyboardInterrupt):
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"The workshop is at {address} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        if open_browser:
            # A text browser would not return until it was closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        # The first request waits on the socket, so the folder is read while the browser starts.
        workshop.roster.rows()
        sys.setswitchinterval(_SWITCH_SECONDS)
        config = uvicorn.Config(
            application(workshop), log_level="warning", proxy_headers=False, lifespan="off"
        )
        uvicorn.Server(config).run(sockets=[listener])


def listen(port: int | None) -> socket.socket:
    """A socket on loopback: at this port, or at the first that is free."""
    if port is None:
        for each in range(FIRST_PORT, FIRST_PORT + PORTS_TO_TRY):
            with suppress(BadInput):
                return listen(each)
        raise BadInput(f"the {PORTS_TO_TRY} ports from {FIRST_PORT} are busy; name one with --port")
    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise BadInput(
            "is busy or not allowed; choose another, or leave --port out", f"port {port}"
        ) from error
    # Each connection inherits this. Without it a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def application(workshop: Workshop) -> Starlette:
    """The workshop's pages over HTTP. It answers only to the names in `HOSTS`."""

    async def endpoint(http: requests.Request) -> responses.Response:
        return _sent(await run_in_threadpool(respond, workshop, await _with_form(http)))

    async def failed(http: requests.Request, error: Exception) -> responses.Response:
        cause, status = "a fault in Rollsheet stopped this; its terminal has the details", 500
        if isinstance(error, HTTPException):
            too_large = f"a request is at most {BODY_BYTES:,} bytes"
            cause, status = (
                too_large if error.status_code == 413 else error.detail,
                error.status_code,
            )
        return _sent(refuse(workshop, _request(http), cause, status))

    return Starlette(
        routes=[Route("/{path:path}", endpoint, methods=["GET", "POST"])],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=HOSTS),
            Middleware(SameSiteOnly),
        ],
        exception_handlers={HTTPException: failed, Exception: failed},
        max_body_size=BODY_BYTES,
    )


def _request(http: requests.Request) -> Request:
    base = http.scope.get("root_path", "")
    path, query = http.scope["path"].removeprefix(base), http.query_params.multi_items()
    return Request(http.method, path, query, in_place=IN_PLACE in http.headers, base=base)


async def _with_form(http: requests.Request) -> Request:
    fields, uploads = [], {}
    async with http.form(max_files=4, max_fields=_MOST_FIELDS, max_part_size=BODY_BYTES) as form:
        for name, value in form.multi_items():
            if isinstance(value, str):
                fields.append((name, value))
            elif value.filename:
                uploads[name] = Upload(value.filename, await value.read())
    return replace(_request(http), form=fields, uploads=uploads)


def _sent(response: Response) -> responses.Response:
    return responses.Response(response.body, response.status, response.headers, response.media_type)


class SameSiteOnly:
    """Lets another site link to a page, and do nothing else."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and _is_foreign(scope["method"], Headers(scope=scope)):
            app = PlainTextResponse("Refused: this request came from another site.", 403)
        await app(scope, receive, send_guarded)


def _is_foreign(method: str, headers: Headers) -> bool:
    if method == "GET" and headers.get("sec-fetch-dest") == "document":
        return False
    own = f"http://{headers.get('host')}"
    site = headers.get("sec-fetch-site", "none")
    return site not in ("none", "same-origin") or headers.get("origin", own) != own
