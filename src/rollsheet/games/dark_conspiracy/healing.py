"""First aid and rest, which heal each wound a band at a time."""

import math
from typing import Self

from rollsheet.core.errors import Refusal
from rollsheet.core.play import Change, Outcome, Task
from rollsheet.core.throws import Throw
from rollsheet.core.words import counted
from rollsheet.games.dark_conspiracy.play import DarkPlay
from rollsheet.games.dark_conspiracy.wounds import RESTED, SHOCKS, TREATED, without_treatment


class DarkHealing(DarkPlay):
    """Adds first aid and rest to the rules of play."""

    heals = True

    def first_aid(self, patient: Self, is_own: bool) -> Task:
        """An Average First Aid task, once for each wound."""
        rules = self.pack.healing
        if not patient._wounded_places():
            raise Refusal("is unhurt", patient.sheet.title)
        if not patient._untreated():
            raise Refusal("has had first aid for each wound", patient.sheet.title)
        if rules.skill is None:
            raise Refusal("the pack names no skill for first aid; set skill under [healing]")
        return Task(rules.skill, self.pack.trait_names[rules.skill], rules.difficulty)

    def treated(self, task: Task, outcome: Outcome) -> Change:
        """First aid takes days off the healing of the worst untreated wound."""
        where, days = self._untreated()[0], self.pack.healing.days_off
        name = self.pack.places[where].name
        if not outcome.success:
            return Change(self.with_numbers({where + TREATED: 1}), f"{name}: no better.")
        marks, words = self._after_days(where, days)
        marks[where + TREATED] = 1 if marks[where] else 0
        return Change(self.with_numbers(marks), f"{counted(days, 'day')} off. {words}")

    def rest(self, days: int, throw: Throw) -> Change:
        """Every wound heals at once, a band at a time."""
        marks, sentences = dict.fromkeys(SHOCKS, 0), []
        for where in self._wounded_places():
            its_marks, words = self._after_days(where, days)
            marks |= its_marks
            sentences.append(words)
        return Change(self.with_numbers(marks), " ".join(sentences) or "Rested.")

    def _after_days(self, where: str, days: int) -> tuple[dict[str, int], str]:
        """Ruling: a wound that heals to the next band is at the top of that band."""
        taken, days = self.number(where), days + self.number(where + RESTED)
        while (wound := self.body.wound(where, taken)) and days >= wound.days:
            days -= wound.days
            taken = max(math.floor(wound.over * self._capacity(where)), 0)
            if not taken:
                break
        if not (wound and taken):
            return {where: 0, **without_treatment(where)}, f"{self.pack.places[where].name}: well."
        words = (
            f"{self._place_in_words(where, taken)} Better in {counted(wound.days - days, 'day')}."
        )
        return {where: taken, where + RESTED: days}, words

    def _untreated(self) -> list[str]:
        return [key for key in self._wounded_places() if not self.number(key + TREATED)]
