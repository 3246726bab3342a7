"""The state of play: wounds, conditions, counters and rounds. It changes no value on a sheet."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

Wounds = Mapping[str, int | str]
"""The numbers or words by which a game records wounds, under keys of its choosing."""


def mark_in(wounds: Wounds, key: str, default: int = 0) -> int:
    """One of the numbers that record wounds. If a file has something else there, the default."""
    value = wounds.get(key)
    return value if isinstance(value, int) and value >= 0 else default


def with_marks(wounds: Wounds, numbers: Mapping[str, int]) -> Wounds:
    """The wounds with these numbers changed. A zero is not stored."""
    changed = dict(wounds)
    for key, number in numbers.items():
        if number:
            changed[key] = number
        elif key in changed:
            del changed[key]
    return changed


class Lot(NamedTuple):
    """Some of one item that are in the same state: two full pistols, or one that is empty."""

    quantity: int
    fired: int = 0
    put_down: bool = False

    @property
    def is_untouched(self) -> bool:
        """Whether it is carried, with all its rounds."""
        return not self.fired and not self.put_down

    def is_like(self, other: "Lot") -> bool:
        """Whether the two are in the same state."""
        return self.fired == other.fired and self.put_down == other.put_down


Lots = tuple[Lot, ...]


@dataclass(frozen=True, slots=True)
class PlayState:
    """A character's state of play. Whatever is as usual is left out."""

    wounds: Wounds = field(default_factory=dict)
    conditions: tuple[str, ...] = ()
    """The conditions that were given by hand. Others follow from wounds and load."""
    counters: Mapping[str, int] = field(default_factory=dict)
    used: tuple[str, ...] = ()
    """The ids of the skills that were used tonight."""
    spent: Mapping[str, int] = field(default_factory=dict)
    """How many are used up of each spendable thing, such as a Pulling String, by its key."""
    items: Mapping[str, Lots] = field(default_factory=dict)
    """The lots of each item, by its id. Any items beyond the last lot are untouched."""

    def __bool__(self) -> bool:
        return self != UNTOUCHED

    def parts(self) -> dict[tuple[str, str], object]:
        """Each thing that can change by itself, keyed as in `("counters", "Luck")`."""
        found: dict[tuple[str, str], object] = {}
        for each in fields(self):
            held = getattr(self, each.name)
            for name in held:
                found[each.name, name] = held[name] if isinstance(held, Mapping) else True
        return found

    @classmethod
    def from_parts(cls, parts: Mapping[tuple[str, str], object]) -> "PlayState":
        """The state that has these `parts`."""
        made: dict[str, Any] = {}
        for each in fields(cls):
            own = {name: value for (kind, name), value in parts.items() if kind == each.name}
            made[each.name] = own if isinstance(getattr(UNTOUCHED, each.name), dict) else tuple(own)
        return cls(**made)


UNTOUCHED = PlayState()


def with_name(names: tuple[str, ...], name: str, present: bool) -> tuple[str, ...]:
    """The conditions or skills, with this one added if `present` and otherwise removed."""
    if not present:
        return tuple(each for each in names if each != name)
    return names if name in names else (*names, name)


def quantity_in(lots: Iterable[Lot]) -> int:
    """How many there are in all."""
    return sum(lot.quantity for lot in lots)


def join_lots(lots: Iterable[Lot]) -> Lots:
    """The lots in order, with neighbours in the same state joined and empty lots left out."""
    found: list[Lot] = []
    for lot in lots:
        if found and found[-1].is_like(lot):
            found[-1] = lot._replace(quantity=found[-1].quantity + lot.quantity)
        elif lot.quantity:
            found.append(lot)
    return tuple(found)


def split_lots(lots: Sequence[Lot], quantity: int) -> tuple[Lots, Lots]:
    """Splits the lots in two, after this many items."""
    first, rest = [], []
    for lot in lots:
        taken = min(lot.quantity, quantity)
        quantity -= taken
        first.append(lot._replace(quantity=taken))
        rest.append(lot._replace(quantity=lot.quantity - taken))
    return join_lots(first), join_lots(rest)


def resize_lots(lots: Sequence[Lot], quantity: int) -> Lots:
    """Lots for exactly this many items: cut short, or made up with untouched ones."""
    return split_lots([*lots, Lot(quantity)], quantity)[0]


def trim_lots(lots: Sequence[Lot]) -> Lots:
    """Lots as they are stored, without the untouched ones at the end."""
    lots = join_lots(lots)
    return lots[:-1] if lots and lots[-1].is_untouched else lots


def remove_lots(lots: Sequence[Lot], leaving: Sequence[Lot]) -> Lots:
    """The lots that stay when some leave. If none matches one that leaves, the last goes
    instead."""
    staying = list(lots)
    for lot in leaving:
        wanted = lot.quantity
        for place, each in enumerate(staying):
            if each.is_like(lot):
                taken = min(each.quantity, wanted)
                staying[place] = each._replace(quantity=each.quantity - taken)
                wanted -= taken
    return split_lots(staying, max(quantity_in(lots) - quantity_in(leaving), 0))[0]
