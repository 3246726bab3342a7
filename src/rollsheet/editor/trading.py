"""The commands for gear and money: gaining, parting with, editing and handing over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rollsheet.campaign.opening import Opened
from rollsheet.core.character import Entry
from rollsheet.core.entries import EDIT, GEAR, TRADE
from rollsheet.core.errors import BadInput, Conflict, Refusal
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.extras import OWN_ITEM, list_entry
from rollsheet.core.items import EquipmentRow, is_same_gear
from rollsheet.core.pack import Gear
from rollsheet.core.state import quantity_in, split_lots, trim_lots
from rollsheet.editor.advancing import LedgerCommand
from rollsheet.editor.command import mark
from rollsheet.editor.for_players import side_of_a_trade
from rollsheet.editor.gear import gaining, read_name, read_priced_gear
from rollsheet.editor.typed_input import read_money, read_number


@dataclass(frozen=True)
class Gain(LedgerCommand):
    """Gear that is bought or found, and what was paid for it.

    With no `price`, a catalogue item costs its listed price, and other gear is free. `figures` has
    its statistics, by a pack's keys. Any that are left out come from the catalogue's item of that
    name, if there is one.
    """

    name: str
    count: str = ""
    price: str = ""
    figures: Mapping[str, str] = field(default_factory=dict)

    def entry(self, now: Evaluation) -> Entry:
        name, count = read_name(self.name), _read_count(self.count)
        listed = now.rules.pack.gear_called(name)
        gear: Gear | None
        price = 0
        if typed := {key: text for key, text in self.figures.items() if text.strip()}:
            gear = read_priced_gear(now, name, listed, typed)
        elif listed:
            gear = listed
            price = count * listed.price if listed.price else 0
        else:
            gear = _gear_held(now, name)
        if self.price.strip():
            price = _read_price(now, self.price)
        return gaining(now, Entry(TRADE, trait=name, amount=count, money=-price), gear, self.id)


@dataclass(frozen=True)
class PartWith(LedgerCommand):
    """Gear that is sold, used up or lost, by its row's key or its name, and what it fetched."""

    item: str
    count: str = ""
    price: str = ""

    def target(self, opened: Opened) -> object:
        return _item_state(opened, self.item)

    def entry(self, now: Evaluation) -> Entry:
        money = _read_price(now, self.price) if self.price.strip() else 0
        return _losing_by_name(now, Entry(TRADE, money=money), self.item, _read_count(self.count))


@dataclass(frozen=True)
class Give(LedgerCommand):
    """A referee's gift of gear, or with a minus its loss."""

    name: str
    amount: str = ""

    def entry(self, now: Evaluation) -> Entry:
        name, count = read_name(self.name), read_number(self.amount or "1", "amount")
        if count < 0:
            return _losing_by_name(now, Entry(GEAR), name, -count)
        gear = now.rules.pack.gear_called(name) or _gear_held(now, name)
        return gaining(now, Entry(GEAR, trait=name, amount=count), gear, self.id)


@dataclass(frozen=True)
class EditItem(LedgerCommand):
    """Gives a row of equipment, or `count` of its items, another name or other statistics.

    A statistic that `figures` leaves out stays as it is. One with an empty text is removed.
    """

    item: str
    name: str = ""
    figures: Mapping[str, str] = field(default_factory=dict)
    count: str = ""

    def target(self, opened: Opened) -> object:
        return _item_state(opened, self.item)

    def entry(self, now: Evaluation) -> Entry:
        equipment = now.play().equipment
        row = equipment.find_exactly(self.item)
        name = read_name(self.name or row.item.name)
        gear = read_priced_gear(now, name, row.item.gear, self.figures)
        before = row.item.gear or now.rules.pack.own_gear(name=row.item.name)
        if name == row.item.name and is_same_gear(gear, before):
            raise Refusal("has that name and those statistics already", row.label)
        count = _read_count(self.count) if self.count.strip() else row.lot.quantity
        lost = _losing_from_row(now, Entry(EDIT), row, count)
        edit = Entry(
            EDIT, trait=name, amount=count, lots=lost.lots, replaces=row.id, was=row.item.name
        )
        # Editing the whole stack of a character's own item makes no new item.
        keeps_its_id = row.id.startswith(OWN_ITEM) and count == quantity_in(equipment.lots(row.id))
        return gaining(now, edit, gear, row.id.removeprefix(OWN_ITEM) if keeps_its_id else self.id)


