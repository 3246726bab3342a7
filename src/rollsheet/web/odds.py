"""The odds pages: dice and careers exactly, and whole characters by sampling."""

import time
from collections import Counter
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.game import AnyGame, AnyRules
from rollsheet.core.odds import averages
from rollsheet.core.options import option_text, read_options
from rollsheet.referee.dice_odds import Pool
from rollsheet.referee.orders import Order
from rollsheet.referee.requirements import find_measure, measures, read_odds_settings, settings_of
from rollsheet.referee.sampling import Sample, banded, sampled_values
from rollsheet.web.http import Response
from rollsheet.web.visit import Visit

MOST_SAMPLES = 10_000
USUAL_SAMPLES = 1_000
SECONDS_A_SAMPLE = 15


class Side(NamedTuple):
    """One of the samples that stand side by side."""

    title: str
    sample: Sample


def dice(visit: Visit) -> Response:
    """Dice against a difficulty, or against other dice."""
    result = None
    with visit.refusals():
        pool = Pool.read(visit.text("code", "3D+1"), bool(visit.text("wild")))
        least = None
        if "d" in visit.text("target").lower():
            rival = Pool.read(visit.text("target"), pool.wild)
            chance, aim = pool.against(rival), f"at least as much as {rival.name}"
        else:
            least = visit.number("target", -limits.LEVEL, limits.LEVEL, 11)
            chance, aim = pool.at_least(least), f"{least} or more"
        result = pool.name, aim, chance, pool.totals(), least
    return visit.page("odds_dice.html", result=result)


def career(visit: Visit) -> Response:
    """The exact outlook of a lifepath, in the games that have one."""
    games = [game for game in visit.games if game.career_odds]
    if not games:
        raise Missing("no game of this campaign has careers whose odds can be worked out exactly")
    rules, outlooks = visit.rules(games), None
    with visit.refusals():
        if rules.game.career_odds:
            settings = read_odds_settings(rules, visit.prefixed("set."))
            outlooks = rules.game.career_odds(rules, settings)
    return visit.page(
        "odds_career.html",
        games=games,
        rules=rules,
        settings=settings_of(rules),
        outlooks=outlooks,
        averages=averages(outlooks or ()),
    )


def sampled(visit: Visit) -> Response:
    """One measure over rolled characters, under the table's rules and with one change to them."""
    table, game = visit.campaign.table, visit.game()
    rules, sides = visit.rules(), []
    with visit.refusals():
        if visit.text("of"):
            sides = [_side(visit, title, each) for title, each in _compared(visit, game).items()]
    return visit.page(
        "odds_sample.html",
        rules=rules,
        settings=settings_of(rules),
        measures=measures(rules),
        packs=[name for name, its_game in table.available_packs().items() if its_game == game.id],
        changes=_changes(game),
        sides=sides,
        bands=banded([side.sample for side in sides]) if sides else None,
        usual=USUAL_SAMPLES,
        most=MOST_SAMPLES,
    )


def _compared(visit: Visit, game: AnyGame) -> dict[str, AnyRules]:
    table, sides = visit.campaign.table, {}
    for side in ("a", "b") if visit.text("change.b") else ("a",):
        change = visit.text(f"change.{side}")
        name, is_option, value = (part.strip() for part in change.partition("="))
        options = {name: value} if is_option else {}
        if change and not is_option and not change.lower().endswith(".toml"):
            raise BadInput(
                "expected a house rule as name=value, or a pack's file name", change[:60]
            )
        packs = [table.pack_path(change)] if change and not is_option else []
        rules = table.for_new(game.id, options, packs)
        title = change or "The table's rules"
        for option in game.options:
            if option.name in read_options(game.options, options):
                title = option.stated(rules.options[option.name])
        sides[title] = rules
    return sides


def _changes(game: AnyGame) -> dict[str, str]:
    """What can be typed to change a house rule, each with what it means."""
    return {
        f"{option.name}={option_text(value)}": option.stated(value)
        for option in game.options
        for value in option.choices or [option.default]
    }


def _side(visit: Visit, title: str, rules: AnyRules) -> Side:
    measure = find_measure(rules, visit.text("of"))
    order = Order(rules, visit.prefixed("set."), sampled=True)
    size = visit.number("samples", 2, MOST_SAMPLES, USUAL_SAMPLES)
    counts: Counter[int | str | None] = Counter()
    deadline = time.monotonic() + SECONDS_A_SAMPLE
    for value in sampled_values(order, measure, visit.text("seed", "1"), size):
        counts[value] += 1
        if time.monotonic() > deadline:
            visit.say(f"{title}: stopped after {SECONDS_A_SAMPLE} s, with a smaller sample.")
            break
    return Side(title, Sample(measure, counts))
