"""Tells a player when the same bonuses can be had for fewer points."""

from functools import lru_cache
from typing import NamedTuple

from rollsheet.core.game import Rules
from rollsheet.core.questions import Advice, Values
from rollsheet.core.words import counted, listed
from rollsheet.games.exemplar.build import IN_ORDER, Build
from rollsheet.games.exemplar.demands import Demand
from rollsheet.games.exemplar.draft import Hero
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.solver import solve
from rollsheet.games.exemplar.traits import ATTRIBUTE, Trait

MOST_WEIGHED = 40
MOST_WEIGHED_IN_ALL = 1_000
"""Past these totals an attribute gets no advice, so that a click is always answered at once."""
FREE_LEVELS = "A skill's first subskill is free at +1, as is that subskill's first specialty."


class Saving(NamedTuple):
    """Points to be had back, and the changes that give them."""

    points: int
    changes: str


class Adviser:
    """Advice on each attribute's row, and on the ratings as a whole.

    No total falls, every tier held stays held, and Size stays as it is.
    """

    def __init__(self, hero: Hero) -> None:
        self._hero = hero
        self._advice: dict[str, Advice] | None = None

    def __call__(self, values: Values, row_id: str) -> Advice | None:
        if self._advice is None:
            self._advice = self._weigh(self._hero.rated(values)[0])
        return self._advice.get(row_id)

    def _weigh(self, build: Build) -> dict[str, Advice]:
        branches: dict[Trait, list[Trait]] = {}
        for trait in sorted(build.levels, key=IN_ORDER):
            if build.level(trait):
                branches.setdefault(trait.line[ATTRIBUTE], []).append(trait)
        savings = {}
        for attribute, traits in branches.items():
            if _can_be_weighed(build, traits):
                levels = tuple((trait.id, build.level(trait)) for trait in traits)
                tongues = tuple(each.id for each in build.tongues if each in traits)
                saving = _saving(self._hero.rules, levels, tongues, build.level(build.size))
                if saving.points > 0:
                    savings[attribute] = saving
        if not savings:
            return {"": Advice(FREE_LEVELS)}
        points = counted(sum(saving.points for saving in savings.values()), "point")
        changes = "; ".join(saving.changes for saving in savings.values())
        return {"": Advice(f"The same bonuses can be had for {points} less: {changes}.")} | {
            attribute.id: Advice(f"Save {counted(saving.points, 'point')}: {saving.changes}.")
            for attribute, saving in savings.items()
        }


def _can_be_weighed(build: Build, traits: list[Trait]) -> bool:
    legal = all(t.low <= build.level(t) <= t.high and not build.lacks(t) for t in traits)
    totals = [build.total(trait) - build.level(trait.line[ATTRIBUTE]) for trait in traits]
    return legal and max(totals) <= MOST_WEIGHED and sum(totals) <= MOST_WEIGHED_IN_ALL


@lru_cache(maxsize=1024)
def _saving(
    rules: Rules[ExemplarPack],
    levels: tuple[tuple[str, int], ...],
    tongues: tuple[str, ...],
    size: int,
) -> Saving:
    """The saving under one attribute. A click changes one, and the rest are remembered."""
    build = Build(rules)
    build.set(build.size, size)
    for tongue in tongues:
        build.speak(build.tree.at(tongue))
    ratings = {build.tree.at(path): level for path, level in levels}
    bare = build.copy()
    for trait, level in ratings.items():
        build.set(trait, level)
        bare.set(trait, level if trait.tier == ATTRIBUTE else min(level, bare.level(trait) or 1))
    demands = {trait: Demand(build.total(trait)) for trait in ratings}
    best = solve(bare, demands | {build.size: Demand(size, size)})
    changes = [
        f"{trait.name} to {best.level(trait):+}"
        for trait in sorted(best.levels, key=IN_ORDER)
        if best.level(trait) != build.level(trait)
    ]
    return Saving(build.spent() - best.spent(), listed(changes))
