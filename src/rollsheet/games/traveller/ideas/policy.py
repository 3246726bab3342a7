"""Finish for me, for a traveller who starts from a card."""

from collections.abc import Collection, Sequence

from rollsheet.core.ask import Budgeting, Rows
from rollsheet.core.game import Brief
from rollsheet.core.ideas import starting_idea
from rollsheet.core.questions import Values
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.ideas import choices
from rollsheet.games.traveller.ideas.cards import plan_for
from rollsheet.games.traveller.model import OWN
from rollsheet.games.traveller.npc.orders import careers_open
from rollsheet.games.traveller.npc.policy import OrderedPolicy, TravellerPolicy


def policy(draft: Hero, brief: Brief) -> TravellerPolicy:
    """The policy for this order. An archetype that was set beats the idea."""
    if (brief.idea or brief.age) and "archetype" not in brief.settings:
        return IdeaPolicy(draft, brief)
    if brief.requirements or brief.wishes:
        return OrderedPolicy(draft, brief)
    return TravellerPolicy(draft, brief)


class IdeaPolicy(OrderedPolicy):
    """Makes the choices that the builder marks, wherever the referee's order leaves it free."""

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.plan = plan_for(draft.pack, brief.idea, starting_idea(brief.answers))

    def decide(self, key: str, options: Collection[str], barred: Collection[str]) -> str:
        if not self.brief.requirements:
            advised = choices.advised_choice(self.draft, self.plan, key.rpartition(".")[2])
            if advised in options and advised not in barred:
                return advised
        return super().decide(key, options, barred)

    def career(self) -> str:
        careers = [each for each in careers_open(self.brief) if each.id in self.plan.careers]
        if not careers or not any(self.terms):
            return super().career()
        return choices.best_career(self.draft, self.plan, careers).id

    def effect(self, kind: str) -> str:
        choice, events = super().effect(kind), self.draft.serving.events[kind]
        if events[choice].rule not in choices.HOLDS_BACK or self.too_low():
            return choice
        others = [k for k in self.effects_left(kind) if events[k].rule not in choices.HOLDS_BACK]
        return self.any_of([key for key in others if key != OWN] or [choice])

    def table(self, legal: Collection[str]) -> str:
        if self.too_low() or self.full():
            return super().table(legal)
        return choices.best_table(self.draft, self.plan, self.draft.serving, legal, now=True)

    def skill(self, legal: Collection[str]) -> str:
        if self.too_low() or self.full():
            return super().skill(legal)
        return choices.best_skill(self.draft, self.plan, legal, self.draft.skills)

    def speciality(self, legal: Sequence[str]) -> str:
        wanted = (*self.plan.skills, *self.draft.book.weapons)
        if self.too_low() or self.full() or set(legal).isdisjoint(wanted):
            return super().speciality(legal)
        return choices.best_skill(self.draft, self.plan, legal, self.draft.skills)

    def allocate(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        if key != "kit" or values or self.brief.sampled:
            return super().allocate(key, values, rows, budget)
        to_keep = max(self.brief.allowed("credits").low, 0)
        return choices.kit(self.draft, self.plan, self.draft.credits.value - to_keep)
