"""The forecast: the cost of one fight in it, and the wait for its first figures."""

import math
import statistics
import time
from dataclasses import replace
from functools import partial
from random import Random

from benchmarks.fighting import armed
from benchmarks.keeping import scratch_campaign
from benchmarks.timing import Result, randint_seconds, seconds
from rollsheet import load_rules, roll
from rollsheet.core.fight import FOES, PARTY
from rollsheet.core.stance import COVERS, Stance
from rollsheet.editor.joining import Joiner
from rollsheet.editor.recent_forecasts import EFFORT
from rollsheet.referee.forecast.forecast import Effort, Forecast
from rollsheet.referee.forecast.scenario import Scenario
from rollsheet.web.app import respond
from rollsheet.web.http import Request
from rollsheet.web.workshop import Workshop

CALLS = {"traveller": 1_300, "stargate": 1_300, "dark-conspiracy": 2_600}
"""The most that a fight of four against four may take, on average over the line-ups."""
LINE_UPS = 12


def forecasts():
    call = randint_seconds()
    for game, most in CALLS.items():
        line_ups = [(_with_rifles(game, party=4, foes=1, copies=4), {})]
        line_ups += [_by_lot(game, seed) for seed in range(LINE_UPS - 1)]
        costs = sorted(_cost(fight, tactics, EFFORT.fights) for fight, tactics in line_ups)
        dearest, rounds = costs[-1]
        work = f"A forecast's fight of four against four in {game}"
        work += f" (the dearest line-up, of {rounds:.0f} rounds: {dearest / call:,.0f})"
        yield Result(work, statistics.mean(each for each, _ in costs) / call, most, " calls")
        each, rounds = _cost(_with_rifles(game, party=30, foes=3, copies=10), {}, 1_000)
        yield Result(f"One of 30 against 30 ({rounds:.0f} rounds)", each * 1000, 10, " ms")
    for party, foes, copies in ((4, 1, 4), (30, 3, 10)):
        waits = {game: _first_answer(game, party, foes, copies) for game in CALLS}
        slowest = max(waits, key=waits.get)
        work = f"The forecast's first results for {party + foes * copies} fighters ({slowest})"
        yield Result(work, waits[slowest], 0.5, " s")


def _with_rifles(game, party, foes, copies):
    with scratch_campaign() as campaign:
        return armed(campaign, game, party, foes, copies).fight.now().fight


def _by_lot(game, seed):
    """Eight different people with whatever they own, at any range and cover, with any tactics."""
    rng = Random(f"{game} {seed}")
    with scratch_campaign() as campaign:
        workshop, joining = Workshop(campaign), []
        for role in ["pc", "npc"] * 4:
            made = roll(load_rules(game), seed=rng.random(), settings={"role": role})
            joining.append(Joiner(campaign.open(campaign.add(made))))
        workshop.fight.join(joining)
        fight = workshop.fight.now().fight
    covers = {side: Stance(rng.choice(list(COVERS))) for side in (PARTY, FOES)}
    fighters = tuple(replace(each, stance=covers[each.side]) for each in fight.fighters)
    fight = replace(fight, fighters=fighters, metres=rng.choice([2, 10, 30, 100]))
    offered = list(Scenario(fight).offered.offered)
    return fight, {side: rng.choice(offered) for side in (PARTY, FOES)}


def _cost(fight, tactics, fights):
    """The seconds and the rounds of one fight, from a cold start with nothing remembered."""
    start = time.perf_counter()
    forecast = Forecast(Scenario(fight, tactics), 1, Effort(fights, math.inf, 0))
    forecast.work(math.inf)
    return (time.perf_counter() - start) / fights, forecast.tally.mean_rounds


def _first_answer(game, party, foes, copies):
    with scratch_campaign() as campaign:
        workshop = armed(campaign, game, party, foes, copies)
        respond(workshop, Request("GET", "/encounter"))
        return seconds(partial(_ask, workshop))


def _ask(workshop):
    if b'id="party-wins"' not in respond(workshop, Request("GET", "/forecast", in_place=True)).body:
        raise RuntimeError("the forecast gave no figures")
