"""Requirements on a sheet, restated as bounds on the totals of traits."""

from collections.abc import Iterable
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.errors import Unmet
from rollsheet.core.order import Requirement
from rollsheet.games.exemplar.scale import END, FIGURES, figure
from rollsheet.games.exemplar.traits import Trait, Tree


class Demand(NamedTuple):
    """The totals that will do for one trait."""

    low: int = -limits.NUMBER
    high: int = limits.NUMBER
    barred: frozenset[int] = frozenset()

    def allows(self, total: int) -> bool:
        """Whether this total will do."""
        return self.low <= total <= self.high and total not in self.barred


ANY = Demand()
Demands = dict[Trait, Demand]


def is_on_a_trait(requirement: Requirement) -> bool:
    """Whether levels alone decide it."""
    return requirement.measure.kind != "fact" or requirement.measure.key in FIGURES


def demands_of(tree: Tree, requirements: Iterable[Requirement]) -> Demands:
    """What the requirements ask of each trait. A weight or pace asks it of its attribute."""
    demands: Demands = {}
    for requirement in filter(is_on_a_trait, requirements):
        measure = requirement.measure
        if measure.kind == "fact":
            trait, more = tree.at(FIGURES[measure.key].attribute), _scaled(requirement)
        else:
            trait, more = tree.at(measure.key), _plain(requirement)
        low, high, barred = demands.get(trait, ANY)
        demands[trait] = Demand(max(low, more.low), min(high, more.high), barred | more.barred)
    return demands


def _plain(requirement: Requirement) -> Demand:
    value, comparison = int(requirement.value), requirement.comparison
    if comparison == "!=":
        return Demand(barred=frozenset([value]))
    return Demand(
        ANY.low if comparison == "<=" else value, ANY.high if comparison == ">=" else value
    )


def _scaled(requirement: Requirement) -> Demand:
    key = requirement.measure.key
    fit = [level for level in range(-END, END) if requirement.allows(figure(key, level).value)]
    if not fit:
        raise Unmet(f"no level of {FIGURES[key].attribute.title()} gives {requirement}")
    return Demand(fit[0], fit[-1], frozenset(range(fit[0], fit[-1])).difference(fit))
