"""DCS in play: ability + modifiers + 1D10. The text has no rule for wounds or initiative."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from rollsheet.core.dice import D10
from rollsheet.core.errors import Refusal
from rollsheet.core.odds import at_least
from rollsheet.core.play import Check, Outcome, Play, Task, Variation, signed
from rollsheet.core.sheet import Part, total
from rollsheet.core.throws import Throw
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.wording.rows import results

AGAINST, OPPONENT = "against", "opponent"
FACES = range(1, D10.sides + 1)


class DcsPlay(Play[Hero]):
    """A total is read on the qualities, and may have a difficulty to reach or a rival to beat."""

    def difficulties(self) -> Mapping[str, str]:
        """The qualities that a task can call for."""
        return {key: self.draft.pack.qualities[key].name for key in self.draft.pack.difficulties}

    def variations(self, task: Task) -> Mapping[str, Variation]:
        """Whether the roll is opposed."""
        options = {"difficulty": "A difficulty", OPPONENT: "An opponent, whose ability it is"}
        return {AGAINST: Variation("The number is for", options)}

    def check(self, task: Task) -> Check:
        """Ability + modifiers + 1D10."""
        parts = self._score(task)
        if task.modifier:
            parts.append(("modifier", task.modifier))
        if task.choices.get(AGAINST) == OPPONENT:
            return self._opposed(task, parts)
        dice, goal = D10._replace(plus=total(parts)), task.difficulty
        if isinstance(goal, str):
            goal = self.draft.pack.difficulties[goal]

        def roll(throw: Throw) -> Outcome:
            faces = throw(D10)
            result = dice.total(faces)
            success = None if goal is None else result >= goal
            working = [(str(D10), sum(faces)), *parts]
            return Outcome(task.name, faces, working, success, self._quality(result))

        if goal is None:
            return Check(task.name, dice.code, self._reasons(parts), roll=roll)
        needs = f"{dice.code}, for {goal} or more"
        return Check(task.name, needs, self._reasons(parts), at_least(dice, goal), roll)

    def _opposed(self, task: Task, parts: Sequence[Part]) -> Check:
        """Each side rolls, and the higher total wins."""
        if not isinstance(task.difficulty, int):
            raise Refusal("for an opposed roll, give the opponent's ability as the number to beat")
        ours, theirs = D10._replace(plus=total(parts)), D10._replace(plus=task.difficulty)

        def roll(throw: Throw) -> Outcome:
            faces, their_faces = throw(D10), throw(D10)
            result, to_beat = ours.total(faces), theirs.total(their_faces)
            if result > to_beat:
                verdict = "Wins"
            elif result < to_beat:
                verdict = "Loses"
            else:
                verdict = "Ties"
            words = f"{verdict} against {theirs.shown(their_faces)}. {self._quality(result)}"
            working = [(str(D10), sum(faces)), *parts]
            return Outcome(task.name, faces, working, result > to_beat, words.strip())

        leads = [ours.plus + a - theirs.plus - b for a in FACES for b in FACES]
        wins = Fraction(sum(lead > 0 for lead in leads), len(leads))
        tie = f"A tie, which neither wins: {leads.count(0) / len(leads):.0%}"
        reasons = [*self._reasons(parts), tie, "The first die is yours, and the second theirs"]
        return Check(task.name, f"{ours.code}, to beat {theirs.code}", reasons, wins, roll, False)

    def _score(self, task: Task) -> list[Part]:
        """An ability that was never learnt is 0, and aspects still count."""
        if task.trait in self.draft.pack.aptitudes:
            raise Refusal(f"DCS has no roll for an aptitude; roll one of the {task.name} abilities")
        aspects = self.draft.aspects_on(task.trait, "score")
        if (stat := self.stat(task.trait)) is None or not isinstance(stat.value, int):
            return [(f"{task.name}, never learnt", 0), *aspects]
        if stat.rating + total(aspects) != stat.value:
            # The sheet stands while a change of rules waits.
            return [(task.name, stat.value)]
        return [(task.name, stat.rating), *aspects]

    def _reasons(self, parts: Sequence[Part]) -> list[str]:
        reasons = signed(parts)
        if self.draft.pack.qualities:
            chances = results(self.draft.pack, total(parts)).chances
            reasons.append("Results: " + ", ".join(f"{q} {float(p):.0%}" for q, p in chances))
        return reasons

    def _quality(self, result: int) -> str:
        quality = self.draft.pack.quality(result)
        return f"The result is {quality}." if quality else ""
