"""First aid and rest, which bring back the points that wounds took."""

from typing import Self

from rollsheet.core.dice import Dice
from rollsheet.core.errors import Refusal
from rollsheet.core.play import Change, Outcome, Task
from rollsheet.core.throws import Throw
from rollsheet.games.traveller.model import PHYSICAL
from rollsheet.games.traveller.play import TravellerPlay
from rollsheet.games.traveller.wounds import ENDURANCE, SERIOUSLY_WOUNDED, TREATED


class TravellerHealing(TravellerPlay):
    """Adds first aid and rest to the rules of play."""

    heals = True

    def first_aid(self, patient: Self, is_own: bool) -> Task:
        """A Medical task, once for each set of wounds."""
        rules = self.draft.pack.healing
        if not any(map(patient._lost, PHYSICAL)):
            raise Refusal("is unhurt", patient.sheet.title)
        if patient.number(TREATED):
            raise Refusal("has had first aid for these wounds", patient.sheet.title)
        if rules.skill is None:
            raise Refusal("the pack names no skill for first aid; set skill under [healing]")
        modifier = rules.on_oneself if is_own else 0
        name = self.draft.book.skills[rules.skill]
        return Task(rules.skill, name, self.usual_difficulty(), modifier)

    def treated(self, task: Task, outcome: Outcome) -> Change:
        """First aid restores twice its effect."""
        amount = max(outcome.margin, 0) * self.draft.pack.healing.times_effect
        wounds, words = self.heal(amount, "")
        if any(trait in wounds for trait in PHYSICAL):
            wounds = {**wounds, TREATED: 1}
        return Change(wounds, words)

    def rest(self, days: int, throw: Throw) -> Change:
        """Each day 1D6 + Endurance's DM. The seriously wounded get the DM alone."""
        now, dice = self._scores(), Dice(self.draft.pack.healing.dice_a_day)
        for _ in range(days):
            if all(score == self._full(trait) for trait, score in now.items()):
                break
            amount = self.draft.pack.tasks.dm(now[ENDURANCE])
            if SERIOUSLY_WOUNDED not in self.body.states(now) and dice.number:
                amount += sum(throw(dice))
            now = self._healed(now, max(amount, 0))
        return self._change(now, "No better")