@dataclass(frozen=True)
class Cash(LedgerCommand):
    """Money found, or with a minus spent."""

    amount: str

    def entry(self, now: Evaluation) -> Entry:
        if not (money := read_money(now, self.amount)):
            raise BadInput("a sum of 0 changes nothing")
        return Entry(TRADE, money=money)


@dataclass(frozen=True)
class Transfer(LedgerCommand):
    """Adds the entry for one `side` of a hand-over. `handing_over` makes both sides.

    It cannot be undone, since the other side is in another file.
    """

    side: Entry

    can_be_undone = False

    def entry(self, now: Evaluation) -> Entry:
        return self.side


def handing_over(
    giver: Opened,
    taker: Opened,
    what: str,
    count: str,
    entry_id: str,
    reason: str = "",
    seen: str = "",
) -> Sequence[tuple[Opened, Transfer]]:
    """The giver's and the taker's commands for handing something over.

    `what` names a row of equipment, and `count` how many. With no `what`, `count` is a sum of
    money. `seen` is the `mark` of the row as the user saw it.
    """
    if giver.path == taker.path:
        raise Refusal("choose someone else to give it to")
    if what:
        row = giver.now.play().equipment.find_exactly(what)
        if seen and seen != mark(row.identity):
            raise Conflict("has changed since you saw it, so it was not handed over", row.label)
        given = _losing_from_row(giver.now, Entry(TRADE), row, _read_count(count))
        # It keeps its rounds. The taker carries it, even if the giver had put it down.
        lots = trim_lots([lot._replace(put_down=False) for lot in given.lots])
        taken = given._replace(amount=-given.amount, item="", lots=lots)
        taken = gaining(taker.now, taken, row.item.gear, entry_id)
    elif giver.character.game != taker.character.game:
        raise Refusal("their games have different money")
    else:
        if (money := read_money(giver.now, count)) <= 0:
            raise BadInput("give more than nothing")
        given, taken = Entry(TRADE, money=-money), Entry(TRADE, money=money)
    given = side_of_a_trade(given._replace(reason=reason), taker, reader=giver)
    taken = side_of_a_trade(taken._replace(reason=reason), giver, reader=taker)
    return (
        (giver, Transfer(given, id=entry_id, reason=given.reason)),
        (taker, Transfer(taken, id=entry_id, reason=taken.reason)),
    )


def _item_state(opened: Opened, item: str) -> object:
    return opened.play().equipment.find_exactly(item).identity


def _losing_by_name(now: Evaluation, entry: Entry, typed: str, count: int) -> Entry:
    """The entry, made to lose `count` of the equipment or list entry with the typed name."""
    equipment = now.play().equipment
    if not equipment.named(typed) and list_entry(now.rules.pack, typed):
        return entry._replace(trait=typed, amount=-count)
    return _losing_from_row(now, entry, equipment.find_exactly(typed), count)


def _losing_from_row(now: Evaluation, entry: Entry, row: EquipmentRow, count: int) -> Entry:
    """The entry, made to lose `count` of a row's item, with their state.

    They come from the start of the row. If it has too few, the item's other rows make up the
    number.
    """
    lots = now.play().equipment.lots(row.id)
    held = quantity_in(lots)
    if count > held:
        raise Refusal(f"cannot lose {count:,} of {row.item.name}, with {held:,} held")
    _, onward = split_lots(lots, min(row.first, held - count))
    leaving, _ = split_lots(onward, count)
    return entry._replace(trait=row.item.name, item=row.id, amount=-count, lots=trim_lots(leaving))


def _gear_held(now: Evaluation, name: str) -> Gear | None:
    """The statistics of any item that the character already holds under this name."""
    rows = now.play().equipment.named(name)
    return rows[0].item.gear if rows else None


def _read_count(typed: str) -> int:
    if (count := read_number(typed or "1", "how many")) < 1:
        raise BadInput(f"expected 1 or more, not {count:,}", "how many")
    return count


def _read_price(now: Evaluation, typed: str) -> int:
    if (price := read_money(now, typed)) < 0:
        raise BadInput("cannot be below zero", "price")
    return price
