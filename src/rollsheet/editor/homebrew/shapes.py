"""The shape of each value in a pack, read once from its JSON Schema, for any game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from rollsheet.campaign.packs import schema_of
from rollsheet.core import limits
from rollsheet.core.game import AnyGame
from rollsheet.core.words import capitalised

Schema = Mapping[str, Any]

_USUAL_KEYS = 8
"""How many keys are shown unfolded, in a record whose model marks none as common."""
_FIRST_KEYS = ("name", "blurb", "values")
_SCALARS = {"string", "integer", "number"}


@dataclass(frozen=True, eq=False)
class Scalar:
    """A word or a number. It may name an entry of `tables`, or be one of the `examples`."""

    types: frozenset[str]
    options: Mapping[Any, str] = field(default_factory=dict)
    """The only values that it can have, each with its words."""
    tables: Sequence[str] = ()
    examples: Mapping[str, str] = field(default_factory=dict)
    is_checked: bool = False
    """Whether a name that is in none of the tables is a mistake."""
    by_id: Sequence[str] = ()
    """The tables whose entries it names by id, so that it still finds one that has been renamed."""
    is_prose: bool = False
    is_a_name: bool = False

    @property
    def is_picked(self) -> bool:
        """Whether there is a list to pick it from."""
        return bool(self.options or self.tables)


@dataclass(frozen=True, eq=False)
class Flag:
    """True or false."""


@dataclass(frozen=True, eq=False)
class Many:
    """A list with from `least` to `most` items.

    If it `may_be_one`, a single item can be written without the list. If it `is_for_a_die`, each
    item is the result for one face.
    """

    item: "Shape"
    least: int = 0
    most: int | None = None
    may_be_one: bool = False
    is_for_a_die: bool = False


@dataclass(frozen=True, eq=False)
class Fixed:
    """A list in which each place has a meaning, such as the lowest and the highest."""

    items: Sequence["Shape"]


@dataclass(frozen=True, eq=False)
class Rows:
    """A table of values under keys that its author chooses."""

    key: Scalar
    value: "Shape"


class Key(NamedTuple):
    """One key of a record. `default` is None if it has none that could be typed."""

    name: str
    label: str
    help: str
    shape: "Shape"
    default: Any = None
    is_required: bool = False
    is_common: bool = True
    is_unused: bool = False
    """Whether it is a statistic of gear for which this game has no rule."""


@dataclass(frozen=True, eq=False)
class Record:
    """A table with known keys."""

    label: str
    keys: Mapping[str, Key]
    help: str = ""


@dataclass(frozen=True, eq=False)
class Either:
    """A value that is either a single word, or a record with more detail."""

    word: Scalar
    record: Record


@dataclass(frozen=True, eq=False)
class RawToml:
    """Any other value that a game's model allows.

    It is typed as TOML, as it would be in the pack.
    """


Shape = Scalar | Flag | Many | Fixed | Rows | Record | Either | RawToml
TEXT = Scalar(frozenset(["string"]))


@cache
def shape_of(game: AnyGame) -> Record:
    """The shape of a game's whole pack."""
    schema = schema_of(game)
    return _Reader(schema.get("$defs", {}), game.play.unused_statistics).record(schema, ())


def in_words(key: str) -> str:
    """A key as a label: `Rank skills` for `rank-skills`."""
    return capitalised(key.replace("-", " ").replace("_", " "))


