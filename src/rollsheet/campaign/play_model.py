"""A state of play as a file holds it: a character's `[play]`, or a copy's in the encounter."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from rollsheet.core import limits
from rollsheet.core.pack import Record
from rollsheet.core.removals import Table
from rollsheet.core.state import Lot, Lots, PlayState, trim_lots

_Key = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]
_Count = Annotated[int, Field(ge=0, le=limits.NUMBER)]
_Mark = (
    Annotated[int, Field(ge=-limits.NUMBER, le=limits.NUMBER)]
    | Annotated[str, Field(max_length=limits.NAME_LENGTH)]
)
_ALL = limits.NUMBER
"""The quantity of a lot that takes in however many more there are."""
_BOUNDED = Field(max_length=limits.ROWS)


class LotModel(Record):
    """A number of identical items that are in the same state. See `Lot`."""

    quantity: _Count | Literal["all"] = 1
    fired: _Count = 0
    put_down: bool = False


LotsModel = Annotated[tuple[LotModel, ...], _BOUNDED]


class PlayModel(Record):
    """A `PlayState`, as a file stores it."""

    conditions: Annotated[tuple[_Key, ...], _BOUNDED] = ()
    used: Annotated[tuple[_Key, ...], _BOUNDED] = ()
    wounds: Annotated[dict[_Key, _Mark], _BOUNDED] = {}
    counters: Annotated[dict[_Key, _Count], _BOUNDED] = {}
    spent: Annotated[dict[_Key, _Count], _BOUNDED] = {}
    items: Annotated[dict[_Key, LotsModel], _BOUNDED] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_format_2(cls, table: object) -> object:
        if isinstance(table, dict) and table and not any(map(_is_nested, table.values())):
            return _from_flat_table(table)
        return table

    def state(self) -> PlayState:
        """The state that is stored."""
        items = {its_id: trim_lots(lots_from(lots)) for its_id, lots in self.items.items()}
        return PlayState(
            wounds=self.wounds,
            conditions=tuple(dict.fromkeys(self.conditions)),
            counters=self.counters,
            used=tuple(dict.fromkeys(self.used)),
            spent=self.spent,
            items={its_id: lots for its_id, lots in items.items() if lots},
        )


def play_table(state: PlayState) -> Table:
    """A state as a file's table, with nothing that is empty."""
    table = {
        "conditions": list(state.conditions),
        "used": list(state.used),
        "wounds": dict(state.wounds),
        "counters": dict(state.counters),
        "spent": dict(state.spent),
        "items": {its_id: lots_table(lots) for its_id, lots in state.items.items()},
    }
    return {key: value for key, value in table.items() if value}


def lots_from(written: Sequence[LotModel]) -> Lots:
    """Lots from their stored form."""
    return tuple(
        Lot(_ALL if each.quantity == "all" else each.quantity, each.fired, each.put_down)
        for each in written
    )


def lots_table(lots: Lots) -> list[Table]:
    """Lots in their stored form."""
    tables = []
    for lot in lots:
        table: Table = {"quantity": "all" if lot.quantity >= _ALL else lot.quantity}
        if lot.fired:
            table["fired"] = lot.fired
        if lot.put_down:
            table["put-down"] = True
        tables.append(table)
    return tables


def _is_nested(value: object) -> bool:
    return isinstance(value, dict | list | tuple)


def _from_flat_table(marks: Mapping[str, Any]) -> Table:
    """Converts format 2's flat table, whose keys began with their kind: `"fired:pistol" = 3`."""
    kinds: dict[str, dict[str, Any]] = {
        kind: {} for kind in ("condition", "counter", "used", "spent", "fired", "stowed")
    }
    wounds = {}
    for key, value in marks.items():
        kind, colon, name = key.partition(":")
        if key in PlayModel.model_fields:
            # It is today's table after all, with a mistake that should be reported.
            return dict(marks)
        if colon and kind in kinds:
            kinds[kind][name] = value if type(value) is int and value > 0 else 0
        else:
            wounds[key.removeprefix("wound:")] = value
    items = {}
    for name in kinds["fired"] | kinds["stowed"]:
        # Format 2 had one count of rounds for a stack, which goes to its first item.
        put_down = name in kinds["stowed"]
        first = {"fired": kinds["fired"].get(name, 0), "put-down": put_down}
        items[name] = [first, {"quantity": "all", "put-down": put_down}]
    return {
        "conditions": list(kinds["condition"]),
        "used": list(kinds["used"]),
        "wounds": wounds,
        "counters": kinds["counter"],
        "spent": kinds["spent"],
        "items": items,
    }
