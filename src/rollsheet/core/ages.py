"""The age that a player's words give, as "16 year old" and "retired" do."""

import re
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core.phrases import less_refused, subject_of, words_in


class Age(NamedTuple):
    """The youngest and the oldest that fit some words.

    A `relative` age is measured against the trade: a young surgeon is older than a young thief.
    """

    least: int
    most: int
    relative: bool = False

    def years(self, youngest: int = 0) -> range:
        """The ages that fit, in a trade that nobody follows before `youngest`."""
        if not self.relative:
            return range(self.least, self.most + 1)
        return range(max(self.least, youngest), max(self.most, youngest + 2) + 1)

    def calls_for_a_term(self, now: int, after: int, *, unready: bool = False) -> bool:
        """Whether a lifepath should take another term, which leads from the age `now` to `after`.

        It stops as near to this age as it can. One who is `unready` for the trade uses all the
        years allowed.
        """
        if unready and after <= self.most:
            return True
        return now < self.least and after - self.most <= self.least - now


_WORDS = {
    Age(9, 12): ("child", "schoolboy", "schoolgirl"),
    Age(16, 19): ("teenage", "teenaged", "teenager", "teen", "adolescent", "kid"),
    Age(19, 25, relative=True): (
        *("young", "youthful", "rookie", "junior", "novice", "apprentice", "trainee", "cadet"),
        *("student", "girl", "boy"),
    ),
    Age(38, 50, relative=True): ("veteran", "seasoned"),
    Age(42, 55, relative=True): ("middleaged",),
    Age(55, 68, relative=True): ("old", "retired", "grizzled", "ageing", "aging", "admiral"),
    Age(68, 80, relative=True): ("elderly", "aged", "geriatric", "grandmother", "grandfather"),
}
_AGE_OF = {word: age for age, words in _WORDS.items() for word in words}
_NOT_THEIR_AGE = re.compile(
    r"\bold[ -](friend|flame|enemy|rival|west|world|money|school|fashioned|time|town|god|wound"
    r"|book|norse|english|republic)s?\b"
    r"|\bchild[ -](psych|mind)"  # A child psychologist
    r"|\b\w+['’]s\b"  # A kid's tutor
    r"|\byears?[ -]old"
)
_MIDDLE_AGED = re.compile(r"middle[ -]aged?")

_UNITS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBERS = {word: number for number, word in enumerate(_UNITS, 1)}
_NUMBERS |= {word: 10 * number for number, word in enumerate(_TENS, 2)}
_DECADES = {word.removesuffix("y") + "ies": _NUMBERS[word] for word in _TENS}
_DECADES |= {f"{decade}s": decade for decade in _DECADES.values()}
_PARTS_OF_A_DECADE = {None: (0, 9), "early": (0, 3), "mid": (4, 6), "late": (7, 9)}

_ANY_UNIT, _ANY_TEN = "|".join(_UNITS), "|".join(_TENS)
_NUMBER = rf"\b([0-9]{{1,4}}|(?:{_ANY_TEN})(?: (?:{_ANY_UNIT}))?|{_ANY_UNIT})"
"""`34`, `thirty four` or `nine`."""
_YEARS_OLD = re.compile(rf"{_NUMBER} ?(?:(?:years?|yrs?) (?:old|of age)|yo|y o)\b")
_AGED = re.compile(rf"\baged? {_NUMBER}\b")
_BARE_NUMBER = re.compile(r"[,(]\s*([1-9][0-9])\s*(?:[,)]|\.?$)")
"""As a newspaper gives it: "a detective, 48"."""
_IN_A_DECADE = re.compile(
    rf"\bin (?:her|his|their|my) (?:(early|mid|late) )?({'|'.join(_DECADES)})\b"
)
_IN_THEIR_TEENS = re.compile(r"\bin (?:her|his|their|my) (?:\w+ )?teens\b")
_SOMEBODY_ELSES = re.compile(r"\b(with|of|for|to|by|has) (an?|the|her|his|their) $")
"""What comes before the age in "a nurse with a 6 year old son"."""


@lru_cache(maxsize=256)
def age_in(description: str) -> Age | None:
    """The age in a description: a number of years, or else the first word for an age; or None."""
    if bare := _BARE_NUMBER.search(description):
        return Age(int(bare[1]), int(bare[1]))
    return _in_numbers(" ".join(words_in(description))) or _in_words(description)


def _in_numbers(text: str) -> Age | None:
    for found in (*_YEARS_OLD.finditer(text), *_AGED.finditer(text)):
        if not _SOMEBODY_ELSES.search(text[: found.start()]):
            years = sum(_NUMBERS.get(part) or int(part) for part in found[1].split())
            return Age(years, years)
    if found_decade := _IN_A_DECADE.search(text):
        part, decade = found_decade.groups()
        first, last = _PARTS_OF_A_DECADE[part]
        return Age(_DECADES[decade] + first, _DECADES[decade] + last)
    return _AGE_OF["teenage"] if _IN_THEIR_TEENS.search(text) else None


def _in_words(description: str) -> Age | None:
    subject = _MIDDLE_AGED.sub("middleaged", subject_of(less_refused(description)).lower())
    words = words_in(_NOT_THEIR_AGE.sub("", subject))
    return next((_AGE_OF[word] for word in words if word in _AGE_OF), None)
