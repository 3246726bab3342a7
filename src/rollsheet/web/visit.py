"""One request: what was typed, read with clear errors, and the page that answers it."""

import base64
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal, TypeVar
from urllib.parse import quote, urlencode

from rollsheet.campaign.disk import fingerprint
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.portraits import find_portrait
from rollsheet.campaign.purse import Payment
from rollsheet.campaign.roster import Member
from rollsheet.campaign.table_rules import file_stamp
from rollsheet.core.character import Character, digest, new_id
from rollsheet.core.errors import BadInput, Conflict, Forbidden, Missing, RollsheetError, located
from rollsheet.core.game import AnyGame, AnyRules
from rollsheet.core.names import match
from rollsheet.core.words import whole_number
from rollsheet.editor.command import mark
from rollsheet.editor.for_players import Reader, TurnOrder, public_order
from rollsheet.editor.roll_log import Roll
from rollsheet.formats.text import printable
from rollsheet.games import all_games, installed_game
from rollsheet.web.http import ASSET_QUERY, GO, Request, Response, Upload
from rollsheet.web.templating import TEMPLATES, token
from rollsheet.web.workshop import Workshop

Word = TypeVar("Word", bound=str)
_PINNED = re.compile(r"(?P<name>.+\.toml)@(?P<stamp>[0-9a-f]+)", re.I | re.S)
ONCE = "once"
"""A hidden field of every form that posts. It holds its page's id, by which a repeat is known."""
_STATUSES = ((Forbidden, 403), (Missing, 404), (Conflict, 409))


