"""Reads an actor from Foundry's mgt2e system into labelled values.

>>> skills = {"guncombat": {"trained": True, "specialities": {"slug": {"value": 2}}}}
>>> [(pair.label, pair.value) for pair in _skills(skills)]
[('Gun Combat', '0'), ('Gun Combat (Slug)', '2')]
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from rollsheet.core.reading.biography import passages
from rollsheet.core.reading.play_state import in_play
from rollsheet.core.reading.statistics import item_from_data, other_numbers
from rollsheet.core.sheet import EQUIPMENT
from rollsheet.core.vocabulary import Pair
from rollsheet.games.traveller.model import NAMES

_CHARACTERISTICS = {name[:3].upper(): name for name in NAMES.values()}
_RUN_TOGETHER = {
    "guncombat": "Gun Combat",
    "heavyweapons": "Heavy Weapons",
    "jackofalltrades": "Jack-of-all-Trades",
    "vaccsuit": "Vacc Suit",
}
_GEAR = ("item", "weapon", "armour", "augment", "software")
_TITLES = {"weapon": "Weapons", "armour": "Armour"}
_KNOWN_IN_AN_ACTOR = (
    *("characteristics", "damage", "hits", "sophont", "finance", "terms", "skills"),
    *("initiative.value", "initiative.base", "weightCarried", "heavyLoad", "maxLoad"),
)
_KNOWN_IN_AN_ITEM = (
    *("quantity", "weight", "cost", "tl", "legality"),
    *("armour.protection", "armour.otherProtection"),
    *("weapon.damage", "weapon.range", "weapon.magazine", "weapon.ammo", "weapon.magazineCost"),
    *("weapon.damageBonus", "weapon.attackBonus"),
)
"""The numbers that are read by name, or that no fight needs. Any other is reported."""
_LONG_RANGE = 2
"""The system's long range is so many times a weapon's own, and has our far range's DM of -2."""


def from_mgt2e(actor: Mapping[str, Any]) -> list[Pair] | None:
    """The values of a traveller or an NPC; None for anything else."""
    system = actor["system"]
    scores = system.get("characteristics")
    if actor["type"] not in ("traveller", "npc") or not isinstance(scores, Mapping):
        return None
    if not _CHARACTERISTICS.keys() <= scores.keys():
        return None
    shown = {
        key: each for key, each in scores.items() if key in _CHARACTERISTICS or each.get("show")
    }
    pairs = [
        Pair(_CHARACTERISTICS.get(key, key), str(each["value"])) for key, each in shown.items()
    ]
    for key, damage in (system.get("damage") or {}).items():
        if lost := int(damage.get("value") or 0):
            pairs.append(in_play(_CHARACTERISTICS.get(key, key), int(scores[key]["value"]) - lost))
    if actor["type"] == "npc":
        # An NPC has one pool of hits, which does not say what was hurt.
        pairs.append(Pair("Hits lost", str((system.get("hits") or {}).get("damage") or "")))
    details = {**(system.get("sophont") or {}), **(system.get("finance") or {})}
    details["terms"] = system.get("terms")
    pairs += [Pair(key, str(value)) for key, value in details.items() if value and value != "0"]
    pairs += [Pair("", ": ".join(each)) for each in other_numbers(system, _KNOWN_IN_AN_ACTOR)]
    pairs += passages(system.get("description"), "Description")
    skills = system.get("skills") or {}
    return [*pairs, *_skills(skills), *_items(actor["items"], skills)]


def _skill_name(key: str, skill: Mapping[str, Any]) -> str:
    """Its label, or else its key in words: `remoteOps` is Remote Ops."""
    in_words = re.sub("(?=[A-Z])", " ", key).title()
    return str(skill.get("label") or _RUN_TOGETHER.get(key, in_words))


def _skills(skills: Mapping[str, Any]) -> Iterator[Pair]:
    for key, skill in skills.items():
        if not skill.get("trained"):
            continue
        name = _skill_name(key, skill)
        yield Pair(name, str(skill.get("value") or 0), "skill")
        for narrow_key, narrow in (skill.get("specialities") or {}).items():
            level = int(narrow.get("value") or 0)
            if level or (skill.get("individual") and narrow.get("trained")):
                yield Pair(f"{name} ({_skill_name(narrow_key, narrow)})", str(level), "skill")


def _items(items: list[dict[str, Any]], skills: Mapping[str, Any]) -> Iterator[Pair]:
    careers = [str(item["name"]) for item in items if item["type"] == "term"]
    yield Pair("Career", ", ".join(dict.fromkeys(careers)))
    for item in items:
        name, kind, system = str(item["name"]), item["type"], item["system"]
        texts = passages(system.get("description"), "")
        note = " ".join(each.value for each in texts if not each.private)
        yield from (each._replace(label=name) for each in texts if each.private)
        if kind in _GEAR:
            traits = (system.get("weapon") or {}).get("traits")
            note = "; ".join(filter(None, [traits, system.get("notes"), note]))
            thing = item_from_data(name, _statistics(system, skills), system.get("quantity"), note)
            yield Pair(_TITLES.get(kind, EQUIPMENT), kind="list", items=[thing])
        elif kind == "associate":
            relationship = (system.get("associate") or {}).get("relationship")
            yield Pair("Connections", f"{name} ({relationship}) {note}", "text")
        elif kind != "term" or note:
            yield Pair(f"{kind.title()}, {name}", note or name, "text")


def _statistics(system: Mapping[str, Any], skills: Mapping[str, Any]) -> dict[str, object]:
    weapon, armour = system.get("weapon") or {}, system.get("armour") or {}
    metres = int(weapon.get("range") or 0)
    return {
        "damage": weapon.get("damage"),
        "ranges": f"{metres}/{metres * _LONG_RANGE}" if metres else "",
        "rounds": weapon.get("magazine"),
        "skill": _weapon_skill(str(weapon.get("skill") or ""), skills),
        "damage bonus": weapon.get("damageBonus"),
        "attack bonus": weapon.get("attackBonus"),
        "protection": armour.get("protection"),
        f"further protection ({armour.get('otherTypes')})": armour.get("otherProtection"),
        "kg": system.get("weight"),
        "price": system.get("cost"),
        "state": "owned, but not carried" if system.get("status") == "owned" else "",
        **dict(other_numbers(system, _KNOWN_IN_AN_ITEM)),
    }


def _weapon_skill(keys: str, skills: Mapping[str, Any]) -> str:
    """The speciality in `guncombat.slug` if it is held, and otherwise the skill."""
    key, _, narrow_key = keys.partition(".")
    skill = skills.get(key) or {}
    narrow = (skill.get("specialities") or {}).get(narrow_key) or {}
    if skill.get("trained") and int(narrow.get("value") or 0):
        return f"{_skill_name(key, skill)} ({_skill_name(narrow_key, narrow)})"
    return _skill_name(key, skill)
