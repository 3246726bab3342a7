"""The most memory and CPU that the largest jobs take."""

import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.timing import Result, cost

OUT_OF_REACH = (
    ("traveller", "terms=20", "Prospecting=30"),
    ("exemplar", "budget=10000", "points_spent>=10001"),
    ("stargate", "experience=2000", "Swim>=200D"),
    ("dark-conspiracy", "terms=20", "hits_other=20"),
    ("dcs", "age=200", "mental_points<=2"),
)
NEARLY_MET = ("dark-conspiracy", "terms=20", "unarmed_damage>=7")


def long_pdfs():
    roll = ("roll", "dark-conspiracy", "--seed", 1, "-n", 2_000, "--format", "pdf")
    yield Result("One PDF of 2,000 sheets: memory", cost(*roll)[1], 1_000, " MB")
    yield Result("One PDF of 2,000 cards: memory", cost(*roll, "--cards")[1], 1_000, " MB")


def imports():
    roll = ["roll", "traveller", "--seed", "1", "-n", "500", "--format", "statblock"]
    rolled = subprocess.check_output([sys.executable, "-m", "rollsheet", *roll])
    blocks = [b"\n".join(block.splitlines()[:4]) for block in rolled.strip().split(b"\n\n")]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "many.txt")).write_bytes(b"\n\n".join(islice(cycle(blocks), 10_000)))
        yield Result(
            "Importing 10,000 stat blocks", cost("import", "traveller", path)[1], 250, " MB"
        )


def refusals():
    def seconds(game, setting, requirement):
        order = ("--set", setting, "--require", requirement)
        return cost("roll", game, "--seed", 1, *order, exit_code=1)[0]

    for order in OUT_OF_REACH:
        yield Result(f"Refusing an order out of reach in {order[0]}: CPU", seconds(*order), 3, " s")
    yield Result("Refusing an order that attempts come near: CPU", seconds(*NEARLY_MET), 3, " s")
