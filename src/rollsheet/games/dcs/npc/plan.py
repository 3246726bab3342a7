"""Who a rolled character is to be, and the periods of the life that leads there."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

from rollsheet.core.game import Brief
from rollsheet.core.names import find, fold, names_of
from rollsheet.games.dcs.creation import pursuit
from rollsheet.games.dcs.draft import WHOLE, Hero
from rollsheet.games.dcs.model import CHILDHOOD_YEARS, OWN_LIFE, YEAR, Archetype, DcsPack, Period

AVERAGE = 10
SHARES = (1.0, 0.9, 0.8, 0.7)
"""Of the best score, for a concept's abilities in order."""
COMMON_SHARE = 0.6


class Outline(NamedTuple):
    """`abilities` gives each a share of the best score. `starts_at` is the last period's age."""

    concept: str
    background: str
    usual_age: int
    starts_at: int
    aptitudes: Mapping[str, int]
    abilities: Mapping[str, float]


def pick_outline(pack: DcsPack, brief: Brief) -> Outline:
    """The background comes first unless something hints at an archetype, so that each appears."""
    rng, backgrounds = brief.rng, _open_backgrounds(pack, brief)
    if "archetype" in brief.settings:
        archetypes = [pack.archetypes[str(brief.settings["archetype"])]]
    else:
        archetypes = list(pack.archetypes.values())
    hints = _Hints(pack, brief)
    if not hints and len(archetypes) > 1:
        backgrounds = [rng.choice(backgrounds)]
    suited = [a for a in archetypes if not a.backgrounds or set(a.backgrounds) & set(backgrounds)]
    if not suited and ("archetype" in brief.settings or backgrounds == [OWN_LIFE]):
        suited = archetypes
    if not suited:
        return _outline(pack, rng.choice(backgrounds), None, "", brief)
    pairs = [(each, concept) for each in suited for concept in each.concepts or [""]]
    archetype, concept = max(pairs, key=lambda pair: hints.fit(*pair) + rng.random())
    usual = [key for key in archetype.backgrounds if key in backgrounds]
    return _outline(pack, rng.choice(usual or backgrounds), archetype, concept, brief)


def _open_backgrounds(pack: DcsPack, brief: Brief) -> list[str]:
    names = names_of(pack.lives)
    if "background" in brief.answers and (given := find(str(brief.answers["background"]), names)):
        return [given]
    if any(key.startswith(f"period.{OWN_LIFE}.") for key in brief.answers):
        return [OWN_LIFE]
    return [k for k in pack.backgrounds if brief.allows("background", names[k])] or [OWN_LIFE]


def _outline(
    pack: DcsPack, background: str, archetype: Archetype | None, concept: str, brief: Brief
) -> Outline:
    *earlier, last = pack.samples[background]
    # With no concept, the character lives by what the last period teaches.
    chief = archetype.concepts[concept] if archetype and concept else last.period.teaches
    abilities: dict[str, float] = {}
    for subject in (*chief, *(archetype.abilities if archetype else ())):
        if members := pack.members[subject]:
            leading = subject in chief and len(abilities) < len(SHARES)
            share = SHARES[len(abilities)] if leading else COMMON_SHARE
            abilities.setdefault(brief.rng.choice(members), share)
    starts_at = CHILDHOOD_YEARS + sum(each.years for each in earlier)
    aptitudes = archetype.aptitudes if archetype else {}
    return Outline(concept, background, pack.lives[background].age, starts_at, aptitudes, abilities)


