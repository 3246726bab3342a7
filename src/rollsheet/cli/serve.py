"""`rollsheet serve`: the workshop in a browser."""

from pathlib import Path

import click

from rollsheet.cli import flags


@click.command("serve")
@click.argument("folder", default=".", type=flags.FOLDER)
@click.option("--port", type=click.IntRange(0, 65535), help="Without it, a free one is found.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve_command(folder: Path, port: int | None, no_browser: bool) -> None:
    """Open the workshop on a campaign folder, in your browser."""
    from rollsheet.web.server import serve

    serve(folder, port, open_browser=not no_browser)
