"""Merging the rounds and other state of an item that has been bought, sold or edited meanwhile.

The second pistol in one copy may then not be the second in the other. So the items that both copies
had are merged, wherever they are now, and each copy's new ones keep their own state.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from rollsheet.campaign.lineage import ChangedBy
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.parts import ENTRY, ITEMS, Part, value_fingerprint
from rollsheet.core.character import Entry
from rollsheet.core.entries import EDIT, moves
from rollsheet.core.extras import OWN_ITEM
from rollsheet.core.items import Equipment
from rollsheet.core.state import Lots, quantity_in, resize_lots, split_lots, trim_lots
from rollsheet.editor.merging.offers import Comparison, Incoming
from rollsheet.editor.merging.words import lots_in_words


class _Holding(NamedTuple):
    """One copy's stack of an item: the `old` ones, which both copies had, and its `new` ones.

    `lost` counts the old ones that it has parted with. If it edited all of the old ones, `became`
    is the id of the item that they are now.
    """

    old: Lots
    new: Lots
    lost: int
    became: str


def merge_rounds(copies: Comparison, settled: Collection[Part]) -> set[Part]:
    """Merges the state of each item that both copies have touched. It returns the parts settled."""
    ours = _entries_by_item(copies, copies.ours)
    theirs = _entries_by_item(copies, copies.theirs)
    if not (ours or theirs) or not (copies.ours.fresh and copies.theirs.fresh):
        return set()
    here, there = copies.ours.play().equipment, copies.theirs.play().equipment
    done: set[Part] = set()
    for item in {**ours, **theirs}:
        part = Part(ITEMS, item)
        own, other = ours.get(item, []), theirs.get(item, [])
        agreed = copies.ours.lineage.agreed_on(part, copies.theirs.lineage)
        is_touched_here = own or value_fingerprint(copies.own.get(part)) != agreed
        is_touched_there = other or value_fingerprint(copies.other.get(part)) != agreed
        all_stay = all(Part(ENTRY, entry.id) in copies.result for entry in (*own, *other))
        is_open = part not in settled and part not in done
        if is_touched_here and is_touched_there and all_stay and is_open:
            holdings = _holding(here, item, own), _holding(there, item, other)
            done |= _merge_item(copies, part, agreed, *holdings)
    return done


def _entries_by_item(copies: Comparison, side: Opened) -> Mapping[str, Sequence[Entry]]:
    """The entries that one copy has made since the two parted, under each item that they move."""
    by_the_other = ChangedBy.THEIRS if side is copies.ours else ChangedBy.OURS
    found = defaultdict(list)
    for entry in side.character.uncancelled_entries():
        if copies.who.get(Part(ENTRY, entry.id), by_the_other) is not by_the_other:
            for item in {move.item for move in moves(entry)} - {""}:
                found[item].append(entry)
    return found


def _holding(equipment: Equipment, item: str, entries: Sequence[Entry]) -> _Holding:
    """Works out a copy's holding from its `entries` for the item.

    New items join the end of a stack, and the oldest are assumed to have left first.
    """
    lots = equipment.lots(item)
    changes = []
    for entry in entries:
        is_edited_in_place = entry.kind == EDIT and entry.item == entry.replaces
        if not is_edited_in_place:
            changes += [(entry, move.quantity) for move in moves(entry) if move.item == item]
    at_first = left = max(quantity_in(lots) - sum(quantity for _, quantity in changes), 0)
    for entry, quantity in changes:
        takes_all_the_old = -quantity == at_first and left == at_first
        if entry.kind == EDIT and entry.item.startswith(OWN_ITEM) and takes_all_the_old:
            return _Holding(equipment.lots(entry.item), lots, 0, entry.item)
        left = max(left + min(quantity, 0), 0)
    return _Holding(*split_lots(lots, left), at_first - left, "")


def _merge_item(
    copies: Comparison, part: Part, agreed: str | None, ours: _Holding, theirs: _Holding
) -> set[Part]:
    """Merges two holdings. `agreed` marks the item's state when the copies last agreed on it."""

    def has_changed(lots: Lots) -> bool:
        return value_fingerprint(trim_lots(lots) or None) != agreed

    now = Part(ITEMS, ours.became or theirs.became or part.name)
    old, left = ours.old, max(quantity_in(ours.old) - theirs.lost, 0)
    if left and theirs.old and trim_lots(theirs.old) != trim_lots(old) and has_changed(theirs.old):
        key, what = copies.here.heading(now)
        is_clash = has_changed(old)
        words = lots_in_words(theirs.old), lots_in_words(old)
        offer = Incoming(key, what, *words, "ours" if is_clash else "theirs", is_clash)
        if copies.offer([part], offer) == "theirs":
            old = theirs.old
    lots = {part: [*ours.new, *theirs.new]}
    lots[now] = [*resize_lots(old, left), *lots.get(now, ())]
    for each, its_lots in lots.items():
        copies.result.pop(each, None)
        if stored := trim_lots(its_lots):
            copies.result[each] = stored
    return set(lots)
