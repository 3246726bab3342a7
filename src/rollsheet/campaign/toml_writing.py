"""Writing tables as new TOML text. Libraries that do it take longer than a whole edit may."""

import datetime
import json
import re
from collections.abc import Iterable
from functools import lru_cache

from rollsheet.core.removals import Table

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_NOT_LITERAL = re.compile(r"['\x00-\x1f\x7f]")
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def toml_text(table: Table) -> str:
    """A whole document, with a line for each value."""
    return "\n".join(_lines(table, "")) + "\n"


def section_text(path: Iterable[str], value: Table | list[Table]) -> str:
    """A table under the heading `[path]`, or a list of tables each under `[[path]]`."""
    return "\n".join(_section_lines(dotted_key(path), value)) + "\n"


def is_list_of_tables(value: object) -> bool:
    """Whether a value can be written under `[[headings]]`."""
    return isinstance(value, list) and bool(value) and all(type(each) is dict for each in value)


def needs_heading(value: object) -> bool:
    """Whether `toml_text` writes this value under a heading, and not on its key's line."""
    return isinstance(value, dict) or is_list_of_tables(value)


def _lines(table: Table, prefix: str) -> list[str]:
    sections = {key: value for key, value in table.items() if needs_heading(value)}
    lines = _key_lines({key: value for key, value in table.items() if key not in sections})
    for key, value in sections.items():
        lines += _section_lines(prefix + key_text(key), value)
    return lines


def _section_lines(name: str, value: Table | list[Table]) -> list[str]:
    if isinstance(value, list):
        lines = []
        for table in value:
            lines += ["", f"[[{name}]]", *_key_lines(table)]
        return lines
    if name == "accepted.figures":
        # Each accepted figure keeps to one line, even if it is a table.
        return ["", f"[{name}]", *_key_lines(value)]
    return ["", f"[{name}]", *_lines(value, f"{name}.")]


def _key_lines(table: Table) -> list[str]:
    return [f"{key_text(key)} = {value_text(value)}" for key, value in table.items()]


def dotted_key(path: Iterable[str]) -> str:
    """A path of keys as TOML, such as `answers."existing.skills"`."""
    return ".".join(map(key_text, path))


@lru_cache(maxsize=16_384)
def key_text(key: str) -> str:
    """A key as TOML, in quotes if it needs them."""
    return key if _BARE_KEY.fullmatch(key) else _quoted(key)


def value_text(value: object) -> str:
    """A value as TOML."""
    if isinstance(value, str):
        if "\n" in value:
            return '"""\n' + "\n".join(_quoted(line)[1:-1] for line in value.split("\n")) + '"""'
        if value[:1] in ("{", "[", '"') and not _NOT_LITERAL.search(value):
            return f"'{value}'"
        return _quoted(value)
    if type(value) is int:
        return str(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key_text(k)} = {value_text(v)}" for k, v in value.items()) + "}"
    return value.isoformat() if isinstance(value, datetime.date) else json.dumps(value)


def _quoted(text: str) -> str:
    """A JSON string is a TOML one, once its DEL is escaped."""
    return _as_json(text).replace("\x7f", "\\u007f")
