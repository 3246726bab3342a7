"""Which rows of an allocation are in sight."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rollsheet.cli.builder.menu import closeness
from rollsheet.core.questions import Question, Row

TOP = ""
"""The id that stands for the parent of the topmost rows."""


class Twig(NamedTuple):
    """A line of the tree. Its kind is `row`, or one of the actions: `add` beneath the row `id`,
    see `more`, add the search as one's `own`, or be `done`."""

    kind: str
    id: str
    row: Row | None = None
    depth: int = 0
    score: int = 0


class Tree:
    """An allocation's rows, with the parent of each worked out from their depths."""

    def __init__(self, question: Question) -> None:
        self.rows, self._add = question.rows, question.add
        self._above: list[list[int]] = []
        trail: list[int] = []
        for place, row in enumerate(self.rows):
            trail = [each for each in trail if self.rows[each].depth < row.depth]
            self._above.append(trail)
            trail = [*trail, place]
        self._places = {row.id: place for place, row in enumerate(self.rows)}
        self.spares = Counter(
            self.parent(row.id) for row in self.rows if row.spare and not row.value
        )

    def parent(self, row_id: str) -> str:
        """The id of the row above."""
        above = self._above[self._places[row_id]]
        return self.rows[above[-1]].id if above else TOP

    def path(self, row_id: str) -> str:
        """`Agility / Melee Attack / Sword`."""
        place = self._places[row_id]
        return " / ".join(self.rows[each].label for each in (*self._above[place], place))

    def opens(self, row: Row) -> bool:
        """Whether opening this row shows anything."""
        return bool(row.add or self.spares[row.id])

    def homes(self) -> list[tuple[str, str, str]]:
        """Where a row of the player's own can go: the parent's id, its path, and the row's noun."""
        top = [(TOP, "At the top", self._add)] if self._add else []
        return top + [(row.id, self.path(row.id), row.add) for row in self.rows if row.add]

    def browsed(self, opened: Collection[str], pinned: Collection[str]) -> list[Twig]:
        """Every row but the spare ones that are empty, unopened, not free and not `pinned`."""
        seen: set[int] = set()
        for place, row in enumerate(self.rows):
            above = self._above[place]
            parent = self.rows[above[-1]] if above else None
            free = parent is not None and parent.value > 0 and row.price == 0 and row.can_rise
            offered = not row.spare or free or (parent.id if parent else TOP) in opened
            if row.value or row.id in pinned or (offered and seen.issuperset(above)):
                seen.update(above, [place])
        twigs = list(self._with_adders([self.rows[place] for place in sorted(seen)], opened))
        if self.spares[TOP] and TOP not in opened:
            twigs.append(Twig("more", TOP))
        return [*twigs, *[Twig("add", TOP)] * bool(self._add), Twig("done", TOP)]

    def found(self, typed: str) -> list[Twig]:
        """The rows that a search fits, beneath their parents."""
        scores = [closeness(typed, row.label, self.path(row.id)) for row in self.rows]
        seen = {each for n, score in enumerate(scores) if score for each in (*self._above[n], n)}
        twigs = [_twig(self.rows[place])._replace(score=scores[place]) for place in sorted(seen)]
        return [*twigs, Twig("own", TOP)] if self.homes() else twigs

    def _with_adders(self, rows: Sequence[Row], opened: Collection[str]) -> Iterator[Twig]:
        waiting: list[Twig] = []
        for row in rows:
            while waiting and waiting[-1].depth > row.depth:
                yield waiting.pop()
            yield _twig(row)
            if row.add and row.id in opened:
                waiting.append(Twig("add", row.id, row, row.depth + 1))
        yield from reversed(waiting)


def _twig(row: Row) -> Twig:
    return Twig("row", row.id, row, row.depth)
