"""A twodsix actor's values, under their labels."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from rollsheet.core.names import fold
from rollsheet.core.reading.markup import passages
from rollsheet.core.sheet import EQUIPMENT, Item
from rollsheet.core.vocabulary import Pair
from rollsheet.games.traveller.foundry import CHARACTERISTICS, UNTRAINED
from rollsheet.games.traveller.model import JACK_OF_ALL_TRADES

_WORDS = ("species", "homeWorld", "gender", "nationality")
_WRITTEN = ("description", "contacts", "allies", "enemies", "notes")
_NOT_GEAR = ("trait", "spell", "psiAbility")
_FACT = re.compile(r"([^:]{1,40}): (.{1,200})")


def from_foundry(actor: Mapping[str, Any]) -> list[Pair] | None:
    """The values of a traveller; None for a ship, an animal or another system's actor."""
    system = actor["system"]
    scores = system.get("characteristics")
    if actor["type"] != "traveller" or not isinstance(scores, Mapping) or "strength" not in scores:
        return None
    pairs = []
    for key, name in (CHARACTERISTICS | {"psionicStrength": "psionics"}).items():
        score = scores.get(key) or {}
        if key in CHARACTERISTICS or score.get("value"):
            pairs.append(Pair(name, _text(score.get("value"))))
        pairs.append(Pair(f"Damage to {name}", _text(score.get("damage") or None)))
    pairs += [Pair(key, _text(system.get(key))) for key in _WORDS]
    pairs.append(Pair("Age", _text((system.get("age") or {}).get("value"))))
    for key, amount in (system.get("finances") or system.get("financeValues") or {}).items():
        if key == "cash" or _text(amount) != "0":
            pairs.append(Pair(key, _text(amount)))
    pairs += _bio(system.get("bio"))
    for key in _WRITTEN:
        pairs += passages(system.get(key), key.title())
    has_jack = any(fold(pair.label) in JACK_OF_ALL_TRADES for pair in pairs)
    return [*pairs, *_items(actor.get("items", ()), has_jack)]


def _text(value: object) -> str:
    return "" if value is None else str(value)


def _bio(html: object) -> Iterator[Pair]:
    """The likes of `Career: Navy` at its head, then the life story and any listings."""
    story = []
    for passage in passages(html, ""):
        lines = passage.value.splitlines()
        if passage.private:
            yield passage._replace(label=passage.label or "Biography")
        elif not passage.label and all(facts := [_FACT.fullmatch(line) for line in lines]):
            for label, value in (fact.groups() for fact in facts if fact):
                yield Pair(label, value, "skill" if fold(label) in JACK_OF_ALL_TRADES else "")
        elif passage.label == "Loose ends":
            yield passage
        else:
            story.append(f"{passage.label}: {passage.value}".removeprefix(": "))
    yield Pair("Life story", "\n".join(story), "history")


def _items(items: list[dict[str, Any]], has_jack: bool) -> Iterator[Pair]:
    for item in items:
        name, kind, system = str(item["name"]), item["type"], item.get("system") or {}
        if kind != "skills":
            note = " ".join(each.value for each in passages(system.get("description"), ""))
            thing = Item(name, note, (), max(int(system.get("quantity") or 1), 1))
            yield Pair(
                f"{kind.title()}s" if kind in _NOT_GEAR else EQUIPMENT, "", "list", items=[thing]
            )
        elif (level := int(system.get("value", UNTRAINED))) == UNTRAINED:
            # A world lists every skill on every actor, at this level until it is learnt.
            continue
        elif name != "Untrained":
            yield Pair(name, str(level), "skill")
        elif not has_jack:
            yield Pair("Jack-of-all-Trades", str(level - UNTRAINED), "skill")
