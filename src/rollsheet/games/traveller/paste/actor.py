"""Reads an actor from Foundry's twodsix system into labelled values.

>>> items = [{"name": "Pilot", "type": "skills", "system": {"value": 2}}]
>>> [(pair.label, pair.value, pair.kind) for pair in _items(items, has_jack=False)]
[('Pilot', '2', 'skill')]
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from rollsheet.core.names import fold
from rollsheet.core.reading.biography import passages
from rollsheet.core.reading.play_state import in_play
from rollsheet.core.reading.statistics import item_from_data, other_numbers
from rollsheet.core.sheet import EQUIPMENT, Item
from rollsheet.core.vocabulary import Pair
from rollsheet.games.traveller.foundry import CHARACTERISTICS, MOVEMENT, UNTRAINED
from rollsheet.games.traveller.model import JACK_OF_ALL_TRADES, PHYSICAL
from rollsheet.games.traveller.paste.mongoose import from_mgt2e

_SHORT_TEXTS = ("species", "homeWorld", "gender", "nationality")
_PASSAGES = ("description", "contacts", "allies", "enemies", "notes")
_GEAR = (
    *("weapon", "armor", "equipment", "augment", "consumable", "computer", "component"),
    *("tool", "junk", "storage"),
)
_OTHER_CHARACTERISTICS = ("alternative1", "alternative2", "alternative3", "stamina", "lifeblood")
_USUAL_SCORE, _USUAL_HERO_POINTS = 7, 2
"""Every actor starts with these, whether or not its world's rules use them."""
_KNOWN_IN_AN_ACTOR = (
    *("characteristics", "finances", "financeValues", "age", "heroPoints", "hits", "encumbrance"),
    *("primaryArmor.value", "movement.walk", *_SHORT_TEXTS, *_PASSAGES),
)
_KNOWN_IN_AN_ITEM = (
    *("name", "quantity", "weight", "price", "techLevel", "lawLevel", "magazineCost", "damage"),
    *("range", "rangeBand", "rateOfFire", "magazineSize", "ammo", "armorPiercing", "skillModifier"),
    *("armor", "secondaryArmor.value", "skill"),
)
"""The numbers that are read by name, or that no fight asks for. Any other is reported."""
_TITLES = {"weapon": "Weapons", "armor": "Armour"}
_FACT = re.compile(r"([^:]{1,40}): (.{1,200})")


def from_foundry(actor: Mapping[str, Any]) -> list[Pair] | None:
    """The values of a traveller; None for a ship, an animal or another system's actor."""
    return _from_twodsix(actor) or from_mgt2e(actor)


def _from_twodsix(actor: Mapping[str, Any]) -> list[Pair] | None:
    system = actor["system"]
    scores = system.get("characteristics")
    if actor["type"] != "traveller" or not isinstance(scores, Mapping) or "strength" not in scores:
        return None
    pairs = []
    is_psion = any(item["exported"] or item["type"] == "psiAbility" for item in actor["items"])
    for key, name in (CHARACTERISTICS | {"psionicStrength": "psionics"}).items():
        score = scores.get(key) or {}
        if key not in CHARACTERISTICS and score.get("value") == _USUAL_SCORE and not is_psion:
            pairs.append(Pair("", "Psionic strength 7, as every actor has until it is changed"))
        elif key in CHARACTERISTICS or score.get("value"):
            pairs.append(Pair(name, _text(score.get("value"))))
        if lost := int(score.get("damage") or 0):
            left = max(int(score["value"]) - lost, 0)
            is_physical = fold(key) in PHYSICAL
            pairs.append(in_play(name, left) if is_physical else Pair(f"{name} lost", str(lost)))
    for key in _OTHER_CHARACTERISTICS:
        # Our export names a pack's own characteristics in the biography as well.
        score = scores.get(key) or {}
        if score.get("value", 0) not in (0, _USUAL_SCORE) and not score.get("displayShortLabel"):
            pairs.append(Pair(key.title(), _text(score["value"])))
        pairs.append(Pair(f"{key.title()} lost", _text(score.get("damage") or None)))
    if system.get("heroPoints") != _USUAL_HERO_POINTS:
        pairs.append(in_play("Hero points", system.get("heroPoints") or None))
    pairs += [Pair(key, _text(system.get(key))) for key in _SHORT_TEXTS]
    pairs.append(Pair("Age", _text((system.get("age") or {}).get("value"))))
    for key, amount in (system.get("finances") or system.get("financeValues") or {}).items():
        if key == "cash" or _text(amount) != "0":
            pairs.append(Pair(key, _text(amount)))
    pairs += _unused_numbers(actor)
    pairs += _bio(system.get("bio"))
    for key in _PASSAGES:
        pairs += passages(system.get(key), key.title())
    has_jack = any(fold(pair.label) in JACK_OF_ALL_TRADES for pair in pairs)
    return [*pairs, *_items(actor.get("items", ()), has_jack)]


