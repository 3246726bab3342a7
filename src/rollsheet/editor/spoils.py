"""Sharing out the spoils. A move writes the spoils and the character together, or neither."""

from collections.abc import Collection, Sequence
from pathlib import Path

from rollsheet.campaign.all_or_none import replace_all
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.spoils import (
    RELEASED,
    STATUSES,
    Claim,
    Pile,
    Spoils,
    SpoilsItem,
    read_spoils,
)
from rollsheet.campaign.standing import out_of_play
from rollsheet.campaign.table_files import TableFile
from rollsheet.core import limits
from rollsheet.core.character import Entry, digest
from rollsheet.core.entries import SPOILS, TRADE
from rollsheet.core.errors import Conflict, Refusal
from rollsheet.core.items import EquipmentRow
from rollsheet.core.names import match
from rollsheet.core.state import Lot, trim_lots
from rollsheet.editor.aftermath import Owner, adding_to_spoils, as_things, worth_taking
from rollsheet.editor.editor import Change, Editor
from rollsheet.editor.gear import gaining
from rollsheet.editor.trading import Transfer
from rollsheet.editor.typed_input import read_number_between

_GONE = "that is no longer among the spoils"


def set_status(folder: Path, keys: Collection[str], typed: str) -> None:
    """Releases the things with these keys to the players, holds them back or leaves them behind."""
    file, status = read_spoils(folder), match(typed, STATUSES, "status")
    things = file.contents.things
    if not any(thing.key in keys for thing in things):
        raise Conflict(_GONE)
    changed = [thing.but(status=status) if thing.key in keys else thing for thing in things]
    if changed != things:
        replace_all([file.change_to(file.contents.with_things(changed))])


def take(
    editor: Editor, folder: Path, taker: Opened, pile_key: str, count: str, entry_id: str
) -> Change:
    """Moves `count` items from a pile to a character. A player can take only what is released."""
    Transfer(Entry(TRADE), id=entry_id).require_new(taker)
    if gone := out_of_play(taker.character, taker.sheet):
        raise Refusal(f"is {gone}, and can take nothing", taker.sheet.title)
    file, wanted = (
        read_spoils(folder),
        read_number_between(count or "1", "how many", 1, limits.NUMBER),
    )
    pile = _pile(file.contents, pile_key, taker)
    first = pile.things[0]
    if not pile.remaining:
        raise Conflict("someone else has taken the last", first.name)
    if wanted > pile.remaining:
        raise Conflict(f"there are not {wanted:,} to take, only {pile.remaining:,}", first.name)
    lots = trim_lots([Lot(wanted, first.fired)])
    entry = Entry(TRADE, trait=first.name, amount=wanted, lots=lots, other=SPOILS)
    command = Transfer(gaining(taker.now, entry, first.gear, entry_id), id=entry_id)
    shares = _shared_out(wanted, [thing.remaining for thing in pile.things])
    return _save(editor, file, pile, shares, editor.attempt(taker, command))


def put_back(editor: Editor, folder: Path, giver: Opened, pile_key: str, entry_id: str) -> Change:
    """Returns what a character took from a pile: as many as they still have unchanged."""
    Transfer(Entry(TRADE), id=entry_id).require_new(giver)
    file, who = read_spoils(folder), giver.character.id
    pile = _pile(file.contents, pile_key, giver)
    first, taken = pile.things[0], pile.taken_by(who)
    if taken < 1:
        raise Conflict("has been put back already", first.name)
    claims = {claim.id for thing in pile.things for claim in thing.claims}
    items = {entry.item for entry in giver.character.ledger if entry.id in claims}
    held = giver.play().equipment.rows
    rows = [row for row in held if row.id in items and row.lot.fired == first.fired]
    if not rows:
        raise Refusal("has been used, changed or parted with, so it cannot go back", first.name)
    count = min(taken, rows[0].lot.quantity)
    change = editor.attempt(giver, Transfer(_giving_up(rows[0], count), id=entry_id))
    shares = _shared_out(count, [thing.taken_by(who) for thing in pile.things])
    return _save(editor, file, pile, [-share for share in shares], change)


def move_gear_to_spoils(editor: Editor, folder: Path, fallen: Opened, request_id: str) -> None:
    """Moves all the gear in a character's own file to the spoils."""
    if not (rows := worth_taking(fallen)):
        raise Refusal("has no gear to take", fallen.sheet.title)
    commands = [
        Transfer(_giving_up(row, row.lot.quantity), id=digest([request_id, number]))
        for number, row in enumerate(rows)
    ]
    things = as_things([Owner(fallen.sheet.title, fallen)])
    editor.save_all([editor.attempt(fallen, *commands)], also=adding_to_spoils(folder, things))


def _pile(spoils: Spoils, key: str, reader: Opened) -> Pile:
    for pile in spoils.piles():
        if pile.key == key and (pile.status == RELEASED or not reader.is_for_a_player):
            return pile
    raise Conflict(_GONE)


def _giving_up(row: EquipmentRow, count: int) -> Entry:
    lots = trim_lots([row.lot._replace(quantity=count)])
    return Entry(TRADE, trait=row.item.name, item=row.id, amount=-count, lots=lots, other=SPOILS)


def _shared_out(count: int, room: Sequence[int]) -> list[int]:
    """Splits a count into shares, filling each place's `room` before starting on the next."""
    shares = []
    for most in room:
        share = min(count, max(most, 0))
        shares.append(share)
        count -= share
    return shares


def _save(
    editor: Editor, file: TableFile[Spoils], pile: Pile, shares: Sequence[int], change: Change
) -> Change:
    """Saves a character's new entry, and with it a claim on each thing that it has a share of."""
    character, name = change.after.character, change.after.sheet.title
    # The shares follow the pile's things, which are in the same order as the file's.
    in_turn, things = iter(shares), list[SpoilsItem]()
    for thing in file.contents.things:
        if any(thing is each for each in pile.things) and (share := next(in_turn)):
            entry_id = character.ledger[-1].id
            claim = Claim(id=entry_id, quantity=share, character=character.id, name=name)
            thing = thing.but(claims=[*thing.claims, claim])
        things.append(thing)
    return editor.save_all([change], also=[file.change_to(file.contents.with_things(things))])[0]
