"""`rollsheet odds sample`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import click

from rollsheet.cli import console, flags
from rollsheet.cli.bars import bar_chart
from rollsheet.cli.output import reported
from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyRules
from rollsheet.core.order import Measure
from rollsheet.core.sheet import PIPS, show
from rollsheet.formats.json_lines import plain_value
from rollsheet.formats.text import Page
from rollsheet.referee.orders import Order, Seed, fresh_seed
from rollsheet.referee.requirements import find_measure
from rollsheet.referee.sampling import Sample, banded, sample


@click.command("sample")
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
    multiple=True,
    metavar="NAME=VALUE|FILE",
    help="Set beside it the same rules with this option changed, or this pack in place of --pack.",
)
@flags.seed_flag
@flags.set_flag
@flags.require_flag
@flags.rules_flags
@flags.report_format_flag
@reported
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
    cases = {_label(options, packs): flags.rules_for_new(game, options, packs)}
    for other in versus:
        if other.lower().endswith(".toml"):
            cases[other] = flags.table_for().for_new(game, options, [Path(other)])
        else:
            changed = options | flags.pairs([other], "--versus")
            cases[other] = flags.table_for().for_new(game, changed, packs)
    measures = _measures(list(cases.values()), name)
    orders = [Order(rules, settings, require) for rules in cases.values()]
    run: Seed = fresh_seed() if seed is None else seed
    if seed is None:
        console.tell(f"Seed: {run}")
    samples = {}
    for label, order, measure in zip(cases, orders, measures, strict=True):
        serials = console.with_progress(range(count), count, printing=False)
        samples[label] = sample(measure, (order.character(run, each).sheet for each in serials))
    if format_name == "json":
        for label, each in samples.items():
            console.print_json({"rules": label, **_as_dict(each)})
    else:
        console.print_lines(_lines(samples, console.page()))


def _measures(cases: Sequence[AnyRules], name: str) -> list[Measure]:
    """The measure under each set of rules. One that only some have is simply absent in the rest."""
    found: dict[int, Measure] = {}
    for place, rules in enumerate(cases):
        with suppress(BadInput):
            found[place] = find_measure(rules, name)
    first = next(iter(found.values()), None) or find_measure(cases[0], name)
    return [found.get(place, first) for place in range(len(cases))]


def _label(options: Mapping[str, str], packs: Sequence[Path]) -> str:
    parts = [*(f"{name}={value}" for name, value in options.items()), *map(str, packs)]
    return ", ".join(parts) or "as it stands"


def _lines(samples: Mapping[str, Sample], page: Page) -> Iterator[str]:
    first = next(iter(samples.values()))
    measure, several = first.measure, len(samples) > 1
    size = f"{first.size:,} characters{' each' * several}"
    yield page.styled(f"{measure.key}, sampled from {size}", "bold")
    for label, each in samples.items():
        lead = f"{label}: " * several
        if each.mean is not None and each.interval:
            low, high = each.interval
            unit = f" pips, about {show(round(each.mean), PIPS)}" * (measure.unit == PIPS)
            lacking = "; none counts as 0" * (None in each.counts)
            words = f"mean {each.mean:,.2f}{unit} (95% interval {low:,.2f} to {high:,.2f}{lacking})"
        else:
            commonest = each.counts.most_common(1)[0][0]
            low, high = each.share_interval(commonest)
            words = f"most often {show(commonest)} (95% interval {low:.1%} to {high:.1%})"
        yield from page.wrapped(lead + words)
    yield ""
    labels, series = banded(list(samples.values()))
    yield from bar_chart(page, labels, series, list(samples) if several else ())


def _as_dict(each: Sample) -> dict[str, object]:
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
