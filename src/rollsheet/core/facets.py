"""A sheet as separate facets, so that two sheets can be compared, or one held against change."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cache
from itertools import zip_longest
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from rollsheet.core.amendments import KEEP
from rollsheet.core.character import Entry
from rollsheet.core.errors import Refusal
from rollsheet.core.names import fold
from rollsheet.core.sheet import (
    Budget,
    Item,
    LedgerLine,
    Line,
    Listing,
    Passage,
    Problem,
    Sheet,
    Stat,
    show,
)

Facets = dict[str, Any]
"""Each part of a sheet under a key such as `skills:Flex/Dodge`, in the sheet's order."""

_WORDS = ("game", "game_title", "name", "summary", "finished")
_DERIVED = ("game_title", "summary", "ledger")
"""These only put other things in words, so a change in them alone is no difference."""
_TYPES: dict[str, Any] = {
    "summary": str,
    "finished": bool,
    "attributes": Stat,
    "skills": Stat,
    "facts": Stat,
    "listings": tuple[str, Item],
    "passages": Passage,
    "story": list[Line],
}
"""The facets that a referee can keep. Problems and budgets are not among them: they stay true."""


class Difference(NamedTuple):
    """One facet that differs between two sheets, in words."""

    key: str
    what: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.what}: {self.before} -> {self.after}"


def differences(before: Sheet, after: Sheet) -> list[Difference]:
    """What a reader of the two sheets would find changed. Working and wording of problems aside."""
    old, new = _facets(before), _facets(after)
    found = []
    for key in _in_order(new, old):
        section = key.partition(":")[0]
        if section not in _DERIVED and _gist(old.get(key)) != _gist(new.get(key)):
            was, now = old.get(key), new.get(key)
            what = _title(key, was or now)
            if section == "story" and was and now:
                was, now = _only_in(was, now), _only_in(now, was)
            found.append(Difference(key, what, _words(was), _words(now)))
    return found


def clashes(accepted: Sheet, base: Sheet, fresh: Sheet) -> list[str]:
    """What both a change of rules and an edit alter, so that neither can be shown alone.

    `base` and `fresh` are the accepted and the present inputs under the present rules, so what
    differs between them is the edit. Points and money do not clash: they simply add up.
    """
    ruled = {change.key: change for change in differences(accepted, base)}
    edited = [change.key for change in differences(base, fresh)]
    traits = [key.partition(":")[2] for key in edited if key.startswith(("attributes:", "skills:"))]
    beneath = tuple(f"skills:{path}/" for path in traits)
    held = _facets(accepted)

    def adds_up(key: str) -> bool:
        if key.startswith("facts:"):
            # A number that follows from a trait need not follow it in a straight line.
            return not traits or (key in held and isinstance(held[key].value, str))
        return key.startswith(("budgets:", "problems:", "approvals:", "waived:"))

    # An entry that the new rules no longer count cannot be taken back or corrected by them.
    lines = zip_longest(accepted.ledger, base.ledger, fresh.ledger)
    entries = [
        f"entry {k.number}" for k, w, n in lines if k and w and k.remark != w.remark and w != n
    ]
    return entries + [
        change.what
        for key, change in ruled.items()
        if (key in edited and not adds_up(key)) or key.startswith(beneath)
    ]


def rebased(accepted: Sheet, base: Sheet, fresh: Sheet) -> Sheet:
    """The accepted sheet with a later edit, and without the change of rules.

    If the two clash, only the edit's text is carried over. The rest waits with the change.
    """
    held, old, new = _facets(accepted), _facets(base), _facets(fresh)
    only_text = bool(clashes(accepted, base, fresh))
    merged = {}
    for key in _in_order(new, held):
        kept, was, now = held.get(key), old.get(key), new.get(key)
        if was == now or (only_text and not key.startswith(("name", "passages:"))):
            merged[key] = kept
        else:
            merged[key] = now if _gist(kept) == _gist(was) else _both_changed(kept, was, now)
    return _assembled(merged)


