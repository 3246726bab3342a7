"""Reads an actor from Foundry's OpenD6 Space system into labelled values.

The system counts in pips, and a skill holds only what it adds to its attribute:

>>> dodge = {"name": "Dodge", "type": "skill", "system": {"attribute": "agi", "base": 4}}
>>> pairs = _items([{**dodge, "ours": {}}], {"agi": ("Flex", 9)})
>>> [(pair.label, pair.value, pair.under) for pair in pairs]
[('Dodge', '4D+1', 'Flex')]
"""

from collections.abc import Iterator, Mapping
from typing import Any

from rollsheet.core.dice import PIPS_PER_DIE, die_code
from rollsheet.core.names import fold
from rollsheet.core.reading.biography import passages
from rollsheet.core.reading.play_state import CONDITIONS, in_play
from rollsheet.core.reading.statistics import item_from_data, other_numbers
from rollsheet.core.sheet import EQUIPMENT
from rollsheet.core.vocabulary import Pair
from rollsheet.games.stargate import foundry, play
from rollsheet.games.stargate.foundry import ACTION_SKILLS, ADDED, FATE_POINTS, SLOTS, item_id
from rollsheet.games.stargate.wounds import DEAD, UNHURT

_SHORT_TEXTS = {"chartype": "Type"} | {
    k: k for k in ("species", "gender", "age", "height", "weight")
}
_NUMBERS = {"move": "Move", "characterpoints": "Character points"}
_NAMES = {"str": "Strength", "agi": "Agility", "kno": "Knowledge", "met": "Metaphysics"}
_WOUND_LEVELS = {foundry.STUNNED: UNHURT} | {n: level for level, n in foundry.WOUNDS.items()}
_OUR_SKILLS = {theirs: ours for ours, theirs in ACTION_SKILLS.items()}
_GEAR = ("gear", "weapon", "armor", "cybernetic")
_TITLES = {"weapon": "Weapons", "armor": "Armour"}
_DERIVED = ("dodge", "parry", "block", "pr", "er", "strengthdamage", "initiative")
_KNOWN_IN_AN_ACTOR = (
    *("attributes", "credits", "funds", "scale", "fatepoints", "wounds", "stuns.current"),
    *(*_SHORT_TEXTS, *(f"{key}.value" for key in _NUMBERS), *(f"{key}.score" for key in _DERIVED)),
)
_KNOWN_IN_AN_ITEM = (
    *("quantity", "cost", "price", "availability", "pr", "er", "damage.score", "stun.score"),
    *("blast_radius", "range", "ammo", "ammo_price", "rof", "scale", "mods.damage", "mods.attack"),
)
"""The numbers that are read by name, or that no fight asks for. Any other is reported."""

Attributes = Mapping[str, tuple[str, int]]
"""The name and the pips in each of the system's slots."""


def from_foundry(actor: Mapping[str, Any]) -> list[Pair] | None:
    """The values of a character, an NPC or a creature; None for anything else."""
    system = actor["system"]
    slots = system.get("attributes")
    if actor["type"] not in ("character", "npc", "creature") or not isinstance(slots, Mapping):
        return None
    if not all(isinstance(slots.get(key), Mapping) for key in ("str", "agi")):
        return None
    pairs = [Pair(label, str(_nested(system, k, "content"))) for k, label in _SHORT_TEXTS.items()]
    pairs += [Pair(label, str(_nested(system, k, "value"))) for k, label in _NUMBERS.items()]
    pairs.append(Pair("Money", str(_nested(system, "credits", "value") or "")))
    pairs.append(Pair("Funds", _die_code_or_blank(_nested(system, "funds", "score"))))
    pairs.append(Pair("Scale", str(_nested(system, "scale", "score") or "")))
    pairs.append(in_play(FATE_POINTS, _nested(system, "fatepoints", "value") or None))
    pairs += _health(system, actor["type"])
    pairs += [Pair("", ": ".join(each)) for each in other_numbers(system, _KNOWN_IN_AN_ACTOR)]
    attributes = {slot: (_attribute_name(slot, each), _pips(each)) for slot, each in slots.items()}
    pairs += [Pair(name, die_code(pips), "attribute") for name, pips in attributes.values() if pips]
    for key in ("description", "personality", "background"):
        pairs += passages(_nested(system, key, "content"), key.title())
    return [*pairs, *_items(actor.get("items", ()), attributes)]


def _nested(system: Mapping[str, Any], key: str, part: str) -> Any:
    """The value of `system[key][part]`, or "" if there is none."""
    whole = system.get(key)
    value = whole.get(part) if isinstance(whole, Mapping) else None
    return "" if value is None else value


def _die_code_or_blank(pips: Any) -> str:
    return die_code(int(pips)) if int(pips or 0) else ""


def _health(system: Mapping[str, Any], kind: str) -> Iterator[Pair]:
    """The wound level, by the system's default numbering. Only a character's starts with a stun."""
    number = int(_nested(system, "wounds", "value") or 0)
    if number and kind != "character":
        number += 1
    if number in _WOUND_LEVELS:
        yield in_play(play.HEALTH, DEAD - _WOUND_LEVELS[number])
    elif number:
        yield Pair("Wounds", str(_nested(system, "wounds", "value")))
    if number == foundry.STUNNED or _nested(system, "stuns", "current"):
        yield in_play(CONDITIONS, play.STUNNED)
    if (body := _nested(system, "wounds", "body_points")) and body.get("max"):
        yield Pair("Body points", f"{body.get('current')} of {body['max']}")


