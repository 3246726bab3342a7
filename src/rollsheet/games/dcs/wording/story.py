"""The life story."""

from rollsheet.core.ask import Told
from rollsheet.core.questions import Values
from rollsheet.core.words import counted, listed
from rollsheet.games.dcs.draft import Hero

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


def childhood(hero: Hero) -> str:
    """The first years."""
    return f"Learnt to speak {hero.native.name}, and to get along in the world."


def of_period(hero: Hero, written: str, months: Values, number: int) -> Told:
    """The player's own line for a period, or else ours, with the months as its working."""
    return written or period(hero, months, number), months_spent(hero, months)


def period(hero: Hero, months: Values, number: int) -> str:
    """What filled a period. No two periods running are told alike."""

    def pursuit(row: str) -> str:
        if row in _PURSUITS:
            return _PURSUITS[row]
        target, _, activity = row.rpartition("/")
        subject = hero.name_of(target)
        if target in hero.aptitudes:
            subject += " abilities"
        return _DOING[activity].format(subject)

    if not (uses := sorted(months, key=lambda row: -months[row])):
        return ""
    chief = [row for row in uses if months[row] == months[uses[0]]]
    opening, then = _WORDINGS[(number - 1) % len(_WORDINGS)]
    rest = listed(map(pursuit, uses[len(chief) : _MOST_TOLD]))
    text = f"{opening} {listed(map(pursuit, chief))}"
    return f"{text}{then} {rest}." if rest else f"{text}."


def months_spent(hero: Hero, months: Values) -> str:
    """`48 months of Mental school and 24 of Physical work`."""
    uses: list[str] = []
    for row, number in months.items():
        target, _, activity = row.rpartition("/")
        amount = f"{number:,}" if uses else counted(number, "month")
        uses.append(f"{amount} of {hero.name_of(target)} {activity}")
    return listed(uses)
