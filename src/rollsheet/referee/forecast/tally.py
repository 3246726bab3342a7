"""The results of the fights played so far."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rollsheet.core.fight import FOES, PARTY, Fighter
from rollsheet.referee.forecast.simulator import Ending, Outcome
from rollsheet.referee.sampling import wilson_interval


@dataclass
class Fate:
    """In how many fights a fighter ended `down`, and in how many of those `dead`."""

    fighter: Fighter
    down: int = 0
    dead: int = 0


class Tally:
    """Counts how fights ended. Its shares can be read once it has at least one fight."""

    def __init__(self, fighters: Sequence[Fighter]) -> None:
        self.fights = 0
        self.fates = [Fate(each) for each in fighters]
        self._endings = Counter[Ending]()
        self._with_a_death = self._with_one_dying = 0

    def add(self, outcome: Outcome) -> None:
        """Counts one fight."""
        self.fights += 1
        self._endings[outcome.ending] += 1
        has_death = has_one_dying = False
        for place, is_dead, is_dying in outcome.fallen:
            fate = self.fates[place]
            fate.down += 1
            if is_dead:
                fate.dead += 1
            if fate.fighter.side == PARTY:
                has_death |= is_dead
                has_one_dying |= is_dying
        if has_death:
            self._with_a_death += 1
        if has_one_dying:
            self._with_one_dying += 1

    @property
    def win(self) -> float:
        """The share of fights that the party won."""
        return self._won_by(PARTY) / self.fights

    @property
    def loss(self) -> float:
        """The share that the foes won."""
        return self._won_by(FOES) / self.fights

    @property
    def draw(self) -> float:
        """The share that were not decided."""
        return self._won_by("") / self.fights

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the chance of a win."""
        return wilson_interval(self._won_by(PARTY), self.fights)

    @property
    def anyone_dies(self) -> float:
        """The share in which somebody on the party's side died."""
        return self._with_a_death / self.fights

    @property
    def anyone_left_dying(self) -> float:
        """The share that ended with somebody on the party's side who will die without help."""
        return self._with_one_dying / self.fights

    @property
    def mean_rounds(self) -> float:
        """How long a fight lasted on average."""
        return sum(ending.rounds * times for ending, times in self._endings.items()) / self.fights

    @property
    def usual_rounds(self) -> tuple[int, int]:
        """The fewest and most rounds, leaving out the shortest and longest tenth of the fights."""
        lengths = sorted(ending.rounds for ending in self._endings.elements())
        rare = self.fights // 10
        return lengths[rare], lengths[-1 - rare]

    def _won_by(self, side: str) -> int:
        return sum(times for ending, times in self._endings.items() if ending.winner == side)
