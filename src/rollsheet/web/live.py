"""What each live page watches: a fingerprint of the things that it is drawn from.

Taking a fingerprint is much quicker than drawing. A page sends its own back a few times a second,
as its etag, and is drawn again only if that has changed. These fingerprints cover hidden things
too, so a player never receives one: see `table/etags.py`.
"""

import datetime
import time

from rollsheet.campaign.disk import fingerprint
from rollsheet.campaign.journal.pages import Evening
from rollsheet.campaign.table_rules import file_stamp
from rollsheet.campaign.toml_files import read_bytes
from rollsheet.core.character import digest
from rollsheet.web.visit import Visit
from rollsheet.web.workshop import Workshop

_PRESENT_SECONDS = 5


def present(workshop: Workshop) -> list[str]:
    """The players whose browsers have asked for something in the last few seconds."""
    since = time.monotonic() - _PRESENT_SECONDS
    return sorted(player for player, when in workshop.heard.copy().items() if when > since)


def of_character(visit: Visit, data: bytes | None = None) -> str:
    """One character's file, the rules and the seats. Give the file's `data` if it is at hand."""
    if data is None:
        data = read_bytes(visit.path(visit.parts["who"]))
    rules = list(visit.campaign.table.stamp(()).values())
    return digest([fingerprint(data), rules, file_stamp(visit.workshop.seats.path)])


def of_campaign(visit: Visit) -> str:
    """The campaign's files, the log of rolls, any attack that waits, and the night's date."""
    workshop = visit.workshop
    rolls = [(roll.id, roll.followed, roll.landed, roll.withdrawn) for roll in workshop.rolls]
    attack = None
    if waiting := workshop.fight.waiting:
        attack = waiting.id, [each.key for each in waiting.defenders]
    tonight = str(Evening.at(datetime.datetime.now()))
    return digest([workshop.files.fingerprint(), rolls, attack, tonight])


def of_table(visit: Visit) -> str:
    """The campaign, and which players are present."""
    return digest([of_campaign(visit), present(visit.workshop)])


def of_journal(visit: Visit) -> str:
    """The campaign. A search reads every night, so its results are not kept up to date."""
    return "searching" if visit.text("q") else of_campaign(visit)
