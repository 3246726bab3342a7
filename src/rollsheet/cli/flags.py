"""The arguments and flags that several commands share."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from rollsheet.campaign.table_rules import CAMPAIGN_FILE, TableRules
from rollsheet.cli.console import tell
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyRules
from rollsheet.core.names import fold
from rollsheet.games import game_ids

Command = TypeVar("Command", bound=Callable[..., Any])


class EachFlagOnce(click.Command):
    """A command that refuses a repeated flag. Click would silently use only the last one."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for flag, times in Counter(given).items():
            if times > 1 and not (flag.multiple or ctx.resilient_parsing):
                raise BadInput("is given twice; run a command for each", flag.opts[0])
        return super().parse_args(ctx, args)


FILE = click.Path(path_type=Path, readable=False)
FOLDER = click.Path(path_type=Path, file_okay=False)
ANY_BYTES = click.UNPROCESSED
"""For text that need not be UTF-8, since it may name a file or only seeds the dice."""


def together(*flags: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several flags as one decorator."""

    def decorate(command: Command) -> Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return decorate


def complete_game(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    """The games that a shell can offer."""
    return [game_id for game_id in game_ids() if game_id.startswith(typed)]


def pairs(typed: Iterable[str], flag: str) -> dict[str, str]:
    """`NAME=VALUE` arguments as a mapping."""
    found: dict[str, str] = {}
    for each in typed:
        name, equals, value = each.partition("=")
        if not equals or not name.strip():
            raise BadInput(f"expected NAME=VALUE, not {each!r}", flag)
        if fold(name) in map(fold, found):
            raise BadInput(f"{name} is given twice", flag)
        found[name.strip()] = value
    return found


def pairs_flag(flag: str, name: str, help_text: str, metavar: str) -> Callable[[Command], Command]:
    """A flag of `NAME=VALUE` that may be repeated. The command receives a dict."""

    def read(ctx: click.Context, parameter: click.Parameter, typed: Sequence[str]) -> object:
        return {} if ctx.resilient_parsing else pairs(typed, flag)

    return click.option(flag, name, multiple=True, metavar=metavar, callback=read, help=help_text)


def _as_seed(ctx: click.Context, parameter: click.Parameter, typed: str | None) -> str | None:
    """`Random` takes only valid Unicode, so bytes that are not UTF-8 are spelt out."""
    return typed and typed.encode(errors="backslashreplace").decode()


game_argument = click.argument("game", shell_complete=complete_game)
option_flag = pairs_flag(
    "--option", "options", "A house rule; `rollsheet rules GAME` lists them.", "NAME=VALUE"
)
pack_flag = click.option(
    "--pack", "packs", multiple=True, type=FILE, metavar="FILE", help="A homebrew pack."
)
rules_flags = together(option_flag, pack_flag)
set_flag = pairs_flag(
    "--set", "settings", "Fix an answer, such as name, career or archetype.", "KEY=VALUE"
)
require_flag = click.option(
    "--require",
    multiple=True,
    metavar='"NAME>=N"',
    help="An attribute, skill total or fact that must hold. Mind the quotes.",
)
seed_flag = click.option(
    "--seed",
    type=ANY_BYTES,
    metavar="TEXT",
    callback=_as_seed,
    help="The same seed gives the same results.",
)
save_flag = click.option(
    "--save", type=FOLDER, metavar="FOLDER", help="Write character files; none is replaced."
)
report_format_flag = click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
)


def given_or_fresh(seed: str | None) -> int | str:
    """The seed that was given; or a new one, which is printed so that the run can be repeated."""
    # Imported here, so that commands with no seed start more quickly.
    from rollsheet.referee.orders import fresh_seed

    if seed is not None:
        return seed
    fresh = fresh_seed()
    tell(f"Seed: {fresh}")
    return fresh


def table_for(folder: Path | None = None) -> TableRules:
    """The rules of the campaign that a folder is in, or else of the current folder's."""
    if folder and (table := TableRules(folder)).file.exists():
        return table
    return TableRules(Path())


def rules_for_new(
    game: str, options: dict[str, str], packs: Sequence[Path], folder: Path | None = None
) -> AnyRules:
    """The rules for a new character. It tells the user if house rules apply."""
    table = table_for(folder)
    rules = table.for_new(game, options, packs)
    if any(table.house_rules(rules.game.id)):
        tell(f"Using the house rules in {table.root / CAMPAIGN_FILE}.")
    return rules
