"""Rolled characters: the requirements first, then an archetype, then a pastime or two."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rollsheet.core.ask import Budgeting, Rows
from rollsheet.core.character import Entry
from rollsheet.core.errors import Unmet
from rollsheet.core.game import Brief, Policy
from rollsheet.core.ledger import AWARD, Ledger
from rollsheet.core.looks import GROWN_UP
from rollsheet.core.names import is_name
from rollsheet.core.questions import Values
from rollsheet.core.words import counted
from rollsheet.games.exemplar.advancement import offer_for
from rollsheet.games.exemplar.creation import priced, rated, spent
from rollsheet.games.exemplar.draft import (
    ABOUT,
    AGE,
    BUDGET,
    CONCEPT,
    LANGUAGES,
    RATINGS,
    Build,
    Hero,
    Picks,
)
from rollsheet.games.exemplar.model import Archetype, ExemplarPack
from rollsheet.games.exemplar.npc import person
from rollsheet.games.exemplar.npc.orders import WorkedOrder, buy_towards, required_of
from rollsheet.games.exemplar.npc.picture import own_words, picture_for
from rollsheet.games.exemplar.npc.spender import Spender
from rollsheet.games.exemplar.npc.world import world_for
from rollsheet.games.exemplar.solver import Required, solve
from rollsheet.games.exemplar.traits import (
    ADVANTAGES,
    ATTRIBUTE,
    DISADVANTAGES,
    IN_ORDER,
    SKILL,
    Trait,
)

# The weight of a line says how often it is raised, compared with the others.
CORE_WEIGHTS = (6.0, 4.0, 3.0, 2.0)
"""For the archetype's core skills, in order."""
IDEA_WEIGHTS = (6.0, 5.0, 4.0, 2.0)
"""For what a player's idea is best at, best first."""
BEGUN_WEIGHT = 3.0
SIDELINE_WEIGHT = 0.7
POINTS_PER_SIDELINE, SIDELINES_PER_PASTIME = 9, 3

YEARS = (17, 55, 24)
"""The least, most and likeliest age, before years are added for the character's points."""
POINTS_A_YEAR = 8
MOST_YEARS_FROM_POINTS = 20
CHILD = "Child"
POCKET_MONEY = range(5, 65, 5)

LITERACY = ("Literacy", "Everyday")
POINTS_FOR_READING = 2
"""What the first level of the dearest script costs."""

CHANCE_OF_A_WEAKNESS = 0.5
WEAKNESS_LEVELS = (-1, -1, -2)
CHANCE_OF_NO_ADVANTAGE = 0.5
LEAST_POINTS_FOR_AN_ADVANTAGE = 15
DISADVANTAGE_COUNTS = (1, 1, 2)
CHANCE_OF_A_TYPICAL_DISADVANTAGE = 0.85
SERIOUSNESS = (1, 1, 2, 2, 3)
NAMED_SERIOUSNESS = 3
"""How serious a disadvantage is if the player's words name it."""


