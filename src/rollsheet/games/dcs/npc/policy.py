"""The decisions of a rolled character: a concept, a life that leads to it, and what it taught."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import ceil

from rollsheet.core.ask import Budgeting, Rows
from rollsheet.core.evaluate import FACE
from rollsheet.core.game import Brief, Policy
from rollsheet.core.looks import GROWN_UP
from rollsheet.core.names import find
from rollsheet.core.questions import Values
from rollsheet.core.words import listed
from rollsheet.games.dcs import creation, model
from rollsheet.games.dcs.aspects import aspect_price, most_levels
from rollsheet.games.dcs.draft import Hero, given
from rollsheet.games.dcs.model import CHILDHOOD_YEARS, OLDEST, YEAR, Ability
from rollsheet.games.dcs.npc import described, leftovers, person, plan
from rollsheet.games.dcs.npc.ability_buyer import AbilityBuyer
from rollsheet.games.dcs.npc.leftovers import MOST_LEVELS
from rollsheet.games.dcs.npc.orders import Required, native_languages, required_words

BEST_SCORES = (11, 12, 12, 13, 13, 14, 15)
BEST_SCORES_OF_A_CARD = (12, 13, 13, 14)
TRIES_AT_APTITUDES = 20
APTITUDE_SCATTER, APTITUDE_SCATTER_OF_A_CARD = 2.2, 1
"""The standard deviation of an aptitude from the archetype's usual score."""
NEAREST_AGES = 6
"""If the age drawn is not allowed, one is picked from this many that are nearest to it."""
CHANCE_OF_NO_ASPECTS = 0.3
WEIGHT_OF_A_SUITED_BONUS = 4
DEAR_ASPECT = 10
"""An aspect that costs this much a level is taken only once."""
SCHOOLING_MARGIN = 1.5
"""A life is made this much longer than the schooling it needs, so that it is not all school."""


