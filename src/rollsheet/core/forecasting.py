"""What a game gives the forecast: its attacks and wounds as bare numbers, and its tactics.

Attacks in real play use the same `Strike` and `Body`, and add the working and the words.
"""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, Protocol

from rollsheet.core.state import Wounds
from rollsheet.core.throws import Throw

Blow = tuple[int, str]
"""The damage that got through, and the place that it landed on, in a game that has places."""


class Strike(Protocol):
    """One attack on one target, with everything worked out that does not need the dice.

    The forecast reuses it all through a fight, so it must not depend on the target's wounds or
    stance.
    """

    def roll(self, number: int, defence: int, throw: Throw) -> Blow | None:
        """What the shot with this number does, if anything. It throws the same dice as in play.

        `defence` is the total of the target's dodge or parry, where one stands for the round.
        """


class Body(Protocol):
    """One character's rules for wounds, as functions of the wounds."""

    def after(
        self, wounds: Wounds, blow: Blow, stuns: bool, throw: Throw, earlier: int = 0
    ) -> Wounds:
        """The wounds after a blow. `stuns` says that it is from a weapon that knocks out.

        `earlier` is the damage that the same attack's other shots have done.
        """

    def after_a_round(self, wounds: Wounds, throw: Throw) -> Wounds:
        """The wounds at the end of a round. If no round can change them, it is the same object."""

    def hindrance(self, wounds: Wounds) -> Hashable:
        """A summary of what the wounds do in a fight, which the forecast uses as a cache key.

        Wounds with the same hindrance must give the same rolls and initiative, and must agree on
        whether the character is out, dying or dead.
        """


class Tactic(NamedTuple):
    """A way for one side to fight. `words` describe it to the referee.

    Those who `gang_up` all attack one enemy until that one drops. Others pick a target at random
    for each attack. Those who `defend` do so whenever the game's NPCs would.
    """

    name: str
    words: str
    gang_up: bool = False
    bursts: bool = False
    aim: bool = False
    defend: bool = True


class Tactics(NamedTuple):
    """A game's tactics by id, of which the first is the usual one.

    `pace` is the metres covered in a turn by one who has no weapon that reaches.
    """

    offered: Mapping[str, Tactic]
    pace: int
