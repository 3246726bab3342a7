"""The cheapest levels that meet some requirements, found exactly.

A trait's cost hangs only on its own level, and its total only on the levels above it. So the
best plan for a branch depends on one number, how far those levels have risen, and is worked out
once for each. Three things tie branches together, and each is tried every way: which child takes
a free first level, which language is free, and Size against Strength and Toughness.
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
Required = dict[Trait, Allowed]
"""The totals that will do for each trait."""


class Plan(NamedTuple):
    """Levels for a branch. `points` ranks plans for the same branch, and `tie` parts equals."""

    points: int = 0
    tie: int = 0
    levels: tuple[tuple[Trait, int], ...] = ()
    tongues: Tongues = ()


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
    _refuse_the_hopeless(build, required)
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
    held = sorted(filter(build.level, build.levels), key=IN_ORDER)
    for attribute in dict.fromkeys(trait.line[ATTRIBUTE] for trait in held):
        traits = [trait for trait in held if trait.line[ATTRIBUTE] is attribute]
        legal = all(t.low <= build.level(t) <= t.high and not lacks(build, t) for t in traits)
        totals = [build.total(trait) - build.level(attribute) for trait in traits]
        if legal and max(totals) <= MOST_WEIGHED and sum(totals) <= MOST_WEIGHED_IN_ALL:
            levels = tuple((trait.id, build.level(trait)) for trait in traits)
            tongues = tuple(each.id for each in build.tongues if each in traits)
            if (saving := _saving(build.rules, levels, tongues, build.level(build.size)))[0] > 0:
                yield attribute, saving


@lru_cache(maxsize=1024)
def _saving(
    rules: Rules[ExemplarPack], levels: tuple[Part, ...], tongues: tuple[str, ...], size: int
) -> tuple[int, list[Part]]:
    """The saving under one attribute. A click changes one, and the rest are remembered."""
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


def _refuse_the_hopeless(build: Build, required: Required) -> None:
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
    def __init__(self, build: Build, required: Required, bonus: Mapping[Trait, int] | None) -> None:
        self.build = build
        self.required = required
        self.in_play = bonus is not None
        self.bonus = bonus or {}
        self.branches: dict[Trait, dict[Trait, None]] = {}
        self.short: dict[Trait, int] = {}
        self.dodges: dict[Trait, int] = {}
        self.known: dict[tuple[Trait, int, Tongues, int], Plan | None] = {}
        for trait, allowed in required.items():
            short = allowed.low - build.total(trait)
            for each in trait.line:
                self.branches.setdefault(each.parent, {})[each] = None
                self.short[each] = max(self.short.get(each, 0), short)
                self.dodges[each] = self.dodges.get(each, 0) + len(allowed.barred)

    def best(self, languages: int) -> Plan | None:
        """The plan for the whole build."""
        build = self.build
        attributes = self.branches.get(build.tree.root, {})
        parts = [self._body()] if any(trait in attributes for trait in build.body) else []
        for attribute in attributes:
            if attribute not in build.body:
                choices = self._language_choices(attribute, languages)
                plans = ((each, self._branch(attribute, 0, each)) for each in choices)
                parts.append(_cheapest(p._replace(tongues=each) for each, p in plans if p))
        return _together(parts)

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

    def _body(self) -> Plan | None:
        build = self.build
        paid = size_cost(*map(build.level, build.body))
        size, now = build.size, build.level(build.size)
        larger = () if self.in_play else range(max(now + 1, size.low), size.high + 1)
        sizes, strengths, toughnesses = (
            [(level, plan) for level in levels if (plan := self._at(trait, level, 0, ()))]
            for trait, levels in (
                (size, [now, *larger]),
                (build.strength, self._levels(build.strength, 0, False, 0)),
                (build.toughness, self._levels(build.toughness, 0, False, 0)),
            )
        )
        return _cheapest(
            _together([Plan(max(size_cost(bulk, strength, toughness) - paid, 0)), a, b, c])
            for (bulk, a), (strength, b), (toughness, c) in product(sizes, strengths, toughnesses)
        )

    def _levels(self, trait: Trait, risen: int, native: bool, least: int) -> range:
        """The levels worth trying. Past the last, every floor below is met with room to dodge."""
        now = self.build.level(trait)
        enough = now + self.short.get(trait, 0) - risen
        start = max(now, least, NATIVE_LEVEL * native) if trait.tier else now
        # A tier's first level may be free, and so is always tried.
        last = max(start, enough, 1) if trait.tier else max(start, enough)
        end = min(last + self.dodges.get(trait, 0), max(trait.high, now))
        if trait in self.required:
            start = max(start, now + self.required[trait].low - self.build.total(trait) - risen)
        return range(start, end + 1)

    def _branch(self, trait: Trait, risen: int, tongues: Tongues, least: int = 0) -> Plan | None:
        """The best plan for a trait and all beneath it, with the trait at `least` or more."""
        tongues = tuple([each for each in tongues if trait in each.line]) if tongues else ()
        key = (trait, risen, tongues, least)
        if key not in self.known:
            best = None
            # The most that can come back from below: tiers that were paid for and become free.
            slack = (SPECIALTY - trait.tier) * creation.triangle(NATIVE_LEVEL) * len(tongues)
            for level in self._levels(trait, risen, bool(tongues), least):
                if best and self._own(trait, level, bool(tongues)).points - slack > best.points:
                    break
                plan = self._at(trait, level, risen, tongues)
                if plan and (best is None or plan[:2] < best[:2]):
                    best = plan
            self.known[key] = best
        return self.known[key]

    def _at(self, trait: Trait, level: int, risen: int, tongues: Tongues) -> Plan | None:
        """The best plan with the trait at exactly this level."""
        risen += level - self.build.level(trait)
        if not self.required.get(trait, ANY).allows(self.build.total(trait) + risen):
            return None
        own = self._own(trait, level, bool(tongues))
        if trait.tier == SPECIALTY:
            return own
        if trait.tier > ATTRIBUTE and level < 1:
            return own if self._met_unheld(trait, risen) else None
        native = [dialect.line[trait.tier + 1] for dialect in tongues]
        children = list(self.branches.get(trait, {}) | dict.fromkeys(native))
        parts = [self._branch(child, risen, tongues) for child in children]
        whole = _together([own, *parts])
        if whole is None or trait.tier == ATTRIBUTE or self.in_play:
            return whole
        if native and self.build.held.get(trait):
            # The new free language takes over the free first level that a sibling had.
            lost = all(each.parent is not trait for each in self.build.native)
            return whole._replace(points=whole.points + rate(trait) * lost)
        if native or self.build.held.get(trait):
            return whole
        return _cheapest([whole, *self._with_free_level(trait, risen, own, children, parts)])

    def _with_free_level(
        self, trait: Trait, risen: int, own: Plan, children: list[Trait], parts: list[Plan | None]
    ) -> Iterator[Plan | None]:
        gift = Plan(-rate(trait), -self._sought(trait))
        for place, child in enumerate(children):
            held = self._branch(child, risen, (), least=1)
            yield _together([own, gift, *parts[:place], held, *parts[place + 1 :]])

    def _met_unheld(self, trait: Trait, risen: int) -> bool:
        """Whether the requirements beneath a tier at 0 are met with nothing held there."""
        return all(
            self.build.level(child) == 0
            and self.required.get(child, ANY).allows(self.build.total(child) + risen)
            and self._met_unheld(child, risen)
            for child in self.branches.get(trait, ())
        )

    def _own(self, trait: Trait, level: int, new_native: bool) -> Plan:
        build, levels = self.build, ((trait, level),)
        if trait is build.size:
            return Plan(0, 0, levels)
        if trait.tier == ATTRIBUTE:
            cost = creation.attribute_cost(level, build.refund or self.in_play)
            return Plan(cost, cost * self.in_play, levels)
        if self.in_play:
            price = tier_cost(trait, level) - tier_cost(trait, build.level(trait))
            return Plan(max(price - self.bonus.get(trait, 0), 0), price, levels)
        free = NATIVE_LEVEL * self._sought(trait) * new_native
        native = trait in build.native
        paid = tier_cost(trait, build.level(trait), native)
        return Plan(tier_cost(trait, level, native or new_native) - paid, -free, levels)

    def _sought(self, trait: Trait) -> bool:
        """Whether the skill falls short somewhere. If so, of two equals, more free levels win."""
        return self.short[trait.line[SKILL]] > 0


def _together(parts: Iterable[Plan | None]) -> Plan | None:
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
    return min(filter(None, plans), key=lambda plan: plan[:2], default=None)
