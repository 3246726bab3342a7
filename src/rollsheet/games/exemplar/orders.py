"""What a referee can set and require, and the build that an order calls for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rollsheet.core import limits
from rollsheet.core.errors import BadInput, Refusal, Unmet
from rollsheet.core.evaluate import evaluate
from rollsheet.core.game import Brief, Rules
from rollsheet.core.names import slug
from rollsheet.core.order import Measure, Setting
from rollsheet.core.sheet import BONUS
from rollsheet.core.words import counted
from rollsheet.games.exemplar.build import NATIVE_LEVEL, Build
from rollsheet.games.exemplar.cheapest import NATIVE_LANGUAGE, meet, price_in_play, steps
from rollsheet.games.exemplar.demands import ANY, Demands, demands_of
from rollsheet.games.exemplar.draft import Hero
from rollsheet.games.exemplar.keys import BUDGET, LANGUAGES, RATINGS
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.options import MOST_EXPERIENCE, MOST_MONEY, MOST_POINTS
from rollsheet.games.exemplar.scale import FIGURES, figure
from rollsheet.games.exemplar.solver import solve
from rollsheet.games.exemplar.spending import Spender
from rollsheet.games.exemplar.traits import ATTRIBUTE, SPECIALTY, Trait, lookalike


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
    figures = []
    for key, each in FIGURES.items():
        attribute = traits[each.attribute]
        low, high = (int(figure(key, n).value or 0) for n in (attribute.low, attribute.high))
        figures.append(Measure(key, "fact", each.unit, low, high))
    return [
        *map(_measure, traits.values()),
        *figures,
        Measure("budget", "fact", low=0, high=MOST_POINTS),
        Measure("points_spent", "fact", high=MOST_POINTS),
        Measure("experience", "fact", low=0, high=MOST_EXPERIENCE),
        Measure("money", "fact", low=0, high=MOST_MONEY),
        Measure(NATIVE_LANGUAGE, "fact", words=_languages(rules)),
    ]


def open_measure(rules: Rules[ExemplarPack], typed: str) -> Measure | None:
    """A trait that the pack lacks: `Sword/Falchion`, `Creativity/Poetry`, or `/Creativity`.

    A new name that is nearly a listed one is taken for a slip, unless the path starts with a slash.
    """
    if "/" not in typed:
        return None
    tree = rules.pack.tree()
    try:
        try:
            trait = tree.locate(typed)
        except BadInput as error:
            if not error.cause.startswith("unknown"):
                raise
            trait = tree.at(typed)
    except Refusal:
        return None
    if not typed.startswith("/"):
        _refuse_a_slip(trait)
    return _measure(trait)


def vet(brief: Brief) -> None:
    """Refuses an order that no levels meet, or that the points cannot."""
    WorkedOrder(brief)


class WorkedOrder:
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

    def nearest(self, key: str, wish: int, least: int, most: int) -> int:
        """The value of a fact that is nearest the wish, of those that the requirements allow."""
        low = max(least, self.brief.floors().get(key, least))
        high = min(most, self.brief.ceilings().get(key, most))
        wish = max(low, min(wish, high))
        for miss in range(len(self.brief.requirements) + 1):
            for value in (wish - miss, wish + miss):
                if low <= value <= high and self.brief.allows(key, value):
                    return value
        raise Unmet(f"no {key} up to {most:,} meets all that is asked of it")

    def _count_points(self) -> None:
        begun, brief = self.begun, self.brief
        advantages = begun.points.spent - begun.build.spent()
        cost = self.target.spent() + advantages
        required = {each.measure.key for each in brief.requirements}
        if "experience" not in brief.settings:
            wish = cost - self.budget if "experience" in required else 0
            self.experience = self.nearest("experience", wish, 0, MOST_EXPERIENCE)
        if BUDGET not in brief.answers:
            wish = max(self.budget, brief.floors().get("points_spent", 0))
            if BUDGET in required:
                wish = max(wish, cost - self.experience)
            self.budget = self.nearest(BUDGET, wish, 0, MOST_POINTS)
        for key, value in ((BUDGET, self.budget), ("experience", self.experience)):
            if not brief.allows(key, value):
                raise Unmet(f"{key} is set to {value:,}, which is not what is required of it")
        self.limit = self.nearest("points_spent", self.budget, -limits.NUMBER, self.budget)
        means = self.budget + self.experience if self.experience else self.limit
        advice = f"and there are {means:,} to spend; set a larger budget, or more experience"
        if cost > max(means, begun.points.spent):
            price = counted(cost, "point")
            raise Unmet(f"the cheapest build that meets this costs {price}, {advice}")
        if self.experience and cost > self.limit:
            cost = self._cost_as_a_veteran(self.limit - advantages) + advantages
            if cost > means:
                raise Unmet(
                    f"no level is free in play, so with {self.limit:,} spent at creation "
                    f"this comes to {counted(cost, 'point')}, {advice}"
                )

    def _cost_as_a_veteran(self, points: int) -> int:
        """What the target comes to, if it is begun with these points and finished in play."""
        build = self.begun.build.copy()
        for dialect in self.target.tongues:
            build.speak(dialect)
        build.settle_for(self.target)
        Spender(build, points - build.spent(), {}, build.rise, in_play=False).head_for(self.target)
        rest = list(steps(build, solve(build, self.demands, bonus={})))
        return build.spent() + price_in_play(build, rest, {})

    def _solved(self) -> Build:
        """Ceilings may need an attribute below +0, and lower still if a tier must be held."""
        most = SPECIALTY * NATIVE_LEVEL
        for room in range(most):
            try:
                return self._solved_with(room)
            except Unmet:
                if all(demand.high == ANY.high for demand in self.demands.values()):
                    raise
        return self._solved_with(most)

    def _solved_with(self, room: int) -> Build:
        build = self.begun.build.copy()
        for trait, demand in self.demands.items():
            attribute = trait.line[ATTRIBUTE]
            held = trait.tier * (NATIVE_LEVEL if trait.language else 1)
            level = min(demand.high - min(room, held), attribute.high)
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


def _refuse_a_slip(trait: Trait) -> None:
    for new in trait.line:
        # A path may start at any tier, so what looks like a new attribute may be a slip for any.
        listed = new.parent.children if new.tier else new.parent.descendants()
        if not new.listed and (hint := lookalike(new.name, listed)):
            raise BadInput(f"unknown name {new.name!r}{hint} If it is new, write /{trait.path}")


def _measure(trait: Trait) -> Measure:
    attribute = trait.line[ATTRIBUTE]
    if trait is attribute:
        return Measure(trait.path, "attribute", BONUS, trait.low, trait.high, absent="zero")
    return Measure(trait.path, "skill", BONUS, attribute.low, absent="parent")


def _languages(rules: Rules[ExemplarPack]) -> dict[str, str]:
    return {slug(language.name): language.name for language in rules.pack.languages}
