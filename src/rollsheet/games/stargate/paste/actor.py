"""An OpenD6 Space actor's values, under their labels."""

from collections.abc import Iterator, Mapping
from typing import Any

from rollsheet.core.dice import die_code
from rollsheet.core.reading.markup import passages
from rollsheet.core.sheet import EQUIPMENT, Item
from rollsheet.core.vocabulary import Pair
from rollsheet.games.stargate.foundry import ADDED, SLOTS, WOUNDS, item_id
from rollsheet.games.stargate.wounds import LEVELS

_WORDS = {"chartype": "Type"} | {k: k for k in ("species", "gender", "age", "height", "weight")}
_NUMBERS = {"move": "Move", "characterpoints": "Character points"}
_NAMES = {"str": "Strength", "agi": "Agility", "kno": "Knowledge", "met": "Metaphysics"}
_WOUND_LEVELS = {str(number): LEVELS[level] for level, number in WOUNDS.items()}
_GEAR = ("gear", "weapon", "armor", "cybernetic")


def from_foundry(actor: Mapping[str, Any]) -> list[Pair] | None:
    """The values of a character, an NPC or a creature; None for anything else."""
    system = actor["system"]
    slots = system.get("attributes")
    if actor["type"] not in ("character", "npc", "creature") or not isinstance(slots, Mapping):
        return None
    if not all(isinstance(slots.get(key), Mapping) for key in ("str", "agi")):
        return None
    pairs = [Pair(label, str(_part(system, k, "content"))) for k, label in _WORDS.items()]
    pairs += [Pair(label, str(_part(system, k, "value"))) for k, label in _NUMBERS.items()]
    pairs.append(Pair("Money", str(_part(system, "credits", "value") or "")))
    if wound := _WOUND_LEVELS.get(str(_part(system, "wounds", "value"))):
        pairs.append(Pair("Wounds", wound))
    attributes = {slot: (_name(slot, each), _pips(each)) for slot, each in slots.items()}
    pairs += [Pair(name, die_code(pips), "attribute") for name, pips in attributes.values() if pips]
    for key in ("description", "personality", "background"):
        pairs += passages(_part(system, key, "content"), key.title())
    return [*pairs, *_items(actor.get("items", ()), attributes)]


def _part(system: Mapping[str, Any], key: str, part: str) -> object:
    value = (system.get(key) or {}).get(part)
    return "" if value is None else value


def _name(slot: str, attribute: Mapping[str, Any]) -> str:
    """Its label, unless that is only a key to the system's translations."""
    label = str(attribute.get("label") or "")
    usual = _NAMES.get(slot) or next(iter(SLOTS.get(slot, ())), slot).title()
    return label if label and "OD6S." not in label else usual


def _pips(rated: Mapping[str, Any]) -> int:
    return int(rated.get("base") or 0) + int(rated.get("mod") or 0)


def _added_by_the_export(item: Mapping[str, Any]) -> int:
    """What plus skills put in a skill's modifier, as far as nobody has taken it out since."""
    ours = (item.get("flags") or {}).get("rollsheet") or {}
    modifier = int((item.get("system") or {}).get("mod") or 0)
    return min(int(ours.get(ADDED) or 0), max(modifier, 0))


def _items(items: list[dict[str, Any]], attributes: dict[str, tuple[str, int]]) -> Iterator[Pair]:
    skill = ""
    for item in items:
        name, kind, system = str(item["name"]), item["type"], item.get("system") or {}
        under, pips = attributes.get(str(system.get("attribute")).lower(), ("", 0))
        # The export adds a Brawling that is not held, for the system's own sake.
        if item.get("_id") == item_id("skill", "brawl"):
            continue
        if kind == "skill" and system.get("isAdvancedSkill"):
            yield Pair(f"{skill}/+{name}", die_code(_pips(system)), "skill", under=under)
        elif kind in ("skill", "specialization"):
            skill = name if kind == "skill" else str(system.get("skill"))
            path = name if kind == "skill" else f"{skill}/{name}"
            rating = pips + _pips(system) - _added_by_the_export(item)
            yield Pair(path, die_code(rating), "skill", under=under)
        else:
            title, note, *_ = [*passages(system.get("description"), ""), Pair("")][0]
            title = EQUIPMENT if kind in _GEAR else title or str(kind).title()
            quantity = max(int(system.get("quantity") or 1), 1)
            yield Pair(title, kind="list", items=[Item(name, note, (), quantity)])
