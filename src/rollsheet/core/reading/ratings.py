"""Finds names with their ratings, as in `Pilot-2`, `Stealth: 5`, `Dodge 4D+1` or `Melee (Axe 2)`.

>>> ratings, rest = ratings_in("Pilot-2 Dodge 4D+1 Likes cats")
>>> [(rating.name, rating.value) for rating in ratings], rest
([('Pilot', '2'), ('Dodge', '4D+1')], 'Likes cats')

Every repeat in a pattern is bounded or possessive, so a long line takes no undue time.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core import limits

DICE = r"[0-9]{1,4}[Dd]6?(?: ?\+ ?[0-9]{1,2})?"
_UNIT = r" ?(?:kg|cm|m|lb|met(?:re|er)s)\b"
_NUMBER = rf"\$?[0-9]++(?:,[0-9]{{3}}(?![0-9]))*+(?:{_UNIT})?"
_SEPARATOR = r" ?--? ?| ?[:=] ?[-+]?| \+?|\+|(?<=\))"
_MORE_OF_THE_SAME_WORD = (
    r"""[\w%)\]'"]"""  # 2nd, 50%, 6'
    r"|[-+./][0-9]"  # 1/2, 1.5
    r"|-[^\W\d]"  # 9-shot
    r"|, ?[^\W\d][\w -]{0,40}\)"  # The 3 of (TL 3, worn)
)
_RATING = re.compile(
    # Pilot-2, Stealth: 5 (in woods), Dodge 4D+1
    rf"(?P<separator>{_SEPARATOR})(?P<value>{DICE}|{_NUMBER}(?! {DICE}))"
    rf"(?!{_MORE_OF_THE_SAME_WORD})"
    r"(?: ?\((?P<note>[^()]{1,200})\))?"
    # Pilot (2)
    rf"| ?\((?P<bracketed>[0-9]|{DICE})\)"
    # Pilot2
    rf"|(?<=[a-z]{{3}})(?P<joined>[0-9])(?![\w-]| {DICE})"
    # Pilot-II
    r"|(?<=[a-z)]) ?- ?(?P<roman>I{1,3}|IV|V)$"
)
"""A rating, from the end of its name."""
_ROMAN = {"I": "1", "II": "2", "III": "3", "IV": "4", "V": "5"}
_NAME_AND_BRACKET = re.compile(r"([^()]{1,200}?) ?\((?!roll )([^()]{1,200})\)\.?")
_NOT_A_NAME = re.compile(r"(?i)(?:^| )(?:x|×|tl|no\.?|#|[0-9]+d6?)$|=")
"""The number after these is no rating: `Rope x 2`, `TL 9`, `No. 4`, `2D6 +1`."""
_TOTAL_ROLL = re.compile(rf"(?i)roll {DICE}")
"""The total that our own stat block gives after a rating. It follows from the rest."""


class Rating(NamedTuple):
    """`separator` stood between the name and the value, and `note` was in a bracket after them."""

    name: str
    value: str
    typed: str
    separator: str = ""
    note: str = ""

    @property
    def is_dice(self) -> bool:
        """Whether the value is a die code."""
        return bool(re.fullmatch(DICE, self.value))


@lru_cache(maxsize=1024)
def ratings_in(cell: str) -> tuple[Sequence[Rating], str]:
    """The ratings that `cell` starts with, and the text left after them."""
    if nested := _nested(cell):
        return nested, ""
    ratings, start = [], 0
    for found in _RATING.finditer(cell):
        before = cell[start : found.start()].lstrip(' ./&:)-"“').removeprefix("and ")
        name, separator = before.rstrip(" .:"), found["separator"] or ""
        if len(name) > limits.NAME_LENGTH or _NOT_A_NAME.search(name):
            break
        if name.count("(") != name.count(")"):
            continue
        # `Stealth 2 is a lie` is a sentence, and `Height 6 ft` is in a unit that is not known.
        rest = cell[found.end() : found.end() + limits.NAME_LENGTH]
        is_in_a_sentence = rest.lstrip()[:1].islower() and not _RATING.search(rest)
        if is_in_a_sentence or not any(map(str.isalpha, name)):
            break
        value = found["value"] or found["bracketed"] or found["joined"] or _ROMAN[found["roman"]]
        if separator.endswith(" -") or separator == ":-":
            value = "-" + value
        note = found["note"] or ""
        if _TOTAL_ROLL.fullmatch(note):
            note = ""
        ratings.append(Rating(name, value, before + found[0], separator, note))
        start = found.end()
    rest = cell[start:].lstrip(" .") if ratings else cell
    return ratings, rest


def _nested(cell: str) -> list[Rating]:
    """The ratings in `Melee 1 (Axe 2, Club 1)`: a broad skill, and narrower ones in a bracket."""
    if not (found := _NAME_AND_BRACKET.fullmatch(cell)):
        return []
    broad, left = ratings_in(found[1])
    parts = [ratings_in(part.strip()) for part in re.split("[,;]", found[2])]
    if (broad and left) or not all(ratings and not rest for ratings, rest in parts):
        return []
    name = broad[-1].name if broad else found[1].strip(" :-")
    inside = [each for ratings, _ in parts for each in ratings]
    if not broad:
        inside[0] = inside[0]._replace(typed=f"{name} {inside[0].typed}")
    return [*broad, *(each._replace(name=f"{name} ({each.name})") for each in inside)]
