"""The idea that a character starts from: one of the game's cards, or a few words that fit one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rollsheet.core.character import Answer
from rollsheet.core.names import find, fold, names_of

IDEA = "idea"
"""The key of the answer that holds a card's id, or a player's words. No figure hangs on it."""
CONCEPT = "concept"
"""The key of a game's own question for the same, which stands in where there is no card."""

_WORD = re.compile(r"\w+")
_LINKING_WORDS = frozenset(
    {"at", "for", "from", "in", "of", "on", "that", "who", "whose", "with", "without"}
)
"""In "a thief who hates doctors", what follows one of these is not who the character is."""


class Idea(NamedTuple):
    """A card to start from. `keywords` are other words and phrases for such a person."""

    id: str
    name: str
    blurb: str
    keywords: Sequence[str] = ()
    group: str = ""


class Gap(NamedTuple):
    """Something that a legal character lacks, in a sentence, and the question that can mend it."""

    text: str
    key: str = ""


def imagined(answers: Mapping[str, Answer]) -> str:
    """The card's id or the words that a character starts from, if there are any."""
    return str(answers.get(IDEA) or answers.get(CONCEPT) or "")


def idea_for(words: str, ideas: Mapping[str, Idea]) -> Idea | None:
    """The card with this id or name, or else the one that these words fit best."""
    keywords = {idea.id: (idea.name, *idea.keywords) for idea in ideas.values()}
    best = find(words, names_of(ideas)) or best_fit(words, keywords)
    return ideas[best] if best else None


def best_fit(words: str, keywords: Mapping[str, Iterable[str]]) -> str | None:
    """The id whose keywords these words fit best, if they hold any.

    The noun counts for most, and in English it comes last: an "army doctor" is a doctor. Next, a
    longer keyword beats a shorter one, so a "witch doctor" need not be a doctor. Then the more
    keywords fit, the better.
    """
    typed = _singular_words(words)
    links = (place for place, word in enumerate(typed) if place and word in _LINKING_WORDS)
    subject_ends = next(links, len(typed))

    scores: dict[str, tuple[int, int, int]] = {}
    for key, phrases in keywords.items():
        found = []
        for phrase in map(_singular_words, phrases):
            for start in _places_of(phrase, typed):
                # Past the subject, the sooner a keyword comes, the more it counts.
                weight = min(start + len(phrase), subject_ends) if start < subject_ends else -start
                found.append((weight, len(phrase)))
        if found:
            scores[key] = (*max(found), len(found))
    return max(scores, key=scores.__getitem__, default=None)


def _singular_words(text: str) -> list[str]:
    return [fold(word).removesuffix("s") or word for word in _WORD.findall(text.lower())]


def _places_of(phrase: Sequence[str], words: Sequence[str]) -> list[int]:
    if not phrase:
        return []
    return [start for start in range(len(words)) if words[start : start + len(phrase)] == phrase]