class DcsPolicy(Policy[Hero]):
    """Keeps every number that a player gave, unless a pool or a requirement calls for more.

    If the player has chosen a life, it stays as it was shown to them, so long as it pays for the
    abilities that they bought. `best` is the score that the chief ability aims for.
    """

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.pack, self.rng = draft.pack, brief.rng
        self.outline = plan.pick_outline(draft.pack, brief)
        self.life_is_chosen = any(
            key.startswith(("background", "period.")) for key in brief.answers
        )
        chosen = any(key.startswith(("aspects", "abilities.")) for key in brief.answers)
        self.player_has_begun = self.life_is_chosen or chosen
        self.spends_all = self.player_has_begun or bool(brief.idea)
        self.ages: Sequence[int] = range(CHILDHOOD_YEARS, OLDEST + 1)
        if brief.requirements:
            self.ages = brief.allowed("age").within(CHILDHOOD_YEARS, OLDEST) or self.ages
        self.best = self.any_of(BEST_SCORES_OF_A_CARD if brief.idea else BEST_SCORES)
        self.age = self._usual_age()

    def choose(self, key: str, legal: Sequence[str]) -> str:
        """The native language, or the background."""
        return self._language() if key == "language" else self.outline.background

    def text(self, key: str) -> str:
        """The concept, an unlisted language, a name to suit it, and what each period brought."""
        if self.brief.wordless and (key == "equipment" or key.endswith(".story")):
            return ""
        if key.startswith("period."):
            return self._period_text(key)
        if key == "concept":
            return self._concept()
        if key == "equipment":
            return self._belongings()
        picture = self.outline.picture
        if key == "language.name":
            given_name = native_languages(self.brief).get(model.OTHER_LANGUAGE)
            return given_name or (picture.people.language if picture.people else "")
        if key == "name" and picture.people and self.draft.native.name == picture.people.language:
            return self.name_from(picture.people.names)
        if key == "name" and (names := self.pack.names.get(self.draft.listed_native)):
            return self.name_from(names)
        if key in FACE and self.draft.starting_age < GROWN_UP:
            return ""
        if key == "looks":
            return person.looks(self.draft, self.outline, self.position)
        if picture.era and key in FACE and key in self.pack.phrases:
            return self.position.phrase(picture.phrases(self.pack), key)
        return super().text(key)

    def _belongings(self) -> str:
        required = self._required.abilities.items()
        ordered = [each for each, (_, allowed) in required if allowed.low >= person.WORTH_A_KIT]
        age = self.draft.starting_age
        working = age > self.outline.starts_at or (bool(self.brief.idea) and age >= GROWN_UP)
        return person.belongings(self.draft, self.outline, ordered, self.position, working=working)

    def _period_text(self, key: str) -> str:
        """A period's name or its story. "" leaves the default."""
        if (planned := self._planned(key)) is None:
            return ""
        if key.endswith(".name"):
            return self._period_name(planned)
        # A period that the player renamed, or that was cut short, may not suit the sample's events.
        if planned.sample is None or key.replace(".story", ".name") in self.brief.answers:
            return ""
        if planned.years < max(planned.sample.years, 2):
            return ""
        return person.event(self.pack, self.outline, planned.sample, self.position)

    def _period_name(self, planned: plan.PlannedPeriod) -> str:
        if planned.sample is None:
            subjects = listed(self.draft.name_of(row.partition("/")[0]) for row in planned.months)
            return f"{subjects} schooling"
        if self.outline.career and person.is_career(self.pack, self.outline, planned.sample):
            return self.outline.career
        era = self.outline.picture.era
        return era.called.get(planned.sample.name, "") if era else ""

    def number(self, key: str, low: int, high: int) -> int | None:
        """The age, and the years of a period that differs from its sample."""
        if key == "age":
            as_shown = (
                self.life_is_chosen and self._age == self.pack.lives[self.draft.background].age
            )
            return None if as_shown else self._age
        planned = self._planned(key)
        schooled = self._plan and self._plan[-1].sample is None
        return planned.years if planned and schooled else None

    def allocate(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        """Aptitudes, aspects, the months of a period, or abilities."""
        if key == "aptitudes":
            return self._aptitudes(values)
        if key == "aspects":
            values = self._aspects(values or self._named_aspects())
            if self.spends_all:
                leftovers.spend_on_aspects(self.draft, self.outline, values, self._fixed)
            return values
        if key.startswith("abilities."):
            return self._ability_buyer.abilities(key.removeprefix("abilities."), values)
        return self._months(key, values)

    @cached_property
    def _required(self) -> Required:
        return Required(self.draft, self.brief)

    def _usual_age(self) -> int:
        """The age given or described, or else a random one that is likeliest near the sample's."""
        if isinstance(typed := self.brief.answers.get("age"), int):
            return min(max(typed, CHILDHOOD_YEARS), OLDEST)
        age = usual = self.pack.lives[self.outline.background].age
        if (self.brief.idea or self.brief.age) and not self.life_is_chosen:
            age = self.any_of(described.ages(self.brief, self.outline.starts_at, usual))
        elif not self.life_is_chosen:
            first = min(self.outline.starts_at + 2, usual)
            age = round(self.rng.triangular(first, usual + 28, usual - 4))
        if age in self.ages:
            return age
        return self.any_of(sorted(self.ages, key=lambda each: abs(each - age))[:NEAREST_AGES])

    def _concept(self) -> str:
        if required := required_words(self.brief, "concept"):
            return required
        if typed := described.typed_idea(self.brief):
            return typed
        concept, grown = self.outline.concept, self.age > self.outline.starts_at
        return concept if grown or not concept else f"Would-be {concept.lower()}"

    def _language(self) -> str:
        """The native language. In a batch, the usual one alternates with those that have names.

        A player's character keeps the usual one that they were shown, unless their words name
        another.
        """
        bought = [ability.id for ability in self._bought()]
        languages = list(native_languages(self.brief))
        languages = [each for each in languages if each not in bought] or languages
        if self.brief.attempt:
            # A required language may be within reach only of a native, or only of a stranger.
            return self.any_of(languages)
        usual = [each for each in languages if each == self.pack.native_language]
        if (
            self.brief.idea
            and not self.player_has_begun
            and (told := described.language(self.brief, languages))
        ):
            return told
        if (people := self.outline.picture.people) and self._is_free_to_speak(people.language):
            return find(people.language, self.pack.native_languages) or model.OTHER_LANGUAGE
        if usual and (self.player_has_begun or self.brief.idea):
            return usual[0]
        others = [each for each in languages if each in self.pack.names and each not in usual]
        alternating = [each for other in others for each in (*usual, other)]
        return self.position.in_rotation(alternating or usual or languages)

    def _is_free_to_speak(self, language: str) -> bool:
        return not self.player_has_begun and self.brief.allows("native_language", language)

    def _aptitudes(self, values: dict[str, int]) -> Values:
        """Shares out the aptitude points, so that the requirements can be learnt in time.

        Once a player has set an aptitude or chosen a life, no score falls below what they were
        shown.
        """
        start = dict.fromkeys(self.pack.aptitudes, model.LEAST_APTITUDE)
        if not self.brief.requirements and (values or self.life_is_chosen):
            start = creation.starting_aptitudes(self.draft.rules)
        start |= values
        if not self.brief.requirements:
            return self._spread(start, {}, values)
        months, required = (self.ages[-1] - CHILDHOOD_YEARS) * YEAR, self._required
        floors, ceilings = dict(start), {}
        for key, low in start.items():
            span = range(low, model.MOST_APTITUDE + 1)
            if usable := [score for score in span if required.points(key, score) is not None]:
                floors[key], ceilings[key] = usable[0], usable[-1]
        for _ in range(TRIES_AT_APTITUDES):
            scores = self._spread(floors, ceilings, values)
            needs = [required.months(key, score) for key, score in scores.items()]
            if None not in needs and sum(filter(None, needs)) <= months:
                return scores
        quickest = None if values else required.quickest()
        return quickest[1] if quickest else self._spread(start, {}, values)

    def _spread(self, start: Values, ceilings: Values, chosen: Values) -> dict[str, int]:
        """Gives each point to the aptitude that is furthest below a random target near its usual.

        Aptitudes that the player has `chosen` get points only when the others are full.
        """
        scores, pool, steps = dict(start), creation.aptitude_pool(self.draft.rules), []
        scatter = APTITUDE_SCATTER_OF_A_CARD if self.brief.idea else APTITUDE_SCATTER
        usual = {key: self.outline.aptitudes.get(key, model.AVERAGE) for key in start}
        # The one that a player set furthest below the usual is meant to be low, so it rises last.
        given_up = min(chosen, key=lambda key: chosen[key] - usual[key], default="")
        for key, low in start.items():
            target = usual[key] + self.rng.gauss(0, scatter)
            is_given_up, is_chosen = key == given_up, key in chosen
            span = range(low, ceilings.get(key, model.MOST_APTITUDE))
            steps += [(is_given_up, is_chosen, score - target, key) for score in span]
        to_spend = max(pool - sum(start.values()), 0)
        for _, _, _, key in sorted(steps)[:to_spend]:
            scores[key] += 1
        return scores

    def _named_aspects(self) -> dict[str, int]:
        """A level of each that the words name, and any penalties that it takes to pay for them."""
        aspects, picture = self.pack.aspects, self.outline.picture
        named = [key for key in picture.aspects if aspects[key].on not in self._fixed]
        if not named:
            return {}
        spared = {*self._fixed, *(aspects[key].on for key in named if aspects[key].on)}
        spared |= self._own_subjects()
        penalties = [
            key
            for key, aspect in aspects.items()
            if self._price(key) < 0 and key not in named
            if aspect.on not in spared
        ]
        self.rng.shuffle(penalties)
        levels_to_give = [key for key in penalties for _ in range(self._most_levels(key))]
        values: dict[str, int] = {}
        for key in sorted(named, key=self._price):
            tried = values | {key: 1}
            while levels_to_give and creation.aspect_budget(self.draft, tried).left < 0:
                penalty = levels_to_give.pop()
                tried[penalty] = tried.get(penalty, 0) + 1
            if creation.aspect_budget(self.draft, tried).left >= 0:
                values = tried
        return values

    def _own_subjects(self) -> set[str]:
        """The outline's abilities and their groups: what an aspect must be on to affect them."""
        abilities = self.outline.abilities
        return {*abilities, *[self.pack.catalogue[key].group for key in abilities]}

    def _aspects(self, values: dict[str, int]) -> dict[str, int]:
        """Takes a few bonuses that suit the concept, paid for by penalties that do not hurt it."""
        left = pool = creation.aspect_budget(self.draft, values).left
        if not left and (self.player_has_begun or self.rng.random() < CHANCE_OF_NO_ASPECTS):
            return values
        bonuses, penalties = [], []
        own_subjects = self._own_subjects()
        barred = self._fixed.union(self.outline.picture.avoided)
        for key, aspect in self.pack.aspects.items():
            if key in values or aspect.on in barred:
                continue
            suits = aspect.on in own_subjects
            if aspect.penalty or (aspect.cost or 0) < 0:
                if not suits and not self.player_has_begun:
                    penalties.append(key)
            elif aspect.changes == "score" or not (
                self.player_has_begun or self.brief.requirements
            ):
                if suits:
                    bonuses += [key] * WEIGHT_OF_A_SUITED_BONUS
                elif aspect.on is None:
                    bonuses.append(key)
        for _ in range(3 if pool else 2):
            if bonuses and (pool or not values) and (key := self.any_of(bonuses)) not in values:
                left = self._take(key, values, left, penalties)
        return values

    @cached_property
    def _fixed(self) -> set[str]:
        """Abilities that were bought or are required, and their groups. No aspect alters one."""
        abilities = [each for each, _ in self._required.abilities.values()] + list(self._bought())
        return {key for each in abilities for key in (each.id, each.group)}

    def _take(self, key: str, values: dict[str, int], left: int, penalties: Sequence[str]) -> int:
        """Adds levels of a bonus to `values` if they can be paid for, and returns the points left.

        The first bonus may be paid for with up to two penalties, which give back no more than it
        costs.
        """
        price = self._price(key)
        levels = self.any_of((1, 2, MOST_LEVELS)) if price < DEAR_ASPECT else 1
        levels = min(levels, self._most_levels(key))
        if 0 < price <= left:
            levels = min(levels, left // price)
        after = left - levels * price
        taken: dict[str, int] = {}
        if not values:
            for penalty in self.rng.sample(penalties, min(len(penalties), 2)):
                if after < 0 and (refund := -self._price(penalty)) > 0:
                    taken[penalty] = min(ceil(-after / refund), self._most_levels(penalty))
                    after += taken[penalty] * refund
        if after > 0:
            # The last penalty gave more than was needed, so drop any levels that can be spared.
            for penalty in taken:
                refund = -self._price(penalty)
                spare = min(after // refund, taken[penalty])
                taken[penalty] -= spare
                after -= spare * refund
        if not 0 <= after <= left:
            return left
        values |= {each: n for each, n in {key: levels, **taken}.items() if n}
        return after

    def _price(self, key: str) -> int:
        """The price of one level of an aspect, which is below 0 for a penalty."""
        return aspect_price(self.pack, self.pack.aspects[key])

    def _most_levels(self, key: str) -> int:
        """The most levels of an aspect that a rolled character takes."""
        return min(most_levels(self.pack.aspects[key]), MOST_LEVELS)

    def _bought(self) -> dict[Ability, int]:
        """Each ability that a player has bought, with its price."""
        bought = {}
        if self.player_has_begun:
            for aptitude in self.draft.tallies:
                values = given(self.brief.answers, f"abilities.{aptitude}")
                for ability, _, price in creation.purchases(self.draft, aptitude, values):
                    bought[ability] = price
        return bought

    @cached_property
    def _needs(self) -> Mapping[str, int]:
        """The points that each aptitude or group must earn, for what is required or bought."""
        needs: dict[str, int] = defaultdict(int)
        if self.brief.requirements:
            for key, score in self.draft.aptitudes.items():
                needs[key] = self._required.points(key, score.value) or 0
        for ability, price in self._bought().items():
            needs[creation.payers(self.draft, ability)[-1]] += price
        return {key: points for key, points in needs.items() if points}

    @cached_property
    def _age(self) -> int:
        """The age, raised where allowed to fit a player's periods and to earn the points needed."""
        hero, needs, least = self.draft, self._needs, float(self.age)
        if self.life_is_chosen:
            periods = plan.follow_sample(hero, self.brief, OLDEST, {})
            while periods and periods[-1].kept < periods[-1].years:
                periods.pop()
            age = max(self.age, CHILDHOOD_YEARS + sum(each.years for each in periods))
            periods = plan.follow_sample(hero, self.brief, age, needs)
            least = age + len(plan.school_months_needed(hero, periods, needs, OLDEST * YEAR)) / YEAR
        elif needs:
            months = len(plan.school_months_needed(hero, [], needs, OLDEST * YEAR))
            least = max(least, CHILDHOOD_YEARS + 1 + SCHOOLING_MARGIN * months / YEAR)
        return next((age for age in self.ages if age >= least), self.ages[-1])

    @cached_property
    def _plan(self) -> list[plan.PlannedPeriod]:
        hero = self.draft
        periods = plan.follow_sample(hero, self.brief, hero.starting_age, self._needs)
        if not self.life_is_chosen:
            plan.vary(periods, self.brief)
            if not self._needs:
                plan.use_aspects(hero, periods)
        return plan.with_schooling(hero, periods, self._needs)

    def _planned(self, key: str) -> plan.PlannedPeriod | None:
        number = int(key.split(".")[2])
        return self._plan[number - 1] if number <= len(self._plan) else None

    def _months(self, key: str, values: dict[str, int]) -> Values:
        """A period's months, where they differ from the sample's. Spare ones fill unset rows."""
        hero, planned = self.draft, self._planned(key)
        usual = self.pack.sample(hero.background, int(key.split(".")[2])).months
        months = {**dict.fromkeys(usual, 0), **(planned.months if planned else usual), **values}
        leftovers.fill_months(hero, self.outline, months, values)
        return {row: n for row, n in months.items() if row in values or n != usual.get(row, 0)}

    @cached_property
    def _ability_buyer(self) -> AbilityBuyer:
        return AbilityBuyer(
            self.draft, self.brief, self.outline, self._plan, self.best, spends_all=self.spends_all
        )
