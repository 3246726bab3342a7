"""Saving over a file that a person may have edited, so that their comments and spellings stay.

A file can say one thing in several ways: `Pilot` or `pilot`, `"30"` or `30`. So each function here
takes `normalise`, which gives a file's tables as Rollsheet would write them, or raises `BadInput`.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import tomli

from rollsheet.campaign.toml_editing import edited_text, old_places
from rollsheet.campaign.toml_statements import KeyPath, as_lines, comments_in
from rollsheet.campaign.toml_writing import is_list_of_tables, toml_text
from rollsheet.core.errors import BadInput
from rollsheet.core.names import fold
from rollsheet.core.removals import Table

Normalise = Callable[[Table], Table]


def rewritten(old: str, wanted: Table, normalise: Normalise) -> str:
    """The document `old`, changed no more than it takes to mean what is `wanted`.

    If it cannot be changed in place, it is written afresh with its comments at the top.
    """
    text = rewritten_in_place(old, wanted, normalise)
    return as_lines(comments_in(old)) + toml_text(wanted) if text is None else text


def rewritten_in_place(old: str, wanted: Table, normalise: Normalise) -> str | None:
    """`old` changed to mean what is `wanted`, and read back to check that; or None on failure."""
    written = tomli.loads(old)
    before = normalise(written)
    if before == wanted:
        return old
    with suppress(BadInput, tomli.TOMLDecodeError):
        text = edited_text(old, written, _updated_table(written, before, wanted))
        if normalise(tomli.loads(text)) == wanted:
            return text
    return None


def _updated_table(written: Table, before: Table, wanted: Table) -> Table:
    """A table as it is `written`, with only the changes that lead from `before` to `wanted`."""
    for key in before | wanted:
        old, new = before.get(key), wanted.get(key)
        if old != new:
            path = _path_as_written(written, key, before) or (key,)
            written = _updated_at(written, path, old, new)
    return written


def _updated_at(written: Table, path: KeyPath, old: Any, new: Any) -> Table:
    """A copy of a table with the value at `path` updated, or removed if `new` is None."""
    key = path[0]
    if len(path) > 1:
        value = _updated_at(written[key], path[1:], old, new) or None
    else:
        value = _updated_value(written.get(key), old, new)
    if value is None:
        return {other: each for other, each in written.items() if other != key}
    return written | {key: value}


def _updated_value(written: Any, old: Any, new: Any) -> Any:
    if isinstance(written, dict) and isinstance(new, dict):
        return _updated_table(written, old if isinstance(old, dict) else {}, new)
    if all(map(is_list_of_tables, (written, old, new))) and len(written) == len(old):
        return [
            table if place is None else _updated_table(written[place], old[place], table)
            for place, table in zip(old_places(old, new), new, strict=True)
        ]
    return new


def _path_as_written(written: Table, key: str, normalised: Table) -> KeyPath:
    """Where a table has a key, perhaps in another case or split at dots. Empty if nowhere."""
    if key in written:
        return (key,)
    for typed, value in written.items():
        if typed in normalised:
            continue
        if fold(typed) == fold(key):
            return (typed,)
        is_prefix = isinstance(value, dict) and key.startswith(f"{typed.lower()}.")
        if is_prefix and (rest := _path_as_written(value, key[len(typed) + 1 :], {})):
            return (typed, *rest)
    return ()
