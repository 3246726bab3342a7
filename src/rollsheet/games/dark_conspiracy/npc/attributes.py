"""Where a generated character puts its attribute rolls and points."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rollsheet.core.game import Policy
from rollsheet.core.questions import Values
from rollsheet.games.dark_conspiracy import creation
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import ATTRIBUTES, EMPATHY, HIGHEST, PRIMARY
from rollsheet.games.dark_conspiracy.npc.goals import Targets

_BASE_WEIGHT, _LEAST_WEIGHT = 0.5, 0.02
"""An attribute's weight for the next point is the base plus its favour, and at least the least."""
_EMPATHY_FACTOR = 0.4
_LEVEL_WITH_NO_WEIGHT = 12
"""The weight shrinks as an attribute nears this level, which spreads the points out."""


class AttributePlanner(NamedTuple):
    """Decides a character's attributes.

    `needs` has the lowest level that each trait should reach, and `favour` says how much each
    attribute matters to this character.
    """

    policy: Policy[Hero]
    targets: Targets
    needs: Mapping[str, int]
    favour: Mapping[str, float]

    def assignment(self) -> dict[str, int]:
        """The rolled score for each attribute. Those with a requirement get the first pick."""
        draft, allows = self.policy.draft, self.policy.brief.allows
        scores = sorted(draft.unassigned.values(), reverse=True)
        waiting = [key for key in PRIMARY if key not in draft.traits]
        least, most, plan = self.targets.least, self.targets.most, {}
        required = [key for key in waiting if key in most]
        for key in sorted(required, key=lambda key: -least.get(key, 0)):
            allowed = [score for score in scores if allows(draft.pack.paths[key], score)]
            usable = allowed or [score for score in scores if score <= most[key]]
            plan[key] = usable[0] if usable else scores[-1]
            scores.remove(plan[key])
        waiting = [key for key in waiting if key not in plan]
        return plan | assign_scores(scores, waiting, self.needs, self.favour)

    def raised(self, values: dict[str, int], left: int, *, rolled: bool) -> Values:
        """`values` with `left` points spent: to top up `rolled` scores, or else to buy them all.

        Points go first to what is required, then to what a career needs, then by favour.
        """
        draft = self.policy.draft
        levels = {
            key: draft.level(key) + values.get(key, 0 if rolled else creation.LEAST[key])
            for key in draft.pack.attribute_ids
        }
        prices = dict.fromkeys(ATTRIBUTES, 1) if rolled else creation.PRICE
        highest = creation.HIGHEST_ROLLED if rolled else dict.fromkeys(ATTRIBUTES, HIGHEST)
        weights = {key: max(_BASE_WEIGHT + n, _LEAST_WEIGHT) for key, n in self.favour.items()}
        weights[EMPATHY] *= _EMPATHY_FACTOR
        needs, least, most = self.needs, self.targets.least, self.targets.most
        while affordable := [k for k in levels if prices[k] <= left and levels[k] < highest[k]]:
            with_room = [key for key in affordable if levels[key] < most.get(key, HIGHEST)]
            if rolled and not with_room:
                break
            candidates = (
                [key for key in with_room if levels[key] < least.get(key, 0)]
                or [key for key in with_room if levels[key] < needs.get(key, 0)]
                or with_room
                or affordable
            )
            key = self.policy.weighted(
                {key: weights[key] * (_LEVEL_WITH_NO_WEIGHT - levels[key]) for key in candidates}
            )
            levels[key] += 1
            left -= prices[key]
            values[key] = levels[key] - draft.level(key)
        return values


def assign_scores(
    scores: Sequence[int],
    attributes: Sequence[str],
    needs: Mapping[str, int],
    favour: Mapping[str, float],
) -> dict[str, int]:
    """Gives each attribute one of the scores, which must come best first.

    The best score left goes to the most favoured attribute, unless the scores after it are too low
    to meet the needs. Then it goes to the attribute with the highest need.
    """
    favourites = sorted(attributes, key=favour.__getitem__, reverse=True)
    needy = sorted(filter(needs.get, attributes), key=needs.__getitem__, reverse=True)
    plan = {}
    for place, score in enumerate(scores):
        key = favourites[0]
        if needy:
            for attribute, later_score in zip(needy, [*scores[place + 1 :], 0], strict=False):
                if needs[attribute] > later_score:
                    key = needy[0]
                    break
        plan[key] = score
        favourites.remove(key)
        if key in needy:
            needy.remove(key)
    return plan
