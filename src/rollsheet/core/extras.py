"""What a pack can add to any game: derived values, lists with prices, and gear with statistics."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from pydantic import ValidationError

from rollsheet.core import limits
from rollsheet.core.ask import Ask
from rollsheet.core.names import fold, slug
from rollsheet.core.pack import Derived, Gear, Pack, PricedList
from rollsheet.core.questions import PriceList, Row
from rollsheet.core.sheet import (
    EQUIPMENT,
    NATURAL_WEAPONS,
    PIPS,
    SPECIAL_ABILITIES,
    Item,
    Listing,
    Part,
    Sheet,
    Stat,
    show,
    total,
)

LIST_KEYS = "list.*"
OWN_ITEM = "own."
"""The start of the id of an item whose statistics are its own, and not the catalogue's."""

_ROUNDING: Mapping[str, Callable[[Fraction], int]] = {
    "down": math.floor,
    "up": math.ceil,
    "nearest": lambda exact: math.floor(exact + Fraction(1, 2)),
}


def derive(key: str, derived: Derived, value_of: Callable[[str], tuple[str, int] | None]) -> Stat:
    """A derived value with its working.

    It is unknown if anything that it needs is unknown, or if it is past the limit for any number.
    """
    unit = PIPS if derived.unit == "dice" else derived.unit
    exact = Fraction(derived.plus)
    working = [("base", derived.plus)] if derived.plus else []
    for name, times in derived.of.items():
        if (found := value_of(name)) is None:
            return Stat(key, None, label=derived.name, unit=unit)
        source, amount = found
        term = times * amount
        exact += term
        working.append((source if times == 1 else f"{times} × {source}", int(term)))
    value = _ROUNDING[derived.round](exact)
    if abs(value) > limits.NUMBER:
        return Stat(key, None, label=derived.name, unit=unit)
    if value != total(working):
        working.append((f"fractions, rounded {derived.round}", value - total(working)))
    return Stat(key, value, working, derived.name, unit, note=derived.blurb)


def choose_from_lists(pack: Pack, ask: Ask, paid_with: str = "", unit: str = "") -> list[Part]:
    """Asks for the pack's lists that are paid with this, and gives what each entry taken costs.

    A game calls it for each of its `Pack.currencies`. Lists with points of their own are asked for
    every game, after its own questions.
    """
    spent: list[Part] = []
    for key, its_list in pack.extras.lists.items():
        if its_list.paid_with == paid_with:
            ask.chapter(its_list.name)
            prices = _prices(key, its_list, unit)
            taken = ask.spend(f"list.{key}", its_list.blurb or its_list.name, prices)
            items = [_entry(its_list, name, count) for name, count in taken.items() if count > 0]
            if items:
                ask.listings.append(Listing(its_list.name, items))
            budget = prices.budget(taken)
            if prices.label:
                ask.budgets.append(budget)
            spent += budget.working
    return spent


def with_gear_stats(item: Item, gear: Gear | None) -> Item:
    """The item with its gear's statistics, ahead of any stats that its game worked out."""
    if gear is None:
        return item
    if not item.stats:
        return Item(item.name, item.note, _stats(gear), item.quantity, item.id, gear)
    keys = {stat.key for stat in _stats(gear)}
    own = [stat for stat in item.stats if stat.key not in keys]
    return item._replace(stats=(*_stats(gear), *own), gear=gear)


def with_gear(sheet: Sheet, pack: Pack) -> Sequence[Listing]:
    """The sheet's listings, with the catalogue's statistics on its equipment."""
    return _joined_with_gear(sheet, pack, with_gear_stats)


def make_playable(sheet: Sheet, pack: Pack) -> None:
    """Gives each item its `gear`, which rolls use, on a sheet that was kept through a change of
    rules.

    The gear takes the statistics that the sheet shows, where those are no longer the catalogue's.
    """
    sheet.listings = _joined_with_gear(sheet, pack, _with_stored_gear)


def _with_stored_gear(item: Item, gear: Gear | None) -> Item:
    if gear is None or item.stats[: len(_stats(gear))] == _stats(gear):
        return item._replace(gear=gear)
    try:
        held = Gear.model_validate({"name": gear.name, **_statistics_from_stats(item.stats)})
    except ValidationError:
        # Only an edit by hand can have made them invalid.
        return item._replace(gear=gear)
    fields = {name: getattr(gear, name) for name in type(gear).model_fields}
    fields |= {name: getattr(held, name) for name in held.model_fields_set}
    return item._replace(gear=type(gear).model_construct(**fields))


