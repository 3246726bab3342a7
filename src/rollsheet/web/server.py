"""Running the workshop on this computer alone."""

import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from rollsheet.core.errors import BadInput
from rollsheet.web.app import workshop

LOOPBACK = "127.0.0.1"
FIRST_PORT = 8266
PORTS_TO_TRY = 50

# An edit waits one interval for the interpreter after each of its file reads, whenever another
# thread is rolling characters. At Python's 5 ms that adds up to seconds.
_SWITCH_SECONDS = 0.0002


def serve(folder: Path, port: int | None, open_browser: bool) -> None:
    """Serves until interrupted. With no port, it takes the first free one from `FIRST_PORT`."""
    app = workshop(folder)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"The workshop is at {address} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        if open_browser:
            # A text browser would not return until it was closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        # The first request waits on the socket, so the folder is read while the browser starts.
        app.state.shop.roster.rows()
        sys.setswitchinterval(_SWITCH_SECONDS)
        config = uvicorn.Config(app, log_level="warning", proxy_headers=False, lifespan="off")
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
