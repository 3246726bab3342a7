"""Long, numbered work spread over the computer's cores, with its results in order."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from time import perf_counter
from typing import TypeVar

Result = TypeVar("Result")

_SECONDS_ALONE = 0.05
"""How long the work is timed in this process, to see whether the rest is worth spreading."""
_SECONDS_TO_START = {"fork": 0.1, "spawn": 0.7}
"""The least work that pays for a worker. A spawned one has to start Python and load the rules."""
_SECONDS_A_TASK = 0.05
_MOST_WORKERS = 16


def in_order(work: Callable[[int], Result], count: int, *, alone: int = 1) -> Iterator[Result]:
    """`work(0)`, `work(1)` and so on, as `map(work, range(count))` would give them.

    At least the first `alone` are worked out in this process. After those, a result must depend on
    nothing but its number. The rest go to other processes if they would take long enough, so `work`
    and its results should be things that can be pickled.

    >>> list(in_order(hex, 3))
    ['0x0', '0x1', '0x2']
    """
    done, seconds = 0, 0.0
    while done < count and (done < alone or seconds < _SECONDS_ALONE):
        start = perf_counter()
        result = work(done)
        seconds += perf_counter() - start
        done += 1
        yield result
    if done == count:
        return

    method, seconds_each = _start_method(), seconds / done
    worth_starting = int((count - done) * seconds_each / _SECONDS_TO_START[method])
    workers = min(usable_cores(), _MOST_WORKERS, worth_starting, count - done)
    if workers > 1:
        from rollsheet.referee.workers import results_from_workers

        task_size = max(int(_SECONDS_A_TASK / seconds_each), 1)
        # If the work raises an error, or a worker cannot start or dies, this process goes on from
        # there. An error is then raised here, after the same results as on one core.
        with suppress(Exception):
            for result in results_from_workers(
                work, range(done, count), task_size, workers, method
            ):
                done += 1
                yield result
    yield from map(work, range(done, count))


def usable_cores() -> int:
    """How many cores this process may run on. A browser has no processes to put on them."""
    if sys.platform == "emscripten":
        return 1
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _start_method() -> str:
    """Forking is the quicker, but is safe only on Linux, in a process with one thread."""
    if sys.platform == "linux" and threading.active_count() == 1:
        return "fork"
    return "spawn"
