"""Who a rolled character is to be, and the periods of the life that leads there."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from rollsheet.core.game import Brief
from rollsheet.core.names import find, fold, names_of
from rollsheet.core.variety import BatchPosition
from rollsheet.games.dcs.creation import ACTIVITIES, pursuit
from rollsheet.games.dcs.draft import WHOLE, Hero, given
from rollsheet.games.dcs.ideas import concept_in
from rollsheet.games.dcs.model import (
    AVERAGE,
    CHILDHOOD_YEARS,
    OWN_LIFE,
    YEAR,
    Archetype,
    DcsPack,
    Period,
)
from rollsheet.games.dcs.npc.described import own_words
from rollsheet.games.dcs.npc.orders import required_words
from rollsheet.games.dcs.picture import Picture, pictured

SHARES = (1.0, 0.9, 0.8, 0.7)
"""The share of the best score that each of a concept's abilities aims for, in order."""
COMMON_SHARE = 0.6
"""The share for the archetype's other abilities."""
ESSENTIAL_SHARE = 0.4
"""The share for an ability that is added only because every player character needs it."""

# How much each hint adds to a concept's fit. See `_Hints.fit`.
_FIT_OF_A_NAME = 100
_FIT_OF_A_CHIEF_LEVEL, _FIT_OF_A_COMMON_LEVEL = 0.3, 0.1
_FIT_OF_A_SHUNNED_ABILITY = -2.0
_MISFIT_OF_AN_APTITUDE_POINT = 0.25


class Outline(NamedTuple):
    """Who a character is meant to be, decided before any question is answered.

    `abilities` gives each its share of the best score, and `kit` comes with the concept.
    `starts_at` is the age at which the background's last period begins; `career` and `events`
    replace that period's name and events. `by_rotation` says that the background was simply the
    batch's next. `picture` is what the player's own words add.
    """

    concept: str
    background: str
    starts_at: int
    aptitudes: Mapping[str, int]
    abilities: Mapping[str, float]
    kit: Sequence[str] = ()
    by_rotation: bool = False
    career: str = ""
    events: Sequence[str] = ()
    picture: Picture = Picture()


def pick_outline(pack: DcsPack, brief: Brief) -> Outline:
    """Picks a background, an archetype and a concept.

    If nothing hints at an archetype, the background is picked first, so that a batch has them all.
    """
    rng, backgrounds = brief.rng, _open_backgrounds(pack, brief)
    chosen = brief.settings.get("archetype") or brief.idea
    archetypes = [each for each in pack.archetypes.values() if each.by_chance]
    if chosen:
        archetypes = [pack.archetypes[str(chosen)]]
    hints, picture = _Hints(pack, brief), pictured(pack, own_words(brief))
    is_unsteered = not hints and len(archetypes) > 1
    by_rotation = is_unsteered and not brief.attempt and len(backgrounds) == len(pack.backgrounds)
    if is_unsteered:
        position = BatchPosition(brief.run, brief.serial)
        backgrounds = [
            position.in_rotation(backgrounds) if by_rotation else rng.choice(backgrounds)
        ]
    possible = set(backgrounds)
    suited = [a for a in archetypes if not a.backgrounds or not possible.isdisjoint(a.backgrounds)]
    if not suited and (chosen or backgrounds == [OWN_LIFE]):
        suited = archetypes
    if not suited:
        return _outline(pack, rng.choice(backgrounds), Archetype(name="Anyone"), "", brief, picture)
    pairs = [(each, concept) for each in suited for concept in each.concepts or [""]]
    if avoided := picture.avoided:
        pairs = [(a, c) for a, c in pairs if avoided.isdisjoint(a.concepts.get(c, ()))] or pairs
    if brief.idea and (named := concept_in(own_words(brief), suited[0])):
        pairs = [(suited[0], named)]
    archetype, concept = max(pairs, key=lambda pair: hints.fit(*pair) + rng.random())
    usual = [key for key in archetype.backgrounds if key in backgrounds]
    outline = _outline(pack, rng.choice(usual or backgrounds), archetype, concept, brief, picture)
    return outline._replace(
        kit=archetype.kit.get(concept, ()),
        by_rotation=by_rotation,
        career=archetype.career if usual and archetype.career else "",
        events=archetype.events if usual else (),
    )


