"""What a referee can set and require, and the build that an order calls for."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from rollsheet.core import limits
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput, Refusal, Unmet
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.game import Brief, Rules
from rollsheet.core.ledger import purchase
from rollsheet.core.names import names_of, slug
from rollsheet.core.order import ANY, Allowed, Measure, Requirement, Setting
from rollsheet.core.sheet import BONUS
from rollsheet.core.words import counted
from rollsheet.games.exemplar.advancement import apply, offer_for
from rollsheet.games.exemplar.creation import NATIVE_LEVEL, can_rise, price, speak, spent
from rollsheet.games.exemplar.draft import AGE, BUDGET, LANGUAGES, RATINGS, SETTING, Build, Hero
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.npc.world import world_for
from rollsheet.games.exemplar.options import MOST_EXPERIENCE, MOST_MONEY, MOST_POINTS, OLDEST
from rollsheet.games.exemplar.scale import END, SCALED_VALUES, scaled_value
from rollsheet.games.exemplar.solver import Required, solve
from rollsheet.games.exemplar.traits import ATTRIBUTE, SPECIALTY, Trait, Tree, did_you_mean

NATIVE_LANGUAGE = "native_language"

_ONLY_FOR_ROLLING = {
    "archetype": "the cheapest build buys only what is required, so it has no archetype; "
    "`roll` meets the requirements and spends the rest on one",
    "experience": "the cheapest build is not given experience; "
    "award it to a saved character with `advance`, or `roll` a veteran",
}


def settings(rules: Rules[ExemplarPack]) -> dict[str, Setting]:
    """What `--set` takes, beyond what every game has."""
    eras = names_of(rules.pack.settings)
    period = Setting("The period to suit.", eras, lambda key: {SETTING: eras[key]})
    return ({SETTING: period} if eras else {}) | {
        AGE: Setting("Age in years.", range(OLDEST + 1), lambda years: {AGE: years}),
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
    scaled = []
    for key, each in SCALED_VALUES.items():
        attribute = traits[each.attribute]
        low, high = (int(scaled_value(key, n).value or 0) for n in (attribute.low, attribute.high))
        scaled.append(Measure(key, "fact", each.unit, low, high))
    return [
        *map(_measure, traits.values()),
        *scaled,
        Measure(AGE, "fact", low=0, high=OLDEST),
        Measure("budget", "fact", low=0, high=MOST_POINTS),
        Measure("points_spent", "fact", high=MOST_POINTS),
        Measure("experience", "fact", low=0, high=MOST_EXPERIENCE),
        Measure("money", "fact", low=0, high=MOST_MONEY),
        Measure(NATIVE_LANGUAGE, "fact", words=_languages(rules)),
    ]


def open_measure(rules: Rules[ExemplarPack], typed: str) -> Measure | None:
    """A trait that the pack lacks: `Sword/Falchion`, `Creativity/Poetry`, or `/Creativity`.

    A new name that is nearly a listed one is refused as a misspelling, unless the path starts with
    a slash.
    """
    if "/" not in typed:
        return None
    try:
        trait = rules.pack.tree().locate(typed, from_the_top=True)
    except Refusal:
        return None
    if not typed.startswith("/"):
        _refuse_a_misspelling(trait)
    return _measure(trait)


def cheapest(character: Character, brief: Brief) -> Character:
    """Raises the ratings; or, once there is a ledger, buys the levels with experience.

    A build that costs more than the budget is still given, and its sheet says by how much.
    """
    for name, reason in _ONLY_FOR_ROLLING.items():
        if name in brief.settings:
            raise BadInput(reason, f"setting {name}")
    before = evaluate(brief.rules, character)
    _refuse_another_language(before, brief)
    raised = _in_play(before, brief) if character.ledger else _at_creation(before, brief)
    if others := [each for each in brief.requirements if not _is_on_a_trait(each)]:
        sheet = evaluate(brief.rules, raised).sheet
        for each in others:
            if not each.allows(value := each.measure.of(sheet)):
                raise Unmet(f"the cheapest build has {each.measure.key} {value}", str(each))
    return raised


def required_of(tree: Tree, requirements: Iterable[Requirement]) -> Required:
    """What the requirements ask of each trait. A weight or pace asks it of its attribute."""
    required: Required = {}
    for each in filter(_is_on_a_trait, requirements):
        if each.measure.kind == "fact":
            trait = tree.at(SCALED_VALUES[each.measure.key].attribute)
            fit = [
                n for n in range(-END, END) if each.allows(scaled_value(each.measure.key, n).value)
            ]
            if not fit:
                raise Unmet(f"no level of {trait.name} gives {each}")
            more = Allowed(fit[0], fit[-1], frozenset(range(fit[0], fit[-1])).difference(fit))
        else:
            trait, more = tree.at(each.measure.key), Allowed.by(each)
        required[trait] = required.get(trait, ANY) & more
    return required


def buy_towards(build: Build, goal: Build, left: int) -> tuple[int, bool]:
    """Buys what it can of the goal's levels. Returns the points left, and whether it got all."""
    # First levels can be free at creation but never in play, so they are bought first.
    wanted, reached = build.steps_to(goal), True
    first_levels = [
        trait for trait in dict.fromkeys(wanted) if trait.tier and build.level(trait) < 1
    ]
    for trait in first_levels:
        wanted.remove(trait)
    for trait in (*first_levels, *wanted):
        if (cost := price(build, trait)) <= left and can_rise(build, trait):
            build.rise(trait)
            left -= cost
        else:
            reached = False
    return left, reached


