"""The kinds of ledger entry that every game has, and their effects where no game's rules apply."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import ValidationError

from rollsheet.core.character import Entry
from rollsheet.core.errors import Refusal
from rollsheet.core.pack import Gear, Pack
from rollsheet.core.sheet import Item, Sheet, Stat, show
from rollsheet.core.words import counted

ADJUST, MONEY, GEAR = "adjust", "money", "gear"
"""The kinds of entry by which a referee changes a trait, money or gear, in any game."""
KEEP = "keep"
"""The kind of entry that holds one piece of a sheet as it was before a change of rules."""
CORRECT = "correct"
"""The kind of entry that gives an earlier one another amount."""
CANCEL = "cancel"
"""The kind of entry that strikes out an earlier one."""
CORRECTIONS = (CORRECT, CANCEL)
TRADE = "trade"
"""The kind of entry for gear or money that changes hands in play. It needs no reason."""
EDIT = "edit"
"""The kind of entry that gives some of an item another name or other statistics."""
NIGHT = "night"
"""The kind of entry that ends a night. A game may make it a grant, with an award."""
LIFE = AGE, RANK, CONTACT, NOTE, RETIRE, DEATH = "age", "rank", "contact", "note", "retire", "death"
"""The kinds of entry for the ordinary changes of a life."""
IN_OWN_WORDS = (GEAR, TRADE, EDIT, RANK, CONTACT)
"""The kinds of entry whose `trait` is the user's own text."""

PURSE, SPOILS, SOMEONE = "the party purse", "the spoils", "someone"
"""The `other` side of a trade that is not with a character. `SOMEONE` hides a character's name."""

CONTACTS = "Contacts"


def adjust(sheet: Sheet, entry: Entry, source: str) -> str:
    """Changes one number on the sheet, in a game with no rules for that. Returns it in words."""
    for stat in (*sheet.attributes, *sheet.skills):
        if entry.trait == stat.id:
            changed = stat.plus(entry.amount, source)
            sheet.attributes = _swapped(sheet.attributes, stat, changed)
            sheet.skills = _swapped(sheet.skills, stat, changed)
            return f"{stat.name} {stat.shown} to {changed.shown}"
    raise Refusal(f"the sheet has no {entry.trait!r}")


def purse(sheet: Sheet, key: str) -> Stat:
    """The fact that holds the character's money. If the sheet has none, it is zero."""
    return next((fact for fact in sheet.facts if fact.key == key), Stat(key, 0, label="Money"))


class Move(NamedTuple):
    """A quantity of an item that is gained, or lost if negative. `item` is its id, if known."""

    item: str
    name: str
    quantity: int


def moves(entry: Entry) -> list[Move]:
    """What an entry gives and takes. An edit takes the item as it was, and gives it as it is."""
    if entry.kind not in (GEAR, TRADE, EDIT) or not entry.trait:
        return []
    move = Move(entry.item, entry.trait, entry.amount)
    if entry.kind == EDIT:
        return [Move(entry.replaces, entry.was, -entry.amount), move]
    return [move]


def own_gear(entry: Entry, pack: Pack) -> Gear | None:
    """The gear that an entry's own statistics describe, if it has any."""
    if not entry.figures:
        return None
    try:
        return pack.own_gear.model_validate({**entry.figures, "name": entry.trait})
    except ValidationError as error:
        raise Refusal(f"its {error.errors()[0]['loc'][0]} cannot be read") from None


def with_a_stranger(trade: Entry) -> Entry:
    """The trade without the other party's name, or its reason, which might give that away."""
    return trade._replace(other=SOMEONE, reason="")


def in_words(entry: Entry, money_unit: str) -> str:
    """Describes an entry of money, gear, a trade or a change of life."""
    is_only_money = entry.kind == TRADE and not entry.amount
    gained = (entry.money if is_only_money else entry.amount) > 0
    money = show(abs(entry.amount if entry.kind == MONEY else entry.money), money_unit)
    things = Item(entry.trait, quantity=abs(entry.amount)).shown if entry.trait else money
    if entry.kind == EDIT:
        return f"Edited {things}" if entry.was == entry.trait else f"{entry.was} is now {things}"
    if entry.other == SPOILS:
        return f"Took {things} from {SPOILS}" if gained else f"Gave up {things} to {SPOILS}"
    if entry.other and gained:
        return f"Was given {things} by {entry.other}"
    if entry.other:
        return f"Gave {things} to {entry.other}"
    if entry.kind == TRADE and entry.trait and entry.money:
        return f"Bought {things} for {money}" if gained else f"Sold {things} for {money}"
    if entry.kind in (MONEY, GEAR, TRADE):
        if entry.trait:
            return f"Gained {things}" if gained else f"Lost {things}"
        return f"Received {money}" if gained else f"Paid {money}"
    return {
        AGE: f"Aged {counted(entry.amount, 'year')}",
        RANK: f"Became {entry.trait}",
        CONTACT: f"Met {entry.trait}",
        NIGHT: "End of a game night",
        NOTE: "Journal",
        RETIRE: "Retired",
        DEATH: "Died",
    }[entry.kind]


def set_fact(sheet: Sheet, fact: Stat) -> None:
    """Puts a fact on the sheet, in place of any with its key."""
    held = next((each for each in sheet.facts if each.key == fact.key), None)
    sheet.facts = _swapped(sheet.facts, held, fact) if held else [*sheet.facts, fact]


def _swapped(stats: Sequence[Stat], old: Stat, new: Stat) -> list[Stat]:
    return [new if stat is old else stat for stat in stats]
