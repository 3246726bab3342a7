"""Gear as it joins a character's equipment."""

from collections.abc import Mapping

from rollsheet.core import limits
from rollsheet.core.character import Entry
from rollsheet.core.errors import BadInput, located
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.extras import OWN_ITEM, list_entry
from rollsheet.core.gear_faults import fault_in
from rollsheet.core.items import EquipmentRow, is_same_gear, item_id
from rollsheet.core.names import fold, tidy
from rollsheet.core.pack import Gear
from rollsheet.core.sheet import Item
from rollsheet.core.typed_gear import read_gear, supported_statistics
from rollsheet.editor.typed_input import read_money


def read_name(typed: str) -> str:
    """The name of an item."""
    if not 0 < len(name := tidy(typed)) <= limits.NAME_LENGTH:
        raise BadInput(f"gear needs a name of 1 to {limits.NAME_LENGTH} characters")
    return name


def read_priced_gear(
    now: Evaluation, name: str, like: Gear | None, typed: Mapping[str, str]
) -> Gear:
    """Like `read_gear`, but a price may be typed with the game's currency, as in `Cr200`."""
    figures = dict(typed)
    for key, text in typed.items():
        if fold(key) == "price" and text.strip():
            with located("price"):
                figures[key] = str(read_money(now, text))
    return read_gear(now, name, like, figures)


def fault_in_row(now: Evaluation, row: EquipmentRow) -> str:
    """Which of an item's statistics the game cannot use, and why; or an empty text."""
    return fault_in(now, row.item.gear) if row.item.gear else ""


def gaining(now: Evaluation, entry: Entry, gear: Gear | None, spare_id: str) -> Entry:
    """The entry with the id and statistics of the item that it gains filled in.

    A catalogue item has the catalogue's id. Other gear takes the id of an identical item that the
    character holds, so that the two stack; or else a new id, made from `spare_id`.
    """
    pack = now.rules.pack
    figures = supported_statistics(gear, pack)
    if gear and pack.key_of(gear):
        return entry._replace(trait=gear.name, item=pack.key_of(gear))
    listed = pack.gear_called(entry.trait)
    if listed and (not figures or is_same_gear(gear, listed)):
        return entry._replace(trait=listed.name, item=pack.key_of(listed))
    if not figures:
        is_on_a_list = list_entry(pack, entry.trait) is not None
        return entry._replace(item="" if is_on_a_list else item_id(Item(entry.trait), pack))
    own = [row for row in now.play().equipment.rows if row.id.startswith(OWN_ITEM)]
    alike = [row.id for row in own if is_same_gear(row.item.gear, gear)]
    return entry._replace(item=alike[0] if alike else OWN_ITEM + spare_id, figures=figures)
