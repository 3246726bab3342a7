"""Ending a game night, or taking it back: in each ledger, and in the journal."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rollsheet.campaign.all_or_none import Replacement
from rollsheet.campaign.disk import real
from rollsheet.campaign.journal.pages import (
    END,
    EVERYONE,
    NOTE,
    RECAP,
    REFEREE,
    EntryOnPage,
    Evening,
    JournalEntry,
    page_names,
    read_page,
)
from rollsheet.campaign.journal.waiting import read_waiting
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.seats import seating_for
from rollsheet.campaign.standing import is_in_the_journal
from rollsheet.core import limits
from rollsheet.core.character import new_id
from rollsheet.core.errors import Refusal
from rollsheet.editor.advancing import Grant
from rollsheet.editor.aftermath import wounds_of
from rollsheet.editor.editor import Change, Editor
from rollsheet.editor.journal.from_ledgers import public_reasons
from rollsheet.editor.journal.party import public_party
from rollsheet.editor.journal.timeline import timeline_of
from rollsheet.editor.nights import TakeBackNight, earns_points
from rollsheet.editor.typed_input import read_number


def end_night(
    editor: Editor, roster: Roster | None, there: Sequence[Opened], night: Grant
) -> list[Change]:
    """Ends a night for all who were there, or for none. In a game with no points, it awards none.

    Given their campaign's `roster`, it also closes the night in the journal.
    """
    anyone_earns = any(earns_points(each.character) for each in there)
    typed = night.amount
    if not anyone_earns and typed.strip() and read_number(typed, "points", limits.NUMBER):
        raise Refusal(f"{there[0].sheet.game_title} has no experience points; end the night with 0")
    without_points = replace(night, amount="")
    changes = editor.attempt_each(
        [(each, night if earns_points(each.character) else without_points) for each in there]
    )
    return editor.save_all(changes, also=_closing(roster, changes, night.id) if roster else [])


def take_back_night(
    editor: Editor, roster: Roster | None, there: Sequence[Opened], night_id: str
) -> list[Change]:
    """Takes a night back from all who had it, or from none. Its journal entries stay."""
    changes = editor.attempt_each([(each, TakeBackNight(night_id)) for each in there])
    return editor.save_all(changes, also=_keeping_the_reason(roster, night_id) if roster else [])


def _keeping_the_reason(roster: Roster, night_id: str) -> list[Replacement]:
    """The change that saves a night's reason as a journal entry, before the ledgers lose it."""
    timeline = timeline_of([each.character for each in public_party(roster)])
    if (evening := timeline.endings.get(night_id)) is None:
        return []
    events = timeline.events[evening]
    if not (reason := next(entry.reason for _, entry in events if entry.id == night_id)):
        return []
    written = read_page(roster.folder, evening).contents.entries
    was_public = night_id in public_reasons(events, written)
    recap = JournalEntry(
        id=new_id(),
        kind=RECAP if was_public else NOTE,
        audience=EVERYONE if was_public else REFEREE,
        text=reason,
    )
    return [EntryOnPage(evening, recap).change_to_add(roster.folder)]


def _closing(roster: Roster, changes: Sequence[Change], night_id: str) -> list[Replacement]:
    """The changes that close a night in the journal, with who was there and who is still hurt."""
    seating = seating_for(roster.folder)
    changed = {real(change.after.path): change.after for change in changes}
    characters, there = [], []
    party = {real(each.path): each for each in public_party(roster)}
    for path, member in party.items():
        after = changed.get(path)
        if after and is_in_the_journal(after.character, seating):
            there.append(after)
            characters.append(after.character)
        else:
            characters.append(member.character)
    timeline = timeline_of(characters)
    if (evening := timeline.endings.get(night_id)) is None:
        # The night was for a group that the players do not know of.
        return []

    still_hurt = []
    for each in there:
        if each.character.play.wounds and (wounds := wounds_of(each.play())):
            still_hurt.append(f"{each.sheet.title} is still hurt: {wounds}.")
    end = JournalEntry(
        id=new_id(),
        kind=END,
        at=datetime.datetime.now(),
        audience=EVERYONE,
        about=night_id,
        there={each.character.id: each.character.title for each in there},
        text="\n".join(still_hurt),
    )
    moved: list[JournalEntry] = []
    files: list[Replacement] = []
    if evening == timeline.nights[-1]:
        moved, files = _written_since(roster.folder, evening)
        files += _closing_calls(roster.folder)
    page = read_page(roster.folder, evening)
    return [*files, page.change_to(page.contents.with_entries([*moved, end]))]


def _written_since(folder: Path, evening: Evening) -> tuple[list[JournalEntry], list[Replacement]]:
    """The entries on later pages, and the changes that empty those pages.

    A night that is ended with an earlier date still takes in all that has been written so far.
    """
    moved, emptied = [], []
    for later, name in page_names(folder):
        if later > evening and (file := read_page(folder, name)).contents.entries:
            entries = file.contents.entries
            moved += [entry.but(id=new_id()) for entry in entries]
            emptied.append(file.change_to(file.contents.replacing([each.key for each in entries])))
    return moved, emptied


def _closing_calls(folder: Path) -> list[Replacement]:
    file = read_waiting(folder)
    return [file.change_to(file.contents.but(calls=[]))] if file.contents.calls else []
