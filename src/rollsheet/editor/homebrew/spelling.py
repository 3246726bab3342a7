"""Keeping the author's spelling and order for whatever was not changed in a form."""

from typing import Any

from rollsheet.campaign.own_pack import key_in
from rollsheet.campaign.toml_editing import is_same
from rollsheet.core.removals import Table
from rollsheet.editor.homebrew.choices import Choices
from rollsheet.editor.homebrew.controls import few_keys
from rollsheet.editor.homebrew.shapes import Record, Rows, Shape


def as_written(shape: Shape, written: Any, before: Any, after: Any, choices: Choices) -> Any:
    """The form's value, `after`, but spelt as it was `written` wherever it has not changed.

    `before` is the value that the form gave before anything was typed in it.
    """
    if is_same(before, after):
        return written
    if all(isinstance(each, list) for each in (written, before, after)):
        return _list_as_written(written, before, after)
    if isinstance(shape, Record | Rows) and isinstance(written, dict) and isinstance(after, dict):
        return _table_as_written(shape, written, before or {}, after, choices)
    return after


def _list_as_written(written: list[Any], before: list[Any], after: list[Any]) -> list[Any]:
    if len(before) != len(written):
        return after
    spelt = dict(zip(map(repr, before), written, strict=True))
    return [spelt.get(repr(each), each) for each in after]


def _table_as_written(
    shape: Record | Rows, written: Table, before: Table, after: Table, choices: Choices
) -> Table:
    kept = {}
    for key, value in after.items():
        # A row whose key was typed afresh keeps its new spelling.
        is_new_row = isinstance(shape, Rows) and key not in before
        if is_new_row or (own := key_in(written, key)) is None:
            kept[key] = value
        else:
            inner = shape.keys[key].shape if isinstance(shape, Record) else shape.value
            kept[own] = as_written(inner, written[own], before.get(key), value, choices)
    if isinstance(shape, Record):
        # The form left these out: they are at their defaults, or it has no box for them.
        kept |= {key: value for key, value in written.items() if key not in before | kept}
    elif not few_keys(shape, choices):
        return kept
    # The form shows these keys in a fixed order, so put them back in the author's.
    return {key: kept[key] for key in written | kept if key in kept}