@dataclass
class Visit:
    """One request by the referee. `parts` holds what its page's pattern found in the address.

    A player's request is a subclass, in `table/visit.py`, which narrows what can be seen and done.
    """

    workshop: Workshop
    request: Request
    parts: Mapping[str, str] = field(default_factory=dict)
    error: RollsheetError | None = None
    unloadable: AnyGame | None = None
    """The game whose house rules or packs the error is about."""
    etag: str = ""
    """On a live page, a fingerprint of what it was drawn from."""

    referee: ClassVar[bool] = True

    @property
    def campaign(self) -> Campaign:
        """The folder that is served."""
        return self.workshop.campaign

    @cached_property
    def fields(self) -> Mapping[str, str]:
        """The address's query, and over it the posted form."""
        return dict([*self.request.query, *self.request.form])

    @cached_property
    def request_id(self) -> str:
        """An id that is the same only if the same form, filled in the same way, is sent again."""
        if not self.text(ONCE):
            return new_id()
        request = self.request
        uploads = [fingerprint(each.data) for each in request.uploads.values()]
        return digest([request.path, request.query, request.form, uploads])

    @cached_property
    def page_id(self) -> str:
        """A new id for the page that answers this visit."""
        return new_id()

    def every(self, name: str) -> list[str]:
        """The values of a field that may come several times, without repeats."""
        pairs = (*self.request.query, *self.request.form)
        return list(dict.fromkeys(value for key, value in pairs if key == name))

    def ticked(self) -> list[str]:
        """The characters that are ticked in a form. With none, it raises `BadInput`."""
        if not (ticked := self.every("file")):
            raise BadInput("tick at least one character first")
        return ticked

    def text(self, name: str, default: str = "") -> str:
        """A field without its outer spaces, or the default if it is empty."""
        return self.fields.get(name, "").strip() or default

    def number(self, name: str, low: int, high: int, default: int | None = None) -> int:
        """A whole number within bounds. With no default, the field must be filled in."""
        if default is not None and not self.text(name):
            return default
        with located(name):
            number = whole_number(self.text(name))
        if not low <= number <= high:
            raise BadInput(f"expected {low:,} to {high:,}, not {number:,}", name)
        return number

    def word(self, name: str, words: Collection[Word]) -> Word:
        """The one of `words` that a field names, or the first if the field is empty."""
        found = match(self.text(name, next(iter(words))), list(words), name)
        return next(word for word in words if word == found)

    def upload(self, name: str, what: str) -> Upload:
        """The file that was chosen in a field."""
        if name not in self.request.uploads:
            raise BadInput(f"choose {what} first")
        return self.request.uploads[name]

    def carried(self, name: str) -> bytes:
        """A file that was uploaded earlier, which a preview's form carries in base64."""
        try:
            return base64.urlsafe_b64decode(self.text(name))
        except ValueError:
            raise BadInput("the file did not arrive whole; choose it again") from None

    def prefixed(self, prefix: str) -> dict[str, str]:
        """The filled-in fields whose names start with a prefix, by the rest of their names."""
        names = (name for name in self.fields if name.startswith(prefix) and self.text(name))
        return {name.removeprefix(prefix): self.text(name) for name in names}

    @cached_property
    def games(self) -> list[AnyGame]:
        """The games on offer. A broken `campaign.toml` is reported where its rules are needed."""
        with suppress(BadInput):
            return self.campaign.table.games()
        return all_games()

    def game(self, among: Collection[AnyGame] = ()) -> AnyGame:
        """The game that the field `game` names, or else the first that it could name.

        It must be one of `among`, or of the campaign's games if that is empty.
        """
        games = {game.id: game for game in among or self.games}
        named = installed_game(self.text("game")) if self.text("game") else None
        if named and named.id not in games and named not in self.games:
            raise BadInput(
                f"this campaign does not play {named.name}; the referee can add it in Settings"
            )
        return games[self.word("game", games)]

    def rules(self, among: Collection[AnyGame] = ()) -> AnyRules:
        """The table's rules for the game that the field `game` names."""
        game = self.game(among)
        try:
            return self.campaign.table.for_new(game.id)
        except BadInput:
            self.unloadable = game
            raise

    def pinned(self, path: Path) -> str:
        """A file's name with a stamp, for a form. `path` refuses it once the file has changed."""
        return f"{self.campaign.name_of(path)}@{mark(file_stamp(path))}"

    def path(self, who: str, *, binned: bool = False) -> Path:
        """The file of a character in the folder or its bin, by its id or by the file's name."""
        if pinned := _PINNED.fullmatch(who):
            if self.pinned(now := self.path(pinned["name"], binned=binned)) != who:
                raise Conflict("has changed since it was listed, so it was left alone", now.name)
            return now
        by_name = binned or "." in who
        path = self.campaign.path(who, binned=binned) if by_name else self.workshop.find(who)
        if not path or not path.is_file():
            raise Missing(
                "is not here; it may have been put in the bin", who if by_name else "that character"
            )
        return path

    def open(self, who: str, *, advise: bool = False) -> Opened:
        """A character in the folder."""
        return self.opened(self.path(who), advise=advise)

    def opened(self, path: Path, *, advise: bool = False) -> Opened:
        """The character in this file, as this visitor may have it."""
        return self.campaign.open(path, advise=advise, showing=True)

    def members(self) -> list[Member]:
        """The characters that this visitor knows of."""
        return list(self.workshop.roster.members())

    def knows_of(self, character_id: str) -> bool:
        """Whether this visitor may know of the character with this id."""
        return True

    def payments(self, payments: Sequence[Payment]) -> Sequence[Payment]:
        """Some of the purse's payments, as this visitor may know them."""
        return payments

    def order_of_fight(self) -> TurnOrder | None:
        """The fight as the players know it, if there is one that can be read."""
        with suppress(BadInput):
            return public_order(self.workshop.fight.now(), self.workshop.fight.waiting)
        return None

    def rolls(self) -> list[Roll]:
        """The rolls that this visitor knows of, since the workshop started."""
        return list(self.known_among(self.workshop.rolls))

    def recent_rolls(self) -> Iterator[Roll]:
        """The rolls that this visitor knows of, and then those from earlier runs."""
        yield from self.known_among(self.workshop.rolls)
        yield from self.known_among(self.workshop.archive.before_the_start)

    def known_among(self, rolls: Iterable[Roll]) -> Iterator[Roll]:
        """Filters rolls to what this visitor may see. The referee sees all."""
        return iter(rolls)

    @property
    def reader(self) -> Reader:
        """This visitor as a reader of the journal, which decides the entries that they get."""
        return Reader(is_referee=True)

    def owns(self, character_id: str) -> bool:
        """Whether the character with this id is this visitor's to change."""
        return True

    def others_in_the_party(self, opened: Opened) -> list[Member]:
        """Those to whom a player can offer something. The referee just hands it over."""
        return []

    @property
    def requests(self) -> int:
        """How many of the players' requests wait for the referee."""
        with suppress(BadInput):
            return len(self.workshop.seats.read().requests)
        return 0

    def may(self, liberty: Literal["rerolls", "own_dice"]) -> bool:
        """Whether this visitor may do something that the referee can allow the players."""
        return True

    def may_make(self, opened: Opened, character: Character) -> bool:
        """Whether this visitor may change a character into this one."""
        return True

    def url(self, path: str) -> str:
        """The address of one of our pages."""
        return self.request.base + path

    def asset(self, path: str) -> str:
        """The address of a style, a script or an icon, at which a browser may keep it."""
        name, value = ASSET_QUERY
        return self.url(f"{path}?{name}={value}")

    def home(self, who: str) -> str:
        """The address of a character's pages."""
        return self.url(f"/c/{quote(who, safe='', errors='replace')}")

    def home_of(self, path: Path) -> str:
        """The address of the character in this file: by its id, unless that finds another file."""
        return self.home(self.handle(self.campaign.open(path)))

    def handle(self, opened: Opened) -> str:
        """What names a character in an address: its id, or its file's name if the id is shared."""
        is_found = self.workshop.find(opened.handle) == opened.path
        return opened.handle if is_found else self.campaign.name_of(opened.path)

    def portrait(self, of: Opened | Member) -> str:
        """The address of a character's portrait, which changes with it; or nothing."""
        if not find_portrait(of.path.parent, of.character.portrait):
            return ""
        who = of.character.id
        if self.referee:
            who = self.handle(of) if isinstance(of, Opened) else of.handle
        return self.url(f"/portrait/{token(who)}?{of.character.portrait}")

    def place(self, path: Path) -> str:
        """A file or a folder as the user knows it: from the campaign's folder down."""
        return "/".join(path.relative_to(self.campaign.folder).parts)

    def query(self, **changed: object) -> str:
        """The address's query, with these fields in place of its own."""
        kept = [pair for pair in self.request.query if pair[0] not in changed]
        return urlencode([*kept, *changed.items()], errors="replace")

    def go(self, address: str) -> Response:
        """Sends the browser to another page."""
        if self.request.in_place:
            return Response(headers={GO: address})
        return Response(status=303, headers={"Location": address})

    def say(self, *notices: str) -> None:
        """Shows notices on the next page."""
        self.workshop.notices += notices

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

    def part(self, template: str, **context: object) -> Response:
        """A piece of a page, for a script. Any notices are left for the next whole one."""
        html = TEMPLATES.get_template(template).render(visit=self, **context)
        return Response(html.encode(errors="replace"))

    def page(self, template: str, **context: object) -> Response:
        """Draws a whole page.

        After a refusal its status is an HTTP error, unless the script asked for it: a browser would
        log that as a fault.
        """
        notices: list[str] = []
        if not self.request.refresh:
            notices, self.workshop.notices = self.workshop.notices, []
        conflict = isinstance(self.error, Conflict)
        html = TEMPLATES.get_template(template).render(
            visit=self, notices=notices, conflict=conflict, **context
        )
        html = _with_page_id(html, self.page_id)
        status = _status_of(self.error) if self.error and not self.request.in_place else 200
        # A file's name may hold bytes that are not text.
        return Response(html.encode(errors="replace"), status=status)


def _status_of(error: RollsheetError) -> int:
    for kind, status in _STATUSES:
        if isinstance(error, kind):
            return status
    return 400


def _with_page_id(html: str, page_id: str) -> str:
    """The page, with its id in each form that posts.

    It is put in here so that no form can lack it, and so that `drawn` can keep a form's HTML.
    """
    field = f'<input type="hidden" name="{ONCE}" value="{page_id}">'
    parts = html.split("</form>")
    return "</form>".join(part + field if '<form method="post"' in part else part for part in parts)


Action = Callable[[Visit], Response | None]
"""Does what a form asks. With no response of its own, the page is shown again."""
