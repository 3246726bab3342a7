"""A sheet's money, gear and contacts while a ledger changes them, each entry in constant time."""

from collections.abc import Iterable
from itertools import count, islice

from rollsheet.core import entries
from rollsheet.core.character import Entry
from rollsheet.core.errors import Refusal
from rollsheet.core.extras import list_entry, with_figures
from rollsheet.core.names import fold, unknown
from rollsheet.core.pack import Pack
from rollsheet.core.sheet import EQUIPMENT, Item, Listing, Part, Sheet, show, total

_MOST_SUGGESTED = 50


class _Shelf:
    """A listing's items in order, found by name. Two may have one name."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.items: dict[int, Item] = {}
        self._places: dict[str, list[int]] = {}
        self._numbers = count()
        for item in items:
            self.add(item)

    def add(self, item: Item) -> None:
        self.items[place := next(self._numbers)] = item
        self._places.setdefault(fold(item.name), []).append(place)

    def find(self, name: str) -> Item | None:
        places = self._places.get(fold(name))
        return self.items[places[0]] if places else None

    def put(self, item: Item) -> None:
        """In place of the first of its name. With none left of it, it goes."""
        places = self._places.get(fold(item.name))
        if places and item.quantity:
            self.items[places[0]] = item
        elif places:
            del self.items[places.pop(0)]
        elif item.quantity:
            self.add(item)


class Belongings:
    """Nothing shows on the sheet until `write`. `key` is that of the fact that holds its money."""

    def __init__(self, sheet: Sheet, key: str, pack: Pack) -> None:
        self._sheet, self._key, self._pack = sheet, key, pack
        purse = entries.purse(sheet, key)
        self._held, self.unit = purse.rating, purse.unit
        self._payments: list[Part] = []
        self._shelves: dict[str, _Shelf] = {}

    def require_money(self, amount: int) -> None:
        """Refuses a payment of more than there is."""
        if amount < 0 and self._held + amount < 0:
            held = show(self._held, self.unit)
            raise Refusal(f"cannot pay {show(-amount, self.unit)} out of {held}")

    def pay(self, amount: int, source: str) -> None:
        """Adds to the character's money, or with a minus takes from it."""
        self._held += amount
        self._payments.append((source, amount))

    def hand_over(self, entry: Entry) -> None:
        """Adds gear, or an entry of one of the pack's lists; or with a minus takes some away."""
        gear = entries.own_gear(entry) or self._pack.gear_called(entry.trait)
        new = with_figures(Item(entry.trait, gear.blurb if gear else "", quantity=0), gear)
        title, new = (None if gear else list_entry(self._pack, entry.trait)) or (EQUIPMENT, new)
        shelf = self._shelf(title)
        if (held := shelf.find(new.name)) is None and entry.amount < 0:
            names = [item.name for item in islice(shelf.items.values(), _MOST_SUGGESTED)]
            raise Refusal(unknown(entry.trait, names, title.lower()))
        item = held or new
        if (left := item.quantity + entry.amount) < 0:
            raise Refusal(f"cannot lose {-entry.amount} of {item.shown}")
        shelf.put((with_figures(item, gear) if entry.figures else item)._replace(quantity=left))

    def meet(self, entry: Entry) -> None:
        """Adds a contact."""
        self._shelf(entries.CONTACTS).add(Item(entry.trait, entry.reason, id=entry.id))

    def write(self) -> None:
        """Puts it all on the sheet."""
        sheet = self._sheet
        if self._payments:
            sheet.budgets = [budget for budget in sheet.budgets if budget.id != self._key]
            purse = entries.purse(sheet, self._key)
            working = (*purse.working, *self._payments)
            entries.set_fact(sheet, purse.plus(total(self._payments), "")._replace(working=working))
        if self._shelves:
            changed = {title: list(each.items.values()) for title, each in self._shelves.items()}
            listings = dict(sheet.listings) | changed
            sheet.listings = [Listing(*listing) for listing in listings.items() if listing[1]]

    def _shelf(self, title: str) -> _Shelf:
        if title not in self._shelves:
            self._shelves[title] = _Shelf(self._sheet.listed(title))
        return self._shelves[title]
