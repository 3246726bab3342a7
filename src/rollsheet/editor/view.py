"""What is in view: the rows of an allocation and the offers, as every front end lists them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from rollsheet.core.dice import PIPS_PER_DIE
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.ledger import Offer
from rollsheet.core.questions import Advice, Question, Row
from rollsheet.core.sheet import PIPS, Budget, Sheet, show
from rollsheet.core.words import counted
from rollsheet.referee.search import searchable

TOP = "/"
"""The id of the branch that the topmost rows hang from."""

_MOST_FOUND = 80
_FEW_OFFERS = 3


def search_score(typed: str, label: str, context: str = "") -> int:
    """How well a search fits: 0 for not at all, and 4 for the very name."""
    wanted, name = searchable(typed), searchable(label)
    if wanted in name:
        return 4 if wanted in (name, name.rpartition("/")[2]) else 2 + name.startswith(wanted)
    return int(all(searchable(word) in searchable(f"{context} {label}") for word in typed.split()))


def shown_price(row: Row, unit: str) -> str:
    """What the next step costs or gives, with no sign. Less than a die is not a die code."""
    amount = abs(row.price or 0)
    if unit != PIPS or not 0 < amount < PIPS_PER_DIE:
        return show(amount, unit)
    return counted(amount, "pip") if row.step < PIPS_PER_DIE else f"{amount}/{PIPS_PER_DIE} die"


def waits_for(row: Row, parent: Row) -> bool:
    """Whether a row may be barred only because the row above it has not been taken."""
    return bool(row.barred) and not parent.heading and not parent.value


def balances(sheet: Sheet) -> list[Budget]:
    """The budgets worth showing in play: those that creation did not simply use up."""
    return [budget for budget in sheet.budgets if budget.left or not budget.must_spend]


@dataclass(slots=True, eq=False)
class Branch:
    """A row, with those of its children that are in sight. `spare` counts those that are not.

    `waiting` says that a step up would try to take the row above it too, and `score` is how well
    a search fits it.
    """

    row: Row
    path: str = ""
    branches: list["Branch"] = field(default_factory=list)
    spare: int = 0
    open: bool = False
    waiting: bool = False
    score: int = 0

    @property
    def opens(self) -> bool:
        """Whether opening it shows anything."""
        return bool(self.spare or self.row.add or self.open)

    @property
    def highest(self) -> Row | None:
        """The end of the line of held rows, from this one down, that has most put into it."""
        line = self._dearest_line()
        return line[-1] if line else None

    def _dearest_line(self) -> list[Row]:
        lines = (branch._dearest_line() for branch in self.branches)
        below = max(lines, key=lambda line: sum(row.value for row in line), default=[])
        return [self.row, *below] if below or self.row.value else []

    def walk(self) -> Iterator["Branch"]:
        """All that is beneath it, in reading order."""
        for branch in self.branches:
            yield branch
            yield from branch.walk()


def all_rows(question: Question) -> Branch:
    """An allocation's rows as a tree, worked out from their depths."""
    line = [Branch(Row(TOP, "", depth=-1, add=question.add, heading=True))]
    for row in question.rows:
        while line[-1].row.depth >= row.depth:
            line.pop()
        parent = line[-1]
        branch = Branch(row, f"{parent.path} / {row.label}" if parent.path else row.label)
        branch.waiting = not row.value and waits_for(row, parent.row)
        parent.branches.append(branch)
        line.append(branch)
    return line[0]


def rows_in_view(
    question: Question, opened: Collection[str] = (), sought: str = "", pinned: Collection[str] = ()
) -> Branch:
    """Every row but the spare ones that are empty, not free, not `pinned` and not `opened` to.

    With `sought`, it is the rows that the search fits and the pinned ones, under their parents.
    """
    top = all_rows(question)
    if sought:
        for branch in (rows := list(top.walk())):
            branch.score = search_score(sought, branch.row.label, branch.path)
        for branch in sorted(rows, key=lambda each: -each.score)[_MOST_FOUND:]:
            branch.score = 0

    def prune(branch: Branch) -> bool:
        """Drops the children that are out of sight, and says if any insists on being seen."""
        branch.open, kept, insists = branch.row.id in opened, [], False
        for child in branch.branches:
            row = child.row
            needed = prune(child) or child.open or row.id in pinned
            needed = needed or bool(child.score if sought else row.value)
            free = branch.row.value > 0 and row.price == 0 and row.can_rise
            if needed or branch.open or (not sought and (free or not row.spare)):
                kept.append(child)
            insists = insists or needed
        branch.spare, branch.branches = len(branch.branches) - len(kept), kept
        return insists

    prune(top)
    return top


class Offers:
    """What a character can buy."""

    def __init__(self, now: Evaluation) -> None:
        self._now = now

    @cached_property
    def every(self) -> Sequence[Offer]:
        """The next step of every trait."""
        return self._now.offers()

    def in_view(self, reach: Literal["held", "near", "all"], sought: str = "") -> list[Offer]:
        """The offers that a search fits; or else those for traits held, and then for new ones.

        A new trait is `near` if it can be bought, and stands next to what the character has.
        """
        if sought:
            return [offer for offer in self.every if search_score(sought, offer.name)]
        held = [offer for offer in self.every if offer.held]
        new = sorted((o for o in self.every if not o.held), key=lambda o: o.name.count("/"))
        if reach == "near":
            known = {offer.name for offer in held}
            new = [
                offer
                for offer in new
                if not offer.barred
                and (offer.name.count("/") < 2 or offer.name.rpartition("/")[0] in known)
            ]
        return held if reach == "held" else held + new

    def advice(self, offer: Offer) -> Advice | None:
        """The odds of an offer."""
        advancement = self._now.rules.game.advancement
        advise = advancement.advise if advancement else None
        return advise(self._now.draft, offer) if advise else None

    @staticmethod
    def common_bar(offers: Sequence[Offer]) -> str:
        """The reason that bars every one of several offers, and so is best said once."""
        reasons = {offer.barred for offer in offers}
        return reasons.pop() if len(reasons) == 1 and len(offers) > _FEW_OFFERS else ""
