"""Where a generated character puts its attribute rolls and points."""

from collections.abc import Mapping, Sequence
from operator import gt
from typing import NamedTuple

from rollsheet.core.game import Policy
from rollsheet.core.questions import Values
from rollsheet.games.dark_conspiracy import creation
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import ATTRIBUTES, EMPATHY, HIGHEST, PRIMARY
from rollsheet.games.dark_conspiracy.npc.goals import Targets


class Aims(NamedTuple):
    """`needs` has the least level that each trait should reach, and `favour` how much it counts."""

    policy: Policy[Hero]
    targets: Targets
    needs: Mapping[str, int]
    favour: Mapping[str, float]

    def assignment(self) -> dict[str, int]:
        """The score meant for each attribute: needs are met first, and favourites get the best."""
        draft, allows = self.policy.draft, self.policy.brief.allows
        scores = sorted(draft.unassigned.values(), reverse=True)
        waiting = [key for key in PRIMARY if key not in draft.traits]
        least, most, plan = self.targets.least, self.targets.most, {}
        for key in sorted(waiting, key=lambda key: -least.get(key, 0)):
            if key in most:
                fitting = [n for n in scores if allows(draft.pack.paths[key], n)]
                plan[key] = (fitting or [n for n in scores if n <= most[key]] or scores[-1:])[0]
                scores.remove(plan[key])
        waiting = [key for key in waiting if key not in plan]
        return plan | placed(scores, waiting, self.needs, self.favour)

    def raised(self, values: dict[str, int], left: int, *, rolled: bool) -> Values:
        """`values` with the points left spent: on a top-up if `rolled`, or else from nothing."""
        draft = self.policy.draft
        levels = {
            key: draft.level(key) + values.get(key, 0 if rolled else creation.LEAST[key])
            for key in draft.pack.attribute_ids
        }
        prices = dict.fromkeys(ATTRIBUTES, 1) if rolled else creation.PRICE
        highest = creation.HIGHEST_ROLLED if rolled else dict.fromkeys(ATTRIBUTES, HIGHEST)
        keen = {key: max(0.5 + favour, 0.02) for key, favour in self.favour.items()}
        keen[EMPATHY] *= 0.4
        needs, least, most = self.needs, self.targets.least, self.targets.most
        while affordable := [k for k in levels if prices[k] <= left and levels[k] < highest[k]]:
            free = [key for key in affordable if levels[key] < most.get(key, HIGHEST)]
            if rolled and not free:
                break
            urgent = [key for key in free if levels[key] < least.get(key, 0)] or [
                key for key in free if levels[key] < needs.get(key, 0)
            ]
            key = self.policy.weighted(
                {key: keen[key] * (12 - levels[key]) for key in urgent or free or affordable}
            )
            levels[key] += 1
            left -= prices[key]
            values[key] = levels[key] - draft.level(key)
        return values


def placed(
    scores: Sequence[int],
    attributes: Sequence[str],
    needs: Mapping[str, int],
    favour: Mapping[str, float],
) -> dict[str, int]:
    """One of the scores, which come best first, for each attribute."""
    favourites = sorted(attributes, key=favour.__getitem__, reverse=True)
    needy = sorted(filter(needs.get, attributes), key=needs.__getitem__, reverse=True)
    plan = {}
    for place, score in enumerate(scores):
        # The best roll left goes to a favourite, unless a prerequisite cannot do without it.
        rest = [*scores[place + 1 :], 0]
        pressed = needy and any(map(gt, map(needs.__getitem__, needy), rest))
        plan[key := needy[0] if pressed else favourites[0]] = score
        favourites.remove(key)
        if key in needy:
            needy.remove(key)
    return plan
