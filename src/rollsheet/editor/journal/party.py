"""Who is in the journal: the party, and those who have left it, up to when they did."""

import datetime
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rollsheet.campaign.journal.pages import Evening, page_names, read_page
from rollsheet.campaign.roster import Filed, Roster
from rollsheet.campaign.seats import seating_over
from rollsheet.core.character import NAME, Character
from rollsheet.core.entries import NIGHT
from rollsheet.core.errors import BadInput
from rollsheet.editor.for_players import Reader
from rollsheet.editor.journal.timeline import timeline_of


def party_known_to(reader: Reader, folder: Path, everyone: Iterable[Filed]) -> list[Filed]:
    """Those of whom this reader is told."""
    seating, cast = seating_over(folder), []
    for each in everyone:
        if each.copy_of:
            continue
        if reader.knows_of(each.character, seating):
            cast.append(each)
        elif remembered := _as_last_seen(folder, each.character):
            cast.append(replace(each, character=remembered))
    return cast


def public_party(roster: Roster) -> list[Filed]:
    """Those whose nights everyone knows of. Only they decide where an entry is written."""
    return party_known_to(Reader(), roster.folder, roster.characters())


def tonight_in(roster: Roster) -> Evening:
    """Where whatever happens now in a campaign is written."""
    timeline = timeline_of([each.character for each in public_party(roster)])
    return timeline.tonight(datetime.datetime.now())


def _as_last_seen(folder: Path, character: Character) -> Character | None:
    """One who has since lost their player or become an NPC, as of their last night in sight."""
    ledger = character.ledger
    nights = [place for place, entry in enumerate(ledger) if entry.kind == NIGHT and entry.date]
    pages = page_names(folder) if nights else []
    for place in reversed(nights):
        for name in (name for evening, name in pages if evening.date == ledger[place].date):
            with suppress(BadInput):
                for end in read_page(folder, name).contents.entries:
                    if end.about == ledger[place].id and character.id in end.there:
                        corrections = [each for each in ledger[place + 1 :] if each.corrects]
                        then = character.with_ledger([*ledger[: place + 1], *corrections])
                        return then.with_answer(NAME, end.there[character.id])
    return None
