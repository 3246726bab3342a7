"""Advantages and disadvantages in play, where each goes by a path: `Advantages/Ally`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.errors import Refusal
from rollsheet.core.names import find, fold, is_name, names_of, tidy
from rollsheet.core.pack import Described
from rollsheet.games.exemplar.draft import (
    ADVANTAGES_TITLE,
    DISADVANTAGES_TITLE,
    Hero,
    Pick,
    on_offer,
)
from rollsheet.games.exemplar.options import MOST_POINTS
from rollsheet.games.exemplar.traits import HUMAN_LIMIT


class Fortune(NamedTuple):
    """One advantage or disadvantage, held or not. `taken` is the character's list of its kind."""

    title: str
    taken: dict[str, Pick]
    key: str
    pick: Pick

    @property
    def id(self) -> str:
        """What the ledger calls it."""
        return f"{self.title.lower()}/{self.key}"

    @property
    def path(self) -> str:
        """What a player calls it."""
        return f"{self.title}/{self.pick.name}"

    @property
    def is_advantage(self) -> bool:
        """Whether points can be put into it."""
        return self.title == ADVANTAGES_TITLE

    def change(self, amount: int, source: str) -> str:
        """Changes its points or seriousness, and says so; or raises `Refusal`."""
        now, most = self.pick.value, MOST_POINTS if self.is_advantage else HUMAN_LIMIT
        if not 0 <= now + amount <= most:
            raise Refusal(f"{self.pick.name} is at {now:,}, and runs from 0 to {most:,}")
        gains = dict(self.pick.gains)
        gains[source] = gains.get(source, 0) + amount
        self.taken[self.key] = self.pick._replace(value=now + amount, gains=tuple(gains.items()))
        return f"{self.path} {now:,} to {now + amount:,}"


def fortunes(hero: Hero) -> Iterator[Fortune]:
    """Every one that the pack or the character has."""
    for title, listed, taken in _lists(hero):
        yield from (Fortune(title, taken, *each) for each in on_offer(listed, taken).items())


def fortune_at(hero: Hero, typed: str) -> Fortune | None:
    """The one with this id or path, which may be new. Any other path gives None."""
    heading, _, name = typed.partition("/")
    for title, listed, taken in _lists(hero):
        if fold(heading) == fold(title):
            if not is_name(name := tidy(name)):
                limit = f"1 to {limits.NAME_LENGTH} characters"
                raise Refusal(f"expected a name of {limit}, as in {title}/Old Friend")
            known = on_offer(listed, taken)
            key = find(name, names_of(known)) or name
            return Fortune(title, taken, key, known.get(key, Pick(name, "", 0, False)))
    return None


def _lists(hero: Hero) -> Iterator[tuple[str, Mapping[str, Described], dict[str, Pick]]]:
    yield ADVANTAGES_TITLE, hero.rules.pack.advantages, hero.advantages
    yield DISADVANTAGES_TITLE, hero.rules.pack.disadvantages, hero.disadvantages
