"""A Foundry VTT actor for the OpenD6 Space system. Its ratings are in pips, as ours are."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rollsheet.core.foundry_html import paragraphs
from rollsheet.core.names import fold
from rollsheet.core.pack import Gear
from rollsheet.core.sheet import EQUIPMENT, Passage, Sheet, Stat, Track
from rollsheet.core.typed_gear import foundry_flags
from rollsheet.games.stargate import play, wounds
from rollsheet.games.stargate.play_model import OwnGear
from rollsheet.games.stargate.sheet import pack_values

VERSIONS = {"systemId": "nonex-ist-od6s", "systemVersion": "3.0.0", "coreVersion": "14.361"}
SLOTS = {
    "str": ("muscle", "strength", "brawn", "physique"),
    "agi": ("flex", "agility", "dexterity", "reflexes"),
    "kno": ("savvy", "knowledge", "intellect"),
    "per": ("perception",),
    "mec": ("mechanical",),
    "tec": ("technical",),
    **dict.fromkeys(("ca1", "ca2", "ca3", "ca4"), ()),
}
"""The system's attributes, with the names that belong in each. Any other takes the first free."""
ACTION_SKILLS = {"brawl": "Brawling", "melee": "Melee Combat", "dodge": "Dodge"}
"""The names by which the system's actions look for these skills of ours."""
USUAL_MAXIMUM = 15
ADDED = "addedToRolls"
"""Our flag on a skill: the part of its `mod` that other skills give, which an import leaves out."""
FATE_POINTS = "Fate points"
"""The name of the counter that holds the system's fate points, which these rules lack."""
HEALTHY, STUNNED = 0, 1
WOUNDS = {
    wounds.WOUNDED: 2,
    wounds.WOUNDED_TWICE: 3,
    wounds.INCAPACITATED: 4,
    wounds.MORTALLY_WOUNDED: 5,
    wounds.DEAD: 6,
}
"""The system's number for each of our wounds, at its default deadliness for characters."""


def actor(sheet: Sheet) -> Mapping[str, object]:
    """The actor that Foundry's Import Data takes."""
    facts = {fact.key: fact for fact in sheet.facts if fact.value is not None}
    slots = _slots(sheet.attributes)
    attributes = {slots[each.key]: each for each in sheet.attributes}
    # Initiative rolls Perception, whose pool is negative if it is left at nothing.
    attributes.setdefault("per", attributes.get("kno", sheet.attributes[0]))

    def content(*keys: str) -> dict[str, str]:
        return {"content": next((facts[key].shown for key in keys if key in facts), "")}

    def value(key: str) -> dict[str, int]:
        return {"value": facts[key].rating if key in facts else 0}

    snaps = [Passage(each.name, each.note) for each in sheet.attributes if each.note]
    looks = [each for each in sheet.passages if each.title == "Description"]
    past = [each for each in sheet.passages if each.private or each.title == "Background"]
    others = [each for each in sheet.passages if each not in (*looks, *past)]
    values = [Passage(name, shown) for name, shown in pack_values(sheet)]
    if "rank" in facts:
        values.insert(0, Passage("Rank", facts["rank"].shown))
    return {
        "name": sheet.title,
        "type": "character",
        "img": "icons/svg/mystery-man.svg",
        "system": {
            "attributes": {
                slot: {"label": a.name, "base": a.rating, "max": max(a.rating, USUAL_MAXIMUM)}
                for slot, a in attributes.items()
            },
            "move": value("move"),
            "characterpoints": value("character_points"),
            "credits": value("money"),
            **_health(sheet),
            "fatepoints": {"value": sum(each.now for each in sheet.tracks if _is_fate(each))},
            "chartype": content("type", "template"),
            "species": content("species"),
            "gender": content("gender"),
            "age": content("age"),
            "height": content("height_cm"),
            "weight": content("weight_kg"),
            "description": {"content": _sections([*looks, *snaps, *values])},
            "personality": {"content": _sections(others)},
            "background": {"content": _sections(past)},
        },
        "items": [*_skills(sheet, slots), *_listed(sheet, slots)],
        "effects": [],
        "flags": {},
        "prototypeToken": {"name": sheet.title, "actorLink": True},
        "_stats": VERSIONS,
    }


def _health(sheet: Sheet) -> dict[str, dict[str, int]]:
    """The system takes dice off for a wound by `wounds`, and for a stun by `stuns`."""
    track = next((t for t in sheet.tracks if t.name == play.HEALTH and not t.counter), None)
    level = wounds.DEAD - track.now if track else wounds.UNHURT
    if sheet.fate == "dead":
        level = wounds.DEAD
    if play.STUNNED not in sheet.conditions:
        return {"wounds": {"value": WOUNDS.get(level, HEALTHY)}}
    stun = {"value": 1, "current": 1, "rounds": 1}
    return {"wounds": {"value": WOUNDS.get(level, STUNNED)}, "stuns": stun}


def _is_fate(track: Track) -> bool:
    return fold(track.name) == fold(FATE_POINTS)


def _slots(attributes: Sequence[Stat]) -> dict[str, str]:
    """Which of the system's slots each attribute takes: one that suits its name, or any
    free one."""
    free, slots = dict(SLOTS), {}
    for each in attributes:
        spellings = {fold(each.name), each.trait}
        if slot := next((slot for slot, names in free.items() if spellings & set(names)), None):
            slots[each.key] = slot
            del free[slot]
    others = [each.key for each in attributes if each.key not in slots]
    return slots | dict(zip(others, free, strict=False))


