"""How a fighter stands: what the rules need to know of them that lasts no longer than the fight."""

from typing import Literal, NamedTuple

from rollsheet.core.names import match

Cover = Literal["", "quarter", "half", "three-quarters"]
COVERS: dict[Cover, str] = {
    "": "No cover",
    "quarter": "A quarter cover",
    "half": "Half cover",
    "three-quarters": "Three quarters cover",
}


def cover_named(typed: str | None) -> Cover:
    """The cover that somebody has typed, or `BadInput`."""
    found = match(typed, filter(None, COVERS), "cover") if typed else ""
    return next(each for each in COVERS if each == found)


DODGE, FULL_DODGE, PARRY, BLOCK = "dodge", "full-dodge", "parry", "block"
"""The ways of meeting an attack. Each game has some of them."""


class Stance(NamedTuple):
    """`is_down` is the referee's word. From `attacks` on, the fields last for one round.

    `aim` counts the actions spent aiming, and `is_aiming` says that one was in this turn.
    `declared` is how many actions the fighter means to take. `dodge` and `parry` are totals, in a
    game where one roll stands for the round.
    """

    cover: Cover = ""
    is_down: bool = False
    aim: int = 0
    is_aiming: bool = False
    attacks: int = 0
    declared: int = 0
    defences: int = 0
    dodge: int | None = None
    parry: int | None = None
    is_full_dodge: bool = False

    def in_a_new_round(self) -> "Stance":
        """Without what lasts for one round."""
        return Stance(self.cover, self.is_down, self.aim, self.is_aiming)

    def after_attacking(self, actions: int = 1) -> "Stance":
        """An attack uses up any aim, and is one of so many `actions` that were declared."""
        declared = max(self.declared, actions)
        return self._replace(aim=0, is_aiming=False, attacks=self.attacks + 1, declared=declared)

    def after_its_turn(self) -> "Stance":
        """An aim is lost by a turn that is spent on something else."""
        return self._replace(aim=self.aim if self.is_aiming else 0, is_aiming=False)


AT_EASE = Stance()
