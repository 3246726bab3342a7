"""`rollsheet rules`: the games, and each one's house rules, settings and rulings."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from rollsheet.cli import console, flags
from rollsheet.cli.output import reported
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyRules
from rollsheet.core.names import names_of
from rollsheet.core.options import Option, OptionValue, option_text
from rollsheet.core.order import Setting
from rollsheet.formats.text import Page
from rollsheet.games import all_games, find_game, game_ids
from rollsheet.referee.requirements import measures, settings_of


@click.command("rules")
@click.argument("game", required=False, shell_complete=flags.complete_game)
@flags.rules_flags
@reported()
def rules_command(
    game: str | None, options: dict[str, str], packs: Sequence[Path], format_name: str
) -> None:
    """List the games, or one game's options, settings, crews and rulings."""
    if game:
        rules = flags.rules_for_new(game, options, packs)
        if format_name == "json":
            console.print_json(_as_dict(rules))
        else:
            console.print_lines(_lines(rules, console.page()))
    else:
        _list_games(as_json=format_name == "json")


def _list_games(as_json: bool) -> None:
    for game_id in game_ids():
        try:
            find_game(game_id)
        except BadInput as error:
            console.tell(f"Passed over: {error}")
    if as_json:
        for game in all_games():
            console.print_json({"game": game.id, "name": game.name, "blurb": game.blurb})
    else:
        rows = [(game.id, f"{game.name}. {game.blurb}") for game in all_games()]
        console.print_lines(console.page().table(rows))
        console.tell("For one game's options and rulings: rollsheet rules GAME")


def _lines(rules: AnyRules, page: Page) -> Iterator[str]:
    game = rules.game
    yield page.styled(rules.pack.title or game.name, "bold")
    yield from page.wrapped(f"{game.blurb} {game.credit}".strip(), indent=0)
    if game.options:
        yield from page.heading("House rules (--option NAME=VALUE)")
    for option in game.options:
        yield from _option_lines(option, rules.options[option.name], page)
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
        yield from page.table([(kind, g.blurb) for kind, g in game.advancement.listed.items()])
    if game.readings():
        yield from page.heading("Rulings")
    for question, reading in game.readings().items():
        yield from page.wrapped(question, style="bold")
        yield from page.wrapped(reading, 6)


def _option_lines(option: Option, value: OptionValue, page: Page) -> Iterator[str]:
    """A house rule's current value, and then what to type for each other choice."""
    yield from page.wrapped(option.stated(value), style="bold")
    yield from page.wrapped(option.blurb, 6)
    if not option.answers:
        takes = f"takes {option.expected}; the default is {option_text(option.default)}"
        yield from page.wrapped(f"{option.name}={option_text(value)}: {takes}", 6)
        return
    for choice, answer in option.answers.items():
        default = " (default)" if choice == option.default else ""
        yield from page.wrapped(f"{option.name}={option_text(choice)}: {answer}{default}", 6)
    others = tuple(word for word in option.words if word not in option.answers)
    if others or option.numbers:
        yield from page.wrapped(f"It also takes {option._replace(words=others).expected}.", 6)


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
                "question": option.title,
                "answers": {option_text(each): option.answer(each) for each in option.choices},
            }
            for option in game.options
        },
        "settings": {
            name: {"blurb": each.blurb, "values": _values(each.values)}
            for name, each in settings_of(rules).items()
        },
        "measures": {key: measure.kind for key, measure in measures(rules).items()},
        "crews": names_of(rules.pack.crews),
        "rulings": dict(game.readings()),
    }


def _values(values: Mapping[str, str] | range | None) -> object:
    if isinstance(values, range):
        return {"from": values[0], "to": values[-1], "step": values.step}
    return list(values) if values else None
