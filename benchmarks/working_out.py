"""Exact odds and printing."""

from benchmarks.timing import Result, median_command, median_seconds
from rollsheet import load_rules
from rollsheet.games import SHIPPED
from rollsheet.games.traveller.odds import _picks, prospects
from tests.games.traveller.icepool_chain import career_chain


def career_odds():
    rules = load_rules("traveller")
    # In the Navy, 888888 has DM +2.
    settings = {"career": "navy", "upp": "888888"}
    (outlook,) = rules.game.career_odds(rules, settings)
    if outlook.distributions != career_chain([2] * 20):
        raise RuntimeError("the fold and icepool disagree")

    def afresh():
        prospects.cache_clear()
        _picks.cache_clear()
        rules.game.career_odds(rules, settings)

    ours = median_seconds(afresh)
    theirs = median_seconds(lambda: career_chain([2] * 20), runs=3)
    yield Result("A 20-term career's odds: speed against icepool", theirs / ours, 5, "×", True)


def pdf():

    roll = ("--seed", 1, "-n", 200, "--format", "pdf")
    slowest = max(median_command("roll", game, *roll, runs=3) for game in SHIPPED)
    yield Result("200 sheets rolled into one PDF, in the slowest game", slowest, 5, " s")
