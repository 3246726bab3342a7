"""The host that serves the referee's workshop, on this computer alone."""

import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from starlette import requests
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool

from rollsheet.campaign.folder import Campaign
from rollsheet.core.errors import BadInput
from rollsheet.web.app import refuse, respond
from rollsheet.web.asgi import guarded_app, listening_socket, request_of, server_for, with_form
from rollsheet.web.http import BODY_BYTES, Response
from rollsheet.web.table.server import PlayerServer
from rollsheet.web.workshop import Workshop

LOOPBACK = "127.0.0.1"
FIRST_PORT = 8266
PORTS_TO_TRY = 50

# How often Python switches threads. While another thread is rolling characters, an edit waits this
# long after each file that it reads. At the default of 5 ms, those waits add up to seconds.
_SWITCH_SECONDS = 0.0002
HOSTS = ("127.0.0.1", "localhost")
_MOST_FIELDS = 5_000


def serve(
    folder: Path,
    port: int | None,
    open_browser: bool,
    *,
    table: bool = False,
    table_address: str = "",
    table_url: str = "",
) -> None:
    """Serves until interrupted. With no port, it takes the first free one from `FIRST_PORT`."""
    workshop = Workshop(Campaign(folder.absolute()))
    workshop.player_server = players = PlayerServer(workshop, table_address, table_url)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        if table:
            players.open()
        print(f"The workshop is at {address} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        if players.listening:
            where = players.address
            if players.proxy:
                host, table_port = players.listening
                where += f", once the proxy points at {host}:{table_port}"
            invitation = f"The players' table is at {where}. Seat them from {address}table"
            print(invitation, file=sys.stderr, flush=True)
        if open_browser:
            # A text browser would not return until it was closed.
            first_page = f"{address}table" if table else address
            threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()
        # The first request waits on the socket, so the folder is read while the browser starts.
        workshop.roster.files()
        sys.setswitchinterval(_SWITCH_SECONDS)
        try:
            server_for(application(workshop)).run(sockets=[listener])
        finally:
            players.shut()


def listen(port: int | None) -> socket.socket:
    """A socket on loopback: at this port, or at the first that is free."""
    if port is None:
        for each in range(FIRST_PORT, FIRST_PORT + PORTS_TO_TRY):
            with suppress(BadInput):
                return listen(each)
        raise BadInput(f"the {PORTS_TO_TRY} ports from {FIRST_PORT} are busy; name one with --port")
    try:
        return listening_socket(LOOPBACK, port)
    except (OSError, OverflowError) as error:
        raise BadInput(
            "is busy or not allowed; choose another, or leave --port out", f"port {port}"
        ) from error


def application(workshop: Workshop) -> Starlette:
    """The workshop's pages over HTTP. It answers only to the names in `HOSTS`."""

    async def answer(http: requests.Request) -> Response:
        request = await with_form(http, files=4, fields=_MOST_FIELDS, field_bytes=BODY_BYTES)
        return await run_in_threadpool(respond, workshop, request)

    def refused(http: requests.Request, cause: str, status: int) -> Response:
        return refuse(workshop, request_of(http), cause, status)

    return guarded_app(answer, refused, HOSTS)
