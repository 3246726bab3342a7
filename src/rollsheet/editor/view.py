"""Which rows of an allocation, and which offers, every front end lists."""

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
"""The id of the root of the tree, whose children are the top-level rows."""

_MOST_FOUND = 80
_FEW_OFFERS = 3


def search_score(typed: str, label: str, context: str = "") -> int:
    """How well a search fits a label, from 0 for not at all to 4 for exactly.

    It is 3 if the label starts with the text, 2 if it contains it, and 1 if each word is somewhere
    in the label or its `context`.
    """
    wanted, name = searchable(typed), searchable(label)
    if wanted in (name, name.rpartition("/")[2]):
        return 4
    if name.startswith(wanted):
        return 3
    if wanted in name:
        return 2
    everything = searchable(f"{context} {label}")
    return 1 if all(searchable(word) in everything for word in typed.split()) else 0


def shown_price(row: Row, unit: str) -> str:
    """What a row's next step costs or gives, with no sign. Less than a die is `2 pips` or so."""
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
    """A row in the tree of an allocation, with the children that are shown.

    `spare` counts the children that are hidden. `waiting` says that a step up would try to take the
    row above too. `score` is the row's `search_score`.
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
        """The deepest taken row on the path down from this one that has the most points in it."""
        path = self._path_with_most_points()
        return path[-1] if path else None

    def _path_with_most_points(self) -> list[Row]:
        paths = (branch._path_with_most_points() for branch in self.branches)
        below = max(paths, key=lambda path: sum(row.value for row in path), default=[])
        return [self.row, *below] if below or self.row.value else []

    def walk(self) -> Iterator["Branch"]:
        """Every branch beneath this one, in reading order."""
        for branch in self.branches:
            yield branch
            yield from branch.walk()


def all_rows(question: Question) -> Branch:
    """An allocation's rows as a tree, worked out from their depths."""
    ancestors = [Branch(Row(TOP, "", depth=-1, add=question.add, heading=True))]
    for row in question.rows:
        while ancestors[-1].row.depth >= row.depth:
            ancestors.pop()
        parent = ancestors[-1]
        branch = Branch(row, f"{parent.path} / {row.label}" if parent.path else row.label)
        branch.waiting = not row.value and waits_for(row, parent.row)
        parent.branches.append(branch)
        ancestors.append(branch)
    return ancestors[0]


def rows_in_view(
    question: Question, opened: Collection[str] = (), sought: str = "", pinned: Collection[str] = ()
) -> Branch:
    """The tree of rows to show.

    A row that the game marks as spare is hidden, unless it is taken, free, `pinned` or under an
    `opened` row. With `sought`, only the rows that the search fits and the pinned ones are shown,
    under their parents.
    """
    top = all_rows(question)
    if sought:
        rows = list(top.walk())
        for branch in rows:
            branch.score = search_score(sought, branch.row.label, branch.path)
        for branch in sorted(rows, key=lambda each: -each.score)[_MOST_FOUND:]:
            branch.score = 0

    def prune(branch: Branch) -> bool:
        """Drops the hidden children. Returns whether any child needs this branch to be shown."""
        branch.open = branch.row.id in opened
        kept, has_needed_child = [], False
        for child in branch.branches:
            row = child.row
            needed = prune(child) or child.open or row.id in pinned
            needed = needed or bool(child.score if sought else row.value)
            free = branch.row.value > 0 and row.price == 0 and row.can_rise
            if needed or branch.open or (not sought and (free or not row.spare)):
                kept.append(child)
            has_needed_child = has_needed_child or needed
        branch.spare = len(branch.branches) - len(kept)
        branch.branches = kept
        return has_needed_child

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
        """The offers that a search fits; or with no search, those within `reach`.

        `held` gives the traits that the character has, and `all` adds every new one. `near` adds
        only the new ones that can be bought, and are near the top of the list or beneath a held
        trait.
        """
        if sought:
            return [offer for offer in self.every if search_score(sought, offer.name)]
        held = [offer for offer in self.every if offer.held]
        if reach == "held":
            return held
        new = [offer for offer in self.every if not offer.held]
        new.sort(key=lambda offer: offer.name.count("/"))
        if reach == "near":
            known = {offer.name for offer in held}
            new = [
                offer
                for offer in new
                if not offer.barred
                and (offer.name.count("/") < 2 or offer.name.rpartition("/")[0] in known)
            ]
        return held + new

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
