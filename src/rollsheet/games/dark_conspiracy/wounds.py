"""Wounds, as numbers: the damage that each place has taken, and the shock of it."""

from bisect import bisect_left
from collections.abc import Mapping

from rollsheet.core import limits
from rollsheet.core.dice import Dice
from rollsheet.core.forecasting import Blow
from rollsheet.core.state import Wounds, mark_in, with_marks
from rollsheet.core.throws import Throw
from rollsheet.games.dark_conspiracy.model import DarkPack
from rollsheet.games.dark_conspiracy.play_model import Wound

KNOCKED_DOWN, STUNNED = SHOCKS = "knocked down", "stunned"
RESTED, TREATED = " rested", " treated"
"""Added to a place's id, these are the keys for its days of healing and for its first aid."""


class DarkBody:
    """One character's rules for wounds. `capacities` has the hits of each place."""

    def __init__(
        self, pack: DarkPack, capacities: Mapping[str, int], agility: int, constitution: int
    ) -> None:
        self.agility, self.constitution = agility, constitution
        self.stun_die = Dice(1, pack.combat.stun_die)
        self._places = pack.places
        self._bands = sorted(pack.wounds.values(), key=lambda band: band.over)
        # For each place, the damage above which each band begins.
        self._starts = {
            where: [capacity * band.over.numerator // band.over.denominator for band in self._bands]
            for where, capacity in capacities.items()
        }

    def wound(self, where: str, taken: int) -> Wound | None:
        """The band that so much damage to one place is in."""
        return self._band(bisect_left(self._starts[where], taken))

    def worst(self, wounds: Wounds) -> Wound | None:
        """The band of the worst wound."""
        return self._band(self.hindrance(wounds)[0])

    def are_fatal(self, wounds: Wounds) -> bool:
        """Whether a wound that drops one is in a vital place."""
        return self.hindrance(wounds)[1]

    def hindrance(self, wounds: Wounds) -> tuple[int, bool]:
        """How many bands the worst wound has reached, and whether any wound is fatal."""
        worst, is_fatal = 0, False
        for where in wounds:
            if where in self._starts:
                reached = bisect_left(self._starts[where], mark_in(wounds, where))
                if reached > worst:
                    worst = reached
                if reached and self._bands[reached - 1].drops and self._places[where].vital:
                    is_fatal = True
        return worst, is_fatal

    def after(
        self, wounds: Wounds, blow: Blow, stuns: bool, throw: Throw, earlier: int = 0
    ) -> Wounds:
        """Damage over Agility in one phase knocks down; `earlier` is what this phase has done.

        A head wound stuns if a die and its damage are over Constitution.
        """
        amount, where = blow
        marks = without_treatment(where)
        marks[where] = min(mark_in(wounds, where) + amount, limits.NUMBER)
        if amount + earlier > self.agility:
            marks[KNOCKED_DOWN] = 1
        if self._places[where].stuns and throw(self.stun_die)[0] + amount > self.constitution:
            marks[STUNNED] = 1
        return with_marks(wounds, marks)

    def after_a_round(self, wounds: Wounds, throw: Throw) -> Wounds:
        return without_shock(wounds)

    def _band(self, reached: int) -> Wound | None:
        return self._bands[reached - 1] if reached else None


def without_shock(wounds: Wounds) -> Wounds:
    """Shock lasts to the end of the round."""
    if KNOCKED_DOWN in wounds or STUNNED in wounds:
        return with_marks(wounds, dict.fromkeys(SHOCKS, 0))
    return wounds


def without_treatment(where: str) -> dict[str, int]:
    """What to store for a place whose wound is new or gone: no rest and no first aid."""
    return {where + RESTED: 0, where + TREATED: 0}
