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
)
from rollsheet.games.exemplar.model import Archetype, ExemplarPack
from rollsheet.games.exemplar.npc import person
from rollsheet.games.exemplar.npc.orders import WorkedOrder, head_for, required_of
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

CORE_WEIGHTS = (6.0, 4.0, 3.0, 2.0)
IDEA_WEIGHTS = (6.0, 5.0, 4.0, 2.0)
"""For what a player's idea is best at, best first."""
SIDELINE_WEIGHT = 0.7
BEGUN_WEIGHT = 3.0
YEARS = (17, 55, 24)
"""The least, most and likeliest age, before the years that the points stand for."""
POINTS_A_YEAR = 8
MOST_SEASONING = 20
LITERACY = ("Literacy", "Everyday")
POINTS_FOR_READING = 2
"""What the first level of the dearest script costs."""
CHILD = "Child"
NAMED_TROUBLE = 3
"""How serious a disadvantage is if the player thought it worth a word."""


class ExemplarPolicy(Policy[Hero]):
    """`lines` holds the narrowest tier of each line that the character works at, with a weight.

    A character is `imagined` if it follows a player's idea. It is then made for play: it reads,
    has the pack's essentials, and has no weakness that the player did not ask for.
    """

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.pack: ExemplarPack = brief.rules.pack
        self.rng = brief.rng
        self.order = WorkedOrder(brief)
        self.picture = picture_for(brief)
        self.world = world_for(brief).shunning(self.picture.shunned)
        self.trade = self._trade()
        self.imagined = bool(self.picture.skills or (brief.idea and brief.idea == self.trade))
        self.archetype = self.pack.archetypes.get(self.trade) or self.pack.anyone
        self.lines: dict[Trait, float] = {}
        self._must_read = self.imagined or self.world.era.literate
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
            seasoned = (self.order.budget + self.order.experience) // POINTS_A_YEAR
            wish = min(seasoned, MOST_SEASONING) + round(self.rng.triangular(*YEARS))
            wish = max(wish, self.archetype.youngest)
        else:
            wish = self.any_of(range(5, 65, 5))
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
            if isinstance(age, int) and age < GROWN_UP and not self.imagined:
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
            core = self._covered(path for paths in archetype.core for path in paths)
            sidelines = self._covered(archetype.sidelines)
            fit = sum(n * (3 if t in core else t in sidelines) for t, n in held.items())
            return 0.01 + fit**6

        return self.weighted({key: suits(self.pack.archetypes[key]) for key in trades})

    def _covered(self, paths: Iterable[str]) -> set[Trait]:
        ends = [self.pack.followed[path] for path in paths]
        return {trait for end in ends for trait in (*end.line, *end.children)}

    def _languages(self, values: dict[str, int]) -> Values:
        begun, target = self.order.begun.build, self.order.target
        values |= {each.tail: 1 for each in target.tongues if each not in begun.tongues}
        spare = self.brief.rules.number("free-languages") - len(target.tongues)
        if spare < 1:
            return values
        # A language that is begun or asked about is left as it is.
        closed = {t.line[SKILL] for t in (*target.levels, *self.order.required) if t.language}
        languages = [each for each in self.pack.languages if each.parent not in closed]
        peoples = [self.pack.followed.get(people.language) for people in self.pack.names.values()]
        if not values and (native := self._imagined_language(peoples, languages)):
            values[self.world.suiting(native)[0].tail] = 1
            languages.remove(native[0].parent)
            spare -= 1
        for _ in range(min(spare, len(languages))):
            named = [] if values else [each for each in languages if each in peoples]
            language = self.position.in_rotation(named) if named else self.any_of(languages)
            languages.remove(language)
            values[self.any_of(self.world.suiting(language.children)).tail] = 1
        return values

    def _imagined_language(self, peoples: list[Trait | None], free: list[Trait]) -> list[Trait]:
        """The dialects that the words call for. Other ideas share a language, as a party must."""
        wanted = self.picture.language
        if wanted is None and self.imagined and peoples:
            wanted = peoples[0]
        for language in free:
            if dialects := [each for each in language.children if wanted in each.line]:
                return dialects
        return []

    def _ratings(self, values: dict[str, int]) -> Values:
        build, advantages = rated(self.draft, values)
        before, target = build.copy(), self.order.target
        required = required_of(build.tree, self.brief.requirements)
        goal = build.copy()
        for trait, level in target.levels.items():
            if level != self.order.begun.build.level(trait):
                goal.set(build.tree.at(trait.id), level)
        build.settle_for(goal)
        left = self.order.limit - priced(self.draft, build, advantages)[0].spent
        left, reached = head_for(build, goal, left)
        if reached:
            spender = Spender(build, left, required, build.rise, in_play=False)
            if not values:
                self._shape(spender)
                values |= self._advantage(spender)
            self._spend(spender)
        changed = [trait for trait, level in build.levels.items() if level != before.level(trait)]
        return values | {build.row_id(t): build.level(t) for t in sorted(changed, key=IN_ORDER)}

    def _shape(self, spender: Spender) -> None:
        """Gives a new character its Size, and perhaps a weakness."""
        build, archetype = spender.build, self.archetype
        fixed = {trait.line[ATTRIBUTE] for trait in spender.required}
        wishes = {}
        if not fixed & set(build.body):
            wishes[build.size] = size = self.any_of(archetype.size)
            wishes[build.strength] = min(size, 0)
        if archetype.weak and not self.imagined and self.rng.random() < 0.5:
            wishes[self.pack.traits[self.any_of(archetype.weak)]] = self.any_of((-1, -1, -2))
        shaped = build.copy()
        for trait, level in wishes.items():
            if trait not in fixed and level:
                shaped.set(trait, max(trait.low, min(level, trait.high)))
        cost = spent(shaped) - spent(build)
        kept = POINTS_FOR_READING if self._must_read and cost > 0 else 0
        if cost + kept <= spender.left:
            spender.left -= cost
            build.levels, build.held = shaped.levels, shaped.held

    def _advantage(self, spender: Spender) -> dict[str, int]:
        if not self.archetype.advantages or spender.left < 15 or self.rng.random() < 0.5:
            return {}
        if person.is_child(self.draft):
            return {}
        points = 1 + int(self.rng.random() * min(spender.left / 10, 10))
        spender.left -= points
        return {f"{ADVANTAGES}/{self.any_of(self.archetype.advantages)}": points}

    def _spend(self, spender: Spender) -> None:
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
        breadth = (spender.left + 5) // 9
        scripts = self._script(build) if self._reads else []
        essentials = self._essentials(sidelines) if self.imagined else []
        if self.imagined:
            breadth = max(breadth - len(self.pack.essentials), 0)
        for trait in (*scripts, *essentials, *sidelines[:breadth]):
            self.lines.setdefault(self._narrowed(build, trait), SIDELINE_WEIGHT)
        if self._must_read:
            spender.use_up(end for end in self.lines if end.line[SKILL].script)
        pastimes = self._pastimes(build)
        spender.use_up([*self.lines, *islice(pastimes, max(breadth, 0) // 3)])
        lead = max(self.lines, key=self.lines.__getitem__, default=None) if self.imagined else None
        spender.deepen(self.lines, self.rng, lead)
        if spender.left <= 0:
            return
        spender.use_up(self._narrowed(build, trait) for trait in sidelines[breadth:])
        spender.use_up(pastimes)
        spender.use_up(t for t in self.pack.traits.values() if t not in self.world.lacks)

    def _choose_core(self, build: Build, required: Required) -> None:
        """Carries on with what is begun or required, and fills in the archetype round it."""
        begun = [t for t, n in build.levels.items() if n > 0 and t.tier and not build.held.get(t)]
        sought = [trait for trait, allowed in required.items() if trait.tier and allowed.low > 0]
        for trait in (*sought, *begun):
            if trait not in build.native:
                self.lines.setdefault(self._narrowed(build, trait), BEGUN_WEIGHT)
        if self.imagined:
            best_at = self.world.best_at(self.archetype, self.picture.skills)
            for trait, weight in zip(best_at, IDEA_WEIGHTS, strict=False):
                self.lines[self._narrowed(build, trait)] = weight
            return
        taken = {end.line[SKILL] for end in self.lines}
        for place, paths in enumerate(self.archetype.core):
            choices = [self.pack.followed[path] for path in paths]
            if not any(choice.line[SKILL] in taken for choice in choices):
                weight = CORE_WEIGHTS[min(place, len(CORE_WEIGHTS) - 1)]
                choice = self.any_of(self.world.suiting(choices))
                self.lines.setdefault(self._narrowed(build, choice), weight)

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
        """The writing of the native language. One that is not listed is like its neighbours'.

        With no neighbour to go by, it is an alphabet.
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
            yield self._narrowed(build, self.any_of(self.world.pastimes))

    def _narrowed(self, build: Build, trait: Trait) -> Trait:
        """A specialty under the trait: one that is held, or else any."""
        while children := build.children(trait):
            if build.held.get(trait):
                children = [child for child in children if build.level(child) > 0]
            if not self._reads:
                bookish = self.pack.bookish_traits
                children = [each for each in children if each not in bookish] or children
            trait = self.any_of(self.world.suiting(children))
        return trait

    def _disadvantages(self, values: dict[str, int]) -> Values:
        required = self.brief.rules.number("required-disadvantages")
        if not values:
            values = dict.fromkeys(self.picture.troubles, NAMED_TROUBLE)
        usual = 0 if values else min(self.any_of((1, 1, 2)), len(self.pack.disadvantages))
        wanted = required if person.is_child(self.draft) else max(required, usual)
        while sum(value > 0 for value in values.values()) < wanted:
            untaken = [key for key in self.pack.disadvantages if values.get(key, 0) < 1]
            if not untaken:
                few = counted(len(self.pack.disadvantages), "disadvantage")
                raise Unmet(f"required-disadvantages is {required}, and the pack lists {few}")
            typical = [key for key in self.archetype.disadvantages if key in untaken]
            choices = typical if typical and self.rng.random() < 0.85 else untaken
            values[self.any_of(choices)] = self.any_of((1, 1, 2, 2, 3))
        return values


def _own_script(build: Build, language: Trait, kind: str) -> list[Trait]:
    """The line of a script that the pack does not list, unless its name would be too long."""
    name = f"{language.name} {kind}"
    if not is_name(name):
        return []
    return [build.tree.under(language.line[ATTRIBUTE], (name, *LITERACY))]
