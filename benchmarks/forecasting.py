"""The forecast: the cost of one fight in it, and the wait for its first figures."""

import math
import statistics
from dataclasses import replace
from functools import partial
from random import Random

from benchmarks.fighting import KIT
from benchmarks.keeping import scratch_campaign
from benchmarks.timing import Result, randint_seconds, seconds
from rollsheet import load_rules, roll
from rollsheet.core.fight import FOES, PARTY
from rollsheet.core.stance import COVERS, Stance
from rollsheet.editor.recent_forecasts import EFFORT
from rollsheet.editor.trading import Gain
from rollsheet.referee.forecast.forecast import Effort, Forecast
from rollsheet.referee.forecast.setting import Setting
from rollsheet.web.app import respond
from rollsheet.web.http import Request
from rollsheet.web.visit import Workshop

CALLS = {"traveller": 1_300, "stargate": 1_300, "dark-conspiracy": 2_600}
"""The most that a fight of four against four may take."""
LINE_UPS = 9


def forecasts():
    call = randint_seconds()
    for game, most in CALLS.items():
        with scratch_campaign() as campaign:
            fight = armed(campaign, game, party=4, foes=1, copies=4).fight.now().fight
            cost = statistics.median(_seconds_a_fight(fight, {}, EFFORT.fights) for _ in range(3))
        yield Result(
            f"A forecast's fight of four against four in {game}", cost / call, most, " calls"
        )
        costs = sorted(_any_line_up(game, seed) / call for seed in range(LINE_UPS))
        spread = f"{costs[0]:,.0f} to {costs[-1]:,.0f}"
        work = f"The same, as the median of {LINE_UPS} line-ups drawn by lot ({spread})"
        yield Result(work, statistics.median(costs), most, " calls")
        with scratch_campaign() as campaign:
            fight = armed(campaign, game, party=30, foes=3, copies=10).fight.now().fight
            cost = _seconds_a_fight(fight, {}, 1_000) * 8 / 60
        yield Result("The same for each eight of 30 against 30", cost / call, most, " calls")
    for party, foes, copies in ((4, 1, 4), (30, 3, 10)):
        waits = {game: _first_answer(game, party, foes, copies) for game in CALLS}
        slowest = max(waits, key=waits.get)
        work = f"The forecast's first figures for {party + foes * copies} fighters ({slowest})"
        yield Result(work, waits[slowest], 0.5, " s")


def armed(campaign, game, party, foes, copies):
    """A workshop with a fight at 20 m, of generated characters who all have a rifle and a vest."""
    workshop, joining = Workshop(campaign), []
    for seed in range(party + foes):
        role = "pc" if seed < party else "npc"
        path = campaign.add(roll(load_rules(game), seed=seed, settings={"role": role}))
        kit = [Gain(name, price="0") for name in KIT[game]]
        joining.append((workshop.editor.do(campaign.open(path), *kit).after, copies))
    workshop.fight.join(joining)
    workshop.fight.set_range("20")
    return workshop


def _any_line_up(game, seed):
    """Eight different people with whatever they own, at any range and cover, with any tactics."""
    rng = Random(f"{game} {seed}")
    with scratch_campaign() as campaign:
        workshop, joining = Workshop(campaign), []
        for role in ["pc", "npc"] * 4:
            made = roll(load_rules(game), seed=rng.random(), settings={"role": role})
            joining.append((campaign.open(campaign.add(made)), 1))
        workshop.fight.join(joining)
        fight = workshop.fight.now().fight
    covers = {side: Stance(rng.choice(list(COVERS))) for side in (PARTY, FOES)}
    fighters = tuple(replace(each, stance=covers[each.side]) for each in fight.fighters)
    fight = replace(fight, fighters=fighters, metres=rng.choice([2, 10, 30, 100]))
    offered = list(Setting(fight).offered.offered)
    tactics = {side: rng.choice(offered) for side in (PARTY, FOES)}
    return _seconds_a_fight(fight, tactics, EFFORT.fights)


def _seconds_a_fight(fight, tactics, fights):
    """From a cold start, with nothing remembered."""

    def play():
        Forecast(Setting(fight, tactics), 1, Effort(fights, math.inf, 0)).work(math.inf)

    return seconds(play) / fights


def _first_answer(game, party, foes, copies):
    with scratch_campaign() as campaign:
        workshop = armed(campaign, game, party, foes, copies)
        respond(workshop, Request("GET", "/encounter"))
        return seconds(partial(_ask, workshop))


def _ask(workshop):
    if b'id="party-wins"' not in respond(workshop, Request("GET", "/forecast", in_place=True)).body:
        raise RuntimeError("the forecast gave no figures")
