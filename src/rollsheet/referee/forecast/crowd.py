"""The copies of one foe, and the same fight with more or fewer of them."""

from dataclasses import replace
from typing import NamedTuple

from rollsheet.core.fight import Fight, Fighter

_LADDER = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 30, 40, 50)


class Crowd(NamedTuple):
    """`keys` are those of the copies. Any that are added are like the `newcomer`."""

    keys: frozenset[str]
    newcomer: Fighter

    @property
    def name(self) -> str:
        """That of the one whom they are copies of."""
        return self.newcomer.name

    @property
    def id(self) -> str:
        """What tells it from any other crowd in the fight, even one of its name."""
        return min(self.keys)

    def standing_in(self, fight: Fight) -> list[Fighter]:
        """The copies who can still fight."""
        return [each for each in fight.fighters if each.key in self.keys and not each.is_out]

    def numbers_to_try(self, fight: Fight, most_fighters: int) -> list[int]:
        """Some round numbers of them, and the number that there is, in rising order."""
        now = len(self.standing_in(fight))
        others = sum(each.key not in self.keys for each in fight.fighters)
        return sorted({now, *(each for each in _LADDER if others + each <= most_fighters)})

    def fight_with(self, fight: Fight, number: int) -> Fight:
        """The fight with so many of them standing."""
        standing = self.standing_in(fight)
        kept = {each.key for each in standing[:number]}
        fighters = [
            each for each in fight.fighters if each.key in kept or each.key not in self.keys
        ]
        for place in range(len(standing), number):
            fighters.append(replace(self.newcomer, key=f"newcomer {place}"))
        return replace(fight, fighters=tuple(fighters))
