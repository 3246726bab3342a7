"""Exact odds under the parent game's rolls, against twins that share no code or data with them."""

import json
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from rollsheet import load_rules
from rollsheet.core.odds import averages, mean
from tests.games.traveller.test_odds import balance_table, outlooks

FOUR = {"method": "four-rolls"}
ODDS = "odds career traveller --set method=four-rolls"

# Survival, commission, promotion, special duty and re-enlistment.
PRINTED = """\
Navy | 5 (Int 7) | 10 (Soc 9) | 8 (Edu 8) | 5 | 6
Marines | 6 (End 8) | 9 (Edu 7) | 9 (Soc 8) | 4 | 6
Army | 5 (Edu 6) | 5 (End 7) | 6 (Edu 7) | 6 | 7
Scouts | 7 (End 9) | - | - | 4 | 3
Flyer | 5 (Dex 8) | 5 (Edu 6) | 8 (Edu 8) | 6 | 6
Sailor | 5 (End 8) | 5 (Int 9) | 6 (Edu 8) | 6 | 6
Law Enforcer | 6 (Int 7) | 6 (Edu 7) | 8 (Edu 8) | 4 | 6
Doctor | 4 (Int 8) | - | - | 6 | 4
Diplomat | 4 (Edu 9) | 5 (Int 8) | 10 (Soc 10) | 5 | 5
Bureaucrat | 4 (Edu 10) | 6 (Soc 9) | 7 (Int 9) | 6 | 5
Scientist | 5 (Edu 9) | - | - | 5 | 5
Noble | 4 | 5 (Edu 9) | 12 (Int 10) | 6 | 4
Merchant | 5 (Int 7) | 4 (Int 6) | 10 (Int 9) | 4 | 4
Belter | 9, +term number | - | - | 6 | 6
Pirate | 6 (Int 8) | 9 (Str 10) | 8 (Int 9) | 5 | 7
Rogue | 7 (Int 9) | - | - | 5 | 5
Hunter | 6 (Str 10) | - | - | 6 | 5
Barbarian | 6 (Str 8) | 6 (Str 10) | 9 (Int 6) | 7 | 6"""
TARGETS = {row.split(" | ")[0]: row.split(" | ")[1:] for row in PRINTED.splitlines()}

HERMIT = """
extends = "traveller"
[careers.hermit]
name = "Hermit"
basic = ["Survival", "Survival", "Hunting", "Artisan", "Medical", "History"]
"""
SURE_THING = """
[careers.hermit.four-rolls]
survival = { target = 2 }
special-duty = { target = 13 }
re-enlist = { target = 2 }
"""


def needed(career, upp, term):
    """What the dice must show for each roll, read from the printed table. None is no roll."""
    scores = dict(zip(["Str", "Dex", "End", "Int", "Edu", "Soc"], upp, strict=True))
    found = []
    for cell, bonus in zip(TARGETS[career], [2, 1, 1, 1, 1], strict=True):
        if cell == "-":
            found.append(None)
            continue
        target, trait, least = re.match(r"(\d+)(?: \((\w+) (\d+))?", cell).groups()
        dm = term if "term number" in cell else 0
        if trait and int(scores[trait], 16) >= int(least):
            dm += bonus
        found.append(int(target) - dm)
    return found


def live(career, upp, most_terms, rng):
    """One life, with real dice: its terms, picks and rank."""

    def margin(need):
        return rng.randint(1, 6) + rng.randint(1, 6) - need

    def picks_for(need):
        made_by = margin(need)
        return 0 if made_by < 0 else 1 if made_by < 4 else 2

    picks = rank = 0
    for term in range(1, most_terms + 1):
        survival, commission, promotion, duty, re_enlist = needed(career, upp, term)
        picks += (2 if term == 1 or commission is None else 1) + picks_for(duty)
        if margin(survival) < 0:
            break
        if commission is not None and rank == 0 and (gained := picks_for(commission)):
            picks, rank = picks + gained, 1
        if rank and (gained := picks_for(promotion)):
            picks, rank = picks + gained, min(rank + 1, 6)
        if margin(re_enlist) < 0:
            break
    return {"terms": term, "picks": picks, "rank": rank}


