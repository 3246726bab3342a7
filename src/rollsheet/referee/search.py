"""Finding characters by words, and by the requirements that an order takes."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyRules
from rollsheet.core.names import fold
from rollsheet.core.order import Requirement, match_measure
from rollsheet.core.sheet import CAREERS, PIPS, Sheet
from rollsheet.core.words import plain
from rollsheet.referee.requirements import (
    COMPARISON,
    find_measure,
    measures,
    read_requirement,
    split_up,
)

_LONGEST_SEARCH = 300
_MOST_WORDS_IN_A_NAME = 5
_DIE_CODE = r"[0-9]+[Dd](?:\+[0-9])?"
_LEVEL = re.compile(rf"(?:(?P<name>.+)-)?(?P<rating>{_DIE_CODE}|[0-9]+)\+?,?")
_COMMA_BEFORE_A_LEVEL = re.compile(r",(?=[^,]*[^\W0-9]-[0-9])")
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


class _Condition(NamedTuple):
    """A requirement as it was typed, and as each set of rules reads it, if it can.

    `words` are those of a level such as `Pilot-2`, which could also be somebody's name or tag.
    """

    typed: str
    readings: Mapping[AnyRules, Requirement]
    words: Sequence[str] = ()


class Search:
    """What was typed: `zoe scout Pilot>=2, age<=38`. A requirement ends at a comma.

    One that none of these rules can read is `BadInput`. `Pilot-2` means `Pilot>=2`.
    """

    def __init__(self, typed: str, rule_sets: Collection[AnyRules] = ()) -> None:
        self._words: list[str] = []
        self._conditions: list[_Condition] = []
        parts = split_up(typed[:_LONGEST_SEARCH])
        if rule_sets:
            parts = [each for part in parts for each in _COMMA_BEFORE_A_LEVEL.split(plain(part))]
        for part in parts:
            words = part.split()
            if rule_sets and COMPARISON.search(part):
                words, condition = _read_comparison(words, rule_sets)
                self._conditions.append(condition)
            words, levels = _read_levels(words, rule_sets)
            self._conditions += levels
            self._words += map(searchable, words)

    def has_words(self, texts: Iterable[str]) -> bool:
        """Whether each word is in one of these texts."""
        return _are_in(self._words, texts)

    def finds(self, sheet: Sheet, character: Character, rules: AnyRules | None) -> bool:
        """Whether a character has the words, and meets every requirement as its rules read it."""
        return self.has_words(about(sheet, character)) and not self._unmet(sheet, character, rules)

    def cannot_judge(self, sheet: Sheet, character: Character, rules: AnyRules) -> str:
        """Why the character's rules cannot read a requirement, or "".

        It is "" too if the character would not match in any case.
        """
        unmet = self._unmet(sheet, character, rules)
        if not unmet or any(rules in each.readings for each in unmet):
            return ""
        return _why_unread(unmet[0].typed, rules) if self.has_words(about(sheet, character)) else ""

    def _unmet(
        self, sheet: Sheet, character: Character, rules: AnyRules | None
    ) -> list[_Condition]:
        def is_met(condition: _Condition) -> bool:
            requirement = condition.readings.get(rules) if rules else None
            if requirement and requirement.allows(requirement.measure.of(sheet)):
                return True
            return bool(condition.words) and _are_in(condition.words, about(sheet, character))

        return [each for each in self._conditions if not is_met(each)]


def _are_in(words: Sequence[str], texts: Iterable[str]) -> bool:
    whole = "\n".join(map(searchable, texts)) if words else ""
    return all(word in whole for word in words)


def _readings(
    typed: str, rule_sets: Collection[AnyRules]
) -> tuple[dict[AnyRules, Requirement], list[BadInput]]:
    """A requirement under each of the rules that can read it, and the errors of the others."""
    readings, errors = {}, []
    for rules in rule_sets:
        try:
            readings[rules] = read_requirement(rules, typed)
        except BadInput as error:
            errors.append(error)
    return readings, errors


def _read_comparison(
    words: list[str], rule_sets: Collection[AnyRules]
) -> tuple[list[str], _Condition]:
    """The words before a requirement, and the requirement. Its name may be of several words."""
    compared = next(place for place, word in enumerate(words) if COMPARISON.search(word))
    guesses, errors = [], []
    for start in range(max(compared - _MOST_WORDS_IN_A_NAME + 1, 0), compared + 1):
        typed = " ".join(words[start:])
        readings, failed = _readings(typed, rule_sets)
        errors += failed
        if any(each.measure.key in measures(rules) for rules, each in readings.items()):
            return words[:start], _Condition(typed, readings)
        if readings:
            guesses.append((words[:start], _Condition(typed, readings)))
    if not guesses:
        raise errors[0]
    return guesses[0]


def _read_levels(
    words: list[str], rule_sets: Collection[AnyRules]
) -> tuple[list[str], list[_Condition]]:
    """The plain words, and a requirement for each skill that is written `Pilot-2` or `Pilot 2`."""
    others: list[str] = []
    levels = []
    for word in words:
        others.append(word)
        if not (level := _LEVEL.fullmatch(word)):
            continue
        for start in range(max(len(others) - _MOST_WORDS_IN_A_NAME, 0), len(others)):
            name = " ".join([*others[start:-1], level["name"] or ""]).strip()
            if name and any(_has_skill(rules, name) for rules in rule_sets):
                typed = f"{name}>={level['rating']}"
                as_words = [searchable(" ".join(others[start:]))]
                levels.append(_Condition(typed, _readings(typed, rule_sets)[0], as_words))
                del others[start:]
                break
    return others, levels


def _has_skill(rules: AnyRules, name: str) -> bool:
    try:
        return match_measure(name, measures(rules)).kind == "skill"
    except BadInput:
        return False


def _why_unread(typed: str, rules: AnyRules) -> str:
    """Why a game cannot read a requirement, worded to follow "which": `has no Pilot`."""
    name, comparison, value = (part.strip() for part in COMPARISON.split(typed, maxsplit=1))
    try:
        measure = find_measure(rules, name)
    except BadInput:
        return f"has no {name}"
    if measure.unit == PIPS:
        example = f"{value}D" if value.isdigit() else "3D+1"
        return f"counts {name} in dice, as in {name}{comparison}{example}"
    if re.fullmatch(_DIE_CODE, value):
        return f"does not count {name} in dice"
    return f"has no {name} of {value}"
