"""Seeds all that Rollsheet leaves to chance: dice with no seed, fresh seeds, ids and keys.

`conftest.py` starts it afresh for each test and fixture, so that a test has the same luck alone as
in any company. `ROLLSHEET_SEED` picks other luck. Run as a script, with a seed and then arguments,
this is a `rollsheet` command whose luck is fixed.
"""

import inspect
import os
import runpy
import secrets
import sys
from collections import Counter
from random import Random

_CALLERS = 5
"""How many of the calling functions tell one use of chance from another."""

_seed_as_usual = Random.seed


class Luck:
    """Each use of chance has its own run of seeds.

    A live page polls at any moment, and each answer takes an id. With one run for everything, that
    would change the next character's id, and the next dice.
    """

    def __init__(self, name):
        self.name, self.uses = f"{os.environ.get('ROLLSHEET_SEED', '1')} {name}", Counter()

    def next_seed(self):
        frame, callers = inspect.currentframe().f_back, []
        while frame and len(callers) < _CALLERS:
            callers.append(frame.f_code.co_qualname)
            frame = frame.f_back
        use = " ".join(callers)
        self.uses[use] += 1
        return f"{self.name} {use} {self.uses[use]}"


def fix_luck(name):
    """From now on, in every thread, the same name gives the same luck."""
    luck = Luck(name)

    def seed(rng, a=None, version=2):
        _seed_as_usual(rng, luck.next_seed() if a is None else a, version)

    def token_bytes(nbytes=None):
        return Random(luck.next_seed()).randbytes(32 if nbytes is None else nbytes)

    Random.seed, secrets.token_bytes = seed, token_bytes


def seeded_rollsheet():
    """Like `python -m rollsheet`. Each has its own luck, so that a restart repeats no id."""
    return [sys.executable, "-P", __file__, secrets.token_hex()]


if __name__ == "__main__":
    fix_luck(sys.argv.pop(1))
    runpy.run_module("rollsheet", run_name="__main__", alter_sys=True)
