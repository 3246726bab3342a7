"""What a game gives the forecast: its attacks and wounds as bare numbers, and its tactics.

The table uses the same `Strike` and `Body`, and adds the working and the words.
"""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, Protocol

from rollsheet.core.play import Throw
from rollsheet.core.state import Wounds

Blow = tuple[int, str]
"""The damage that got through, and the place that it landed on, in a game that has places."""


class Strike(Protocol):
    """One attack on one target, with all worked out that can be before the dice are thrown.

    It hangs on nothing of the target's that changes in a fight, apart from their defence.
    """

    def roll(self, number: int, defence: int, throw: Throw) -> Blow | None:
        """What the shot with this number does, if anything. It throws the same dice as the table.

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
        """The wounds when a round has ended; the very same object, if no round can change them."""

    def hindrance(self, wounds: Wounds) -> Hashable:
        """What the wounds do to the character in a fight.

        Wounds with the same hindrance must give the same rolls and initiative, and leave the
        character as much out of the fight, dying or dead.
        """


class Tactic(NamedTuple):
    """A way for one side to fight. `words` say so to the referee.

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
