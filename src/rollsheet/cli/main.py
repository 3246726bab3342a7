"""The `rollsheet` command: its table of subcommands, and how errors end it."""

import atexit
import gc
import os
from importlib import import_module
from typing import Any

import click

from rollsheet.cli.text_arguments import require_valid_text
from rollsheet.core.errors import BadInput, RollsheetError, Unmet

ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000

_MODULES = {
    "build": ["serve", "new", "edit"],
    "invite": ["invite"],
    "roll": ["roll"],
    "importing": ["import"],
    "show": ["show", "blank"],
    "check": ["check", "waive", "accept"],
    "advance": ["advance"],
    "play": ["play"],
    "site": ["site"],
    "merge": ["send", "merge"],
    "portrait": ["portrait"],
    "party": ["party"],
    "journal": ["journal"],
    "odds": ["odds", "cheapest"],
    "rules": ["rules"],
    "pack": ["pack"],
    "share": ["share", "join"],
}
_COMMANDS = {command: module for module, commands in _MODULES.items() for command in commands}
"""Each subcommand's module. Only the one in use is imported, which keeps the start quick."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"rollsheet.cli.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        require_valid_text(command)
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if not ctx.resilient_parsing and not args[0].startswith("-"):
            from rollsheet.core.names import match

            args = [match(args[0], list(_COMMANDS), "command"), *args[1:]]
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        from rollsheet.cli.console import complain

        try:
            return super().invoke(ctx)
        except RollsheetError as error:
            complain(error)
            ctx.exit(1 if isinstance(error, Unmet) else 2)
        except OSError as error:
            complain(BadInput(error.strerror or str(error), str(error.filename or "")))
            ctx.exit(2)
        except KeyboardInterrupt:
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rollsheet", prog_name="rollsheet")
def rollsheet() -> None:
    """A character workshop for Traveller, Exemplar, Stargate D6, Dark Conspiracy and DCS.

    \b
    Try:  rollsheet serve            the workshop, in your browser
          rollsheet roll traveller   a finished character, now
          rollsheet rules            the games, and what can be set in each
    """


def main() -> None:
    """Runs the command. The rest of Rollsheet is imported only after the first lines."""
    # Collecting cycles while the imports run, and again at exit, would take a sixth of a `roll`.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    # Looking for pydantic's plug-ins reads every installed package's metadata, and we want none.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"
    atexit.register(gc.freeze)

    from rollsheet.cli.console import prepare

    prepare()
    rollsheet(prog_name="rollsheet")
