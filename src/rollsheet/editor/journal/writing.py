"""Writing in the journal: notes, handouts, a night's title and recap, and rolls that are kept."""

import datetime
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from rollsheet.campaign.all_or_none import Replacement, replace_all
from rollsheet.campaign.journal import pages, pictures
from rollsheet.campaign.journal.pages import (
    EVERYONE,
    PLAYER,
    REFEREE,
    EntryOnPage,
    Evening,
    JournalEntry,
    Kind,
    Page,
    evening_named,
    page_names,
    read_page,
)
from rollsheet.campaign.journal.waiting import UnreadHandout, read_waiting
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.seats import Seat, seating_for
from rollsheet.core import limits
from rollsheet.core.character import new_id
from rollsheet.core.errors import BadInput, Conflict, Forbidden, Missing, Refusal, Repeated
from rollsheet.core.words import one_line
from rollsheet.editor.command import mark
from rollsheet.editor.for_players import public_rolls
from rollsheet.editor.journal.party import public_party, tonight_in
from rollsheet.editor.journal.reading import Journal, Span
from rollsheet.editor.roll_log import Roll

# How many journal entries one writer may put on an evening's page, and how long each may be.
REFEREES_ENTRIES, REFEREES_TEXT = 200, 10_000
PLAYERS_ENTRIES, PLAYERS_TEXT = 50, 2_000
MOST_UNREAD = 10
SUMMARY_AUDIENCES: Mapping[Kind, pages.Audience] = {
    pages.TITLE: EVERYONE,
    pages.RECAP: EVERYONE,
    pages.NEXT_TIME: REFEREE,
}
"""The three texts of a night's summary, and who reads each."""


def players_in(roster: Roster) -> list[str]:
    """The players whom an entry can be for: those with a seat, and any that a character names."""
    names = [seat.player for seat in seating_for(roster.folder).seats]
    names += [one_line(each.character.player) for each in public_party(roster)]
    first_spelling = {name.casefold(): name for name in reversed(names) if name}
    return sorted(first_spelling.values(), key=str.casefold)


def write_note(journal: Journal, entry_id: str, night: str, text: str, audience: str) -> None:
    """Adds a note to the chapter that `night` names, or if that is empty to tonight's."""
    entry = _new_entry(journal, entry_id, pages.NOTE, _read_text(journal, text), audience)
    replace_all([_adding(journal, _evening_for_night(journal, night), entry)])


def hand_out(journal: Journal, entry_id: str, text: str, picture: bytes, audience: str) -> None:
    """Shows words or a picture on some players' pages, and puts it in their journal."""
    if not journal.reader.is_referee:
        raise Forbidden("only the referee can hand something out")
    if not (text.strip() or picture):
        raise BadInput("type some words or choose a picture first")
    words = _read_text(journal, text) if text.strip() else ""
    entry = _new_entry(journal, entry_id, pages.HANDOUT, words, audience)
    files = pictures.changes_to_store(journal.folder, picture) if picture else []
    if picture:
        entry = entry.but(picture=pictures.name_of(picture))
    evening = tonight_in(journal.roster)
    files.append(_adding(journal, evening, entry))
    replace_all([*files, _announcing(journal.folder, evening, entry)])


def put_away(folder: Path, seat: Seat, key: str) -> None:
    """Takes a handout off a player's pages. It stays in their journal."""
    file = read_waiting(folder)
    unread = [
        each for each in file.contents.unread if each.entry != key or not seat.is_for(each.player)
    ]
    if unread != file.contents.unread:
        replace_all([file.change_to(file.contents.but(unread=unread))])


def unread_by(folder: Path, seat: Seat) -> Iterator[JournalEntry]:
    """The handouts that a player has yet to put away."""
    for each in read_waiting(folder).contents.unread:
        if seat.is_for(each.player) and (evening := evening_named(each.page)):
            with suppress(BadInput):
                entries = read_page(folder, evening).contents.entries
                yield from (entry for entry in entries if entry.key == each.entry)


def edit(journal: Journal, key: str, entry_id: str, text: str, audience: str) -> None:
    """Changes the text or the audience of the reader's own note or handout."""
    file, old = journal.find(key)
    if old.kind not in (pages.NOTE, pages.HANDOUT) or not journal.reader.wrote(old):
        raise Forbidden("only its writer can change that")
    words = _read_text(journal, text) if text.strip() or not old.picture else ""
    new = _new_entry(journal, entry_id, old.kind, words, audience).but(
        picture=old.picture, at=old.at
    )
    if new.but(id=old.id, by=old.by).model_dump() == old.model_dump():
        return
    files = [file.change_to(file.contents.replacing([key], [new]))]
    if new.kind == pages.HANDOUT and (evening := evening_named(file.path.name)):
        files.append(_announcing(journal.folder, evening, new, in_place_of=key))
    replace_all(files)


