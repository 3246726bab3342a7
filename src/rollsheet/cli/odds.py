"""`rollsheet odds` and `cheapest`: exact and sampled odds, and the least costly way to a build."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import click

from rollsheet.cli import console, flags
from rollsheet.cli.charts import bar_chart, fine_percent
from rollsheet.cli.output import Output, output_flags, reported
from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.figures import differences
from rollsheet.core.game import AnyRules
from rollsheet.core.odds import Distribution, Outlook, averages, mean
from rollsheet.core.options import Option, read_options
from rollsheet.core.order import Measure
from rollsheet.core.sheet import PIPS, show
from rollsheet.core.words import listed
from rollsheet.formats.json_lines import plain_value
from rollsheet.formats.text import Page
from rollsheet.games import all_games, find_game
from rollsheet.referee.dice_odds import Pool
from rollsheet.referee.orders import Order, cheapest
from rollsheet.referee.requirements import find_measure, read_odds_settings
from rollsheet.referee.sampling import Sample, banded, sampled_values

_RAREST_TOTAL_DRAWN = Fraction(1, 2000)
_LONGEST_FRACTION = 40
_WILD_DIE = Option("wild-die", False, "The same as --wild")
_RAREST_OUTCOME_DRAWN = 0.002
_MOST_FIGHTS = 1_000_000


@click.group("odds")
def odds_command() -> None:
    """Work out the odds of dice, a career, a fight, or anything on a sheet."""


@odds_command.command("dice")
@click.argument("code")
@click.option(
    "--at-least",
    type=click.IntRange(-limits.LEVEL, limits.LEVEL),
    metavar="N",
    help="A difficulty.",
)
@click.option("--against", metavar="CODE", help="A rival's dice; a tie counts as success.")
@click.option("--wild", "--wild-die", is_flag=True, help="One die rolls again and adds on a 6.")
@flags.pairs_flag("--option", "options", "The same as --wild.", "wild-die=true")
@reported()
def dice(
    code: str,
    at_least: int | None,
    against: str | None,
    wild: bool,
    options: dict[str, str],
    format_name: str,
) -> None:
    """The exact odds of dice such as 3D+1, 1D20 or 2D6-1."""
    if at_least is not None and against:
        raise BadInput("give --at-least or --against, not both")
    wild = bool(read_options([_WILD_DIE], options).get(_WILD_DIE.name, wild))
    pool = Pool.read(code, wild)
    rival = Pool.read(against, wild) if against else None
    name = f"{pool.name} with the wild die" if wild else pool.name
    chances: dict[str, tuple[str, Fraction]] = {}
    if at_least is not None:
        chances["chance"] = f"rolls {at_least} or more", pool.at_least(at_least)
    elif rival is not None:
        as_high, higher = (pool.against(rival, lead) for lead in (0, 1))
        chances = {
            "chance": (f"rolls at least as high as {rival.name}", as_high),
            "higher": ("higher", higher),
            "tie": ("the same", as_high - higher),
            "lower": ("lower", 1 - as_high),
            "at_most": ("the same or lower", 1 - higher),
        }
    distribution = pool.totals()
    if format_name == "json":
        console.print_json(
            {key: str(chance) for key, (_, chance) in chances.items()}
            | {"distribution": {total: str(chance) for total, chance in distribution.items()}}
        )
    else:
        console.print_lines(_dice_lines(console.page(), name, list(chances.values()), distribution))


def _dice_lines(
    page: Page, name: str, chances: list[tuple[str, Fraction]], distribution: Distribution
) -> Iterator[str]:
    if chances:
        words, chance = chances[0]
        yield page.styled(f"{name} {words}: {_percent_and_fraction(chance)}", "bold")
    yield from (f"  {words}: {_percent_and_fraction(chance)}" for words, chance in chances[1:])
    drawn = {
        total: chance for total, chance in distribution.items() if chance >= _RAREST_TOTAL_DRAWN
    }
    rare = " (the rarest are not drawn)" if sum(drawn.values()) < 1 else ""
    yield from page.heading(f"Totals of {name}{rare}")
    yield from bar_chart(page, list(map(str, drawn)), [list(drawn.values())])


def _percent_and_fraction(chance: Fraction) -> str:
    if len(str(chance)) > _LONGEST_FRACTION:
        return fine_percent(chance)
    return f"{fine_percent(chance)} ({chance})"


@odds_command.command("career")
@flags.game_argument
@flags.set_flag
@flags.rules_flags
@reported()
def career(
    game: str,
    settings: dict[str, object],
    options: dict[str, str],
    packs: Sequence[Path],
    format_name: str,
) -> None:
    """The exact odds of a lifepath.

    \b
    rollsheet odds career traveller --set upp=777777 --set career=navy
    rollsheet odds career traveller --set upp=777777     ranks every career
    rollsheet odds career traveller --set method=four-rolls     the parent game's rolls
    """
    rules = flags.rules_for_new(game, options, packs)
    if rules.game.career_odds is None:
        games = listed(each.id for each in all_games() if each.career_odds)
        raise BadInput(f"{rules.game.id} has no careers to work out; only {games} have")
    outlooks = rules.game.career_odds(rules, read_odds_settings(rules, settings))
    if format_name == "json":
        for outlook in outlooks:
            console.print_json(_outlook_as_dict(outlook))
        return
    page = console.page()
    lines = list(_ranking(outlooks, page) if len(outlooks) > 1 else _charts(outlooks[0], page))
    lines += page.heading("Exact, assuming")
    lines += page.each(outlooks[0].assumptions, "- ")
    console.print_lines(lines)


def _charts(outlook: Outlook, page: Page) -> Iterator[str]:
    yield page.styled(outlook.title, "bold")
    for key, chance in outlook.chances.items():
        yield f"  {_key_as_label(key)}: {fine_percent(chance)}"
    for key, rate in outlook.rates.items():
        yield f"  {_key_as_label(key)}: {float(rate):.3f}"
    for key, distribution in outlook.distributions.items():
        drawn = {value: p for value, p in distribution.items() if p >= _RAREST_OUTCOME_DRAWN}
        rare = " (the rarest are not drawn)" if len(drawn) < len(distribution) else ""
        yield from page.heading(f"{_key_as_label(key)}: mean {float(mean(distribution)):.2f}{rare}")
        yield from bar_chart(page, list(map(str, drawn)), [list(drawn.values())])


def _ranking(outlooks: Sequence[Outlook], page: Page) -> Iterator[str]:
    first = outlooks[0]
    header = [
        "",
        *(f"Mean {key}" for key in first.distributions),
        *map(_key_as_label, first.chances),
    ]
    rows = [
        [
            outlook.title,
            *(f"{float(mean(each)):5.2f}" for each in outlook.distributions.values()),
            *(f"{fine_percent(chance):>6}" for chance in outlook.chances.values()),
        ]
        for outlook in outlooks
    ]
    yield from page.table([header, *rows], header=True)
    yield from page.heading(f"Averaged over the {len(outlooks)} careers")
    for key, average in averages(outlooks).items():
        yield f"  {_key_as_label(key)}: {float(average):.3f}"


def _key_as_label(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _outlook_as_dict(outlook: Outlook) -> dict[str, object]:
    distributions = {
        key: {
            "mean": str(mean(distribution)),
            "distribution": {value: str(chance) for value, chance in distribution.items()},
        }
        for key, distribution in outlook.distributions.items()
    }
    results = {key: str(result) for key, result in {**outlook.chances, **outlook.rates}.items()}
    return {"title": outlook.title, **distributions, **results, "assumptions": outlook.assumptions}


@odds_command.command("sample")
@flags.game_argument
@click.option("--of", "name", required=True, metavar="NAME", help="An attribute, skill or fact.")
@click.option(
    "-n",
    "--samples",
    "count",
    type=click.IntRange(2, limits.CHARACTERS),
    default=2_000,
    show_default=True,
)
@click.option(
    "--versus",
    type=flags.ANY_BYTES,
    multiple=True,
    metavar="NAME=VALUE|FILE",
    help="Set beside it the same rules with this option changed, or this pack in place of --pack.",
)
@flags.seed_flag
@flags.set_flag
@flags.require_flag
@flags.rules_flags
@reported()
def sample_command(
    game: str,
    name: str,
    count: int,
    versus: Sequence[str],
    seed: str | None,
    settings: dict[str, object],
    require: Sequence[str],
    options: dict[str, str],
    packs: Sequence[Path],
    format_name: str,
) -> None:
    """Sampled odds of anything on a sheet, with a 95% interval.

    \b
    rollsheet odds sample traveller --of Pilot --set career=scouts
    rollsheet odds sample traveller --of terms --versus minus-two=major
    """
    cases = {_rules_label(options, packs): flags.rules_for_new(game, options, packs)}
    for other in versus:
        if other.lower().endswith(".toml"):
            cases[other] = flags.table_for().for_new(game, options, [Path(other)])
        else:
            changed = options | flags.pairs([other], "--versus")
            cases[other] = flags.table_for().for_new(game, changed, packs)
    measures = _measures(list(cases.values()), name)
    orders = [Order(rules, settings, require, sampled=True) for rules in cases.values()]
    run = flags.given_or_fresh(seed)
    samples = {}
    for label, order, measure in zip(cases, orders, measures, strict=True):
        values = sampled_values(order, measure, run, count)
        values = console.with_progress(values, count, printing=False)
        samples[label] = Sample(measure, Counter(values))
    if format_name == "json":
        for label, each in samples.items():
            console.print_json({"rules": label, **_sample_as_dict(each)})
    else:
        console.print_lines(_sample_lines(samples, console.page()))


def _measures(cases: Sequence[AnyRules], name: str) -> list[Measure]:
    """The measure under each set of rules. One that only some have is simply absent in the rest."""
    found: dict[int, Measure] = {}
    for place, rules in enumerate(cases):
        with suppress(BadInput):
            found[place] = find_measure(rules, name)
    first = next(iter(found.values()), None) or find_measure(cases[0], name)
    return [found.get(place, first) for place in range(len(cases))]


def _rules_label(options: Mapping[str, str], packs: Sequence[Path]) -> str:
    parts = [*(f"{name}={value}" for name, value in options.items()), *map(str, packs)]
    return ", ".join(parts) or "as it stands"


def _sample_lines(samples: Mapping[str, Sample], page: Page) -> Iterator[str]:
    first = next(iter(samples.values()))
    measure, several = first.measure, len(samples) > 1
    size = f"{first.size:,} characters{' each' if several else ''}"
    yield page.styled(f"{measure.key}, sampled from {size}", "bold")
    for label, each in samples.items():
        lead = f"{label}: " if several else ""
        if each.mean is not None and each.interval:
            low, high = each.interval
            unit = f" pips, about {show(round(each.mean), PIPS)}" if measure.unit == PIPS else ""
            lacking = "; none counts as 0" if None in each.counts else ""
            words = f"mean {each.mean:,.2f}{unit} (95% interval {low:,.2f} to {high:,.2f}{lacking})"
        else:
            commonest = each.counts.most_common(1)[0][0]
            low, high = each.share_interval(commonest)
            words = f"most often {show(commonest)} (95% interval {low:.1%} to {high:.1%})"
        yield from page.wrapped(lead + words)
    yield ""
    labels, series = banded(list(samples.values()))
    yield from bar_chart(page, labels, series, list(samples) if several else ())


def _sample_as_dict(each: Sample) -> dict[str, object]:
    shares = {
        "none" if value is None else plain_value(value, each.measure.unit): share
        for value, share in each.shares.items()
    }
    return {
        "of": each.measure.key,
        "samples": each.size,
        "mean": each.mean,
        "interval": each.interval,
        "distribution": shares,
    }


@odds_command.command("fight")
@click.argument("files", nargs=-1, required=True, type=flags.FILE, metavar="FILE...")
@click.option(
    "--against",
    multiple=True,
    required=True,
    type=flags.FILE,
    metavar="FILE",
    help="A foe. Name it again for each copy.",
)
@click.option(
    "--range",
    "metres",
    type=click.IntRange(0, limits.METRES),
    metavar="METRES",
    help="Between the sides, at the start.",
)
@click.option("--cover", metavar="COVER", help="The party's: quarter, half or three-quarters.")
@click.option("--foe-cover", metavar="COVER", help="The foes'.")
@click.option("--surprised", metavar="SIDE", help="The side that is surprised: party or foes.")
@click.option("--tactics", metavar="NAME", help="The party's: steady, focused or all-out.")
@click.option("--foe-tactics", metavar="NAME", help="The foes'.")
@click.option(
    "-n",
    "--fights",
    "count",
    type=click.IntRange(1, _MOST_FIGHTS),
    default=10_000,
    show_default=True,
)
@click.option("--sample", is_flag=True, help="Tell the story of one fight.")
@click.option(
    "--chart/--no-chart",
    default=None,
    help="Try other numbers of the commonest foe. Text does, and JSON does not.",
)
@flags.seed_flag
@reported()
def fight_command(format_name: str, **asked: Any) -> None:
    """Play a fight many times over, and give its odds. No file is changed.

    \b
    rollsheet odds fight ila.toml bo.toml --against guard.toml --against guard.toml --range 30
    """
    from rollsheet.cli import odds_fight

    odds_fight.report(SimpleNamespace(**asked), format_name == "json")


@click.command("cheapest")
@flags.game_argument
@click.argument("file", required=False, type=flags.FILE)
@flags.require_flag
@flags.set_flag
@flags.rules_flags
@flags.save_flag
@output_flags
def cheapest_command(
    game: str,
    file: Path | None,
    require: Sequence[str],
    settings: dict[str, object],
    options: dict[str, str],
    packs: Sequence[Path],
    save: Path | None,
    **chosen: Any,
) -> None:
    """Find the cheapest build that reaches the bonuses, from blank or from a saved FILE.

    FILE itself is not changed; --save writes the build as a new character.

    \b
    rollsheet cheapest exemplar --require "Katana>=10"
    """
    output = Output(**chosen)
    if not require:
        raise BadInput('name at least one bonus to reach, as in --require "Katana>=10"')
    if file is None:
        rules = flags.rules_for_new(game, options, packs, save)
        output.deliver([cheapest(rules, rules.blank(), settings, require)], save)
        return
    from rollsheet.campaign.folder import open_character

    opened = open_character(file)
    if opened.character.game != find_game(game).id:
        raise BadInput(f"is a character of {opened.character.game}", str(file))
    if options or packs:
        raise BadInput("keeps the options and packs that it was made under", str(file))
    if opened.changes:
        raise BadInput("the rules have changed under it; accept the change first", str(file))
    made = cheapest(opened.now.rules, opened.character, settings, require)
    output.deliver([made], save)
    changes = Page().each(differences(opened.sheet, made.sheet), "- ")
    console.tell("\n".join([f"From {file}:", *changes]) if changes else f"{file} is there already.")
