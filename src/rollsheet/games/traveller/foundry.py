"""A traveller as an actor for Foundry VTT's twodsix system."""

from hashlib import sha256
from string import capwords
from typing import Any

from rollsheet.core.dice import read_dice
from rollsheet.core.errors import BadInput
from rollsheet.core.foundry_html import paragraphs
from rollsheet.core.names import fold
from rollsheet.core.pack import Gear
from rollsheet.core.sheet import EQUIPMENT, Item, Sheet, Stat
from rollsheet.core.typed_gear import foundry_flags
from rollsheet.core.words import lower_words
from rollsheet.games.traveller.model import JACK_OF_ALL_TRADES, NAMES, PSIONICS

VERSIONS = {"systemId": "twodsix", "systemVersion": "7.5.2", "coreVersion": "14"}
PORTRAIT = "icons/svg/mystery-man.svg"
UNTRAINED = -3
MOVEMENT = {"walk": 10, "units": "m"}
"""The system's default, which it gives to an actor that is created but not to one imported."""

CHARACTERISTICS = {name[0].lower() + name[1:].replace(" ", ""): name for name in NAMES.values()}
RANGE_BANDS = {
    "pistol": ("pistol", "revolver"),
    "shotgun": ("shotgun", "carbine"),
    "assaultWeapon": ("submachine", "submachinegun", "bow"),
    "rifle": ("rifle", "crossbow"),
    "rocket": ("rocket",),
    "thrown": ("grenade", "grenades", "javelin"),
}
"""The bands of the system's default ruleset, Cepheus Engine, with words that name their weapons."""
CLOSE_QUARTERS = ("dagger", "knife", "cudgel", "club", "bayonet")
_SPARE = "alternative1", "alternative2", "alternative3"


def actor(sheet: Sheet) -> dict[str, Any]:
    """The actor that Foundry's Import Data takes. A field left out gets the system's default."""

    def number(key: str) -> int:
        stat = sheet.stat(key)
        return stat.rating if stat else 0

    # twodsix has no such skill: its levels lessen the penalty for having none.
    jacks = [skill for skill in sheet.skills if fold(skill.name) in JACK_OF_ALL_TRADES]
    jack = max((skill.rating for skill in jacks), default=0)
    untrained = _item("Untrained", "skills", {"value": min(UNTRAINED + jack, 0)}, 0)
    untrained["flags"] = {"twodsix": {"untrainedSkill": True}}
    others = [skill for skill in sheet.skills if skill not in jacks]
    skills = [
        _item(skill.name, "skills", {"value": skill.rating}, place)
        for place, skill in enumerate(others, 1)
    ]
    links = {skill.id: item for skill, item in zip(others, skills, strict=True)}
    equipment = sheet.listed(EQUIPMENT)
    carried = [item for item in equipment if item.key not in sheet.put_down]
    armour = {item.key: item.gear.armour for item in carried if item.gear}
    wielded = {item.key for item in carried if item.gear and item.gear.damage}
    worn = max(armour, key=armour.__getitem__, default="")
    gear = []
    for place, item in enumerate(equipment, len(skills) + 1):
        in_use = item.key == worn or item.key in wielded
        kind, system = _gear(item, links, untrained, in_use)
        gear.append(_item(item.name, kind, system, place) | {"flags": foundry_flags(item)})
    money = {"cash": number("credits"), "pension": number("pension")}
    age, homeworld, species = map(sheet.stat, ("age", "homeworld", "species"))
    return {
        "name": sheet.title,
        "type": "traveller",
        "img": PORTRAIT,
        "system": {
            "characteristics": _characteristics(sheet),
            "species": species.shown if species else "",
            "age": {"value": age.value if age else None},
            "movement": dict(MOVEMENT),
            "homeWorld": homeworld.shown if homeworld else "",
            "finances": {key: str(amount) for key, amount in money.items()},
            "financeValues": money,
            "untrainedSkill": untrained["_id"],
            "bio": _bio(sheet),
            "notes": "".join(paragraphs(p.text, p.title) for p in sheet.passages),
        },
        "items": [untrained, *skills, *gear],
        "effects": [],
        "flags": {},
        "prototypeToken": {"name": sheet.title, "actorLink": True},
        "_stats": dict(VERSIONS),
    }


