"""The six characteristics, and the UPP that writes them as six digits."""

from collections.abc import Iterable

from rollsheet.core.errors import BadInput
from rollsheet.core.names import find
from rollsheet.core.words import plain

NAMES = {
    "strength": "Strength",
    "dexterity": "Dexterity",
    "endurance": "Endurance",
    "intelligence": "Intelligence",
    "education": "Education",
    "social-standing": "Social Standing",
}
SHORT = {trait: name[:3] for trait, name in NAMES.items()}

LOWEST, AVERAGE, HIGHEST = 1, 7, 15

DIGITS = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ"
_DIGIT = dict(enumerate(DIGITS))


def find_characteristic(typed: str) -> str | None:
    """The id that a name or its three letters mean."""
    return find(typed, NAMES) or find(typed, SHORT)


def write_upp(values: Iterable[int]) -> str:
    """`949B98`. A value that has no digit shows as a question mark."""
    return "".join([_DIGIT.get(value, "?") for value in values])


def read_upp(typed: str) -> dict[str, int]:
    """The characteristics with which a career may begin."""
    digits = plain(typed).strip().upper()
    if len(digits) != len(NAMES) or not set(digits) <= set(DIGITS[LOWEST : HIGHEST + 1]):
        raise BadInput(
            f"a UPP is six digits from 1 to F (Str Dex End Int Edu Soc), such as 949B98, "
            f"not {typed[:60]!r}"
        )
    return dict(zip(NAMES, map(DIGITS.index, digits), strict=True))