class _Reader:
    """Turns the nodes of a JSON Schema into shapes."""

    def __init__(self, definitions: Mapping[str, Schema], unused_figures: Sequence[str]) -> None:
        self._definitions, self._unused_figures = definitions, unused_figures

    def shape(self, node: object, within: tuple[str, ...]) -> Shape:
        """A node's shape.

        `within` names the definitions around it, to catch one that holds itself.
        """
        if not isinstance(node, dict):
            return RawToml()
        outer = {key: value for key, value in node.items() if key not in ("$ref", "anyOf", "oneOf")}
        if "$ref" in node:
            if (name := node["$ref"].rpartition("/")[2]) in within:
                return RawToml()
            return self.shape({**outer, **self._definitions[name]}, (*within, name))
        if branches := node.get("anyOf") or node.get("oneOf"):
            kept = [{**outer, **each} for each in branches if each.get("type") != "null"]
            return _union([self.shape(each, within) for each in kept])
        if "properties" in node:
            return self.record(node, within)
        if "prefixItems" in node:
            return Fixed([self.shape(each, within) for each in node["prefixItems"]])
        match node.get("type"):
            case "boolean":
                return Flag()
            case "array":
                item = self.shape(node.get("items"), within)
                return Many(
                    item, node.get("minItems", 0), node.get("maxItems"), is_for_a_die="die" in node
                )
            case "object":
                key = self.shape({"type": "string", **node.get("propertyNames", {})}, within)
                value = self.shape(node.get("additionalProperties"), within)
                return Rows(key if isinstance(key, Scalar) else TEXT, value)
        return _scalar(node)

    def record(self, node: Schema, within: tuple[str, ...]) -> Record:
        """A record's shape.

        `_FIRST_KEYS` come first, and the others follow in the model's order.
        """
        own = node["properties"]
        properties = list(({key: own[key] for key in _FIRST_KEYS if key in own} | own).items())
        marks_common_keys = any(
            schema.get("common") for key, schema in properties if key != "blurb"
        )
        has_labels = all(
            _has_a_label(key, schema) or schema.get("description") for key, schema in properties
        )
        keys = {}
        for place, (name, schema) in enumerate(properties):
            shape, is_required = self.shape(schema, within), name in node.get("required", ())
            is_early = place < _USUAL_KEYS and not (marks_common_keys or has_labels)
            keys[name] = Key(
                name,
                label=schema["title"] if _has_a_label(name, schema) else in_words(name),
                help=schema.get("description", "").replace("`", ""),
                shape=shape,
                default=schema.get("default")
                if _could_be_typed(schema.get("default"), shape)
                else None,
                is_required=is_required,
                is_common=is_required or is_early or bool(schema.get("common")),
                is_unused="damage" in own and name in self._unused_figures,
            )
        if not any(key.is_common for key in keys.values()):
            keys = {name: key._replace(is_common=True) for name, key in keys.items()}
        return Record(
            node.get("title", "Entry"), keys, node.get("description", "").replace("`", "")
        )


def _has_a_label(key: str, node: Schema) -> bool:
    """Whether the model gives this key a title, and not just Pydantic's default: `Rank-Skills`."""
    return node.get("title", key.title()) not in (key.title(), key.title().replace("_", " "))


def _scalar(node: Schema) -> Scalar | RawToml:
    values = [node["const"]] if "const" in node else node.get("enum", [])
    given = node.get("type", "string" if values else "")
    types = frozenset(given if isinstance(given, list) else [given])
    if not types <= _SCALARS:
        return RawToml()
    labels = node.get("labels", {})
    return Scalar(
        types,
        options={each: labels.get(str(each)) or in_words(str(each)) or "None" for each in values},
        tables=tuple(node.get("refers-to") or node.get("suggests") or ()),
        examples={str(each): labels.get(str(each), str(each)) for each in node.get("examples", ())},
        is_checked="refers-to" in node,
        by_id=tuple(node.get("refers-to") or node.get("by-id") or ()),
        is_a_name=node.get("maxLength") == limits.NAME_LENGTH,
        is_prose=bool(node.get("lines")),
    )


def _union(shapes: Sequence[Shape]) -> Shape:
    """The one shape for a value that may have any of these."""
    scalars = [each for each in shapes if isinstance(each, Scalar)]
    others = [each for each in shapes if not isinstance(each, Scalar)]
    if len(shapes) == 1:
        return shapes[0]
    if not scalars or len(others) > 1:
        return RawToml()
    word = scalars[0] if len(scalars) == 1 else _either_scalar(scalars)
    match others:
        case []:
            return word
        case [Many(Scalar()) as many]:
            return Many(many.item, many.least, many.most, may_be_one=True)
        case [Record() as record]:
            return Either(word, record)
    return RawToml()


def _either_scalar(scalars: Sequence[Scalar]) -> Scalar:
    """One scalar that allows all of these, such as a number or a word. Options become examples."""
    examples: dict[str, str] = {}
    for each in scalars:
        examples |= {str(value): words for value, words in each.options.items()}
        examples |= each.examples
    return Scalar(
        frozenset().union(*(each.types for each in scalars)),
        tables=tuple(table for each in scalars for table in each.tables),
        examples=examples,
    )


def _could_be_typed(default: object, shape: Shape) -> bool:
    """Whether a default is spelt as a pack would spell it.

    It may not be: a model can hold a die code's default as a number of pips.
    """
    match shape, default:
        case Scalar(), int() | float():
            return shape.types != {"string"}
        case Scalar(), str():
            return True
        case Many(), list(items):
            return all(_could_be_typed(each, shape.item) for each in items)
        case Fixed(), list(items):
            return all(map(_could_be_typed, items, shape.items))
        case Either(), _:
            return isinstance(default, str)
    return isinstance(shape, Flag) and isinstance(default, bool)
