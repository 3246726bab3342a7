"""An allocation's rows on the page: what hangs from what, and what is in sight."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from rollsheet.core.names import fold
from rollsheet.core.questions import Row
from rollsheet.editor.stepping import waits_for

MOST_FOUND = 80


@dataclass(slots=True)
class Branch:
    """A row with those beneath it that are in sight. `spare` counts those that opening adds.

    `waiting` says that a step up would try to take the row above it too.
    """

    row: Row
    branches: list["Branch"] = field(default_factory=list)
    spare: int = 0
    open: bool = False
    waiting: bool = False


TOP = "/"
"""The id of the branch that all top-level rows hang from."""


def tree(
    rows: Sequence[Row], opened: Collection[str], sought: str, flagged: Collection[str]
) -> Branch:
    """The rows in sight: those in use, flagged or opened, and those straight under an opened row.

    With `sought`, only the flagged rows and those whose labels hold it, under their parents.
    """
    top = Branch(Row(TOP, "", depth=-1))
    line, wanted, room = [top], fold(sought), MOST_FOUND
    shown: set[int] = set()
    for row in rows:
        while line[-1].row.depth >= row.depth:
            line.pop()
        branch = Branch(row, open=row.id in opened)
        branch.waiting = line[-1] is not top and not row.value and waits_for(row, line[-1].row)
        line[-1].branches.append(branch)
        line.append(branch)
        found = wanted and room and wanted in fold(row.label)
        room -= bool(found)
        if branch.open or row.id in flagged or (found if wanted else not row.spare):
            shown.update(map(id, line))
    top.open = TOP in opened
    return _pruned(top, shown)


def _pruned(branch: Branch, shown: Collection[int]) -> Branch:
    kept = [each for each in branch.branches if id(each) in shown]
    branch.spare = len(branch.branches) - len(kept)
    branch.branches = [_pruned(each, shown) for each in (branch.branches if branch.open else kept)]
    return branch
