"""Keeps a sheet as it was after the rules change: until the change is accepted, or for good.

What is held is a list of differences. Each says "where today's rules give `new`, show `old`". If
something since, such as an award, has changed the piece from `new`, then `old` changes by as much.
"""

import json
from collections.abc import Sequence
from dataclasses import replace

from rollsheet.core import figures
from rollsheet.core.errors import Refusal
from rollsheet.core.figures import Difference, Piece, agree, figure, kind_of, pieces, wording
from rollsheet.core.names import fold
from rollsheet.core.sheet import Budget, Item, LedgerLine, Sheet, Stat

KEPT = "kept through a change of rules"
TRAITS = ("attribute", "skill")
_WORDING_THAT_QUOTES_FIGURES = ("summary", "story", "entry")
_SINCE = "changes since"


def to_hold(accepted: Sheet, fresh: Sheet) -> list[Difference]:
    """What to hold: the figures that differ, the wording that quotes them, and what is
    now missing."""

    def is_lost(old: Piece | None, new: Piece | None) -> bool:
        if isinstance(old, Stat) and isinstance(new, Stat) and old.key != new.key:
            # A trait that the pack no longer has is known only by its id.
            return fold(old.key) == fold(new.key) or not fresh.finished
        return new is None and not fresh.finished

    return [
        each
        for each in figures.paired(accepted, fresh)
        if not agree(each.id, each.old, each.new)
        or (
            kind_of(each.id) in _WORDING_THAT_QUOTES_FIGURES
            and not _is_unchanged(each.id, each.old, each.new)
        )
        or is_lost(each.old, each.new)
    ]


def holding(sheet: Sheet, held: Sequence[Difference]) -> Sheet:
    """The sheet with these pieces put back."""
    found = pieces(sheet)
    parts: dict[str, Piece | None] = dict(found)
    for key, old, new, follows in held:
        if key not in parts and new is not None:
            key = figures.counterpart(key, new, found) or key
        if key not in parts and follows in parts:
            order = list(parts.items())
            order.insert(list(parts).index(follows) + 1, (key, None))
            parts = dict(order)
        now = parts.get(key)
        parts[key] = piece = _with_later_changes(key, old, new, now)
        if isinstance(piece, Item) and isinstance(now, Item):
            # It is still the same item, for the ledger and in play.
            parts[key] = piece._replace(id=now.id or piece.id, gear=now.gear)
    return figures.assembled(parts, sheet)


def with_edit(shown: Sheet, before: Sheet, after: Sheet) -> Sheet:
    """Applies an edit to a sheet that is held, where today's rules go from `before` to `after`.

    Points, money and gear add up. A held number that follows from an edited trait becomes unknown.
    An edit of a held trait is refused, and so is taking back an entry that no longer counts.
    """
    held, now = to_hold(shown, before), pieces(after)
    edited = {each.id: each for each in figures.differences(before, after)}
    traits = [each.what for each in edited.values() if kind_of(each.id) in TRAITS]
    for place, each in enumerate(held):
        key, old, new, _ = each
        if isinstance(old, LedgerLine) and isinstance(new, LedgerLine):
            if old.remark != new.remark and new != now.get(key):
                raise Refusal(f"entry {old.number}")
        elif kind_of(key) in TRAITS:
            if key in edited or each.what.startswith(tuple(f"{path}/" for path in traits)):
                raise Refusal(each.what)
        elif key in edited and traits and isinstance(old, Stat) and isinstance(old.value, int):
            unknown = old._replace(value=None, bought=None, working=())
            held[place] = each._replace(old=unknown, new=now.get(key))
    return holding(after, held)


def kept_value(held: Difference) -> str:
    """One held piece as the `value` of a ledger entry."""
    sides = {"old": held.old, "new": held.new}
    value = {
        name: {"figure": figure(held.id, piece), "words": wording(piece)}
        for name, piece in sides.items()
        if piece is not None
    }
    return json.dumps({**value, "follows": held.follows}, ensure_ascii=False)


def keep(sheet: Sheet, piece_id: str, value: str) -> tuple[Sheet, str]:
    """The sheet with the piece that a ledger entry holds, and that entry in words."""
    try:
        stored = json.loads(value)
        old, new = (
            figures.restored(piece_id, side["figure"], side["words"], KEPT) if side else None
            for side in (stored.get("old"), stored.get("new"))
        )
        held = Difference(piece_id, old, new, str(stored["follows"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Refusal("the kept value cannot be read") from None
    text = f"Kept {held.what}"
    if old is None or figure(piece_id, old) is not None:
        text += f": {held.before}"
    return replace(holding(sheet, [held]), ledger=sheet.ledger), text


def _is_unchanged(key: str, new: Piece | None, now: Piece | None) -> bool:
    if figure(key, new) is not None or figure(key, now) is not None:
        return agree(key, new, now)
    if isinstance(new, list) and isinstance(now, list):
        return [line.text for line in new] == [line.text for line in now]
    return (new and wording(new)) == (now and wording(now))


def _with_later_changes(
    key: str, old: Piece | None, new: Piece | None, now: Piece | None
) -> Piece | None:
    """`old`, changed as much as `now` is from `new`."""
    if _is_unchanged(key, new, now):
        return old
    match old, now:
        case Stat(value=int()), Stat(value=int(number)):
            was = new if isinstance(new, Stat) and isinstance(new.value, int) else Stat("", 0)
            change = number - int(was.value or 0)
            after = old.plus(change, _SINCE) if change else old
            # What follows from another trait raises the total, and not the rating as bought.
            bought = old.rating + now.rating - was.rating
            return after._replace(bought=None if bought == after.value else bought)
        case Stat(value=str(kept), code=""), Stat(value=str(latest)) if isinstance(new, Stat):
            return old._replace(value=_text_with_later_changes(kept, str(new.value), latest))
        case str(), str() if isinstance(new, str):
            return _text_with_later_changes(old, new, now) or ""
        case Budget(), Budget() if isinstance(new, Budget):
            total, spent = old.total + now.total - new.total, old.spent + now.spent - new.spent
            return old._replace(total=total, spent=spent, working=())
        case Item(), _:
            had, has = (each.quantity if isinstance(each, Item) else 0 for each in (new, now))
            left = old.quantity + has - had
            return old._replace(quantity=left) if left > 0 else None
        case (list(), _) | (None, list()) | (Stat(), Stat() | None):
            return old
    return now


def _text_with_later_changes(old: str, new: str, now: str) -> str | None:
    """Carries a change such as one digit of a UPP into the old text, if the texts line up."""
    if new == old:
        return now
    if new == now:
        return old
    old_words, new_words, now_words = old.split(" "), new.split(" "), now.split(" ")
    if len(old_words) == len(new_words) == len(now_words) > 1:
        words = list(map(_text_with_later_changes, old_words, new_words, now_words))
        return None if None in words else " ".join(map(str, words))
    if len(old) == len(new) == len(now) and " " not in old and not now.isdigit():
        digits = []
        for old_digit, new_digit, now_digit in zip(old, new, now, strict=True):
            if new_digit == old_digit:
                digits.append(now_digit)
            elif new_digit == now_digit:
                digits.append(old_digit)
            else:
                return None
        return "".join(digits)
    return None
