"""The exact odds of any ordinary dice, against a difficulty or a rival's dice."""

from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple, Self

from rollsheet.core import die_code_odds, odds
from rollsheet.core.dice import PIPS_PER_DIE, Dice, die_code, read_dice
from rollsheet.core.errors import BadInput


class Pool(NamedTuple):
    """Some dice. If they are `wild`, one of them rolls again and adds on a 6."""

    dice: Dice
    wild: bool = False

    @classmethod
    def read(cls, typed: str, wild: bool = False) -> Self:
        """`3D+1`, `1D20` or `2d6-1`."""
        dice = read_dice(typed)
        if wild and dice.sides != die_code_odds.SIX:
            raise BadInput(f"the wild die goes with six-sided dice, and not with {dice.code}")
        return cls(dice, wild)

    @property
    def name(self) -> str:
        """Its die code, if it has one."""
        is_code = self.dice.sides == die_code_odds.SIX and 0 <= self.dice.plus < PIPS_PER_DIE
        return die_code(self._pips + self.dice.plus) if is_code else self.dice.code

    def totals(self) -> odds.Distribution:
        """The chance of each total."""
        if not self.wild:
            return odds.totals(self.dice)
        bare = die_code_odds.code_distribution(self._pips, wild=True)
        return {total + self.dice.plus: chance for total, chance in bare.items()}

    def at_least(self, target: int) -> Fraction:
        """The chance of reaching the target."""
        if not self.wild:
            return odds.at_least(self.dice, target)
        return die_code_odds.chance_at_least(self._pips, target - self.dice.plus, wild=True)

    def against(self, rival: Self, lead: int = 0) -> Fraction:
        """The chance of rolling at least `lead` more than the rival; 0 counts a tie."""
        if self.wild:
            lead += rival.dice.plus - self.dice.plus
            return die_code_odds.chance_against(self._pips, rival._pips, True, lead)
        theirs = rival.totals()
        at_most = dict(zip(theirs, accumulate(theirs.values()), strict=True))
        highest = max(theirs)
        chance = Fraction()
        for total, chance_of_total in self.totals().items():
            chance += chance_of_total * at_most.get(min(total - lead, highest), 0)
        return chance

    @property
    def _pips(self) -> int:
        return self.dice.number * PIPS_PER_DIE
