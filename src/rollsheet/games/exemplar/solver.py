"""Finds the cheapest levels that meet some requirements, exactly.

A trait's cost depends only on its own level, and its total only on the levels above it. So the best
plan for a branch depends on one number, how far those levels have `risen`, and is worked out once
for each. Three things tie branches together, and each is tried every way: which child takes a free
first level, which language is free, and Size against Strength and Toughness.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations, islice, product
from typing import NamedTuple

from rollsheet.core.errors import Unmet
from rollsheet.core.game import Rules
from rollsheet.core.order import ANY, Allowed
from rollsheet.core.questions import Advice, Values
from rollsheet.core.sheet import Part
from rollsheet.core.words import listed
from rollsheet.games.exemplar import creation
from rollsheet.games.exemplar.creation import NATIVE_LEVEL, lacks, rate, size_cost, spent, tier_cost
from rollsheet.games.exemplar.draft import Build, Hero
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.traits import ATTRIBUTE, IN_ORDER, SKILL, SPECIALTY, Trait
from rollsheet.games.exemplar.wording.rows import savings_advice

MOST_RISE = 100
MOST_RISE_IN_ALL = 3_000
MOST_LANGUAGE_CHOICES = 2_000

MOST_WEIGHED, MOST_WEIGHED_IN_ALL = 40, 1_000
"""Past these totals an attribute gets no advice, so that a click is always answered at once."""

Tongues = tuple[Trait, ...]
"""The dialects that are taken as free native languages."""
Required = dict[Trait, Allowed]
"""The totals that are allowed for each trait."""


class Plan(NamedTuple):
    """Levels for a branch. The plan with the fewest `points` is best, and then that with least
    `tie`."""

    points: int = 0
    tie: int = 0
    levels: tuple[tuple[Trait, int], ...] = ()
    tongues: Tongues = ()

    @property
    def cost(self) -> tuple[int, int]:
        """What plans are compared by."""
        return self.points, self.tie


def solve(
    build: Build,
    required: Required,
    *,
    languages: int = 0,
    bonus: Mapping[Trait, int] | None = None,
) -> Build:
    """The cheapest build that meets the requirements and lowers nothing; or `Unmet`.

    It may take up to `languages` more free languages. Size may rise to spare its cost, but never
    to win points back. With `bonus`, each tier's own experience, the prices are those in play,
    and the least general experience is spent.
    """
    _refuse_the_impossible(build, required)
    plan = _Search(build, required, bonus).best(languages)
    if plan is None:
        paths = listed([trait.path for trait in required])
        fixed = bonus is not None and build.size in required
        size = "; in play only the referee changes Size" if fixed else ""
        raise Unmet(f"no levels give all that is asked of {paths}, with no rating lowered{size}")
    solved = build.copy()
    for dialect in plan.tongues:
        creation.speak(solved, dialect)
    for trait, level in plan.levels:
        if level != solved.level(trait):
            solved.set(trait, level)
    return solved


def adviser(hero: Hero) -> creation.Advise:
    """Says when the same bonuses can be had for fewer points, under each attribute and in all.

    No total falls, every tier held stays held, and Size stays as it is.
    """
    advice: dict[str, Advice] = {}

    def advise(values: Values, row_id: str) -> Advice | None:
        if not advice:
            advice.update(savings_advice(dict(_savings(creation.rated(hero, values)[0]))))
        return advice.get(row_id)

    return advise


def _savings(build: Build) -> Iterator[tuple[Trait, tuple[int, list[Part]]]]:
    """Each attribute whose totals can be had for less: the points saved, and the new levels."""
    held = sorted(filter(build.level, build.levels), key=IN_ORDER)
    for attribute in dict.fromkeys(trait.line[ATTRIBUTE] for trait in held):
        traits = [trait for trait in held if trait.line[ATTRIBUTE] is attribute]
        legal = all(t.low <= build.level(t) <= t.high and not lacks(build, t) for t in traits)
        totals = [build.total(trait) - build.level(attribute) for trait in traits]
        if legal and max(totals) <= MOST_WEIGHED and sum(totals) <= MOST_WEIGHED_IN_ALL:
            levels = tuple((trait.id, build.level(trait)) for trait in traits)
            tongues = tuple(each.id for each in build.tongues if each in traits)
            points, changes = _saving(build.rules, levels, tongues, build.level(build.size))
            if points > 0:
                yield attribute, (points, changes)


@lru_cache(maxsize=1024)
def _saving(
    rules: Rules[ExemplarPack], levels: tuple[Part, ...], tongues: tuple[str, ...], size: int
) -> tuple[int, list[Part]]:
    """The saving under one attribute. It is cached, since a click changes only one attribute."""
    build = Build(rules)
    build.set(build.size, size)
    for tongue in tongues:
        creation.speak(build, build.tree.at(tongue))
    ratings = {build.tree.at(path): level for path, level in levels}
    bare = build.copy()
    for trait, level in ratings.items():
        build.set(trait, level)
        bare.set(trait, level if trait.tier == ATTRIBUTE else min(level, bare.level(trait) or 1))
    required = {trait: Allowed(build.total(trait)) for trait in ratings}
    best = solve(bare, required | {build.size: Allowed(size, size)})
    changed = [t for t in sorted(best.levels, key=IN_ORDER) if best.level(t) != build.level(t)]
    return spent(build) - spent(best), [(trait.name, best.level(trait)) for trait in changed]


def _refuse_the_impossible(build: Build, required: Required) -> None:
    rises = 0
    for trait, allowed in required.items():
        now = build.total(trait)
        rises += max(allowed.low - now, 0)
        if allowed.low > allowed.high:
            raise Unmet(f"{trait.path} cannot be both {allowed.low:+} or more and under that")
        if allowed.high < min(least := trait.line[ATTRIBUTE].low, now):
            raise Unmet(f"{trait.path} is at least {least:+}")
        if allowed.high < now:
            raise Unmet(f"{trait.path} is {now:+} already, and no rating is lowered")
        if trait.tier == ATTRIBUTE and allowed.low > max(trait.high, now):
            raise Unmet(f"{trait.path} is at most {trait.high:+}")
        if allowed.low - now > MOST_RISE:
            raise Unmet(f"{trait.path} would rise by more than {MOST_RISE}, which is the limit")
    if rises > MOST_RISE_IN_ALL:
        raise Unmet(f"the totals would rise by more than {MOST_RISE_IN_ALL:,} in all, the limit")


class _Search:
    """One search for the cheapest plan, down the branches that have a requirement."""

    def __init__(self, build: Build, required: Required, bonus: Mapping[Trait, int] | None) -> None:
        self.build = build
        self.required = required
        self.in_play = bonus is not None
        self.bonus = bonus or {}
        self.branches: dict[Trait, dict[Trait, None]] = {}
        self.shortfall: dict[Trait, int] = {}
        """The most by which any requirement at or under a trait is short."""
        self.barred_totals: dict[Trait, int] = {}
        """How many totals at or under a trait are barred. Each may take a level to get past."""
        self.best_plans: dict[tuple[Trait, int, Tongues, int], Plan | None] = {}
        for trait, allowed in required.items():
            shortfall = allowed.low - build.total(trait)
            for each in trait.line:
                self.branches.setdefault(each.parent, {})[each] = None
                self.shortfall[each] = max(self.shortfall.get(each, 0), shortfall)
                self.barred_totals[each] = self.barred_totals.get(each, 0) + len(allowed.barred)

    def best(self, languages: int) -> Plan | None:
        """The plan for the whole build."""
        build = self.build
        attributes = self.branches.get(build.tree.root, {})
        parts = [self._best_for_body()] if any(trait in attributes for trait in build.body) else []
        for attribute in attributes:
            if attribute not in build.body:
                choices = self._language_choices(attribute, languages)
                plans = ((each, self._best_for_branch(attribute, 0, each)) for each in choices)
                parts.append(_cheapest(p._replace(tongues=each) for each, p in plans if p))
        return _combined(parts)

    def _language_choices(self, attribute: Trait, most: int) -> list[Tongues]:
        dialects = dict.fromkeys(
            dialect
            for trait in self.required
            if trait.language and trait.line[ATTRIBUTE] is attribute
            for dialect in (trait, *self.build.walk(trait))
            if dialect.tier == SPECIALTY and dialect not in self.build.native
        )
        every = (each for n in range(max(most, 0) + 1) for each in combinations(dialects, n))
        choices = list(islice(every, MOST_LANGUAGE_CHOICES + 1))
        if len(choices) > MOST_LANGUAGE_CHOICES:
            raise Unmet("too many languages to weigh at once; choose the free ones first")
        return choices

    def _best_for_body(self) -> Plan | None:
        """The best plan for Size, Strength and Toughness, whose costs depend on each other."""
        build = self.build
        paid = size_cost(*map(build.level, build.body))
        size, now = build.size, build.level(build.size)
        larger = () if self.in_play else range(max(now + 1, size.low), size.high + 1)

        def plans_for(trait: Trait, levels: Iterable[int]) -> list[tuple[int, Plan]]:
            plans = ((level, self._best_at_level(trait, level, 0, ())) for level in levels)
            return [(level, plan) for level, plan in plans if plan]

        sizes = plans_for(size, [now, *larger])
        strengths = plans_for(build.strength, self._levels_to_try(build.strength, 0, False, 0))
        toughnesses = plans_for(build.toughness, self._levels_to_try(build.toughness, 0, False, 0))
        candidates = []
        for combination in product(sizes, strengths, toughnesses):
            levels = [level for level, _ in combination]
            plans = [plan for _, plan in combination]
            extra = max(size_cost(*levels) - paid, 0)
            candidates.append(_combined([Plan(extra), *plans]))
        return _cheapest(candidates)

    def _levels_to_try(self, trait: Trait, risen: int, native: bool, least: int) -> range:
        """The levels worth trying. Above the last, every requirement below is met anyway."""
        now = self.build.level(trait)
        enough = now + self.shortfall.get(trait, 0) - risen
        if trait.tier == ATTRIBUTE:
            start, last = now, max(now, enough)
        else:
            start = max(now, least, NATIVE_LEVEL if native else 0)
            # A tier's first level may be free, and so is always tried.
            last = max(start, enough, 1)
        end = min(last + self.barred_totals.get(trait, 0), max(trait.high, now))
        if trait in self.required:
            start = max(start, now + self.required[trait].low - self.build.total(trait) - risen)
        return range(start, end + 1)

    def _best_for_branch(
        self, trait: Trait, risen: int, tongues: Tongues, least: int = 0
    ) -> Plan | None:
        """The best plan for a trait and all beneath it, with the trait at `least` or more."""
        tongues = tuple([each for each in tongues if trait in each.line]) if tongues else ()
        key = (trait, risen, tongues, least)
        if key not in self.best_plans:
            best = None
            # The most that can come back from below: tiers that were paid for and become free.
            most_refunded = (
                (SPECIALTY - trait.tier) * creation.triangle(NATIVE_LEVEL) * len(tongues)
            )
            for level in self._levels_to_try(trait, risen, bool(tongues), least):
                if (
                    best
                    and self._plan_for_trait_alone(trait, level, bool(tongues)).points
                    - most_refunded
                    > best.points
                ):
                    break
                plan = self._best_at_level(trait, level, risen, tongues)
                if plan and (best is None or plan.cost < best.cost):
                    best = plan
            self.best_plans[key] = best
        return self.best_plans[key]

    def _best_at_level(self, trait: Trait, level: int, risen: int, tongues: Tongues) -> Plan | None:
        """The best plan with the trait at exactly this level."""
        risen += level - self.build.level(trait)
        if not self.required.get(trait, ANY).allows(self.build.total(trait) + risen):
            return None
        own = self._plan_for_trait_alone(trait, level, bool(tongues))
        if trait.tier == SPECIALTY:
            return own
        if trait.tier > ATTRIBUTE and level < 1:
            return own if self._is_met_with_nothing_held(trait, risen) else None
        native = [dialect.line[trait.tier + 1] for dialect in tongues]
        children = list(self.branches.get(trait, {}) | dict.fromkeys(native))
        parts = [self._best_for_branch(child, risen, tongues) for child in children]
        whole = _combined([own, *parts])
        if whole is None or trait.tier == ATTRIBUTE or self.in_play:
            return whole
        if native and self.build.held.get(trait):
            # The new free language takes over the free first level that a sibling had.
            if any(each.parent is trait for each in self.build.native):
                return whole
            return whole._replace(points=whole.points + rate(trait))
        if native or self.build.held.get(trait):
            return whole
        return _cheapest([whole, *self._with_free_level(trait, risen, own, children, parts)])

    def _with_free_level(
        self, trait: Trait, risen: int, own: Plan, children: list[Trait], parts: list[Plan | None]
    ) -> Iterator[Plan | None]:
        """A plan for each child that could take the free first level."""
        free_level = Plan(-rate(trait), -1 if self._falls_short(trait) else 0)
        for place, child in enumerate(children):
            held = self._best_for_branch(child, risen, (), least=1)
            yield _combined([own, free_level, *parts[:place], held, *parts[place + 1 :]])

    def _is_met_with_nothing_held(self, trait: Trait, risen: int) -> bool:
        """Whether the requirements beneath a tier at 0 are met with nothing held there."""
        return all(
            self.build.level(child) == 0
            and self.required.get(child, ANY).allows(self.build.total(child) + risen)
            and self._is_met_with_nothing_held(child, risen)
            for child in self.branches.get(trait, ())
        )

    def _plan_for_trait_alone(self, trait: Trait, level: int, new_native: bool) -> Plan:
        """The cost of this one trait at this level, with nothing beneath it."""
        build, levels = self.build, ((trait, level),)
        if trait is build.size:
            return Plan(0, 0, levels)
        if trait.tier == ATTRIBUTE:
            cost = creation.attribute_cost(level, build.refund or self.in_play)
            return Plan(cost, cost if self.in_play else 0, levels)
        if self.in_play:
            price = tier_cost(trait, level) - tier_cost(trait, build.level(trait))
            return Plan(max(price - self.bonus.get(trait, 0), 0), price, levels)
        free = NATIVE_LEVEL if new_native and self._falls_short(trait) else 0
        native = trait in build.native
        paid = tier_cost(trait, build.level(trait), native)
        return Plan(tier_cost(trait, level, native or new_native) - paid, -free, levels)

    def _falls_short(self, trait: Trait) -> bool:
        """Whether its skill has a requirement to meet. If so, free levels there settle a tie."""
        return self.shortfall[trait.line[SKILL]] > 0


def _combined(parts: Iterable[Plan | None]) -> Plan | None:
    points = tie = 0
    levels: list[tuple[Trait, int]] = []
    tongues: Tongues = ()
    for part in parts:
        if part is None:
            return None
        points, tie, tongues = points + part.points, tie + part.tie, tongues + part.tongues
        levels += part.levels
    return Plan(points, tie, tuple(levels), tongues)


def _cheapest(plans: Iterable[Plan | None]) -> Plan | None:
    return min(filter(None, plans), key=lambda plan: plan.cost, default=None)
