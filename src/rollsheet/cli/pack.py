"""`rollsheet pack`: starting, checking and describing homebrew packs."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from rollsheet.campaign.disk import locked
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.homebrew import pack_schema, shipped_entries, starter
from rollsheet.campaign.playtest import playtest
from rollsheet.campaign.sharing import bin_rules_file
from rollsheet.campaign.table_rules import PACKS, TableRules
from rollsheet.cli import console, flags
from rollsheet.cli.output import destination, file_flags, format_for, require_free
from rollsheet.core.errors import BadInput
from rollsheet.games import find_game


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
