"""Reading what format 1 stored: a whole sheet as JSON, with each record as a bare array."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from rollsheet.campaign.accepted import ACCEPTED, UNREADABLE
from rollsheet.campaign.file_model import character_from
from rollsheet.core.character import Character, Entry
from rollsheet.core.entries import KEEP
from rollsheet.core.errors import BadInput
from rollsheet.core.figures import Difference, Piece, Pieces, assembled, checked
from rollsheet.core.holding import kept_value
from rollsheet.core.options import former_defaults
from rollsheet.core.sheet import Sheet
from rollsheet.games import installed_game

_STAT = ("key", "value", "working", "label", "unit", "trait", "bought", "note")
_PROBLEM = ("id", "where", "message", "amount", "row", "waivable", "waived")
_LINE = ("chapter", "text", "working", "rolls")
_ITEM = ("name", "note", "stats", "quantity")
_SECTIONS = {
    "attributes": ("attribute", _STAT),
    "skills": ("skill", _STAT),
    "facts": ("fact", _STAT),
    "budgets": ("budget", ("label", "total", "spent", "unit", "must_spend", "working")),
    "passages": ("text", ("title", "text", "private")),
    "problems": ("problem", _PROBLEM),
    "approvals": ("approval", _PROBLEM),
    "waived": ("waived", _PROBLEM),
    "ledger": ("entry", ("number", "date", "text", "price", "reason", "remark")),
}
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class OldAccepted(NamedTuple):
    """Format 1's `[accepted]`. `basis` is the inputs that gave `sheet`, and both are JSON."""

    inputs: str
    rules: str
    basis: str
    sheet: str

    def read_basis(self) -> Character:
        """The character as it was accepted."""
        try:
            return migrated(character_from(dict(json.loads(self.basis))))
        except (*_MALFORMED, BadInput):
            raise BadInput(UNREADABLE, f"[{ACCEPTED}]") from None

    def read_sheet(self, character: Character) -> Sheet:
        """The accepted sheet."""
        try:
            old = json.loads(self.sheet)
            found = [_piece(name, each) for name in _SECTIONS for each in old[name]]
            found += [
                _piece("listings", [t, each]) for t, items in old["listings"] for each in items
            ]
            found += [_piece(name, old[name]) for name in ("summary", "finished", "story")]
            found.append(("title", checked("title", old["game_title"])))
            like = Sheet(game=character.game, id=character.id, name=str(old["name"]))
        except _MALFORMED:
            raise BadInput(UNREADABLE, f"[{ACCEPTED}]") from None
        parts: Pieces = {
            f"{key} #{n}" if ":" in key else key: p for n, (key, p) in enumerate(found)
        }
        sheet = assembled(parts, like)
        lines = zip(sheet.ledger, self.read_basis().ledger, strict=False)
        sheet.ledger = [line._replace(id=entry.id) for line, entry in lines]
        return sheet


def migrated(character: Character) -> Character:
    """A format 1 character in format 2: with the old default options, and newer `keep` entries."""
    if game := installed_game(character.game):
        options = {**former_defaults(game.options), **character.options}
        character = replace(character, options=options)
    ledger, ids = list(character.ledger), dict[str, str]()
    for place, entry in enumerate(ledger):
        if entry.kind == KEEP:
            ledger[place] = _new_keep(entry, ids)
    return character.with_ledger(ledger)


def _new_keep(entry: Entry, ids: dict[str, str]) -> Entry:
    """Converts a `keep` entry, or leaves one that cannot be read for the ledger to flag.

    `ids` maps the old ids of sheet pieces to their new ones, and gains this entry's.
    """
    try:
        *sides, follows = json.loads(entry.value)
        section = entry.trait.partition(":")[0]
        old, new = (None if each is None else _piece(section, each) for each in sides)
        key = ids[entry.trait] = next(each[0] for each in (new, old) if each)
        section, _, name = follows.partition(":")
        kind = (
            _SECTIONS[section][0] if section in _SECTIONS else section.replace("listings", "item")
        )
        held = Difference(key, old and old[1], new and new[1], ids.get(follows, f"{kind}:{name}"))
        return entry._replace(trait=key, value=kept_value(held))
    except (*_MALFORMED, StopIteration):
        return entry


def _piece(section: str, data: Any) -> tuple[str, Piece]:
    """One of format 1's bare arrays as a piece of a sheet, with its id."""
    if section == "story":
        lines = [dict(zip(_LINE, line, strict=True)) for line in data]
        return f"story:{lines[0]['chapter'] if lines else ''}", checked("story", lines)
    if section == "listings":
        item = dict(zip(_ITEM, data[1], strict=True))
        item["stats"] = [dict(zip(_STAT, stat, strict=True)) for stat in item["stats"]]
        return f"item:{data[0]}/{item['name']}", checked("item", item)
    if section not in _SECTIONS:
        return section, checked(section, data)
    kind, names = _SECTIONS[section]
    fields = dict(zip(names, data, strict=True))
    return f"{kind}:{fields.get('trait') or data[0]}", checked(kind, fields)
