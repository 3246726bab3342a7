"""`rollsheet roll`: finished characters, to order."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from rollsheet.campaign.packs import read_crew
from rollsheet.cli import console, flags
from rollsheet.cli.output import Output, output_flags
from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.referee.batches import Batch, Characters, Crews
from rollsheet.referee.orders import Order, Seed, find_crew, fresh_seed


@click.command("roll")
@flags.game_argument
@click.option(
    "-n",
    "--number",
    "count",
    type=click.IntRange(1, limits.CHARACTERS),
    default=1,
    help="How many characters, or crews.",
)
@flags.seed_flag
@flags.set_flag
@flags.require_flag
@click.option(
    "--require-one",
    "of_one",
    multiple=True,
    metavar='"NAME>=N"',
    help="The same, of the first character alone.",
)
@click.option("--crew", metavar="NAME|FILE", help="Roll a whole crew.")
@flags.rules_flags
@flags.save_flag
@output_flags
def roll_command(
    game: str,
    count: int,
    seed: str | None,
    settings: dict[str, object],
    require: tuple[str, ...],
    of_one: tuple[str, ...],
    crew: str | None,
    options: dict[str, str],
    packs: Sequence[Path],
    save: Path | None,
    **chosen: Any,
) -> None:
    """Roll finished characters.

    \b
    rollsheet roll traveller -n 6 --set career=pirate --require-one "Pilot>=2"
    rollsheet roll stargate --crew sg-team --cards -o team.pdf
    """
    output = Output(**chosen)
    rules = flags.rules_for_new(game, options, packs, save)
    output.require_format(rules.game.id)
    run: Seed = fresh_seed() if seed is None else seed
    if crew and of_one:
        raise BadInput("--require-one does not go with --crew, whose roles say who needs what")
    batch: Batch
    if crew:
        found = read_crew(Path(crew)) if crew.lower().endswith(".toml") else find_crew(rules, crew)
        batch = Crews(run, count, rules, found, settings, require, progress=console.attempts)
    else:
        order = Order(rules, settings, require)
        first = Order(rules, settings, (*require, *of_one)) if of_one else order
        batch = Characters(run, count, first, order, progress=console.attempts)
    output.require_room(batch.size)
    if seed is None:
        console.tell(f"Seed: {run}")
    output.deliver_batch(batch, save)
