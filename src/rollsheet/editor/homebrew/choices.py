"""The lists that a reference can be picked from. A form shows names, where a pack may need ids."""

from collections import Counter
from collections.abc import Mapping

from rollsheet.core.names import fold, slug
from rollsheet.core.removals import Table
from rollsheet.editor.homebrew.shapes import Scalar, in_words


def name_of(key: str, entry: object) -> str:
    """What an entry is called: its `name`, or else its id in words."""
    name = entry.get("name") if isinstance(entry, dict) else None
    return name if name and isinstance(name, str) else in_words(key)


class PickList:
    """The choices for one kind of reference. `labels` maps how a pack spells each to its label.

    A pack spells an entry by its name where that gives its id, as a person would. Otherwise it uses
    the id.
    """

    def __init__(self, shape: Scalar, tables: Table) -> None:
        self.labels: dict[str, str] = dict(shape.examples)
        names = {
            slug(key): (name_of(key, entry), table)
            for table in reversed(shape.tables)
            if isinstance(tables.get(table), dict)
            for key, entry in tables[table].items()
        }
        uses = Counter(fold(name) for name, _ in names.values())
        for key, (name, table) in names.items():
            written = name if slug(name) == key or table not in shape.by_id else key
            has_a_namesake = uses[fold(name)] > 1 and written != name
            self.labels[written] = f"{name} ({key})" if has_a_namesake else name
        self._by_label = {fold(label): written for written, label in self.labels.items()}
        self._by_id = {slug(written): written for written in self.labels}
        self._takes_ids = bool(shape.by_id)

    def shown(self, written: str) -> str:
        """The label for what a pack says. Anything that is not on the list is shown as it is."""
        if self._takes_ids and written[:1].isalnum() and slug(written) in self._by_id:
            return self.labels[self._by_id[slug(written)]]
        return written

    def written(self, typed: str) -> str:
        """What to write in a pack for the label that was typed."""
        if not self._takes_ids:
            return typed
        found = self._by_label.get(fold(typed))
        # Folding drops signs, but `-1 Str` is not `+1 Str`.
        return found if found and typed[:1].isalnum() else typed


class Choices:
    """The pick lists for a pack's tables, each worked out once."""

    def __init__(self, tables: Table) -> None:
        self.tables = tables
        self._lists: dict[object, PickList] = {}

    def of(self, shape: Scalar) -> PickList:
        """The pick list for values of this shape."""
        kind = tuple(shape.tables), tuple(shape.examples), tuple(shape.by_id)
        if kind not in self._lists:
            self._lists[kind] = PickList(shape, self.tables)
        return self._lists[kind]

    def all_of(self, shape: Scalar) -> Mapping[str, str] | None:
        """Every value that this shape allows, with its label; or None if anything may be typed."""
        if shape.options:
            return {str(value): words for value, words in shape.options.items()}
        return self.of(shape).labels if shape.is_checked else None
