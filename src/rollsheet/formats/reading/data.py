"""JSON or YAML: Rollsheet's own, Foundry actors, and any other object with labelled values."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from rollsheet.core.errors import BadInput
from rollsheet.core.names import fold
from rollsheet.core.reading.play_state import CONDITIONS, FATE, in_play
from rollsheet.core.reading.statistics import item_from_data
from rollsheet.core.sheet import Item
from rollsheet.core.vocabulary import Pair, Record
from rollsheet.core.words import listed
from rollsheet.formats.reading.objects import has_ratings, pairs_in, text_of
from rollsheet.formats.reading.yaml_files import is_yaml, load_yaml
from rollsheet.games import all_games

_JSON_START = re.compile(r'\s*+(?:\[\s*+)?(?:\{\s*+["}]|\]\s*+$)')
_FENCED = re.compile(r"(?s)\s*+```\w*+(\n.*)```\s*+")
"""A Markdown code fence, which a chat program or a forum puts round code."""
_NOT_SPACE = re.compile(r"\S")
_OUR_ID = re.compile("[0-9a-f]{16}")
"""The ids in our own Foundry exports. Foundry's have capitals, and letters past f."""
_WRAPPERS = ("character", "characters", "npc", "npcs", "pcs", "actors", "people", "party", "crew")
"""Keys whose values are characters."""
_WRONG_SHAPE = (AttributeError, KeyError, TypeError, ValueError, OverflowError, RecursionError)


def records(text: str) -> list[Record]:
    """A record for each character in JSON, JSON Lines or YAML. Any other text gives []."""
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    objects, remarks = list[object](), list[str]()
    if _JSON_START.match(text):
        values = _values(text)
    elif is_yaml(text):
        values = iter([load_yaml(text, "the text, which is laid out as data,")])
        if "#" in text:
            remarks.append("this is read as YAML, so any comment after a # is left out")
    else:
        return []
    try:
        for value in values:
            objects += _unwrapped(value, remarks)
    except json.JSONDecodeError as error:
        raise BadInput(f"the JSON is not valid: {error.msg}", f"line {error.lineno}") from None
    except (RecursionError, ValueError):
        raise BadInput("the JSON has too deep a nesting or too long a number") from None
    if not objects:
        raise BadInput("the JSON is an empty list")
    found = [
        _record(each, f"entry {number}" if len(objects) > 1 else "")
        for number, each in enumerate(objects, 1)
    ]
    return [found[0]._replace(remarks=remarks), *found[1:]]


def _values(text: str) -> Iterator[object]:
    """Each JSON value in a text that may have several, one after another."""
    place, decoder = 0, json.JSONDecoder()
    while following := _NOT_SPACE.search(text, place):
        value, place = decoder.raw_decode(text, following.start())
        yield value


def _unwrapped(value: object, remarks: list[str]) -> list[object]:
    """The characters in a list or a wrapping object. Keys that are skipped join the `remarks`."""
    if isinstance(value, list):
        return [each for part in value for each in _unwrapped(part, remarks)]
    if not isinstance(value, dict) or _is_character(value):
        return [value]
    holders = [key for key, each in value.items() if _holds_characters(key, each)]
    if not holders:
        return [value]
    inner = [each for key in holders for each in _unwrapped(_named(key, value[key]), remarks)]
    if _has_a_name(value) and len(inner) > 1 and not any(map(_has_a_name, inner)):
        cause = "this has one name and several sets of ratings, as a log of a creation has"
        raise BadInput(f"{cause}, under {listed(holders[:20])}; keep only the last")
    if others := [key[:40] for key in value if key not in (*holders, "game")]:
        remarks.append(f"beside the characters, and not read: {listed(others[:20])}")
    game = {"game": value["game"]} if "game" in value else {}
    return [game | each if isinstance(each, dict) else each for each in inner]


def _has_a_name(value: object) -> bool:
    return isinstance(value, dict) and any("name" in fold(key) for key in value)


def _is_character(value: object) -> bool:
    return isinstance(value, dict) and (_is_actor(value) or has_ratings(value))


def _is_actor(data: Mapping[str, object]) -> bool:
    is_a_document = "type" in data and ("name" in data or "items" in data)
    return is_a_document and isinstance(_system(data), dict)


def _holds_characters(key: str, value: object) -> bool:
    parts: list[Any] = value if isinstance(value, list) else [value]
    if not parts or not all(isinstance(part, dict) for part in parts):
        return False
    return fold(key) in _WRAPPERS or any(
        _is_character(part) or any(_holds_characters(*each) for each in part.items())
        for part in parts
    )


def _named(key: str, value: object) -> object:
    """Gives a character with no name that of its key, as in `{"Ila Voss": {...}}`."""
    is_a_name = key[:1].isupper() and fold(key) not in _WRAPPERS
    if is_a_name and isinstance(value, dict) and _is_character(value):
        return value if "name" in map(fold, value) else {"name": key, **value}
    return value


