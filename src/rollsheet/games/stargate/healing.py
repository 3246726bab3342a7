"""First aid, rest, and dying of a mortal wound."""

from typing import Self

from rollsheet.core.errors import Refusal
from rollsheet.core.play import Change, Outcome, Task
from rollsheet.core.throws import RecordingThrow, Throw
from rollsheet.core.words import counted
from rollsheet.games.stargate.play import StargatePlay
from rollsheet.games.stargate.play_model import Recovery
from rollsheet.games.stargate.wounds import (
    DEAD,
    DYING,
    INCAPACITATED,
    KNOCK_OUT,
    LEVELS,
    RESTED,
    STABLE,
    STUN,
    TRIES,
    UNHURT,
    at_level,
    is_dying,
    level_in,
)


class StargateHealing(StargatePlay):
    """Adds first aid, rest and dying to the rules of play."""

    heals = True

    def first_aid(self, patient: Self, is_own: bool) -> Task:
        """Its difficulty goes by the wound, and each repeat that day is one harder."""
        if not patient.level:
            raise Refusal("has no wound", patient.sheet.title)
        skill, difficulty = self.pack.healing.skill, patient._recovery(patient.level).first_aid
        if skill is None or difficulty is None:
            raise Refusal("the pack has no rule for first aid; see its [healing]")
        trait = self.draft.tree.traits[self.pack.skill_ids[skill]]
        return Task(trait.id, trait.name, patient._after_repeats(difficulty))

    def treated(self, task: Task, outcome: Outcome) -> Change:
        """Success heals one step. Less than that may still stop a mortal wound from killing."""
        tried, enough = {TRIES: self.number(TRIES) + 1}, self.pack.healing.stops_dying
        if outcome.success:
            marks = tried | at_level(self.level - 1)
            return Change(self.with_numbers(marks), f"Now {LEVELS[self.level - 1].lower()}.")
        if is_dying(self.state) and enough:
            needed = self.pack.difficulties[self._after_repeats(enough)].number
            if outcome.total >= needed:
                words = "Still mortally wounded, but no longer dying."
                return Change(self.with_numbers(tried | {STABLE: 1, DYING: 0}), words)
        return Change(self.with_numbers(tried), "No better.")

    def rest(self, days: int, throw: Throw) -> Change:
        """After so many days, a roll of Muscle makes the wound a step better or worse."""
        level, days, sentences = self.level, days + self.number(RESTED), []
        muscle = self.stat(self.pack.rolls.resist or "")
        while muscle and UNHURT < level < DEAD and days >= (rule := self._recovery(level)).days:
            days -= rule.days
            rolled = self._pool(muscle.name, [self._dice_of(muscle)]).roll(throw).total
            if rolled <= rule.worse_to:
                level += 1
            elif rolled >= rule.better_from:
                level -= 1
            sentences.append(f"{muscle.name} {rolled}: {LEVELS[level].lower()}.")
        marks = {} if level == self.level else at_level(level)
        marks |= {STUN: 0, KNOCK_OUT: 0, TRIES: 0, RESTED: days if UNHURT < level < DEAD else 0}
        if UNHURT < level < DEAD and muscle:
            sentences.append(
                f"The next roll is in {counted(self._recovery(level).days - days, 'day')}."
            )
        return Change(self.with_numbers(marks), " ".join(sentences) or "Rested.")

    def _recovery(self, level: int) -> Recovery:
        rules = self.pack.healing
        if level < INCAPACITATED:
            return rules.wounded
        return rules.incapacitated if level == INCAPACITATED else rules.mortally_wounded

    def _after_repeats(self, difficulty: str) -> str:
        ladder = list(self.difficulties())
        return ladder[min(ladder.index(difficulty) + self.number(TRIES), len(ladder) - 1)]

    def bleed(self, throw: Throw) -> Change:
        recording = RecordingThrow(throw)
        wounds = self.body.bleed(self.state, recording)
        if not recording.thrown:
            return Change(wounds)
        ((dice, faces),) = recording.thrown
        rounds = counted(self.number(DYING) + 1, "round")
        fate = "Dies of the wound" if level_in(wounds) == DEAD else "Still alive"
        return Change(wounds, f"{fate}: {dice.number}D shows {sum(faces)}, after {rounds}.")