def _characteristics(sheet: Sheet) -> dict[str, dict[str, object]]:
    """Each is 7 unless it is written, psionic strength too. Wounds are `damage`."""
    lost = {t.name: t.most - t.now for t in sheet.tracks if t.most and not t.counter}

    def written(stat: Stat | None) -> dict[str, object]:
        damage = {"damage": lost[stat.name]} if stat and lost.get(stat.name) else {}
        return {"value": max(stat.rating, 0) if stat else 0, **damage}

    further = [stat for stat in sheet.attributes if stat.id not in NAMES]
    psionics = next((s for s in further if {fold(s.id), fold(s.name)} & PSIONICS), None)
    found = {key: written(sheet.stat(name)) for key, name in CHARACTERISTICS.items()}
    found["psionicStrength"] = written(psionics or sheet.stat("psionics"))
    for key, stat in zip(_SPARE, [s for s in further if s is not psionics], strict=False):
        found[key] = written(stat) | {"displayShortLabel": stat.name[:3].upper()}
    return found


def _gear(
    item: Item, skills: dict[str, dict[str, Any]], untrained: dict[str, Any], in_use: bool
) -> tuple[str, dict[str, object]]:
    """The type of an item, and its fields. The system counts only armour that is equipped."""
    gear = item.gear
    system: dict[str, object] = {"quantity": item.quantity, "description": paragraphs(item.note)}
    if gear is None:
        return "equipment", system
    system |= {"weight": gear.kg, "price": gear.price or 0}
    if gear.damage:
        skill = skills.get(gear.skill or "")
        return "weapon", system | {
            "damage": _formula(gear.damage),
            "range": "/".join(map(str, gear.ranges)) or "Melee",
            "rangeBand": _range_band(gear),
            "magazineSize": gear.rounds,
            "ammo": gear.rounds,
            "armorPiercing": str(gear.pierces),
            "skill": (skill or untrained)["_id"],
            # By this name it finds its skill on another actor. A sheet names only those it holds.
            "associatedSkillName": skill["name"] if skill else _name_of(gear.skill or ""),
            "equipped": "equipped" if in_use else "backpack",
        }
    if gear.armour:
        return "armor", system | {
            "armor": gear.armour,
            "equipped": "equipped" if in_use else "backpack",
        }
    return "equipment", system


def _range_band(gear: Gear) -> str:
    """The band that a weapon's name suggests, or else the one that suits its longest range."""
    words = set(lower_words(gear.name))
    if not gear.ranges:
        return "closeQuarters" if words.intersection(CLOSE_QUARTERS) else "extendedReach"
    for band, names in RANGE_BANDS.items():
        if words.intersection(names):
            return band
    metres = gear.ranges[-1]
    if metres <= 100:
        return "pistol"
    return "assaultWeapon" if metres <= 250 else "rifle"


def _name_of(skill_id: str) -> str:
    """`Blade Combat`, of `blade-combat`."""
    return capwords(skill_id.replace("-", " "))


def _formula(damage: str) -> str:
    """Dice as Foundry writes them. Damage in words is no formula."""
    try:
        return read_dice(damage).code.lower()
    except BadInput:
        return ""


def _item(name: str, kind: str, system: dict[str, object], place: int) -> dict[str, Any]:
    return {
        "_id": sha256(f"{place} {name!a}".encode()).hexdigest()[:16],
        "name": name,
        "type": kind,
        "system": {"name": name, "type": kind, **system},
        "effects": [],
        "flags": {},
        "_stats": dict(VERSIONS),
    }


def _bio(sheet: Sheet) -> str:
    career = [
        f"{fact.name}: {fact.shown}"
        for fact in sheet.facts
        if fact.key in ("career", "rank", "terms", "gender") and fact.value is not None
    ]
    career += [f"{stat.name}: {stat.shown}" for stat in sheet.attributes if stat.id not in NAMES]
    career += [f"{s.name}: {s.shown}" for s in sheet.skills if fold(s.name) in JACK_OF_ALL_TRADES]
    story = [
        paragraphs(" ".join(x.text for x in lines), title) for title, lines in sheet.chapters()
    ]
    listings = [
        paragraphs("\n".join(": ".join(filter(None, [i.shown, i.note])) for i in items), title)
        for title, items in sheet.listings
        if title != EQUIPMENT
    ]
    return "".join([paragraphs("\n".join(career)), *story, *listings])
