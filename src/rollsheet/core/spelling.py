"""Names as people type them: any letter case, spacing or punctuation, with "did you mean"."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rollsheet.core import limits
from rollsheet.core.errors import BadInput

_MOST_LISTED = 20
_KEYBOARD = str.maketrans(
    dict.fromkeys("‘’‚‛′", "'")
    | dict.fromkeys("“”„‟″", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\ufeff\u200b\u00ad", "")
)


def plain(text: str) -> str:
    """`text` with a word processor's quotes, dashes, spaces and line ends as a keyboard's."""
    return "\n".join(unicodedata.normalize("NFC", text).translate(_KEYBOARD).splitlines())


def one_line(text: str) -> str:
    """`text` on one line, with a single space between its words."""
    return " ".join(text.split())


def tidy(name: str) -> str:
    """A typed name on one line, with a keyboard's punctuation."""
    return one_line(plain(name))


def is_name(name: str) -> bool:
    """Whether this can be a step of a path."""
    return len(name) <= limits.NAME_LENGTH and "/" not in name and bool(fold(name))


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """What two spellings of one name share: `Ship's Boat` and `ships-boat` fold alike.

    Slashes stay, because they separate the steps of a path.
    """
    return re.sub(r"[\s\-_'\".,()+]", "", _caseless(name))


@lru_cache(maxsize=8192)
def slug(name: str) -> str:
    """The id that a name would have in a pack: `Ship's Boat` gives `ships-boat`."""
    return re.sub(r"[\W_]+", "-", _caseless(name).replace("'", "")).strip("-")


def find(typed: str, known: Iterable[str]) -> str | None:
    """The id in `known` that `typed` spells. A mapping of id to name matches on either."""
    wanted = fold(typed)
    spellings = _spellings(known)
    return next((key for text, key in spellings if text == typed), None) or next(
        (key for text, key in spellings if fold(text) == wanted), None
    )


def match(typed: str, known: Iterable[str], what: str) -> str:
    """Like `find`, but an unknown name is bad input, with advice."""
    known = known if isinstance(known, Mapping) else list(known)
    found = find(typed, known)
    if found is None:
        raise BadInput(unknown(typed, known, what))
    return found


def match_tail(typed: str, paths: Mapping[str, str], what: str) -> str:
    """The id whose path `typed` ends, in a mapping of id to path: `Katana`, `Sword/Katana`."""
    if (whole := find(typed, paths)) is not None:
        return whole
    tail = "/" + fold(typed)
    ends = [key for key, path in paths.items() if fold(path).endswith(tail)]
    if len(ends) == 1:
        return ends[0]
    if ends:
        candidates = listed([paths[key] for key in ends[:_MOST_LISTED]], "or")
        raise BadInput(f"{typed!r} could be {candidates}; give more of the path")
    raise BadInput(unknown(typed, {path.rpartition("/")[2] for path in paths.values()}, what))


def abbreviated(typed: str, names: Iterable[str]) -> str | None:
    """The one name that starts with `typed`, if that has three letters or more: `Edu`."""
    starting = [name for name in names if fold(name).startswith(fold(typed))]
    return starting[0] if len(starting) == 1 and len(fold(typed)) >= 3 else None


def unknown(typed: str, known: Iterable[str], what: str) -> str:
    """Says that `typed` is no known `what`, and names the nearest, or all if they are few."""
    from difflib import get_close_matches

    known = known if isinstance(known, Mapping) else sorted(known)
    by_fold = {fold(text): text for text, _ in reversed(_spellings(known))}
    shown = repr(typed if len(typed) <= 60 else typed[:60] + "…")
    if close := get_close_matches(fold(typed[:60]), by_fold, n=1):
        return f"unknown {what} {shown}; did you mean {by_fold[close[0]]!r}?"
    if 0 < len(ids := list(known)) <= _MOST_LISTED:
        return f"unknown {what} {shown}; expected {listed(ids, 'or')}"
    return f"unknown {what} {shown}"


def whole_number(typed: str) -> int:
    """An integer as typed: `12`, `+2`, `−3` or `10,000`."""
    text = plain(typed).strip()
    if not re.fullmatch(r"[+-]? ?([0-9]{1,15}|[0-9]{1,3}(,[0-9]{3}){1,4})", text):
        raise BadInput(f"expected a whole number, not {typed[:60]!r}")
    return int(text.replace(",", "").replace(" ", ""))


def listed(words: Iterable[str], last: str = "and") -> str:
    """`a, b and c`."""
    *most, final = list(words) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 term`, `2 terms`."""
    return f"{number:,} {noun if abs(number) == 1 else plural or noun + 's'}"


def capitalised(text: str) -> str:
    """`text` with a capital first letter. Unlike `str.capitalize`, it leaves the rest alone."""
    return text[:1].upper() + text[1:]


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFKC", plain(name)).casefold()


def _spellings(known: Iterable[str]) -> list[tuple[str, str]]:
    pairs = [(key, key) for key in known]
    if isinstance(known, Mapping):
        pairs += [(name, key) for key, name in known.items() if isinstance(name, str)]
    return pairs
