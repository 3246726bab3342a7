"""Keeping other sites, open in the same browser, away from the folder."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOSTS = ("127.0.0.1", "localhost")
BODY_BYTES = 8_000_000
"""The largest request: room for the largest file, in the form that an upload's preview sends."""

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