def expected(career, upp, most_terms, second_pick=True):
    """The exact mean terms and picks, as a sum of each term's expectation with no distribution."""

    def chance(need, more=0):
        if need is None:
            return 0
        return Fraction(sum(a + b >= need + more for a in range(1, 7) for b in range(1, 7)), 36)

    def mean_picks(need):
        return chance(need) + chance(need, more=4) if second_pick else chance(need)

    enlisted, officers, terms, picks = 1, 0, 0, 0
    for term in range(1, most_terms + 1):
        survival, commission, promotion, duty, re_enlist = needed(career, upp, term)
        base = 2 if term == 1 or commission is None else 1
        terms += enlisted + officers
        picks += (enlisted + officers) * (base + mean_picks(duty))
        enlisted, officers = enlisted * chance(survival), officers * chance(survival)
        picks += enlisted * mean_picks(commission)
        commissioned = enlisted * chance(commission)
        enlisted, officers = enlisted - commissioned, officers + commissioned
        picks += officers * mean_picks(promotion)
        enlisted, officers = enlisted * chance(re_enlist), officers * chance(re_enlist)
    return terms, picks


@pytest.mark.parametrize(("career", "rate"), [("doctor", "26/9"), ("scouts", "10/3")])
def test_known_careers(career, rate):
    [outlook] = outlooks({"max-terms": 4}, career=career, upp="777777", **FOUR)
    assert outlook.rates == {"picks_a_term": Fraction(rate)}


@pytest.mark.parametrize(
    ("upp", "four_rolls", "single_roll"),
    [
        ("444444", "3.094", "1.996"),
        ("666666", "3.112", "2.347"),
        ("777777", "3.137", "2.939"),
        ("888888", "3.185", "3.265"),
    ],
)
def test_known_averages(upp, four_rolls, single_roll):
    for method, figure in ("four-rolls", four_rolls), ("single-roll", single_roll):
        found = averages(outlooks({"max-terms": 4}, upp=upp, method=method))
        assert f"{float(found['picks_a_term']):.3f}" == figure


@pytest.mark.parametrize("place", range(6))
@pytest.mark.parametrize("score", "6789A")
def test_every_target_and_dm_gives_the_exact_means(place, score):
    upp = "5" * place + score + "5" * (5 - place)
    found = {
        each.title: (mean(each.distributions["terms"]), mean(each.distributions["picks"]))
        for each in outlooks({"max-terms": 5}, upp=upp, **FOUR)
    }
    assert found == {career: expected(career, upp, 5) for career in TARGETS}


@pytest.mark.parametrize(
    ("career", "upp"),
    [("Army", "777777"), ("Navy", "444989"), ("Bureaucrat", "7779A9"), ("Belter", "777777")],
)
def test_the_distributions_agree_with_seeded_lives(career, upp):
    rng, samples = Random(1), 6_000
    lives = [live(career, upp, 8, rng) for _ in range(samples)]
    [outlook] = outlooks({"max-terms": 8}, career=career, upp=upp, **FOUR)
    for key, distribution in outlook.distributions.items():
        seen = Counter(life[key] for life in lives)
        assert sum(distribution.values()) == 1
        assert set(seen) <= set(distribution)
        for value, chance in distribution.items():
            deviation = float(chance * (1 - chance) / samples) ** 0.5
            assert abs(seen[value] / samples - chance) < 4 * deviation + 1 / samples


def test_the_chances_of_a_short_career():
    survives, commissioned, re_enlists = Fraction(35, 36), Fraction(6, 36), Fraction(26, 36)
    [one] = outlooks({}, career="navy", terms=1, **FOUR)
    [two] = outlooks({}, career="navy", terms=2, **FOUR)
    assert one.chances == {"forced_out": 0, "commissioned": survives * commissioned}
    assert two.chances["forced_out"] == 1 - survives * re_enlists


