"""A rolled traveller's decisions when the referee has requirements. The dice stay fair."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from rollsheet.core.game import Brief
from rollsheet.games.traveller.characteristics import NAMES
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.orders import careers_open, terms_allowed
from rollsheet.games.traveller.policy import TravellerPolicy
from rollsheet.games.traveller.tables import BENEFITS, CASH, SERVICE, Book, Tables

_PATIENCE = 6
"""The terms spent chasing a requirement at first. Later attempts wait longer."""


def policy(draft: Hero, brief: Brief) -> TravellerPolicy:
    """The policy for this order."""
    return Steering(draft, brief) if brief.requirements else TravellerPolicy(draft, brief)


class Steering(TravellerPolicy):
    """Chooses the career, tables, effects and last term that best serve the requirements."""

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.floors, self.ceilings = brief.floors(), brief.ceilings()
        traits = _traits(draft.book)
        self.least = {traits[key]: n for key, n in self.floors.items() if key in traits}
        self.most = {traits[key]: n for key, n in self.ceilings.items() if key in traits}
        self.terms = terms_allowed(brief)

    def held(self, trait: str) -> int:
        """A characteristic or a skill as it stands."""
        return self.draft.characteristics.get(trait) or self.draft.skills.get(trait, 0)

    def wanted(self) -> list[str]:
        """The traits that are still too low."""
        return [trait for trait, least in self.least.items() if self.held(trait) < least]

    def full(self) -> list[str]:
        """The traits that must rise no further."""
        return [trait for trait, most in self.most.items() if self.held(trait) >= most]

    def text(self, key: str) -> str:
        for measure, comparison, value in self.brief.requirements:
            if key == measure.key == "homeworld" and comparison == "=":
                return str(value)
        return super().text(key)

    def career(self, legal: Sequence[str]) -> str:
        wanted, weights = self.wanted(), {}
        for career in careers_open(self.brief):
            weight = self.appeal(career)
            for trait in wanted:
                weight *= max(_chances(career, trait).values()) + 0.001
            weights[career.id] = weight
        return self.weighted(weights)

    def effect(self, kind: str, legal: Sequence[str]) -> str:
        hero = self.draft
        rules = {
            key: event.rule for key, event in hero.serving.events[kind].items() if key in legal
        }
        wars = [key for key, rule in rules.items() if rule == "war"]
        if wars and any(not any(_chances(hero.serving, t).values()) for t in self.wanted()):
            return self.any_of(wars)
        choice = super().effect(kind, legal)
        if rules[choice] in ("demoted", "chased-out") and "officer_rank" in self.floors:
            return super().effect(kind, legal)
        return choice

    def table(self, legal: Sequence[str]) -> str:
        career, wanted, full = self.draft.serving, self.wanted(), self.full()
        usual = super().table(legal)
        if self.draft.at_skill_limit():
            wanted = [trait for trait in wanted if trait in NAMES]
        if not wanted and not full:
            return usual

        def worth(table: str) -> tuple[float, bool]:
            gain = sum([_chances(career, trait)[table] for trait in wanted])
            # A service has several skills, so an unwanted one can be passed over.
            risk = 0 if table == SERVICE else sum([_chances(career, t)[table] for t in full])
            return gain - 3 * risk, table == usual

        return max(legal, key=worth)

    def skill(self, legal: Sequence[str]) -> str:
        if wanted := [trait for trait in self.wanted() if trait in legal]:
            return self.any_of(wanted)
        return super().skill(_without(legal, self.full()))

    def wound(self, legal: Sequence[str]) -> str:
        if over := [trait for trait in legal if self.held(trait) > self.most.get(trait, 99)]:
            return self.any_of(over)
        usual = super().wound(legal)
        return self.any_of(_without(legal, self.least)) if usual in self.least else usual

    def stays(self) -> bool:
        hero, allows = self.draft, self.brief.allows
        if not self.terms or hero.terms >= self.terms[-1]:
            return False
        if hero.terms not in self.terms:
            return True
        ready = (
            not self.wanted()
            and allows("rank", hero.title)
            and allows("officer_rank", hero.standing.officer_rank)
            and allows("setbacks", hero.standing.setbacks)
        )
        return super().stays() if ready else hero.terms < _PATIENCE + self.brief.attempt // 10

    def reward(self, legal: Sequence[str]) -> str:
        hero = self.draft
        if CASH in legal and hero.credits < self.floors.get("credits", 0):
            return CASH
        benefits = hero.career.benefits if hero.career else ()
        raised = {benefit[0] for benefit in benefits if isinstance(benefit, tuple)}
        capped = "credits" in self.ceilings and self.random() < 0.7
        if capped or raised.intersection(self.wanted()):
            return BENEFITS
        if CASH in legal and raised.intersection(self.full()):
            return CASH
        return super().reward(legal)

    def repairs(self) -> bool:
        hero = self.draft
        if hero.credits - hero.book.repair_price < self.floors.get("credits", 0):
            return False
        wounded = {trait for _, trait in hero.wounds}
        if wounded.intersection(self.wanted()):
            return True
        return not wounded.intersection(self.full()) and super().repairs()


def _without(options: Sequence[str], unwanted: Iterable[str]) -> Sequence[str]:
    return [each for each in options if each not in unwanted] or options


@lru_cache(maxsize=32)
def _traits(book: Book) -> Mapping[str, str]:
    return {name: trait for trait, name in {**NAMES, **book.skills}.items()}


@lru_cache(maxsize=8_192)
def _chances(career: Tables, trait: str) -> Mapping[str, float]:
    """The chance that one pick raises the trait, on each table."""
    chances = {key: table.entries.count(trait) / 6 for key, table in career.picks.items()}
    return {**chances, SERVICE: sum([trait in each.skills for each in career.services]) / 6}
