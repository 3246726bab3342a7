"""Another program's object, from JSON or front matter, as labelled values."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from rollsheet.core.names import fold
from rollsheet.core.reading.lines import name_and_quantity
from rollsheet.core.reading.privacy import is_private
from rollsheet.core.reading.statistics import item_from_data
from rollsheet.core.sheet import EQUIPMENT, Item
from rollsheet.core.vocabulary import Kind, Pair

_RATINGS: dict[str, Kind] = {
    **dict.fromkeys(("attributes", "characteristics", "stats", "aptitudes"), ""),
    **dict.fromkeys(("skills", "abilities"), "skill"),
}
"""Keys whose values are ratings, each with the kind of rating."""
_GEAR = ("equipment", "gear", "inventory", "items", "possessions", "weapons", "armor", "armour")
_OWN_DETAILS = ("identity", "profile", "personal", "info", "details", "bio", "finances", "finance")
"""Keys whose nested values are about the character, unlike a ship's name or age."""
_PERSONAL_KEYS = {"age", "species", "race", "gender", "sex", "career"}
_NAME = ("name", "skill", "item", "career", "service")
_VALUE = ("value", "level", "score", "rating", "rank", "dice")
_NARROWER = ("specialty", "speciality", "specialization", "specialisation")
_QUANTITY = ("quantity", "qty", "count")
_REDUNDANT = ("id", "key", "label", "hex", "dm", "mod", "modifier")
"""Keys that only repeat a rating or its name, and so are dropped without a remark."""


def has_ratings(data: Mapping[str, object]) -> bool:
    """Whether it has a key that only a character would."""
    return any(fold(key) in (*_RATINGS, "upp") for key in data)


def text_of(value: object) -> str:
    """Any value as text. An object's parts keep their labels, so private ones stay private."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    if isinstance(value, Mapping):
        parts = {text_of(key): text_of(each) for key, each in value.items()}
        return "\n".join(f"{key}: {text}" for key, text in parts.items() if text)
    return "" if value is None else json.dumps(value)


def pairs_in(data: Mapping[str, object], kind: Kind = "") -> Iterator[Pair]:
    """An object's values as labelled pairs. Nested ratings, gear and careers are taken apart."""
    person_key = _person_key(data)
    for key, value in data.items():
        label, title = text_of(key), fold(key)
        is_nested = isinstance(value, Mapping) or _is_objects(value)
        if not is_nested:
            yield Pair(label, text_of(value), "" if isinstance(value, list) else kind)
        elif title in _RATINGS:
            yield from _ratings(value, _RATINGS[title])
        elif title in _GEAR:
            yield from _gear(title, value)
        elif isinstance(value, Mapping) and (title in _OWN_DETAILS or key == person_key):
            yield from pairs_in(value)
        elif title in ("career", "careers"):
            yield from _careers(label, value)
        elif isinstance(value, Mapping) and (name := _take(rest := dict(value), _NAME)):
            yield from (Pair(label, name), *_left_over(label, rest))
        else:
            yield Pair(label, text_of(value), "text")


def _person_key(data: Mapping[str, object]) -> str | None:
    """If the character has no name of its own, the key of the one nested object like a person."""
    people = []
    for key, value in data.items():
        if fold(key) == "name":
            return None
        keys = set(map(fold, value)) if isinstance(value, Mapping) else set()
        if "name" in keys and len(keys & _PERSONAL_KEYS) > 1:
            people.append(key)
    return people[0] if len(people) == 1 else None


def _is_objects(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(each, Mapping) for each in value)


def _take(fields: dict[str, Any], keys: tuple[str, ...]) -> str:
    """Removes and returns the plain value under the first of these keys, or "" if there is none."""
    plain = {fold(key): key for key, each in fields.items() if not isinstance(each, dict | list)}
    return next((text_of(fields.pop(plain[key])) for key in keys if key in plain), "")