def _skill_names(sheet: Sheet) -> dict[str, str]:
    names = {skill.key: skill.name for skill in sheet.skills}
    for skill in sheet.skills:
        name = ACTION_SKILLS.get(skill.trait.partition("/")[2])
        if name and name not in names.values():
            names[skill.key] = name
    return names


def _skills(sheet: Sheet, slots: Mapping[str, str]) -> Iterator[dict[str, object]]:
    names = _skill_names(sheet)
    for attribute in sheet.attributes:
        slot = slots[attribute.key]
        for skill in (each for each in sheet.skills if each.path[0] == attribute.key):
            system: dict[str, object] = {"attribute": slot, "base": skill.rating - attribute.rating}
            kind, parent = "skill", names.get("/".join(skill.path[:-1]))
            if skill.name.startswith("+"):
                note = paragraphs(f"A plus skill, which counts in the modifier of {parent}.")
                system |= {"base": skill.rating, "isAdvancedSkill": True, "description": note}
            elif parent:
                kind, system["skill"] = "specialization", parent
            flags = {}
            if isinstance(skill.value, int) and skill.value != skill.rating:
                # The system knows nothing of what plus skills add, but it rolls `base` plus `mod`.
                system["mod"] = added = skill.value - skill.rating
                flags["rollsheet"] = {ADDED: added}
            item = _item(skill.key, names[skill.key].removeprefix("+"), kind, system)
            yield item | {"flags": flags}
        # With no such skill the system brawls with Agility, where these rules use Muscle.
        if attribute.trait == "muscle" and attribute.value and "Brawling" not in names.values():
            yield _item("brawl", "Brawling", "skill", {"attribute": slot, "base": 0})


def _listed(sheet: Sheet, slots: Mapping[str, str]) -> Iterator[dict[str, object]]:
    equipment = sheet.listed(EQUIPMENT)
    # The system adds up all the armour that is equipped, where these rules count only the best.
    carried = [item for item in equipment if item.key not in sheet.put_down]
    best_armour = max(carried, key=lambda item: item.gear.armour if item.gear else 0, default=None)
    for place, item in enumerate(equipment):
        kind, fields = _kind_and_fields(item.gear, sheet, slots) if item.gear else ("gear", {})
        if kind == "armor":
            fields["equipped"] = {"value": item is best_armour}
        elif kind == "weapon":
            fields["equipped"] = {"value": item.key not in sheet.put_down}
        words = [item.note, *(f"{stat.name}: {stat.shown}" for stat in item.stats)]
        system = {"quantity": item.quantity, "description": paragraphs("\n".join(words))}
        written = _item(f"{place} {item.name}", item.name, kind, system | fields)
        yield written | {"flags": foundry_flags(item)}
    for title, items in sheet.listings:
        if title == EQUIPMENT:
            continue
        for place, item in enumerate(items):
            system = {"description": paragraphs(item.note, title)}
            yield _item(f"{title} {place}", item.shown, "specialability", system)


def _kind_and_fields(
    gear: Gear, sheet: Sheet, slots: Mapping[str, str]
) -> tuple[str, dict[str, object]]:
    """The kind of item, and its fields. Damage that is in words leaves it plain gear."""
    cost = {"cost": gear.price or 0}
    if isinstance(gear, OwnGear) and gear.code:
        attribute, pips = gear.code
        if not attribute:
            subtype = "RANGED"
        elif gear.ranges:
            subtype = "THROWN"
        else:
            subtype = "MELEE"
        return "weapon", {
            **cost,
            "subtype": f"NONEX_IST_OD6S.{subtype}",
            "damage": {
                "type": "p",
                "score": pips,
                "str": subtype == "MELEE",
                "muscle": subtype == "THROWN",
            },
            "range": dict(zip(("short", "medium", "long"), map(str, gear.ranges), strict=False)),
            "ammo": gear.rounds,
            "stats": _used_with(gear, sheet, slots),
        }
    if pips := gear.armour:
        return "armor", {**cost, "pr": pips, "er": pips}
    return "gear", dict(cost)


def _used_with(gear: Gear, sheet: Sheet, slots: Mapping[str, str]) -> dict[str, str]:
    """The system finds a weapon's skill by name, and rolls Agility for one that is not held."""
    names, wanted = _skill_names(sheet), fold(gear.skill or "")
    # The catalogue gives a skill's key. Gear that a player describes gives a trait's whole id.
    for stat in sheet.skills:
        if wanted in (fold(stat.name), fold(stat.trait), fold(stat.trait.rpartition("/")[2])):
            attribute, skill, *narrower = stat.path
            specialization = narrower[0] if narrower else getattr(gear, "specialization", None)
            return {
                "attribute": slots[attribute].upper(),
                "skill": names[f"{attribute}/{skill}"],
                "specialization": specialization or "",
            }
    for attribute_stat in sheet.attributes:
        if attribute_stat.trait == wanted.partition("/")[0]:
            return {"attribute": slots[attribute_stat.key].upper()}
    return {}


def _item(key: str, name: str, kind: str, system: Mapping[str, object]) -> dict[str, object]:
    its_id = item_id(kind, key)
    return {"_id": its_id, "name": name, "type": kind, "system": system, "_stats": VERSIONS}


def item_id(kind: str, key: str) -> str:
    """Sixteen letters and digits, the same in every export."""
    return hashlib.sha256(f"{kind} {key}".encode()).hexdigest()[:16]


def _sections(passages: Iterable[Passage]) -> str:
    return "".join(paragraphs(each.text, each.title) for each in passages)
