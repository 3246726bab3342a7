"""A combatant's situation in a fight: cover, aim, and what they have done this round."""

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
"""The defences against an attack. Each game has some of them."""


class Stance(NamedTuple):
    """What the rules need to know of a combatant that lasts no longer than the fight."""

    cover: Cover = ""
    is_down: bool = False
    """Whether the referee has put them out of the fight, whatever their wounds."""
    aim: int = 0
    """The actions spent aiming."""
    is_aiming: bool = False
    """Whether one of those was in this turn."""

    # The rest last for one round.
    attacks: int = 0
    declared: int = 0
    """How many actions they mean to take."""
    defences: int = 0
    dodge: int | None = None
    """The total rolled, in a game where one roll stands for the round. So is `parry`."""
    parry: int | None = None
    is_full_dodge: bool = False

    def in_a_new_round(self) -> "Stance":
        """This stance without what lasts for one round."""
        return Stance(self.cover, self.is_down, self.aim, self.is_aiming)

    def after_attacking(self, actions: int = 1) -> "Stance":
        """An attack uses up any aim. `actions` is how many were declared with it."""
        declared = max(self.declared, actions)
        return self._replace(aim=0, is_aiming=False, attacks=self.attacks + 1, declared=declared)

    def after_its_turn(self) -> "Stance":
        """A turn that is spent on something other than aiming loses the aim."""
        return self._replace(aim=self.aim if self.is_aiming else 0, is_aiming=False)


DEFAULT_STANCE = Stance()