def _record(data: object, place: str) -> Record:
    """One object's record. If it cannot be read, the record has a `fault` and the rest go on."""
    try:
        record = _read(data)
    except BadInput as error:
        record = Record((), fault=error.cause)
    except _WRONG_SHAPE:
        record = Record((), fault="the JSON is for a character, with a part of the wrong shape")
    return record._replace(place=place, as_own_file=lambda: _printed(data))


def _printed(data: object) -> str:
    return text_of(json.dumps(data, indent=1, ensure_ascii=False))


def _read(data: object) -> Record:
    if not isinstance(data, dict):
        raise BadInput("the JSON is not an object, such as a character is")
    if _is_actor(data):
        return _actor(data)
    if {"game", "attributes", "skills", "facts"} <= data.keys():
        tags = list(map(text_of, data.get("tags", ())))
        return Record(list(_own_pairs(data)), text_of(data["game"]), tags=tags)
    values = {key: value for key, value in data.items() if fold(key) != "game"}
    game = next((text_of(data[key]) for key in data if key not in values), "")
    return Record(list(pairs_in(values)), game)


def _system(document: Mapping[str, Any]) -> Any:
    """Up to Foundry 9, an actor and each of its items had `data` where they now have `system`."""
    return document.get("system", document.get("data"))


def _normalised(document: Mapping[str, Any]) -> dict[str, Any]:
    """A Foundry actor or item of any version, with three keys that the games' readers rely on.

    They are its `system`, the flags that are `ours`, and whether Rollsheet `exported` it.
    """
    ours = (document.get("flags") or {}).get("rollsheet") or {}
    is_from_here = bool(_OUR_ID.fullmatch(str(document.get("_id"))))
    return {**document, "system": _system(document) or {}, "ours": ours, "exported": is_from_here}


def _actor(data: dict[str, Any]) -> Record:
    """A Foundry actor, read by the first game that recognises it."""
    games = [game for game in all_games() if game.from_foundry]
    actor = _normalised(data) | {"items": list(map(_normalised, data.get("items") or ()))}
    for game in games:
        if game.from_foundry and (pairs := game.from_foundry(actor)) is not None:
            name = Pair("name", text_of(data.get("name")))
            return Record([name, *pairs, *_state_of_play(actor)], game.id)
    system = (data.get("_stats") or {}).get("systemId")
    what = f"of type {text_of(data['type'])[:40]!r}"
    if system:
        what += f" from {text_of(system)[:40]}"
    ours = listed([game.name for game in games], "or")
    raise BadInput(f"the Foundry document is {what}, and not a character for {ours}")


def _state_of_play(actor: Mapping[str, Any]) -> Iterator[Pair]:
    """What our export put in the actor's flags, and Foundry's active effects as unread text."""
    ours = actor["ours"]
    yield in_play(FATE, ours.get("fate"))
    yield in_play(CONDITIONS, ", ".join(ours.get("conditions", ())))
    yield from (in_play(*counter) for counter in ours.get("counters", {}).items())
    for document in (actor, *actor["items"]):
        for effect in document.get("effects") or ():
            if isinstance(effect, dict) and not effect.get("disabled"):
                name = text_of(effect.get("name") or effect.get("label"))
                is_death = "dead" in (effect.get("statuses") or ())
                yield in_play(FATE, "dead") if is_death else Pair("", f"Active effect: {name}")


def _own_pairs(data: dict[str, Any]) -> Iterator[Pair]:
    """The values in Rollsheet's own JSON."""
    yield Pair("name", text_of(data.get("name")))
    yield from pairs_in(data["attributes"], "attribute")
    yield from pairs_in(data["skills"], "skill")
    yield from pairs_in(data["facts"])
    for title, items in data.get("lists", {}).items():
        yield Pair(title, kind="list", items=list(map(_own_item, items)))
    yield from pairs_in(data.get("text", {}), "text")
    yield from (in_play(name, track["now"]) for name, track in data.get("tracks", {}).items())
    yield in_play(CONDITIONS, ", ".join(data.get("conditions", ())))
    yield in_play(FATE, data.get("fate"))
    yield Pair("Life story", "\n".join(map(text_of, data.get("story", ()))), "history")
    entries = [f"{line['date']}: {line['text']}" for line in data.get("ledger", ())]
    yield Pair("Ledger", "\n".join(entries), "history")


def _own_item(data: dict[str, Any]) -> Item:
    statistics = data.get("values", {}) | data.get("figures", {})
    in_words = ", ".join(f"{key} {value}" for key, value in statistics.items())
    note = "; ".join(filter(None, [in_words, text_of(data.get("note"))]))
    return item_from_data(text_of(data["name"]), {}, data.get("quantity"), note)
