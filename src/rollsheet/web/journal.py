"""The journal's pages, for the referee and the players alike."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from rollsheet.campaign.disk import file_stem
from rollsheet.campaign.journal import pages, pictures
from rollsheet.campaign.journal.pages import Evening, evening_named
from rollsheet.core.errors import BadInput, Missing
from rollsheet.editor.for_players import Reader
from rollsheet.editor.journal import writing
from rollsheet.editor.journal.reading import Journal
from rollsheet.editor.roll_archive import NOT_KEPT
from rollsheet.editor.roll_log import Roll
from rollsheet.formats.journal import journal_markdown
from rollsheet.referee.chapters import Chapter, Line, Section
from rollsheet.web.http import Response, download
from rollsheet.web.portraits import scaled_upload
from rollsheet.web.visit import Action, Visit

CHAPTERS_ON_A_PAGE = 3
FINDS_ON_A_PAGE = 10
ROLLS_ON_A_PAGE = 50
_LINES_IN_SIGHT = 8


class Audience(NamedTuple):
    """One choice of who reads an entry."""

    value: str
    label: str


class FoldedSection(NamedTuple):
    """A section of a night. Its `earlier` lines are folded away, and the `latest` are in sight."""

    section: Section
    earlier: Sequence[Line]
    latest: Sequence[Line]


class WriteUp(NamedTuple):
    """The referee's form for a night's title and recap. It `is_due` for a last night with none."""

    name: str
    texts: Mapping[pages.Kind, str]
    is_due: bool


class Night(NamedTuple):
    """One chapter, as the journal's page shows it."""

    chapter: Chapter
    sections: Sequence[FoldedSection]
    write_up: WriteUp | None


def journal_of(visit: Visit) -> Journal:
    """The journal, with only what this visitor may read."""
    return Journal(visit.workshop.roster, visit.reader)


def show(visit: Visit) -> Response:
    """The latest nights, or those from a date back, or what a search finds."""
    journal, search = journal_of(visit), visit.text("q")
    size = FINDS_ON_A_PAGE if search else CHAPTERS_ON_A_PAGE
    chapters, earlier = _a_page_of(journal, search, _start(visit), size)
    last_night = next((each for each in chapters if each.number), None)
    nights = []
    for chapter in chapters:
        write_up = None
        if visit.referee and not search and not chapter.is_blank:
            write_up = _write_up(journal, chapter, is_last_night=chapter is last_night)
        sections = [_folded(each, is_searching=bool(search)) for each in chapter.sections]
        nights.append(Night(chapter, sections, write_up))
    return visit.page(
        "journal/journal.html",
        nights=nights,
        earlier=earlier,
        search=search,
        is_the_latest=not visit.text("from"),
        audiences=audiences(visit),
        most_text=writing.REFEREES_TEXT if visit.referee else writing.PLAYERS_TEXT,
        troubles=journal.all_troubles() if visit.referee else [],
    )


def contents(visit: Visit) -> Response:
    """Every night's heading, and the downloads."""
    journal = journal_of(visit)
    chapters = journal.whole(skipping_troubles=True)[::-1]
    troubles = journal.all_troubles() if visit.referee else []
    return visit.page("journal/contents.html", chapters=chapters, troubles=troubles)


def rolls(visit: Visit) -> Response:
    """Every roll that is kept, a page at a time."""
    archive = visit.workshop.archive
    if start := visit.text("from"):
        _known_roll(visit, start)
    found = list(islice(visit.known_among(archive.newest_first(start)), ROLLS_ON_A_PAGE + 1))
    return visit.page(
        "journal/rolls.html",
        rolls=found[:ROLLS_ON_A_PAGE],
        earlier=found[ROLLS_ON_A_PAGE].id if len(found) > ROLLS_ON_A_PAGE else "",
        trouble=archive.trouble if visit.referee else None,
    )


def picture(visit: Visit) -> Response:
    """The picture of an entry that the visitor may read."""
    entry = journal_of(visit).find(visit.parts["entry"]).entry
    if not (jpeg := pictures.read_picture(visit.campaign.folder, entry.picture)):
        raise Missing("there is no such picture")
    return Response(jpeg, "image/jpeg")


def audiences(visit: Visit) -> list[Audience]:
    """Whom the visitor can write for. The most private comes first."""
    everyone = Audience(pages.EVERYONE, "Everyone")
    if seat := visit.reader.seat:
        return [Audience(f"{pages.PLAYER}:{seat.player}", "Me and the referee"), everyone]
    players = writing.players_in(visit.workshop.roster)
    each = (Audience(f"{pages.PLAYER}:{name}", f"Only {name}") for name in players)
    return [Audience(pages.REFEREE, "Only me"), everyone, *each]


