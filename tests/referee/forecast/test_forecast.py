"""What a forecast counts, where it stops, and what it says that it assumes."""

import math
from dataclasses import replace
from itertools import count, pairwise

import pytest

from rollsheet import BadInput
from rollsheet.core.fight import FOES, PARTY, Fighter
from rollsheet.core.stance import COVERS, Stance
from rollsheet.editor import forecasting
from rollsheet.editor.playing import Hurt
from rollsheet.referee.forecast import forecast as module
from rollsheet.referee.forecast.copy_group import CopyGroup
from rollsheet.referee.forecast.forecast import Effort, Forecast
from rollsheet.referee.forecast.routine import Action
from rollsheet.referee.forecast.scenario import Scenario
from tests.fighters import after, own, someone
from tests.referee.forecast.forecasts import between, forecast_of, is_near


def shooter(*kit, damage="3D6", **changes):
    gun = own("Gun", damage=damage, skill="Gun Combat", ranges="50/100")
    return someone("traveller", gun, *kit, **{"Gun_Combat": "+2"} | changes)


def killer():
    """Never misses, and each hit kills."""
    return shooter(damage="1D6+30", Gun_Combat="+9")


def all_the_foes(fight):
    foes = [each for each in fight.fighters if each.side == FOES]
    return CopyGroup(frozenset(each.key for each in foes), foes[0])


def figures(tally):
    return tally.fights, tally.win, tally.mean_rounds, [(f.down, f.dead) for f in tally.fates]


def test_a_seed_gives_the_same_figures_however_the_work_is_cut_up_and_with_a_chart_or_none():
    fight = between([shooter()] * 2, [shooter()] * 2)
    pieces = Forecast(Scenario(fight), 1, Effort(600, math.inf, math.inf), all_the_foes(fight))
    while not pieces.is_done:
        pieces.work(0)
    assert figures(pieces.tally) == figures(forecast_of(fight, 600).tally)
    assert figures(pieces.tally) != figures(forecast_of(fight, 600, seed=2).tally)


def test_it_stops_when_its_time_is_up(monkeypatch):
    monkeypatch.setattr(module, "perf_counter", count().__next__)
    forecast = Forecast(Scenario(between([shooter()], [shooter()])), 1, Effort(1_000, 25, 0))
    forecast.work(10)
    assert (forecast.tally.fights, forecast.is_done) == (10, False)
    forecast.work(math.inf)
    assert (forecast.tally.fights, forecast.is_done) == (25, True)


def test_those_who_cannot_hurt_each_other_draw_after_a_hundred_rounds():
    tank = someone("traveller", own("Hull", protection=90))
    forecast = forecast_of(between([tank], [tank]), 20)
    assert (forecast.tally.draw, forecast.tally.usual_rounds) == (1, (100, 100))
    assert forecasting.story(forecast, 0).ending == "It is a draw."


def test_only_a_death_on_the_partys_side_counts_as_anyone_dying():
    tally = forecast_of(between([killer()], [killer()], surprised=FOES), 200).tally
    assert (tally.win, tally.anyone_dies, tally.mean_rounds) == (1, 0, 1)
    assert [(each.down, each.dead) for each in tally.fates] == [(0, 0), (200, 200)]
    tally = forecast_of(between([killer()], [killer()], surprised=PARTY), 200).tally
    assert (tally.loss, tally.anyone_dies) == (1, 1)


def test_the_chart_has_the_chance_at_each_number_and_ends_where_there_is_no_hope():
    """Everyone kills with one shot. The hero beats two foes in no order of turns."""
    fight = between([killer()], [killer()])
    one, two = forecast_of(fight, crowd=all_the_foes(fight)).chart
    assert (one.number, one.is_now, two.number, two.is_now) == (1, True, 2, False)
    assert is_near(one.tally.win, 1 / 2, one.tally.fights)
    assert (two.tally.win, two.tally.anyone_dies) == (0, 1)


def test_each_point_of_the_chart_is_the_forecast_of_that_fight():
    party = [shooter()] * 4
    fight = between(party, [shooter()] * 3)
    chart = forecast_of(fight, 400, crowd=all_the_foes(fight)).chart
    assert [each.number for each in chart][:5] == [1, 2, 3, 4, 5]
    for point in chart:
        alone = forecast_of(between(party, [shooter()] * point.number), 400)
        assert figures(point.tally) == figures(alone.tally)


def test_the_chart_keeps_to_sixty_fighters():
    fight = between([shooter()] * 45, [shooter()] * 7)
    assert all_the_foes(fight).numbers_to_try(fight, 60) == [1, 2, 3, 4, 5, 6, 7, 8, 10, 12]


def test_todays_wounds_count_and_the_dead_are_left_out():
    hurt, dead = after(shooter(), Hurt("13")), after(shooter(), Hurt("21"))
    forecast = forecast_of(between([hurt, dead], [shooter()]))
    assert forecast.tally.interval[1] < 0.4
    assert [each.fighter.key for each in forecast.tally.fates] == ["p0", "f0"]
    assert "P1" in forecasting.assumptions(forecast.scenario, [])[-1]


def test_a_copy_who_is_down_does_not_disarm_the_others():
    fight = between([killer()] * 2, [killer()], surprised=FOES)
    fight = fight.with_wounds("p0", after(killer(), Hurt("14")).play().state)
    assert forecast_of(fight, 20).tally.win == 1


