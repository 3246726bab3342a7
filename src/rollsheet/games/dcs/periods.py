"""Periods of life: the ways to spend a year, and how a period is told."""

from rollsheet.core.questions import Row, Values
from rollsheet.core.sheet import Budget
from rollsheet.core.words import counted, listed
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.learning import BACKGROUND_ACTIVITIES, shown_rate
from rollsheet.games.dcs.model import YEAR

_DOING = {"practice": "practising {}", "school": "studying {}", "work": "working at {}"}
_PURSUITS = {
    "physical/practice": "exercise",
    "physical/school": "physical training",
    "physical/work": "manual work",
    "mental/practice": "private study",
    "mental/school": "lessons",
    "mental/work": "brain work",
    "social/practice": "socialising",
    "social/school": "learning to handle people",
    "social/work": "working with people",
}
_WORDINGS = (
    ("The time went on", " above all, and then on"),
    ("Gave these years to", ", with time over for"),
    ("Kept busy with", ", and fitted in some"),
)
_MOST_TOLD = 3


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
            rate = shown_rate(hero.pursuit(target, activity).rate)
            note = f"{rate} {'point' if rate == '1' else 'points'} a month"
            if value and years > 1:
                note += f"; {value * years:,} months in all"
            rows.append(Row(row_id, f"{name} {activity}", value, high=YEAR, note=note, depth=1))
    return rows


def period_in_words(hero: Hero, months: Values, number: int) -> str:
    """What filled a period. No two periods running are told alike."""

    def pursuit(row_id: str) -> str:
        target, _, activity = row_id.partition("/")
        return _PURSUITS.get(row_id) or _DOING[activity].format(_subject(hero, target))

    uses = sorted((key for key in months if months[key] > 0), key=lambda key: -months[key])
    if not uses:
        return ""
    chief = [key for key in uses if months[key] == months[uses[0]]]
    opening, then = _WORDINGS[(number - 1) % len(_WORDINGS)]
    rest = listed(map(pursuit, uses[len(chief) : _MOST_TOLD]))
    return f"{opening} {listed(map(pursuit, chief))}{f'{then} {rest}' if rest else ''}."


def _subject(hero: Hero, target: str) -> str:
    name = hero.name_of(target)
    return f"{name} abilities" if target in hero.aptitudes else name


def spending_in_words(hero: Hero, months: Values, years: int) -> str:
    """`48 months of Mental school and 24 of Physical work`."""
    uses = [(each * years, row_id.partition("/")) for row_id, each in months.items() if each > 0]
    return listed(
        f"{f'{n:,}' if place else counted(n, 'month')} of {hero.name_of(target)} {activity}"
        for place, (n, (target, _, activity)) in enumerate(uses)
    )
