"""`rollsheet odds career`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from rollsheet.cli import console, flags
from rollsheet.cli.bars import bar_chart, fine_percent
from rollsheet.cli.output import reported
from rollsheet.core.errors import BadInput
from rollsheet.core.odds import Outlook, mean
from rollsheet.core.words import listed
from rollsheet.formats.text import Page
from rollsheet.games import all_games
from rollsheet.referee.settings import read_settings

_FAINTEST_DRAWN = 0.002


@click.command("career")
@flags.game_argument
@flags.set_flag
@flags.rules_flags
@flags.report_format_flag
@reported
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
    """
    rules = flags.rules_for_new(game, options, packs)
    if rules.game.career_odds is None:
        games = listed(each.id for each in all_games() if each.career_odds)
        raise BadInput(f"{rules.game.id} has no careers to work out; only {games} have")
    outlooks = rules.game.career_odds(rules, read_settings(rules, settings))
    if format_name == "json":
        for outlook in outlooks:
            console.print_json(_as_dict(outlook))
        return
    page = console.page()
    lines = list(_ranking(outlooks, page) if len(outlooks) > 1 else _charts(outlooks[0], page))
    lines += page.heading("Exact, assuming")
    lines += [ln for each in outlooks[0].assumptions for ln in page.wrapped(each, lead="- ")]
    console.print_lines(lines)


def _charts(outlook: Outlook, page: Page) -> Iterator[str]:
    yield page.styled(outlook.title, "bold")
    for key, chance in outlook.chances.items():
        yield f"  {_words(key)}: {fine_percent(chance)}"
    for key, distribution in outlook.distributions.items():
        drawn = {value: p for value, p in distribution.items() if p >= _FAINTEST_DRAWN}
        rare = " (the rarest are not drawn)" if len(drawn) < len(distribution) else ""
        yield from page.heading(f"{_words(key)}: mean {float(mean(distribution)):.2f}{rare}")
        yield from bar_chart(page, list(map(str, drawn)), [list(drawn.values())])


def _ranking(outlooks: Sequence[Outlook], page: Page) -> Iterator[str]:
    first = outlooks[0]
    header = ["", *(f"Mean {key}" for key in first.distributions), *map(_words, first.chances)]
    rows = [
        [
            outlook.title,
            *(f"{float(mean(each)):5.2f}" for each in outlook.distributions.values()),
            *(f"{fine_percent(chance):>6}" for chance in outlook.chances.values()),
        ]
        for outlook in outlooks
    ]
    yield from page.table([header, *rows], header=True)


def _words(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _as_dict(outlook: Outlook) -> dict[str, object]:
    distributions = {
        key: {
            "mean": str(mean(distribution)),
            "distribution": {value: str(chance) for value, chance in distribution.items()},
        }
        for key, distribution in outlook.distributions.items()
    }
    chances = {key: str(chance) for key, chance in outlook.chances.items()}
    return {"title": outlook.title, **distributions, **chances, "assumptions": outlook.assumptions}
