"""What the Advance tab lists."""

from collections.abc import Mapping

from rollsheet.core.evaluate import Evaluation
from rollsheet.core.ledger import Grant, Offer
from rollsheet.editor.advancing import find_offer
from rollsheet.editor.view import Offers
from rollsheet.web.visit import Visit

MOST_OFFERS = 120


class OfferList(Offers):
    """Offers for traits held, or all, or those that a search finds."""

    def __init__(self, visit: Visit, now: Evaluation) -> None:
        super().__init__(now)
        self.advancement, self.traits = now.rules.game.advancement, now.traits()
        self.takes_new = now.rules.game.adjust is not None
        sought = visit.text("find")
        wanted = self.in_view("all" if visit.text("all") else "held", sought)
        self.shown = wanted[:MOST_OFFERS] if sought or visit.text("all") else wanted
        self.others = len(wanted if sought else self.every) - len(self.shown)
        self.bar = self.common_bar(self.shown)
        self.used = [self.traits.get(each, each) for each in now.character.play.used]
        self.quoted: Offer | None = None
        with visit.refusals():
            if typed := visit.text("quote"):
                self.quoted = find_offer(now, typed, new=True)

    def targets(self, grant: Grant[object]) -> Mapping[str, str]:
        """What a grant can be for."""
        return grant.targets(self._now.draft) if grant.targets else {}