def _attribute_name(slot: str, attribute: Mapping[str, Any]) -> str:
    """Its label, unless that is only a key to the system's translations."""
    label = str(attribute.get("label") or "")
    usual = _NAMES.get(slot) or next(iter(SLOTS.get(slot, ())), slot).title()
    return label if label and "OD6S." not in label else usual


def _pips(rated: Mapping[str, Any]) -> int:
    """The oldest actors have only a `score`, which later ones work out."""
    if "base" not in rated:
        return int(rated.get("score") or 0)
    return int(rated["base"] or 0) + int(rated.get("mod") or 0)


def _added_by_the_export(item: Mapping[str, Any]) -> int:
    """The pips that our export put in a skill's modifier for plus skills, if they are
    still there."""
    modifier = int(item["system"].get("mod") or 0)
    return min(int(item["ours"].get(ADDED) or 0), max(modifier, 0))


def _items(items: list[dict[str, Any]], attributes: Attributes) -> Iterator[Pair]:
    skill = ""
    for item in items:
        name, kind, system = str(item["name"]), item["type"], item["system"]
        under, pips = attributes.get(str(system.get("attribute")).lower(), ("", 0))
        # The export adds a Brawling that is not held, for the system's own sake.
        if item.get("_id") == item_id("skill", "brawl"):
            continue
        if kind == "skill" and system.get("isAdvancedSkill"):
            # Only our own export says which skill it is beneath, by putting it after that one.
            if item["exported"]:
                yield Pair(f"{skill}/+{name}", die_code(_pips(system)), "skill", under=under)
            else:
                yield Pair(f"Advanced skill, {name}", die_code(_pips(system)), "text")
        elif kind in ("skill", "specialization"):
            # In a path, a slash would make `Climbing/Jumping` two skills.
            skill = str(name if kind == "skill" else system.get("skill")).replace("/", "-")
            path = skill if kind == "skill" else f"{skill}/{name.replace('/', '-')}"
            rating = pips + _pips(system) - _added_by_the_export(item)
            yield Pair(path, die_code(rating), "skill", under=under)
        else:
            texts = passages(system.get("description"), "")
            heading = texts[0].label if texts else ""
            title = heading or str(kind).title()
            if kind in _GEAR:
                title = _TITLES.get(kind, EQUIPMENT)
            note = "\n".join(each.value for each in texts if not each.private)
            thing = item_from_data(
                name, _statistics(item, attributes), system.get("quantity"), note
            )
            yield Pair(title, kind="list", items=[thing])
            yield from (each._replace(label=name) for each in texts if each.private)


def _statistics(item: Mapping[str, Any], attributes: Attributes) -> dict[str, object]:
    """An item's statistics. The system's own replace any that our export put in its flags."""
    system, ours = item["system"], item["ours"].get("figures", {})
    statistics: dict[str, object] = {"price": system.get("cost")}
    if item["type"] == "weapon":
        statistics |= _weapon_statistics(system, attributes["str"][0])
        if fold(str(statistics["skill"])) in fold(ours.get("skill", "")):
            del statistics["skill"], statistics["specialization"]
    elif item["type"] == "armor":
        physical, energy = (
            _die_code_or_blank(system.get("pr")),
            _die_code_or_blank(system.get("er")),
        )
        statistics["protection"] = physical
        if energy != physical:
            statistics["protection against energy"] = energy or "none"
    statistics |= other_numbers(system, _KNOWN_IN_AN_ITEM)
    return {**ours, **{key: value for key, value in statistics.items() if value}}


def _weapon_statistics(system: Mapping[str, Any], strength: str) -> dict[str, object]:
    damage, stun = system.get("damage") or {}, _die_code_or_blank(_nested(system, "stun", "score"))
    zones = [zone for zone in (system.get("blast_radius") or {}).values() if zone.get("damage")]
    # Unlike every other score, a blast's damage is in whole dice.
    blasts = [(int(zone["damage"]) * PIPS_PER_DIE, zone.get("range")) for zone in zones]
    pips = int(damage.get("score") or 0)
    if not pips and blasts:
        pips = blasts[0][0]
    code = _die_code_or_blank(pips + int(_nested(system, "mods", "damage") or 0))
    only_stuns = _nested(system, "stun", "stun_only")
    if only_stuns:
        code, stun = stun or code, ""
    is_a_blow = "melee" in str(system.get("subtype")).lower() and damage.get("str", True)
    if is_a_blow or damage.get("muscle"):
        code = f"{strength}+{code or '0D'}"
    ranges = [_nested(system, "range", band) for band in ("short", "medium", "long")]
    skill = str(_nested(system, "stats", "skill"))
    return {
        "damage": code,
        "kind": "" if code else "a weapon with no damage",
        "ranges": "/".join(str(each) for each in ranges if str(each) not in ("", "0")),
        "rounds": system.get("ammo"),
        "skill": _OUR_SKILLS.get(skill, skill),
        "specialization": _nested(system, "stats", "specialization"),
        "stun": "true" if only_stuns else "",
        "stun damage": stun,
        "blast": zones[0].get("range") if zones else "",
        "outer blast": ", ".join(
            f"{_die_code_or_blank(each)} to {metres} m" for each, metres in blasts[1:]
        ),
        "rate of fire": "" if str(system.get("rof")) == "1" else system.get("rof"),
        "scale": _nested(system, "scale", "score"),
        "attack modifier": _nested(system, "mods", "attack"),
    }
