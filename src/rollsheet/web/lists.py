"""One question's choices or rows, as the builder lays them out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rollsheet.core.questions import Question
from rollsheet.core.sheet import show
from rollsheet.editor.long_lists import (
    ChoicesInView,
    choices_in_view,
    groups_to_fold,
    with_rows_folded,
)
from rollsheet.editor.view import Branch, rows_in_view
from rollsheet.web.permissions import Permissions
from rollsheet.web.row_forms import RowForm
from rollsheet.web.templating import token

_MOST_ROWS_WITHOUT_A_SEARCH = 14
_MOST_BARRED_IN_SIGHT = 3


class Group(NamedTuple):
    """The fold beneath a top row, which holds the rows under it."""

    starts_folded: bool
    is_wanted: bool
    """Whether something in it is being searched for or worked on."""
    held: Sequence[Branch]
    """The rows directly beneath that have something put into them."""
    suggested: Sequence[str]
    link: str
    """The address that shows more of its rows, or fewer, if the group's foot has that link."""

    @property
    def is_open(self) -> bool:
        """Whether its rows are in sight when the page is first drawn."""
        return self.is_wanted or not self.starts_folded


class ListItem(NamedTuple):
    """A row in sight, and what is drawn beneath it."""

    branch: Branch
    form: RowForm
    group: Group | None
    has_box_for_own: bool
    """Whether the player is offered a box in which to add a row of their own."""


@dataclass
class ListView:
    """What is in sight of one question's list."""

    question: Question
    permissions: Permissions
    suited: set[str]
    """The ids of the choices or rows that are suggested."""
    sought: str
    """What is in the search box."""
    opened: Sequence[str]
    """The ids of the rows that the player opened."""
    pinned: set[str]
    """The ids of the rows that must stay in sight."""
    link: Callable[..., str]
    """Gives the address of the page with some things unfolded."""

    @cached_property
    def is_fixed(self) -> bool:
        """Whether this visitor cannot change the answer."""
        return self.permissions.is_fixed(self.question)

    @property
    def count(self) -> int:
        """How many choices there are, or rows that hold a number."""
        return len(self.question.choices) + sum(not row.heading for row in self.question.rows)

    # A question with choices

    @cached_property
    def choices(self) -> ChoicesInView:
        """The choices, without those that this visitor cannot take."""
        left_out = self._closed_by_dice + self.permissions.referees_choices(self.question)
        return choices_in_view(self.question, left_out, self.suited, self.sought)

    @property
    def names_closed_by_dice(self) -> list[str]:
        """The names of the choices that are left out because a later roll depends on them."""
        return [each.name for each in self.question.choices if each.id in self._closed_by_dice]

    @property
    def finds_no_choice(self) -> bool:
        """Whether there is a search, and it leaves nothing to show."""
        is_any_shown = self.choices.first or self.choices.barred or self._closed_by_dice
        return bool(self.sought) and not is_any_shown

    @property
    def folds_barred(self) -> bool:
        """Whether the barred choices are so many that they share one fold."""
        return len(self.choices.barred) > _MOST_BARRED_IN_SIGHT and not self.sought

    @cached_property
    def _closed_by_dice(self) -> list[str]:
        return self.permissions.choices_closed_by_dice(self.question)

    # A question with rows

    @cached_property
    def top(self) -> Branch:
        """The tree of the rows that are in sight."""
        if self.sought:
            return rows_in_view(self.question, self.opened, self.sought, self.pinned)
        short = with_rows_folded(self.question, self.suited)
        return rows_in_view(short, self.opened, pinned=self.pinned | self.suited)

    def items(self, parent: Branch, action: str) -> Iterator[ListItem]:
        """The rows in sight directly beneath one, with forms that post to `action`."""
        for branch in parent.branches:
            can_add = bool(branch.row.add) and not self.is_fixed
            link = ""
            if branch.spare or branch.open or can_add:
                link = self.toggled(branch.row.id)
            group = None
            if parent is self.top and (link or branch.branches):
                group = self._group(branch, link)
            # A group that starts folded has its link at its foot, and not on its label.
            label_link = "" if group and group.starts_folded else link
            form = self._form(branch, action, label_link)
            yield ListItem(branch, form, group, has_box_for_own=branch.open and can_add)

    def toggled(self, row_id: str) -> str:
        """The address that opens a row, or closes it and those beneath it. The rest stay."""
        if row_id in self.opened:
            after = [each for each in self.opened if not f"{each}/".startswith(f"{row_id}/")]
        else:
            after = [*self.opened, row_id]
        return self.link(at=self.question.key, open="\n".join(after))

    @property
    def has_many_rows(self) -> bool:
        """Whether it is long enough for a search box."""
        return len(self.question.rows) > _MOST_ROWS_WITHOUT_A_SEARCH

    @property
    def is_nested(self) -> bool:
        """Whether any row is beneath another."""
        return any(row.depth for row in self.question.rows)

    @property
    def can_add_beneath_a_row(self) -> bool:
        """Whether this visitor can add a row of their own under one of the listed rows."""
        return not self.is_fixed and any(row.add for row in self.question.rows)

    def _form(self, branch: Branch, action: str, link: str) -> RowForm:
        question, row, budget = self.question, branch.row, self.question.budget
        if row.heading:
            # A heading may have the same id as a row that holds a number.
            element_id, advice = token("row", question.key, row.id, "heading"), None
        else:
            element_id, advice = token("row", question.key, row.id), question.advice.get(row.id)
        return RowForm(
            row=row,
            id=element_id,
            action=action,
            link=link,
            is_open=branch.open,
            spare=branch.spare,
            takes_parent_too=branch.waiting,
            advice=advice,
            unit=question.unit,
            price_unit=budget.unit if budget else "",
            is_too_dear=budget is not None and (row.price or 0) > budget.left,
            list_has_totals=self._has_totals,
            is_fixed=self.is_fixed,
            closed=self.permissions.row_closed_by_dice(question, row),
            suits=row.id in self.suited,
        )

    def _group(self, branch: Branch, link: str) -> Group:
        beneath, starts_folded = list(branch.walk()), branch.row.id in self._folded
        is_worked_on = any(each.open or each.row.id in self.pinned for each in beneath)
        return Group(
            starts_folded=starts_folded,
            is_wanted=bool(self.sought) or branch.open or is_worked_on,
            held=[each for each in branch.branches if each.highest],
            suggested=[each.row.label for each in beneath if each.row.id in self.suited],
            link=link if starts_folded else "",
        )

    @cached_property
    def _folded(self) -> set[str]:
        """The ids of the top rows that start folded. A search folds none."""
        return set() if self.sought else groups_to_fold(self.top)

    @cached_property
    def _has_totals(self) -> bool:
        """Whether the rows show more than the number that is stepped."""
        return any(
            row.shown.removeprefix("+") not in ("", show(row.value, self.question.unit))
            for row in self.question.rows
            if not row.heading and not row.spare
        )
