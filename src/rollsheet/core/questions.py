"""A question that the rules asked, described so that any builder can put it to a player."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import takewhile
from typing import Literal, NamedTuple

from rollsheet.core import limits
from rollsheet.core.character import Answer
from rollsheet.core.dice import Dice, die_code
from rollsheet.core.errors import BadInput
from rollsheet.core.names import Named, fold, own_name, own_names
from rollsheet.core.sheet import PIPS, Budget, total

Values = Mapping[str, int]
"""An allocation: a number for each row id."""


class Advice(NamedTuple):
    """What a player would want to know before deciding: words, labelled chances, or both."""

    text: str = ""
    chances: Sequence[tuple[str, Fraction]] = ()


class Choice(NamedTuple):
    """One option of a `choose`. `barred` says why it cannot be taken.

    A long list is shown by `group`, if its options have one.
    """

    id: str
    name: str
    blurb: str = ""
    barred: str = ""
    group: str = ""


class Row(NamedTuple):
    """One line of an allocation. Rows come in reading order, each child after its parent.

    `value` is the number in the answer, or the row's default, and `shown` is how to print it if
    the plain number will not do. Where the rules give more for nothing than the answer has, `value`
    is what they give. `price` is what the next step costs, in the budget's unit.
    `add` names what a player may add beneath the row; the new id is `{id}/{name as typed}`.
    A `heading` holds no number. A `spare` row stays out of sight until it is searched for or its
    parent is opened. `barred` says why the row cannot be raised now. A `duplicate` is a barred row
    of the player's own that has a listed name. `meaning` says how good the rating is.

    >>> wading = Row("wading", "Wading", value=3, high=3)
    >>> wading.can_rise, wading.can_fall
    (False, True)
    """

    id: str
    label: str
    value: int = 0
    low: int = 0
    high: int = limits.LEVEL
    step: int = 1
    price: int | None = None
    shown: str = ""
    note: str = ""
    depth: int = 0
    add: str = ""
    heading: bool = False
    spare: bool = False
    barred: str = ""
    duplicate: bool = False
    meaning: str = ""

    @property
    def can_rise(self) -> bool:
        """Whether a step up stays within the row's rules. The budget is not considered."""
        return not self.heading and not self.barred and self.value + self.step <= self.high

    @property
    def can_fall(self) -> bool:
        """Whether there is a step down."""
        return not self.heading and self.value > self.low


@dataclass(slots=True)
class PriceList:
    """An allocation over a flat list of rows, where each step has a price.

    `lines` has the rows at their defaults. With a `label` it has a budget of `points`, and every
    step from zero is paid for. With `add`, a player may add rows, which are copies of `own`.
    `shown` turns a row's value into words.
    """

    lines: Mapping[str, Row]
    label: str = ""
    points: int = 0
    unit: str = ""
    """The unit of the rows, and of the budget unless `price_unit` names another."""
    price_unit: str = ""
    must_spend: bool = False
    id: str = ""
    add: str = ""
    own: Row = Row("", "")  # noqa: RUF009
    shown: Callable[[str, int], str] | None = None

    def rows(self, values: Values) -> list[Row]:
        """Every row with its value."""
        rows = list(self.lines.values())
        if self.add:
            typed = own_names({row.id: row.label for row in rows}, values)
            rows += [self.own._replace(id=name, label=name) for name in typed]
        rows = [row._replace(value=values[row.id]) if row.id in values else row for row in rows]
        shown = self.shown
        return [row._replace(shown=shown(row.id, row.value)) for row in rows] if shown else rows

    def budget(self, values: Values) -> Budget:
        """What these values cost. Part of a step costs a whole one, and nothing is sold back."""
        working = []
        for key, row in self.lines.items():
            if (value := values.get(key, row.value)) > 0 and row.price:
                steps = (value + row.step - 1) // row.step  # Rounded up
                working.append((row.label, steps * row.price))
        unit = self.price_unit or self.unit
        return Budget(
            self.label, self.points, total(working), unit, self.must_spend, working, self.id
        )


def stored(values: Values, unit: str) -> Mapping[str, int | str]:
    """An allocation as a file holds it: pips are written as die codes."""
    if unit == PIPS:
        return {row: die_code(pips) if pips >= 0 else pips for row, pips in values.items()}
    return values


