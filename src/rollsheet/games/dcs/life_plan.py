"""The periods of a rolled life: a sample with some variety, and school for what is required."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.learning import WHOLE
from rollsheet.games.dcs.model import YEAR, Period


class Planned(NamedTuple):
    """One period to come. `sample` is None for years of extra schooling."""

    years: int
    months: dict[str, int]
    sample: Period | None = None


def follow_sample(hero: Hero, background: str, years: int, rng: Random | None) -> list[Planned]:
    """The sample's periods over so many years. With `rng`, a few months are moved about."""
    stretches = hero.pack.stretches[background]
    plan = []
    for place, (period, usual) in enumerate(stretches, 1):
        length = years if place == len(stretches) else min(period.years, years)
        if not length:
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


def use_gifts(hero: Hero, plan: Sequence[Planned]) -> None:
    """Gives a month a year of later life to whatever an aspect makes quicker to learn."""
    for knack in hero.aspects:
        if knack.changes == "improvement" and knack.amount > 0 and knack.on:
            prefix = f"{hero.aptitude_of(knack.on)}/"
            for _, months, _ in plan[-2:]:
                if giver := next((r for r in months if r.startswith(prefix) and months[r] > 1), ""):
                    taker = f"{knack.on}/{giver.removeprefix(prefix)}"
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
                target, _, activity = row_id.partition("/")
                months[activity] += n * years * (target == aptitude)
        earned = sum(n * hero.pursuit(aptitude, how).rate // WHOLE for how, n in months.items())
        school = max(hero.pursuit(aptitude, "school").rate // WHOLE, 1)
        lessons += [f"{aptitude}/school"] * min(-((earned - points) // school), most)
    return lessons
