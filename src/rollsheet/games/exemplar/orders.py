"""What a referee can set and require, and the build that an order calls for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rollsheet.core import limits
from rollsheet.core.brief import Brief, Measure, Setting
from rollsheet.core.errors import BadInput, Refusal, Unmet
from rollsheet.core.evaluate import evaluate
from rollsheet.core.game import Rules
from rollsheet.core.sheet import BONUS
from rollsheet.core.spelling import counted, slug
from rollsheet.games.exemplar.build import Build
from rollsheet.games.exemplar.cheapest import NATIVE_LANGUAGE, meet
from rollsheet.games.exemplar.demands import ANY, Demands, demands_of
from rollsheet.games.exemplar.draft import BUDGET, LANGUAGES, RATINGS, Hero
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.options import MOST_EXPERIENCE, MOST_MONEY, MOST_POINTS
from rollsheet.games.exemplar.scale import LOADS, load
from rollsheet.games.exemplar.traits import ATTRIBUTE, SPECIALTY, Trait


def settings(rules: Rules[ExemplarPack]) -> dict[str, Setting]:
    """What `--set` takes, beyond what every game has."""
    return {
        "budget": Setting(
            "The points to build on.", range(MOST_POINTS + 1), lambda points: {BUDGET: points}
        ),
        "experience": Setting(
            "Experience that a veteran has earned and spent.", range(MOST_EXPERIENCE + 1)
        ),
        "language": Setting("The native language.", _languages(rules), measure=NATIVE_LANGUAGE),
    }


@lru_cache(maxsize=16)
def measures(rules: Rules[ExemplarPack]) -> Sequence[Measure]:
    """Every listed trait, and the facts."""
    traits = rules.pack.traits
    loads = []
    for key, each in LOADS.items():
        attribute = traits[each.attribute]
        low, high = (int(load(key, level).value or 0) for level in (attribute.low, attribute.high))
        loads.append(Measure(key, "fact", "{} lb", low, high))
    return [
        *map(_measure, traits.values()),
        *loads,
        Measure("budget", "fact", low=0, high=MOST_POINTS),
        Measure("points_spent", "fact", high=MOST_POINTS),
        Measure("experience", "fact", low=0, high=MOST_EXPERIENCE),
        Measure("money", "fact", low=0, high=MOST_MONEY),
        Measure(NATIVE_LANGUAGE, "fact", words=_languages(rules)),
    ]


def open_measure(rules: Rules[ExemplarPack], typed: str) -> Measure | None:
    """A trait that the pack lacks: `Sword/Falchion`, `Creativity/Poetry`, or `/Creativity`."""
    if "/" not in typed:
        return None
    tree = rules.pack.tree()
    try:
        return _measure(tree.locate(typed))
    except Refusal:
        return None
    except BadInput as error:
        if not error.cause.startswith("unknown"):
            raise
    return open_measure(rules, f"/{typed}")


def vet(brief: Brief) -> None:
    """Refuses an order that no levels meet, or that the points cannot."""
    Order(brief)


class Order:
    """An order worked out: the points there are, and the cheapest build that meets it.

    `begun` is the character as far as the answers go. `limit` is the most to spend at creation.
    """

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        rules = brief.rules
        self.begun: Hero = Hero(rules)
        if any(key in brief.answers for key in (BUDGET, LANGUAGES, RATINGS)):
            self.begun = evaluate(rules, replace(rules.blank(), answers=brief.answers)).draft
        self.budget = self.limit = self.begun.budget
        self.experience = int(brief.settings.get("experience", 0))
        self.demands: Demands = {}
        self.target = self.begun.build
        if brief.requirements:
            self.demands = demands_of(self.target.tree, brief.requirements)
            self.target = self._solved()
            self._count_points()

    def nearest(self, key: str, wish: int, low: int, high: int) -> int:
        """The value of a fact that is nearest the wish, of those that the requirements allow."""
        low = max(low, self.brief.floors().get(key, low))
        high = min(high, self.brief.ceilings().get(key, high))
        wish = max(low, min(wish, high))
        for miss in range(len(self.brief.requirements) + 1):
            for value in (wish - miss, wish + miss):
                if low <= value <= high and self.brief.allows(key, value):
                    return value
        raise Unmet(f"no {key} meets all that is asked of it")

    def _count_points(self) -> None:
        begun, brief = self.begun, self.brief
        cost = self.target.spent() + begun.points.spent - begun.build.spent()
        if "experience" not in brief.settings:
            self.experience = self.nearest("experience", 0, 0, MOST_EXPERIENCE)
        if BUDGET not in brief.answers:
            wish = max(self.budget, brief.floors().get("points_spent", 0))
            if any(each.measure.key == "budget" for each in brief.requirements):
                wish = max(wish, cost - self.experience)
            self.budget = self.nearest("budget", wish, 0, MOST_POINTS)
        self.limit = self.nearest("points_spent", self.budget, -limits.NUMBER, self.budget)
        means = self.budget + self.experience if self.experience else self.limit
        if cost > max(means, begun.points.spent):
            raise Unmet(
                f"the cheapest build that meets this costs {counted(cost, 'point')}, and there "
                f"are {means:,} to spend; set a larger budget, or some experience"
            )

    def _solved(self) -> Build:
        """Ceilings may need an attribute below +0, and lower still if a tier must be held."""
        for room in range(SPECIALTY):
            try:
                return self._solved_with(room)
            except Unmet:
                if all(demand.high == ANY.high for demand in self.demands.values()):
                    raise
        return self._solved_with(SPECIALTY)

    def _solved_with(self, room: int) -> Build:
        build = self.begun.build.copy()
        for trait, demand in self.demands.items():
            attribute = trait.line[ATTRIBUTE]
            level = min(demand.high - min(room, trait.tier), attribute.high)
            while trait is attribute and level in demand.barred:
                level -= 1
            self._lower(build, attribute, level)
        if build.level(build.size) < self.begun.build.level(build.size):
            for attribute in (build.strength, build.toughness):
                self._lower(build, attribute, build.level(build.size))
        return meet(self.brief, build, self.demands)

    def _lower(self, build: Build, attribute: Trait, level: int) -> None:
        if level < build.level(attribute) and not self.begun.build.level(attribute):
            build.set(attribute, max(level, attribute.low))


def _measure(trait: Trait) -> Measure:
    attribute = trait.line[ATTRIBUTE]
    if trait is attribute:
        return Measure(trait.path, "attribute", BONUS, trait.low, trait.high, absent="zero")
    return Measure(trait.path, "skill", BONUS, attribute.low, absent="parent")


def _languages(rules: Rules[ExemplarPack]) -> dict[str, str]:
    return {slug(language.name): language.name for language in rules.pack.languages}
