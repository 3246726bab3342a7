"""A player's description of a character, taken apart into the phrases that a keyword could be."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core.words import plain

_LONGEST_PHRASE = 6
_WORD = re.compile(r"[^\W_]+")
_APOSTROPHE = re.compile(r"'s\b|'")
_ARTICLES = ("a", "an", "the")
_LINKING_WORD = re.compile(
    r"(?<=\w)\W*\s(aboard|about|against|at|by|called|for|from|in|into|named|of|on|that|to|who|whose"
    r"|with|without)\s",
    re.IGNORECASE,
)
"""In "a thief who hates doctors", what follows one of these is not who the character is."""
_REFUSAL = re.compile(
    r"""(?P<refusing>
        \b(hates?|hating|loathes|despises|dislikes|fears|avoids|refuses|never|without|cannot
          |(can|won|doesn|don)['’]?t|(will|does)\ not|(afraid|scared|frightened|terrified)\ of)
        |(?:(?<=with\ )|(?<=has\ )|(?<=is\ )|(?<=and\ )|(?<=but\ )|(?<=,\ ))no(?!\ nonsense)
    )\s+(?P<refused>[^,;.()]+?)
    (?=$|[,;.()]|\s(but|who|yet|so)\s|\sand\s(an?|is|has|with|loves|likes|prefers|uses|carries)\s)
    # On its own, "no" takes one word: a "no guns medic" is still a medic.
    |\bno\s+(?P<word>\w+)""",
    re.IGNORECASE | re.VERBOSE,
)
"""In "a medic who hates guns, but loves knives", the guns are refused."""

_SINGULAR_ENDINGS = {
    "ss": "ss",
    "news": "news",
    "men": "man",
    "children": "child",
    "thieves": "thief",
    "knives": "knife",
    "wives": "wife",
    "lves": "lf",
    "arves": "arf",
    # So "spies" meets "spy", and "cabbies" meets both "cabbie" and "cabby".
    "ies": "y",
    "ie": "y",
    "sses": "ss",
    "tches": "tch",
    "rches": "rch",
    "oaches": "oach",
    "oes": "o",
    "s": "",
}
"""The first that fits a word is the one used."""


class Phrase(NamedTuple):
    """Some neighbouring words. Phrases sort by how much they say about who the character is."""

    weight: int
    """Above zero within the subject, and highest at its noun, which in English comes last."""
    length: int
    spelling: str


@lru_cache(maxsize=1024)
def phrases_in(text: str) -> tuple[Phrase, ...]:
    """Every phrase of a description, the most telling first. What it refuses is left out."""
    text = less_refused(text)
    words, subject_ends = words_in(text), len(words_in(subject_of(text)))
    found = []
    for start, first in enumerate(words):
        # Spaces do not count in a spelling, but "a gent" is no agent.
        if first in _ARTICLES and start + 1 < len(words):
            continue
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            # Past the subject, the sooner a phrase comes, the more it counts.
            weight = min(end, subject_ends) if start < subject_ends else -start
            found.append(Phrase(weight, end - start, _singular("".join(words[start:end]))))
    return tuple(sorted(found, reverse=True))


def less_refused(text: str) -> str:
    """The text without the things that it refuses: "a medic who hates guns" loses "guns"."""
    return _REFUSAL.sub(lambda found: found["refusing"] or "no", text)


def refused_in(text: str) -> list[str]:
    """What follows each "hates", "no", "never", "without", "afraid of" or the like."""
    return [found["refused"] or found["word"] for found in _REFUSAL.finditer(text)]


def subject_of(text: str) -> str:
    """The words before any clause: "an old thief" in "an old thief who hates doctors"."""
    return _LINKING_WORD.split(text, maxsplit=1)[0]


@lru_cache(maxsize=8192)
def spelling(keyword: str) -> str:
    """What all ways of typing a keyword share: `Hit-Men` and `hitman` are spelt alike."""
    words = words_in(keyword)
    if len(words) > 1 and words[0] in _ARTICLES:
        del words[0]
    return _singular("".join(words))


def words_in(text: str) -> list[str]:
    """Its words in lower case, with no accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", plain(text)).casefold()
    unaccented = "".join(each for each in letters if not unicodedata.combining(each))
    return _WORD.findall(_APOSTROPHE.sub("", unaccented))


def _singular(word: str) -> str:
    for plural, singular in _SINGULAR_ENDINGS.items():
        if word.endswith(plural):
            return (word.removesuffix(plural) + singular) or word
    return word
