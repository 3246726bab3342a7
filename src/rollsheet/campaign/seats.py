"""`table/seats.toml`: who has a seat, what players may do and see, and what they have asked."""

import hashlib
import secrets
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from pydantic import Field

from rollsheet.campaign.all_or_none import Replacement, recover, replace_all, writing
from rollsheet.campaign.disk import real
from rollsheet.campaign.subfolders import MOST_DEPTH
from rollsheet.campaign.table_files import TABLE, parse_table_file, table_of
from rollsheet.campaign.table_rules import CAMPAIGN_FILE
from rollsheet.campaign.toml_files import read_if_there
from rollsheet.campaign.toml_writing import toml_text
from rollsheet.core import limits
from rollsheet.core.character import Character, new_id
from rollsheet.core.errors import BadInput, Missing, Refusal
from rollsheet.core.names import unknown
from rollsheet.core.pack import Name, Record
from rollsheet.core.words import one_line

MOST_SEATS = 30
MOST_KEYS = 5
"""How many of a seat's latest links work, so that a second phone does not lock out the first."""
MOST_REQUESTS = 10
REQUEST_LENGTH = 1_000

_HEADER = (
    "# The players' seats. Keys are stored only as hashes; `rollsheet invite` makes a new one.\n"
)


class Seat(Record):
    """One player. They own the player characters whose `player` is this name.

    A revoked seat has no `hashes`. It stays in the file so that its name is not given to another.
    """

    player: Name
    hashes: tuple[str, ...] = ()

    def is_for(self, player: str) -> bool:
        """Whether this is that player, whatever the letter case."""
        return one_line(player).casefold() == self.player.casefold()

    def owns(self, character: Character) -> bool:
        """Whether the character is this player's to change."""
        return character.role != "npc" and self.is_for(character.player)


class Request(Record):
    """Something that a player has asked of the referee."""

    id: str
    player: Name
    character: str = ""
    text: Annotated[str, Field(max_length=REQUEST_LENGTH)]


class Seating(Record):
    """What `table/seats.toml` holds.

    `address` is where the players were last served, and `id` tells this table from another that is
    served at the same address. `revealed` has the ids of the NPCs that the players can see.
    """

    id: Annotated[str, Field(pattern="^[0-9a-f]*$")] = ""
    address: str = ""
    rerolls: bool = False
    own_dice: bool = False
    revealed: tuple[str, ...] = ()
    seats: tuple[Seat, ...] = ()
    requests: tuple[Request, ...] = ()

    @property
    def cookie(self) -> str:
        """The name under which a player's browser keeps their key."""
        return f"seat-{self.id}"

    @property
    def open_seats(self) -> list[Seat]:
        """The seats that have not been revoked."""
        return [each for each in self.seats if each.hashes]

    def has_seat(self, player: str) -> bool:
        """Whether a seat has this name, even one that was revoked."""
        return any(each.is_for(player) for each in self.seats)

    def with_seat(self, seat: Seat) -> tuple[Seat, ...]:
        """The seats, with this one replacing that of the same player, or else added at the end."""
        if not self.has_seat(seat.player):
            return (*self.seats, seat)
        return tuple(seat if each.is_for(seat.player) else each for each in self.seats)

    def seat_with(self, key: str) -> Seat | None:
        """The seat that this key opens."""
        wanted = _hash(key)
        for seat in self.seats:
            if any(secrets.compare_digest(each.encode(), wanted.encode()) for each in seat.hashes):
                return seat
        return None

    def seat_of(self, player: str) -> Seat:
        """This player's seat, or `Missing`."""
        if seat := next((each for each in self.seats if each.is_for(player)), None):
            return seat
        raise Missing(unknown(player, [each.player for each in self.seats], "player"))

    def free_name(self, typed: str, keeper: Seat) -> str:
        """The typed name, tidied; or `Refusal` if a seat other than the `keeper` has it."""
        if any(each.is_for(typed) and each != keeper for each in self.seats):
            raise Refusal("has a seat already", _name(typed))
        return _name(typed)

    def link(self, key: str) -> str:
        """The link that seats a player. The key follows the `#`, so that no server logs it."""
        return f"{self.address}/join#{key}"


