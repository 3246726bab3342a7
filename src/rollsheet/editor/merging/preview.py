"""What to show of a sheet before it is added or merged."""

from rollsheet.core.character import Character
from rollsheet.core.figures import Difference, differences, kind_of
from rollsheet.core.sheet import Problem, Sheet, Stat
from rollsheet.editor.merging.words import is_claim, play_state_in_words


def claims(sheet: Sheet, character: Character) -> list[str]:
    """The entries of a whole ledger that are the sender's own claims, in words."""
    granted = {entry.id for entry in character.ledger if is_claim(entry)}
    return [f"{line.date}: {line.shown}" for line in sheet.ledger if line.id in granted]


def changed_figures(before: Sheet, after: Sheet) -> list[Difference]:
    """What a merge does to the sheet and the wounds, apart from its ledger and its problems."""
    told = ("entry", "problem")
    changes = [each for each in differences(before, after) if kind_of(each.id) not in told]
    if (was := play_state_in_words(before)) != (now := play_state_in_words(after)):
        changes.append(
            Difference("fact:play", Stat("At the table", was), Stat("At the table", now))
        )
    return changes


def new_problems(before: Sheet, after: Sheet) -> list[Problem]:
    """What a merge puts wrong, as when both copies spent the same points."""
    known = {(problem.id, problem.amount) for problem in before.problems}
    return [problem for problem in after.problems if (problem.id, problem.amount) not in known]
