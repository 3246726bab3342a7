"""What a player's own words say of a character, beyond the trade: "an old French nun"."""

import re
from collections.abc import Sequence

from rollsheet.core.game import Brief
from rollsheet.core.ideas import CONCEPT, IDEA, best_fit
from rollsheet.core.names import find, names_of
from rollsheet.core.words import capitalised
from rollsheet.games.dcs.model import OLDEST

_REST_OF_THE_SENTENCE = re.compile(r"('s| (who|whose|that|with|of|for|to|in|on)) .*", re.IGNORECASE)
_AGES = {
    "young": ("young", "rookie", "apprentice", "student", "novice", "junior"),
    "old": ("old", "elderly", "retired", "ageing", "aging", "grizzled"),
}
_OLD_AGE = range(55, 69)


def typed_idea(brief: Brief) -> str:
    """The idea as a concept, if it is in the player's words and not just a card's name."""
    idea = str(brief.answers.get(IDEA, ""))
    return "" if find(idea, names_of(brief.rules.ideas)) else capitalised(idea)


def own_words(brief: Brief) -> str:
    """The concept as it was answered, or else the idea as it was typed."""
    return str(brief.answers.get(CONCEPT, "")) or typed_idea(brief)


def ages(brief: Brief, starts_at: int, usual: int) -> Sequence[int]:
    """Some years into the trade that `starts_at` an age, unless they are called young or old."""
    match best_fit(_subject(brief), _AGES):
        case "young":
            first, last = starts_at + 2, starts_at + 4
        case "old":
            first, last = max(_OLD_AGE[0], usual), max(_OLD_AGE[-1], usual)
        case _:
            first, last = usual, usual + 8
    return range(min(first, OLDEST), min(last, OLDEST) + 1)


def language(brief: Brief, allowed: Sequence[str]) -> str | None:
    """The one that the words name, of those whose speakers the pack has names for."""
    pack = brief.rules.pack
    named = {key: [pack.native_languages[key]] for key in allowed if key in pack.names}
    return best_fit(_subject(brief), named)


def _subject(brief: Brief) -> str:
    """In "a thief who robs old ladies", only the thief is described."""
    return _REST_OF_THE_SENTENCE.sub("", own_words(brief))
