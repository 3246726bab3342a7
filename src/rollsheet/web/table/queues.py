"""Finds the seat that a request is from, and keeps any one seat from holding up the others."""

import asyncio
import time
from dataclasses import dataclass, field

from starlette import requests
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from rollsheet.campaign.seats import Seat, Seating
from rollsheet.core.errors import BadInput
from rollsheet.web.asgi import request_of, with_form
from rollsheet.web.http import Request, Response
from rollsheet.web.routing import refuse
from rollsheet.web.table.app import respond
from rollsheet.web.table.etags import PublicEtags
from rollsheet.web.table.visit import PlayersVisit
from rollsheet.web.workshop import Workshop

REQUESTS_A_SECOND = 20
BURST = 120
MOST_WAITING = 24
MOST_FIELDS = 100
FIELD_BYTES = 400_000
_KEY_BYTES = 1_000
_SECONDS_TO_SEND = 30
_MOST_STRANGERS = 64


@dataclass
class RequestQueue:
    """One seat's requests, which are answered one at a time and only so many a second."""

    workshop: Workshop
    allowance: float = BURST
    refilled_at: float = field(default_factory=time.monotonic)
    waiting: int = 0
    answering: asyncio.Lock = field(default_factory=asyncio.Lock)
    etags: PublicEtags = field(default_factory=PublicEtags)

    def admits(self) -> bool:
        """Whether another request is within the limits. If so, it is counted."""
        now = time.monotonic()
        self.allowance = min(BURST, self.allowance + (now - self.refilled_at) * REQUESTS_A_SECOND)
        self.refilled_at = now
        if self.allowance < 1 or self.waiting >= MOST_WAITING:
            return False
        self.allowance -= 1
        return True


class RequestQueues:
    """A queue for each seat, and one for each network address that has no seat."""

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._seated: dict[str, RequestQueue] = {}
        self._strangers: dict[str, RequestQueue] = {}

    async def answer(self, http: requests.Request) -> Response:
        """Answers a request in its turn. The limits are applied before any of the body is read."""
        _, seat = self._seat(http)
        queue = self._queue_for(http, seat)
        if not queue.admits():
            raise HTTPException(429, "that was too many requests at once; wait a moment")
        queue.waiting += 1
        try:
            if seat:
                reading = with_form(http, files=1, fields=MOST_FIELDS, field_bytes=FIELD_BYTES)
            else:
                reading = with_form(http, files=0, fields=MOST_FIELDS, field_bytes=_KEY_BYTES)
            request = await asyncio.wait_for(reading, _SECONDS_TO_SEND)
            async with queue.answering:
                visit = self._visit(http, request, queue)
                return await run_in_threadpool(queue.etags.answer, visit, respond)
        except TimeoutError:
            raise HTTPException(408, "that took too long to arrive; try again") from None
        finally:
            queue.waiting -= 1

    def refused(self, http: requests.Request, cause: str, status: int) -> Response:
        """A page for a request that was not answered."""
        visit = self._visit(http, request_of(http), RequestQueue(self._workshop.for_player()))
        return refuse(visit, cause, status)

    def _visit(self, http: requests.Request, request: Request, queue: RequestQueue) -> PlayersVisit:
        """The seat is looked up again, as it may have been revoked while the request waited."""
        seating, seat = self._seat(http)
        key = http.cookies.get(seating.cookie, "")
        return PlayersVisit(queue.workshop, request, seating=seating, seat=seat, key=key)

    def _seat(self, http: requests.Request) -> tuple[Seating, Seat | None]:
        try:
            seating = self._workshop.seats.read()
        except BadInput:
            # The referee's Table page says what is wrong with the file.
            seating = Seating()
        return seating, seating.seat_with(http.cookies.get(seating.cookie, ""))

    def _queue_for(self, http: requests.Request, seat: Seat | None) -> RequestQueue:
        queues, name = self._strangers, http.client.host if http.client else ""
        if seat:
            queues, name = self._seated, seat.player
            self._workshop.heard[name] = time.monotonic()
        elif name not in queues and len(queues) >= _MOST_STRANGERS:
            oldest = next(iter(queues))
            del queues[oldest]
        if name not in queues:
            queues[name] = RequestQueue(self._workshop.for_player())
        return queues[name]