def renamed(accepted: Sheet, fresh: Sheet) -> Sheet:
    """The accepted sheet with each attribute and skill under the name that its id has now."""

    def updated(old: Sequence[Stat], new: Sequence[Stat]) -> list[Stat]:
        names = {stat.trait: stat for stat in new if stat.trait}
        return [
            stat._replace(key=now.key, label=now.label) if (now := names.get(stat.trait)) else stat
            for stat in old
        ]

    attributes = updated(accepted.attributes, fresh.attributes)
    return replace(accepted, attributes=attributes, skills=updated(accepted.skills, fresh.skills))


def keeping(accepted: Sheet, fresh: Sheet) -> list[Entry]:
    """Entries that make the fresh sheet read as the accepted one does.

    A trait that the pack renamed takes its new name. It keeps the old one if the pack lost it, so
    that it is known only by its id, or if creation no longer gets far enough to name it.
    """
    old, new = _facets(renamed(accepted, fresh)), _facets(fresh)
    names = {
        stat.trait: stat.key for stat in (*accepted.attributes, *accepted.skills) if stat.trait
    }
    respelt = {
        key: facet._replace(key=name)
        for key, facet in old.items()
        if key.startswith(("attributes:", "skills:"))
        and (name := names.get(facet.trait, facet.key)) != facet.key
        and (fold(name) == fold(facet.key) or not fresh.finished)
    }
    order = _in_order(new, old)
    return [
        Entry(
            KEEP,
            trait=key,
            value=json.dumps([respelt.get(key, old.get(key)), new.get(key), before]),
        )
        for before, key in zip(["", *order], order, strict=False)
        if key.partition(":")[0] in _TYPES
        and (key in respelt or _gist(old.get(key)) != _gist(new.get(key)))
    ]


def hold(sheet: Sheet, entry: Entry) -> str:
    """Carries out one of `keeping`'s entries. Whatever changed the facet since still counts."""
    try:
        kept, was, before = _adapter(entry.trait.partition(":")[0]).validate_json(entry.value)
    except (KeyError, ValueError):
        raise Refusal("the kept value cannot be read") from None
    facets = _facets(sheet)
    now = facets.get(entry.trait)
    facets[entry.trait] = kept if _gist(was) == _gist(now) else _both_changed(kept, was, now)
    if now is None and before in facets:
        order = list(facets)[:-1]
        order.insert(order.index(before) + 1, entry.trait)
        facets = {key: facets[key] for key in order}
    held = _assembled(facets)
    for field in fields(Sheet):
        setattr(sheet, field.name, getattr(held, field.name))
    title = _title(entry.trait, kept or was)
    # Long text is on the sheet already.
    return f"Kept {title}" if isinstance(kept, Passage | list) else f"Kept {title}: {_words(kept)}"


@cache
def _adapter(section: str) -> TypeAdapter[Any]:
    facet = _TYPES[section] | None
    return TypeAdapter(tuple[facet, facet, str])  # type: ignore[valid-type]


def _facets(sheet: Sheet) -> Facets:
    facets: Facets = {}
    seen: Counter[str] = Counter()
    for key, facet in _parts(sheet):
        seen[key] += 1
        facets[key if seen[key] == 1 else f"{key} #{seen[key]}"] = facet
    return facets


def _parts(sheet: Sheet) -> Iterator[tuple[str, Any]]:
    for field in fields(Sheet):
        section, content = field.name, getattr(sheet, field.name)
        if section in _WORDS:
            yield section, content
        elif section == "listings":
            for title, items in content:
                yield from ((f"listings:{title}/{item.name}", (title, item)) for item in items)
        elif section == "story":
            yield from ((f"story:{title}", lines) for title, lines in sheet.chapters())
        else:
            yield from ((f"{section}:{facet[0]}", facet) for facet in content)


def _assembled(facets: Facets) -> Sheet:
    parts: dict[str, Any] = {}
    listings: dict[str, list[Item]] = {}
    for key, facet in facets.items():
        section = key.partition(":")[0]
        if facet is None:
            continue
        if section in _WORDS:
            parts[section] = facet
        elif section == "listings":
            listings.setdefault(facet[0], []).append(facet[1])
        else:
            parts.setdefault(section, []).extend(facet if section == "story" else [facet])
    return Sheet(**parts, listings=[Listing(title, items) for title, items in listings.items()])


