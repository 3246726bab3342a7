"""What changes at the table without being growth. It locks nothing, and alters no figure."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

Wounds = Mapping[str, int | str]
"""A game's own marks for wounds, under names of its choosing."""


def mark_in(wounds: Wounds, key: str, default: int = 0) -> int:
    """One of the marks for wounds. If it was edited into no number, it is the default."""
    value = wounds.get(key)
    return value if isinstance(value, int) and value >= 0 else default


def with_marks(wounds: Wounds, numbers: Mapping[str, int]) -> Wounds:
    """The wounds with these marks. Zero leaves no trace."""
    changed = dict(wounds)
    for key, number in numbers.items():
        if number:
            changed[key] = number
        elif key in changed:
            del changed[key]
    return changed


class Lot(NamedTuple):
    """So many of one item that are in the same state: two full pistols, or one that is empty."""

    quantity: int
    fired: int = 0
    put_down: bool = False

    @property
    def is_untouched(self) -> bool:
        """Whether it is carried, with all its rounds."""
        return not self.fired and not self.put_down

    def is_like(self, other: "Lot") -> bool:
        """Whether nothing tells the two apart."""
        return self.fired == other.fired and self.put_down == other.put_down


Lots = tuple[Lot, ...]


@dataclass(frozen=True, slots=True)
class PlayState:
    """A character's state of play. Whatever is as usual is left out."""

    wounds: Wounds = field(default_factory=dict)
    conditions: tuple[str, ...] = ()
    """Those that the table gave. Others follow from wounds and load."""
    counters: Mapping[str, int] = field(default_factory=dict)
    used: tuple[str, ...] = ()
    """The ids of the skills that were used tonight."""
    spent: Mapping[str, int] = field(default_factory=dict)
    """How many are used up of each thing such as a Pulling String, by its key."""
    items: Mapping[str, Lots] = field(default_factory=dict)
    """The state of each item, by its id. Any beyond the last lot are untouched."""

    def __bool__(self) -> bool:
        return self != UNTOUCHED

    def parts(self) -> dict[tuple[str, str], object]:
        """Each thing that can change by itself, under the name of its field and its own."""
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
    """The conditions or skills, with this one among them or not."""
    if not present:
        return tuple(each for each in names if each != name)
    return names if name in names else (*names, name)


def quantity_in(lots: Iterable[Lot]) -> int:
    """How many there are in all."""
    return sum(lot.quantity for lot in lots)


def joined(lots: Iterable[Lot]) -> Lots:
    """The lots in order, where neighbours that are alike are one, and none is empty."""
    found: list[Lot] = []
    for lot in lots:
        if found and found[-1].is_like(lot):
            found[-1] = lot._replace(quantity=found[-1].quantity + lot.quantity)
        elif lot.quantity:
            found.append(lot)
    return tuple(found)


def split(lots: Sequence[Lot], quantity: int) -> tuple[Lots, Lots]:
    """The first so many, and the rest."""
    first, rest = [], []
    for lot in lots:
        taken = min(lot.quantity, quantity)
        quantity -= taken
        first.append(lot._replace(quantity=taken))
        rest.append(lot._replace(quantity=lot.quantity - taken))
    return joined(first), joined(rest)


def fitted(lots: Sequence[Lot], quantity: int) -> Lots:
    """Lots for exactly so many: cut short, or made up with untouched ones."""
    return split([*lots, Lot(quantity)], quantity)[0]


def trimmed(lots: Sequence[Lot]) -> Lots:
    """Lots as they are stored, without the untouched ones at the end."""
    lots = joined(lots)
    return lots[:-1] if lots and lots[-1].is_untouched else lots


def without(lots: Sequence[Lot], leaving: Sequence[Lot]) -> Lots:
    """What stays when some leave. If none is like one that leaves, the last goes in its place."""
    staying = list(lots)
    for lot in leaving:
        wanted = lot.quantity
        for place, each in enumerate(staying):
            if each.is_like(lot):
                taken = min(each.quantity, wanted)
                staying[place] = each._replace(quantity=each.quantity - taken)
                wanted -= taken
    return split(staying, max(quantity_in(lots) - quantity_in(leaving), 0))[0]
