"""Names as people type them: any letter case, spacing or punctuation, with "did you mean"."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Protocol

from rollsheet.core import limits
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.words import listed, one_line, plain

_MOST_LISTED = 20
_NEAR_MISS = 0.78


class Named(Protocol):
    """An option with a name. Its `blurb` and `group`, if it has them, are shown too."""

    @property
    def name(self) -> str: ...


def tidy(name: str) -> str:
    """A typed name on one line, with a keyboard's punctuation."""
    return one_line(plain(name))


def is_name(name: str) -> bool:
    """Whether this can be a step of a path."""
    return len(name) <= limits.NAME_LENGTH and "/" not in name and bool(fold(name))


def own_name(typed: str) -> str:
    """A name of the player's own, tidied; or `Refusal` if it cannot be a step of a path."""
    if not is_name(name := tidy(typed)):
        raise Refusal(f"a name has 1 to {limits.NAME_LENGTH} characters, and no slash")
    return name


def own_path(typed: str, parents: Mapping[str, str]) -> tuple[str, str] | None:
    """The parent's id and the new name in `Mental/Heraldry`, if that is well-formed."""
    heading, _, name = tidy(typed).partition("/")
    parent = find(heading, parents)
    return (parent, name.strip()) if parent and is_name(name) else None


def own_names(
    listed: Mapping[str, str], typed: Iterable[str], allowed: Callable[[str], bool] = is_name
) -> list[str]:
    """The names that a player typed which the list lacks, each once, as first spelt."""
    taken, own = {fold(text) for pair in listed.items() for text in pair}, []
    for name in typed:
        if fold(name) not in taken and allowed(name):
            taken.add(fold(name))
            own.append(name)
    return own


def names_of(entries: Mapping[str, str] | Mapping[str, Named]) -> dict[str, str]:
    """Each entry's name, by id."""
    return {key: each if isinstance(each, str) else each.name for key, each in entries.items()}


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
    if isinstance(known, dict) and typed in known:
        return typed
    wanted, spellings = fold(typed), _spellings(known)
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


def match_trait(
    typed: str, paths: Mapping[str, str], attributes: Mapping[str, str], what: str
) -> str:
    """Like `match_tail`, but also takes an abbreviation of an attribute.

    `attributes` maps each attribute's name to its id.
    """
    try:
        return match_tail(typed, paths, what)
    except BadInput:
        if attribute := abbreviated(typed, attributes):
            return attributes[attribute]
        raise


def moved(path: str, paths: Mapping[str, str]) -> str | None:
    """The id of a skill that has moved to another attribute.

    It is the only one whose path differs from `path` in no more than the first step.
    """
    rest = fold(path.partition("/")[2])
    alike = [key for key, each in paths.items() if rest and fold(each.partition("/")[2]) == rest]
    return alike[0] if len(alike) == 1 else None


def abbreviated(typed: str, names: Iterable[str]) -> str | None:
    """The one name that starts with `typed`, if that has three letters or more: `Edu`."""
    starting = [name for name in names if fold(name).startswith(fold(typed))]
    return starting[0] if len(starting) == 1 and len(fold(typed)) >= 3 else None


def unknown(typed: str, known: Iterable[str], what: str) -> str:
    """Says that `typed` is no known `what`, and names a near miss, or else what is allowed."""
    known = known if isinstance(known, Mapping) else sorted(known)
    said = f"unknown {what} {typed if len(typed) <= 60 else typed[:60] + '…'!r}"
    if near := near_miss(typed, known):
        return f"{said}; did you mean {near!r}?"
    ids = list(known)
    if len(ids) > _MOST_LISTED:
        ids[_MOST_LISTED - 1 :] = [f"one of {len(ids) - _MOST_LISTED + 1:,} more"]
    return f"{said}; expected {listed(ids, 'or')}" if ids else said


def near_miss(typed: str, known: Iterable[str]) -> str | None:
    """The known name that `typed` is probably a misspelling of. It is never `typed` itself."""
    from difflib import get_close_matches

    wanted = fold(typed[:60])
    by_fold = {fold(text): text for text, _ in reversed(_spellings(known)) if fold(text) != wanted}
    swapped = [
        each for each in by_fold if each[:1] == wanted[:1] and sorted(each) == sorted(wanted)
    ]
    close = swapped or get_close_matches(wanted, by_fold, n=1, cutoff=_NEAR_MISS)
    return by_fold[close[0]] if close else None


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFKC", plain(name)).casefold()


def _spellings(known: Iterable[str]) -> list[tuple[str, str]]:
    pairs = [(key, key) for key in known]
    if isinstance(known, Mapping):
        pairs += [(name, key) for key, name in known.items() if isinstance(name, str)]
    return pairs
