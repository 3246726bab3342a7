"""The players' listener. It knows a seat by its key, and keeps any one from stalling the rest."""

import asyncio
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock, Thread
from urllib.parse import urlsplit

import uvicorn
from starlette import requests
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from rollsheet.campaign.seats import Seat, Seating
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.web.asgi import bound, guarded, request_of, server_for, with_form
from rollsheet.web.http import Request, Response
from rollsheet.web.routing import refuse
from rollsheet.web.table.adapters import local_adapters
from rollsheet.web.table.address import TABLE_PORT, Address, origin
from rollsheet.web.table.app import respond
from rollsheet.web.table.etags import PublicEtags
from rollsheet.web.table.visit import PlayersVisit
from rollsheet.web.visit import Workshop

REQUESTS_A_SECOND = 20
BURST = 120
MOST_WAITING = 24
MOST_FIELDS = 100
FIELD_BYTES = 400_000
_KEY_BYTES = 1_000
_SECONDS_TO_SEND = 30
_PORTS_TO_TRY = 50
_MOST_STRANGERS = 64


@dataclass
class Desk:
    """One seat's share of the table. Its requests are answered one at a time."""

    workshop: Workshop
    allowance: float = BURST
    counted: float = field(default_factory=time.monotonic)
    waiting: int = 0
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    etags: PublicEtags = field(default_factory=PublicEtags)

    def admits(self) -> bool:
        """Whether another request is within the limits."""
        now = time.monotonic()
        self.allowance = min(BURST, self.allowance + (now - self.counted) * REQUESTS_A_SECOND)
        self.counted = now
        admitted = self.allowance >= 1 and self.waiting < MOST_WAITING
        self.allowance -= admitted
        return admitted


class Desks:
    """Answers each request at its seat's desk. Strangers have one for each address."""

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._seated: dict[str, Desk] = {}
        self._strangers: dict[str, Desk] = {}

    async def answer(self, http: requests.Request) -> Response:
        """The limits are applied before any of the body is read."""
        seat = self._seat(http)[1]
        desk = self._desk(http, seat)
        if not desk.admits():
            raise HTTPException(429, "that was too many requests at once; wait a moment")
        desk.waiting += 1
        try:
            limits = (1, MOST_FIELDS, FIELD_BYTES) if seat else (0, MOST_FIELDS, _KEY_BYTES)
            request = await asyncio.wait_for(with_form(http, *limits), _SECONDS_TO_SEND)
            async with desk.turn:
                visit = self._visit(http, request, desk)
                return await run_in_threadpool(desk.etags.answer, visit, respond)
        except TimeoutError:
            raise HTTPException(408, "that took too long to arrive; try again") from None
        finally:
            desk.waiting -= 1

    def refused(self, http: requests.Request, cause: str, status: int) -> Response:
        """A page for a request that was not answered."""
        visit = self._visit(http, request_of(http), Desk(self._workshop.for_player()))
        return refuse(visit, cause, status)

    def _visit(self, http: requests.Request, request: Request, desk: Desk) -> PlayersVisit:
        """The seat is looked up again, as it may have been revoked while the request waited."""
        seating, seat = self._seat(http)
        key = http.cookies.get(seating.cookie, "")
        return PlayersVisit(desk.workshop, request, seating=seating, seat=seat, key=key)

    def _seat(self, http: requests.Request) -> tuple[Seating, Seat | None]:
        try:
            seating = self._workshop.seats.read()
        except BadInput:
            # The referee's Table page says what is wrong with the file.
            seating = Seating()
        return seating, seating.seat_with(http.cookies.get(seating.cookie, ""))

    def _desk(self, http: requests.Request, seat: Seat | None) -> Desk:
        desks, name = self._strangers, http.client.host if http.client else ""
        if seat:
            desks, name = self._seated, seat.player
            self._workshop.heard[name] = time.monotonic()
        elif name not in desks and len(desks) >= _MOST_STRANGERS:
            del desks[next(iter(desks))]
        if name not in desks:
            desks[name] = Desk(self._workshop.for_player())
        return desks[name]


def players_application(workshop: Workshop, host: str, proxy: str = "") -> Starlette:
    """The players' pages over HTTP, at this host and at the proxy's."""
    desks, hosts = Desks(workshop), [host, urlsplit(proxy).hostname or host]
    return guarded(desks.answer, desks.refused, hosts, proxy)


class TableDoor:
    """The listener, on a thread of its own. `typed` and `url` are as `rollsheet serve` has them."""

    def __init__(self, workshop: Workshop, typed: str = "", url: str = "") -> None:
        self._workshop, self.proxy = workshop, url and origin(url)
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
        self._running, self.address, self.listening = (server, thread), address, (place.host, port)

    def _stop(self) -> None:
        if self._running:
            server, thread = self._running
            self._running, self.address, self.listening = None, "", None
            server.should_exit = True
            thread.join()


def _listen(address: Address) -> socket.socket:
    usual = range(TABLE_PORT, TABLE_PORT + _PORTS_TO_TRY)
    for port in usual if address.port is None else [address.port]:
        with suppress(OSError):
            return bound(address.host, port)
    place = address.host + f":{address.port}" * (address.port is not None)
    raise BadInput("is not an address of this computer, or its port is busy", place)
