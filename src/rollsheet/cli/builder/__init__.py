"""Building and advancing a character by hand, on the whole terminal."""

from collections.abc import Mapping

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.cli.builder.advancing import Advancing
from rollsheet.cli.builder.building import Building
from rollsheet.cli.builder.terminal import run


def build(campaign: Campaign, opened: Opened, settings: Mapping[str, object]) -> Opened:
    """Asks the player the game's questions, and returns the file as last saved.

    `settings` steer "finish for me".
    """
    return run(Building(campaign, opened, settings))


def advance(campaign: Campaign, opened: Opened) -> Opened:
    """Lets the player add to the ledger, and returns the file as last saved."""
    return run(Advancing(campaign, opened))
