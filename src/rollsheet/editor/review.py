"""A last look at a new character: what is unfinished, unspent or missing, and its strengths."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rollsheet.core.character import NAME
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.questions import Question
from rollsheet.core.sheet import Stat, show
from rollsheet.core.words import capitalised

_BEST_SKILLS = 6


class Remark(NamedTuple):
    """One thing that needs the player's attention, with the key of the question that settles it."""

    kind: Literal["unfinished", "problem", "approval", "unspent", "missing"]
    text: str
    key: str


class Rating(NamedTuple):
    """An attribute or skill, with what its number means."""

    name: str
    shown: str
    meaning: str


def remarks(now: Evaluation) -> list[Remark]:
    """All that a player should hear before playing, the most pressing first."""
    sheet, found = now.sheet, []
    asked = {question.key for question in now.questions}
    for problem in sheet.problems:
        if problem.where in asked:
            found.append(Remark("problem", problem.message, problem.where))
    for question in now.questions:
        if question.open and question.budget:
            found.append(Remark("unfinished", _unspent_in_words(question), question.key))
        elif question.open:
            found.append(Remark("unfinished", f"Still to answer: {question.prompt}", question.key))
    if not now.character.ledger:
        for question in now.questions:
            if can_spend_more(now, question) and not question.open:
                found.append(Remark("unspent", _unspent_in_words(question), question.key))
        found += [Remark("missing", gap.text, gap.key) for gap in now.gaps()]
    for approval in sheet.approvals:
        if approval.where in asked:
            text = f"For the referee to approve: {approval.message}"
            found.append(Remark("approval", text, approval.where))
    if not sheet.name:
        found.append(Remark("missing", "No name yet.", NAME))
    return found


def can_spend_more(now: Evaluation, question: Question) -> bool:
    """Whether an allocation has points left, and something that they would buy.

    Money can be saved for later, so it stops counting once the player has bought anything.
    """
    if question.budget is None or question.budget.left <= 0:
        return False
    left = question.budget.left
    if question.budget.must_spend:
        return True
    if question.budget.id == now.rules.game.money and question.answer:
        return False
    return any(row.can_rise and 0 < (row.price or 0) <= left for row in question.rows)


def attributes(now: Evaluation) -> list[Rating]:
    """Each attribute that has a number yet."""
    rated = [stat for stat in now.sheet.attributes if stat.value is not None]
    return [Rating(stat.name, stat.shown, now.meaning(stat)) for stat in rated]


def best_skills(now: Evaluation) -> list[Rating]:
    """The highest few skills that were bought. Of a skill and its specialities, only the best.

    In a point-buy game, a skill that was never raised is left out, since everybody starts with it.
    """
    rows = [] if now.rules.game.lifepath else [row for each in now.questions for row in each.rows]
    unbought = {row.id for row in rows if row.value <= row.low}
    unbought -= {entry.trait for entry in now.character.ledger}
    held = [stat for stat in now.sheet.skills if stat.id not in unbought and stat.value != 0]
    rated = [(stat.value, stat) for stat in held if isinstance(stat.value, int)]
    best: dict[tuple[str, ...], Stat] = {}
    for _, stat in sorted(rated, key=lambda pair: -pair[0]):
        best.setdefault(stat.path[:2], stat)
    few = list(best.values())[:_BEST_SKILLS]
    return [Rating(_full_name(stat, few), stat.shown, now.meaning(stat)) for stat in few]


def _full_name(skill: Stat, among: Sequence[Stat]) -> str:
    """`Sword (Katana)` for a narrow skill, and `Endurance (Mental)` where two have one name."""
    if len(skill.path) > 2:
        return f"{skill.path[-2]} ({skill.name})"
    if any(other is not skill and other.name == skill.name for other in among):
        return f"{skill.name} ({skill.path[0]})"
    return skill.name


def _unspent_in_words(question: Question) -> str:
    budget = question.budget
    assert budget
    left, whole = show(budget.left, budget.unit), show(budget.total, budget.unit)
    return f"{capitalised(budget.label)}: {left} of {whole} unspent."