def remove(journal: Journal, key: str) -> None:
    """Removes an entry for good, with any picture that no other entry has."""
    file, entry = journal.find(key)
    if not (journal.reader.is_referee or journal.reader.wrote(entry)):
        raise Forbidden("only its writer or the referee can remove that")
    files = [file.change_to(file.contents.replacing([key]))]
    if entry.picture:
        others = (each.entry for span in journal.spans() for each in journal.written(span))
        is_shared = any(each.picture == entry.picture and each.key != key for each in others)
        if journal.reader.is_referee and not is_shared and not journal.troubles:
            files += pictures.changes_to_delete(journal.folder, entry.picture)
    replace_all(files)


def summary_texts(journal: Journal, span: Span) -> dict[Kind, str]:
    """A chapter's title, recap and notes for next time. Where a merge left two, they are joined."""
    entries = [entry for _, entry in journal.written(span) if _is_summary(entry)]
    texts = {}
    for kind in SUMMARY_AUDIENCES:
        gap = " / " if kind == pages.TITLE else "\n\n"
        texts[kind] = gap.join(dict.fromkeys(each.text for each in entries if each.kind == kind))
    return texts


def write_summary(journal: Journal, night: str, typed: Mapping[Kind, str], seen: str = "") -> None:
    """Sets a night's title, recap and notes for next time. `seen` is their `mark` as shown."""
    if not journal.reader.is_referee:
        raise Forbidden("only the referee can write the recap")
    evening = _evening_for_night(journal, night)
    span = journal.span_at(evening)
    was = summary_texts(journal, span)
    wanted = {
        kind: _read_text(journal, text) if text.strip() else "" for kind, text in typed.items()
    }
    if len(title := one_line(wanted.get(pages.TITLE, ""))) > limits.NAME_LENGTH:
        raise BadInput(f"is at most {limits.NAME_LENGTH} characters", "the title")
    if pages.TITLE in wanted:
        wanted[pages.TITLE] = title
    changed = {kind: text for kind, text in wanted.items() if text != was[kind]}
    if not changed:
        return
    if seen and seen != mark(was):
        raise Conflict(
            "this night was written up elsewhere since you saw it, so nothing was overwritten; "
            "save again to put yours in its place"
        )
    own = read_page(journal.folder, evening)
    files, contents = {own.path: own}, {own.path: own.contents}
    for file, entry in journal.written(span):
        if entry.kind in changed and _is_summary(entry):
            files[file.path] = file
            contents[file.path] = contents.get(file.path, file.contents).replacing([entry.key])
    new = [
        _new_entry(journal, new_id(), k, text, SUMMARY_AUDIENCES[k])
        for k, text in changed.items()
        if text
    ]
    contents[own.path] = contents[own.path].with_entries(new)
    replace_all([files[path].change_to(page) for path, page in contents.items()])


def keep_roll(journal: Journal, entry_id: str, roll: Roll) -> None:
    """Copies a roll into the journal for its night. Its audience is whoever saw the roll."""
    if roll.withdrawn:
        raise Refusal(f"that roll was {roll.withdrawn}, so it is no part of the story")
    evening = _evening_at(journal, roll.at)
    if any(entry.about == roll.id for _, entry in journal.written(journal.span_at(evening))):
        raise Repeated("that roll is in the story already")
    in_full, audience = roll_in_words(roll), REFEREE
    in_public = next(public_rolls([roll], seating_for(journal.folder), lambda _: True), None)
    if in_public and roll.private:
        audience = PLAYER if roll.player else REFEREE
    elif in_public:
        audience = EVERYONE
    text = roll_in_words(in_public) if in_public else in_full
    entry = JournalEntry.model_construct(
        id=entry_id,
        kind=pages.ROLL,
        at=roll.at,
        audience=audience,
        player=roll.player if audience == PLAYER else "",
        by=journal.reader.seat.player if journal.reader.seat else "",
        about=roll.id,
        text=text,
        in_full=in_full if in_full != text else "",
    )
    replace_all([_adding(journal, evening, entry)])


def renaming_player(folder: Path, seat: Seat, name: str) -> list[Replacement]:
    """The changes that move a seat's journal entries to its new name.

    With no name, the seat is being removed. Its entries then get a name that marks them as left
    behind, so that a new player of the same name cannot read them.
    """
    name = name or f"{seat.player[:150]} (who has left)"

    def renamed(entry: JournalEntry) -> JournalEntry:
        changes = {key: name for key in ("player", "by") if seat.is_for(getattr(entry, key))}
        return entry.but(id=entry.key, **changes) if changes else entry

    files = []
    for _, file_name in page_names(folder):
        file = read_page(folder, file_name)
        if (entries := list(map(renamed, file.contents.entries))) != file.contents.entries:
            files.append(
                file.change_to(Page.model_construct(gone=file.contents.gone, entries=entries))
            )
    waiting = read_waiting(folder)
    unread = [
        each.model_copy(update={"player": name}) if seat.is_for(each.player) else each
        for each in waiting.contents.unread
    ]
    if unread != waiting.contents.unread:
        files.append(waiting.change_to(waiting.contents.but(unread=unread)))
    return files