def _open_backgrounds(pack: DcsPack, brief: Brief) -> list[str]:
    if not brief.answers and not brief.requirements:
        return list(pack.backgrounds) or [OWN_LIFE]
    names = names_of(pack.lives)
    if chosen := find(str(brief.answers.get("background", "")), names):
        return [chosen]
    if any(key.startswith(f"period.{OWN_LIFE}.") for key in brief.answers):
        return [OWN_LIFE]
    return [k for k in pack.backgrounds if brief.allows("background", names[k])] or [OWN_LIFE]


def _outline(
    pack: DcsPack,
    background: str,
    archetype: Archetype,
    concept: str,
    brief: Brief,
    picture: Picture,
) -> Outline:
    *earlier, last = pack.samples[background]
    # With no concept, the character lives by what the last period teaches.
    chief = archetype.concepts[concept] if concept else last.period.teaches
    abilities: dict[str, float] = {}
    for subject in (*chief, *archetype.abilities):
        if members := picture.suiting(pack.members[subject]):
            leading = subject in chief and len(abilities) < len(SHARES)
            share = SHARES[len(abilities)] if leading else COMMON_SHARE
            abilities.setdefault(brief.rng.choice(members), share)
    if brief.idea:
        for essential in pack.essentials.values():
            enough = picture.suiting(pack.abilities_in(essential.abilities))
            if enough and abilities.keys().isdisjoint(enough):
                abilities[enough[0]] = ESSENTIAL_SHARE
    starts_at = CHILDHOOD_YEARS + sum(each.years for each in earlier)
    return Outline(concept, background, starts_at, archetype.aptitudes, abilities, picture=picture)


class _Hints:
    """What a player has answered and a referee has required."""

    def __init__(self, pack: DcsPack, brief: Brief) -> None:
        self.pack = pack
        self.concept = fold(str(brief.answers.get("concept") or required_words(brief, "concept")))
        keys = [key for key in brief.answers if key.startswith(("abilities.", "aptitudes"))]
        self.scores = {row: n for key in keys for row, n in given(brief.answers, key).items()}
        self.shunned: list[str] = []
        for measure, comparison, value in brief.requirements:
            trait = pack.by_path.get(fold(measure.key)) or find(measure.key, pack.headings)
            if trait and isinstance(value, int) and comparison in (">=", "="):
                self.scores[trait] = value
            elif trait and comparison == "<=":
                self.shunned.append(trait)

    def __bool__(self) -> bool:
        return bool(self.concept or self.scores or self.shunned)

    def fit(self, archetype: Archetype, concept: str) -> float:
        """How well a concept agrees with the hints. Chance decides between fits within 1."""
        if not self:
            return 0
        chief = archetype.concepts.get(concept, ())
        common = self.pack.abilities_in(archetype.abilities)
        fit = _FIT_OF_A_SHUNNED_ABILITY * sum(key in chief for key in self.shunned)
        for trait, score in self.scores.items():
            if trait in self.pack.aptitudes:
                fit -= (
                    abs(archetype.aptitudes.get(trait, AVERAGE) - score)
                    * _MISFIT_OF_AN_APTITUDE_POINT
                )
            elif trait in chief:
                fit += score * _FIT_OF_A_CHIEF_LEVEL
            elif trait in common:
                fit += score * _FIT_OF_A_COMMON_LEVEL
        names = [fold(name) for name in (concept, archetype.name) if name]
        return fit + _FIT_OF_A_NAME * sum(name in self.concept for name in names)


class PlannedPeriod(NamedTuple):
    """One period to come. `sample` is None for years of extra schooling.

    `given` are the rows of `months` that a player set. `kept` is how many of its years must stay,
    and cannot be turned into schooling.
    """

    years: int
    months: dict[str, int]
    sample: Period | None = None
    given: Collection[str] = ()
    kept: int = 0


