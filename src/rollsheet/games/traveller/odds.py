"""Exact odds of a career: from the builder's own term function, or by the parent game's rolls."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import prod
from typing import NamedTuple

from rollsheet.core.dice import TWO_D6
from rollsheet.core.errors import BadInput
from rollsheet.core.game import Rules
from rollsheet.core.names import match, names_of
from rollsheet.core.odds import Distribution, Outlook, at_least, fold_rolls, marginal, mean, ways
from rollsheet.core.order import Setting
from rollsheet.games.traveller import odds_assumptions
from rollsheet.games.traveller import term as table
from rollsheet.games.traveller.four_roll_odds import career_total, ways_by_term
from rollsheet.games.traveller.model import TravellerPack, write_upp
from rollsheet.games.traveller.options import House, house_rules
from rollsheet.games.traveller.tables import Tables, book, read_upp
from rollsheet.games.traveller.term import FIRST_AGE, YEARS, Standing, must_quit, serve

AVERAGE_UPP = "777777"
FOUR_ROLLS = "four-rolls"
ODDS_SETTINGS = {
    "method": Setting(
        "How a term is rolled.",
        {"single-roll": "Single roll", FOUR_ROLLS: "Four rolls"},
    )
}


class Prospects(NamedTuple):
    """How a career may end. `rank` is the officer rank, which is 0 without a commission."""

    terms: Distribution
    picks: Distribution
    rank: Distribution


def dms_by_term(career: Tables, characteristics: Mapping[str, int], terms: int) -> tuple[int, ...]:
    """The DM of each of the first terms, if the characteristics never change."""
    return tuple(career.dm(characteristics, number) for number in range(1, terms + 1))


@lru_cache(maxsize=256)
def prospects(dms: tuple[int, ...], top_rank: int, house: House) -> Prospects:
    """The odds for one who serves a term for each DM, unless forced out sooner.

    Picks and rank do not affect each other, so each has a fold of its own, with far fewer states
    than the two together. Nor does enlisted rank affect either, so it is given a single rank.
    """

    def climb(state: tuple[int, Standing], roll: int) -> tuple[int, Standing]:
        terms, standing = state
        term = serve(standing, roll + dms[terms], (1, top_rank), house.minus_two_is_major)
        return terms + 1, term.after

    def is_over(state: tuple[int, Standing]) -> bool:
        terms, standing = state
        return _is_over(dms, house, terms, standing.setbacks)

    ranked = fold_rolls((0, Standing()), TWO_D6, climb, is_over)
    return Prospects(
        terms=marginal((terms, p) for (terms, _), p in ranked.items()),
        picks=_picks(dms, house),
        rank=marginal((end.officer_rank, p) for (_, end), p in ranked.items()),
    )


@lru_cache(maxsize=256)
def _picks(dms: tuple[int, ...], house: House) -> Distribution:
    @cache
    def setbacks_and_picks(terms: int, setbacks: int, roll: int) -> tuple[int, int]:
        term = serve(Standing(setbacks), roll + dms[terms], (1, 1), house.minus_two_is_major)
        return term.after.setbacks, table.base_picks(terms + 1) + term.extra_picks

    def count(state: tuple[int, int, int], roll: int) -> tuple[int, int, int]:
        terms, setbacks, picks = state
        setbacks, more = setbacks_and_picks(terms, setbacks, roll)
        return terms + 1, setbacks, picks + more

    def is_over(state: tuple[int, int, int]) -> bool:
        terms, setbacks, _ = state
        return _is_over(dms, house, terms, setbacks)

    picked = fold_rolls((0, 0, 0), TWO_D6, count, is_over)
    return marginal((picks, p) for (_, _, picks), p in picked.items())


def _is_over(dms: tuple[int, ...], house: House, terms: int, setbacks: int) -> bool:
    return terms == len(dms) or must_quit(setbacks, dms[terms], house.quit_on_tie)


@lru_cache(maxsize=1_024)
def term_chances(
    standing: Standing, number: int, dm: int, next_dm: int, house: House
) -> tuple[tuple[str, Fraction], ...]:
    """The chance of each result of one term, of having to quit after it, and of ageing."""
    chances = defaultdict(Fraction, dict.fromkeys(table.RESULTS.values(), Fraction()))
    rolls = ways(TWO_D6)
    for roll, count in rolls.items():
        term = serve(standing, roll + dm, (1, 1), house.minus_two_is_major)
        share = Fraction(count, sum(rolls.values()))
        chances[term.result] += share
        if number < house.max_terms and must_quit(term.after.setbacks, next_dm, house.quit_on_tie):
            chances["forced out after it"] += share
    age = table.age_after(number)
    if risks := table.ageing(age):
        spared = prod(at_least(TWO_D6, save) for _, _, save in risks)
        chances[f"a loss to ageing at {age}"] = Fraction(1 - spared)
    return tuple(chances.items())


def four_roll_prospects(career: Tables, characteristics: Mapping[str, int], last: int) -> Prospects:
    """The odds under the parent game's rolls, for one who asks to serve until the `last` term."""
    if career.entry.four_rolls is None:
        raise BadInput(
            f"{career.name} has no targets for {FOUR_ROLLS}; give them in its pack, under "
            f"[careers.{career.id}.{FOUR_ROLLS}]. "
            "`rollsheet pack show traveller navy` has some to copy"
        )
    terms = ways_by_term(career.entry.four_rolls, characteristics, last)
    ranks, top_rank = career_total(terms, lambda term: term.ranks_gained), career.ladders[1]
    return Prospects(
        terms=career_total(terms, lambda term: 1),
        picks=career_total(terms, lambda term: term.picks),
        rank=marginal((min(gained, top_rank), p) for gained, p in ranks.items()),
    )