def _in_order(first: Iterable[str], second: Iterable[str]) -> list[str]:
    """The keys of `first`, with each that only `second` has after the one it follows there."""
    followers: dict[str, list[str]] = {"": [], **{key: [] for key in first}}
    anchor = ""
    for key in second:
        if key in followers:
            anchor = key
        else:
            followers[anchor].append(key)
    return [each for key, rest in followers.items() for each in (key, *rest) if each]


def _gist(facet: Any) -> object:
    """What counts when two facets are compared."""
    match facet:
        case Stat():
            return facet.value, facet.value if facet.bought is None else facet.bought
        case Budget():
            return facet.total, facet.spent
        case Problem():
            return facet.amount, facet.waived
        case (str(), Item() as item):
            return item.note, item.quantity, [stat.value for stat in item.stats]
        case list():
            return [line.text for line in facet]
    return facet


def _both_changed(kept: Any, was: Any, now: Any) -> Any:
    """A facet that the rules changed from `kept` to `was`, and the player from `was` to `now`."""
    match kept, now:
        case Stat(value=int()), Stat(value=int(number)):
            since = number - (was.value if was and isinstance(was.value, int) else 0)
            after = kept.plus(since, "changes since") if since else kept
            # What follows from another trait raises the total, and not the rating as bought.
            bought = kept.rating + now.rating - (was.rating if was else 0)
            return after._replace(bought=None if bought == after.value else bought)
        case Stat(value=str(old)), Stat(value=str(new)) if was and isinstance(was.value, str):
            return kept._replace(value=_merged_words(old, was.value, new))
        case str(), str() if was is not None:
            return _merged_words(kept, was, now)
        case Budget(), Budget() if was:
            total, spent = now.total - was.total, now.spent - was.spent
            working = [*kept.working, ("changes since", spent)] if spent else kept.working
            return kept._replace(
                total=kept.total + total, spent=kept.spent + spent, working=working
            )
        case (str() as title, Item() as item), _:
            since = (now[1].quantity if now else 0) - (was[1].quantity if was else 0)
            left = item.quantity + since
            return (title, item._replace(quantity=left)) if left > 0 else None
        case (None, Stat()) | (LedgerLine() | Problem(), _):
            return now
    return kept


def _merged_words(kept: str, was: str, now: str) -> str:
    """Carries a change such as one digit of a UPP into the kept text, where the texts line up."""
    words = [text.split(" ") for text in (kept, was, now)]
    if len(words[0]) == len(words[1]) == len(words[2]) > 1:
        return " ".join(map(_merged_words, *words))
    if kept != was and len(kept) == len(was) == len(now):
        return "".join(n if k == w else k for k, w, n in zip(kept, was, now, strict=True))
    return now if kept == was else kept


def _only_in(lines: list[Line], others: list[Line]) -> list[Line]:
    told = {line.text for line in others}
    return [line for line in lines if line.text not in told]


def _title(key: str, facet: Any) -> str:
    section, _, name = key.partition(":")
    if section == "facts":
        return str(facet.name)
    if isinstance(facet, Problem):
        return {"problems": "Problem", "approvals": "Approval"}.get(section, "Waiver")
    return f"Story of {name}" if section == "story" else name or section.capitalize()


def _words(facet: Any) -> str:
    match facet:
        case None:
            return "none"
        case bool():
            return "yes" if facet else "no"
        case Stat() if facet.bought not in (None, facet.value):
            return f"{facet.shown} ({show(facet.bought, facet.unit)} bought)"
        case Stat() | Budget():
            return facet.shown
        case Problem():
            return facet.message
        case Passage():
            return "private text" if facet.private else facet.text
        case (str(), Item() as item):
            numbers = [f"{stat.name} {stat.shown}" for stat in item.stats]
            return ", ".join(filter(None, [item.shown, item.note, *numbers]))
        case list():
            return " ".join(line.text for line in facet) or "none"
    return str(facet)
