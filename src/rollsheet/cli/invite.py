"""`rollsheet invite`: a seat for a player, while the server runs or before."""

import io
import sys
from pathlib import Path

import click
import segno

from rollsheet.campaign.seats import Seating, Seats
from rollsheet.cli import console, flags
from rollsheet.core.errors import BadInput
from rollsheet.formats.text import printable
from rollsheet.web.table.address import TABLE_PORT, Address

# Of a terminal's 256 colours, a theme changes only the first 16.
_BLACK, _WHITE = 16, 231


@click.command("invite")
@click.argument("player", required=False)
@click.argument("folder", default=".", type=flags.FOLDER)
@click.option("--replace", is_flag=True, help="End their earlier links, as for a lost phone.")
@click.option("--revoke", is_flag=True, help="End every link to their seat. Characters stay.")
@click.option("--list", "listing", is_flag=True, help="Name those who have seats in FOLDER.")
@click.option("--table-address", default="", metavar="HOST:PORT", help="Where the link leads.")
def invite_command(
    player: str | None, folder: Path, replace: bool, revoke: bool, listing: bool, table_address: str
) -> None:
    """Print the link that seats PLAYER at the table, with a QR code on a terminal.

    They come in while `rollsheet serve FOLDER --table` runs.
    """
    if listing:
        for seat in Seats(Path(player or folder)).read().open_seats:
            click.echo(printable(seat.player))
        return
    if not player:
        raise BadInput("name the player, as in: rollsheet invite Sam")
    if not folder.is_dir():
        raise BadInput("is not a folder", str(folder))
    seats = Seats(folder)
    if revoke:
        seats.revoke(player)
        console.tell(f"No link to {player}'s seat works now. Their characters stay.")
        return
    address = seats.read().address
    if table_address or not address:
        host, port = Address.read(table_address)
        address = f"http://{host}:{port or TABLE_PORT}"
    is_seated = seats.read().has_seat(player)
    if is_seated and not replace and sys.stdin.isatty():
        question = f"{player} has a seat already. Is this for the same {player}?"
        if not click.confirm(printable(question), err=True):
            raise BadInput("give another player another name, such as with an initial")
    key = seats.invite(player, alone=replace)
    link = Seating(address=address).link(key)
    if sys.stdout.isatty():
        _show_code(link)
    click.echo(link)
    if is_seated:
        earlier = "no longer work" if replace else "still work; --replace would end them"
        console.tell(f"This is the seat that {player} had. Any earlier links {earlier}.")
    console.tell(f"Whoever has this link is {player}, so give it to nobody else.")


def _show_code(link: str) -> None:
    """Prints a QR code. segno draws the light squares, so it is white on black in any theme."""
    blocks = io.StringIO()
    segno.make_qr(link, error="m").terminal(blocks, compact=True)
    for line in blocks.getvalue().splitlines():
        click.secho(line, fg=_WHITE, bg=_BLACK)
