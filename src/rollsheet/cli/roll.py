"""`rollsheet roll`: finished characters, to order."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from rollsheet.campaign.packs import read_crew
from rollsheet.cli import console, flags
from rollsheet.cli.output import Output, output_flags
from rollsheet.core import limits
from rollsheet.core.errors import BadInput, Unmet
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.game import AnyRules
from rollsheet.core.pack import Crew
from rollsheet.referee.orders import Order, Seed, connected, crew_members, find_crew, fresh_seed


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
    if crew:
        found = read_crew(Path(crew)) if crew.lower().endswith(".toml") else find_crew(rules, crew)
        characters = _crews(rules, found, run, count, settings, require)
        count *= sum(post.count for post in found.roles)
    else:
        order = Order(rules, settings, require)
        first = Order(rules, settings, (*require, *of_one)) if of_one else order
        characters = _run(first, order, run, count)
    output.require_room(count)
    if seed is None:
        console.tell(f"Seed: {run}")
    output.deliver(console.with_progress(characters, count, printing=not output.to_files), save)


def _run(first: Order, rest: Order, seed: Seed, count: int) -> Iterator[Evaluation]:
    for serial in range(count):
        try:
            yield (rest if serial else first).character(seed, serial)
        except Unmet as error:
            found = f"found {serial:,} of {count:,}; for the next, " if serial else ""
            raise Unmet(found + error.cause) from None


def _crews(
    rules: AnyRules,
    crew: Crew,
    seed: Seed,
    count: int,
    settings: dict[str, object],
    require: tuple[str, ...],
) -> Iterator[Evaluation]:
    for number in range(count):
        its_seed = f"{seed}/{number}" if number else seed
        members = crew_members(rules, crew, its_seed, settings, require)
        # A crew is whole or not at all, so none is saved if a later member cannot be found.
        rolled = [
            member.order.character(seed, number * len(members) + place)
            for place, member in enumerate(members)
        ]
        yield from connected(rolled, its_seed)
