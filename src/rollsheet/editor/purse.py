"""Paying into the party purse, and out of it."""

from pathlib import Path

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.purse import Payment, Purse, is_full, read_purse
from rollsheet.core import entries, limits
from rollsheet.core.character import Entry
from rollsheet.core.entries import PURSE
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.sheet import show
from rollsheet.editor.editor import Change, Editor
from rollsheet.editor.trading import Transfer
from rollsheet.editor.typed_input import read_money


def pay_purse(
    editor: Editor,
    folder: Path,
    opened: Opened,
    typed: str,
    *,
    out: bool,
    entry_id: str,
    reason: str = "",
) -> Change:
    """Moves a sum from the character to the purse, or with `out` from the purse to them.

    Both files are saved, or neither.
    """
    if (amount := read_money(opened.now, typed)) <= 0:
        raise BadInput("expected a sum of more than nothing")
    file, game = read_purse(folder), opened.now.rules.game
    if not out and is_full(file):
        raise Refusal(f"{PURSE} is full of entries, so money can only be taken out")
    side = Entry(entries.TRADE, money=amount if out else -amount, other=PURSE)
    change = editor.attempt(opened, Transfer(side, id=entry_id, reason=reason))
    if out and amount > (held := file.contents.balance(game.id)):
        unit = entries.purse(opened.sheet, game.money).unit
        raise Refusal(f"{PURSE} holds {show(held, unit)}, so it cannot pay {show(amount, unit)}")
    entry = change.after.character.ledger[-1]
    payment = Payment(
        id=entry.id,
        date=entry.date,
        game=game.id,
        amount=-side.money,
        character=opened.character.id,
        name=opened.sheet.title,
        # The character's ledger has the whole reason. Long ones would soon fill the purse's file.
        reason=_shortened(entry.reason),
    )
    purse = Purse.model_construct(ledger=[*file.contents.ledger, payment])
    return editor.save_all([change], also=[file.change_to(purse)])[0]


def _shortened(reason: str) -> str:
    if len(reason) <= limits.NAME_LENGTH:
        return reason
    return reason[: limits.NAME_LENGTH - 1] + "…"
