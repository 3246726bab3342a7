"""What to show of a sheet before it is added or merged."""

from rollsheet.core.character import Character
from rollsheet.core.figures import Difference, differences, kind_of
from rollsheet.core.sheet import Problem, Sheet, Stat
from rollsheet.editor.merging.words import is_claim, play_state_in_words


def claims(sheet: Sheet, character: Character) -> list[str]:
    """The ledger's entries that a referee should check, such as awards, in words."""
    granted = {entry.id for entry in character.ledger if is_claim(entry)}
    return [f"{line.date}: {line.shown}" for line in sheet.ledger if line.id in granted]


def changed_figures(before: Sheet, after: Sheet) -> list[Difference]:
    """The values and wounds that a merge changes. Its ledger and problems are listed elsewhere."""
    listed_elsewhere = ("entry", "problem")
    changes = [
        each for each in differences(before, after) if kind_of(each.id) not in listed_elsewhere
    ]
    was, now = play_state_in_words(before), play_state_in_words(after)
    if was != now:
        changes.append(
            Difference("fact:play", Stat("At the table", was), Stat("At the table", now))
        )
    return changes


def new_problems(before: Sheet, after: Sheet) -> list[Problem]:
    """The problems that a merge causes, as when both copies spent the same points."""
    known = {(problem.id, problem.amount) for problem in before.problems}
    return [problem for problem in after.problems if (problem.id, problem.amount) not in known]
