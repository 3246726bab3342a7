"""The copies of one foe, and the same fight with more or fewer of them."""

from dataclasses import replace
from typing import NamedTuple

from rollsheet.core.fight import Fight, Fighter

_CHART_NUMBERS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 30, 40, 50)


class CopyGroup(NamedTuple):
    """The combatants in a fight who are copies of one character, such as five guards.

    `keys` are their keys in the fight. Any further copies are made from the `template`.
    """

    keys: frozenset[str]
    template: Fighter

    @property
    def name(self) -> str:
        """The name of the character that they are copies of."""
        return self.template.name

    @property
    def id(self) -> str:
        """Tells this group from any other in the fight, even one with the same name."""
        return min(self.keys)

    def standing_in(self, fight: Fight) -> list[Fighter]:
        """The copies who can still fight."""
        return [each for each in fight.fighters if each.key in self.keys and not each.is_out]

    def numbers_to_try(self, fight: Fight, most_fighters: int) -> list[int]:
        """The group sizes for the chart, in rising order: round numbers, and the present size."""
        now = len(self.standing_in(fight))
        others = sum(each.key not in self.keys for each in fight.fighters)
        return sorted({now, *(each for each in _CHART_NUMBERS if others + each <= most_fighters)})

    def fight_with(self, fight: Fight, number: int) -> Fight:
        """The fight with copies added or removed, so that `number` of them are standing."""
        standing = self.standing_in(fight)
        kept = {each.key for each in standing[:number]}
        fighters = [
            each for each in fight.fighters if each.key in kept or each.key not in self.keys
        ]
        for place in range(len(standing), number):
            fighters.append(replace(self.template, key=f"added copy {place}"))
        return replace(fight, fighters=tuple(fighters))
