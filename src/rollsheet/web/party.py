"""The party at a glance, and ending a game night or taking one back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rollsheet.campaign.party import Party
from rollsheet.campaign.roster import Member
from rollsheet.campaign.standing import KILLED
from rollsheet.core.character import Entry
from rollsheet.core.entries import NIGHT
from rollsheet.core.errors import Conflict
from rollsheet.core.words import listed
from rollsheet.editor import nights
from rollsheet.editor.advancing import Grant
from rollsheet.editor.journal.ending import end_night, take_back_night
from rollsheet.editor.journal.party import party_known_to
from rollsheet.editor.journal.timeline import timeline_of
from rollsheet.web.http import Response
from rollsheet.web.paging import paged
from rollsheet.web.party_grid import grids
from rollsheet.web.roster import namesakes, tags_among
from rollsheet.web.visit import Action, Visit

_COLUMNS = 40
_MOST_PASSED_OVER = 20


class LastNight(NamedTuple):
    """The latest game night, the names of those who still have it, and any points in it."""

    entry: Entry
    awarded: Sequence[str]
    points: int | None


def show(visit: Visit, awarded_already: Sequence[str] = (), later_night: str = "") -> Response:
    """A table for each game that the player characters, or those with a tag, are from."""
    roster = visit.workshop.roster
    party = Party.of(roster, visit.text("tag"))
    page, passed_over = paged(visit, party.members, _COLUMNS), party.passed_over()
    finished = [member for member in page.rows if member.sheet.finished]
    # Those who need something done come first, since the list is cut short.
    left_out = sorted(party.left_out, key=lambda each: bool(each.member.character.fate))
    last_night = _last_night([*page.rows, *(each.member for each in left_out)])
    cast = party_known_to(visit.reader, roster.folder, roster.as_last_read())
    timeline = timeline_of([each.character for each in cast])
    was_refused = visit.error is not None and visit.text("do") == "end-night"
    keeps_form = was_refused or bool(awarded_already or later_night)
    return visit.page(
        "party.html",
        page=page,
        party=page.rows,
        namesakes=namesakes([*page.rows, *(each.member for each in left_out)]),
        passed_over=passed_over[:_MOST_PASSED_OVER],
        more_passed_over=len(passed_over[_MOST_PASSED_OVER:]),
        left_out=left_out[:_MOST_PASSED_OVER],
        more_left_out=len(left_out[_MOST_PASSED_OVER:]),
        unrecorded=f"is {KILLED}",
        grids=grids(visit.campaign, party.members, page.rows),
        finished=finished,
        has_earners=any(nights.earns_points(member.character) for member in finished),
        drafts=[member.sheet.title for member in page.rows if not member.sheet.finished],
        nightless=sorted(
            {m.sheet.game_title for m in page.rows if not nights.earns_points(m.character)}
        ),
        last_night=last_night,
        its_evening=str(timeline.endings.get(last_night.entry.id, "")) if last_night else "",
        awarded_already=awarded_already,
        later_night=later_night,
        typed=visit.fields if keeps_form else {},
        ticked=visit.every("file") if keeps_form else [member.handle for member in finished],
        tag_options=[(tag, tag) for tag in tags_among(roster.as_last_read())],
    )


def _last_night(members: Sequence[Member]) -> LastNight | None:
    night = nights.last_night(member.character for member in members)
    if night is None:
        return None
    own = [(member, entry) for member in members for entry in nights.nights_of(member.character)]
    there = [(member, entry) for member, entry in own if entry.id == night.id]
    points = next(
        (entry.amount for member, entry in there if nights.earns_points(member.character)), None
    )
    return LastNight(night, [member.sheet.title for member, _ in there], points)


def _end_night(visit: Visit) -> Response | None:
    party = Party.of(visit.workshop.roster, visit.text("tag"))
    party.require_whole()
    ticked = [visit.open(who) for who in visit.ticked()]
    reasons = {each.member.path: each.why for each in party.left_out}
    for opened in ticked:
        if why := reasons.get(opened.path):
            raise Conflict(f"{why}, so nobody was awarded", opened.sheet.title)

    points, date, reason = map(visit.text, ("points", "date", "reason"))
    if not any(nights.earns_points(each.character) for each in ticked):
        points = ""
    night = Grant(NIGHT, points, id=visit.request_id, date=date, reason=reason)
    day = night.dated(Entry(NIGHT)).date
    awarded_already = [
        each.sheet.title for each in ticked if nights.had_a_night_on(each.character, day, night.id)
    ]
    last = nights.last_night(each.character for each in ticked)
    later_night = last.day if last and last.date and day and last.date > day else ""
    if (awarded_already or later_night) and not visit.text("again"):
        return replace(show(visit, awarded_already, later_night), is_preview=True)
    end_night(visit.workshop.editor, visit.workshop.roster, ticked, night)
    earners = [each.sheet.title for each in ticked if nights.earns_points(each.character)]
    awarded = f" Awarded {points} to {listed(earners)}." if earners else ""
    visit.say(f"The night is over.{awarded}")
    return None


def _take_back_night(visit: Visit) -> None:
    roster, night = visit.workshop.roster, visit.text("night")
    Party.of(roster, visit.text("tag")).require_whole()
    everyone = [visit.opened(each.path) for each in nights.were_there(roster, night)]
    if not everyone:
        raise Conflict("that night has been taken back already")
    take_back_night(visit.workshop.editor, roster, everyone, night)
    visit.say(f"Took the night back from {listed(each.sheet.title for each in everyone)}.")


ACTIONS: dict[str, Action] = {"end-night": _end_night, "take-back-night": _take_back_night}
