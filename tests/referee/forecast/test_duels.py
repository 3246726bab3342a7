"""The forecast against exact solutions, and against what symmetry demands."""

import math

import pytest

from rollsheet.core.fight import FOES, PARTY
from tests.effort import only_if_thorough
from tests.fighters import own, someone
from tests.referee.forecast import exact_duels as exact
from tests.referee.forecast.forecasts import GAMES, between, forecast_of, is_near, rolled

FIGHTS = 5_000


def travellers():
    def armed(dice, *kit, **changes):
        gun = own("Gun", damage=f"{dice}D6", skill="Gun Combat", ranges="50/100")
        return someone("traveller", gun, *kit, **changes)

    hero = armed(2, own("Vest", protection=3), Gun_Combat="+1", Dexterity="+2")
    foe = armed(3, Gun_Combat="+2")
    duel = exact.TravellerDuel(exact.Traveller(1, 2, 3, 7, 9, 7), exact.Traveller(2, 3, 0, 7, 7, 7))
    return between([hero], [foe], metres=20), duel


def soldiers():
    def armed(dice, **changes):
        gun = own("Gun", damage=f"{dice}D", skill="Flex", ranges="30/60/90")
        return someone("stargate", gun, **changes)

    hero, foe = armed(3, Flex="+3D", Savvy="+1D"), armed(5, Flex="+2D", Muscle="+1D")
    duel = exact.StargateDuel(exact.Soldier(5, 5, 3, 2, 3), exact.Soldier(4, 4, 5, 3, 2))
    return between([hero], [foe], metres=20), duel


def agents():
    gun = own("Gun", damage="1D2+6", skill="Pistol", ranges="30/60/120/240")
    hero = someone("dark-conspiracy", gun, Pistol="+2", Initiative="+4")
    foe = someone("dark-conspiracy", gun, Pistol="+4", Initiative="+3")
    duel = exact.DarkConspiracyDuel(exact.Agent(2, 5), exact.Agent(4, 4))
    return between([hero], [foe], "three-quarters", metres=20), duel


@pytest.mark.parametrize(
    "duellists", [travellers, soldiers, pytest.param(agents, marks=only_if_thorough)]
)
def test_a_duel_agrees_with_its_exact_solution(duellists):
    fight, duel = duellists()
    tally, truth = forecast_of(fight, FIGHTS).tally, exact.solve(duel)
    assert 0.2 < truth.win < 0.8, "this duel is too one-sided"
    assert truth.hero_dies > 0.02, "this duel is too safe"
    low, high = tally.interval
    assert low <= truth.win <= high
    assert is_near(tally.anyone_dies, truth.hero_dies, FIGHTS)
    assert is_near(tally.fates[0].down / FIGHTS, 1 - truth.win, FIGHTS)
    error = math.sqrt((truth.rounds_squared - truth.rounds**2) / FIGHTS)
    assert tally.mean_rounds == pytest.approx(truth.rounds, abs=4 * error)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("size", "tactics"), [(1, "steady"), (3, "focused"), (2, "all-out")])
def test_twins_win_equally_often(game, size, tactics):
    side = [rolled(game, seed) for seed in (5, 3, 9)[:size]]
    tally = forecast_of(
        between(side, side, metres=12), 2_000, {PARTY: tactics, FOES: tactics}
    ).tally
    decided = round((tally.win + tally.loss) * tally.fights)
    assert decided > 1_500
    assert is_near(tally.win / (tally.win + tally.loss), 0.5, decided)
