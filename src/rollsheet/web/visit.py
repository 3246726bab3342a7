"""One request: what was typed, read with clear errors, and the page that answers it."""

import datetime
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import quote

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Roster
from rollsheet.core.errors import BadInput, Conflict, Missing, RollsheetError
from rollsheet.core.game import AnyGame
from rollsheet.core.names import match
from rollsheet.core.words import whole_number
from rollsheet.formats.text import printable
from rollsheet.games import all_games
from rollsheet.web.history import History
from rollsheet.web.templating import TEMPLATES

IN_PLACE = "Rollsheet-In-Place"
"""The header with which the script asks for a page, to lay over the one that is showing."""

Word = TypeVar("Word", bound=str)


class Upload(NamedTuple):
    """A file that was sent."""

    name: str
    data: bytes


class Shop:
    """What lasts between requests. `notices` wait here for the next page that is drawn."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.roster = Roster(campaign)
        self.bin = Roster(campaign, binned=True)
        self.histories: dict[Path, History] = {}
        self.notices: list[str] = []

    def history(self, opened: Opened) -> History:
        """The steps that lead to the file as it is now."""
        held = self.histories.get(opened.path)
        return held if held and held.version == opened.version else History(opened.version)


@dataclass
class Visit:
    """`fields` holds the address's query, and over it the posted form."""

    request: Request
    fields: ImmutableMultiDict[str, str]
    uploads: Mapping[str, Upload] = field(default_factory=dict)
    error: RollsheetError | None = None

    @property
    def shop(self) -> Shop:
        """What lasts between requests."""
        shop: Shop = self.request.app.state.shop
        return shop

    @property
    def campaign(self) -> Campaign:
        """The folder that is served."""
        return self.shop.campaign

    @property
    def in_place(self) -> bool:
        """Whether the script sent this, and not the browser alone."""
        return IN_PLACE in self.request.headers

    def text(self, name: str, default: str = "") -> str:
        """A field without its outer spaces, or the default if it is empty."""
        return self.fields.get(name, "").strip() or default

    def number(self, name: str, low: int, high: int, default: int | None = None) -> int:
        """A whole number within bounds. With no default, the field must be filled in."""
        if default is not None and not self.text(name):
            return default
        try:
            number = whole_number(self.text(name))
        except BadInput as error:
            raise error.at(name) from None
        if not low <= number <= high:
            raise BadInput(f"expected {low:,} to {high:,}, not {number:,}", name)
        return number

    def word(self, name: str, words: Collection[Word]) -> Word:
        """One of these words; the first, if the field is empty."""
        found = match(self.text(name, next(iter(words))), list(words), name)
        return next(word for word in words if word == found)

    def date(self) -> datetime.date:
        """The field `date`, or today."""
        try:
            return datetime.date.fromisoformat(self.text("date", str(datetime.date.today())))
        except ValueError:
            raise BadInput("expected a date such as 2026-05-17", "date") from None

    def prefixed(self, prefix: str) -> dict[str, str]:
        """The filled-in fields whose names start so, by the rest of their names."""
        names = (name for name in self.fields if name.startswith(prefix) and self.text(name))
        return {name.removeprefix(prefix): self.text(name) for name in names}

    def game(self, among: Collection[AnyGame] = ()) -> AnyGame:
        """The game that the field `game` names, or else the first."""
        games = {game.id: game for game in among or all_games()}
        return games[self.word("game", games)]

    def path(self, file_name: str, *, binned: bool = False) -> Path:
        """A character file that is in the folder, or in its bin."""
        path = self.campaign.path(file_name, binned=binned)
        if not path.is_file():
            raise Missing("is not here; it may have been renamed or put in the bin", file_name)
        return path

    def open(self, file_name: str) -> Opened:
        """A character in the folder."""
        return self.campaign.open(self.path(file_name))

    def say(self, notice: str) -> None:
        """Tells the player something on the next page."""
        self.shop.notices.append(notice)

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Stops the block at an error meant for the user, which the page then shows."""
        try:
            yield
        except RollsheetError as error:
            self.error = self.error or error
        except OSError as error:
            self.error = BadInput(error.strerror or str(error), str(error.filename or ""))

    def worded(self, error: object) -> str:
        """An error for the page, with files named from the folder down."""
        return printable(str(error).replace(f"{self.campaign.folder}{os.sep}", ""))

    def page(self, template: str, **context: object) -> Response:
        """A page. A refusal is an HTTP error, but not for the script: browsers log those."""
        notices, self.shop.notices = self.shop.notices, []
        conflict = isinstance(self.error, Conflict)
        html = TEMPLATES.get_template(template).render(
            visit=self, notices=notices, conflict=conflict, **context
        )
        status = 409 if conflict else 404 if isinstance(self.error, Missing) else 400
        # A file's name may hold bytes that are not text.
        body = html.encode(errors="replace")
        return HTMLResponse(body, status if self.error and not self.in_place else 200)


def download(data: bytes, file_name: str, media_type: str) -> Response:
    """A file for the browser to save. Its name goes percent-encoded, so it cannot end a header."""
    disposition = f"attachment; filename*=UTF-8''{quote(file_name, safe='', errors='replace')}"
    return Response(data, media_type=media_type, headers={"Content-Disposition": disposition})