def _joined_with_gear(
    sheet: Sheet, pack: Pack, join: Callable[[Item, Gear | None], Item]
) -> list[Listing]:
    def with_its_gear(item: Item) -> Item:
        if item.gear or item.id.startswith(OWN_ITEM):
            return join(item, item.gear)
        if item.stats == ():
            return _joined_to_the_catalogue(item, pack, join)
        return join(item, pack.gear_called(item.id, item.name))

    listings = []
    for listing in sheet.listings:
        title, items = listing
        if title == EQUIPMENT:
            listing = Listing(title, [with_its_gear(item) for item in items])
        elif title in (NATURAL_WEAPONS, SPECIAL_ABILITIES):
            listing = Listing(title, [join(item, item.gear) for item in items])
        listings.append(listing)
    return listings


@lru_cache(maxsize=1_024)
def _joined_to_the_catalogue(
    item: Item, pack: Pack, join: Callable[[Item, Gear | None], Item]
) -> Item:
    """Remembered, since many characters have the same plain items."""
    return join(item, pack.gear_called(item.id, item.name))


def list_entry(pack: Pack, name: str) -> tuple[str, Item] | None:
    """The title of the pack's list that has an entry of this name, and that entry."""
    for its_list in pack.extras.lists.values():
        for key, entry in its_list.entries.items():
            if fold(name) in (fold(key), fold(entry.name)):
                return its_list.name, _entry(its_list, key, 0)
    return None


def kilograms(grams: int) -> str:
    """`3.5 kg`."""
    whole, rest = divmod(grams, 1000)
    decimals = f".{rest:03}".rstrip("0") if rest else ""
    return f"{whole:,}{decimals} kg"


def _entry(its_list: PricedList, key: str, quantity: int) -> Item:
    entry = its_list.entries.get(key)
    return (
        Item(entry.name, entry.blurb, (), quantity, key) if entry else Item(key, "", (), quantity)
    )


def _prices(key: str, its_list: PricedList, unit: str) -> PriceList:
    lines = {}
    for name, entry in its_list.entries.items():
        note = entry.blurb
        if its_list.paid_with and entry.price:
            verb = "Costs" if entry.price > 0 else "Gives"
            note = f"{verb} {show(abs(entry.price), unit)}. {note}"
        lines[name] = Row(name, entry.name, high=entry.most, price=entry.price, note=note.strip())
    label = "" if its_list.points is None else its_list.name
    add = "entry" if its_list.open else ""
    return PriceList(
        lines, label, its_list.points or 0, id=f"list-{key}", add=add, own=Row("", "", high=1)
    )


@lru_cache(maxsize=4096)
def _stats(gear: Gear) -> Sequence[Stat]:
    ranges = "/".join(f"{each:,}" for each in gear.ranges)
    statistics: list[tuple[str, str, int | str | None]] = [
        ("damage", "Damage", gear.damage),
        ("ranges", "Range", f"{ranges} m" if ranges else ""),
        ("protection", "Protection", gear.protection),
        ("covers", "Covers", ", ".join(gear.covers)),
        ("rounds", "Rounds", gear.rounds),
        ("weight", "Weight", kilograms(gear.grams) if gear.grams else ""),
        *((f"extra-{slug(label)}", label, value) for label, value in gear.extra.items()),
    ]
    return tuple(
        Stat(key, value, [("listed", value)] if isinstance(value, int) else (), label)
        for key, label, value in statistics
        if value or key.startswith("extra-")
    )


def _statistics_from_stats(stats: Sequence[Stat]) -> dict[str, object]:
    """The reverse of `_stats`. Every file format stores an item's statistics as those stats."""
    held = {stat.key: stat.value for stat in stats}
    ranges = str(held.get("ranges", "")).removesuffix(" m").replace(",", "")
    return {
        "damage": held.get("damage", ""),
        "ranges": ranges.split("/") if ranges else (),
        "protection": held.get("protection", 0),
        "covers": str(held["covers"]).split(", ") if "covers" in held else (),
        "rounds": held.get("rounds", 0),
        "kg": str(held.get("weight", "0")).replace(",", ""),
    }
