"""`rollsheet import`: characters from text as people type it."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from rollsheet.campaign.toml_files import read_bytes, within_size
from rollsheet.cli import console, flags
from rollsheet.cli.output import Output, output_flags
from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import evaluate
from rollsheet.core.names import match
from rollsheet.formats.pasted import decoded, read_pasted, require_notation
from rollsheet.referee.orders import preset
from rollsheet.referee.settings import COMMON, read_settings


@click.command("import")
@flags.game_argument
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True, readable=False))
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    callback=flags.as_pairs,
    help="Their role, player, tags or name.",
)
@flags.rules_flags
@flags.save_flag
@output_flags
def import_command(
    game: str,
    file: Path,
    settings: dict[str, object],
    options: dict[str, str],
    packs: Sequence[Path],
    save: Path | None,
    **chosen: Any,
) -> None:
    """Read stat blocks, one or many. FILE may be - for standard input."""
    output = Output(**chosen)
    rules = flags.rules_for_new(game, options, packs, save)
    require_notation(rules.game)
    output.require_format(rules.game.id)
    labels = read_settings(
        rules, {match(k, list(COMMON), "setting"): v for k, v in settings.items()}
    )
    if file == Path("-"):
        place = "standard input"
        data = within_size(sys.stdin.buffer.read(limits.FILE_BYTES + 1), place)
    else:
        place, data = str(file), read_bytes(file)
    try:
        imported = read_pasted(rules, decoded(data))
    except BadInput as error:
        raise error.at(place) from None
    output.deliver(
        [evaluate(rules, preset(rules, each.made.character, labels)) for each in imported], save
    )
    for made, remarks in imported:
        for remark in [*remarks, *(problem.message for problem in made.sheet.problems)]:
            console.tell(f"{made.sheet.title}: {remark}")
