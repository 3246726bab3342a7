"""Help with writing a pack by hand: a starter, entries to copy, and a schema."""

from collections.abc import Iterator
from typing import Any

from rollsheet.campaign.pack_merging import EXTENDS, REMOVE
from rollsheet.campaign.packs import shipped_tables
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyGame
from rollsheet.core.names import find, match, near_miss, unknown
from rollsheet.core.removals import Table

_WIDEST = 120

_PLAIN_STARTER = """\
# A pack holds only what differs from the game. `rollsheet pack schema {game}` lists every key.
extends = "{game}"

# Add an entry under a new id, or change one by repeating its id with the keys that differ.
[names.our-town]
given = ["Ada", "Bram", "Cleo"]
family = ["Ash", "Birch", "Cole"]
"""


def starter(game: AnyGame) -> bytes:
    """A commented pack that works as it is."""
    own = game.folder / "starter.toml"
    return own.read_bytes() if own.exists() else _PLAIN_STARTER.format(game=game.id).encode()


def shipped_entries(game: AnyGame, typed: str = "") -> str:
    """TOML to paste into a pack: a table, an entry by id, name or `table.id`, or all of them."""
    import tomlkit

    def inline(value: Any) -> Any:
        if isinstance(value, dict):
            (table := tomlkit.inline_table()).update({k: inline(v) for k, v in value.items()})
            return table
        if isinstance(value, list):
            (array := tomlkit.array()).extend(map(inline, value))
            return array
        return value

    def block(path: tuple[str, ...], table: Table) -> Iterator[str]:
        nested = {
            key: value
            for key, value in table.items()
            if isinstance(value, dict) and (len(path) < 2 or _has_tables(value))
        }
        if path and (len(nested) < len(table) or not table):
            yield f"\n[{'.'.join(tomlkit.key(step).as_string() for step in path)}]"
        elif len(nested) < len(table):
            yield ""
        for key, value in table.items():
            if key not in nested:
                item = tomlkit.item(inline(value))
                if isinstance(item, tomlkit.items.Array) and len(item.as_string()) > _WIDEST:
                    item.multiline(True)
                yield f"{tomlkit.key(key).as_string()} = {item.as_string()}"
        for key, value in nested.items():
            yield from block((*path, key), value)

    tables = shipped_tables(game)
    head = f'# Paste this into a pack, below its line {EXTENDS} = "{game.id}".'
    return "\n".join([head, *block((), _chosen(tables, typed) if typed else tables)]) + "\n"


def _has_tables(table: Table) -> bool:
    return any(isinstance(value, dict) for value in table.values())


def _chosen(tables: Table, typed: str) -> Table:
    """The table or entry that was typed. If several tables have such an entry, it gives all."""
    if whole := find(typed, tables):
        return {whole: tables[whole]}
    names = {
        section: {k: v.get("name", k) if isinstance(v, dict) else k for k, v in table.items()}
        for section, table in tables.items()
        if isinstance(table, dict)
    }
    head, _, rest = typed.partition(".")
    if rest and (section := find(head, names)):
        key = match(rest, names[section], f"id in [{section}]:")
        return {section: {key: tables[section][key]}}
    found = {section: key for section in names if (key := find(typed, names[section]) or "")}
    if len(found) > 1:
        # An idea card may share a career's name, but is seldom meant. `ideas.ID` finds it.
        found.pop("ideas", None)
    if not found:
        near = near_miss(typed, [*tables, *(key for table in names.values() for key in table)])
        raise BadInput(unknown(typed, [near] if near else tables, "table or entry"))
    return {section: {key: tables[section][key]} for section, key in found.items()}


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


def _nothing_required(node: Any) -> Any:
    if isinstance(node, list):
        return [_nothing_required(each) for each in node]
    if not isinstance(node, dict):
        return node
    return {
        key: _nothing_required(value)
        for key, value in node.items()
        if not (key == "required" and isinstance(value, list))
    }
