"""Periods of life: the ways to spend a year, and how a period is told."""

from rollsheet.core.questions import Row, Values
from rollsheet.core.sheet import Budget
from rollsheet.core.spelling import counted, listed
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.learning import BACKGROUND_ACTIVITIES, shown_rate
from rollsheet.games.dcs.model import YEAR


def year_budget(months: Values) -> Budget:
    """Every month of the year goes somewhere."""
    return Budget("Months a year", YEAR, sum(months.values()), must_spend=True)


def month_rows(hero: Hero, months: Values, years: int) -> list[Row]:
    """Practice, school and work for each aptitude, and for what an aspect makes different."""
    special = [target for kind, target in hero.changes if kind == "improvement"]
    # Months keep their meaning when the aspect that called for them is given up.
    named = [row_id.partition("/")[0] for row_id in months]
    kept = [key for key in named if key in hero.pack.aptitude_of or key in hero.pack.catalogue]
    rows = []
    for target in dict.fromkeys([*hero.aptitudes, *special, *kept]):
        name = hero.name_of(target)
        note = "" if target in hero.aptitudes else f"These points can be spent only on {name}."
        rows.append(Row(target, name, note=note, heading=True))
        for activity in BACKGROUND_ACTIVITIES:
            row_id = f"{target}/{activity}"
            value = months.get(row_id, 0)
            note = f"{shown_rate(hero.pursuit(target, activity).rate)} points a month"
            if value and years > 1:
                note += f"; {value * years:,} months in all"
            rows.append(Row(row_id, f"{name} {activity}", value, high=YEAR, note=note, depth=1))
    return rows


def spending_in_words(hero: Hero, months: Values, years: int) -> str:
    """`48 months of Mental school and 24 of Physical work`."""
    uses = [(each * years, row_id.partition("/")) for row_id, each in months.items() if each > 0]
    return listed(
        f"{f'{n:,}' if place else counted(n, 'month')} of {hero.name_of(target)} {activity}"
        for place, (n, (target, _, activity)) in enumerate(uses)
    )