def career_odds(rules: Rules[TravellerPack], settings: Mapping[str, str | int]) -> list[Outlook]:
    """The outlook in the career that is set, or in every career, most picks first."""
    house, careers = house_rules(rules), book(rules.pack).careers
    if "career" in settings:
        key = match(str(settings["career"]), names_of(careers), "career")
        careers = {key: careers[key]}
    characteristics = read_upp(str(settings.get("upp", AVERAGE_UPP)))
    last = _last_term(settings, house)
    held = [write_upp(characteristics.values())]
    for trait, dice in book(rules.pack).dice.items():
        # A pack's own characteristic is taken at its average.
        characteristics[trait] = dice.number * (dice.sides + 1) // 2 + dice.plus
        held.append(f"{rules.pack.characteristics[trait].name} {characteristics[trait]}")

    if settings.get("method") == FOUR_ROLLS:
        # A ranking does without the careers that have no targets, unless that would leave none.
        known = [each for each in careers.values() if each.entry.four_rolls] or [*careers.values()]
        odds = {each: four_roll_prospects(each, characteristics, last) for each in known}
        left_out = [each.name for each in careers.values() if each not in known]
        assumed = odds_assumptions.of_four_rolls(held, last, left_out)
    else:
        odds = {
            each: prospects(dms_by_term(each, characteristics, last), each.ladders[1], house)
            for each in careers.values()
        }
        assumed = odds_assumptions.of_single_roll(held, last)
    outlooks = [_outlook(career.name, each, last, assumed) for career, each in odds.items()]
    return sorted(outlooks, key=lambda outlook: -mean(outlook.distributions["picks"]))


def _outlook(title: str, odds: Prospects, last: int, assumed: Sequence[str]) -> Outlook:
    chances = {
        "forced_out": 1 - odds.terms.get(last, Fraction()),
        "commissioned": 1 - odds.rank.get(0, Fraction()),
    }
    rates = {"picks_a_term": mean(odds.picks) / mean(odds.terms)}
    return Outlook(title, odds._asdict(), chances, assumed, rates, odds_assumptions.premise(last))


def _last_term(settings: Mapping[str, str | int], house: House) -> int:
    last = min(int(settings.get("terms", house.max_terms)), house.max_terms)
    if "age" in settings:
        last = min((int(settings["age"]) - FIRST_AGE) // YEARS, last)
    if last < 1:
        raise BadInput(f"a career lasts at least one term, to age {FIRST_AGE + YEARS}")
    return last