def _entries(value: Any) -> Iterator[tuple[str, Any]]:
    """The name of each entry in a list or an object, with its other fields or its value."""
    parts = value.items() if isinstance(value, Mapping) else (("", each) for each in value)
    for key, each in parts:
        if isinstance(each, Mapping):
            fields = dict(each)
            yield _take(fields, _NAME) or text_of(key), fields
        else:
            yield text_of(key), each


def _left_over(name: str, fields: Mapping[str, object]) -> Iterator[Pair]:
    """Fields that were not understood, as unlabelled text, so that the import reports them."""
    for key, value in fields.items():
        if fold(key) not in _REDUNDANT and text_of(value):
            private = is_private(key, text_of(value))
            yield Pair("", f"{name}, {text_of({key: value})}", private=private)


def _ratings(value: object, kind: Kind) -> Iterator[Pair]:
    """Attributes or skills, given as numbers, as objects, or as texts such as `Pilot-2`."""
    for name, fields in _entries(value):
        if not isinstance(fields, dict):
            yield Pair(name, text_of(fields), kind) if name else Pair("Skills", text_of(fields))
            continue
        narrower, rating = _take(fields, _NARROWER), _take(fields, _VALUE)
        label = f"{name} ({narrower})" if narrower else name
        yield Pair(label, rating, kind) if rating else Pair("", label)
        for key in [key for key in fields if fold(key) == "skills" and fields[key]]:
            yield from (pair._replace(under=name) for pair in _ratings(fields.pop(key), "skill"))
        yield from _left_over(label, fields)


def _careers(label: str, value: object) -> Iterator[Pair]:
    careers = list(_entries([value] if isinstance(value, Mapping) else value))
    yield Pair(label, ", ".join(dict.fromkeys(name or text_of(rest) for name, rest in careers)))
    detailed = [(name, fields) for name, fields in careers if isinstance(fields, dict)]
    if len(careers) == len(detailed) == 1:
        yield Pair("Terms", _take(detailed[0][1], ("terms",)))
    for name, fields in detailed:
        yield from _left_over(name, fields)


def _gear(title: str, value: object) -> Iterator[Pair]:
    label = title if title in ("weapons", "armor", "armour") else EQUIPMENT
    is_one = isinstance(value, Mapping) and "name" in map(fold, value)
    for name, fields in _entries([value] if is_one else value):
        if isinstance(fields, list) or (fields and fold(name) in _GEAR):
            yield from pairs_in({name if fold(name) in _GEAR else title: fields})
        elif not name:
            yield Pair(title, text_of(fields))
        elif not isinstance(fields, dict):
            yield Pair(label, kind="list", items=[_plain_item(title, name, text_of(fields))])
        else:
            yield from _described_item(label, name, fields)


def _described_item(label: str, name: str, fields: dict[str, Any]) -> Iterator[Pair]:
    """An item that is an object. Its private fields are kept apart, and the rest are its note."""
    private_keys = [key for key in fields if is_private(key, text_of(fields[key]))]
    yield from _left_over(name, {key: fields.pop(key) for key in private_keys})
    quantity = _take(fields, _QUANTITY)
    description = _take(fields, ("description", "notes"))
    statistics = {key: each for key, each in fields.items() if each and fold(key) != "id"}
    bare_name, count = (name, quantity) if quantity else name_and_quantity(name)
    item = item_from_data(bare_name, {}, count, f"{text_of(statistics)}\n{description}".strip())
    yield Pair(label, kind="list", items=[item])


def _plain_item(title: str, name: str, value: str) -> Item:
    """An item given as a name and a value. A number is its quantity, or armour's protection."""
    number, _, rest = value.partition(", ")
    if not number.isdecimal():
        return Item(name, value)
    if title in ("armor", "armour"):
        return item_from_data(name, {"protection": number}, note=rest)
    return item_from_data(name, {}, number, rest)
