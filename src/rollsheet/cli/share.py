"""`rollsheet share` and `join`: passing a table's house rules and packs to another folder."""

from pathlib import Path

import click

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.sharing import join, shared_rules
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.cli import console, flags
from rollsheet.cli.output import destination, format_for, require_free
from rollsheet.core.errors import Conflict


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