def follow_sample(
    hero: Hero, brief: Brief, age: int, needs: Mapping[str, int]
) -> list[PlannedPeriod]:
    """The background's periods up to this age, with any changes that a player made.

    Months that are still free go towards `needs`, the points that each aptitude or group must earn.
    """
    plan: list[PlannedPeriod] = []
    years, answers = age - CHILDHOOD_YEARS, brief.answers
    while years:
        period, length, usual = hero.pack.sample(hero.background, len(plan) + 1)
        key = f"period.{hero.background}.{len(plan) + 1}."
        kept, rows = 0, {}
        if answers and any(each.startswith(key) for each in answers):
            kept, months = 1, given(answers, f"{key}months")
            rows = {row: n for row, n in months.items() if row.rpartition("/")[2] in ACTIVITIES}
            if isinstance(typed := answers.get(f"{key}years"), int) and typed > 0:
                length = kept = typed
        plan.append(PlannedPeriod(min(length, years), {**usual, **rows}, period, rows, kept))
        years -= plan[-1].years
    if not needs:
        return plan
    for each in plan:
        for _ in range(YEAR - sum(each.months.values())):
            short = school_months_needed(hero, plan, needs, 1)
            ways = [way for row in short for way in (row, row.replace("/school", "/practice"))]
            if row := next((way for way in ways if way not in each.given), ""):
                each.months[row] = each.months.get(row, 0) + 1
    return plan


def vary(plan: Sequence[PlannedPeriod], brief: Brief) -> None:
    """Moves a month of each year from one use to another, so that no two lives are alike."""
    for months in [each.months for each in plan if each.months]:
        giver, taker = brief.rng.choices(list(months), k=2)
        if months[giver] > 1:
            months[giver] -= 1
            months[taker] += 1


def use_aspects(hero: Hero, plan: Sequence[PlannedPeriod]) -> None:
    """Gives a month a year of later life to whatever an aspect makes quicker to learn."""
    for aspect in hero.aspects:
        if aspect.changes == "improvement" and aspect.amount > 0 and aspect.on:
            prefix = f"{hero.aptitude_of(aspect.on)}/"
            for months in [each.months for each in plan[-2:]]:
                if giver := next((r for r in months if r.startswith(prefix) and months[r] > 1), ""):
                    taker = f"{aspect.on}/{giver.rpartition('/')[2]}"
                    months[giver] -= 1
                    months[taker] = months.get(taker, 0) + 1


def with_schooling(
    hero: Hero, plan: list[PlannedPeriod], needs: Mapping[str, int]
) -> list[PlannedPeriod]:
    """The plan with as few of its last years given over to school as will earn these points."""
    plan, freed = list(plan), 0
    while True:
        rows = school_months_needed(hero, plan, needs, freed + 1)
        if len(rows) <= freed or not plan or plan[-1].years <= plan[-1].kept:
            break
        last = plan.pop()
        if last.years > 1:
            plan.append(last._replace(years=last.years - 1))
        freed += YEAR
    if not rows or not freed:
        return plan
    # The freed years must be filled, so any spare months go to the last subject.
    rows = rows[:freed] + [rows[-1]] * (freed - len(rows))
    years = [Counter(rows[start : start + YEAR]) for start in range(0, freed, YEAR)]
    return plan + [PlannedPeriod(len(list(alike)), dict(year)) for year, alike in groupby(years)]


def school_months_needed(
    hero: Hero, plan: Sequence[PlannedPeriod], needs: Mapping[str, int], most: int
) -> list[str]:
    """A row id for each month of school that the plan lacks, up to `most` for each need."""
    rows = []
    for target, points in needs.items():
        for way in ACTIVITIES:
            months = sum(max(p.months.get(f"{target}/{way}", 0), 0) * p.years for p in plan)
            points -= months * pursuit(hero, target, way).rate // WHOLE
        school = max(pursuit(hero, target, "school").rate // WHOLE, 1)
        rows += [f"{target}/school"] * min(-(-points // school), most)
    return rows