def test_each_copy_picks_a_weapon_by_its_own_wounds():
    """Wounded twice, 4D is 2D, which cannot make Moderate."""
    guard = someone("stargate", own("Gun", damage="5D", skill="Flex", ranges="10/60"), Flex="+2D")
    twice = after(guard, Hurt("5"), Hurt("5")).play().state
    for hurt, fresh in (("f0", "f1"), ("f1", "f0")):
        setting = Scenario(between([guard], [guard] * 2, metres=30).with_wounds(hurt, twice))
        first = {each.key: setting.first_step(each).action for each in setting.fight.fighters}
        assert (first[hurt], first[fresh]) == (Action.CLOSE_IN, Action.ATTACK)


def test_a_house_rule_counts():
    """Against 5D and a Muscle of 2D, 1D+1 never hurts. With the wild die it can."""

    def duel(options):
        pin = own("Pin", damage="1D", skill="Flex", ranges="30")
        hero = someone("stargate", pin, options=options, Flex="+4D", Muscle="-1D")
        foe = someone("stargate", own("Hull", protection="5D"), options=options)
        return forecast_of(between([hero], [foe], metres=20, surprised=FOES), 1_500).tally

    assert duel({}).win == 0 < duel({"wild-die": True}).win


def test_one_closes_in_reloads_and_falls_back_on_bare_hands():
    stub = own("Stub", damage="1D6", skill="Gun Combat", ranges="10", rounds=2)
    tank = someone("traveller", own("Hull", protection=90))
    gunman = someone("traveller", stub, own("Hull", protection=90), Gun_Combat="+9")
    forecast = forecast_of(between([gunman], [tank], metres=25), 1)
    told = [line for lines in forecasting.story(forecast, 0).rounds.values() for line in lines]
    own_turns = [line.partition(")")[0] for line in told if line.startswith("P0")]
    assert own_turns[:5] == ["P0 closes in.", "P0 (Stub", "P0 (Stub", "P0 reloads.", "P0 (Stub"]
    weapons = forecasting.assumptions(forecast.scenario, [])[1]
    assert weapons.endswith(
        "Stub, after 1 turn of closing in: P0. Bare hands, after 2 turns of closing in: F0."
    )


def turns_told(fight, number=0):
    rounds = forecasting.story(forecast_of(fight, 1), number).rounds
    return [line for lines in rounds.values() for line in lines]


def covered(fight, cover):
    return fight.with_fighter(replace(fight.fighter("p0"), stance=Stance(cover)))


def test_more_cover_helps_against_shooters_who_must_close_in():
    def soldier(flex):
        gun = own("Gun", damage="5D", skill="Flex", ranges="10/30/120")
        return someone("stargate", gun, Flex=flex)

    sides = [soldier("+5D")], [soldier("+2D")] * 5
    wins = [forecast_of(covered(between(*sides, metres=100), c), 600).tally.win for c in COVERS]
    assert wins == sorted(wins)
    assert wins[0] < wins[-1]
    # 4D makes Difficult 1 time in 19, and Very Easy nearly always. 7D makes Difficult 6 in 7.
    told = turns_told(between(*sides, metres=100))
    assert next(each for each in told if each.startswith("F")).endswith("closes in.")
    assert next(each for each in told if each.startswith("P")).startswith("P0 (Gun)")


def test_one_who_is_reached_stops_closing_in():
    """At 45 m, three turns of closing in. The foe takes five to each of the hero's."""
    hero = someone("dark-conspiracy", own("Hull", protection=90))
    foe = someone("dark-conspiracy", Initiative="+4")
    told = turns_told(between([hero], [foe], metres=45))
    assert next(each for each in told if each.startswith("P0")).startswith("P0 (Unarmed)")


def test_the_range_of_a_running_fight_is_the_one_that_is_set():
    brawlers = between([someone("traveller")], [someone("traveller")], metres=30)
    late = replace(brawlers, round=5, turn="p0")
    assert [each.endswith("closes in.") for each in turns_told(late)[:5]] == [True] * 4 + [False]


def test_those_who_gang_up_attack_one_enemy_until_that_one_drops():
    fight = between([shooter()] * 3, [shooter()] * 3)
    for number in range(5):
        sample = forecast_of(fight, 1, {PARTY: "focused"}).sample(number)
        attacks = [each for each in sample.moves() if each.fighter.side == PARTY]
        for move, following in pairwise(attacks):
            target = move.after.fighter(move.attack.targets[0])
            assert (following.attack.targets == move.attack.targets) != target.is_out


@pytest.mark.parametrize(
    ("party", "foes", "why"),
    [
        (["exemplar"], ["exemplar"], "Exemplar has no rules for wounds"),
        (["dcs"], ["traveller"], "DCS has no rules for wounds"),
        (["stargate"], ["traveller"], "for one game"),
        (["traveller"], [], "somebody standing among the foes"),
        ([], ["traveller"], "somebody standing among the party"),
        ([], [], "nobody in the fight"),
    ],
)
def test_where_there_can_be_no_forecast_it_says_why(party, foes, why):
    with pytest.raises(BadInput, match=why):
        Scenario(between(map(someone, party), map(someone, foes)))


def test_one_whose_file_has_gone_is_left_out():
    fight = between([shooter()], [shooter()])
    fight = replace(fight, fighters=(*fight.fighters, Fighter("gone", "Gone")))
    assert [each.name for each in forecast_of(fight, 1).scenario.left_out] == ["Gone"]


def test_a_share_that_never_came_up_is_not_shown_as_impossible():
    assert [forecasting.sampled_percent(each) for each in (0, 0.5, 1)] == ["<1%", "50%", ">99%"]
