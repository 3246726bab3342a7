"""One question's choices or rows, as the builder lays them out."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from rollsheet.core.questions import Question
from rollsheet.core.sheet import show
from rollsheet.editor.long_lists import (
    ChoicesInView,
    choices_in_view,
    groups_to_fold,
    with_rows_folded,
)
from rollsheet.editor.view import Branch, rows_in_view


@dataclass
class ListView:
    """`suited` has the ids that are suggested, and `sought` is what is in the search box.

    `opened` has the ids of the rows that were opened, and `in_hand` of those that must stay in
    sight. `link` gives the address of the page with some things unfolded.
    """

    question: Question
    suited: set[str]
    sought: str
    opened: Sequence[str]
    in_hand: set[str]
    link: Callable[..., str]

    def choices(self, left_out: Collection[str]) -> ChoicesInView:
        """The choices, without those that this visitor cannot take."""
        return choices_in_view(self.question, left_out, self.suited, self.sought)

    @cached_property
    def top(self) -> Branch:
        """The rows that are in sight."""
        if self.sought:
            return rows_in_view(self.question, self.opened, self.sought, self.in_hand)
        short = with_rows_folded(self.question, self.suited)
        return rows_in_view(short, self.opened, pinned=self.in_hand | self.suited)

    @cached_property
    def folded(self) -> set[str]:
        """The ids of the top rows that start folded. A search folds none."""
        return set() if self.sought else groups_to_fold(self.top)

    def is_wanted(self, group: Branch) -> bool:
        """Whether something in a group is being sought or worked on."""
        if self.sought or group.open:
            return True
        return any(each.open or each.row.id in self.in_hand for each in group.walk())

    def suggested_in(self, group: Branch) -> list[str]:
        """The names of the rows in a group that suit."""
        return [each.row.label for each in group.walk() if each.row.id in self.suited]

    def toggled(self, row_id: str) -> str:
        """The address that opens a row, or closes it and those beneath it. The rest stay."""
        if row_id in self.opened:
            after = [each for each in self.opened if not f"{each}/".startswith(f"{row_id}/")]
        else:
            after = [*self.opened, row_id]
        return self.link(at=self.question.key, open="\n".join(after))

    @property
    def count(self) -> int:
        """How many choices there are, or rows that hold a number."""
        return len(self.question.choices) + sum(not row.heading for row in self.question.rows)

    @property
    def has_totals(self) -> bool:
        """Whether the rows show more than the number that is stepped."""
        return any(
            row.shown.removeprefix("+") not in ("", show(row.value, self.question.unit))
            for row in self.question.rows
            if not row.heading and not row.spare
        )