def _start(visit: Visit) -> Evening | None:
    if (start := evening_named(visit.text("from"))) is None and visit.text("from"):
        raise BadInput("expected a date such as 2026-05-17", "from")
    return start


def _a_page_of(
    journal: Journal, search: str, start: Evening | None, size: int
) -> tuple[list[Chapter], str]:
    """Up to `size` chapters, and the night at which the next page starts, if there is one."""
    found = journal.search(search, start) if search else journal.chapters(start)
    chapters = list(islice(found, size + 1))
    return chapters[:size], chapters[size].evening if len(chapters) > size else ""


def _folded(section: Section, *, is_searching: bool) -> FoldedSection:
    if is_searching:
        return FoldedSection(section, earlier=[], latest=section.lines)
    lines = section.lines
    return FoldedSection(section, lines[:-_LINES_IN_SIGHT], lines[-_LINES_IN_SIGHT:])


def _write_up(journal: Journal, chapter: Chapter, *, is_last_night: bool) -> WriteUp:
    evening = evening_named(chapter.evening)
    assert evening is not None
    texts = writing.summary_texts(journal, journal.span_at(evening))
    name = chapter.label.lower() if chapter.number or chapter.is_current else "this day"
    return WriteUp(name, texts, is_due=is_last_night and not any(texts.values()))


def _known_roll(visit: Visit, roll_id: str) -> Roll:
    roll = visit.workshop.archive.find(roll_id)
    if not list(visit.known_among([roll])):
        raise Missing(NOT_KEPT)
    return roll


def keep_roll(visit: Visit) -> None:
    """Keeps the roll that was pressed in the story. Any page with a log of rolls has this."""
    writing.keep_roll(journal_of(visit), visit.request_id, _known_roll(visit, visit.text("roll")))
    visit.say("That roll is in the journal now.")


def hand_out(visit: Visit) -> None:
    """Sends the words and the picture of a form."""
    jpeg = scaled_upload(visit, pictures.SIDE) if "picture" in visit.request.uploads else b""
    text, audience = visit.text("text"), visit.text("audience")
    writing.hand_out(journal_of(visit), visit.request_id, text, jpeg, audience)
    visit.say("Handed out. It is in the journal too.")


def _write(visit: Visit) -> None:
    night, text, audience = map(visit.text, ("night", "text", "audience"))
    writing.write_note(journal_of(visit), visit.request_id, night, text, audience)
    visit.say("The note is in the journal.")


def _edit(visit: Visit) -> None:
    key, text, audience = map(visit.text, ("entry", "text", "audience"))
    writing.edit(journal_of(visit), key, visit.request_id, text, audience)


def _remove(visit: Visit) -> None:
    writing.remove(journal_of(visit), visit.text("entry"))
    visit.say("Removed from the journal.")


def _save_summary(visit: Visit) -> None:
    typed = {kind: visit.text(kind) for kind in writing.SUMMARY_AUDIENCES if kind in visit.fields}
    writing.write_summary(journal_of(visit), visit.text("night"), typed, visit.text("seen"))
    visit.say("Saved.")


def _download(visit: Visit) -> Response:
    reader = visit.reader if visit.text("private") else Reader()
    journal = Journal(visit.workshop.roster, reader)
    if not (chapters := journal.whole(skipping_troubles=not visit.referee)):
        raise BadInput("there is nothing in the journal to download yet")
    name = f"{file_stem(journal.title)}-journal" if visit.referee else "journal"
    title = journal.title if visit.referee else "Our campaign"
    if visit.word("format", ("pdf", "markdown")) == "markdown":
        text = journal_markdown(title, chapters)
        return download(text.encode(errors="replace"), f"{name}.md", "text/markdown")
    from rollsheet.formats.pdf import journal_pdf

    jpeg_of = partial(pictures.read_picture, visit.campaign.folder)
    made = journal_pdf(
        title, chapters, jpeg_of, journal.game, visit.word("paper", ("a4", "letter"))
    )
    return download(made, f"{name}.pdf", "application/pdf")


FOR_PLAYERS: dict[str, Action] = {"add-note": _write, "edit": _edit, "remove": _remove}
ACTIONS: dict[str, Action] = {**FOR_PLAYERS, "sum-up": _save_summary}
CONTENTS_ACTIONS: dict[str, Action] = {"download": _download}
KEEPING: dict[str, Action] = {"keep-roll": keep_roll}
