"""The conformance suite's check of an attack's chances: every way that its dice can fall."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from rollsheet.core.attack import Resolved, resolve
from rollsheet.core.attack_rules import DEFENCE, HIT, Attack, AttackInputs, Exchange, Stage
from rollsheet.core.dice import Dice, Faces
from rollsheet.core.fight import Fight
from rollsheet.core.odds import totals

TO_HIT = (DEFENCE, HIT)
"""The kinds of stage that decide whether an attack hits."""


class Bounds(NamedTuple):
    """The least and most that a chance can be. They differ only where dice roll again and again."""

    least: Fraction
    most: Fraction

    def hold(self, chance: Fraction | None) -> bool:
        """Whether this chance is between them."""
        return chance is not None and self.least <= chance <= self.most


class _NeedsDice(Exception):
    """Raised when an attack asks for more dice than the script has."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice


class _ScriptedInputs(AttackInputs):
    """Gives the dice in a list to stages of some kinds. In other stages, every die shows 2."""

    def __init__(self, thrown: Sequence[Faces], defence: str, kinds: Collection[str]) -> None:
        super().__init__(lambda dice: (2,) * dice.number)
        self._left, self._defence, self._kinds = list(thrown), defence, kinds

    def fresh(self, stage: Stage, dice: Dice) -> Faces:
        if self._kinds and stage.kind not in self._kinds:
            return super().fresh(stage, dice)
        if not self._left:
            raise _NeedsDice(dice)
        return self._left.pop(0)

    def defence(self, exchange: Exchange[Any], options: Sequence[str]) -> str:
        return self._defence


def chances_by_brute_force(
    fight: Fight,
    attack: Attack,
    defence: str = "",
    kinds: Collection[str] = (),
    rarest: Fraction = Fraction(),
) -> tuple[Bounds, Bounds]:
    """The chances to hit and to drop an attack's first target, from making the attack every way.

    With `kinds`, only the dice of those stages are varied. A run of dice whose chance is under
    `rarest` is not followed, and widens the bounds.
    """
    hit = drop = unknown = Fraction()
    for chance, resolved in _every_way(fight, attack, defence, kinds, rarest):
        if resolved is None:
            unknown += chance
            continue
        if resolved.struck[0].is_hit:
            hit += chance
        if resolved.fight.fighter(attack.targets[0]).is_out:
            drop += chance
    return Bounds(hit, hit + unknown), Bounds(drop, drop + unknown)


def _every_way(
    fight: Fight, attack: Attack, defence: str, kinds: Collection[str], rarest: Fraction
) -> Iterator[tuple[Fraction, Resolved | None]]:
    play = fight.fighter(attack.attacker).play
    needs_faces = bool(play and play.armour_stops_dice)
    to_follow: list[tuple[tuple[Faces, ...], Fraction]] = [((), Fraction(1))]
    while to_follow:
        thrown, chance = to_follow.pop()
        try:
            yield chance, resolve(fight, attack, _ScriptedInputs(thrown, defence, kinds))
        except _NeedsDice as unthrown:
            if chance < rarest:
                yield chance, None
                continue
            for faces, share in _possible_throws(unthrown.dice, needs_faces):
                to_follow.append(((*thrown, faces), chance * share))


def _possible_throws(dice: Dice, needs_faces: bool) -> Iterator[tuple[Faces, Fraction]]:
    """Each way that the dice can fall, with its chance. Unless it `needs_faces`, only totals."""
    if needs_faces:
        for faces in product(range(1, dice.sides + 1), repeat=dice.number):
            yield faces, Fraction(1, dice.sides**dice.number)
    else:
        for total, share in totals(dice._replace(plus=0)).items():
            yield (total,), share