@dataclass(slots=True, kw_only=True)
class Question:
    """A question that the rules asked, with the answer in force.

    `stale` says why the stored answer does not fit, if it does not. `advice` is keyed by choice id
    or row id, and by "" for the question as a whole.
    """

    kind: Literal["choose", "roll", "allocate", "number", "text"]
    key: str
    prompt: str
    chapter: str
    answer: Answer | None = None
    stale: str = ""
    advice: Mapping[str, Advice] = field(default_factory=dict)

    options: Mapping[str, str | Named] = field(default_factory=dict)
    barred: Mapping[str, str] = field(default_factory=dict)
    _choices: Sequence[Choice] | None = field(default=None, init=False, repr=False, compare=False)
    dice: Dice | None = None
    against: object = None
    """What decides the meaning of a roll's total."""
    rows: Sequence[Row] = ()
    prefilled: Values = field(default_factory=dict)
    """The rows that are not zero when left alone, with their values."""
    budget: Budget | None = None
    unit: str = ""
    add: str = ""
    low: int = 0
    high: int = 0
    default: int | None = None
    long: bool = False
    private: bool = False
    label: str = ""
    """What a sheet or a file calls this value, where that is not the prompt."""
    is_list: bool = False
    """Whether the text is a list, with an item a line."""
    hint: str = ""
    has_a_usual_answer: bool = False
    """Whether it is a choice that takes its first option until the player picks another."""

    @property
    def choices(self) -> Sequence[Choice]:
        """The options as a builder shows them. Most are never shown, so they are listed late."""
        if self._choices is None:
            self._choices = [
                Choice(
                    key,
                    option if isinstance(option, str) else option.name,
                    getattr(option, "blurb", ""),
                    self.barred.get(key, ""),
                    getattr(option, "group", ""),
                )
                for key, option in self.options.items()
            ]
        return self._choices

    @property
    def open(self) -> bool:
        """Whether the character is unfinished for want of this answer."""
        if self.kind in ("choose", "roll"):
            return self.answer is None
        return self.budget is not None and self.budget.must_spend and self.budget.left > 0

    def row(self, row_id: str) -> Row:
        """The row with this id."""
        for row in self.rows:
            if row.id == row_id and not row.heading:
                return row
        raise BadInput(f"there is no row {row_id!r}", self.key)

    def with_row(self, row_id: str, value: int) -> Answer:
        """This allocation's answer with one row set. One back at its default is left out."""
        if abs(value) > limits.LEVEL:
            raise BadInput(f"a level is at most {limits.LEVEL:,}", self.key)
        answer = dict(self.answer) if isinstance(self.answer, Mapping) else {}
        if value != self.prefilled.get(row_id, 0):
            return {**answer, **stored({row_id: value}, self.unit)}
        return {key: number for key, number in answer.items() if key != row_id}

    def stepped(self, row_id: str, steps: int) -> Answer:
        """The answer with one row moved up or down, and stopped at the row's bounds."""
        row = self.row(row_id)
        value = row.value + steps * row.step
        if steps > 0:
            value = min(value, row.high) if row.can_rise else row.value
        else:
            value = min(max(value, row.low), row.high) if row.can_fall else row.value
        return self.with_row(row_id, value)

    def with_own_row(self, parent_id: str, typed: str) -> Answer:
        """The answer with a row of the player's naming, at one step, under a row or at the top.

        A name that is on offer there already raises that row instead.
        """
        name = own_name(typed)
        parent = next((row for row in self.rows if row.id == parent_id), None)
        can_add = parent.add if parent else self.add and not parent_id
        if not can_add:
            raise BadInput("nothing can be added there", self.key)
        prefix = f"{parent_id}/" if parent else ""
        beneath = self._children(parent) if parent else []
        for row in self.rows:
            by_id = row.id.startswith(prefix) and "/" not in row.id[len(prefix) :]
            sibling = by_id or row in beneath
            if sibling and not row.heading and fold(row.label) == fold(name):
                if row.value:
                    return self.with_row(row.id, row.value)
                return self.stepped(row.id, 1)
        return self.with_row(prefix + name, parent.step if parent else 1)

    def _children(self, parent: Row) -> list[Row]:
        later = self.rows[self.rows.index(parent) + 1 :]
        beneath = takewhile(lambda row: row.depth > parent.depth, later)
        return [row for row in beneath if row.depth == parent.depth + 1]
