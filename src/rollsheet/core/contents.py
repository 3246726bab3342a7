"""What a pack holds while it is checked, so that an id that was removed is told from a typo."""

from functools import cached_property
from typing import Any

from pydantic import BeforeValidator, ValidationInfo

from rollsheet.core.spelling import find, slug

Table = dict[str, Any]
Index = dict[str, dict[str, str]]


class Contents:
    """The context in which a pack is validated. `former` is all that its layers ever held."""

    def __init__(self, tables: Table, former: Table) -> None:
        self.tables = tables
        self.former = former
        self.names = _index(tables)
        """Each top-level table's ids, with their names."""

    @cached_property
    def _removed(self) -> Index:
        return {
            section: {k: name for k, name in names.items() if k not in self.names.get(section, ())}
            for section, names in _index(self.former).items()
        }

    def is_removed(self, section: str, typed: object) -> bool:
        """Whether this is the id or name of an entry that homebrew took out of the table."""
        gone = self._removed.get(section)
        if not gone or find(str(typed), gone) is None:
            return False
        return find(str(typed), self.names.get(section, {})) is None


def contents(info: ValidationInfo) -> Contents:
    """The contents of the pack that is being validated."""
    return info.context or Contents({}, {})


def less_removed(section: str) -> BeforeValidator:
    """Leaves removed entries out of a list of ids, or of a table keyed by id."""

    def drop(ids: object, info: ValidationInfo) -> object:
        is_removed = contents(info).is_removed
        if isinstance(ids, dict):
            return {key: each for key, each in ids.items() if not is_removed(section, key)}
        if isinstance(ids, list):
            return [key for key in ids if not is_removed(section, key)]
        return ids

    return BeforeValidator(drop)


def _index(tables: Table) -> Index:
    return {
        section: {
            slug(key): str(entry.get("name", key)) if isinstance(entry, dict) else key
            for key, entry in entries.items()
        }
        for section, entries in tables.items()
        if isinstance(entries, dict)
    }
