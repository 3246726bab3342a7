"""Merging the ledgers, and the waivers that go with them."""

from collections import defaultdict
from collections.abc import Mapping

from rollsheet.campaign.lineage import ChangedBy
from rollsheet.campaign.parts import ENTRY, ITEMS, WAIVER, Part, with_parts
from rollsheet.core.character import Entry
from rollsheet.core.entries import AGE, DEATH, EDIT, NIGHT, RANK, RETIRE, TRADE, moves
from rollsheet.core.ledger import BUY, overspent_id
from rollsheet.core.names import fold
from rollsheet.editor.changes import no_longer_counted
from rollsheet.editor.merging.offers import Comparison, Incoming
from rollsheet.editor.merging.words import is_claim

_GOES_WITH_ANOTHER = "It goes with an entry that is left out."
_ONE_SIDE = "This is one side of a trade. The other side's file or purse is not changed."


class LedgerMerger:
    """Offers their entries and waivers. `settled` has the parts that were offered with an item."""

    def __init__(self, copies: Comparison) -> None:
        self._copies = copies
        self._entries: dict[Part, Entry] = {
            part: copies.other.get(part) or copies.own[part]
            for part in copies.who
            if part.kind == ENTRY
        }
        """The entries that differ between the copies, or are in only one."""
        self._duplicates: dict[str, str] = {}
        """The id of our entry for each of theirs that was left out as a duplicate of it."""
        self.settled: set[Part] = set()

    def merge(self) -> None:
        """Makes the offers.

        Items that both changed come first, since each covers several entries.
        """
        for item, name in self._contested_items().items():
            self._merge_item(item, name)
        self._merge_entries()
        self._leave_out_what_no_longer_fits()
        for part, entry in list(self._copies.result.items()):
            if part.kind == ENTRY and self._is_dropped(entry.corrects):
                self._copies.withdraw(part, _GOES_WITH_ANOTHER)
        self._merge_waivers()

    # Items that both changed

    def _contested_items(self) -> dict[str, str]:
        """The name, by id, of each item that the copies edited or lost in ways that conflict."""
        copies = self._copies
        ours, theirs = copies.ours.fresh, copies.theirs.fresh
        brought = copies.differing(ENTRY)
        losses = [
            (entry, move)
            for entry in self._entries.values()
            for move in moves(entry)
            if move.item and move.quantity < 0
        ]
        only_they_changed = len(brought) == len(self._entries)
        if not (ours and theirs and losses and brought) or only_they_changed:
            return {}
        mixed = ours.of(copies.ours_with(brought))
        uncounted = {line.id for side in (ours, theirs) for line in no_longer_counted(side, mixed)}
        edited_here = {
            entry.replaces
            for part, entry in self._entries.items()
            if entry.kind == EDIT and copies.who[part] is ChangedBy.OURS and part in copies.own
        }
        contested: dict[str, str] = {}
        for entry, move in losses:
            # Their edit that keeps the item's id would count, and so silently replace our edit.
            part = Part(ENTRY, entry.id)
            is_theirs = part not in copies.own and copies.who[part] is not ChangedBy.OURS
            overwrites = is_theirs and entry.item == entry.replaces and entry.item in edited_here
            if entry.id in uncounted or overwrites:
                contested.setdefault(move.item, move.name)
        return contested

    def _merge_item(self, item: str, name: str) -> None:
        """Offers all that their copy did with one item, in place of all that ours did."""
        copies = self._copies
        parts = [part for part in self._history_of(item) if part not in self.settled]
        entries = [part for part in parts if part.kind == ENTRY]
        if all(copies.who[part] is ChangedBy.OURS for part in entries):
            return
        theirs, ours = copies.there.entries(entries), copies.here.entries(entries)
        note = "Both copies did something with it, and only one of those can stay."
        offer = Incoming(f"item.{item}", name, theirs, ours, "ours", is_clash=True, note=note)
        if any(copies.own[part].other for part in entries if part in copies.own):
            note = "It was handed over here, so what their copy did with it cannot be taken."
            offer = offer._replace(sides=(), note=note)
        copies.offer(parts, offer)
        self.settled.update(parts)

    def _history_of(self, item: str) -> list[Part]:
        """The differing entries and rounds of an item, and of what it was edited into."""
        items, found = {item}, dict[str, Part]()
        for part, entry in self._entries.items():
            corrected = self._copies.own.get(Part(ENTRY, entry.corrects))
            moved = {move.item for move in moves(corrected or entry)}
            if moved & items or entry.corrects in found:
                found[entry.id] = part
                items |= moved
        rounds = [part for part in self._copies.who if part.kind == ITEMS and part.name in items]
        return [*found.values(), *rounds]

    # One entry at a time

    def _merge_entries(self) -> None:
        copies = self._copies
        only_ours = [
            entry
            for part, entry in self._entries.items()
            if part not in copies.other and copies.who[part] is not ChangedBy.THEIRS
        ]
        corrected_here = {entry.corrects: entry for entry in only_ours if entry.corrects}
        ours_by_key: dict[object, list[Entry]] = defaultdict(list)
        for entry in reversed(only_ours):
            if key := _once_only_key(entry):
                ours_by_key[key].append(entry)
        for part in copies.differing(ENTRY):
            if part in self.settled:
                continue
            if part not in copies.other:
                self._merge_removal(part, is_corrected_here=part.name in corrected_here)
            elif part in copies.own:
                copies.offer_one(part, claim=True)
            elif duplicates := ours_by_key.get(_once_only_key(copies.other[part])):
                self._merge_duplicate(part, duplicates.pop())
            else:
                self._merge_new_entry(part, corrected_here)

    def _is_dropped(self, entry_id: str) -> bool:
        """Whether the merge has removed or left out this entry."""
        copies, part = self._copies, Part(ENTRY, entry_id)
        return part not in copies.result and (part in copies.own or part in copies.other)

    def _merge_removal(self, part: Part, is_corrected_here: bool) -> None:
        copies = self._copies
        if copies.who[part] is ChangedBy.UNKNOWN:
            # They may never have had this entry, so its absence is not taken as a removal.
            copies.undecided.add(part)
            return
        offer = copies.usual_offer(part, claim=True)._replace(theirs="removed")
        if is_corrected_here:
            offer = offer._replace(is_clash=True, kept="ours", note="It was corrected here.")
        copies.offer([part], offer)

    def _merge_duplicate(self, part: Part, duplicate: Entry) -> None:
        """Offers their entry for something that we entered too. By default it counts only once."""
        copies = self._copies
        offer = copies.usual_offer(part, is_claim(copies.other[part]))._replace(
            what="Entered in both",
            theirs=f"also count {copies.there.value(part)}",
            ours=f"count only {copies.here.value(Part(ENTRY, duplicate.id))}",
            kept="ours",
            is_clash=True,
            is_new=False,
        )
        if copies.offer([part], offer) == "ours":
            self._duplicates[part.name] = duplicate.id

    def _merge_new_entry(self, part: Part, corrected_here: Mapping[str, Entry]) -> None:
        copies = self._copies
        entry = copies.other[part]
        corrects = self._duplicates.get(entry.corrects, entry.corrects)
        if self._is_dropped(corrects):
            copies.leave_out([part])
            return
        offer = copies.usual_offer(part, is_claim(entry))
        if offer.is_clash:
            offer = offer._replace(note="The files cannot say whether this was taken back here.")
        elif entry.other:
            offer = offer._replace(note=_ONE_SIDE)
        if own := corrected_here.get(corrects):
            ours = copies.here.value(Part(ENTRY, own.id))
            offer = offer._replace(
                what="Corrected in both",
                ours=ours,
                kept="ours",
                is_clash=True,
                is_new=False,
                note="",
            )
        if copies.offer([part], offer) == "theirs":
            copies.result[part] = entry._replace(corrects=corrects)

    def _leave_out_what_no_longer_fits(self) -> None:
        """Leaves out their trades that depend on one that was left out, such as a sale of loot."""
        copies = self._copies
        trades = [
            part for part, entry in self._entries.items() if part not in copies.own and moves(entry)
        ]
        taken = [part for part in trades if part in copies.result]
        ours, theirs = copies.ours.fresh, copies.theirs.fresh
        if not (ours and theirs and 0 < len(taken) < len(trades)):
            return
        mixed = ours.of(with_parts(ours.character, copies.result))
        uncounted = {line.id for line in no_longer_counted(theirs, mixed)}
        for part in taken:
            if part.name in uncounted:
                copies.withdraw(part, _GOES_WITH_ANOTHER)

    def _merge_waivers(self) -> None:
        ledger = self._copies.theirs.character.ledger
        lost = {overspent_id(entry.id) for entry in ledger if self._is_dropped(entry.id)}
        for part in self._copies.differing(WAIVER):
            if part.name not in lost:
                self._copies.offer_one(part, claim=True)


def _once_only_key(entry: Entry) -> object:
    """A key that is equal for two entries that record the same event; or None.

    Two copies that buy a trait at one price have bought the same step, and so have one key. Two
    payments of one sum may well be two payments, and so have none.
    """
    if entry.kind == BUY:
        return BUY, entry.trait, entry.price
    if entry.other and entry.trait:
        # The giver may have had only one of the item, so the same gift in both copies counts once.
        return TRADE, entry.other, fold(entry.trait), entry.amount
    if entry.kind == NIGHT and entry.date:
        return NIGHT, entry.date
    if entry.kind in (AGE, RANK, DEATH, RETIRE):
        return entry.kind
    return None
