"""`rollsheet pack`, `share` and `join`: writing a table's rules, and passing them round."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from rollsheet.campaign.disk import locked
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.homebrew import pack_schema, playtest, starter
from rollsheet.campaign.sharing import bin_rules_file, join, shared_rules
from rollsheet.campaign.table_rules import PACKS, TableRules
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.cli import console, flags
from rollsheet.cli.output import destination, file_flags, format_for, require_free
from rollsheet.core.errors import BadInput, Conflict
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

    The exit status is 2 for a pack that does not load, and 1 for one that does not play.
    """
    status, page = 0, console.page()
    for path in files:
        try:
            report = playtest(path)
        except BadInput as error:
            console.complain(error)
            status = 2
            continue
        status = max(status, bool(report.faults))
        verdict = "not playable" if report.faults else "no mistakes, and playable"
        said = f"{path}: {verdict} ({report.rolled} {report.game} characters rolled)"
        console.print_lines([page.styled(said), *page.each(report.faults, "- ")])
    raise click.exceptions.Exit(status)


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
