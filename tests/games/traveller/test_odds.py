"""Exact odds, and the advice that shows them."""

import re
import runpy
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from rollsheet import load_rules
from rollsheet.core.dice import TWO_D6
from rollsheet.core.odds import mean, percent
from rollsheet.games.traveller.term import Standing, base_picks, must_quit, serve

HERE = Path(__file__).parent
career_chain = runpy.run_path(str(HERE / "icepool_chain.py"))["career_chain"]


def outlooks(options, **settings):
    rules = load_rules("traveller", options)
    return rules.game.career_odds(rules, settings)


@pytest.mark.parametrize(
    ("career", "upp", "terms", "picks", "all_seven"),
    [
        ("navy", "444444", 5.726051, 9.943142, 0.414522),
        ("diplomat", "666666", 6.635160, 14.537118, 0.783523),
        ("navy", "888888", 6.952119, 20.007158, 0.965359),
    ],
)
def test_known_figures(career, upp, terms, picks, all_seven):
    [(_, odds, chances, *_)] = outlooks({"max-terms": 7}, career=career, upp=upp)
    found = [mean(odds["terms"]), mean(odds["picks"]), odds["terms"][7], 1 - chances["forced_out"]]
    assert [round(float(each), 6) for each in found] == [terms, picks, all_seven, all_seven]


@pytest.mark.parametrize(
    ("career", "upp", "dms"),
    [("navy", "444444", [0] * 9), ("army", "888888", [3] * 9), ("belter", "777777", range(1, 10))],
)
@pytest.mark.parametrize(("major", "tie"), [(False, False), (True, False), (False, True)])
def test_the_fold_agrees_with_icepool(career, upp, dms, major, tie):
    options = {"max-terms": 9, "minus-two": "major" if major else "minor", "quit-on-tie": tie}
    [outlook] = outlooks(options, career=career, upp=upp)
    assert outlook.distributions == career_chain(dms, minus_two_is_major=major, quit_on_tie=tie)


def test_the_fold_agrees_with_samples_of_the_term_function():
    rng, samples = Random(1), 10_000
    seen = {"terms": Counter(), "picks": Counter(), "rank": Counter()}
    for _ in range(samples):
        standing, terms, picks = Standing(), 0, 0
        while terms < 7 and not must_quit(standing.setbacks, 1, False):
            term = serve(standing, sum(TWO_D6.roll(rng)) + 1, (5, 6), False)
            standing, terms = term.after, terms + 1
            picks += base_picks(terms) + term.extra_picks
        for key, value in zip(seen, (terms, picks, standing.officer_rank), strict=True):
            seen[key][value] += 1
    [outlook] = outlooks({"max-terms": 7}, career="diplomat", upp="666666")
    for key, distribution in outlook.distributions.items():
        assert set(seen[key]) <= set(distribution)
        for value, chance in distribution.items():
            deviation = float(chance * (1 - chance) / samples) ** 0.5
            assert abs(seen[key][value] / samples - chance) < 4 * deviation + 1 / samples


def test_with_no_career_set_all_are_ranked():
    ranked = outlooks({"max-terms": 4}, upp="666666")
    assert len(ranked) == 18
    assert [outlook.title for outlook in ranked[:2]] == ["Bureaucrat", "Belter"]


@pytest.mark.parametrize("setting", [{"terms": 3}, {"age": 30}])
def test_a_set_length_ends_the_career_there(setting):
    assert outlooks({}, career="navy", **setting) == outlooks({"max-terms": 3}, career="navy")


def test_each_career_shows_its_dm_and_outlook(life):
    advice = life("navy", "777787").now.question("career").advice
    [outlook] = outlooks({}, career="navy", upp="777787", terms=4)
    picks = float(mean(outlook.distributions["picks"]))
    assert len(advice) == 1 + 18
    assert advice["navy"].text == (
        f"DM +2, about {picks:.1f} picks in 4 terms (has Edu 8+ and Int 7+; lacks Soc 9+)."
    )


def test_another_term_shows_the_chance_of_each_result_and_of_ageing(life):
    hero = life("navy", "666666").term(2).term(2).term(12)
    assert hero.now.pending.advice["stay"].text == "2D6 + DM 0 against 11."
    assert dict(hero.now.pending.advice["stay"].chances) == {
        "major setback": Fraction(26, 36),
        "minor setback": Fraction(7, 36),
        "re-enlists": Fraction(2, 36),
        "special duty": Fraction(1, 36),
        "promotion": 0,
        "commission": 0,
        "forced out after it": Fraction(26, 36),
        "a loss to ageing at 34": 1 - Fraction(15 * 21 * 15, 36**3),
    }


def test_an_effect_shows_its_rule_only_when_enforced(life):
    assert life("navy", "666666").give(6).now.pending.advice["demoted"].text == "Loses a rank."
    assert not life("navy", "666666", effects="story").give(6).now.pending.advice


UPPS = ("444444", "666666", "888888")


def balance_table(heading):
    page = (HERE.parents[2] / "docs" / "traveller-balance.md").read_text(encoding="utf-8")
    section = page.split(f"## {heading}\n")[1].split("\n##")[0]
    rows = [line.strip("| ").split(" | ") for line in re.findall(r"^\| .*", section, re.M)]
    return {row[0]: row[1:] for row in rows[1:]}


def test_the_balance_pages_careers():
    expected = {}
    for upp in UPPS:
        for title, odds, chances, *_ in outlooks({}, upp=upp):
            terms, picks = float(mean(odds["terms"])), float(mean(odds["picks"]))
            cell = f"{terms:.1f}, {picks:.1f}, {percent(chances['forced_out'])}"
            expected.setdefault(title, []).append(cell)
    assert balance_table("Compare the careers") == expected


def test_the_balance_pages_options():
    table = balance_table("Narrow the gap")
    assert len(table) == 5
    for option, cells in table.items():
        options = dict(re.findall(r"`(.+)=(.+)`", option))
        picks = [
            float(mean(outlooks(options, career="army", upp=upp)[0].distributions["picks"]))
            for upp in ("444444", "888888")
        ]
        assert cells == [f"{each:.1f}" for each in (*picks, picks[1] / picks[0])]
