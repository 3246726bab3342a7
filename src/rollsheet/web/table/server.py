"""The HTTP server for the players' phones, which runs beside the referee's."""

import socket
from contextlib import suppress
from threading import Lock, Thread
from urllib.parse import urlsplit

import uvicorn
from starlette.applications import Starlette

from rollsheet.core.errors import BadInput, Refusal
from rollsheet.web.asgi import guarded_app, listening_socket, server_for
from rollsheet.web.table.adapters import local_adapters
from rollsheet.web.table.address import TABLE_PORT, Address, origin
from rollsheet.web.table.queues import RequestQueues
from rollsheet.web.workshop import Workshop

_PORTS_TO_TRY = 50


def players_application(workshop: Workshop, host: str, proxy: str = "") -> Starlette:
    """The players' pages over HTTP, at this host and at the proxy's."""
    queues, hosts = RequestQueues(workshop), [host, urlsplit(proxy).hostname or host]
    return guarded_app(queues.answer, queues.refused, hosts, proxy)


class PlayerServer:
    """Serves the players from a thread of its own, while the table is open.

    `typed` is what was given as `--table-address`, and `url` as `--table-url`.
    """

    def __init__(self, workshop: Workshop, typed: str = "", url: str = "") -> None:
        self._workshop = workshop
        self.proxy = origin(url) if url else ""
        # A proxy on this computer is the only way in, unless an address is named too.
        self._typed = "127.0.0.1" if url and not typed else typed
        self._running: tuple[uvicorn.Server, Thread] | None = None
        self._switching = Lock()
        self.address = ""
        self.listening: tuple[str, int] | None = None

    @property
    def can_move(self) -> bool:
        """Whether the choice of a network was left to Rollsheet."""
        return not self._typed.partition(":")[0].strip()

    def open(self) -> None:
        """Starts to listen, and notes the address for `rollsheet invite`."""
        with self._switching:
            if not self._running:
                self._serve_at(Address.read(self._typed, self._workshop.seats.read().address))

    def move(self, host: str) -> None:
        """Listens at another of this computer's local addresses, in place of the present one."""
        with self._switching:
            if not self.can_move:
                raise Refusal("the table stays at the address that `rollsheet serve` was given")
            if host not in (each.host for each in local_adapters()):
                raise Refusal("this computer is no longer on that network")
            if not self.listening or self.listening[0] != host:
                self._serve_at(Address.read(self._typed)._replace(host=host))

    def shut(self) -> None:
        """Stops listening. The seats stay."""
        with self._switching:
            self._stop()

    def _serve_at(self, place: Address) -> None:
        """Any earlier listener is stopped only once the new one is sure to work."""
        listener = _listen(place)
        port = listener.getsockname()[1]
        address = self.proxy or f"http://{place.host}:{port}"
        try:
            self._workshop.seats.change(lambda _: {"address": address})
        except BadInput:
            listener.close()
            raise
        self._stop()
        server = server_for(players_application(self._workshop, place.host, self.proxy))
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        self._running = server, thread
        self.address = address
        self.listening = place.host, port

    def _stop(self) -> None:
        if self._running:
            server, thread = self._running
            self._running, self.address, self.listening = None, "", None
            server.should_exit = True
            thread.join()


def _listen(address: Address) -> socket.socket:
    if address.port is None:
        place, ports = address.host, range(TABLE_PORT, TABLE_PORT + _PORTS_TO_TRY)
    else:
        place, ports = f"{address.host}:{address.port}", range(address.port, address.port + 1)
    for port in ports:
        with suppress(OSError):
            return listening_socket(address.host, port)
    raise BadInput("is not an address of this computer, or its port is busy", place)
