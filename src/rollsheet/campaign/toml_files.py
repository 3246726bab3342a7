"""Reading TOML files, within the limits on their size and depth."""

import codecs
import re
from pathlib import Path
from typing import Any

import tomli

from rollsheet.campaign.toml_mistakes import described, why_not_toml
from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.removals import Table

_TOO_DEEP = f"is nested more than {limits.NESTING} deep"
_MANY_DOTS = re.compile(r"\.(?:[^.\n]*+\.){30}")
_MANY_STEPS = re.compile(r"\.(?:[ \t]*+[\w-]++[ \t]*+\.){30}")
STRING = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?"
)
"""A pattern for each of TOML's four kinds of string. It needs `re.DOTALL`."""
STRING_OR_COMMENT = re.compile(rf"{STRING}|#[^\n]*+", re.DOTALL)
ANY_TOML = "*.[Tt][Oo][Mm][Ll]"
"""A glob for TOML files, whose suffix may be in capitals."""


def read_bytes(path: Path) -> bytes:
    """A file's bytes, unless it is past the size limit."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}", str(path)) from None
    return within_size(data, str(path))


def read_if_there(path: Path) -> bytes | None:
    """A file's bytes, or None if there is no such file."""
    return read_bytes(path) if path.exists() else None


def within_size(data: bytes, place: str) -> bytes:
    """The same bytes, unless they are past the size limit."""
    if len(data) > limits.FILE_BYTES:
        raise BadInput(f"is larger than the limit of {limits.FILE_BYTES:,} bytes", place)
    return data


def same_text(one: bytes, other: bytes) -> bool:
    """Whether two files differ at most in their line ends and byte-order mark."""
    plain = {each.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n") for each in (one, other)}
    return len(plain) == 1


def parse_toml(data: bytes, place: str) -> Table:
    """The tables in a TOML file's bytes."""
    try:
        text = within_size(data, place).decode("utf-8-sig")
        if _has_a_deep_key(text):
            raise BadInput(_TOO_DEEP, place)
        table = tomli.loads(text)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise BadInput(f"line {line} is not UTF-8; save the file as UTF-8", place) from None
    except tomli.TOMLDecodeError as error:
        raise BadInput(why_not_toml(text, error), place) from None
    except ValueError:
        raise BadInput("holds a number with thousands of digits", place) from None
    except RecursionError:
        raise BadInput(_TOO_DEEP, place) from None
    require_shallow(table, place)
    return table


def _has_a_deep_key(text: str) -> bool:
    """Checked before parsing, because the parser's cost grows as the square of a key's depth."""
    return bool(_MANY_DOTS.search(text) and _MANY_STEPS.search(STRING_OR_COMMENT.sub("x", text)))


def read_toml(path: Path) -> Table:
    """The tables in a TOML file."""
    return parse_toml(read_bytes(path), str(path))


def require_format(table: Table, newest: int) -> None:
    """Refuses a file whose format version this release does not know."""
    version = table.get("format", 1)
    if type(version) is not int or version < 1:
        raise BadInput(f"expected a number such as {newest}, not {described(version)}", "format")
    if version > newest:
        raise BadInput(
            f"was saved by a newer Rollsheet (format {version}; this one reads up to {newest}). "
            "Upgrade Rollsheet to open it; the file has not been changed"
        )


def require_shallow(table: Table, place: str = "") -> None:
    """Refuses tables and lists that are nested past the limit."""
    level: list[Any] = [table]
    for _ in range(limits.NESTING):
        inner = (each.values() if type(each) is dict else each for each in level)
        level = [each for values in inner for each in values if type(each) in (dict, list)]
    if level:
        raise BadInput(_TOO_DEEP, place)


def editable_text(data: bytes) -> str:
    """The text of a valid TOML file, with LF line ends and no byte-order mark."""
    return data.decode("utf-8-sig").replace("\r\n", "\n")


def with_line_ends(text: str, like: bytes | None) -> str:
    """A text with CRLF line ends if the file that it is `like` mostly has them, or else with LF."""
    text = text.replace("\r\n", "\n")
    if like and b"\r" in like and 2 * like.count(b"\r\n") > like.count(b"\n"):
        return text.replace("\n", "\r\n")
    return text
