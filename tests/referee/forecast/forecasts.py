"""Fights to forecast, for the tests."""

import math
from functools import cache
from pathlib import Path

from rollsheet import load_rules, roll
from rollsheet.campaign.opening import Opened
from rollsheet.core.fight import FOES, PARTY, Fight, Fighter
from rollsheet.core.stance import Stance
from rollsheet.editor.trading import Gain
from rollsheet.referee.forecast.forecast import Effort, Forecast
from rollsheet.referee.forecast.scenario import Scenario
from tests.fighters import after

GAMES = ("traveller", "stargate", "dark-conspiracy")
ARMS = {
    "traveller": ("Carbine", "Blade", "Flak Vest", "Revolver"),
    "stargate": ("M-16", "Knife", "Kevlar vest", "Zat'nik'tel"),
    "dark-conspiracy": ("Assault rifle", "Knife", "Ballistic vest", "Service pistol"),
}


def between(party, foes, cover="", **how):
    """A fight of these characters. The keys are `p0`, `p1` and so on, and `f0`, `f1`."""
    fighters = []
    for side, members in ((PARTY, party), (FOES, foes)):
        for place, each in enumerate(members):
            key = f"{side[0]}{place}"
            fighters.append(Fighter(key, key.upper(), each.play(), None, side, Stance(cover)))
    return Fight(tuple(fighters), **how)


def forecast_of(fight, fights=2_000, tactics=None, crowd=None, seed=1):
    made = Forecast(Scenario(fight, tactics or {}), seed, Effort(fights, math.inf, math.inf), crowd)
    made.work(math.inf)
    return made


@cache
def rolled(game, seed, wild=False):
    """A generated character, with some of a game's arms as the seed has it."""
    rules = load_rules(game, {"wild-die": True} if wild else {})
    now = roll(rules, seed=seed)
    opened = Opened(Path("someone.toml"), b"", now.character, now.sheet, now)
    kit = [name for place, name in enumerate(ARMS[game]) if seed >> place & 1]
    return after(opened, *(Gain(name, price="0") for name in kit)) if kit else opened


def is_near(share, chance, fights):
    """Within four standard errors, which chance alone breaks once in 16,000 times."""
    return abs(share - chance) <= 4 * math.sqrt(chance * (1 - chance) / fights)
