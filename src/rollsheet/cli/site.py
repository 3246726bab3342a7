"""`rollsheet site`: the workshop as a folder for any static host."""

from pathlib import Path

import click

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.sharing import shared_rules
from rollsheet.cli import console, flags
from rollsheet.core.words import listed
from rollsheet.games import SHIPPED, game_ids


@click.command("site")
@click.argument("out", type=flags.FOLDER)
@click.option(
    "--rules",
    type=flags.FOLDER,
    metavar="FOLDER",
    help="Include this campaign's house rules and packs, but none of its characters.",
)
def site_command(out: Path, rules: Path | None) -> None:
    """Write the workshop as a static site, which runs in the browser. It needs npm and pip."""
    from rollsheet.web.site.build import require_room, site_files, write_site
    from rollsheet.web.site.runtime import fetch_runtime

    require_room(out)
    shared = shared_rules(Campaign(rules).table) if rules else None
    console.tell("Fetching the runtime through npm and pip.")
    write_site(out, site_files(fetch_runtime(), shared))
    if others := [game for game in game_ids() if game not in SHIPPED]:
        console.tell(f"Left out, as games installed from other packages: {listed(others)}.")
    console.tell(f"Wrote {out}. Put it on any static host that has HTTPS.")
