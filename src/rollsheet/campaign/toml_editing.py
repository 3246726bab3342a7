"""Changing a TOML document in place: only the lines that differ, and no comment lost.

tomlkit can do that too, but takes seconds over a long ledger or catalogue. Some rare layouts cannot
be changed in place, so callers parse the result to check it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rollsheet.campaign.toml_arrays import edited_array, old_places_of_items
from rollsheet.campaign.toml_statements import KeyPath, Statement, joined, split_statements
from rollsheet.campaign.toml_writing import (
    dotted_key,
    is_list_of_tables,
    key_text,
    needs_heading,
    section_text,
    value_text,
)
from rollsheet.core.removals import Table


class Layout(NamedTuple):
    """How to write whatever is new in a document."""

    value_text: Callable[[Any], str]
    """A value, on its key's line."""
    has_heading: Callable[[KeyPath, Any], bool]
    """Whether the value at a path goes under a heading of its own instead."""
    section_text: Callable[[KeyPath, Any], str]
    """A value with that heading."""
    ordered_below: int | None = None
    """In tables whose paths are longer than this, the order of keys matters."""


USUAL_LAYOUT = Layout(value_text, lambda _, value: needs_heading(value), section_text)
"""The layout of `toml_text`."""


def edited_text(text: str, old: Table, new: Table, layout: Layout = USUAL_LAYOUT) -> str:
    """`text`, which parses to `old`, changed to parse to `new`.

    A comment whose line has gone stays where that line was.
    """
    if text and not text.endswith("\n"):
        text += "\n"
    statements, ending = split_statements(text, skim_lists=True)
    # Top-level keys need a place above the first heading, and below the opening comments.
    if not statements:
        statements, ending = [Statement((), (), ending, "", "", "")], ""
    elif statements[0].heading:
        opening_comments, statements[0].gap = statements[0].gap, ""
        statements.insert(0, Statement((), (), opening_comments, "", "", ""))
    _change_table(statements, (), old, new, layout)
    return joined(statements) + ending


def is_same(one: object, other: object) -> bool:
    """Whether two values are equal, with their keys in one order, and no 1 for a `true`."""
    return one is other or (one == other and repr(one) == repr(other))


def old_places(old: Sequence[Table], new: Sequence[Table]) -> list[int | None]:
    """For each table in the `new` list, its index in the `old` one, or None if it was not there.

    Tables are known by their `id` or `key`, or else by their contents. Any others with no such
    name are paired in order, as tables that have been edited.
    """
    unpaired: dict[str, list[int]] = {}
    for place, table in enumerate(old):
        unpaired.setdefault(_name(table) or _contents(table), []).append(place)
    places: list[int | None] = []
    for table in new:
        matches = unpaired.get(_name(table)) or unpaired.get(_contents(table))
        places.append(matches.pop(0) if matches else None)
    left_over = sorted(place for matches in unpaired.values() for place in matches)
    edited = (place for place in left_over if not _name(old[place]))
    return [next(edited, None) if place is None else place for place in places]


def _name(table: Table) -> str:
    return str(table.get("id") or table.get("key") or "")


def _contents(table: Table) -> str:
    """The id is left out, because a save gives one to an entry that was written by hand."""
    return repr(sorted(pair for pair in table.items() if pair[0] != "id"))


def _change_table(
    statements: list[Statement], path: KeyPath, old: Table, new: Table, layout: Layout
) -> None:
    """Changes the table at `path`, which these statements write."""
    by_key: dict[str, list[Statement]] = {}
    for statement in statements:
        if len(statement.path) > len(path):
            by_key.setdefault(statement.path[len(path)], []).append(statement)
    added = {key: value for key, value in new.items() if key not in old}
    for key, old_value in old.items():
        new_value = new.get(key)
        if is_same(old_value, new_value):
            continue
        own, inner_path = by_key[key], (*path, key)
        if key in new and own[0].path == inner_path and own[0].value:
            _change_value(own[0], old_value, new_value, layout)
        elif isinstance(old_value, list) and is_list_of_tables(new_value):
            _change_list(own, inner_path, old_value, new[key], layout)
        elif _can_change_in_place(inner_path, old_value, new_value, layout):
            _change_table(own, inner_path, old_value, new[key], layout)
        else:
            for statement in own:
                statement.erase()
            if key in new:
                added[key] = new_value
    if added:
        _add_keys(statements, path, added, layout)


def _change_value(statement: Statement, old: Any, new: Any, layout: Layout) -> None:
    """Changes what stands after a key. An array over several lines is changed item by item."""
    if isinstance(old, list) and isinstance(new, list | tuple) and new and "\n" in statement.value:
        places = old_places_of_items(old, new)
        new_texts = [
            None if place is not None and is_same(old[place], item) else layout.value_text(item)
            for place, item in zip(places, new, strict=True)
        ]
        statement.value = edited_array(statement.value, places, new_texts)
    else:
        statement.set_value(layout.value_text(new))


def _can_change_in_place(path: KeyPath, old: object, new: object, layout: Layout) -> bool:
    if not (isinstance(old, dict) and isinstance(new, dict) and new):
        return False
    if layout.ordered_below is None or len(path) <= layout.ordered_below:
        return True
    # Changing a table in place keeps its keys in their old order, and puts new ones last.
    return [key for key in old | new if key in new] == list(new)


def _add_keys(statements: list[Statement], path: KeyPath, added: Table, layout: Layout) -> None:
    """New keys follow the table's last line, and new tables the last table inside it."""
    last = statements[-1].last or statements[-1]
    own_lines = [each for each in statements if len(each.heading) <= len(path)]
    if not own_lines:
        last.added_tables += layout.section_text(path, added)
        return
    prefix = path[len(own_lines[-1].heading) :]
    for key, value in added.items():
        if layout.has_heading((*path, key), value):
            last.added_tables += layout.section_text((*path, key), value)
        else:
            line = f"{dotted_key((*prefix, key))} = {layout.value_text(value)}\n"
            own_lines[-1].added_lines += line


def _change_list(
    statements: list[Statement], path: KeyPath, old: list[Table], new: list[Table], layout: Layout
) -> None:
    """Changes a list that is written under `[[headings]]`. Comments move with their tables."""
    sections: list[list[Statement]] = []
    for statement in statements:
        if statement.path == path:
            sections.append([])
        sections[-1].append(statement)
    places = old_places(old, new)

    texts = []
    for place, table in zip(places, new, strict=True):
        if place is None:
            lines = (f"{key_text(key)} = {layout.value_text(table[key])}\n" for key in table)
            texts.append(f"\n[[{dotted_key(path)}]]\n{''.join(lines)}")
        else:
            texts.append(_changed_item(joined(sections[place]), path, old[place], table, layout))

    # The new texts fill the sections that stay, in order. Any more follow the last section.
    staying, remaining = set(places), iter(texts)
    for place, section in enumerate(sections):
        if place in staying:
            section[0].replace_with(next(remaining))
            for statement in section[1:]:
                statement.replace_with("")
        else:
            for statement in section:
                statement.erase()
    statements[-1].gap += "".join(remaining)


def _changed_item(text: str, path: KeyPath, old: Table, new: Table, layout: Layout) -> str:
    """The text of one table in a list. Whatever is added to it goes on one line."""
    if is_same(old, new):
        return text
    statements, ending = split_statements(text)
    _change_table(statements, path, old, new, layout._replace(has_heading=lambda *_: False))
    return joined(statements) + ending
