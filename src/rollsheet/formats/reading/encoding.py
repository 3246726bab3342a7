"""Decoding a file's bytes, and saying which encoding was used."""

import codecs
from typing import NamedTuple

from rollsheet.core.errors import BadInput

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "mac-roman": "Mac Roman",
    "cp437": "DOS 437",
    "cp850": "DOS 850",
    "iso8859-2": "ISO 8859-2",
    "iso8859-15": "ISO 8859-15",
    "shift_jis": "Shift JIS",
}
"""The usual encodings' display names, by Python's names. Any that Python knows can be used."""

_TRIED_BY_DEFAULT = ["utf_8", "utf_16", "cp1252"]
"""The first of these that fits is used. Nearly anything fits the last."""

_NOT_TEXT = {
    b"%PDF": "a PDF; copy its text and paste that",
    b"\xd0\xcf\x11\xe0": "an old Office file, or one with a password; save it as .xlsx or CSV",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "rich text; save it as plain text",
}


class Decoded(NamedTuple):
    """A file's text, and the encoding in which it was read."""

    text: str
    encoding: str

    @property
    def encoding_name(self) -> str:
        """The encoding's name as people know it, such as Windows-1252."""
        return ENCODINGS.get(self.encoding, self.encoding)

    @property
    def is_a_guess(self) -> bool:
        """Whether another encoding could give different letters for the same bytes."""
        return not self.encoding.startswith("utf") and not self.text.isascii()


def decoded(content: bytes, encoding: str = "") -> Decoded:
    """The text in the encoding that is named, or else in UTF-8, UTF-16 or Windows-1252."""
    for mark, what in _NOT_TEXT.items():
        if content.startswith(mark):
            raise BadInput(f"the file is {what}")
    if encoding:
        return _in_encoding(content, encoding)
    from charset_normalizer import from_bytes

    fitting = from_bytes(content, cp_isolation=_TRIED_BY_DEFAULT, threshold=10)
    best = min(fitting, key=lambda each: _TRIED_BY_DEFAULT.index(each.encoding), default=None)
    if best is None:
        raise BadInput("the file is not text in UTF-8, UTF-16 or Windows-1252; name its encoding")
    return Decoded(str(best), codecs.lookup(best.encoding).name)


def recoded(text: str, was: str, encoding: str) -> Decoded:
    """Decodes a file's text again, in another `encoding` than the one that it `was` read in."""
    try:
        content = text.encode(was)
    except (ValueError, LookupError):
        raise BadInput(
            "the text has letters that were not in the file; choose the file again"
        ) from None
    return _in_encoding(content, encoding)


def is_workbook(content: bytes) -> bool:
    """Whether a file is a zip, as an .xlsx spreadsheet is."""
    return content.startswith(b"PK\x03\x04")


def _in_encoding(content: bytes, encoding: str) -> Decoded:
    try:
        # Encoding as UTF-8 refuses half a surrogate pair, which no file can hold.
        text = content.decode(encoding).encode().decode()
        return Decoded(text, codecs.lookup(encoding).name)
    except UnicodeError:
        raise BadInput(f"the file is not text in {ENCODINGS.get(encoding, encoding)}") from None
    except (LookupError, ValueError):
        cause = f"there is no encoding {encoding[:40]!r}; try windows-1250 or mac-roman"
        raise BadInput(cause) from None
