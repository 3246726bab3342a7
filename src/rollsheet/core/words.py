"""Helpers for text: reading what people type, and building lists and plurals."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from rollsheet.core.errors import BadInput

_KEYBOARD = str.maketrans(
    dict.fromkeys("‘’‚‛′", "'")
    | dict.fromkeys("“”„‟″", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\ufeff\u200b\u00ad", "")
)


def plain(text: str) -> str:
    """`text` with a word processor's quotes, dashes, spaces and line ends as a keyboard's."""
    if text.isascii() and text.isprintable():
        return text
    return "\n".join(unicodedata.normalize("NFC", text).translate(_KEYBOARD).splitlines())


def one_line(text: str) -> str:
    """`text` on one line, with a single space between its words."""
    return " ".join(text.split())


def whole_number(typed: str) -> int:
    """An integer as typed: `12`, `+2`, `−3` or `10,000`."""
    text = plain(typed).strip()
    if not re.fullmatch(r"[+-]? ?([0-9]{1,15}|[0-9]{1,3}(,[0-9]{3}){1,4})", text):
        raise BadInput(f"expected a whole number, not {typed[:60]!r}")
    return int(text.replace(",", "").replace(" ", ""))


def split_faces(typed: str) -> list[str]:
    """Each of the dice in `3 5`, `3,5` or `3+5`, still as text."""
    return re.split(r"[\s,+]+", plain(typed).strip().removesuffix(","))


def could_be_a_total(typed: str) -> bool:
    """Whether real dice are given as one number. With a comma after it, that is one die's face."""
    return len(split_faces(typed)) == 1 and not typed.strip().endswith(",")


def words_in(text: str, also: str = "") -> list[str]:
    """Runs of letters and digits with their combining marks, which `\\w` leaves out."""
    kept = "".join(c if c in also or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return [word for word in kept.split() if any(map(str.isalnum, word))]


def lower_words(name: str) -> list[str]:
    """The words of a name as a file's name or a key has them: `O'Neill` is `oneill`."""
    return words_in(unicodedata.normalize("NFKC", plain(name)).casefold().replace("'", ""))


def split_count(item: str) -> tuple[str, int]:
    """The name and the quantity in `Rope x2`, `Rope (×2)` or plain `Rope`."""
    found = re.fullmatch(
        r"(.+?) (?:[x×] ?([1-9][0-9]{0,5})|\([x×] ?([1-9][0-9]{0,5})\))", item, re.I
    )
    return (found[1], int(found[2] or found[3])) if found else (item, 1)


def listed(words: Iterable[str], last: str = "and") -> str:
    """`a, b and c`."""
    most = list(words)
    if len(most) < 2:
        return "".join(most)
    final = most.pop()
    return f"{', '.join(most)} {last} {final}"


def in_a_list(name: str) -> str:
    """A name as it stands among others: in quotation marks, if it has a comma of its own."""
    return f'"{name}"' if "," in name or ";" in name else name


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 term`, `2 terms`."""
    if abs(number) != 1:
        noun = plural or noun + "s"
    return f"{number:,} {noun}"


def with_article(noun: str) -> str:
    """`an intern`, `a surgeon`."""
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


def in_turn(wordings: Sequence[str], turn: int) -> str:
    """Picks one of several wordings by a number, going round them as it rises."""
    return wordings[turn % len(wordings)]


def capitalised(text: str) -> str:
    """`text` with a capital first letter. Unlike `str.capitalize`, it leaves the rest alone."""
    return text[:1].upper() + text[1:]
