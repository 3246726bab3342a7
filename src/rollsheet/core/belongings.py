"""A sheet's money, gear and contacts while a ledger changes them, each entry in constant time."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count, islice

from rollsheet.core import entries
from rollsheet.core.character import Entry
from rollsheet.core.entries import Move
from rollsheet.core.errors import Refusal
from rollsheet.core.extras import OWN_ITEM, list_entry, with_gear_stats
from rollsheet.core.items import is_same_gear, item_id
from rollsheet.core.names import fold, unknown
from rollsheet.core.pack import Gear, Pack
from rollsheet.core.sheet import EQUIPMENT, Item, Listing, Part, Sheet, Stat, show, total

_MOST_SUGGESTED = 50


class _IndexedListing:
    """A listing's items, which can be found by id or by name without a search.

    Each has a numbered place that never changes. Several may have one id, or one name.
    """

    def __init__(self, title: str, items: Iterable[Item], pack: Pack) -> None:
        self.items: dict[int, Item] = {}
        self._title, self._pack = title, pack
        self._by_id: dict[str, list[int]] = {}
        self._by_name: dict[str, list[int]] = {}
        self._places = count()
        for item in items:
            self.add(item)

    def with_id(self, its_id: str) -> list[int]:
        return self._by_id.get(its_id, [])

    def with_name(self, name: str) -> list[int]:
        return self._by_name.get(fold(name), [])

    def add(self, item: Item) -> None:
        self.items[place := next(self._places)] = item
        self._by_id.setdefault(item_id(item, self._pack), []).append(place)
        self._by_name.setdefault(fold(item.name), []).append(place)

    def gain(self, item: Item, places: Sequence[int]) -> None:
        """Adds the item to the stack at the first of these places. With none, it starts a stack."""
        if places:
            held = self.items[places[0]]
            self.items[places[0]] = held._replace(quantity=held.quantity + item.quantity)
        elif item.quantity:
            self.add(item)

    def lose(self, name: str, quantity: int, places: Sequence[int]) -> None:
        """Takes so many from these places in turn; or raises `Refusal` and takes none."""
        if not places:
            if self.with_name(name):
                raise Refusal(f"that {name} is not held")
            names = [item.name for item in islice(self.items.values(), _MOST_SUGGESTED)]
            raise Refusal(unknown(name, names, self._title.lower()))
        if (held := sum(self.items[place].quantity for place in places)) < quantity:
            raise Refusal(f"cannot lose {quantity:,} of {name}, with {held:,} held")
        for place in list(places):
            item = self.items[place]
            taken = min(item.quantity, quantity)
            quantity -= taken
            self.items[place] = item._replace(quantity=item.quantity - taken)
            if taken == item.quantity:
                del self.items[place]
                self.with_id(item_id(item, self._pack)).remove(place)
                self.with_name(item.name).remove(place)


class Belongings:
    """Collects changes to a sheet's money, gear and contacts, until `write` puts them on it.

    `key` is the key of the fact that holds the money. `stats_of` gives the numbers that the game
    works out for a piece of gear, such as its accuracy.
    """

    def __init__(
        self, sheet: Sheet, key: str, pack: Pack, stats_of: Callable[[Gear], Sequence[Stat]]
    ) -> None:
        self._sheet, self._money_key, self._pack, self._stats_of = sheet, key, pack, stats_of
        purse = entries.purse(sheet, key)
        self._money, self.unit = purse.rating, purse.unit
        self._payments: list[Part] = []
        self._listings: dict[str, _IndexedListing] = {}

    def require_money(self, amount: int) -> None:
        """Refuses a payment of more than there is."""
        if amount < 0 and self._money + amount < 0:
            held = show(self._money, self.unit)
            raise Refusal(f"cannot pay {show(-amount, self.unit)} out of {held}")

    def pay(self, amount: int, source: str) -> None:
        """Adds to the character's money. A negative amount takes from it."""
        self._money += amount
        self._payments.append((source, amount))

    def carry_out(self, entry: Entry, moves: Sequence[Move]) -> None:
        """Gives and takes what an entry says; or raises `Refusal` and does neither."""
        own_gear = entries.own_gear(entry, self._pack)
        for move in moves:
            if move.item:
                self._move_item(move, own_gear if move.quantity > 0 else None)
            else:
                self._move_by_name(move, own_gear, entry.id)

    def meet(self, entry: Entry) -> None:
        """Adds a contact."""
        self._listing(entries.CONTACTS).add(Item(entry.trait, entry.reason, id=entry.id))

    def write(self) -> None:
        """Puts it all on the sheet."""
        sheet = self._sheet
        if self._payments:
            sheet.budgets = [budget for budget in sheet.budgets if budget.id != self._money_key]
            purse = entries.purse(sheet, self._money_key)
            working = (*purse.working, *self._payments)
            entries.set_fact(sheet, purse.plus(total(self._payments), "")._replace(working=working))
        if self._listings:
            changed = {title: list(each.items.values()) for title, each in self._listings.items()}
            listings = dict(sheet.listings) | changed
            sheet.listings = [Listing(title, items) for title, items in listings.items() if items]

    def _move_item(self, move: Move, own_gear: Gear | None) -> None:
        listing = self._listing(EQUIPMENT)
        if move.item.startswith(OWN_ITEM):
            item = self._new(move, own_gear, move.item)
        else:
            item = self._from_catalogue(move, self._pack.gear_called(move.item, move.name))
        places = listing.with_id(item_id(item, self._pack))
        if move.quantity < 0:
            listing.lose(move.name, -move.quantity, places)
        else:
            listing.gain(item, places)

    def _move_by_name(self, move: Move, own_gear: Gear | None, entry_id: str) -> None:
        """For an entry with no item id: an older one, one written by hand, or one for a pack's
        list."""
        gear = own_gear or self._pack.gear_called(move.name)
        on_a_list = None if gear else list_entry(self._pack, move.name)
        if on_a_list:
            title, item = on_a_list
            item = item._replace(quantity=move.quantity)
        elif own_gear:
            title, item = EQUIPMENT, self._new(move, own_gear, OWN_ITEM + entry_id)
        else:
            title, item = EQUIPMENT, self._from_catalogue(move, gear)
        listing = self._listing(title)
        namesakes, same = listing.with_name(item.name), listing.with_id(item_id(item, self._pack))
        if move.quantity < 0:
            listing.lose(move.name, -move.quantity, list(dict.fromkeys([*same, *namesakes])))
        elif own_gear:
            listing.gain(
                item, [n for n in namesakes if is_same_gear(listing.items[n].gear, own_gear)]
            )
        else:
            listing.gain(item, same if gear else namesakes)

    def _from_catalogue(self, move: Move, gear: Gear | None) -> Item:
        if gear is None:
            return self._new(move, None, "")
        return self._new(move._replace(name=gear.name), gear, self._pack.key_of(gear))

    def _new(self, move: Move, gear: Gear | None, its_id: str) -> Item:
        if gear is None:
            return Item(move.name, quantity=move.quantity, id=its_id)
        item = Item(move.name, gear.blurb, self._stats_of(gear), move.quantity, its_id)
        return with_gear_stats(item, gear)

    def _listing(self, title: str) -> _IndexedListing:
        if title not in self._listings:
            self._listings[title] = _IndexedListing(title, self._sheet.listed(title), self._pack)
        return self._listings[title]