def _unused_numbers(actor: Mapping[str, Any]) -> Iterator[Pair]:
    """Reports the numbers that have no place here. Armour that is just that of a suit is
    not one."""
    system = actor["system"]
    suits = [item["system"].get("armor") for item in actor["items"] if item["type"] == "armor"]
    if (armour := (system.get("primaryArmor") or {}).get("value")) and armour not in suits:
        yield Pair("", f"Armour in all: {armour}")
    if (walk := (system.get("movement") or {}).get("walk")) and walk != MOVEMENT["walk"]:
        yield Pair("", f"Movement: {walk}")
    yield from (Pair("", ": ".join(each)) for each in other_numbers(system, _KNOWN_IN_AN_ACTOR))


def _text(value: object) -> str:
    return "" if value is None else str(value)


def _bio(html: object) -> Iterator[Pair]:
    """Reads the biography: lines such as `Career: Navy` at its head, the life story and
    listings."""
    story = []
    for passage in passages(html, ""):
        lines = passage.value.splitlines()
        if passage.private:
            yield passage._replace(label=passage.label or "Biography")
        elif not passage.label and all(facts := [_FACT.fullmatch(line) for line in lines]):
            for label, value in (fact.groups() for fact in facts if fact):
                yield Pair(label, value, "skill" if fold(label) in JACK_OF_ALL_TRADES else "")
        elif passage.label == "Loose ends":
            yield Pair(passage.label, kind="list", items=[Item(line) for line in lines if line])
        else:
            story.append(f"{passage.label}: {passage.value}".removeprefix(": "))
    yield Pair("Life story", "\n".join(story), "history")


def _items(items: list[dict[str, Any]], has_jack: bool) -> Iterator[Pair]:
    skills = {item.get("_id"): item["name"] for item in items if item["type"] == "skills"}
    for item in items:
        name, kind, system = str(item["name"]), item["type"], item["system"]
        if kind != "skills":
            texts = passages(system.get("description"), "")
            words = [system.get("features"), *(each.value for each in texts if not each.private)]
            note = "\n".join(filter(None, words))
            thing = item_from_data(name, _statistics(item, skills), system.get("quantity"), note)
            title = _TITLES.get(kind, EQUIPMENT) if kind in _GEAR else f"Items of type {kind}"
            yield Pair(title, kind="list", items=[thing])
            yield from (each._replace(label=name) for each in texts if each.private)
        elif (level := int(system.get("value", UNTRAINED))) == UNTRAINED:
            # A world lists every skill on every actor, at this level until it is learnt.
            continue
        elif name != "Untrained":
            yield Pair(name, str(level), "skill")
        elif not has_jack:
            yield Pair("Jack-of-all-Trades", str(level - UNTRAINED), "skill")


def _statistics(item: Mapping[str, Any], skills: Mapping[str | None, str]) -> dict[str, object]:
    """An item's statistics. The system's own replace any that our export put in its flags."""
    system = item["system"]
    statistics = {"kg": system.get("weight"), "price": system.get("price")}
    if item["type"] == "weapon":
        skill, ranges = skills.get(system.get("skill") or ""), _text(system.get("range"))
        named = _text(system.get("associatedSkillName"))
        rate = _text(system.get("rateOfFire"))
        statistics |= {
            "damage": _text(system.get("damage")).upper(),
            "ranges": "" if fold(ranges) == "melee" else ranges,
            "rounds": int(system.get("magazineSize") or 0) or system.get("ammo"),
            "piercing": system.get("armorPiercing"),
            "skill": named if skill in (None, "Untrained") else skill,
            "usual skill": named if skill and not _are_alike(skill, named) else "",
            "rate of fire": "" if rate == "1" else rate,
            "attack modifier": system.get("skillModifier"),
        }
    elif item["type"] == "armor":
        statistics["protection"] = system.get("armor")
        statistics["secondary protection"] = (system.get("secondaryArmor") or {}).get("value")
    if system.get("equipped") in ("ship", "base", "vehicle"):
        statistics["stored in"] = system["equipped"]
    statistics |= other_numbers(system, _KNOWN_IN_AN_ITEM)
    given = {key: value for key, value in statistics.items() if value}
    return {**item["ours"].get("figures", {}), **given}


def _are_alike(linked: str, named: str) -> bool:
    """Whether the skill that a weapon is linked to on this actor is the one that it names."""
    return linked == "Untrained" or fold(linked).startswith(fold(named))