class _Hints:
    """What a player has answered and a referee has required."""

    def __init__(self, pack: DcsPack, brief: Brief) -> None:
        self.pack = pack
        self.concept = fold(str(brief.answers.get("concept", "")))
        self.scores: dict[str, int] = {}
        for key, answer in brief.answers.items():
            if key.startswith(("abilities.", "aptitudes")) and isinstance(answer, Mapping):
                self.scores |= {row: n for row, n in answer.items() if isinstance(n, int)}
        self.shunned: list[str] = []
        for measure, comparison, value in brief.requirements:
            trait = pack.by_path.get(fold(measure.key)) or find(measure.key, pack.headings)
            if measure.key == "concept" and comparison == "=":
                self.concept = fold(str(value))
            elif trait and isinstance(value, int) and comparison in (">=", "="):
                self.scores[trait] = value
            elif trait and comparison == "<=":
                self.shunned.append(trait)

    def __bool__(self) -> bool:
        return bool(self.concept or self.scores or self.shunned)

    def fit(self, archetype: Archetype, concept: str) -> float:
        """How well a concept agrees. A difference under 1 is left to chance."""
        if not self:
            return 0
        chief = archetype.concepts.get(concept, ())
        common = [key for each in archetype.abilities for key in self.pack.members[each]]
        fit = -2.0 * sum(key in chief for key in self.shunned)
        for trait, score in self.scores.items():
            if trait in self.pack.aptitudes:
                fit -= abs(archetype.aptitudes.get(trait, AVERAGE) - score) / 4
            else:
                fit += score * (0.3 if trait in chief else 0.1 if trait in common else 0)
        names = [fold(name) for name in (concept, archetype.name) if name]
        return fit + 100 * sum(name in self.concept for name in names)


class Planned(NamedTuple):
    """One period to come. `sample` is None for years of extra schooling."""

    years: int
    months: dict[str, int]
    sample: Period | None = None


def follow_sample(hero: Hero, background: str, years: int, rng: Random | None) -> list[Planned]:
    """The sample's periods over so many years. With `rng`, a few months are moved about."""
    plan = []
    for period, usual_years, usual in hero.pack.samples[background]:
        if not (length := min(usual_years, years)):
            break
        years -= length
        months = dict(usual)
        if rng and months:
            giver, taker = rng.choices(list(months), k=2)
            if months[giver] > 1:
                months[giver] -= 1
                months[taker] += 1
        plan.append(Planned(length, months, period))
    return plan


def use_aspects(hero: Hero, plan: Sequence[Planned]) -> None:
    """Gives a month a year of later life to whatever an aspect makes quicker to learn."""
    for aspect in hero.aspects:
        if aspect.changes == "improvement" and aspect.amount > 0 and aspect.on:
            prefix = f"{hero.aptitude_of(aspect.on)}/"
            for _, months, _ in plan[-2:]:
                if giver := next((r for r in months if r.startswith(prefix) and months[r] > 1), ""):
                    taker = f"{aspect.on}/{giver.removeprefix(prefix)}"
                    months[giver] -= 1
                    months[taker] = months.get(taker, 0) + 1


def with_schooling(hero: Hero, plan: list[Planned], needs: Mapping[str, int]) -> list[Planned]:
    """The plan with as few of its last years given over to school as will earn these points."""
    plan, freed = list(plan), 0
    while len(lessons := _lessons(hero, plan, needs, freed * YEAR + 1)) > freed * YEAR and plan:
        last = plan.pop()
        plan += [last._replace(years=last.years - 1)] * (last.years > 1)
        freed += 1
    if not freed:
        return plan
    lessons = (lessons + lessons[-1:] * (freed * YEAR))[: freed * YEAR]
    years = [Counter(lessons[start : start + YEAR]) for start in range(0, len(lessons), YEAR)]
    return plan + [Planned(len(list(alike)), dict(year)) for year, alike in groupby(years)]


def _lessons(hero: Hero, plan: Sequence[Planned], needs: Mapping[str, int], most: int) -> list[str]:
    """A row id for each month of school that the plan lacks, up to `most` for an aptitude."""
    lessons = []
    for aptitude, points in needs.items():
        months: Counter[str] = Counter()
        for years, each_year, _ in plan:
            for row_id, n in each_year.items():
                target, _, activity = row_id.rpartition("/")
                months[activity] += n * years * (target == aptitude)
        earned = sum(n * pursuit(hero, aptitude, how).rate // WHOLE for how, n in months.items())
        school = max(pursuit(hero, aptitude, "school").rate // WHOLE, 1)
        lessons += [f"{aptitude}/school"] * min(-((earned - points) // school), most)
    return lessons
