"""Ending a game night: one award for the whole party, which opens the break."""

import datetime
from collections.abc import Iterable
from typing import NamedTuple

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.core.advancement import NIGHT
from rollsheet.core.character import Character, Entry
from rollsheet.core.errors import BadInput
from rollsheet.editor import changes


class Awarded(NamedTuple):
    """One character after the night. `passed_over` says why it got nothing."""

    opened: Opened
    passed_over: str = ""


def end_night(
    campaign: Campaign, party: Iterable[Opened], points: int, date: datetime.date, reason: str = ""
) -> list[Awarded]:
    """Awards everyone who can take it. One who cannot is named, and does not stop the rest."""
    if points < 0:
        raise BadInput("an award cannot be below zero; correct the earlier entry instead")
    results = []
    for opened in party:
        try:
            results.append(Awarded(campaign.save(opened, _awarded(opened, points, date, reason))))
        except BadInput as error:
            results.append(Awarded(opened, error.cause))
    return results


def _awarded(opened: Opened, points: int, date: datetime.date, reason: str) -> Character:
    game = opened.now.rules.game
    if game.advancement is None or NIGHT not in game.advancement.grants:
        raise BadInput(f"{game.name} has no experience points")
    return changes.enter(opened.now, Entry(NIGHT, date, amount=points, reason=reason))
