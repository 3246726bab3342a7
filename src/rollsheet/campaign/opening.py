"""Opening a character: which sheet to show when the rules may have changed since it was saved."""

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rollsheet.campaign.character_file import Accepted, read_character
from rollsheet.campaign.table_rules import TableRules
from rollsheet.core.amendments import ADJUST
from rollsheet.core.character import Character, Entry
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.facets import Difference, differences, keeping, rebased, renamed
from rollsheet.core.game import AnyRules
from rollsheet.core.sheet import Sheet, Stat

KEPT = "kept through a change of rules"


@dataclass(frozen=True)
class Opened:
    """A character file as it was read. `sheet` is the one to show and print.

    While there are `changes`, `sheet` is the accepted one with any later edits, and `fresh` is
    what the present rules give. With `trouble` (a missing or broken pack, say) there is no
    `fresh`, and the character is read-only.
    """

    path: Path
    data: bytes
    character: Character
    accepted: Accepted | None
    sheet: Sheet
    fresh: Evaluation | None
    changes: Sequence[Difference] = ()
    trouble: BadInput | None = None

    @property
    def version(self) -> str:
        """Changes whenever the file does, or what there is to accept."""
        return hashlib.sha256(self.data + ascii(list(self.changes)).encode()).hexdigest()[:16]

    @property
    def now(self) -> Evaluation:
        """The evaluation that edits start from, or `Refusal` if the character is read-only."""
        fresh = self.require_editable()
        # A change that waits may leave a question open, but that does not make a draft of it yet.
        if self.sheet.finished and not fresh.sheet.finished:
            return replace(fresh, sheet=replace(fresh.sheet, finished=True))
        return fresh

    def require_editable(self) -> Evaluation:
        """Gives `fresh`, or raises `Refusal` if the character is read-only."""
        if self.fresh is None:
            raise Refusal(f"is read-only until this is mended: {self.trouble}", str(self.path))
        return self.fresh

    def require_keepable(self) -> None:
        """Raises `Refusal` if there are no finished values to keep through a change."""
        if not self.sheet.finished and not self.character.ledger:
            cause = "a draft has no values to keep; accept the change, then finish it"
            raise Refusal(cause, str(self.path))


def open_bytes(table: TableRules, path: Path, data: bytes, *, advise: bool = False) -> Opened:
    """Opens a character file's bytes under a table's rules. It never writes."""
    character, accepted = read_character(data, str(path))
    try:
        try:
            rules = table.for_character(character)
        except BadInput as trouble:
            if accepted is None:
                raise
            sheet = accepted.read_sheet()
            return Opened(path, data, character, accepted, sheet, None, trouble=trouble)
        fresh = evaluate(rules, character, advise=advise)
        sheet = _held(table, accepted, fresh) if accepted else fresh.sheet
    except BadInput as error:
        raise error.at(path) from None
    changes = [] if sheet is fresh.sheet else differences(sheet, fresh.sheet)
    return Opened(
        path, data, character, accepted, sheet if changes else fresh.sheet, fresh, changes
    )


def kept(opened: Opened, date: datetime.date) -> Character:
    """The character with ledger entries that hold its sheet as it is, under the present rules.

    Attributes and skills are adjusted by the game's own rules where it can, so that prices and
    derived values follow them. Whatever still differs is then held on the sheet.
    """
    opened.require_keepable()
    now = opened.require_editable()
    wanted = renamed(opened.sheet, now.sheet)
    common = Entry(ADJUST, date, reason=KEPT, pending=now.pending.key if now.pending else "")
    for stat in (*wanted.attributes, *wanted.skills) if now.rules.game.adjust else ():
        now = _adjusted_to(stat, now, common)
    rest = [
        common._replace(kind=entry.kind, trait=entry.trait, value=entry.value)
        for entry in keeping(opened.sheet, now.sheet)
    ]
    return _with_entries(now.character, rest)


def _adjusted_to(wanted: Stat, now: Evaluation, entry: Entry) -> Evaluation:
    """The character with one adjustment that gives a trait its old rating, if any does."""
    held = now.sheet.stat(wanted.key)
    if not wanted.trait or (held and held.rating == wanted.rating):
        return now
    # A trait that the pack has lost can become the character's own, under its old name.
    trait = held.trait if held else wanted.trait if wanted.trait in now.traits() else wanted.key
    amount = wanted.rating - (held.rating if held else 0)
    # A new trait may start from its attribute, which only a first try shows.
    for _ in range(2):
        adjustment = entry._replace(trait=trait, amount=amount)
        tried = evaluate(now.rules, _with_entries(now.character, [adjustment]))
        stats = (*tried.sheet.attributes, *tried.sheet.skills)
        got = next((stat for stat in stats if stat.key == wanted.key or stat.trait == trait), None)
        if got and got.rating == wanted.rating:
            return tried
        amount += wanted.rating - (got.rating if got else 0)
    return now


def _held(table: TableRules, accepted: Accepted, fresh: Evaluation) -> Sheet:
    """The fresh sheet itself, unless a change of rules alters the one that was accepted."""
    base = fresh
    if not accepted.is_of(fresh.character):
        basis = accepted.read_basis()
        base = evaluate(_rules_of_basis(table, basis, fresh.rules), basis)
    sheet = accepted.read_sheet()
    return (
        rebased(sheet, base.sheet, fresh.sheet) if differences(sheet, base.sheet) else fresh.sheet
    )


def _rules_of_basis(table: TableRules, basis: Character, present: AnyRules) -> AnyRules:
    try:
        return table.for_character(basis)
    except BadInput:
        # Its pack is gone, and the player has named another in its place.
        return table.for_character(replace(basis, game=present.game.id, packs=present.packs))


def _with_entries(character: Character, entries: Sequence[Entry]) -> Character:
    return replace(character, ledger=(*character.ledger, *entries), unlocked=False)