def test_of_the_house_rules_only_max_terms_counts():
    others = {
        "minus-two": "major",
        "quit-on-tie": True,
        "retire": "any",
        "effects": "story",
        "skill-limit": False,
    }
    assert {*others, "max-terms"} == set(load_rules("traveller").options)
    assert outlooks({"max-terms": 3, **others}, **FOUR) == outlooks({}, terms=3, **FOUR)


def test_the_balance_pages_answer():
    table = {}
    for upp in ("444444", "666666", "777777", "888888"):
        both = (
            averages(outlooks({}, upp=upp, terms=4, **FOUR)),
            averages(outlooks({}, upp=upp, terms=4)),
        )
        table[upp] = [
            ", ".join(f"{float(each[key]):.3f}" for each in both)
            for key in ("picks_a_term", "terms", "picks")
        ]
    assert balance_table("Does one roll give as many skills as four?") == table


@pytest.mark.parametrize("upp", ["444444", "666666", "777777", "888888"])
def test_the_balance_pages_figure_without_the_second_pick(upp):
    means = [expected(career, upp, 4, second_pick=False) for career in TARGETS]
    assert round(float(sum(picks / terms for terms, picks in means) / 18), 1) == 2.8


def test_json_has_the_same_keys_by_either_method(cli):
    command = "odds career traveller --set career=scouts --set terms=4 --format json"
    single = json.loads(cli(command).stdout)
    four = json.loads(cli(f"{command} --set 'Method=Four Rolls'").stdout)
    assert list(four) == list(single)
    assert four["picks_a_term"] == "10/3"


@pytest.mark.parametrize(
    "command",
    [
        "roll traveller --set method=four-rolls",
        "roll traveller --set Method=single-roll",
        "roll traveller --option method=four-rolls",
        "new traveller --set method=four-rolls",
        "odds career traveller --option method=four-rolls",
        "odds sample traveller --of terms --set method=four-rolls",
    ],
)
def test_no_character_is_made_by_it(cli, command):
    assert "method is for odds only" in cli(command, status=2).stderr
    assert not list(Path().iterdir())


def test_it_is_no_house_rule(cli):
    Path("campaign.toml").write_text('[traveller]\nmethod = "four-rolls"\n')
    said = cli("roll traveller", status=2).stderr
    assert "campaign.toml: [traveller]: method is for odds only" in said


def test_a_career_with_no_targets_is_refused_alone_and_named_in_a_ranking(cli):
    Path("ours.toml").write_text(HERMIT)
    said = cli(f"{ODDS} --pack ours.toml --set career=hermit", status=2).stderr
    assert "Hermit has no targets" in said
    assert "[careers.hermit.four-rolls]" in said
    ranking = " ".join(cli(f"{ODDS} --pack ours.toml --set terms=2").stdout.split())
    assert "Averaged over the 18 careers" in ranking
    assert "Left out, with no four-rolls targets in the pack: Hermit." in ranking


def test_a_pack_gives_targets(cli):
    Path("ours.toml").write_text(HERMIT + SURE_THING)
    found = cli(f"{ODDS} --pack ours.toml --set career=hermit --set terms=3 --format json")
    assert json.loads(found.stdout)["picks"]["distribution"] == {"6": "1"}


def test_promotion_needs_a_commission(cli):
    Path("ours.toml").write_text(HERMIT + SURE_THING + "promotion = { target = 8 }")
    said = cli(f"{ODDS} --pack ours.toml", status=2).stderr
    assert "careers.hermit.four-rolls: only officers are promoted" in said


def test_changing_targets_changes_no_saved_character(cli):
    Path("packs").mkdir()
    Path("packs/ours.toml").write_text(HERMIT)
    Path("campaign.toml").write_text('[traveller]\npacks = ["ours.toml"]\n')
    cli("roll traveller --seed 1 --set career=navy --save before")
    change = "[careers.navy.four-rolls]\nsurvival = { target = 11 }"
    Path("packs/ours.toml").write_text(HERMIT + SURE_THING + change)
    cli("roll traveller --seed 1 --set career=navy --save after")
    before, after = (
        re.findall(r"^rules = .+", next(Path(folder).glob("*.toml")).read_text("utf-8"), re.M)
        for folder in ("before", "after")
    )
    assert before == after != []
