"""A referee's changes that need no game's rules, made straight on the sheet."""

from collections.abc import Sequence

from rollsheet.core.character import Entry
from rollsheet.core.errors import Refusal
from rollsheet.core.names import fold, unknown
from rollsheet.core.sheet import EQUIPMENT, Item, Listing, Sheet, Stat, show

ADJUST = "adjust"
MONEY = "money"
GEAR = "gear"
KEEP = "keep"
"""The kind of entry that holds one facet of a sheet as it was before a change of rules."""


def amend(sheet: Sheet, entry: Entry, money_key: str, source: str) -> str:
    """Makes the entry's change and returns it in words; or raises `Refusal`."""
    if entry.kind == MONEY:
        return _pay(sheet, money_key, entry.amount, source)
    if entry.kind == GEAR:
        _hand_over(sheet, entry.trait, entry.amount)
        return describe_gear(entry)
    if entry.kind == KEEP:
        from rollsheet.core.facets import hold

        return hold(sheet, entry)
    for stat in (*sheet.attributes, *sheet.skills):
        if entry.trait == (stat.trait or stat.key):
            changed = stat.plus(entry.amount, source)
            sheet.attributes = _swapped(sheet.attributes, stat, changed)
            sheet.skills = _swapped(sheet.skills, stat, changed)
            return f"{stat.name} {stat.shown} to {changed.shown}"
    raise Refusal(f"the sheet has no {entry.trait!r}")


def describe_gear(entry: Entry) -> str:
    """A gift or loss of gear in words."""
    item = Item(entry.trait, quantity=abs(entry.amount))
    return f"{'Lost' if entry.amount < 0 else 'Gained'} {item.shown}"


def _pay(sheet: Sheet, key: str, amount: int, source: str) -> str:
    held = next((fact for fact in sheet.facts if fact.key == key), None)
    purse = held or Stat(key, 0, label="Money")
    after = purse.plus(amount, source)
    if amount < 0 and isinstance(after.value, int) and after.value < 0:
        raise Refusal(f"cannot pay {show(-amount, purse.unit)} out of {purse.shown}")
    sheet.budgets = [budget for budget in sheet.budgets if budget.id != key]
    sheet.facts = _swapped(sheet.facts, purse, after) if held else [*sheet.facts, after]
    return f"{'Paid' if amount < 0 else 'Received'} {show(abs(amount), purse.unit)}"


def _hand_over(sheet: Sheet, name: str, quantity: int) -> None:
    listings = {listing.title: listing for listing in sheet.listings}
    items = list(listings[EQUIPMENT].items) if EQUIPMENT in listings else []
    place = next((i for i, item in enumerate(items) if fold(item.name) == fold(name)), len(items))
    if place == len(items):
        if quantity < 0:
            raise Refusal(unknown(name, [item.name for item in items], "equipment"))
        items.append(Item(name, quantity=0))
    item = items[place]
    left = item.quantity + quantity
    if left < 0:
        raise Refusal(f"cannot lose {-quantity} of {item.shown}")
    items[place : place + 1] = [item._replace(quantity=left)] if left else []
    listings[EQUIPMENT] = Listing(EQUIPMENT, items)
    sheet.listings = [listing for listing in listings.values() if listing.items]


def _swapped(stats: Sequence[Stat], old: Stat, new: Stat) -> list[Stat]:
    return [new if stat is old else stat for stat in stats]
