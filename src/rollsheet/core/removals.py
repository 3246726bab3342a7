"""When homebrew removes an entry from a pack, this removes the references to it.

It works on the raw tables, before they are checked. It passes over anything malformed, and any name
that was never there, so that both are still reported.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import BeforeValidator, ValidationInfo

from rollsheet.core.names import find, slug

Table = dict[str, Any]
Index = dict[str, dict[str, str]]
"""The ids in each top-level table, with their names."""


class HangsFrom(NamedTuple):
    """An entry of `table` is removed with its parent.

    The parent is the entry of the `parents` tables that its `key` names, or else that `default`
    names.
    """

    table: str
    key: str
    parents: Sequence[str]
    default: str = ""


class Contents:
    """A pack's `tables` without what was removed, and without the children of that.

    `former` is all that its layers ever held. `inner` gives the paths of an entry's parts, such as
    a skill's specialties, which can be removed too.
    """

    def __init__(
        self,
        tables: Table,
        former: Table,
        hanging: Sequence[HangsFrom] = (),
        inner: Callable[[Table], Iterable[str]] = lambda entry: (),
    ) -> None:
        self.tables, self.names = tables, _index(tables)
        self._former, self._inner = former, inner
        self._former_names = self.names if former == tables else _index(former)
        self._is_removed: dict[tuple[str, str], bool] = {}
        self.has_removals = former != tables
        if self.has_removals:
            for rule in hanging:
                self._drop_orphans(rule)

    def is_removed(self, table: str, typed: object) -> bool:
        """Whether this is the id, name or inner path of something taken out of the table."""
        if not self.has_removals:
            return False
        # A pack's tables name the same few things hundreds of times.
        if (asked := (table, str(typed))) not in self._is_removed:
            self._is_removed[asked] = self._was_taken_out(*asked)
        return self._is_removed[asked]

    def _was_taken_out(self, table: str, typed: str) -> bool:
        if find(typed, self._former_names.get(table, {})):
            return find(typed, self.names.get(table, {})) is None
        return _path(f"{table}/{typed}") in self._removed_paths

    def has_lost(self, name: object, tables: Sequence[str]) -> bool:
        """Whether this name meant something in these tables, and now means nothing."""
        tail = _path(f"/{name}")

        def is_among(paths: set[str]) -> bool:
            return any(path.endswith(tail) and path.partition("/")[0] in tables for path in paths)

        return is_among(self._removed_paths) and not is_among(self._remaining_paths)

    def ends_removed(self, table: str, name: object) -> bool:
        """Whether something of this name was removed from the table, even if a namesake remains."""
        head, tail = f"{table}/", _path(f"/{name}")
        gone = self._removed_paths if self.has_removals else ()
        return any(path.startswith(head) and path.endswith(tail) for path in gone)

    @cached_property
    def _remaining_paths(self) -> set[str]:
        return self._paths_in(self.tables)

    @cached_property
    def _removed_paths(self) -> set[str]:
        return self._paths_in(self._former) - self._remaining_paths

    def _paths_in(self, tables: Table) -> set[str]:
        """The path of each entry and part, by id and by name: `skills/craft/cooking`."""
        paths = set()
        for table, entries in tables.items():
            for key, raw in _table(entries).items():
                entry = _table(raw)
                for name in (key, entry.get("name", key)):
                    for part in ("", *self._inner(entry)):
                        paths.add(_path(f"{table}/{name}/{part}").rstrip("/"))
        return paths

    def _drop_orphans(self, rule: HangsFrom) -> None:
        def is_orphan(entry: object) -> bool:
            parent = str(_table(entry).get(rule.key, rule.default))
            known = [
                table for table in rule.parents if find(parent, self._former_names.get(table, {}))
            ]
            return bool(known) and all(self.is_removed(table, parent) for table in known)

        if entries := _table(self.tables.get(rule.table)):
            left = {key: entry for key, entry in entries.items() if not is_orphan(entry)}
            self.tables = self.tables | {rule.table: left}
            self.names = _index(self.tables)
            self._is_removed.clear()


def contents(info: ValidationInfo) -> Contents:
    """The contents of the pack that is being validated."""
    return info.context or Contents({}, {})


def less_removed(*tables: str) -> BeforeValidator:
    """A validator that leaves removed entries out of a list of ids, or of a table keyed by id."""

    def drop(ids: object, info: ValidationInfo) -> object:
        pack_contents = contents(info)
        if not pack_contents.has_removals or not isinstance(ids, list | dict):
            return ids
        left = [
            key for key in ids if not any(pack_contents.is_removed(table, key) for table in tables)
        ]
        return {key: ids[key] for key in left} if isinstance(ids, dict) else left

    return BeforeValidator(drop)


def unless_removed(table: str) -> BeforeValidator:
    """A validator that gives None in place of an id that was removed from this table."""

    def drop(typed: object, info: ValidationInfo) -> object:
        return None if contents(info).is_removed(table, typed) else typed

    return BeforeValidator(drop)


def _index(tables: Table) -> Index:
    return {
        table: {slug(key): str(_table(entry).get("name", key)) for key, entry in entries.items()}
        for table, entries in tables.items()
        if isinstance(entries, dict)
    }


def _path(typed: str) -> str:
    return "/".join(map(slug, typed.split("/")))


def _table(value: object) -> Table:
    return value if isinstance(value, dict) else {}
