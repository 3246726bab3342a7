"""Rolling a die code: its dice, the wild die, and the dice that character points buy."""

from dataclasses import dataclass
from typing import NamedTuple

from rollsheet.core.attack_rules import COMPLICATION, DROP, RULINGS
from rollsheet.core.character import Entry
from rollsheet.core.dice import D6, Dice, Faces, die_code
from rollsheet.core.die_code_odds import chance_at_least
from rollsheet.core.odds import percent
from rollsheet.core.play import Check, Hit, Outcome, Sequel
from rollsheet.core.sheet import Part, total
from rollsheet.core.throws import Throw
from rollsheet.games.stargate.advancement import SPEND
from rollsheet.games.stargate.draft import DIE


class Pool(NamedTuple):
    """A roll before it is made. `points` is how many character points can go on it."""

    title: str
    pips: int
    wild: bool
    modifier: int = 0
    difficulty: int | None = None
    points: int = 0
    referee: str = ""
    is_damage: bool = False

    def check(self, reasons: list[str]) -> Check:
        """The roll with its chance, which counts a wild 1 as usual and spends no points."""
        needs, chance = die_code(self.pips), None
        if self.modifier:
            needs += f" {'-' if self.modifier < 0 else '+'} {abs(self.modifier)}"
        if self.difficulty is not None:
            needs += f", for {self.difficulty} or more"
            chance = chance_at_least(self.pips, self.difficulty - self.modifier, self.wild)
        if self.has_wild_die:
            reasons = [*reasons, "The last die is wild: a 6 adds and rolls again"]
        sums, brief = not self.has_wild_die, die_code(self.pips)
        return Check(self.title, needs, reasons, chance, self.roll, sums, brief)

    @property
    def has_wild_die(self) -> bool:
        """Whether one of its dice is thrown apart from the others."""
        return self.wild and self.pips >= DIE

    def roll(self, throw: Throw) -> Outcome:
        """Makes the roll."""
        return self.thrown(throw).outcome()

    def thrown(self, throw: Throw) -> "Thrown":
        """Throws the plain dice, and then any wild die."""
        plain = self.bare_dice.plain
        faces = throw(plain) if plain else ()
        return Thrown(self, faces, open_ended(throw) if self.has_wild_die else ())

    @property
    def bare_dice(self) -> "BareDice":
        """The dice to throw, and the number to add."""
        dice, pips = divmod(self.pips, DIE)
        plain = dice - 1 if self.has_wild_die else dice
        return BareDice(Dice(plain) if plain else None, self.has_wild_die, pips + self.modifier)


@dataclass(frozen=True, slots=True)
class BareDice:
    """A pool as numbers only, which is all that the forecast needs."""

    plain: Dice | None
    has_wild_die: bool
    plus: int

    def total(self, throw: Throw) -> int:
        """What a roll comes to with no ruling and no points."""
        rolled = sum(throw(self.plain)) if self.plain else 0
        if self.has_wild_die:
            rolled += sum(open_ended(throw))
        return rolled + self.plus


def open_ended(throw: Throw) -> Faces:
    """One die, which adds and rolls again on each 6."""
    faces = throw(D6)
    while faces[-1] == D6.sides:
        faces += throw(D6)
    return faces


class Thrown(NamedTuple):
    """A pool's dice after they are thrown. `ruling` is the referee's on a wild 1, if
    there is one."""

    pool: Pool
    plain: Faces
    wild: Faces
    bought: tuple[Faces, ...] = ()
    ruling: str = ""

    @property
    def faces(self) -> Faces:
        """Every die, in the order thrown."""
        faces = self.plain + self.wild
        for bought in self.bought:
            faces += bought
        return faces

    def outcome(self) -> Outcome:
        """What they come to, and what can still be done about it."""
        pool, working = self.pool, self.working()
        faces = self.faces
        margin = None if pool.difficulty is None else total(working) - pool.difficulty
        words = [] if margin is None else [_margin_in_words(margin)]
        sequels: dict[str, Sequel] = {}
        if self.ruling == COMPLICATION:
            words.append("There is a complication.")
        elif self.wild == (1,) and not self.ruling:
            words.append(
                f"The wild die shows 1: it adds, unless the {pool.referee} says otherwise."
            )
            sequels = {key: self._ruling_sequel(key, label) for key, label in RULINGS.items()}
        if len(self.bought) < pool.points:
            sequels["point"] = self._point_sequel(margin)
        hit = Hit(total(working), dice=faces) if pool.is_damage else None
        success = None if margin is None else margin >= 0
        return Outcome(pool.title, faces, working, success, " ".join(words), hit, sequels)

    def working(self) -> list[Part]:
        """The parts of their total."""
        dice, pips = divmod(self.pool.pips, DIE)
        plain_dice = dice - 1 if self.wild else dice
        working = [(f"{plain_dice}D", sum(self.plain)), ("wild die", sum(self.wild))]
        if self.ruling == DROP:
            working += [("wild die dropped", -1), ("highest dropped", -max(self.plain, default=0))]
        working += [("pips", pips), ("modifier", self.pool.modifier)]
        working += [("character point", sum(faces)) for faces in self.bought]
        return [part for part in working if part[1]] or [("no dice", 0)]

    def _ruling_sequel(self, ruling: str, label: str) -> Sequel:
        return Sequel(label, lambda _: self._replace(ruling=ruling).outcome(), is_a_ruling=True)

    def _point_sequel(self, margin: int | None) -> Sequel:
        def roll(throw: Throw) -> Outcome:
            return self._replace(bought=(*self.bought, open_ended(throw))).outcome()

        label = "Spend a character point for 1D more"
        if margin is not None and margin < 0:
            chance = chance_at_least(DIE, -margin, wild=True)
            label += f" ({percent(chance)} to succeed)"
        return Sequel(label, roll, Entry(SPEND, amount=1))


def _margin_in_words(margin: int) -> str:
    return f"{abs(margin)} {'over' if margin > 0 else 'short'}." if margin else "Just enough."
