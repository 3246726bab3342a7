"""Tools for writing a pack: a starter, a schema, and proof that it plays."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rollsheet.campaign.packs import EXTENDS, REMOVE, load_rules, read_chain
from rollsheet.core.errors import RollsheetError
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.game import AnyGame, AnyRules
from rollsheet.core.pack import Crew, Post
from rollsheet.referee.orders import Order, berths
from rollsheet.referee.requirements import settings_of

_AT_LARGE = 100
_OF_EACH = 3

_PLAIN_STARTER = """\
# A pack holds only what differs from the game. `rollsheet pack schema {game}` lists every key.
extends = "{game}"

# Add an entry under a new id, or change one by repeating its id with the keys that differ.
[names.our-town]
given = ["Ada", "Bram", "Cleo"]
family = ["Ash", "Birch", "Cole"]
"""


class Playtest(NamedTuple):
    """How many characters a pack gave, and what went wrong."""

    game: str
    rolled: int
    faults: list[str]


def starter(game: AnyGame) -> bytes:
    """A commented pack that works as it is."""
    own = game.folder / "starter.toml"
    return own.read_bytes() if own.exists() else _PLAIN_STARTER.format(game=game.id).encode()


def pack_schema(game: AnyGame) -> dict[str, Any]:
    """JSON Schema for a homebrew pack. It holds only what differs, so no key is required."""
    schema: dict[str, Any] = _nothing_required(game.pack.model_json_schema())
    schema["properties"] |= {
        EXTENDS: {"type": "string", "description": f'"{game.id}", or a pack file beside this one'},
        REMOVE: {
            "type": "array",
            "items": {"type": "string"},
            "description": "What to take out first, each as table.id",
        },
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "required": [EXTENDS],
    }


def playtest(path: Path) -> Playtest:
    """Loads a pack, or raises `BadInput` with every mistake. Then rolls characters from it:
    some at large, some for each value of each setting, and every crew."""
    game = read_chain(path)[0]
    rules = load_rules(game, packs=[path])
    rolled, faults = 0, {}
    for label, case in _cases(rules):
        try:
            for made in case:
                rolled += 1
                sheet = evaluate(rules, made.character).sheet
                if sheet.state != "legal":
                    reason = sheet.problems[0].message if sheet.problems else "cannot be finished"
                    faults[label] = f"{label}: {reason}"
        except RollsheetError as error:
            faults[label] = f"{label}: {error}"
    return Playtest(game.id, rolled, list(faults.values()))


def _cases(rules: AnyRules) -> Iterator[tuple[str, Iterator[Evaluation]]]:
    def some(settings: Mapping[str, object], count: int) -> Iterator[Evaluation]:
        order = Order(rules, settings)
        yield from (order.character(1, serial) for serial in range(count))

    def filled(crew: Crew, post: Post) -> Iterator[Evaluation]:
        alone = crew.model_copy(update={"roles": (post,)})
        for serial, berth in enumerate(berths(rules, alone, 1)):
            yield berth.order.character(1, serial)

    yield "any character", some({}, _AT_LARGE)
    for name, setting in settings_of(rules).items():
        if isinstance(setting.values, Mapping) and name != "role":
            for value in setting.values:
                yield f"{name} {value}", some({name: value}, _OF_EACH)
    for key, crew in rules.pack.crews.items():
        for number, post in enumerate(crew.roles, 1):
            yield f"crews.{key}.roles[{number}]", filled(crew, post)


def _nothing_required(node: Any) -> Any:
    if not isinstance(node, dict):
        return [_nothing_required(each) for each in node] if isinstance(node, list) else node
    return {
        key: _nothing_required(value)
        for key, value in node.items()
        if not (key == "required" and isinstance(value, list))
    }
