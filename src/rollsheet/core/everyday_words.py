"""Looks up everyday words for a person, such as "novelist", in `everyday_words.toml`.

Every word here is in the form that `phrases.spelling` gives. The file is read when it is first
needed.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tomli

from rollsheet.core.names import near_miss
from rollsheet.core.phrases import spelling

TABLE = Path(__file__).with_suffix(".toml")

_SHORTEST_STEM = 3
_SHORTEST_SWAPPED = 5
_SHORTEST_MISSPELT = 6
_NOT_A_NOUN = ("ed", "ing", "ly")
"""A word with such an ending is taken as meant: "hunted" is no typo for "hunter"."""
_DOUBLED_LETTER = re.compile(r"(.)\1")


class _Table(NamedTuple):
    words: Collection[str]
    broader: Mapping[str, str]
    vague: Collection[str]
    not_typos: Collection[str]
    prefixes: Sequence[str]
    other_endings: Mapping[str, Sequence[str]]
    telling_endings: Mapping[str, str]


def broader_words(word: str) -> Iterator[str]:
    """The word, and then each one above it: novelist, writer, scholar."""
    while word:
        yield word
        word = _table().broader.get(word, "")


def is_vague(word: str) -> bool:
    """Whether it says little beside another word, as "apprentice" does."""
    return word in _table().vague


def recognised(word: str, keywords: Collection[str]) -> str:
    """The keyword or everyday word that this is, or is another form of; or ""."""
    for form in _forms(word):
        if form in keywords or form in _table().words:
            return form
    return ""


def corrected(word: str, keywords: Collection[str]) -> str:
    """The keyword or everyday word that this long word is one typo away from; or ""."""
    if len(word) < _SHORTEST_SWAPPED or word.endswith(_NOT_A_NOUN) or word in _table().not_typos:
        return ""
    known = {each for each in (*keywords, *_table().words) if each[:1] == word[0]}
    # A near miss alone would do for advice, but it takes "Victorian" for "historian".
    return near_miss(word, sorted(each for each in known if _is_one_typo(word, each))) or ""


def guessed(word: str) -> str:
    """The everyday word that this word's ending suggests; or ""."""
    endings = _table().telling_endings
    return next((meant for ending, meant in endings.items() if word.endswith(ending)), "")


def _forms(word: str) -> Iterator[str]:
    """The word, then the word without a prefix, then with other endings."""
    table = _table()
    yield word
    for prefix in table.prefixes:
        if word.startswith(prefix) and len(word) - len(prefix) > _SHORTEST_STEM:
            yield word.removeprefix(prefix)
    for ending, others in table.other_endings.items():
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM:
            yield from (word.removesuffix(ending) + other for other in others)


def _is_one_typo(typed: str, meant: str) -> bool:
    """Two letters swapped; or in a longer word, one wrong, missing or extra, or some doubled."""
    rest, wanted = typed, meant
    while rest and rest[:1] == wanted[:1]:
        rest, wanted = rest[1:], wanted[1:]
    if rest[:2] == wanted[:2][::-1] and rest[2:] == wanted[2:]:
        return True
    if len(meant) < _SHORTEST_MISSPELT:
        return False
    if rest[1:] == wanted[1:] or rest == wanted[1:] or rest[1:] == wanted:
        return True
    return _DOUBLED_LETTER.sub(r"\1", typed) == _DOUBLED_LETTER.sub(r"\1", meant)


@cache
def _table() -> _Table:
    table = tomli.loads(TABLE.read_text("utf-8"))
    broader = {
        spelling(word): spelling(broad)
        for broad, words in table["narrower"].items()
        for word in words
    }
    return _Table(
        words={*broader, *broader.values()},
        broader=broader,
        vague=set(map(spelling, table["vague"])),
        not_typos=set(map(spelling, table["no-slips"])),
        prefixes=table["prefixes"],
        other_endings=table["other-endings"],
        telling_endings={end: spelling(word) for end, word in table["telling-endings"].items()},
    )
