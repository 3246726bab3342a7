"""Who is in the journal: the party, and former members up to the night that they left."""

import datetime
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rollsheet.campaign.journal.pages import Evening, page_names, read_page
from rollsheet.campaign.roster import Roster, RosterRow
from rollsheet.campaign.seats import seating_for
from rollsheet.core.character import NAME, Character
from rollsheet.core.entries import NIGHT
from rollsheet.core.errors import BadInput
from rollsheet.editor.for_players import Reader
from rollsheet.editor.journal.timeline import timeline_of


def party_known_to(reader: Reader, folder: Path, everyone: Iterable[RosterRow]) -> list[RosterRow]:
    """The characters whose nights are in this reader's journal."""
    seating, party = seating_for(folder), []
    for each in everyone:
        if each.copy_of:
            continue
        if reader.knows_of(each.character, seating):
            party.append(each)
        elif remembered := _as_last_seen(folder, each.character):
            party.append(replace(each, character=remembered))
    return party


def public_party(roster: Roster) -> list[RosterRow]:
    """The characters whose nights every player knows of.

    Only they decide which page an entry goes on, so that the pages give no secret away.
    """
    return party_known_to(Reader(), roster.folder, roster.characters())


def tonight_in(roster: Roster) -> Evening:
    """The evening whose page takes whatever happens now."""
    timeline = timeline_of([each.character for each in public_party(roster)])
    return timeline.tonight(datetime.datetime.now())


def _as_last_seen(folder: Path, character: Character) -> Character | None:
    """A former member of the party, as of the last night that they ended with it; or None.

    That covers a character who has since lost their player or become an NPC.
    """
    ledger = character.ledger
    nights = [place for place, entry in enumerate(ledger) if entry.kind == NIGHT and entry.date]
    pages = page_names(folder) if nights else []
    for place in reversed(nights):
        night = ledger[place]
        for evening, name in pages:
            if evening.date != night.date:
                continue
            with suppress(BadInput):
                for end in read_page(folder, name).contents.entries:
                    if end.about == night.id and character.id in end.there:
                        corrections = [each for each in ledger[place + 1 :] if each.corrects]
                        then = character.with_ledger([*ledger[: place + 1], *corrections])
                        return then.with_answer(NAME, end.there[character.id])
    return None
