"""`rollsheet cheapest`: the least costly way to a build."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from rollsheet.campaign.folder import open_character
from rollsheet.cli import console, flags
from rollsheet.cli.output import Output, output_flags
from rollsheet.core.errors import BadInput
from rollsheet.core.figures import differences
from rollsheet.formats.text import Page
from rollsheet.games import find_game
from rollsheet.referee.orders import cheapest


@click.command("cheapest")
@flags.game_argument
@click.argument("file", required=False, type=flags.FILE)
@flags.require_flag
@flags.set_flag
@flags.rules_flags
@flags.save_flag
@output_flags
def cheapest_command(
    game: str,
    file: Path | None,
    require: Sequence[str],
    settings: dict[str, object],
    options: dict[str, str],
    packs: Sequence[Path],
    save: Path | None,
    **chosen: Any,
) -> None:
    """Find the cheapest build that reaches the bonuses, from blank or from a saved FILE.

    FILE itself is not changed; --save writes the build as a new character.

    \b
    rollsheet cheapest exemplar --require "Katana>=10"
    """
    output = Output(**chosen)
    if not require:
        raise BadInput('name at least one bonus to reach, as in --require "Katana>=10"')
    if file is None:
        rules = flags.rules_for_new(game, options, packs, save)
        output.deliver([cheapest(rules, rules.blank(), settings, require)], save)
        return
    opened = open_character(file)
    if opened.character.game != find_game(game).id:
        raise BadInput(f"is a character of {opened.character.game}", str(file))
    if options or packs:
        raise BadInput("keeps the options and packs that it was made under", str(file))
    if opened.changes:
        raise BadInput("the rules have changed under it; accept the change first", str(file))
    made = cheapest(opened.now.rules, opened.character, settings, require)
    output.deliver([made], save)
    changes = Page().each(differences(opened.sheet, made.sheet), "- ")
    console.tell("\n".join([f"From {file}:", *changes]) if changes else f"{file} is there already.")
