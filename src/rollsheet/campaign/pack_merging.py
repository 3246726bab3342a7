"""Applying one pack file's TOML tables over another's, before either is validated."""

from collections.abc import Sequence

from rollsheet.core.errors import BadInput
from rollsheet.core.names import slug, unknown
from rollsheet.core.pack import Mistake
from rollsheet.core.removals import Table

EXTENDS = "extends"
REMOVE = "remove"


def with_whole_names(changes: Table) -> Table:
    """Makes a name list's `given` replace its `female` and `male` names too."""
    if not isinstance(lists := changes.get("names"), dict):
        return changes
    cleared: Table = {"female": [], "male": []}
    whole = {k: cleared | v for k, v in lists.items() if isinstance(v, dict) and "given" in v}
    return changes | {"names": lists | whole}


def merge_tables(base: Table, changes: Table, *, join_lists: bool = False) -> Table:
    """Tables merge key by key, whatever the spelling; any other value replaces the old one."""
    merged = dict(base)
    spelt = {slug(key): key for key in base}
    for typed, value in changes.items():
        key = typed if typed in base else spelt.get(slug(typed), typed)
        old = merged.get(key)
        if isinstance(old, dict) and isinstance(value, dict):
            value = merge_tables(old, value, join_lists=join_lists)
        elif join_lists and isinstance(old, list) and isinstance(value, list):
            value = old + value
        merged[key] = value
    return merged


def without_bad_keys(table: Table, path: tuple[str, ...], mistakes: list[Mistake]) -> Table:
    """The table without repeated keys and misplaced top-level keys, which join the `mistakes`."""
    tidy: Table = {}
    spelt: dict[str, str] = {}
    for key, value in table.items():
        if key in (EXTENDS, REMOVE) and not isinstance(value, dict):
            mistakes.append(Mistake((*path, key), "belongs at the top, above the first table"))
        elif (first := spelt.setdefault(slug(key) or key, key)) != key:
            mistakes.append(Mistake((*path, key), f"is the same id as {first!r}"))
        else:
            tidy[key] = (
                without_bad_keys(value, (*path, key), mistakes)
                if isinstance(value, dict)
                else value
            )
    return tidy


def apply_removals(table: Table, removals: object, mistakes: list[Mistake]) -> Table:
    """The table without the entries in a pack's `remove` list. Bad ones join the `mistakes`."""
    if not isinstance(removals, list):
        mistakes.append(Mistake((REMOVE,), 'expected a list such as ["careers.noble"]'))
        return table
    for place, removal in enumerate(removals):
        try:
            table = _removed(table, str(removal).split("."))
        except BadInput as error:
            mistakes.append(Mistake((REMOVE, place), error.cause))
    return table


def _removed(table: object, path: Sequence[str]) -> Table:
    keys = {slug(key): key for key in table} if isinstance(table, dict) else {}
    if not isinstance(table, dict) or slug(path[0]) not in keys:
        raise BadInput(unknown(path[0], keys, "id"))
    key = keys[slug(path[0])]
    if len(path) == 1:
        return {other: value for other, value in table.items() if other != key}
    return {**table, key: _removed(table[key], path[1:])}


def steps_present(value: object, path: Sequence[str | int]) -> int:
    """How many steps of the path exist in a table."""
    inner = {slug(k): v for k, v in value.items()} if isinstance(value, dict) else {}
    if not path or (key := slug(str(path[0]))) not in inner:
        return 0
    return 1 + steps_present(inner[key], path[1:])
