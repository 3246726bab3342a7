"""Finish for me, for a character who starts from a card."""

from collections.abc import Sequence
from functools import cached_property

from rollsheet.core.game import Brief
from rollsheet.core.ideas import starting_idea
from rollsheet.core.questions import Values
from rollsheet.games.dark_conspiracy import creation
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ideas import choices, road
from rollsheet.games.dark_conspiracy.ideas.cards import plan_for
from rollsheet.games.dark_conspiracy.ids import HIGHEST
from rollsheet.games.dark_conspiracy.model import Archetype
from rollsheet.games.dark_conspiracy.npc import kit
from rollsheet.games.dark_conspiracy.npc.attributes import AttributePlanner
from rollsheet.games.dark_conspiracy.npc.goals import UNWANTED, teaches
from rollsheet.games.dark_conspiracy.npc.policy import DarkPolicy

_KEENNESS = 6
"""A skill's weight is its worth to this power, so the best is nearly always taken."""


def policy(draft: Hero, brief: Brief) -> DarkPolicy:
    """The policy for this order. What a referee sets or requires beats the idea."""
    if not (brief.idea or brief.age) or "archetype" in brief.settings:
        return DarkPolicy(draft, brief)
    if brief.requirements:
        return OrderedIdeaPolicy(draft, brief)
    return IdeaPolicy(draft, brief)


class OrderedIdeaPolicy(DarkPolicy):
    """Meets the requirements as any generated character does, with the card for an archetype."""

    @cached_property
    def archetype(self) -> Archetype:
        plan = plan_for(self.pack, self.brief.idea, starting_idea(self.brief.answers))
        return Archetype.model_construct(
            name=self.brief.idea,
            careers={key: 1 if place else 100 for place, key in enumerate(plan.careers)},
            attributes=plan.attributes,
            skills=plan.skills,
        )


class IdeaPolicy(DarkPolicy):
    """Makes the choices that the builder marks, and leaves room for answers already given."""

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.plan = plan_for(draft.pack, brief.idea, starting_idea(brief.answers))

    def choose(self, key: str, legal: Sequence[str]) -> str:
        draft, plan, kind = self.draft, self.plan, choices.kind_of(key)
        if kind == "career":
            return road.next_career(
                draft, plan, self._careers_fitting_answers(legal) if self.answered_points else legal
            )
        if kind == "shadow":
            return self.any_of(choices.shadows(draft, plan, legal))
        if kind == "serve" and self._answers_need_another_term():
            return creation.SERVE
        if key.startswith("attributes.assign."):
            legal = self._unclaimed(legal)
        return choices.advised_choice(draft, plan, key, legal) or super().choose(key, legal)

    @property
    def _attribute_planner(self) -> AttributePlanner:
        needs = road.needs(self.draft, self.plan, self.plan.aim)
        return AttributePlanner(self, self.targets, needs, road.attribute_weights(self.plan))

    def _secondary_options(self, points: int) -> Sequence[str]:
        return self.pack.secondary_skills

    def _train(
        self,
        values: dict[str, int],
        left: int,
        skills: Sequence[str],
        kind: str,
        most: int = HIGHEST,
    ) -> Values:
        step = 1
        if kind == "background":
            step = most = creation.BACKGROUND_LEVEL
        for _ in range(left):
            with_room = [skill for skill in skills if values.get(skill, 0) < most]
            if not (weights := self._skill_weights(with_room, values, step)):
                break
            skill = self.weighted(weights)
            values[skill] = values.get(skill, 0) + step
        return values

    def _skill_weights(self, skills: Sequence[str], added: Values, step: int) -> dict[str, float]:
        draft, plan = self.draft, self.plan
        needs = road.needs_now(draft, plan)
        for career in self._chosen_careers:
            needs |= road.needs(draft, plan, career)
        weights = {}
        later = self._levels_answered_from(len(draft.terms))
        for career in dict.fromkeys(self._chosen_careers):
            if career not in draft.trained:
                later.update({k: n for k, n in teaches(self.pack, career).items() if later[k]})
        for skill, worth in choices.worths(draft, plan, skills, needs, added).items():
            # Answers that stand further on may have filled the skill already.
            full = draft.level(skill) + added.get(skill, 0) + step + later[skill] > HIGHEST
            weights[skill] = UNWANTED**2 if full else worth**_KEENNESS
        return weights

    def _shop(self, money: int) -> Values:
        return kit.essentials(self.draft, choices.wish_list(self.draft, self.plan), money)
