"""What a character can be given, and can buy, as the Advance tab lists it."""

from collections import Counter
from collections.abc import Mapping

from rollsheet.core.advancement import Grant, Offer
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.names import fold
from rollsheet.core.questions import Advice
from rollsheet.web.visit import Visit

MOST_OFFERS = 120


class Market:
    """The offers in sight: those for traits held, or all, or those that a search finds."""

    def __init__(self, visit: Visit, now: Evaluation) -> None:
        self._now = now
        self.advancement = now.rules.game.advancement
        self.traits = now.traits()
        self.takes_new = now.rules.game.adjust is not None
        every, sought = now.offers(), fold(visit.text("find"))
        if sought:
            wanted = [offer for offer in every if sought in fold(offer.name)]
        else:
            wanted = [offer for offer in every if offer.held]
            if visit.text("all"):
                wanted += sorted((o for o in every if not o.held), key=lambda o: o.name.count("/"))
        self.offers = wanted[:MOST_OFFERS] if sought or visit.text("all") else wanted
        self.others = len(wanted if sought else every) - len(self.offers)
        self.quoted: Offer | None = None
        with visit.refusals():
            self.quoted = now.quote(visit.text("quote")) if visit.text("quote") else None
        reasons = Counter(offer.barred for offer in self.offers).most_common(1)
        reason, times = reasons[0] if reasons else ("", 0)
        self.common_bar = reason if times > max(3, len(self.offers) // 2) else ""
        """A reason that bars most of the offers, and so is said once."""

    def targets(self, grant: Grant[object]) -> Mapping[str, str]:
        """What a grant can be for."""
        return grant.targets(self._now.draft) if grant.targets else {}

    def advice(self, offer: Offer) -> Advice | None:
        """The odds of an offer."""
        advise = self.advancement.advise if self.advancement else None
        return advise(self._now.draft, offer) if advise else None
