"""The decisions of a generated character. This one decides at random; games refine it."""

from collections.abc import Mapping, Sequence
from math import gcd, lcm
from typing import TYPE_CHECKING, Generic, TypeVar

from rollsheet.core.ask import Budgeting, Rows
from rollsheet.core.brief import Brief
from rollsheet.core.pack import Names
from rollsheet.core.questions import Values

if TYPE_CHECKING:
    from rollsheet.core.ledger import Ledger

Draft = TypeVar("Draft")
Each = TypeVar("Each")


class Policy(Generic[Draft]):
    """Fills the gaps of one character. `draft` is the one being built, as it stands.

    All chance comes from `brief.rng`, and nothing may hang on the order of a set, so that a seed
    gives the same character in every process.
    """

    def __init__(self, draft: Draft, brief: Brief) -> None:
        self.draft = draft
        self.brief = brief

    def choose(self, key: str, legal: Sequence[str]) -> str:
        """One of the legal options' ids."""
        return self.any_of(legal)

    def allocate(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        """`values`, with points added and none taken away."""
        while budget and (left := budget(values).left) > 0:
            open_rows = [r for r in rows(values) if r.can_rise and 0 < (r.price or r.step) <= left]
            if not open_rows:
                break
            row = self.any_of(open_rows)
            values[row.id] = row.value + row.step
        return values

    def number(self, key: str, low: int, high: int) -> int | None:
        """A number, or None to leave the default."""
        return None

    def text(self, key: str) -> str:
        """Free text. The name comes from one of the pack's lists."""
        if key == "name" and self.brief.rules.pack.names:
            return self.name_from(self.any_of(list(self.brief.rules.pack.names.values())))
        return ""

    def advance(self, ledger: "Ledger[Draft]") -> None:
        """Gives a veteran its past, after creation."""

    def any_of(self, options: Sequence[Each]) -> Each:
        """One of them, each as likely."""
        return options[int(self.brief.rng.random() * len(options))]

    def weighted(self, weights: Mapping[Each, float]) -> Each:
        """One of the keys, as likely as its weight."""
        return self.brief.rng.choices(list(weights), list(weights.values()))[0]

    def name_from(self, names: Names) -> str:
        """A name that no other character of this run draws from this list, until it runs out."""
        given, family = names.given, names.family or ("",)
        run, serial = self.brief.run, self.brief.serial
        first = (run + serial * _stride(len(given), run)) % len(given)
        # Once both lists have come round together, the family names slip by one place.
        slip = serial // lcm(len(given), len(family))
        last = (run // 1_000 + serial * _stride(len(family), run // 7) + slip) % len(family)
        return f"{given[first]} {family[last]}".strip()


def _stride(size: int, run: int) -> int:
    """A step that visits every place in a list of this size once, in an order set by the run."""
    stride = size // 4 + run % (size // 2 + 1)
    while gcd(stride, size) != 1:
        stride += 1
    return stride
