"""When homebrew removes an entry, whatever named that entry does without it.

This works on a pack's tables before they are checked. It passes over anything malformed, and any
name that was never there, so that both are still reported.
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
    """An entry of `table` goes when its `key`, or else `default`, names one gone from `parents`."""

    table: str
    key: str
    parents: Sequence[str]
    default: str = ""


class Contents:
    """A pack's `tables` without what was removed, and without whatever hung from that.

    `former` is all that its layers ever held. `inner` gives the paths of what an entry holds, such
    as a skill's specialties, which can be removed too.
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
        self._once = self.names if former == tables else _index(former)
        self.has_removals = former != tables
        for rule in hanging if self.has_removals else ():
            self._drop(rule)

    def is_removed(self, table: str, typed: object) -> bool:
        """Whether this is the id, name or inner path of something taken out of the table."""
        if not self.has_removals:
            return False
        if find(str(typed), self._once.get(table, {})):
            return find(str(typed), self.names.get(table, {})) is None
        return _path(f"{table}/{typed}") in self._paths[0]

    def has_lost(self, name: object, tables: Sequence[str]) -> bool:
        """Whether this ends the path of something gone from these tables, and of nothing left."""
        tail = _path(f"/{name}")
        gone, left = (
            any(path.endswith(tail) and path.partition("/")[0] in tables for path in paths)
            for paths in self._paths
        )
        return gone and not left

    def ends_removed(self, table: str, name: object) -> bool:
        """Whether this ends the path of something gone from the table, whatever else it ends."""
        head, tail = f"{table}/", _path(f"/{name}")
        gone = self._paths[0] if self.has_removals else ()
        return any(path.startswith(head) and path.endswith(tail) for path in gone)

    @cached_property
    def _paths(self) -> tuple[set[str], set[str]]:
        """Those that are gone, and those that are left: `skills/craft/cooking`."""
        once, left = (
            {
                _path(f"{table}/{head}/{rest}").rstrip("/")
                for table, entries in tables.items()
                for key, entry in _table(entries).items()
                for head in (key, _table(entry).get("name", key))
                for rest in ("", *self._inner(_table(entry)))
            }
            for tables in (self._former, self.tables)
        )
        return once - left, left

    def _drop(self, rule: HangsFrom) -> None:
        def is_orphan(entry: object) -> bool:
            parent = str(_table(entry).get(rule.key, rule.default))
            known = [table for table in rule.parents if find(parent, self._once.get(table, {}))]
            return bool(known) and all(self.is_removed(table, parent) for table in known)

        if entries := _table(self.tables.get(rule.table)):
            left = {key: entry for key, entry in entries.items() if not is_orphan(entry)}
            self.tables = self.tables | {rule.table: left}
            self.names = _index(self.tables)


def contents(info: ValidationInfo) -> Contents:
    """The contents of the pack that is being validated."""
    return info.context or Contents({}, {})


def less_removed(*tables: str) -> BeforeValidator:
    """Leaves what is gone from these tables out of a list of ids, or of a table keyed by id."""

    def drop(ids: object, info: ValidationInfo) -> object:
        held = contents(info)
        if not held.has_removals or not isinstance(ids, list | dict):
            return ids
        left = [key for key in ids if not any(held.is_removed(table, key) for table in tables)]
        return {key: ids[key] for key in left} if isinstance(ids, dict) else left

    return BeforeValidator(drop)


def unless_removed(table: str) -> BeforeValidator:
    """Gives None in place of an id that is gone from this table."""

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
