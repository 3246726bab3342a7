"""Exemplar in play. The text gives a bonus, and no dice, difficulties, wounds or initiative."""

from collections.abc import Mapping, Sequence

from rollsheet.core.dice import read_dice
from rollsheet.core.play import Check, Load, Play, Task, Variation, signed
from rollsheet.core.sheet import Stat
from rollsheet.games.exemplar.draft import Hero
from rollsheet.games.exemplar.options import NO_DICE

GRAMS_IN_A_POUND = 453.59237


class ExemplarPlay(Play[Hero]):
    """Shows the bonus. If a house rule names some dice, it adds the bonus to those."""

    def variations(self, task: Task) -> Mapping[str, Variation]:
        """There are none, since a house rule picks the dice."""
        return {}

    def check(self, task: Task) -> Check:
        """The attribute and each tier that applies are added together."""
        stat = self._nearest(task.trait)
        bonus = stat.value if stat and isinstance(stat.value, int) else 0
        terms = stat.working if stat and stat in self.sheet.skills else []
        terms = terms or [(stat.name if stat else task.name, bonus)]
        reasons = signed(terms)
        if not self.stat(task.trait):
            reasons.append(f"{task.name} is not held, and adds nothing")
        if task.modifier:
            reasons.append(f"modifier {task.modifier:+}")
        if (dice := self.draft.rules.word("dice")) == NO_DICE:
            reasons.append("Exemplar gives no dice. The referee can pick some in the house rules")
            return Check(task.name, f"a bonus of {bonus + task.modifier:+}", reasons)
        return self.added_to(read_dice(dice), task, bonus)._replace(reasons=reasons)

    def uses(self, task: Task) -> Sequence[str]:
        """A tier that is not held is rolled on the one above it."""
        stat = self._nearest(task.trait)
        return [stat.id] if stat and stat in self.sheet.skills else []

    def load(self) -> Load:
        """Strength says how much can be carried. The text gives no penalty for more."""
        carried, carry = super().load().carried, self.sheet.stat("carry_lb")
        free = round(carry.rating * GRAMS_IN_A_POUND) if carry else None
        is_overloaded = free is not None and carried > free
        return Load(carried, free, "overloaded" if is_overloaded else "")

    def _nearest(self, trait: str) -> Stat | None:
        """The trait itself, or else the narrowest above it that the sheet has."""
        while trait and not self.stat(trait):
            trait = trait.rpartition("/")[0]
        return self.stat(trait)
