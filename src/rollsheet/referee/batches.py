"""Many characters or crews from one seed, which can be rolled on several cores at once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from rollsheet.core.errors import Unmet
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.game import AnyRules
from rollsheet.core.pack import Crew
from rollsheet.core.to_order import Progress
from rollsheet.referee.cores import in_order
from rollsheet.referee.orders import Order, Seed, connected, crew_members

Kept = TypeVar("Kept")


@dataclass
class Batch(ABC):
    """So many `groups`, each of which is one character or one crew.

    `progress` shows the attempts at the first group. After that, the groups show how far it is.
    """

    seed: Seed
    groups: int
    progress: Progress = field(default=iter, kw_only=True)

    @property
    @abstractmethod
    def size(self) -> int:
        """How many characters there are in all."""

    @abstractmethod
    def group(self, number: int) -> Sequence[Evaluation]:
        """The characters of the group with this number, counting from 0."""

    def rolled(self, keep: Callable[[Evaluation], Kept]) -> Iterator[list[Kept]]:
        """What `keep` takes from each character, a group at a time and in order."""
        # An order gets more attempts once it has been met, and the first character may have an
        # order of its own. So the workers start only when both orders have been met.
        return in_order(partial(self._kept, keep), self.groups, alone=2)

    def _kept(self, keep: Callable[[Evaluation], Kept], number: int) -> list[Kept]:
        return [keep(made) for made in self.group(number)]


@dataclass
class Characters(Batch):
    """One character to the `first` order, and the `rest` to another."""

    first: Order
    rest: Order

    @property
    def size(self) -> int:
        return self.groups

    def group(self, number: int) -> Sequence[Evaluation]:
        if number == 0:
            return [self.first.character(self.seed, 0, self.progress)]
        try:
            return [self.rest.character(self.seed, number)]
        except Unmet as error:
            found = f"found {number:,} of {self.groups:,}"
            raise Unmet(f"{found}; for the next, {error.cause}") from None


@dataclass
class Crews(Batch):
    """Crews of one kind. A crew is whole or not at all: if a member cannot be found, none is."""

    rules: AnyRules
    crew: Crew
    settings: dict[str, object]
    require: tuple[str, ...]

    @property
    def size(self) -> int:
        return self.groups * sum(post.count for post in self.crew.roles)

    def group(self, number: int) -> Sequence[Evaluation]:
        its_seed = f"{self.seed}/{number}" if number else self.seed
        members = crew_members(self.rules, self.crew, its_seed, self.settings, self.require)
        progress = iter if number else self.progress
        rolled = [
            member.order.character(self.seed, number * len(members) + place, progress)
            for place, member in enumerate(members)
        ]
        return connected(rolled, its_seed)
