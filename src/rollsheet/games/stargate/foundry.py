"""A Foundry VTT actor for the OpenD6 Space system. Its ratings are in pips, as ours are."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rollsheet.core.names import fold
from rollsheet.core.sheet import EQUIPMENT, Item, Passage, Sheet, Stat
from rollsheet.core.words import inert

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


def actor(sheet: Sheet) -> Mapping[str, object]:
    """What Import Data takes."""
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
    equipment = [item for each in sheet.listings if each.title == EQUIPMENT for item in each.items]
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
            "chartype": content("type", "template"),
            "species": content("species"),
            "gender": content("gender"),
            "age": content("age"),
            "height": content("height_cm"),
            "weight": content("weight_kg"),
            "description": {"content": _sections([*looks, *snaps])},
            "personality": {"content": _sections(others)},
            "background": {"content": _sections(past)},
        },
        "items": [*_skills(sheet, slots), *(_gear(*each) for each in enumerate(equipment))],
        "effects": [],
        "flags": {},
        "prototypeToken": {"name": sheet.title, "actorLink": True},
        "_stats": VERSIONS,
    }


def _slots(attributes: Sequence[Stat]) -> dict[str, str]:
    free, slots = dict(SLOTS), {}
    for each in attributes:
        spellings = {fold(each.name), each.trait}
        if slot := next((slot for slot, names in free.items() if spellings & set(names)), None):
            slots[each.key] = slot
            del free[slot]
    others = [each.key for each in attributes if each.key not in slots]
    return slots | dict(zip(others, free, strict=False))


def _skills(sheet: Sheet, slots: Mapping[str, str]) -> Iterator[dict[str, object]]:
    names = {skill.key: skill.name for skill in sheet.skills}
    for skill in sheet.skills:
        name = ACTION_SKILLS.get(skill.trait.partition("/")[2])
        if name and name not in names.values():
            names[skill.key] = name
    for attribute in sheet.attributes:
        slot = slots[attribute.key]
        for skill in (each for each in sheet.skills if each.path[0] == attribute.key):
            system: dict[str, object] = {"attribute": slot, "base": skill.rating - attribute.rating}
            kind, parent = "skill", names.get("/".join(skill.path[:-1]))
            if skill.name.startswith("+"):
                note = _paragraphs(f"A plus skill: add it to every roll of {parent}.")
                system |= {"base": skill.rating, "isAdvancedSkill": True, "description": note}
            elif parent:
                kind, system["skill"] = "specialization", parent
            yield _item(skill.key, names[skill.key].removeprefix("+"), kind, system)
        # With no such skill the system brawls with Agility, where these rules use Muscle.
        if attribute.trait == "muscle" and attribute.value and "Brawling" not in names.values():
            yield _item("brawl", "Brawling", "skill", {"attribute": slot, "base": 0})


def _gear(place: int, item: Item) -> dict[str, object]:
    system = {"quantity": item.quantity, "description": _paragraphs(item.note)}
    return _item(f"{place} {item.name}", item.name, "gear", system)


def _item(key: str, name: str, kind: str, system: Mapping[str, object]) -> dict[str, object]:
    item_id = hashlib.sha256(f"{kind} {key}".encode()).hexdigest()[:16]
    return {"_id": item_id, "name": name, "type": kind, "system": system, "_stats": VERSIONS}


def _sections(passages: Iterable[Passage]) -> str:
    return "".join(f"<h3>{inert(each.title)}</h3>{_paragraphs(each.text)}" for each in passages)


def _paragraphs(text: str) -> str:
    return "".join(f"<p>{inert(line)}</p>" for line in text.splitlines() if line.strip())
