"""`rollsheet new`, `edit` and `serve`: building by hand, in the terminal or in a browser."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.opening import Opened
from rollsheet.cli import console, flags
from rollsheet.cli.output import Output
from rollsheet.core.evaluate import evaluate
from rollsheet.referee.orders import Order
from rollsheet.referee.requirements import settings_of


@click.command("new")
@flags.game_argument
@click.argument("file", required=False, type=flags.FILE)
@flags.set_flag
@flags.rules_flags
@click.option("--force", is_flag=True, help="Replace FILE; the old one goes to the bin.")
def new_command(
    game: str,
    file: Path | None,
    settings: dict[str, object],
    options: dict[str, str],
    packs: Sequence[Path],
    force: bool,
) -> None:
    """Build a character by hand. Without FILE, it is saved here under its name."""
    campaign = Campaign(file.parent if file else Path())
    rules = flags.rules_for_new(game, options, packs, campaign.folder)
    order = Order(rules, settings, start=rules.blank())
    if file:
        campaign.require_room(file, force=force)
    console.require_terminal("use `rollsheet roll GAME --save FOLDER`")
    start = evaluate(rules, order.start)
    if file:
        campaign.add_as(start, file, force=force)
    # Settings that are answers were applied already, and the player may change them. The rest steer
    # "finish for me".
    known = settings_of(rules)
    wishes = {name: value for name, value in order.settings.items() if not known[name].answers}
    opened = _built(campaign, campaign.open(file or campaign.add(start)), wishes)
    _close(opened if file else campaign.name_if_unnamed(opened))


@click.command("edit")
@click.argument("file", type=flags.FILE)
def edit_command(file: Path) -> None:
    """Change a character by hand, or resume a draft."""
    opened = open_character(file)
    opened.require_editable()
    console.require_terminal("edit the file itself, which is plain TOML")
    campaign = Campaign(file.parent)
    _close(campaign.name_if_unnamed(_built(campaign, opened, {})))


def _built(campaign: Campaign, opened: Opened, wishes: Mapping[str, object]) -> Opened:
    from rollsheet.cli.builder import build

    return build(campaign, opened, wishes)


def _close(opened: Opened) -> None:
    if opened.sheet.finished:
        Output().write([(opened.sheet, opened.character)])
        console.tell(f"\nSaved {opened.path}")
    else:
        console.tell(f"Draft saved. To go on: rollsheet edit {opened.path}")


@click.command("serve")
@click.argument("folder", default=".", type=flags.FOLDER)
@click.option("--port", type=click.IntRange(0, 65535), help="Without it, a free one is found.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--table", is_flag=True, help="Let seated players in, from the local network.")
@click.option("--table-address", default="", metavar="HOST:PORT", help="Where they are let in.")
@click.option("--table-url", default="", metavar="URL", help="The address of a proxy in front.")
def serve_command(
    folder: Path,
    port: int | None,
    no_browser: bool,
    table: bool,
    table_address: str,
    table_url: str,
) -> None:
    """Open the workshop on a campaign folder, in your browser."""
    from rollsheet.web.server import serve

    serve(
        folder, port, not no_browser, table=table, table_address=table_address, table_url=table_url
    )
