"""Clocks, and the row that each benchmark reports."""

import os
import resource
import statistics
import subprocess
import sys
import time
from functools import partial
from random import Random
from typing import NamedTuple


class Result(NamedTuple):
    work: str
    measured: float
    target: float
    unit: str
    at_least: bool = False

    def __str__(self):
        met = self.measured >= self.target if self.at_least else self.measured <= self.target
        digits = 0 if self.measured >= 100 else 1 if self.measured >= 10 else 2
        bound = "at least" if self.at_least else "at most"
        cells = (
            self.work,
            f"{self.measured:,.{digits}f}{self.unit}",
            f"{bound} {self.target:,}{self.unit}" + ("" if met else ": **missed**"),
        )
        return f"| {' | '.join(cells)} |"


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work, runs=5):
    return statistics.median(seconds(work) for _ in range(runs))


def randint_seconds():
    """The time of one `random.Random().randint(1, 6)`."""
    randint = Random().randint

    def calls():
        for _ in range(100_000):
            randint(1, 6)

    return median_seconds(calls) / 100_000


def command(*arguments):
    """Runs `rollsheet` in a new process, and gives its seconds and its peak megabytes."""
    start = time.perf_counter()
    _, megabytes = cost(*arguments)
    return time.perf_counter() - start, megabytes


def cost(*arguments, exit_code=0, cap=None):
    """The same, with seconds of CPU. `cap` is the most memory that it may map, in bytes."""
    with subprocess.Popen(
        [sys.executable, "-m", "rollsheet", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=cap and partial(resource.setrlimit, resource.RLIMIT_AS, (cap, cap)),
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != exit_code:
        raise RuntimeError(f"rollsheet {arguments} failed")
    bytes_each = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * bytes_each / 1e6


def median_command(*arguments, runs=5):
    return statistics.median(command(*arguments)[0] for _ in range(runs))
