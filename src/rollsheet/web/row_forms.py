"""One row of an allocation, such as a skill with its stepper, in plain values.

A list can have hundreds of rows, and an edit changes few. So a row is drawn through `drawn`, and
its properties are worked out only when its fields differ from the last time.
"""

from typing import NamedTuple

from rollsheet.core.questions import Advice, Row
from rollsheet.core.sheet import show
from rollsheet.editor.view import shown_price


class ClosedByDice(NamedTuple):
    """The controls that a player cannot use, because a later roll depends on the row."""

    lowering: bool
    raising: bool
    typing: bool


class RowForm(NamedTuple):
    """A row's label, controls and note."""

    row: Row
    id: str
    action: str
    link: str
    """The address that shows or hides the rows beneath it, if its label is a link."""
    is_open: bool
    spare: int
    """How many rows beneath it are out of sight."""
    takes_parent_too: bool
    """Whether a step up would also take the row above it."""
    advice: Advice | None
    unit: str
    price_unit: str
    is_too_dear: bool
    """Whether the next step costs more than is left."""
    list_has_totals: bool
    is_fixed: bool
    closed: ClosedByDice
    suits: bool

    @property
    def is_suggested(self) -> bool:
        """Whether it suits the character, who has not taken it yet."""
        return self.suits and not self.row.value

    @property
    def is_toggle(self) -> bool:
        """Whether it is either taken or not, and so has one button in place of a stepper."""
        row = self.row
        return row.low == 0 and row.high == row.step and row.value in (0, row.high)

    @property
    def toggled_value(self) -> str:
        """What a toggle's button sends."""
        return "0" if self.row.value else show(self.row.high, self.unit)

    @property
    def total(self) -> str | None:
        """What is shown beside the controls, with any bracket on a line of its own."""
        row = self.row
        if self.list_has_totals and (row.value or row.high != row.step):
            return row.shown.replace(" (", "\n(")
        return None

    @property
    def box_text(self) -> str:
        """What a stepper's box holds."""
        if self.row.shown and not self.list_has_totals:
            return self.row.shown
        return show(self.row.value, self.unit)

    @property
    def may_lower(self) -> bool:
        """Whether this visitor may press the minus button."""
        return not (self.is_fixed or self.closed.lowering)

    @property
    def may_raise(self) -> bool:
        """Whether this visitor may press the plus button."""
        return not (self.is_fixed or self.closed.raising)

    @property
    def may_type(self) -> bool:
        """Whether this visitor may type in the box."""
        return not (self.is_fixed or self.closed.typing)

    @property
    def has_price(self) -> bool:
        """Whether there is a step up, with a price to show."""
        return self.row.price is not None and self.row.can_rise

    @property
    def price(self) -> str:
        """The next step's price in words: `costs 2`, `gives 1` or `free`."""
        if not self.row.price:
            return "free"
        verb = "costs" if self.row.price > 0 else "gives"
        return f"{verb} {shown_price(self.row, self.price_unit)}"

    @property
    def raise_label(self) -> str:
        """What a screen reader says for the plus button."""
        label = f"Raise {self.row.label}"
        if not self.has_price:
            return label
        if (self.row.price or 0) < 0:
            return f"{label}, {self.price}"
        return f"{label}, for {shown_price(self.row, self.price_unit)}"

    @property
    def what_dice_forbid(self) -> str:
        """What the row cannot do because dice stand, to follow "it cannot"; or nothing."""
        if self.closed.lowering and self.closed.raising:
            return "change"
        if self.closed.lowering:
            return "go lower"
        return "go higher" if self.closed.raising else ""

    @property
    def meaning(self) -> str:
        """How good the rating is, once there is one."""
        return self.row.meaning if self.row.value or self.row.heading else ""

    @property
    def has_advice_in_words(self) -> bool:
        """Whether its advice goes in the note. Advice with chances is a small chart instead."""
        return self.advice is not None and not self.advice.chances

    @property
    def has_note(self) -> bool:
        """Whether there is anything to say beneath the controls."""
        return bool(self.meaning or self.row.note or self.row.barred or self.has_advice_in_words)