def vet(brief: Brief) -> None:
    """Refuses an order that no levels meet, or that the points cannot."""
    WorkedOrder(brief)


class WorkedOrder:
    """An order worked out: the points available, and the cheapest build (`target`) that meets it.

    `begun` is the character as far as the given answers go. `limit` is the most to spend at
    creation. Raises `Unmet` if the order cannot be met.
    """

    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        rules = brief.rules
        self.begun: Hero = Hero(rules)
        if any(key in brief.answers for key in (BUDGET, LANGUAGES, RATINGS)):
            self.begun = evaluate(rules, replace(rules.blank(), answers=brief.answers)).draft
        self.budget = self.limit = self.begun.budget
        self.experience = int(brief.settings.get("experience", 0))
        self.target = self.begun.build
        self.required = required_of(self.target.tree, brief.requirements)
        if brief.requirements:
            self.target = self._solved()
            self._count_points()

    def nearest(self, key: str, wish: int, least: int, most: int) -> int:
        """The value of a fact that is nearest the wish, of those that the requirements allow."""
        if (value := self.brief.allowed(key).nearest(wish, least, most)) is None:
            raise Unmet(f"no {key} up to {most:,} meets all that is asked of it")
        return value

    def _count_points(self) -> None:
        """Settles the experience, budget and limit, and checks that they pay for the target."""
        begun, brief = self.begun, self.brief
        advantages = begun.points.spent - spent(begun.build)
        cost = spent(self.target) + advantages
        required = {each.measure.key for each in brief.requirements}
        if "experience" not in brief.settings:
            wish = cost - self.budget if "experience" in required else 0
            self.experience = self.nearest("experience", wish, 0, MOST_EXPERIENCE)
        if BUDGET not in brief.answers:
            wish = max(self.budget, brief.allowed("points_spent").low)
            if BUDGET in required:
                wish = max(wish, cost - self.experience)
            self.budget = self.nearest(BUDGET, wish, 0, MOST_POINTS)
        for key, value in ((BUDGET, self.budget), ("experience", self.experience)):
            if not brief.allows(key, value):
                raise Unmet(f"{key} is set to {value:,}, which is not what is required of it")
        self.limit = self.nearest("points_spent", self.budget, -limits.NUMBER, self.budget)
        available = self.budget + self.experience if self.experience else self.limit
        advice = f"and there are {available:,} to spend; set a larger budget, or more experience"
        if cost > max(available, begun.points.spent):
            points = counted(cost, "point")
            raise Unmet(f"the cheapest build that meets this costs {points}, {advice}")
        if self.experience and cost > self.limit:
            cost = self._cost_as_a_veteran(self.limit - advantages) + advantages
            if cost > available:
                raise Unmet(
                    f"no level is free in play, so with {self.limit:,} spent at creation "
                    f"this comes to {counted(cost, 'point')}, {advice}"
                )

    def _cost_as_a_veteran(self, points: int) -> int:
        """What the target comes to, if it is begun with these points and finished in play."""
        build = self.begun.build.copy()
        for dialect in self.target.tongues:
            speak(build, dialect)
        build.settle_for(self.target)
        buy_towards(build, self.target, points - spent(build))
        rest = build.steps_to(solve(build, self.required, bonus={}))
        return spent(build) + _price_in_play(build, rest, {})

    def _solved(self) -> Build:
        """The cheapest build, trying ever lower attributes until the ceilings can be kept.

        A ceiling on a skill may need its attribute below +0, and lower still to leave room for
        levels that the skill must have.
        """
        most = SPECIALTY * NATIVE_LEVEL
        for room in range(most):
            try:
                return self._solved_with(room)
            except Unmet:
                if all(allowed.high == ANY.high for allowed in self.required.values()):
                    raise
        return self._solved_with(most)

    def _solved_with(self, room: int) -> Build:
        """The cheapest build with each attribute up to `room` levels under its traits' ceilings."""
        build = self.begun.build.copy()
        for trait, allowed in self.required.items():
            attribute = trait.line[ATTRIBUTE]
            held = trait.tier * (NATIVE_LEVEL if trait.language else 1)
            level = min(allowed.high - min(room, held), attribute.high)
            while trait is attribute and level in allowed.barred:
                level -= 1
            self._lower(build, attribute, level)
        if build.level(build.size) < self.begun.build.level(build.size):
            for attribute in (build.strength, build.toughness):
                self._lower(build, attribute, build.level(build.size))
        return _meet(self.brief, build, self.required)

    def _lower(self, build: Build, attribute: Trait, level: int) -> None:
        """Lowers an attribute to this level, unless the player has set it."""
        if level < build.level(attribute) and not self.begun.build.level(attribute):
            build.set(attribute, max(level, attribute.low))


