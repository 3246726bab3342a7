"""Rolling characters."""

import compileall
import subprocess
import sys
from pathlib import Path

import rollsheet
from benchmarks.timing import Result, command, median_command, median_seconds, randint_seconds
from rollsheet import load_rules
from rollsheet.games import SHIPPED
from rollsheet.referee.orders import Order


def in_process():
    order = Order(load_rules("traveller"))

    def roll():
        for serial in range(2_000):
            order.character(1, serial)

    calls = median_seconds(roll) / 2_000 / randint_seconds()
    yield Result("A Traveller character with its story, in process", calls, 950, " calls")


def through_json():
    for game in SHIPPED:
        count, target = (20_000, 800) if game == "traveller" else (10_000, 1_700)
        took = median_command("roll", game, "--seed", 1, "--format", "json", "-n", count, runs=3)
        work = f"A character through `roll {game} --format json`"
        yield Result(work, took / count / randint_seconds(), target, " calls")


def samples():
    count = 20_000
    took = median_command("odds", "sample", "traveller", "--of", "terms", "-n", count, runs=3)
    yield Result("A traveller in `odds sample`", took / count / randint_seconds(), 400, " calls")


def cold_start():
    # An installed package has its bytecode, which a checkout may lack.
    compileall.compile_dir(Path(rollsheet.__file__).parent, quiet=1)
    # The first run keeps the game's pack ready for the later ones.
    command("roll", "traveller")
    bare = median_seconds(lambda: subprocess.run([sys.executable, "-c", "pass"], check=True), 21)
    ratio = median_command("roll", "traveller", runs=21) / bare
    yield Result("`roll traveller`, cold, against `python -c pass`", ratio, 17, "×")


def large_runs():
    roll = ("roll", "traveller", "--seed", 1, "--format", "json", "-n")
    (short, small), (long, large) = command(*roll, 10_000), command(*roll, 100_000)
    yield Result("100,000 characters against 10,000: time", long / short, 11, "×")
    yield Result("100,000 characters against 10,000: memory", large / small, 1.1, "×")
    yield Result("100,000 characters: memory", large, 150, " MB")


def to_order():
    require = ("--require", "Pilot>=2", "--require", "age<=38")
    took = median_command("roll", "traveller", "-n", 20, *require)
    yield Result("20 travellers with `Pilot>=2` and `age<=38`", took, 2, " s")
