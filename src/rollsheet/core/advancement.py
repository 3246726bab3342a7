"""What a game with advancement tells the ledger."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from rollsheet.core.character import Entry
from rollsheet.core.dice import Dice
from rollsheet.core.questions import Advice

Draft = TypeVar("Draft")

BUY = "buy"
"""The kind of entry that takes up an offer."""
AWARD = "award"
"""The grant of plain experience, in a game that has it."""
NIGHT = "night"
"""The grant that ends a game night, in a game that has it."""


class Offer(NamedTuple):
    """The next step of one trait. `barred` says why it cannot be bought now.

    `name` is the trait's path. `rolls` are the dice to throw once it is paid for, each with its
    purpose. `held` is false for a trait that would be new.
    """

    trait: str
    name: str
    now: str
    then: str
    price: int
    barred: str = ""
    note: str = ""
    held: bool = True
    rolls: Sequence[tuple[str, Dice]] = ()


class Charged(NamedTuple):
    """A purchase in words, where what was paid in the end is not its price."""

    text: str
    paid: int


@dataclass(frozen=True)
class Grant(Generic[Draft]):
    """A kind of entry that gives rather than buys: experience, a lull, months of study.

    `amount` and `quality` name what those numbers count, and `target` what the entry's trait is,
    if it has them. `targets` lists those traits: id to name.
    """

    name: str
    blurb: str
    amount: str = ""
    quality: str = ""
    target: str = ""
    targets: Callable[[Draft], Mapping[str, str]] | None = None


@dataclass(frozen=True, kw_only=True)
class Advancement(Generic[Draft]):
    """A game's rules for growth in play."""

    grants: Mapping[str, Grant[Draft]]
    """By entry kind."""
    offers: Callable[[Draft], Sequence[Offer]]
    """A step for every trait that the pack or the character has, the barred ones too."""
    offer: Callable[[Draft, str], Offer]
    """The step for one trait id, or for a new path as typed; or `Refusal`."""
    apply: Callable[[Draft, Entry], str | Charged]
    """Carries out a grant or a purchase, in constant time, and returns it in words; or raises
    `Refusal` and changes nothing. It charges `entry.price`, whatever the price would be now, and
    reads options in play from `entry.options`."""
    advise: Callable[[Draft, Offer], Advice | None] | None = None
    """The odds of an offer, before the points are spent."""
