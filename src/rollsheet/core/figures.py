"""A sheet's figures: the values that a file stores, to notice when a change of rules alters them.

A sheet comes apart into pieces, each under an id such as `skill:flex/dodge`. A piece's *figure* is
its number or value, and its *wording* is the rest. Two sheets differ only where their figures do,
so wording can change freely.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from rollsheet.core.names import fold, slug
from rollsheet.core.sheet import (
    EQUIPMENT,
    OWN_WORDS,
    Budget,
    Item,
    LedgerLine,
    Line,
    Listing,
    Passage,
    Problem,
    Sheet,
    Stat,
    Track,
)

Piece = Stat | Budget | Item | Problem | Passage | LedgerLine | Track | list[Line] | str | bool
Pieces = dict[str, Piece]
Figure = int | str | list[int] | dict[str, int | str]

_SINGLE = {"title": "game_title", "summary": "summary", "finished": "finished", "fate": "fate"}
_SEVERAL = {
    "attribute": "attributes",
    "skill": "skills",
    "fact": "facts",
    "budget": "budgets",
    "text": "passages",
    "problem": "problems",
    "approval": "approvals",
    "waived": "waived",
    "entry": "ledger",
    "track": "tracks",
    "condition": "conditions",
}
"""The field of `Sheet` that holds each kind of piece."""
_TYPES: Mapping[str, Any] = {
    **dict.fromkeys(("title", "summary", "fate", "condition"), str),
    **dict.fromkeys(("attribute", "skill", "fact"), Stat),
    **dict.fromkeys(("problem", "approval", "waived"), Problem),
    "finished": bool,
    "budget": Budget,
    "item": Item,
    "text": Passage,
    "entry": LedgerLine,
    "track": Track,
    "story": list[Line],
}


def kind_of(piece_id: str) -> str:
    """`skill`, of `skill:flex/dodge`."""
    return piece_id.partition(":")[0]


def pieces(sheet: Sheet) -> Pieces:
    """The sheet by id, each kind in its order."""
    found: Pieces = {}
    for base, piece in _with_ids(sheet):
        piece_id, copy = base, 1
        while piece_id in found:
            copy += 1
            piece_id = f"{base} #{copy}"
        found[piece_id] = piece
    return found


def assembled(parts: Mapping[str, Piece | None], like: Sheet) -> Sheet:
    """The sheet that these pieces make, for the character of `like`."""
    fields: dict[str, Any] = {}
    listings: dict[str, list[Item]] = {}
    for piece_id, piece in parts.items():
        kind, _, name = piece_id.partition(":")
        if isinstance(piece, Item):
            listings.setdefault(name.partition("/")[0], []).append(piece)
        elif isinstance(piece, list):
            fields.setdefault("story", []).extend(piece)
        elif piece is not None and kind in _SINGLE:
            fields[_SINGLE[kind]] = piece
        elif piece is not None:
            fields.setdefault(_SEVERAL[kind], []).append(piece)
    lists = [Listing(title, items) for title, items in listings.items()]
    return Sheet(**fields, listings=lists, game=like.game, id=like.id, name=like.name)


def figures(sheet: Sheet) -> dict[str, Figure]:
    """Ratings, facts, quantities, budgets, whether it is finished, and its problems, by id."""
    found = ((key, figure(key, piece)) for key, piece in pieces(sheet).items())
    return {key: value for key, value in found if value is not None}


def figure(piece_id: str, piece: Piece | None) -> Figure | None:
    """The figure of one piece, or None if it is only wording."""
    match piece:
        case Stat(value=int(value), bought=int(bought)) if bought != value:
            return [value, bought]
        case Stat(value=str(words)):
            return None if piece.code == OWN_WORDS else piece.code or words
        case Stat():
            return piece.value
        case Budget():
            return [piece.total, piece.spent]
        case Item():
            numbers = {stat.key: stat.value for stat in piece.stats if stat.value is not None}
            return {"quantity": piece.quantity, **numbers} if numbers else piece.quantity
        case Problem() if kind_of(piece_id) == "problem":
            return piece.amount
        case bool():
            return piece
    return None


def wording(piece: Piece) -> Any:
    """All of a piece but its figure and its working, as plain data."""
    match piece:
        case Stat():
            if piece.code:  # The code is its figure, so its value is only wording.
                return _fields(piece, "working", "bought")
            return _fields(piece, "working", "bought", "value")
        case Budget():
            return _fields(piece, "working", "total", "spent")
        case Item():
            stats = {"stats": list(map(wording, piece.stats))} if piece.stats else {}
            return _fields(piece, "quantity", "stats", "gear") | stats
        case list():
            return [_fields(line, "chapter") for line in piece]
        case LedgerLine():
            return _fields(piece, "number", "date", "reason", "id")
        case Problem() | Passage() | Track():
            return _fields(piece)
    return piece


def restored(piece_id: str, value: Any, words: Any, source: str) -> Piece:
    """The piece with this figure and wording, or `ValueError`. Its working names `source`."""
    kind, _, name = piece_id.partition(":")
    try:
        if _TYPES[kind] is Stat:
            words = _stat(value, words, source)
        elif kind == "budget":
            words = {**words, "total": value[0], "spent": value[1]}
        elif kind == "item":
            numbers = value if isinstance(value, dict) else {"quantity": value}
            stats = [_stat(numbers.get(s["key"]), s, source) for s in words.get("stats", ())]
            words = {**words, "quantity": numbers["quantity"], "stats": stats}
        elif kind == "story":
            words = [{**line, "chapter": name.partition(" #")[0]} for line in words]
        elif kind == "entry":
            words = {**words, "number": 0, "date": "", "id": name}
        return checked(kind, words)
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(piece_id) from error


def checked(kind: str, fields: object) -> Piece:
    """A piece of this kind from plain data, or `ValueError`."""
    piece: Piece = _adapter(kind).validate_python(fields)
    return piece


class Difference(NamedTuple):
    """One piece as two sheets have it. `follows` is the id of the piece before it."""

    id: str
    old: Piece | None
    new: Piece | None
    follows: str = ""

    def __str__(self) -> str:
        return f"{self.what}: {self.before} -> {self.after}"

    @property
    def what(self) -> str:
        """What the piece is called."""
        kind, _, name = self.id.partition(":")
        match piece := self.old or self.new:
            case Stat():
                return piece.name if kind == "fact" else piece.key
            case Budget():
                return piece.label
            case Item():
                return f"{name.partition('/')[0]}/{piece.name}"
            case list():
                return f"Story of {name}"
        return kind.capitalize() if isinstance(piece, Problem) or not name else name

    @property
    def before(self) -> str:
        """The old figure in words."""
        return _shown(self.old)

    @property
    def after(self) -> str:
        """The new figure in words."""
        return _shown(self.new)


def differences(before: Sheet, after: Sheet) -> list[Difference]:
    """Each figure that is not the same in the two sheets."""
    return [each for each in paired(before, after) if not agree(each.id, each.old, each.new)]


def paired(before: Sheet, after: Sheet) -> list[Difference]:
    """Every piece of either sheet beside its counterpart in the other, alike or not."""
    old, new = pieces(before), pieces(after)
    spare = {key: piece for key, piece in new.items() if key not in old}
    for key in [key for key in old if key not in new]:
        if other := counterpart(key, old[key], spare):
            old = {other if each == key else each: piece for each, piece in old.items()}
            del spare[other]
    order = _merged_order(new, old)
    return [
        Difference(key, old.get(key), new.get(key), follows)
        for follows, key in zip(["", *order], order, strict=False)
    ]


def counterpart(piece_id: str, piece: Piece | None, among: Pieces) -> str | None:
    """The id of the same thing among other pieces. One whose id differs is found by its name."""
    place = piece_id.partition("/")[0] if isinstance(piece, Item) else kind_of(piece_id) + ":"
    same_kind: dict[str, Any] = {key: each for key, each in among.items() if key.startswith(place)}
    match piece:
        case Stat():
            found = [key for key, each in same_kind.items() if fold(each.key) == fold(piece.key)]
        case Budget(id=""):
            found = [key for key, each in same_kind.items() if each.label == piece.label]
        case Item(id=""):
            found = [key for key, each in same_kind.items() if fold(each.name) == fold(piece.name)]
            found += [key for key, each in same_kind.items() if fold(each.id) == fold(piece.name)]
            found += [
                key for key, each in same_kind.items() if piece.note and each.note == piece.note
            ]
        case Item(stats=[]) if place == f"item:{EQUIPMENT}":
            # Gear that was only a name takes the catalogue's id once the catalogue has it.
            found = [key for key, each in same_kind.items() if fold(each.name) == fold(piece.name)]
        case Item() if place == f"item:{EQUIPMENT}" and piece.id == slug(piece.name):
            # So does gear that a file knows by the slug of its name.
            listed = {
                key: each for key, each in same_kind.items() if each.id and each.id == slug(each.id)
            }
            found = [key for key, each in listed.items() if each.name == piece.name]
        case _:
            found = []
    return next(iter(found), None)


def agree(piece_id: str, old: Piece | None, new: Piece | None) -> bool:
    """Whether two versions of a piece have the same figure. A stat that an item gains is
    no change."""
    first, second = figure(piece_id, old), figure(piece_id, new)
    if isinstance(old, Item) and isinstance(new, Item):
        numbers = {stat.key: stat.value for stat in new.stats}
        alike = all(numbers.get(stat.key) == stat.value for stat in old.stats)
        return alike and old.quantity == new.quantity
    if any(isinstance(each, Stat) and each.code == OWN_WORDS for each in (old, new)):
        return True
    if isinstance(old, Stat) and isinstance(new, Stat) and isinstance(old.value, str):
        return first == second or old.value == new.value
    return first == second


def _with_ids(sheet: Sheet) -> Iterator[tuple[str, Piece]]:
    for kind, field in _SINGLE.items():
        yield kind, getattr(sheet, field)
    for kind, field in _SEVERAL.items():
        for piece in getattr(sheet, field):
            # A piece with no id goes by its first field: a title, a label or an entry's number.
            if isinstance(piece, str):
                yield f"{kind}:{piece}", piece
            else:
                name = getattr(piece, "id", "") or piece[0]
                yield f"{kind}:{name}", piece
    for title, items in sheet.listings:
        yield from ((f"item:{title}/{item.key}", item) for item in items)
    yield from ((f"story:{title}", lines) for title, lines in sheet.chapters())


def _fields(piece: Any, *without: str) -> dict[str, Any]:
    """A record's fields as a dict, less those named and those that are empty by default."""
    defaults = piece._field_defaults
    return {
        name: value
        for name, value in zip(piece._fields, piece, strict=True)
        if name not in without and (value or name not in defaults or defaults[name])
    }