def _is_summary(entry: JournalEntry) -> bool:
    """Whether an entry is part of a night's summary, and has that part's usual audience."""
    return SUMMARY_AUDIENCES.get(entry.kind) == entry.audience


def _read_text(journal: Journal, typed: str) -> str:
    text = "\n".join(typed.strip().splitlines())
    most = REFEREES_TEXT if journal.reader.is_referee else PLAYERS_TEXT
    if not text:
        raise BadInput("type some words first")
    if len(text) > most:
        raise BadInput(f"an entry is at most {most:,} characters, not {len(text):,}")
    return text


def _new_entry(
    journal: Journal, entry_id: str, kind: Kind, text: str, audience: str
) -> JournalEntry:
    """A journal entry by this reader. `audience` is spelt as by `audience_of`.

    A player can write only for everyone or for themselves.
    """
    seat = journal.reader.seat
    readers, _, player = audience.partition(":")
    if readers not in pages.AUDIENCES:
        raise BadInput("choose who reads it")
    if seat and readers != EVERYONE:
        readers, player = PLAYER, seat.player
    elif readers == PLAYER and player not in players_in(journal.roster):
        raise Missing(f"there is no player {player[:60]!r} at this table now")
    return JournalEntry.model_construct(
        id=entry_id,
        kind=kind,
        at=datetime.datetime.now().replace(microsecond=0),
        audience=readers,
        player=player if readers == PLAYER else "",
        by=seat.player if seat else "",
        text=text,
    )


def _evening_for_night(journal: Journal, night: str) -> Evening:
    """The page to write on for the chapter that a form names.

    That chapter may have become part of another since the form was drawn.
    """
    if not night:
        return tonight_in(journal.roster)
    if (evening := evening_named(night)) is None:
        raise BadInput("expected a date such as 2026-05-17", "night")
    span = journal.span_at(evening)
    if span.chapter == journal.tonight or journal.chapter(span).is_blank:
        return tonight_in(journal.roster)
    return span.chapter


def _evening_at(journal: Journal, time: datetime.datetime) -> Evening:
    """The page for something that happened at this time.

    That is the page for its date, but after any night that had ended by then, and no later than
    the next night to end.
    """
    endings = journal.timeline.endings
    earliest, later_nights = Evening.at(time), []
    for span in journal.spans():
        for _, entry in journal.written(span):
            if entry.kind == pages.END and entry.at and entry.about in endings:
                if entry.at <= time:
                    earliest = max(earliest, endings[entry.about].next)
                else:
                    later_nights.append(endings[entry.about])
    return min([earliest, *later_nights])


def _adding(journal: Journal, evening: Evening, entry: JournalEntry) -> Replacement:
    """The change that adds an entry to a page, unless it is a repeat or its writer has too many."""
    page = read_page(journal.folder, evening).contents
    if entry.id in page.gone or any(each.id == entry.id for each in page.entries):
        raise Repeated("that is in the journal already")
    most = REFEREES_ENTRIES if journal.reader.is_referee else PLAYERS_ENTRIES
    if sum(map(journal.reader.wrote, page.entries)) >= most:
        raise Refusal(f"you have {most} entries on this evening's page; remove one first")
    return EntryOnPage(evening, entry).change_to_add(journal.folder)


def _announcing(
    folder: Path, evening: Evening, entry: JournalEntry, in_place_of: str = ""
) -> Replacement:
    """The change that shows a handout as unread to each seat in its audience."""
    file = read_waiting(folder)
    unread = [each for each in file.contents.unread if each.entry != in_place_of]
    for seat in seating_for(folder).open_seats:
        if entry.audience == EVERYONE or seat.is_for(entry.player):
            unread.append(UnreadHandout(player=seat.player, page=str(evening), entry=entry.key))
            too_old = [each for each in unread if seat.is_for(each.player)][:-MOST_UNREAD]
            unread = [each for each in unread if each not in too_old]
    return file.change_to(file.contents.but(unread=unread))


def roll_in_words(roll: Roll) -> str:
    """A roll in a sentence or two."""
    if roll.account:
        return " ".join([f"{roll.account.title}.", *roll.account.verdicts])
    outcome = roll.outcome
    dice = " ".join(f"[{face}]" for face in outcome.dice)
    verdict = ""
    says_so_already = outcome.words.lower().rstrip(".").endswith(("success", "failure"))
    if outcome.success is not None and not says_so_already:
        verdict = "Success." if outcome.success else "Failure."
    words = f"{outcome.words.rstrip('.')}." if outcome.words else ""
    parts = [f"{roll.name} rolled {outcome.total} for {outcome.title}: {dice}.", verdict, words]
    return " ".join(filter(None, [*parts, roll.landed]))
