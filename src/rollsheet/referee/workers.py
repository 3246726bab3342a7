"""The worker processes behind `cores.in_order`. They print nothing, and never outlive their use."""

import _thread
import copyreg
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from multiprocessing.connection import wait
from types import MappingProxyType
from typing import Any, TypeVar

from rollsheet.core.game import Game
from rollsheet.games import find_game

Result = TypeVar("Result")

_TASKS_AHEAD = 3
"""Tasks handed out for each worker. A slow reader then holds the work up, and memory stays flat."""


def _read_only(mapping: Mapping[Any, Any]) -> MappingProxyType[Any, Any]:
    return MappingProxyType(mapping)


# A game is made of functions, so a worker is sent its id and finds it for itself.
copyreg.pickle(Game, lambda game: (find_game, (game.id,)))
copyreg.pickle(MappingProxyType, lambda mapping: (_read_only, (dict(mapping),)))


def results_from_workers(
    work: Callable[[int], Result], numbers: range, task_size: int, workers: int, method: str
) -> Iterator[Result]:
    """The result for each number, in order. The workers stop when it ends or is closed."""
    tasks = (numbers[start : start + task_size] for start in range(0, len(numbers), task_size))
    context = multiprocessing.get_context(method)
    stop_heard, stop_said = context.Pipe(duplex=False)
    # A forked worker has the work already. A spawned one is sent it with the tasks: were it sent at
    # the start, this process would wait for ever on a worker that died before reading it all.
    inherited, pickled = (work, b"") if method == "fork" else (None, pickle.dumps(work))
    pool = ProcessPoolExecutor(workers, context, _start_worker, (inherited, stop_heard))
    pending: deque[Future[list[Result]]] = deque()
    try:
        # The workers start with their first tasks.
        with _ctrl_c_held_back():
            for task in islice(tasks, workers * _TASKS_AHEAD):
                pending.append(pool.submit(_do_task, task, pickled))
        while pending:
            results = pending.popleft().result()
            if (following := next(tasks, None)) is not None:
                pending.append(pool.submit(_do_task, following, pickled))
            yield from results
    finally:
        with _ctrl_c_held_back(), stop_said, stop_heard:
            stop_said.send_bytes(b"stop")
            pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Ctrl-C waits until the block ends. A process that is started in the block never gets it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Worker:
    """What one worker process knows."""

    def __init__(self, work: Callable[[int], Any] | None) -> None:
        self._work = work
        self._is_busy = self._is_stopped = False

    def do(self, numbers: range, pickled_work: bytes) -> list[Any]:
        self._is_busy = True
        try:
            if self._is_stopped:
                raise KeyboardInterrupt
            work = self._work = self._work or pickle.loads(pickled_work)
            return [work(number) for number in numbers]
        finally:
            self._is_busy = False

    def stop(self, *_: object) -> None:
        """Drops the task in hand. Results that are being sent are finished, or the pool hangs."""
        self._is_stopped = True
        if self._is_busy:
            self._is_busy = False
            raise KeyboardInterrupt


_this_worker: _Worker


def _start_worker(work: Callable[[int], Any] | None, stop_heard: Any) -> None:
    global _this_worker
    _this_worker = _Worker(work)
    signal.signal(signal.SIGINT, _this_worker.stop)
    # A forked worker would otherwise keep any handler of its parent's.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_watch_parent, args=[stop_heard], daemon=True).start()


def _do_task(numbers: range, pickled_work: bytes) -> list[Any]:
    return _this_worker.do(numbers, pickled_work)


def _watch_parent(stop_heard: Any) -> None:
    """Stops the work when the parent says so, and ends this process if the parent is killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([stop_heard, parent.sentinel])
    _thread.interrupt_main()
    parent.join()
    os._exit(1)