def _stat(value: Any, words: Mapping[str, Any], source: str) -> dict[str, Any]:
    value, bought = value if isinstance(value, list) else (value, None)
    working = [(source, value)] if isinstance(value, int) else []
    return {"value": value, "bought": bought, "working": working, **words}


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(_TYPES[kind])


def _merged_order(first: Iterable[str], second: Iterable[str]) -> Sequence[str]:
    """The ids of `first`, with each that only `second` has after the one it follows there."""
    followers: dict[str, list[str]] = {"": [], **{key: [] for key in first}}
    anchor = ""
    for key in second:
        if key in followers:
            anchor = key
        else:
            followers[anchor].append(key)
    return [each for key, rest in followers.items() for each in (key, *rest) if each]


def _shown(piece: Piece | None) -> str:
    match piece:
        case bool():
            return "yes" if piece else "no"
        case Stat() if piece.bought not in (None, piece.value):
            return f"{piece.shown} ({piece._replace(value=piece.bought).shown} bought)"
        case Stat() | Budget():
            return piece.shown
        case Problem():
            return piece.message
        case Item():
            numbers = [f"{stat.name} {stat.shown}" for stat in piece.stats]
            return ", ".join(filter(None, [piece.shown, piece.note.removesuffix("."), *numbers]))
    return "none" if piece is None else "as written"
