"""Which item is which, and a character's equipment with its rounds and other state.

An item's id is its key in the catalogue. One with statistics of its own has an id of its own, and
one with no statistics is known by its name. Only items with the same id stack.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from rollsheet.core.errors import BadInput
from rollsheet.core.extras import OWN_ITEM, with_gear_stats
from rollsheet.core.names import fold, unknown
from rollsheet.core.pack import Gear, Pack
from rollsheet.core.sheet import EQUIPMENT, NATURAL_WEAPONS, Item, Sheet
from rollsheet.core.state import Lot, Lots, PlayState, resize_lots, split_lots, trim_lots
from rollsheet.core.words import listed

NATURAL = "natural."
"""The start of the id of a weapon or armour that is part of the body."""


def item_id(item: Item, pack: Pack) -> str:
    """What the ledger and the state of play know an item by, wherever it came from."""
    if item.id.startswith(OWN_ITEM):
        return item.id
    if item.gear and (key := pack.key_of(item.gear)):
        return key
    # Its gear may be an older version of the catalogue's, kept through a change of rules.
    if in_catalogue := pack.gear_called(item.id, item.name):
        return pack.key_of(in_catalogue)
    return fold(item.name) or item.name


def is_same_gear(one: Gear | None, other: Gear | None) -> bool:
    """Whether the two have the same name and statistics, even if their catalogues differ."""
    if one is None or other is None:
        return one is other
    return fold(one.name) == fold(other.name) and one.statistics() == other.statistics()


class EquipmentRow(NamedTuple):
    """A row of equipment: one lot of one item.

    `first` is how many of that item are in earlier rows. `label` is its name, with a number if an
    earlier row has that name too.
    """

    item: Item
    id: str
    first: int
    lot: Lot
    label: str

    @property
    def key(self) -> str:
        """What a front end sends to name this row. It still works after rows split or join."""
        return f"{self.id}.{self.first + 1}" if self.first else self.id

    @property
    def shown(self) -> str:
        """`Pistol ×2`, or `Pistol #2`."""
        return self.item._replace(name=self.label).shown

    @property
    def identity(self) -> object:
        """What must be unchanged for this to be the row that a user saw. Its quantity may
        differ."""
        statistics = self.item.gear.statistics() if self.item.gear else {}
        return self.item.name, statistics, self.lot.fired

    @property
    def is_weapon(self) -> bool:
        """Whether it does damage."""
        return bool(self.item.gear and self.item.gear.damage)

    @property
    def has_lost_its_gear(self) -> bool:
        """Whether it is a weapon or armour that has since been removed from the catalogue."""
        statistics = {stat.key for stat in self.item.stats}
        return self.item.gear is None and bool(statistics & {"damage", "protection"})

    @property
    def rounds_left(self) -> int | None:
        """The rounds left in each item of the row, or None if it uses none."""
        gear = self.item.gear
        if gear is None or not gear.shots or self.id.startswith(NATURAL):
            return None
        return max(gear.shots - self.lot.fired, 0)

    @property
    def is_ready(self) -> bool:
        """Whether it is carried, and not out of rounds."""
        return not self.lot.put_down and self.rounds_left != 0

    @property
    def can_reload(self) -> bool:
        """Whether it has room for more rounds, and takes any."""
        gear = self.item.gear
        return bool(self.lot.fired and gear and gear.shots and gear.is_refilled)


class Equipment:
    """All that a character holds, in `rows`.

    Its `natural` weapons are listed separately, since they have no state and cannot be dropped or
    traded.
    """

    def __init__(self, sheet: Sheet, pack: Pack, state: PlayState) -> None:
        self._state = state
        self._items: dict[str, Item] = {}
        for item in sheet.listed(EQUIPMENT):
            if earlier := self._items.get(its_id := item_id(item, pack)):
                item = earlier._replace(quantity=earlier.quantity + item.quantity)
            self._items[its_id] = item
        self._stored = dict(state.items)
        for its_id, item in self._items.items():
            # A file that is older, or written by hand, may call an item what its sheet does.
            for name in (item.key, item.name):
                if name in self._stored and name not in self._items:
                    self._stored.setdefault(its_id, self._stored.pop(name))
        self.rows = list(self._rows())
        self.natural = [
            EquipmentRow(item, item.id, 0, Lot(1), item.name)
            for item in sheet.listed(NATURAL_WEAPONS)
            if item.gear and item.id.startswith(NATURAL)
        ]

    @property
    def weapons(self) -> list[EquipmentRow]:
        """The rows that do damage, and then the natural weapons."""
        return [*(row for row in self.rows if row.is_weapon), *self.natural]

    def natural_named(self, typed: str) -> EquipmentRow | None:
        """The natural weapon with this key, or with this name if nothing that is held has it."""
        for row in self.natural:
            if typed == row.key or (fold(typed) == fold(row.label) and not self.named(typed)):
                return row
        return None

    def lots(self, its_id: str) -> Lots:
        """The lots of the item with this id.

        They count rounds fired and not rounds left, so editing a weapon's rounds does not reload
        it.
        """
        if (item := self._items.get(its_id)) is None:
            return ()
        return resize_lots(self._stored.get(its_id, ()), item.quantity)

    def with_lots(self, changed: dict[str, Sequence[Lot]]) -> PlayState:
        """The state of play, with other lots for these items."""
        items = self._stored | {its_id: trim_lots(lots) for its_id, lots in changed.items()}
        return replace(self._state, items={its_id: lots for its_id, lots in items.items() if lots})

    def with_lot(self, row: EquipmentRow, lot: Lot) -> PlayState:
        """The state of play, with the first `lot.quantity` items of a row changed to this lot."""
        before, rest = split_lots(self.lots(row.id), row.first)
        _, after = split_lots(rest, lot.quantity)
        return self.with_lots({row.id: (*before, lot, *after)})

    def reloaded(self, row: EquipmentRow) -> PlayState:
        """The state of play, with every item in this row reloaded."""
        return self.with_lot(row, row.lot._replace(fired=0))

    def named(self, typed: str) -> list[EquipmentRow]:
        """The row with this key or label; or else every row with this name."""
        for row in self.rows:
            if found := re.fullmatch(rf"{re.escape(row.id)}(?:\.([0-9]{{1,9}}))?", typed):
                skipped = int(found[1] or 1) - 1 - row.first
                if 0 <= skipped < row.lot.quantity:
                    return [_without_first(row, skipped)]
        if namesakes := [row for row in self.rows if fold(row.item.name) == fold(typed)]:
            return namesakes
        name, _, number = typed.rpartition("#")
        namesakes = [row for row in self.rows if fold(row.item.name) == fold(name)]
        numbered = [row for n, row in enumerate(namesakes, 1) if str(n) == number.strip()]
        return numbered or [row for row in self.rows if fold(row.id) == fold(typed)]

    def find(
        self, typed: str, suits: Callable[[EquipmentRow], object] = lambda _: True
    ) -> EquipmentRow:
        """The row that is named so, or `BadInput`. Of several, it is the first that suits."""
        if not (rows := self.named(typed)):
            if natural := self.natural_named(typed):
                raise BadInput("is part of the body, and not equipment", natural.label)
            raise BadInput(unknown(typed, [row.label for row in self.rows], "equipment"))
        return next(filter(suits, rows), rows[0])

    def find_exactly(self, typed: str) -> EquipmentRow:
        """Like `find`, but it refuses a name that different items share."""
        rows = self.named(typed)
        if len({row.id for row in rows}) > 1:
            which = [_described(row, n) for n, row in enumerate(rows, 1)]
            raise BadInput(f"could be {listed(which, 'or')}; say which", rows[0].item.name)
        return self.find(typed)

    def _rows(self) -> Iterable[EquipmentRow]:
        names = Counter[str]()
        for its_id, item in self._items.items():
            # The statistics shown come from the gear, since that is what a roll uses.
            item, first = with_gear_stats(item, item.gear), 0
            for lot in self.lots(its_id):
                names[fold(item.name)] += 1
                number = names[fold(item.name)]
                label = item.name if number == 1 else f"{item.name} #{number}"
                yield EquipmentRow(item._replace(quantity=lot.quantity), its_id, first, lot, label)
                first += lot.quantity


def _without_first(row: EquipmentRow, skipped: int) -> EquipmentRow:
    """The row without its first few."""
    left = row.lot.quantity - skipped
    return row._replace(
        item=row.item._replace(quantity=left),
        first=row.first + skipped,
        lot=row.lot._replace(quantity=left),
    )


def _described(row: EquipmentRow, number: int) -> str:
    statistics = ", ".join(f"{stat.name} {stat.shown}" for stat in row.item.stats)
    return f'"{row.item.name} #{number}" ({statistics or "no statistics"})'
