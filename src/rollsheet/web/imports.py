"""The page that brings characters in, and pasted text, which is shown before it is added."""

import base64
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyGame
from rollsheet.core.names import fold, tidy
from rollsheet.core.words import counted
from rollsheet.editor.import_preview import Import, Previewed
from rollsheet.formats.reading import tables
from rollsheet.formats.reading.columns import likely_headings, meanings_in
from rollsheet.formats.reading.encoding import ENCODINGS, Decoded, decoded, is_workbook, recoded
from rollsheet.web import receiving
from rollsheet.web.http import Response
from rollsheet.web.import_cards import Card, Choices
from rollsheet.web.visit import Action, Visit

_MOST_COLUMNS = 100


class Source(NamedTuple):
    """The text in the box, with the encoding of its file; or a file that has no text to show."""

    text: str = ""
    encoding: str = ""
    file: bytes = b""


class Column(NamedTuple):
    """A table's heading, and what it can be said to mean: pairs of a value and a name."""

    heading: str
    options: Sequence[tuple[str, str]]
    chosen: str


class Preview:
    """What the form's text or file reads as. Nothing is kept between requests."""

    def __init__(self, visit: Visit, source: Source) -> None:
        self.visit, self.source = visit, source
        self.meanings = _meanings(visit)
        self.previewed: list[Previewed] = []
        self.game = ""
        blocks = {}
        with visit.refusals():
            self.game = visit.rules(_games_that_read(visit)).game.id if visit.text("game") else ""
            reading = Import(visit.campaign.table.for_new, self.game, self.meanings)
            if self.content.strip():
                blocks = reading.blocks(self.content)
        is_recoded = visit.text("encoding") != visit.text("read-as")
        self.choices = Choices(visit, list(blocks), is_same_file=is_recoded)
        if blocks:
            self.previewed = reading.previewed(blocks, self.choices.typed)

    @property
    def content(self) -> str | bytes:
        """What there is to read."""
        return self.source.file if is_workbook(self.source.file) else self.source.text

    def drawn(self) -> Response:
        """The page. A character who seems to be on the roster already starts unticked."""
        visit, source = self.visit, self.source
        read = [each.now.made.character for each in self.previewed if each.now]
        lookalikes = receiving.lookalikes_of(visit, read)
        cards = [Card(each, self.choices, lookalikes) for each in self.previewed]
        found = sum(1 for card in cards if card.made)
        encodings = list(ENCODINGS.items()) if source.encoding else []
        if source.file and not is_workbook(source.file):
            encodings = [("", "Choose an encoding"), *ENCODINGS.items()]
        page = visit.page(
            "import.html",
            other_games=[game.name for game in visit.games if game not in _games_that_read(visit)],
            source=source,
            carried=base64.urlsafe_b64encode(source.file).decode(),
            encodings=encodings,
            is_a_guess=source.encoding and Decoded(source.text, source.encoding).is_a_guess,
            game_names=[(game.id, game.name) for game in _games_that_read(visit)],
            columns=self._columns(),
            cards=cards,
            found=found,
            failed=len(cards) - found,
            choices=self.choices,
        )
        return replace(page, is_preview=True)

    def _columns(self) -> list[Column]:
        """The columns of the table that was read; or, if none was, of what looks like one."""
        blocks = [each.block for each in self.previewed]
        rows = [block.record.headings for block in blocks if block.record]
        headings = list(dict.fromkeys(heading for row in rows for heading in row if heading))
        found = [block.found.rules for block in blocks if block.found]
        if not rows:
            headings = likely_headings(self.content)
        if not headings or tables.are_own_headings(headings):
            return []
        meanings = []
        with self.visit.refusals():
            if found or self.game:
                meanings = meanings_in(found[0] if found else self.visit.rules())
        names = {tables.A_SKILL: "A skill of this name", tables.LEFT_OUT: "Leave it out"}
        names = {each: each for each in meanings} | names
        return [
            Column(
                heading,
                [(json.dumps([heading, meaning]), name) for meaning, name in names.items()],
                json.dumps([heading, self.meanings.get(fold(heading))]),
            )
            for heading in headings[:_MOST_COLUMNS]
        ]


def show(visit: Visit) -> Response:
    """The upload form and the paste box, with whatever is in that."""
    return Preview(visit, _source(visit)).drawn()


def opening(visit: Visit) -> Response:
    """What the address asks for: a copy in the folder beside its original, or else the forms."""
    if visit.request.method == "GET" and visit.text("copy"):
        return receiving.ACTIONS["compare"](visit) or show(visit)
    return show(visit)


def _games_that_read(visit: Visit) -> list[AnyGame]:
    """The campaign's games that can read characters from text."""
    return [game for game in visit.games if game.read or game.vocabulary]


def _source(visit: Visit) -> Source:
    """A file that was just chosen; or else the text in the box; or the file that the form has."""
    upload = visit.request.uploads.get("notes")
    text, encoding = visit.fields.get("text", ""), visit.text("encoding")
    source = Source(text, visit.text("read-as") if text.strip() else "")
    with visit.refusals():
        if text.strip() and not upload:
            if source.encoding and encoding not in ("", source.encoding):
                return Source(*recoded(text, source.encoding, encoding))
            return source
        source = Source(file=upload.data if upload else visit.carried("workbook"))
        if source.file and not is_workbook(source.file):
            return Source(*decoded(source.file, "" if upload else encoding))
    return source


def _meanings(visit: Visit) -> dict[str, str]:
    """What the user says that each column holds, by its heading."""
    try:
        pairs = [json.loads(sent) for sent in visit.every("column") if sent]
        return {fold(heading): tidy(meaning) for heading, meaning in pairs}
    except (ValueError, TypeError, AttributeError, RecursionError):
        visit.error = BadInput("the columns' meanings did not arrive whole; choose them again")
        return {}


def _keep(visit: Visit) -> Response:
    """Adds from the text as it is now, if the ticks and corrections still say who is meant."""
    page = Preview(visit, _source(visit))
    choices = page.choices
    if visit.error:
        return page.drawn()
    if choices.are_out_of_step:
        visit.say("The text now has other characters, so none was added. Check the ticks.")
        return page.drawn()
    cards = [Card(each, choices) for each in page.previewed]
    ticked = [card for card in cards if card.made and card.is_ticked]
    if faulty := next((card for card in ticked if card.faults), None):
        choices.opened = faulty.label
        visit.error = BadInput("a correction cannot be made, so none was added", faulty.title)
    elif not ticked:
        visit.error = BadInput("tick at least one character first")
    if visit.error:
        return page.drawn()
    paths = visit.campaign.add_together([card.as_added() for card in ticked])
    visit.say(f"Added {counted(len(paths), 'character')} to the roster.")
    if failed := sum(1 for card in cards if card.error):
        visit.say(f"Left out {counted(failed, 'block')} that could not be read.")
    return visit.go(visit.home_of(paths[0]) if len(paths) == 1 else visit.url("/"))


ACTIONS: dict[str, Action] = {**receiving.ACTIONS, "preview": show, "keep": _keep}
