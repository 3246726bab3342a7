"""The building blocks of a game's pack model. A pack is data: literals and small records.

A game's model extends `Pack` with its own tables. Each is keyed by `Id`, and holds records such as
`Described`. A species extends `Nature`. A model's docstring is its label in the forms, so the
examples for them are here:

>>> class Beast(Described, Nature):
...     pass
>>> class River(Pack):
...     beasts: dict[Id, Beast]
>>> eel = {"name": "Giant eel", "protection": 2}
>>> river = River.model_validate({"beasts": {"Giant Eel": eel}})
>>> river.beasts["giant-eel"].name, river.beasts["giant-eel"].protection
('Giant eel', 2)
"""

from rollsheet.core.pack.fields import (
    SOURCES,
    WORDING,
    Amount,
    Cover,
    Described,
    Group,
    Id,
    Keywords,
    Multiple,
    Name,
    Pips,
    Price,
    Record,
    Source,
    Step,
    UnknownId,
    ref,
    resolved,
)
from rollsheet.core.pack.gear import Armour, Gear, Ranges
from rollsheet.core.pack.model import Extras, Mistake, Pack
from rollsheet.core.pack.nature import NaturalWeapon, Nature
from rollsheet.core.pack.schema import LINES, Hint, suggests
from rollsheet.core.pack.tables import (
    Counter,
    Creature,
    Crew,
    Derived,
    ListEntry,
    Names,
    Post,
    PricedList,
)

__all__ = [
    "LINES",
    "SOURCES",
    "WORDING",
    "Amount",
    "Armour",
    "Counter",
    "Cover",
    "Creature",
    "Crew",
    "Derived",
    "Described",
    "Extras",
    "Gear",
    "Group",
    "Hint",
    "Id",
    "Keywords",
    "ListEntry",
    "Mistake",
    "Multiple",
    "Name",
    "Names",
    "NaturalWeapon",
    "Nature",
    "Pack",
    "Pips",
    "Post",
    "Price",
    "PricedList",
    "Ranges",
    "Record",
    "Source",
    "Step",
    "UnknownId",
    "ref",
    "resolved",
    "suggests",
]
