"""`rollsheet show` and `blank`: printing and exporting sheets."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from rollsheet.campaign.portraits import printable_sheet
from rollsheet.cli import console, flags
from rollsheet.cli.files import character_paths, notices, open_all
from rollsheet.cli.output import Output, file_flags, output_flags, paper_flag
from rollsheet.formats.export import blank
from rollsheet.formats.text import Page


@click.command("show")
@click.argument("files", nargs=-1, required=True, type=flags.FILE)
@output_flags
def show_command(files: Sequence[Path], **chosen: Any) -> None:
    """Print or export characters. A folder stands for all that are in it."""
    output = Output(**chosen)
    opened = open_all(character_paths(files), showing=True)
    for each in opened:
        output.require_format(each.character.game)
    shown = console.with_progress(opened, len(opened), printing=not output.to_files)
    output.write((printable_sheet(each), each.character) for each in shown)
    for each in opened:
        for line in notices(each, Page()):
            console.tell(line)


@click.command("blank")
@flags.game_argument
@flags.rules_flags
@file_flags
@paper_flag
def blank_command(
    game: str, options: dict[str, str], packs: Sequence[Path], path: Path | None, **chosen: Any
) -> None:
    """Make a blank PDF sheet to fill in by hand."""
    output = Output(format_name="pdf", blank=True, target=str(path or "-"), **chosen)
    rules = flags.rules_for_new(game, options, packs)
    output.deliver([blank(rules)], None)
