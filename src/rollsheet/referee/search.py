"""Finding characters by words, and by the requirements that an order takes."""

import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyRules
from rollsheet.core.names import fold
from rollsheet.core.order import Requirement
from rollsheet.core.sheet import CAREERS, Sheet
from rollsheet.referee.requirements import COMPARISON, measures, read_requirement, split_up

_LONGEST = 300
_WITHOUT_A_MARK = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
"""Letters that Unicode does not take apart."""


@lru_cache(maxsize=65_536)
def searchable(text: str) -> str:
    """What `Zoë` and `zoe` share."""
    apart = unicodedata.normalize("NFKD", fold(text))
    return "".join(c for c in apart if not "\u0300" <= c <= "\u036f").translate(_WITHOUT_A_MARK)


def about(sheet: Sheet, character: Character) -> list[str]:
    """The texts that a search looks through. No note or other passage is among them."""
    return [
        *(sheet.title, sheet.summary, sheet.game_title, character.player, *character.tags),
        *(fact.value for fact in sheet.facts if isinstance(fact.value, str)),
        *(career.name for career in sheet.listed(CAREERS)),
        *(skill.name for skill in sheet.skills),
    ]


class Search:
    """What was typed: `zoe scout Pilot>=2, age<=38`. A requirement ends at a comma.

    One that none of these rules can read is `BadInput`.
    """

    def __init__(self, typed: str, tables: Collection[AnyRules] = ()) -> None:
        self._words: list[str] = []
        self._requirements: list[dict[AnyRules, Requirement]] = []
        for part in split_up(typed[:_LONGEST]):
            words = part.split()
            if tables and COMPARISON.search(part):
                words, requirement = _read(words, tables)
                self._requirements.append(requirement)
            self._words += map(searchable, words)

    def has_words(self, texts: Iterable[str]) -> bool:
        """Whether each word is in one of these texts."""
        whole = "\n".join(map(searchable, texts)) if self._words else ""
        return all(word in whole for word in self._words)

    def is_met(self, sheet: Sheet, rules: AnyRules | None) -> bool:
        """Whether a sheet meets every requirement, as its own rules read them."""
        own = (rules and each.get(rules) for each in self._requirements)
        return all(each and each.allows(each.measure.of(sheet)) for each in own)


def _read(
    words: list[str], tables: Collection[AnyRules]
) -> tuple[list[str], dict[AnyRules, Requirement]]:
    """The words before a requirement, and that under each of the rules that have its name."""
    compared = next(place for place, word in enumerate(words) if COMPARISON.search(word))
    readings, errors = [], []
    for start in range(max(compared - 4, 0), compared + 1):
        read = {}
        for rules in tables:
            try:
                read[rules] = read_requirement(rules, " ".join(words[start:]))
            except BadInput as error:
                errors.append(error)
        if any(each.measure.key in measures(rules) for rules, each in read.items()):
            return words[:start], read
        readings += [(words[:start], read)] * bool(read)
    if not readings:
        raise errors[0]
    return readings[0]
