"""`rollsheet rules`, `pack`, `share` and `join`: a table's rules, and its homebrew."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from rollsheet.campaign.disk import locked
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.homebrew import pack_schema, playtest, shipped_entries, starter
from rollsheet.campaign.sharing import bin_rules_file, join, shared_rules
from rollsheet.campaign.table_rules import PACKS, TableRules
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.cli import console, flags
from rollsheet.cli.output import destination, file_flags, format_for, reported, require_free
from rollsheet.core.errors import BadInput, Conflict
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


@click.group("pack")
def pack_command() -> None:
    """Start, check and describe homebrew packs."""


@pack_command.command("new")
@flags.game_argument
@click.argument("file", required=False, type=flags.FILE)
@file_flags
def new(game: str, file: Path | None, path: Path | None, force: bool) -> None:
    """Write a commented starter pack, by default as packs/my-GAME.toml."""
    found, table = find_game(game), flags.table_for()
    path = file or path or table.pack_folder / f"my-{found.id}.toml"
    require_free(path, force, may_be="a pack")
    if path.is_file():
        root = TableRules(path.parent).root
        with locked(folder := root.parent if root.name == PACKS else root):
            console.tell(f"The old one is kept as {bin_rules_file(Campaign(folder), path)}.")
    with destination(path, make_folder=True) as out:
        out.write(starter(found))
    console.tell(f"Try it: rollsheet roll {found.id} --pack {path}")
    console.tell(
        f'For the whole table, in campaign.toml under [{found.id}]: {PACKS} = ["{path.name}"]'
    )


@pack_command.command("check")
@click.argument("files", nargs=-1, required=True, type=flags.FILE)
def check(files: Sequence[Path]) -> None:
    """Report every mistake in packs, then roll characters to prove them playable.

    The exit status is 2 for a pack with mistakes, and 1 for one that does not play.
    """
    status, page = 0, console.page()
    for path in files:
        try:
            report = playtest(path)
        except BadInput as error:
            console.complain(error)
            status = 2
            continue
        if report.faults:
            status = max(status, 1)
        verdict = "not playable" if report.faults else "no mistakes, and playable"
        said = f"{path}: {verdict} ({report.rolled} {report.game} characters rolled)"
        console.print_lines([page.styled(said), *page.each(report.faults, "- ")])
    raise click.exceptions.Exit(status)


@pack_command.command("show")
@flags.game_argument
@click.argument("entry", default="")
def show(game: str, entry: str) -> None:
    """Print shipped entries to copy: a table such as careers, one such as navy, or all."""
    with destination(None) as out:
        out.write(shipped_entries(find_game(game), entry).encode())


@pack_command.command("schema")
@flags.game_argument
@file_flags
def schema(game: str, path: Path | None, force: bool) -> None:
    """Print the JSON Schema of a game's packs, for an editor."""
    format_for(path, "json", ["json", "text"])
    require_free(path, force)
    text = json.dumps(pack_schema(find_game(game)), indent=2) + "\n"
    with destination(path) as out:
        out.write(text.encode())


@click.command("share")
@click.argument("folder", default=".", type=flags.FOLDER)
@click.option(
    "-o", "--output", "path", type=flags.FILE, default="table-rules.zip", show_default=True
)
@click.option("--force", is_flag=True, help="Replace the file.")
def share_command(folder: Path, path: Path, force: bool) -> None:
    """Zip the table's house rules and packs, and no characters."""
    format_for(path, "zip", [])
    require_free(path, force)
    data = shared_rules(Campaign(folder).table)
    with destination(path) as out:
        out.write(data)


@click.command("join")
@click.argument("file", type=flags.FILE)
@click.argument("folder", default=".", type=flags.FOLDER)
@click.option("--force", is_flag=True, help="Replace files that differ; copies go to the bin.")
def join_command(file: Path, folder: Path, force: bool) -> None:
    """Put a table's shared rules in a folder. FILE is the zip, or a folder unpacked from it."""
    source = file if file.is_dir() else read_bytes(file)
    try:
        written = join(Campaign(folder), source, str(file), force=force)
    except Conflict as error:
        raise Conflict(f"{error.cause}; give --force to go ahead", error.place) from None
    console.tell("\n".join(f"Wrote {path}." for path in written) or "The rules were already here.")