class ExemplarPolicy(Policy[Hero]):
    """Meets the requirements at the least cost, and spends the rest on an archetype.

    A line is an attribute, a skill, a subskill and a specialty, each under the last. `lines` has
    the narrowest tier of each line that the character works at, with its weight.

    A character that `follows_idea` is made for a player: it can read, has the pack's essentials,
    and has no weakness that the player did not ask for.
    """

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.pack: ExemplarPack = brief.rules.pack
        self.rng = brief.rng
        self.order = WorkedOrder(brief)
        self.picture = picture_for(brief)
        self.world = world_for(brief).shunning(self.picture.shunned)
        self.trade = self._trade()
        self.follows_idea = bool(self.picture.skills or (brief.idea and brief.idea == self.trade))
        self.archetype = self.pack.archetypes.get(self.trade) or self.pack.anyone
        self.lines: dict[Trait, float] = {}
        self._must_read = self.follows_idea or self.world.era.literate
        self._reads = self._must_read or self.archetype.literate

    def text(self, key: str) -> str:
        if key == CONCEPT:
            return self._concept()
        if key == "name":
            spoken = [dialect.parent for dialect in self.draft.build.tongues[:1]]
            for people in self.pack.names.values():
                if self.pack.followed.get(people.language) in spoken:
                    return self.name_from(self.world.names_of(people))
        if key.startswith(f"{ABOUT}.{DISADVANTAGES}.") and (
            said := self.picture.troubles.get(key.rpartition(".")[2])
        ):
            return said
        if self.brief.wordless and person.is_only_words(key):
            return ""
        told = person.text(key, self.draft, self.world, self.trade, self.position)
        return super().text(key) if told is None else told

    def number(self, key: str, low: int, high: int) -> int | None:
        if key == BUDGET:
            return self.order.budget if self.order.budget != self.draft.budget else None
        if key == AGE and (told := self.brief.age):
            wish = min(self.any_of(told.years(self.archetype.youngest)), high)
        elif key == AGE:
            years_from_points = (self.order.budget + self.order.experience) // POINTS_A_YEAR
            wish = min(years_from_points, MOST_YEARS_FROM_POINTS) + round(
                self.rng.triangular(*YEARS)
            )
            wish = max(wish, self.archetype.youngest)
        else:
            wish = self.any_of(POCKET_MONEY)
        return self.order.nearest(key, wish, low, high) if self.brief.requirements else wish

    def allocate(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        if key == LANGUAGES:
            return self._languages(values)
        return self._ratings(values) if key == RATINGS else self._disadvantages(values)

    def advance(self, ledger: Ledger[Hero]) -> None:
        hero = self.draft
        if not self.order.experience:
            return
        ledger.enter(Entry(AWARD, amount=self.order.experience, reason="earlier adventures"))

        def buy(trait: Trait) -> None:
            ledger.buy(offer_for(hero, trait), self.rng)

        build = hero.build
        required = required_of(build.tree, self.brief.requirements)
        spender = Spender(build, hero.experience, required, buy, in_play=True)
        try:
            wanted = build.steps_to(solve(build, required, bonus={}))
        except Unmet:
            return
        if all(map(spender.pay_for, wanted)):
            self.lines = {build.tree.at(end.id): weight for end, weight in self.lines.items()}
            self._spend(spender)

    def _concept(self) -> str:
        """The player's own words, or else the trade. A child has none unless one was ordered."""
        if "archetype" not in self.brief.settings:
            if words := own_words(self.brief):
                return words
            age = self.brief.answers.get(AGE, self.brief.allowed(AGE).high)
            if isinstance(age, int) and age < GROWN_UP and not self.follows_idea:
                return CHILD
        return self.world.occupations.get(self.trade, "")

    def _trade(self) -> str:
        """The archetype that was set or named, or one that suits what is begun and required."""
        if not self.pack.archetypes:
            return ""
        if "archetype" in self.brief.settings:
            return str(self.brief.settings["archetype"])
        if self.brief.idea:
            return self.brief.idea
        target = self.order.target
        held = {t: n for t, n in target.levels.items() if n > 0 and t not in target.native}
        held |= {tier: 1 for end in self.picture.skills for tier in end.line if tier not in held}
        trades = self.world.usual_trades
        if not held:
            return self.any_of(trades)

        def suits(archetype: Archetype) -> float:
            core = self._traits_near(path for paths in archetype.core for path in paths)
            sidelines = self._traits_near(archetype.sidelines)
            fit = 0
            for trait, level in held.items():
                if trait in core:
                    fit += 3 * level
                elif trait in sidelines:
                    fit += level
            # The high power makes the best fit nearly sure to be picked.
            return 0.01 + fit**6

        return self.weighted({key: suits(self.pack.archetypes[key]) for key in trades})

    def _traits_near(self, paths: Iterable[str]) -> set[Trait]:
        """The traits at these paths, with those above them and those directly under them."""
        ends = [self.pack.followed[path] for path in paths]
        return {trait for end in ends for trait in (*end.line, *end.children)}

    def _languages(self, values: dict[str, int]) -> Values:
        """Takes any required languages, and picks the rest. The first is one that has names."""
        begun, target = self.order.begun.build, self.order.target
        values |= {each.tail: 1 for each in target.tongues if each not in begun.tongues}
        spare = self.brief.rules.number("free-languages") - len(target.tongues)
        if spare < 1:
            return values
        # A language that is begun or asked about is left as it is.
        closed = {t.line[SKILL] for t in (*target.levels, *self.order.required) if t.language}
        languages = [each for each in self.pack.languages if each.parent not in closed]
        peoples = [self.pack.followed.get(people.language) for people in self.pack.names.values()]
        if not values and (native := self._language_of_idea(peoples, languages)):
            values[self.world.suiting(native)[0].tail] = 1
            languages.remove(native[0].parent)
            spare -= 1
        for _ in range(min(spare, len(languages))):
            named = [] if values else [each for each in languages if each in peoples]
            language = self.position.in_rotation(named) if named else self.any_of(languages)
            languages.remove(language)
            values[self.any_of(self.world.suiting(language.children)).tail] = 1
        return values

    def _language_of_idea(self, peoples: list[Trait | None], free: list[Trait]) -> list[Trait]:
        """The dialects that the player's words call for.

        If they name none, every idea gets the same language, so that a party can talk.
        """
        wanted = self.picture.language
        if wanted is None and self.follows_idea and peoples:
            wanted = peoples[0]
        if wanted is None:
            return []
        for language in free:
            if dialects := [each for each in language.children if wanted in each.line]:
                return dialects
        return []

    def _ratings(self, values: dict[str, int]) -> Values:
        """Buys what the requirements need, and if that succeeds, spends the rest in character."""
        build, advantages = rated(self.draft, values)
        before = dict(build.levels)
        required = required_of(build.tree, self.brief.requirements)
        left, reached = self._buy_required(build, advantages)
        if reached:
            spender = Spender(build, left, required, build.rise, in_play=False)
            if not values:
                self._set_size_and_weakness(spender)
                values |= self._advantage(spender)
            self._spend(spender)
        changed = [trait for trait, level in build.levels.items() if level != before.get(trait, 0)]
        return values | {build.row_id(t): build.level(t) for t in sorted(changed, key=IN_ORDER)}

    def _buy_required(self, build: Build, advantages: Picks) -> tuple[int, bool]:
        """Buys the order's cheapest build. Returns the points left, and whether it got all."""
        order = self.order
        if not self.brief.requirements:
            return order.limit - priced(self.draft, build, advantages)[0].spent, True
        goal = build.copy()
        for trait, level in order.target.levels.items():
            if level != order.begun.build.level(trait):
                goal.set(build.tree.at(trait.id), level)
        build.settle_for(goal)
        budget, _ = priced(self.draft, build, advantages)
        return buy_towards(build, goal, order.limit - budget.spent)

    def _set_size_and_weakness(self, spender: Spender) -> None:
        """Gives a new character its Size, and perhaps a weakness."""
        build, archetype = spender.build, self.archetype
        fixed = {trait.line[ATTRIBUTE] for trait in spender.required}
        wishes = {}
        if not fixed & set(build.body):
            wishes[build.size] = size = self.any_of(archetype.size)
            wishes[build.strength] = min(size, 0)
        if archetype.weak and not self.follows_idea and self.rng.random() < CHANCE_OF_A_WEAKNESS:
            wishes[self.pack.traits[self.any_of(archetype.weak)]] = self.any_of(WEAKNESS_LEVELS)
        wishes = {trait: level for trait, level in wishes.items() if level and trait not in fixed}
        if not wishes:
            return
        shaped = build.copy()
        for trait, level in wishes.items():
            shaped.set(trait, max(trait.low, min(level, trait.high)))
        cost = spent(shaped) - spent(build)
        kept = POINTS_FOR_READING if self._must_read and cost > 0 else 0
        if cost + kept <= spender.left:
            spender.left -= cost
            build.levels, build.held = shaped.levels, shaped.held

    def _advantage(self, spender: Spender) -> dict[str, int]:
        """Sometimes buys one of the archetype's advantages, for up to a tenth of the points."""
        if not self.archetype.advantages or spender.left < LEAST_POINTS_FOR_AN_ADVANTAGE:
            return {}
        if self.rng.random() < CHANCE_OF_NO_ADVANTAGE or person.is_child(self.draft):
            return {}
        points = 1 + int(self.rng.random() * min(spender.left / 10, 10))
        spender.left -= points
        return {f"{ADVANTAGES}/{self.any_of(self.archetype.advantages)}": points}

    def _spend(self, spender: Spender) -> None:
        """Picks the lines, buys the first levels of each, and raises them by their weights.

        Any points left go on first levels of more sidelines, then pastimes, and at last anything.
        """
        build, archetype = spender.build, self.archetype
        if not self.lines:
            self._choose_core(build, spender.required)
        if not self.pack.bookish_traits.isdisjoint(self.lines):
            self._reads = True
        sidelines = [self.pack.followed[path] for path in archetype.sidelines]
        sidelines = [trait for trait in sidelines if trait not in self.world.lacks]
        if not self._reads:
            sidelines = [trait for trait in sidelines if trait not in self.pack.bookish_traits]
        self.rng.shuffle(sidelines)
        sideline_count = (spender.left + 5) // POINTS_PER_SIDELINE
        scripts = self._script(build) if self._reads else []
        essentials = self._essentials(sidelines) if self.follows_idea else []
        if self.follows_idea:
            sideline_count = max(sideline_count - len(self.pack.essentials), 0)
        for trait in (*scripts, *essentials, *sidelines[:sideline_count]):
            self.lines.setdefault(self._specialty_under(build, trait), SIDELINE_WEIGHT)
        if self._must_read:
            spender.buy_first_levels(end for end in self.lines if end.line[SKILL].script)
        pastimes = self._pastimes(build)
        spender.buy_first_levels(
            [*self.lines, *islice(pastimes, max(sideline_count, 0) // SIDELINES_PER_PASTIME)]
        )
        lead = (
            max(self.lines, key=self.lines.__getitem__, default=None) if self.follows_idea else None
        )
        spender.raise_lines(self.lines, self.rng, lead)
        if spender.left <= 0:
            return
        spender.buy_first_levels(
            self._specialty_under(build, trait) for trait in sidelines[sideline_count:]
        )
        spender.buy_first_levels(pastimes)
        spender.buy_first_levels(t for t in self.pack.traits.values() if t not in self.world.lacks)

    def _choose_core(self, build: Build, required: Required) -> None:
        """Carries on with what is begun or required, and fills in the archetype round it."""
        begun = [t for t, n in build.levels.items() if n > 0 and t.tier and not build.held.get(t)]
        sought = [trait for trait, allowed in required.items() if trait.tier and allowed.low > 0]
        for trait in (*sought, *begun):
            if trait not in build.native:
                self.lines.setdefault(self._specialty_under(build, trait), BEGUN_WEIGHT)
        if self.follows_idea:
            best_at = self.world.best_at(self.archetype, self.picture.skills)
            for trait, weight in zip(best_at, IDEA_WEIGHTS, strict=False):
                self.lines[self._specialty_under(build, trait)] = weight
            return
        taken = {end.line[SKILL] for end in self.lines}
        for place, paths in enumerate(self.archetype.core):
            choices = [self.pack.followed[path] for path in paths]
            if not any(choice.line[SKILL] in taken for choice in choices):
                weight = CORE_WEIGHTS[min(place, len(CORE_WEIGHTS) - 1)]
                choice = self.any_of(self.world.suiting(choices))
                self.lines.setdefault(self._specialty_under(build, choice), weight)

    def _essentials(self, sidelines: list[Trait]) -> list[Trait]:
        """A line for each essential that is lacking: a sideline if one will do."""
        taken, wanted = {end.line[SKILL] for end in self.lines}, []
        for essential in self.pack.essentials.values():
            usual = self.world.suiting(self.pack.traits_at(essential.paths))
            skills = [trait.line[SKILL] for trait in usual]
            if skills and taken.isdisjoint(skills):
                own = [each for skill in skills for each in sidelines if skill in each.line]
                wanted.append((own or usual)[0])
        return wanted

    def _script(self, build: Build) -> list[Trait]:
        """The script of the native language, as a list of one trait or none.

        If the pack lists none, it is of the same kind as a related language's, or else an alphabet.
        """
        if not (build.tongues and self.pack.has_writing):
            return []
        intelligence, group, language, _ = build.tongues[0].line
        for neighbour in (language, *group.children):
            for kind in ("Alphabet", "Glyphics"):
                if script := build.tree.find(intelligence, f"{neighbour.name} {kind}"):
                    return [script] if neighbour is language else _own_script(build, language, kind)
        return _own_script(build, language, "Alphabet")

    def _pastimes(self, build: Build) -> Iterator[Trait]:
        for _ in self.world.pastimes:
            yield self._specialty_under(build, self.any_of(self.world.pastimes))

    def _specialty_under(self, build: Build, trait: Trait) -> Trait:
        """A specialty under the trait: one that is already held, or else a random one."""
        while children := build.children(trait):
            if build.held.get(trait):
                children = [child for child in children if build.level(child) > 0]
            if not self._reads:
                bookish = self.pack.bookish_traits
                children = [each for each in children if each not in bookish] or children
            trait = self.any_of(self.world.suiting(children))
        return trait

    def _disadvantages(self, values: dict[str, int]) -> Values:
        """Those that the player's words name, or else one or two; and as many as are required."""
        required = self.brief.rules.number("required-disadvantages")
        if not values:
            values = dict.fromkeys(self.picture.troubles, NAMED_SERIOUSNESS)
        usual = 0 if values else min(self.any_of(DISADVANTAGE_COUNTS), len(self.pack.disadvantages))
        wanted = required if person.is_child(self.draft) else max(required, usual)
        while sum(value > 0 for value in values.values()) < wanted:
            untaken = [key for key in self.pack.disadvantages if values.get(key, 0) < 1]
            if not untaken:
                few = counted(len(self.pack.disadvantages), "disadvantage")
                raise Unmet(f"required-disadvantages is {required}, and the pack lists {few}")
            typical = [key for key in self.archetype.disadvantages if key in untaken]
            choices = untaken
            if typical and self.rng.random() < CHANCE_OF_A_TYPICAL_DISADVANTAGE:
                choices = typical
            values[self.any_of(choices)] = self.any_of(SERIOUSNESS)
        return values


def _own_script(build: Build, language: Trait, kind: str) -> list[Trait]:
    """The line of a script that the pack does not list, unless its name would be too long."""
    name = f"{language.name} {kind}"
    if not is_name(name):
        return []
    return [build.tree.under(language.line[ATTRIBUTE], (name, *LITERACY))]
