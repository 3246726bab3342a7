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
    Evening,
    Placed,
    Written,
    page_names,
    read_page,
)
from rollsheet.campaign.journal.waiting import read_waiting
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.seats import seating_over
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
    """Ends it for all who were there, or for none. Those of a game with no points get nothing.

    With the `roster` of their campaign, it also closes the night in the journal.
    """
    has_earners = any(earns_points(each.character) for each in there)
    if (
        not has_earners
        and night.amount.strip()
        and read_number(night.amount, "points", limits.NUMBER)
    ):
        raise Refusal(f"{there[0].sheet.game_title} has no experience points; end the night with 0")
    nothing = replace(night, amount="")
    changes = editor.attempt_each(
        [(e, night if earns_points(e.character) else nothing) for e in there]
    )
    return editor.save_all(changes, also=_closing(roster, changes, night.id) if roster else [])


def take_back_night(
    editor: Editor, roster: Roster | None, there: Sequence[Opened], night_id: str
) -> list[Change]:
    """Takes it from all who had it, or from none. What was said of it stays in the journal."""
    changes = editor.attempt_each([(each, TakeBackNight(night_id)) for each in there])
    return editor.save_all(changes, also=_keeping_the_reason(roster, night_id) if roster else [])


def _keeping_the_reason(roster: Roster, night_id: str) -> list[Replacement]:
    timeline = timeline_of([each.character for each in public_party(roster)])
    if (evening := timeline.endings.get(night_id)) is None:
        return []
    events = timeline.events[evening]
    if not (reason := next(entry.reason for _, entry in events if entry.id == night_id)):
        return []
    written = read_page(roster.folder, evening).contents.entries
    was_public = night_id in public_reasons(events, written)
    recap = Written(
        id=new_id(),
        kind=RECAP if was_public else NOTE,
        audience=EVERYONE if was_public else REFEREE,
        text=reason,
    )
    return [Placed(evening, recap).adding(roster.folder)]


def _closing(roster: Roster, changes: Sequence[Change], night_id: str) -> list[Replacement]:
    after = {real(change.after.path): change.after for change in changes}
    party = {real(each.path): each.character for each in public_party(roster)}
    seating = seating_over(roster.folder)
    after = {p: each for p, each in after.items() if is_in_the_journal(each.character, seating)}
    characters = [after[path].character if path in after else party[path] for path in party]
    timeline = timeline_of(characters)
    if (evening := timeline.endings.get(night_id)) is None:
        # It was for a group of whom the players do not know.
        return []
    there = [after[path] for path in party if path in after and after[path].character.play.wounds]
    wounds = [(each.sheet.title, wounds_of(each.play())) for each in there]
    end = Written(
        id=new_id(),
        kind=END,
        at=datetime.datetime.now(),
        audience=EVERYONE,
        about=night_id,
        there={
            after[path].character.id: after[path].character.title for path in party if path in after
        },
        text="\n".join(f"{name} is still hurt: {words}." for name, words in wounds if words),
    )
    moved, files = list[Written](), list[Replacement]()
    if evening == timeline.nights[-1]:
        moved, files = _written_since(roster.folder, evening)
        files += _closing_calls(roster.folder)
    page = read_page(roster.folder, evening)
    return [*files, page.holding(page.contents.with_entries([*moved, end]))]


def _written_since(folder: Path, evening: Evening) -> tuple[list[Written], list[Replacement]]:
    """A night that is given an earlier date still takes all that was written up to its end."""
    moved, emptied = [], []
    for later, name in page_names(folder):
        if later > evening and (file := read_page(folder, name)).contents.entries:
            entries = file.contents.entries
            moved += [entry.but(id=new_id()) for entry in entries]
            emptied.append(file.holding(file.contents.replacing([each.key for each in entries])))
    return moved, emptied


def _closing_calls(folder: Path) -> list[Replacement]:
    file = read_waiting(folder)
    return [file.holding(file.contents.but(calls=[]))] if file.contents.calls else []
