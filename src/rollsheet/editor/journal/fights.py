"""A finished fight in words for the journal: once for the referee, and once for the players."""

import datetime
from collections.abc import Collection

from rollsheet.campaign.encounter import CombatantResult, Summary
from rollsheet.campaign.journal.pages import EVERYONE, FIGHT, REFEREE, EntryOnPage, JournalEntry
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.seats import seating_for
from rollsheet.campaign.standing import is_in_the_journal, is_seen_by_players
from rollsheet.core.character import new_id
from rollsheet.core.fight import FOES, PARTY
from rollsheet.core.words import listed
from rollsheet.editor.aftermath import summary_of
from rollsheet.editor.for_players import public_order
from rollsheet.editor.journal.party import tonight_in
from rollsheet.editor.turns import Turns


def fight_for_the_journal(roster: Roster, now: Turns, summary: Summary) -> EntryOnPage | None:
    """The fight's journal entry; or None if it was only set up and cleared away."""
    has_fallen = any(each.has_fallen for each in summary.fighters)
    if not (summary.rounds or (has_fallen and summary.on(FOES))):
        return None
    in_full, in_public = _in_words(summary), _in_public(roster, now)
    entry = JournalEntry.model_construct(
        id=new_id(),
        kind=FIGHT,
        at=datetime.datetime.now(),
        audience=EVERYONE if in_public else REFEREE,
        text=in_public or in_full,
        in_full=in_full if in_public and in_public != in_full else "",
    )
    return EntryOnPage(tonight_in(roster), entry)


def _in_public(roster: Roster, now: Turns) -> str:
    """The players' account, or an empty text if they never saw the fight.

    It leaves out the plan's name, the hidden fighters, and the wounds of those whose sheets are
    hidden.
    """
    if public_order(now) is None:
        return ""
    seating = seating_for(roster.folder)
    known = {
        each.character.id
        for each in roster.characters()
        if is_in_the_journal(each.character, seating) or is_seen_by_players(each.character, seating)
    }
    summary = summary_of(now, "", with_the_hidden=False)
    fighters = [_as_known(each, known) for each in summary.fighters]
    return _in_words(summary.model_copy(update={"fighters": fighters, "rounds": now.round}))


def _as_known(ending: CombatantResult, known: Collection[str]) -> CombatantResult:
    """How a fighter ended, as the players know it. They cannot tell how hurt a stranger is."""
    if ending.character in known:
        return ending
    fate = "down" if ending.has_fallen else ending.fate
    return ending.model_copy(update={"fate": fate, "wounds": ""})


def _in_words(summary: Summary) -> str:
    lines = [f"{summary.title}. {summary.verdict}" if summary.title else summary.verdict]
    for side, label in ((PARTY, "Fighting"), (FOES, "Against")):
        if fighters := summary.on(side):
            lines.append(f"{label}: {listed(map(_how_they_ended, fighters))}.")
    return "\n".join(lines)


def _how_they_ended(ending: CombatantResult) -> str:
    if ending.fate == "dead":
        return f"{ending.name} (dead)"
    if ending.fate == "left":
        return (
            f"{ending.name} (left; {ending.wounds})" if ending.wounds else f"{ending.name} (left)"
        )
    if ending.wounds:
        return f"{ending.name} ({ending.wounds})"
    return f"{ending.name} (down)" if ending.fate == "down" else ending.name
