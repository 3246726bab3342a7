"""Pages over HTTP, with the guards against other sites and foreign host names."""

import socket
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from http import HTTPStatus

import uvicorn
from starlette import requests, responses
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rollsheet.web.http import BODY_BYTES, IN_PLACE, REFRESH, Request, Response, Upload

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guarded_app(
    answer: Callable[[requests.Request], Awaitable[Response]],
    refuse: Callable[[requests.Request, str, int], Response],
    hosts: Sequence[str],
    proxy: str = "",
) -> Starlette:
    """An app that answers only to these host names. `proxy` is the origin of any proxy in front."""

    async def endpoint(http: requests.Request) -> responses.Response:
        return _as_starlette(await answer(http))

    async def failed(http: requests.Request, error: Exception) -> responses.Response:
        cause, status = "a fault in Rollsheet stopped this; its terminal has the details", 500
        if isinstance(error, HTTPException):
            cause, status = error.detail, error.status_code
        if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            cause = f"a request is at most {BODY_BYTES:,} bytes"
        return _as_starlette(refuse(http, cause, status))

    async def disconnected(http: requests.Request, error: Exception) -> responses.Response:
        return responses.Response(status_code=400)

    return Starlette(
        routes=[Route("/{path:path}", endpoint, methods=["GET", "POST"])],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False),
            Middleware(SameSiteOnly, proxy),
        ],
        exception_handlers={
            HTTPException: failed,
            requests.ClientDisconnect: disconnected,
            Exception: failed,
        },
        max_body_size=BODY_BYTES,
    )


def listening_socket(host: str, port: int) -> socket.socket:
    """A socket that listens at this address."""
    listener = socket.create_server((host, port))
    # Each connection inherits this. Without it a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(app: ASGIApp) -> uvicorn.Server:
    """A server that keeps no log of requests, and ignores a proxy's forwarding headers."""
    config = uvicorn.Config(
        app,
        # Windows's usual loop stops listening for good if a client resets while it is being
        # accepted, as a phone on weak Wi-Fi may: CPython's issue 93821.
        loop="asyncio:SelectorEventLoop",
        log_level="error",
        proxy_headers=False,
        lifespan="off",
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def request_of(http: requests.Request) -> Request:
    """The request without its body."""
    base = http.scope.get("root_path", "")
    path, query = http.scope["path"].removeprefix(base), http.query_params.multi_items()
    refresh = http.headers.get(REFRESH, "") if http.method == "GET" else ""
    in_place = IN_PLACE in http.headers
    return Request(http.method, path, query, in_place=in_place, base=base, refresh=refresh)


async def with_form(http: requests.Request, files: int, fields: int, field_bytes: int) -> Request:
    """The request with its form. Too many files, fields or bytes raise `HTTPException`."""
    typed, uploads = [], {}
    async with http.form(max_files=files, max_fields=fields, max_part_size=field_bytes) as form:
        for name, value in form.multi_items():
            if isinstance(value, str):
                typed.append((name, value))
            elif value.filename:
                uploads[name] = Upload(value.filename, await value.read())
    return replace(request_of(http), form=typed, uploads=uploads)


def _as_starlette(response: Response) -> responses.Response:
    return responses.Response(response.body, response.status, response.headers, response.media_type)


class SameSiteOnly:
    """Lets another site link to a page, and do nothing else."""

    def __init__(self, app: ASGIApp, proxy: str = "") -> None:
        self._app, self._proxy = app, proxy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        app = self._app
        if scope["type"] == "http" and _is_from_another_site(scope, self._proxy):
            app = PlainTextResponse("Refused: this request came from another site.", 403)
        await app(scope, receive, send_guarded)


def _is_from_another_site(scope: Scope, proxy: str) -> bool:
    """Following a link does not count."""
    headers = Headers(scope=scope)
    if scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document":
        return False
    if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        return True
    own = f"http://{headers.get('host')}"
    allowed = (own, proxy) if proxy else (own,)
    return headers.get("origin", own) not in allowed
