"""The spoils: gear that fights have left behind, and who has taken what."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from pydantic import Field, model_validator

from rollsheet.campaign.file_model import Number, Text, Word
from rollsheet.campaign.table_files import TableFile, read_table_file
from rollsheet.campaign.toml_mistakes import validated
from rollsheet.core import limits
from rollsheet.core.character import digest
from rollsheet.core.errors import BadInput
from rollsheet.core.extras import with_gear_stats
from rollsheet.core.pack import Gear, Name, Record
from rollsheet.core.sheet import Item
from rollsheet.games import find_game

MOST_SPOILS = 5_000

Status = Literal["held", "released", "left"]
"""With the referee, there for the players to claim, or left behind."""
STATUSES: tuple[Status, ...] = get_args(Status)
HELD, RELEASED, LEFT = STATUSES


class Claim(Record):
    """How many a character took, or put back if negative. `id` is that of their ledger entry."""

    id: Word = ""
    quantity: Number
    character: Word = ""
    name: Word = ""


class SpoilsItem(Record):
    """A `quantity` of one item, each with the same number of rounds `fired`.

    `source` says who had them. `bodies` has the keys in the fight of any copies of NPCs among
    those. `figures` are the item's own statistics, if it has any.

    The `quantity` never changes. What is taken is recorded in `claims`, so that two copies of the
    file can be merged.
    """

    id: Word = ""
    name: Name
    quantity: Annotated[int, Field(ge=1, le=limits.NUMBER)] = 1
    fired: Annotated[int, Field(ge=0, le=limits.NUMBER)] = 0
    status: Status = HELD
    source: Text = ""
    bodies: Annotated[list[Word], Field(max_length=limits.ROWS)] = []
    game: Word = ""
    figures: dict[Word, Any] = {}
    claims: Annotated[list[Claim], Field(max_length=limits.ROWS)] = []

    @model_validator(mode="after")
    def _has_figures_that_can_be_read(self) -> Self:
        try:
            _ = self.gear
        except BadInput as error:
            raise ValueError(str(error)) from None
        return self

    @cached_property
    def gear(self) -> Gear | None:
        """Its own statistics as its game reads them, or None if it has none."""
        if not self.figures:
            return None
        model = find_game(self.game).pack.own_gear if self.game else Gear
        return validated(model, {**self.figures, "name": self.name})

    @property
    def kind(self) -> str:
        """A fingerprint that is the same for identical items."""
        return digest([self.name, sorted(self.figures.items()), self.fired])

    @property
    def key(self) -> str:
        """Its id; or, for one written by hand without an id, a hash of its contents."""
        return self.id or digest([self.kind, self.source])

    @property
    def remaining(self) -> int:
        """How many nobody has taken."""
        return max(self.quantity - sum(claim.quantity for claim in self.claims), 0)

    def taken_by(self, character_id: str) -> int:
        """How many a character has taken, and not put back."""
        return sum(claim.quantity for claim in self.claims if claim.character == character_id)

    def but(self, **changes: object) -> "SpoilsItem":
        """This item with some fields changed."""
        return self.model_copy(update=changes)


class Pile(NamedTuple):
    """Identical items with the same status, whichever fights they came from."""

    things: Sequence[SpoilsItem]

    @property
    def status(self) -> Status:
        """Whether they are held by the referee, released to the players, or left behind."""
        return self.things[0].status

    @property
    def key(self) -> str:
        """The pile's id in forms. It reveals nothing of where the items came from."""
        return digest([self.things[0].kind, self.status])

    @property
    def remaining(self) -> int:
        """How many nobody has taken."""
        return sum(thing.remaining for thing in self.things)

    @property
    def item(self) -> Item:
        """What remains, as an item for a sheet."""
        first = self.things[0]
        return with_gear_stats(Item(first.name, quantity=self.remaining), first.gear)

    @property
    def rounds_left(self) -> int | None:
        """What each can still fire, if some of its rounds are gone."""
        first = self.things[0]
        return max(first.gear.shots - first.fired, 0) if first.gear and first.fired else None

    def taken_by(self, character_id: str) -> int:
        """How many a character has taken, and not put back."""
        return sum(thing.taken_by(character_id) for thing in self.things)

    def takers(self) -> list[Claim]:
        """One total claim for each character who still has any of them."""
        claims = {claim.character: claim for thing in self.things for claim in thing.claims}
        sums = (
            Claim(quantity=self.taken_by(who), character=who, name=claim.name)
            for who, claim in claims.items()
        )
        return [each for each in sums if each.quantity > 0]


class Spoils(Record):
    """What `table/spoils.toml` holds.

    `gone` lists the latest items to be removed, so that a backup cannot restore them.
    """

    gone: Annotated[list[Word], Field(max_length=MOST_SPOILS)] = []
    things: Annotated[list[SpoilsItem], Field(max_length=MOST_SPOILS)] = []

    def piles(self) -> list[Pile]:
        """All the piles, in order of name."""
        found: dict[tuple[str, str, str], list[SpoilsItem]] = {}
        for thing in self.things:
            found.setdefault((thing.name.casefold(), thing.kind, thing.status), []).append(thing)
        return [Pile(found[key]) for key in sorted(found)]

    def with_things(self, things: Iterable[SpoilsItem]) -> "Spoils":
        """These spoils with their items replaced."""
        return self.model_copy(update={"things": list(things)})

    def without(self, keys: Collection[str]) -> "Spoils":
        """These spoils with the items of these keys removed, and listed in `gone`."""
        going = [thing.key for thing in self.things if thing.key in keys]
        things = [thing for thing in self.things if thing.key not in keys]
        return Spoils.model_construct(gone=[*self.gone, *going][-MOST_SPOILS:], things=things)

    def merged_with(self, other: "Spoils") -> "Spoils":
        """The items and claims of both copies. For an item in both, this copy's status is kept."""
        theirs, things = {thing.key: thing for thing in other.things}, []
        for thing in self.things:
            known = {claim.id for claim in thing.claims}
            later = theirs.pop(thing.key, thing).claims
            claims = [*thing.claims, *(each for each in later if each.id not in known)]
            things.append(thing.but(claims=claims))
        gone = dict.fromkeys([*(key for key in other.gone if key not in self.gone), *self.gone])
        # An item of ours with no id stays: it may have been written again since it was removed.
        things = [thing for thing in things if not thing.id or thing.id not in gone]
        things += [thing for thing in theirs.values() if thing.key not in gone]
        return Spoils.model_construct(gone=list(gone)[-MOST_SPOILS:], things=things)


def read_spoils(folder: Path) -> TableFile[Spoils]:
    """A campaign's spoils, which start empty."""
    return read_table_file(folder, "spoils.toml", Spoils)
