"""Wounds, as numbers: each lowers the current score of a physical characteristic."""

from collections.abc import Mapping
from typing import NamedTuple

from rollsheet.core.forecasting import Blow
from rollsheet.core.state import Wounds, mark_in, with_marks
from rollsheet.core.throws import Throw
from rollsheet.games.traveller.model import PHYSICAL
from rollsheet.games.traveller.play_model import Tasks

STRENGTH, DEXTERITY, ENDURANCE = PHYSICAL
SERIOUSLY_WOUNDED, UNCONSCIOUS, DEAD = "Seriously wounded", "Unconscious", "Dead"
TREATED = "treated"
"""The key that marks the present wounds as having had first aid."""

Scores = Mapping[str, int]


class TravellerBody(NamedTuple):
    """One character's rules for wounds. `full` has the three physical characteristics,
    unwounded."""

    full: Scores
    tasks: Tasks

    def scores(self, wounds: Wounds) -> dict[str, int]:
        """The current scores."""
        now = dict(self.full)
        for trait in wounds:
            if trait in now:
                now[trait] = max(now[trait] - mark_in(wounds, trait), 0)
        return now

    def scores_after(self, scores: Scores, amount: int, where: str = "") -> dict[str, int]:
        """The first wound comes off Endurance, and later ones where the player says.

        What is over, or has no place named, goes to Endurance and then the higher of the others.
        """
        if scores[DEXTERITY] > scores[STRENGTH]:
            order = [ENDURANCE, DEXTERITY, STRENGTH]
        else:
            order = [ENDURANCE, STRENGTH, DEXTERITY]
        if where:
            is_first_wound = scores == self.full
            order.insert(1 if is_first_wound else 0, where)
        now = dict(scores)
        for trait in order:
            if amount <= now[trait]:
                now[trait] -= amount
                break
            amount, now[trait] = amount - now[trait], 0
        return now

    def wounds_at(self, wounds: Wounds, before: Scores, scores: Scores) -> Wounds:
        """The wounds to store for new scores. A new wound can be given first aid again."""
        lost = {trait: full - scores[trait] for trait, full in self.full.items()}
        if TREATED in wounds and (scores == self.full or _is_lower(scores, before)):
            lost[TREATED] = 0
        return with_marks(wounds, lost)

    def states(self, scores: Scores) -> list[str]:
        """All three lowered: seriously wounded. Two at 0: unconscious. Three: dead."""
        zeros = at_zero(scores)
        if zeros == 3:
            return [DEAD]
        states = []
        if all(score < self.full[trait] or not score for trait, score in scores.items()):
            states.append(SERIOUSLY_WOUNDED)
        if zeros == 2:
            states.append(UNCONSCIOUS)
        return states

    def after(
        self, wounds: Wounds, blow: Blow, stuns: bool, throw: Throw, earlier: int = 0
    ) -> Wounds:
        before = self.scores(wounds)
        return self.wounds_at(wounds, before, self.scores_after(before, *blow))

    def after_a_round(self, wounds: Wounds, throw: Throw) -> Wounds:
        return wounds

    def hindrance(self, wounds: Wounds) -> tuple[int, int, int]:
        """Attacks and initiative take the DMs of Strength and Dexterity."""
        now, dm = self.scores(wounds), self.tasks.dm
        return dm(now[STRENGTH]), dm(now[DEXTERITY]), at_zero(now) if wounds else 0


def _is_lower(scores: Scores, before: Scores) -> bool:
    return any(scores[trait] < before[trait] for trait in PHYSICAL)


def at_zero(scores: Scores) -> int:
    """How many of the scores are at 0."""
    return list(scores.values()).count(0)
