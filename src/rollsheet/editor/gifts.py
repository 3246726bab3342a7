"""One player's offer of an item or money to another. Nothing moves until it is accepted."""

from pathlib import Path

from rollsheet.campaign.all_or_none import Replacement, replace_all
from rollsheet.campaign.journal.waiting import Gift, read_waiting
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.standing import out_of_play
from rollsheet.core import entries, limits
from rollsheet.core.errors import BadInput, Conflict, Missing, Refusal, Repeated
from rollsheet.core.sheet import Item, show
from rollsheet.editor.command import mark
from rollsheet.editor.editor import Change, Editor
from rollsheet.editor.trading import handing_over

MOST_OFFERS = 10
"""How many of one character's offers can wait."""
NOT_OPEN = "that offer is no longer open"


def offer(folder: Path, giver: Opened, taker: Opened, gift: Gift) -> Gift:
    """Saves an offer for its taker to answer, after checking that it could be handed over now."""
    file = read_waiting(folder)
    waiting = file.contents.gifts
    if any(each.id == gift.id for each in waiting) or giver.character.entry(gift.id):
        raise Repeated("that has been offered already")
    if len(gift.reason) > limits.NAME_LENGTH:
        raise BadInput(f"is at most {limits.NAME_LENGTH} characters", "what for")
    if sum(each.giver == gift.giver for each in waiting) >= MOST_OFFERS:
        raise Refusal(f"{MOST_OFFERS} of your offers are waiting already; withdraw one first")
    givers_change, _ = _attempt(Editor(), giver, taker, gift)
    given = givers_change.after.character.ledger[-1]
    if gift.item:
        row = giver.now.play().equipment.find_exactly(gift.item)
        statistics = [f"{stat.name} {stat.shown}" for stat in row.item.stats]
        if row.lot.fired and row.rounds_left is not None:
            statistics.append(f"{row.rounds_left} left")
        details = {
            "what": Item(given.trait, quantity=-given.amount).shown,
            "figures": " · ".join(statistics),
            "seen": mark(row.identity),
            "item": row.key,
            "count": str(-given.amount),
        }
    else:
        unit = entries.purse(giver.sheet, giver.now.rules.game.money).unit
        details = {"what": show(-given.money, unit), "count": str(-given.money)}
    gift = gift.model_copy(update=details)
    replace_all([file.change_to(file.contents.but(gifts=[*waiting, gift]))])
    return gift


def find(folder: Path, gift_id: str) -> Gift:
    """The offer with this id, or `Missing`."""
    for gift in read_waiting(folder).contents.gifts:
        if gift.id == gift_id:
            return gift
    raise Missing(NOT_OPEN)


def accept(editor: Editor, folder: Path, giver: Opened, taker: Opened, gift: Gift) -> Change:
    """Hands the gift over and closes the offer, all or none. It returns the taker's change."""
    if gift.declined:
        raise Conflict("that offer was declined")
    changes = _attempt_again(editor, giver, taker, gift)
    _, takers_change = editor.save_all(changes, also=[_replacing_offer(folder, gift, None)])
    return takers_change


def require_possible(giver: Opened, taker: Opened, gift: Gift) -> None:
    """Raises `Refusal` unless what was offered could still be handed over."""
    _attempt_again(Editor(), giver, taker, gift)


def decline(folder: Path, gift: Gift) -> None:
    """Marks an offer as declined. It stays on its giver's page until they withdraw it."""
    replace_all([_replacing_offer(folder, gift, gift.model_copy(update={"declined": True}))])


def withdraw(folder: Path, gift: Gift) -> None:
    """Takes an offer off both players' pages."""
    replace_all([_replacing_offer(folder, gift, None)])


def _attempt(editor: Editor, giver: Opened, taker: Opened, gift: Gift) -> list[Change]:
    if gone := out_of_play(taker.character, taker.sheet):
        raise Refusal(f"{taker.sheet.title} is {gone}")
    sides = handing_over(giver, taker, gift.item, gift.count, gift.id, gift.reason, gift.seen)
    return [editor.attempt(opened, command) for opened, command in sides]


def _attempt_again(editor: Editor, giver: Opened, taker: Opened, gift: Gift) -> list[Change]:
    """Like `_attempt`, for an offer that has waited.

    An error tells nothing of the giver's sheet.
    """
    if giver.character.entry(gift.id):
        raise Refusal("that has been handed over already")
    try:
        return _attempt(editor, giver, taker, gift)
    except BadInput as error:
        if out_of_play(taker.character, taker.sheet):
            raise
        lack = "no longer has that as it was offered" if gift.item else "no longer has so much"
        raise Refusal(f"{giver.sheet.title} {lack}") from error


def _replacing_offer(folder: Path, old: Gift, new: Gift | None) -> Replacement:
    """The change of file that replaces an offer, or with None removes it."""
    file = read_waiting(folder)
    gifts = [new if each.id == old.id else each for each in file.contents.gifts]
    return file.change_to(file.contents.but(gifts=[each for each in gifts if each]))
