"""Wounds, as numbers: a level on one track, and beside it stuns and dying."""

from typing import NamedTuple

from rollsheet.core.dice import Dice
from rollsheet.core.forecasting import Blow
from rollsheet.core.state import Wounds, mark_in, with_marks
from rollsheet.core.throws import Throw
from rollsheet.games.stargate.model import StargatePack

LEVELS = ("Unhurt", "Wounded", "Wounded twice", "Incapacitated", "Mortally wounded", "Dead")
UNHURT, WOUNDED, WOUNDED_TWICE, INCAPACITATED, MORTALLY_WOUNDED, DEAD = range(len(LEVELS))
LEVEL, STUN = "level", "stun"
"""The keys of stored wounds: a place in `LEVELS`, and the rounds left of a stun."""
KNOCK_OUT, DYING, STABLE, TRIES, RESTED = "knock-out", "dying", "stable", "first-aid", "rested"
"""More such keys: minutes unconscious, rounds since a mortal wound, whether that wound is stable,
today's tries at first aid, and days of rest since the last roll to recover."""
STUN_ROUNDS = 2


class StargateBody(NamedTuple):
    """The rules for wounds. Muscle and armour are counted earlier, so they are the same for all."""

    pack: StargatePack

    def level_after(self, level: int, amount: int) -> int:
        """A wound is as bad as its band says, and always a step worse than the last."""
        bands = self.pack.wounds
        if amount >= bands.dead:
            return DEAD
        if amount >= bands.mortally_wounded:
            return max(level + 1, MORTALLY_WOUNDED)
        if amount >= bands.incapacitated:
            return max(level + 1, INCAPACITATED)
        return level + 1

    def after(
        self, wounds: Wounds, blow: Blow, stuns: bool, throw: Throw, earlier: int = 0
    ) -> Wounds:
        """From a stun weapon, anything worse than a stun knocks out, and leaves no wound."""
        amount, bands, level = blow[0], self.pack.wounds, level_in(wounds)
        if level == DEAD or amount < bands.stunned:
            return wounds
        if amount < bands.wounded:
            return with_marks(wounds, {STUN: STUN_ROUNDS})
        if stuns:
            minutes = sum(throw(Dice(self.pack.attacks.knock_out_dice)))
            return with_marks(wounds, {KNOCK_OUT: minutes})
        return with_marks(wounds, at_level(self.level_after(level, amount)))

    def bleed(self, wounds: Wounds, throw: Throw) -> Wounds:
        """The mortally wounded die if 2D is under the rounds since."""
        if not is_dying(wounds):
            return wounds
        rounds = mark_in(wounds, DYING) + 1
        if sum(throw(Dice(self.pack.healing.dying_dice))) < rounds:
            return with_marks(wounds, at_level(DEAD))
        return with_marks(wounds, {DYING: rounds})

    def after_a_round(self, wounds: Wounds, throw: Throw) -> Wounds:
        return self.bleed(with_less_stun(wounds), throw)

    def hindrance(self, wounds: Wounds) -> tuple[int, bool, bool, bool]:
        is_stunned, is_knocked_out = mark_in(wounds, STUN) > 0, mark_in(wounds, KNOCK_OUT) > 0
        return level_in(wounds), is_stunned, is_knocked_out, mark_in(wounds, STABLE) > 0


def level_in(wounds: Wounds) -> int:
    """How bad they are: a place in `LEVELS`."""
    return min(mark_in(wounds, LEVEL), DEAD)


def is_dying(wounds: Wounds) -> bool:
    """Whether there is a mortal wound that first aid has not made stable."""
    return level_in(wounds) == MORTALLY_WOUNDED and not mark_in(wounds, STABLE)


def with_less_stun(wounds: Wounds) -> Wounds:
    """A stun lasts for the rest of its round and all of the next."""
    if STUN not in wounds:
        return wounds
    rounds = min(mark_in(wounds, STUN), STUN_ROUNDS)
    return with_marks(wounds, {STUN: max(rounds - 1, 0)})


def at_level(level: int) -> dict[str, int]:
    """What to store when the wound level changes. The counts for dying and for rest start again."""
    marks = {LEVEL: level, DYING: 0, STABLE: 0, RESTED: 0}
    return marks if level else marks | {TRIES: 0}