class Seats:
    """Reads and changes the seats. It reads the file each time, so `invite` works mid-game."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / TABLE / "seats.toml"

    def read(self) -> Seating:
        """What the file says, if there is one."""
        recover(self.path.parent)
        return _seating(read_if_there(self.path) or b"", self.path)

    def read_or_assume_players(self) -> Seating:
        """Like `read`, but a broken file is taken to have players, to whom nothing is revealed."""
        try:
            return self.read()
        except BadInput:
            return Seating(seats=(Seat(player="?"),))

    def change(self, changes: Callable[[Seating], dict[str, object]]) -> None:
        """Saves a change. `changes` takes the current seating, and gives the fields to replace."""
        with writing(self.path.parent):
            replace_all([self.planned_change(changes)])

    def planned_change(self, changes: Callable[[Seating], dict[str, object]]) -> Replacement:
        """Like `change`, but only plans the write, so that it can be saved with other files."""
        recover(self.path.parent)
        old = read_if_there(self.path)
        seating = _seating(old or b"", self.path)
        table = table_of(seating.model_copy(update=changes(seating)))
        new = (_HEADER + toml_text(table)).encode(errors="replace")
        return Replacement(self.path, old, new, mode=0o600)

    def seat(self, player: str) -> str:
        """Makes a seat for a newcomer, and gives its key."""
        if self.read().has_seat(player):
            advice = "If this is someone else, add an initial; if not, press New link"
            raise Refusal(f"{_name(player)} has a seat already. {advice}")
        return self.invite(player)

    def invite(self, player: str, *, alone: bool = False) -> str:
        """Makes a new key to the player's seat, and the seat too if need be. Only its hash is kept.

        With `alone`, as when a phone is lost, the earlier keys stop working.
        """
        key, name = secrets.token_urlsafe(32), _name(player)

        def seated(seating: Seating) -> dict[str, object]:
            if sum(not each.is_for(name) for each in seating.open_seats) >= MOST_SEATS:
                raise Refusal(f"a table has at most {MOST_SEATS} seats")
            old = seating.seat_of(name) if seating.has_seat(name) else Seat(player=name)
            earlier = () if alone else old.hashes
            new = Seat(player=old.player, hashes=(*earlier, _hash(key))[-MOST_KEYS:])
            return {"seats": seating.with_seat(new), "id": seating.id or new_id()}

        self.change(seated)
        return key

    def change_to_rename(self, player: str, name: str) -> Replacement:
        """The change that renames a seat, to save with its characters. Its links still work."""

        def renamed(seating: Seating) -> dict[str, object]:
            old = seating.seat_of(player)
            new = Seat(player=seating.free_name(name, old), hashes=old.hashes)
            requests = (
                each.model_copy(update={"player": new.player}) if old.is_for(each.player) else each
                for each in seating.requests
            )
            seats = (new if each is old else each for each in seating.seats)
            return {"seats": tuple(seats), "requests": tuple(requests)}

        return self.planned_change(renamed)

    def revoke(self, player: str) -> None:
        """Ends every link to the player's seat. Their characters stay."""

        def revoked(seating: Seating) -> dict[str, object]:
            return {"seats": seating.with_seat(Seat(player=seating.seat_of(player).player))}

        self.change(revoked)

    def change_to_remove(self, player: str) -> Replacement:
        """The change that removes a seat and its requests, to save with its characters."""

        def removed(seating: Seating) -> dict[str, object]:
            gone = seating.seat_of(player)
            seats = (each for each in seating.seats if each is not gone)
            requests = (each for each in seating.requests if not gone.is_for(each.player))
            return {"seats": tuple(seats), "requests": tuple(requests)}

        return self.planned_change(removed)

    def reveal(self, character_id: str, shown: bool) -> None:
        """Lets the players see an NPC's public sheet, or hides it again."""

        def revealed(seating: Seating) -> dict[str, object]:
            others = tuple(each for each in seating.revealed if each != character_id)
            return {"revealed": (*others, character_id) if shown else others}

        self.change(revealed)

    def ask(self, seat: Seat, character: str, text: str) -> None:
        """Adds a player's request for the referee, unless the same one is waiting."""
        if not 0 < len(text) <= REQUEST_LENGTH:
            raise BadInput(f"a request has 1 to {REQUEST_LENGTH:,} characters")

        def asked(seating: Seating) -> dict[str, object]:
            own = [each for each in seating.requests if seat.is_for(each.player)]
            if any((each.character, each.text) == (character, text) for each in own):
                return {}
            if len(own) >= MOST_REQUESTS:
                raise Refusal(f"{MOST_REQUESTS} of your requests are waiting already")
            request = Request(id=new_id(), player=seat.player, character=character, text=text)
            return {"requests": (*seating.requests, request)}

        self.change(asked)

    def close_request(self, request_id: str) -> None:
        """Takes a request off the list."""
        self.change(lambda now: {"requests": tuple(e for e in now.requests if e.id != request_id)})


def seating_for(folder: Path) -> Seating:
    """The seats of the table that a folder belongs to, which may be in a folder above it."""
    folder = real(folder)
    for each in [folder, *folder.parents][: MOST_DEPTH + 1]:
        seating = Seats(each).read_or_assume_players()
        if seating.seats or (each / CAMPAIGN_FILE).exists():
            return seating
    return Seats(folder).read_or_assume_players()


@lru_cache(maxsize=8)
def _seating(data: bytes, path: Path) -> Seating:
    return parse_table_file(path, data, Seating)


def _name(typed: str) -> str:
    if not 0 < len(name := one_line(typed)) <= limits.NAME_LENGTH:
        raise BadInput(f"a player's name has 1 to {limits.NAME_LENGTH} characters")
    return name


def _hash(key: str) -> str:
    """A key is 256 random bits, so it needs no salt or slow hash."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
