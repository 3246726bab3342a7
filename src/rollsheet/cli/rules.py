"""`rollsheet rules`: the games, and each one's options, settings and rulings."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from rollsheet.cli import console, flags
from rollsheet.cli.output import reported
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyRules
from rollsheet.core.names import names_of
from rollsheet.core.options import option_text
from rollsheet.core.order import Setting
from rollsheet.formats.text import Page
from rollsheet.games import all_games, find_game, game_ids
from rollsheet.referee.requirements import measures
from rollsheet.referee.settings import settings_of


@click.command("rules")
@click.argument("game", required=False, shell_complete=flags.complete_game)
@flags.rules_flags
@reported()
def rules_command(
    game: str | None, options: dict[str, str], packs: Sequence[Path], format_name: str
) -> None:
    """List the games, or one game's options, settings, crews and rulings."""
    page = console.page()
    for game_id in () if game else game_ids():
        try:
            find_game(game_id)
        except BadInput as error:
            console.tell(f"Passed over: {error}")
    if game:
        rules = flags.rules_for_new(game, options, packs)
        if format_name == "json":
            console.print_json(_as_dict(rules))
        else:
            console.print_lines(_lines(rules, page))
    elif format_name == "json":
        for each in all_games():
            console.print_json({"game": each.id, "name": each.name, "blurb": each.blurb})
    else:
        console.print_lines(page.table([(g.id, f"{g.name}. {g.blurb}") for g in all_games()]))
        console.tell("For one game's options and rulings: rollsheet rules GAME")


def _lines(rules: AnyRules, page: Page) -> Iterator[str]:
    game = rules.game
    yield page.styled(rules.pack.title or game.name, "bold")
    yield from page.wrapped(f"{game.blurb} {game.credit}".strip(), indent=0)
    if game.options:
        yield from page.heading("House rules (--option NAME=VALUE)")
    for option in game.options:
        value = rules.options[option.name]
        usual = "" if value == option.default else f"; the default is {option_text(option.default)}"
        yield "  " + page.styled(f"{option.name}={option_text(value)}", "bold")
        yield from page.wrapped(f"{option.blurb} ({option.expected}{usual})", 6)
    yield from page.heading("Settings (--set KEY=VALUE)")
    yield from page.table([(name, _setting(each)) for name, each in settings_of(rules).items()])
    yield from page.heading('Requirements (--require "NAME>=N")')
    for kind in ("attribute", "skill", "fact"):
        keys = [m.key for m in measures(rules).values() if m.kind == kind]
        names = [key.rpartition("/")[2] for key in keys if key.count("/") < 2]
        deeper = ["and any tier beneath one"] if len(names) < len(keys) else []
        if names:
            yield from page.flowed([*dict.fromkeys(names), *deeper], lead=f"{kind + 's':12}")
    if rules.pack.crews:
        yield from page.heading("Crews (--crew NAME)")
        yield from page.table([(key, c.blurb or c.name) for key, c in rules.pack.crews.items()])
    if game.advancement:
        yield from page.heading("In play (advance --record KIND)")
        yield from page.table([(kind, g.blurb) for kind, g in game.advancement.grants.items()])
    if game.rulings:
        yield from page.heading("Rulings")
    for question, reading in game.rulings.items():
        yield from page.wrapped(question, style="bold")
        yield from page.wrapped(reading, 6)


def _setting(setting: Setting) -> str:
    blurb, values = setting.blurb.rstrip("."), setting.values
    if isinstance(values, range):
        return f"{blurb}: {values[0]:,} to {values[-1]:,}"
    return f"{blurb}: {', '.join(values)}" if values else blurb


def _as_dict(rules: AnyRules) -> dict[str, object]:
    game = rules.game
    return {
        "game": game.id,
        "name": game.name,
        "blurb": game.blurb,
        "credit": game.credit,
        "options": {
            option.name: {
                "value": rules.options[option.name],
                "default": option.default,
                "expected": option.expected,
                "blurb": option.blurb,
            }
            for option in game.options
        },
        "settings": {
            name: {"blurb": each.blurb, "values": _values(each.values)}
            for name, each in settings_of(rules).items()
        },
        "measures": {key: measure.kind for key, measure in measures(rules).items()},
        "crews": names_of(rules.pack.crews),
        "rulings": dict(game.rulings),
    }


def _values(values: Mapping[str, str] | range | None) -> object:
    if isinstance(values, range):
        return {"from": values[0], "to": values[-1], "step": values.step}
    return list(values) if values else None
