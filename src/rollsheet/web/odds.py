"""The odds pages: dice and careers exactly, and whole characters by sampling."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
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
from rollsheet.web.order_fields import setting_fields
from rollsheet.web.templating import look
from rollsheet.web.visit import Visit

MOST_SAMPLES = 10_000
USUAL_SAMPLES = 1_000
SECONDS_A_SAMPLE = 15
_NOT_ASKED = ("name", "role", "player", "tags")


class Side(NamedTuple):
    """One of the samples that stand side by side."""

    title: str
    sample: Sample


class DiceOdds(NamedTuple):
    """The chance that the dice `code` roll what `aim` says in words."""

    code: str
    aim: str
    chance: Fraction
    totals: Mapping[int, Fraction]
    difficulty: int | None


class Band(NamedTuple):
    """A value or a range of values, and the share of each side's sample that has it."""

    label: str
    shares: Sequence[Fraction | float]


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
        result = DiceOdds(pool.name, aim, chance, pool.totals(), least)
    return _page(visit, "odds_dice.html", result=result)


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
    fields = setting_fields(visit, settings_of(rules))
    return _page(
        visit,
        "odds_career.html",
        games=games,
        rules=rules,
        other_games=[game.name for game in visit.games if game not in games],
        fields=[each for each in fields if each.name in look(rules.game.id).career_settings],
        odds_fields=setting_fields(visit, rules.game.odds_settings),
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
    fields, bands = setting_fields(visit, settings_of(rules)), _bands(sides)
    return _page(
        visit,
        "odds_sample.html",
        rules=rules,
        fields=[each for each in fields if each.name not in _NOT_ASKED],
        measures=measures(rules),
        packs=[name for name, its_game in table.available_packs().items() if its_game == game.id],
        changes=_changes(game),
        sides=sides,
        bands=bands,
        largest_share=max((max(band.shares) for band in bands), default=0),
        usual=USUAL_SAMPLES,
        most=MOST_SAMPLES,
    )


def _page(visit: Visit, template: str, **context: object) -> Response:
    tabs = {"/odds": "Dice", "/odds/career": "Careers", "/odds/sample": "House rules"}
    if not any(game.career_odds for game in visit.games):
        del tabs["/odds/career"]
    return visit.page(template, tabs=tabs, **context)


def _bands(sides: Sequence[Side]) -> list[Band]:
    if not sides:
        return []
    labels, shares_of_each_side = banded([side.sample for side in sides])
    return [
        Band(label, shares) for label, *shares in zip(labels, *shares_of_each_side, strict=True)
    ]


def _compared(visit: Visit, game: AnyGame) -> dict[str, AnyRules]:
    """The rules of each side, by its title. A side's field names a house rule or a pack."""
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
