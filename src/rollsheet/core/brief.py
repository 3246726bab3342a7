"""What a referee orders: answers fixed by `--set`, and requirements on the finished sheet."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rollsheet.core.character import Answer
from rollsheet.core.sheet import Sheet, show
from rollsheet.core.spelling import fold

if TYPE_CHECKING:
    from rollsheet.core.game import AnyRules

COMPARISONS: Mapping[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}


class Setting(NamedTuple):
    """Something that `--set` takes.

    `values` is a mapping of id to name, a range of numbers, or None for free text. `answers`
    turns the value into the answers it fixes, and may raise `BadInput`. `measure` makes it a
    requirement that this measure equals it. With neither, it is only for the policy to read.
    """

    blurb: str
    values: Mapping[str, str] | range | None = None
    answers: Callable[[Any], Mapping[str, Answer]] | None = None
    measure: str = ""


class Measure(NamedTuple):
    """An attribute, skill or fact that can be required or sampled, by its key on the sheet.

    No character under these rules is below `low` or above `high`. A fact in words lists them in
    `words` (id to name as on the sheet), or leaves that empty to take any. `absent` is its value
    on a sheet that lacks it: none at all, zero, or that of the nearest step up its path.
    """

    key: str
    kind: Literal["attribute", "skill", "fact"]
    unit: str = ""
    low: int | None = None
    high: int | None = None
    words: Mapping[str, str] | None = None
    absent: Literal["none", "zero", "parent"] = "none"

    def of(self, sheet: Sheet) -> int | str | None:
        """Its value on this sheet."""
        key = self.key
        while (stat := sheet.stat(key)) is None and self.absent == "parent" and "/" in key:
            key = key.rpartition("/")[0]
        return stat.value if stat else None if self.absent == "none" else 0


class Requirement(NamedTuple):
    """A measure, a comparison and a value. `>` and `<` arrive here as `>=` and `<=`."""

    measure: Measure
    comparison: str
    value: int | str

    def __str__(self) -> str:
        value = show(self.value, self.measure.unit)
        return f"{self.measure.key}{self.comparison}{value}"

    def allows(self, value: int | str | None) -> bool:
        """Whether this value meets it. Having no value at all is less than any number."""
        if isinstance(self.value, str):
            return (fold(str(value)) == fold(self.value)) == (self.comparison == "=")
        if not isinstance(value, int):
            return self.comparison in ("<=", "!=")
        return COMPARISONS[self.comparison](value, self.value)


@dataclass(slots=True)
class Brief:
    """The order for one character.

    `answers` are those already given. `run` is a number drawn once for the whole run, `serial`
    the character's place in it, and `attempt` counts the tries at meeting the requirements.
    """

    rules: "AnyRules"
    rng: Random
    answers: Mapping[str, Answer]
    settings: Mapping[str, str | int]
    requirements: Sequence[Requirement] = ()
    run: int = 0
    serial: int = 0
    attempt: int = 0

    def floors(self) -> dict[str, int]:
        """The least that each measure may be, by key."""
        return self._bounds(">=", max)

    def ceilings(self) -> dict[str, int]:
        """The most that each measure may be, by key."""
        return self._bounds("<=", min)

    def allows(self, key: str, value: int | str | None) -> bool:
        """Whether this value of this measure meets every requirement on it."""
        return all(each.allows(value) for each in self.requirements if each.measure.key == key)

    def _bounds(self, comparison: str, tighter: Callable[[int, int], int]) -> dict[str, int]:
        bounds: dict[str, int] = {}
        for measure, wanted, value in self.requirements:
            if wanted in (comparison, "=") and isinstance(value, int):
                bounds[measure.key] = tighter(value, bounds.get(measure.key, value))
        return bounds
