"""A traveller as an actor for Foundry VTT's twodsix system."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from rollsheet.core.names import fold
from rollsheet.core.sheet import EQUIPMENT, Sheet
from rollsheet.core.words import inert
from rollsheet.games.traveller.model import JACK_OF_ALL_TRADES, NAMES

VERSIONS = {"systemId": "twodsix", "systemVersion": "7.5.2", "coreVersion": "14"}
PORTRAIT = "icons/svg/mystery-man.svg"
UNTRAINED = -3
MOVEMENT = {"walk": 10, "units": "m"}
"""The system's default, which it gives to an actor that is created but not to one imported."""

_CHARACTERISTICS = {name[0].lower() + name[1:].replace(" ", ""): name for name in NAMES.values()}
_CHARACTERISTICS["psionicStrength"] = "psionics"


def actor(sheet: Sheet) -> dict[str, Any]:
    """What Import Data takes. A field that is left out gets the system's default."""

    def number(key: str) -> int:
        stat = sheet.stat(key)
        return stat.rating if stat else 0

    # twodsix has no such skill: its levels lessen the penalty for having none.
    jacks = [skill for skill in sheet.skills if fold(skill.name) in JACK_OF_ALL_TRADES]
    jack = max((skill.rating for skill in jacks), default=0)
    untrained = _item("Untrained", "skills", {"value": min(UNTRAINED + jack, 0)}, 0)
    untrained["flags"] = {"twodsix": {"untrainedSkill": True}}
    held: list[tuple[str, str, dict[str, object]]] = [
        (each.name, "skills", {"value": each.rating}) for each in sheet.skills if each not in jacks
    ]
    held += [
        (item.name, "equipment", {"quantity": item.quantity, "description": _html([item.note])})
        for listing in sheet.listings
        if listing.title == EQUIPMENT
        for item in listing.items
    ]
    money = {"cash": number("credits"), "pension": number("pension")}
    age, homeworld = sheet.stat("age"), sheet.stat("homeworld")
    return {
        "name": sheet.title,
        "type": "traveller",
        "img": PORTRAIT,
        "system": {
            # Each is 7 unless it is written, psionic strength too.
            "characteristics": {
                key: {"value": max(0, number(name))} for key, name in _CHARACTERISTICS.items()
            },
            "age": {"value": age.value if age else None},
            "movement": dict(MOVEMENT),
            "homeWorld": homeworld.shown if homeworld else "",
            "finances": {key: str(amount) for key, amount in money.items()},
            "financeValues": money,
            "untrainedSkill": untrained["_id"],
            "bio": _bio(sheet),
            "notes": "".join(_html([p.text], p.title) for p in sheet.passages),
        },
        "items": [untrained, *(_item(*each, place) for place, each in enumerate(held, 1))],
        "effects": [],
        "flags": {},
        "prototypeToken": {"name": sheet.title, "actorLink": True},
        "_stats": dict(VERSIONS),
    }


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
        if fact.key in ("career", "rank", "terms") and fact.value is not None
    ]
    story = [_html([" ".join(x.text for x in lines)], title) for title, lines in sheet.chapters()]
    listings = [
        _html((": ".join(filter(None, [i.shown, i.note])) for i in listing.items), listing.title)
        for listing in sheet.listings
        if listing.title != EQUIPMENT
    ]
    return "".join([_html(career), *story, *listings])


def _html(texts: Iterable[str], heading: str = "") -> str:
    lines = [line for text in texts for line in text.splitlines() if line.strip()]
    head = f"<h3>{inert(heading)}</h3>" if heading else ""
    return head + "".join(f"<p>{inert(line)}</p>" for line in lines)
