"""Writing TOML: quickly for a new file, and in place for one that a person has commented."""

import datetime
import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import suppress
from typing import Any

from rollsheet.core.errors import BadInput
from rollsheet.core.names import fold
from rollsheet.core.removals import Table

_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}'
    r"|'''(?:[^']++|'(?!''))*+'{3,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"'
    r"|'[^'\n]*+'"
    r"|(#[^\n]*+)",
    re.DOTALL,
)


def toml_text(table: Table) -> str:
    """A document with a line for each value. tomlkit would take longer than a whole edit may."""
    return "\n".join(_lines(table, "")) + "\n"


def comments_in(text: str) -> list[str]:
    """A valid document's comments, in order."""
    return [comment.rstrip() for comment in _STRING_OR_COMMENT.findall(text) if comment]


def editable_text(data: bytes) -> str:
    """A file that has been read as TOML, with our own line ends and no byte-order mark."""
    return data.decode("utf-8-sig").replace("\r\n", "\n")


def rewritten(old: str, wanted: Table, meaning: Callable[[Table], Table]) -> str:
    """The document `old`, changed no more than it takes to mean what is `wanted`.

    `meaning` gives a document's tables in their usual spelling. A comment that loses its place,
    as when its line goes, moves to the top.
    """
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    before = meaning(tomllib.loads(old))
    if before == wanted:
        return old
    text = toml_text(wanted)
    # A layout that cannot be changed in place gives way to our own.
    with suppress(TOMLKitError, BadInput, ValueError, KeyError):
        document = tomlkit.parse(old)
        _update(document, before, wanted)
        if meaning(tomllib.loads(edited := document.as_string())) == wanted:
            text = edited
    lost = Counter(comments_in(old)) - Counter(comments_in(text))
    return "".join(f"{comment}\n" for comment in lost.elements()) + text


def _update(held: MutableMapping[str, Any], before: Table, wanted: Table) -> None:
    import tomlkit

    for key in before | wanted:
        old, new = before.get(key), wanted.get(key)
        if old == new:
            continue
        table, own = _holder(held, key, before)
        if new is None:
            table.pop(own, None)
        elif isinstance(new, dict) and isinstance(table.get(own), dict):
            _update(table[own], old if isinstance(old, dict) else {}, new)
        elif _is_tables(new) and old and new[: len(old)] == old[: len(new)]:
            del table[own][len(new) :]
            table[own].extend(tomlkit.parse(toml_text({"x": new[len(old) :]}))["x"])
        else:
            table[own] = tomlkit.parse(toml_text({"x": new}))["x"]


def _holder(
    held: MutableMapping[str, Any], key: str, usual: Table
) -> tuple[MutableMapping[str, Any], str]:
    """The table that holds a key, and its spelling there: in another case, or split at dots."""
    if key in held:
        return held, key
    for typed in held.keys() - usual.keys():
        if fold(typed) == fold(key):
            return held, typed
        if key.startswith(f"{typed.lower()}.") and isinstance(held[typed], dict):
            table, own = _holder(held[typed], key[len(typed) + 1 :], {})
            if own in table:
                return table, own
    return held, key


def _lines(table: Table, path: str) -> Iterator[str]:
    inner = {k: v for k, v in table.items() if isinstance(v, dict) or _is_tables(v)}
    yield from _pairs({key: value for key, value in table.items() if key not in inner})
    for key, value in inner.items():
        name = f"{path}{_key(key)}"
        if isinstance(value, dict):
            # Each of the accepted figures keeps to one line.
            inside = _pairs(value) if name == "accepted.figures" else _lines(value, f"{name}.")
            yield from ("", f"[{name}]", *inside)
            continue
        for each in value:
            yield from ("", f"[[{name}]]", *_pairs(each))


def _pairs(table: Table) -> Iterator[str]:
    return (f"{_key(key)} = {_value(value)}" for key, value in table.items())


def _is_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _quoted(key)


def _value(value: object) -> str:
    if isinstance(value, str):
        if "\n" in value:
            return '"""\n' + "\n".join(_quoted(line)[1:-1] for line in value.split("\n")) + '"""'
        if value[:1] in ("{", "[", '"') and not re.search(r"['\x00-\x1f\x7f]", value):
            return f"'{value}'"
        return _quoted(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(k)} = {_value(v)}" for k, v in value.items()) + "}"
    return value.isoformat() if isinstance(value, datetime.date) else json.dumps(value)


def _quoted(text: str) -> str:
    """A JSON string is a TOML one, once its DEL is escaped."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
