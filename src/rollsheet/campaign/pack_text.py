"""Changing a pack's text as its author would, and laying out what is added to it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import tomli

from rollsheet.campaign.toml_editing import Layout, edited_text
from rollsheet.campaign.toml_statements import KeyPath, as_lines, comments_in, split_statements
from rollsheet.campaign.toml_writing import dotted_key, key_text, value_text
from rollsheet.core.names import slug
from rollsheet.core.removals import Table

ENTRY_DEPTH = 2
"""The steps in an entry's path: its table and its id."""
_WIDEST = 100


def changed_text(text: str, old: Table, new: Table) -> str:
    """A pack's `text`, which parses to `old`, changed to parse to `new`. No comment is lost."""
    layout = Layout(_laid_out, _has_a_heading, _section_text, ordered_below=ENTRY_DEPTH)
    changed = edited_text(text, old, new, layout)
    with suppress(tomli.TOMLDecodeError):
        if tomli.loads(changed) == new:
            return changed
    # The author's layout cannot be changed in place, so the pack is written afresh.
    return as_lines(comments_in(text)) + _section_text((), new)


def line_of(text: str, path: Sequence[str | int]) -> int:
    """The number of the line that writes the most of this path, in a text that is valid TOML."""
    wanted = [slug(step) for step in path if isinstance(step, str)]
    line, best_line, best_steps = 1, 1, 0
    for statement in split_statements(text + "\n")[0]:
        steps = 0
        for own, step in zip(statement.path, wanted, strict=False):
            if slug(own) != step:
                break
            steps += 1
        if steps > best_steps:
            best_line, best_steps = line + statement.gap.count("\n"), steps
        line += str(statement).count("\n")
    return best_line


def _section_text(path: KeyPath, table: Table) -> str:
    return "".join(_table_lines(path, table))


def _table_lines(path: KeyPath, table: Table) -> Iterator[str]:
    headed = [key for key, value in table.items() if _has_a_heading((*path, key), value)]
    if len(path) > ENTRY_DEPTH and headed:
        # Rows keep their order only if they are all written one way.
        headed = [key for key, value in table.items() if isinstance(value, dict)]
    if path and (len(headed) < len(table) or not table):
        yield f"\n[{dotted_key(path)}]\n"
    for key, value in table.items():
        if key not in headed:
            yield f"{key_text(key)} = {_laid_out(value)}\n"
    for key in headed:
        yield from _table_lines((*path, key), table[key])


def _has_a_heading(path: KeyPath, value: object) -> bool:
    if not isinstance(value, dict):
        return False
    if len(path) == ENTRY_DEPTH + 1:
        return len(_inline(value)) > _WIDEST
    return len(path) <= ENTRY_DEPTH


def _laid_out(value: object) -> str:
    text = _inline(value)
    if isinstance(value, list) and len(text) > _WIDEST:
        return "[\n" + as_lines([f"    {_inline(each)}," for each in value]) + "]"
    return text


def _inline(value: Any) -> str:
    if isinstance(value, dict) and value:
        pairs = (f"{key_text(key)} = {_inline(each)}" for key, each in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return value_text(value)
