"""The one guard against a press that arrives twice, as from a double click or a lost answer."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock
from typing import Generic, TypeVar

from rollsheet.core.errors import Repeated

Answer = TypeVar("Answer")

_MOST_REMEMBERED = 500


@dataclass
class _Request(Generic[Answer]):
    running: Lock = field(default_factory=Lock)
    is_done: bool = False
    answer: Answer | None = None


class Requests(Generic[Answer]):
    """One user's latest requests and their answers, by id.

    These are kept in memory only. A ledger entry also takes its request's id, so a payment or a
    purchase is not repeated even after a restart.
    """

    def __init__(self) -> None:
        self._known: OrderedDict[str, _Request[Answer]] = OrderedDict()
        self._known_lock = Lock()

    def once(self, request_id: str, act: Callable[[], Answer | None]) -> Answer | None:
        """Calls `act` once for this id. A repeat waits for the first call, and gets its answer.

        If `act` raises an error, the request may be sent again. If it raises `Repeated`, the
        request was carried out before a restart, and the answer is None.
        """
        with self._known_lock:
            request = self._known.setdefault(request_id, _Request())
            if len(self._known) > _MOST_REMEMBERED:
                self._known.popitem(last=False)
        with request.running:
            if not request.is_done:
                with suppress(Repeated):
                    request.answer = act()
                request.is_done = True
            return request.answer

    def forget(self, request_id: str) -> None:
        """Lets a request that changed nothing, such as a download, be made again."""
        with self._known_lock:
            self._known.pop(request_id, None)
