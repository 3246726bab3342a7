"""Arguments that are not valid text, which every command refuses in the same way."""

import click

from rollsheet.core.errors import BadInput


class _Text(click.ParamType[str]):
    name = "text"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            value.encode()
        except UnicodeEncodeError:
            # Python gives each byte that it could not decode as a lone surrogate.
            place = param.get_error_hint(ctx).strip("'[]") if param else ""
            raise BadInput("is not UTF-8; check your terminal's encoding", place) from None
        return value


def require_valid_text(command: click.Command) -> None:
    """Makes a command and its subcommands refuse text arguments that are not valid UTF-8.

    An argument that may hold any bytes, such as a file's name, opts out by having another type.
    """
    for parameter in command.params:
        if parameter.type is click.STRING:
            parameter.type = _Text()
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            require_valid_text(subcommand)