def _refuse_a_misspelling(trait: Trait) -> None:
    for new in trait.line:
        # A path may start at any tier, so what looks like a new attribute may misspell any name.
        listed = new.parent.children if new.tier else new.parent.descendants()
        if not new.listed and (hint := did_you_mean(new.name, listed)):
            raise BadInput(f"unknown name {new.name!r}{hint} If it is new, write /{trait.path}")


def _measure(trait: Trait) -> Measure:
    attribute = trait.line[ATTRIBUTE]
    if trait is attribute:
        return Measure(trait.path, "attribute", BONUS, trait.low, trait.high, absent="zero")
    return Measure(trait.path, "skill", BONUS, attribute.low, absent="parent")


def _languages(rules: Rules[ExemplarPack]) -> dict[str, str]:
    return {slug(language.name): language.name for language in rules.pack.languages}


def _is_on_a_trait(requirement: Requirement) -> bool:
    return requirement.measure.kind != "fact" or requirement.measure.key in SCALED_VALUES


def _meet(brief: Brief, build: Build, required: Required) -> Build:
    """The cheapest build at creation for these requirements, and any native language asked for."""
    free = brief.rules.number("free-languages")
    asked = any(each.measure.key == NATIVE_LANGUAGE for each in brief.requirements)
    if (asked or "language" in brief.settings) and not build.tongues:
        if not free:
            raise Unmet("nobody has a native language while free-languages is 0")
        build = build.copy()
        speak(build, _native_dialect(brief, required))
    return solve(build, required, languages=free - len(build.tongues))


def _price_in_play(build: Build, wanted: list[Trait], bonus: Mapping[Trait, int]) -> int:
    """The general experience that these levels take, after each tier's own."""
    build = build.copy()
    prices = dict.fromkeys(wanted, 0)
    for trait in wanted:
        prices[trait] += price(build, trait, in_play=True)
        build.rise(trait)
    return sum(max(cost - bonus.get(trait, 0), 0) for trait, cost in prices.items())


def _refuse_another_language(before: Evaluation, brief: Brief) -> None:
    wanted = brief.settings.get("language")
    spoken = [slug(dialect.parent.name) for dialect in before.draft.build.tongues[:1]]
    if wanted and spoken != [wanted] and (spoken or before.character.ledger):
        raise Unmet("this character's native language is settled, and the search keeps it")


def _native_dialect(brief: Brief, required: Required) -> Trait:
    """An allowed dialect: the one that the requirements ask most of, or else a random one."""
    dialects: list[Trait] = [
        dialect
        for language in brief.rules.pack.languages
        if brief.allows(NATIVE_LANGUAGE, language.name)
        and brief.settings.get("language") in (None, slug(language.name))
        for dialect in language.children
    ]
    if not dialects:
        raise Unmet("no native language meets all that is asked of it")
    brief.rng.shuffle(dialects)
    out_of_period = world_for(brief).lacks
    dialects.sort(key=lambda each: each in out_of_period)
    return max(dialects, key=lambda each: [required.get(t, ANY).low for t in each.line[::-1]])


def _at_creation(before: Evaluation, brief: Brief) -> Character:
    build: Build = before.draft.build
    best = _meet(brief, build, required_of(build.tree, brief.requirements))
    character = before.character
    tongues = {each.tail: 1 for each in best.tongues if each not in build.tongues}
    levels = {build.row_id(trait): best.level(trait) for trait in build.steps_to(best)}
    for key, more in ((LANGUAGES, tongues), (RATINGS, levels)):
        if more and (question := before.question(key)):
            given = question.answer if isinstance(question.answer, dict) else {}
            character = character.with_answer(key, given | more)
    return character


def _in_play(before: Evaluation, brief: Brief) -> Character:
    hero: Hero = before.draft
    best = solve(hero.build, required_of(hero.build.tree, brief.requirements), bonus=hero.bonus)
    wanted = hero.build.steps_to(best)
    owed = _price_in_play(hero.build, wanted, hero.bonus)
    if owed > max(hero.experience, 0):
        raise Unmet(
            "creation is closed, so further levels are bought with experience: the cheapest "
            f"way costs {counted(owed, 'point')}, and the character has {hero.experience:,}"
        )
    entries, today = [], datetime.date.today()
    for trait in wanted:
        entries.append(purchase(brief.rules.in_play, offer_for(hero, trait), (), today))
        apply(hero, entries[-1])
    return replace(before.character, ledger=(*before.character.ledger, *entries))
