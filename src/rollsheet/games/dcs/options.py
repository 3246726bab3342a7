"""The house rules of DCS, and how its text is read."""

from rollsheet.core.options import Option
from rollsheet.games.dcs.creation import APTITUDE_POINTS

OPTIONS = (
    Option(
        "tone",
        "average",
        "How able the characters are: 30, 35 or 45 points of aptitudes",
        words=tuple(APTITUDE_POINTS),
    ),
    Option(
        "aspect-points",
        "tone",
        "The pool for aspects; by tone it is 0, 10 or 10",
        words=("tone",),
        numbers=range(1001),
    ),
)

RULINGS = {
    "Aptitude pool": "All of it must go, and no aptitude is under 1 or over 20. A removed aptitude "
    "takes away what an extra one adds: 10, 12 or 15.",
    "Aspect pool": "Bonuses less penalties cost at most the pool. Points left over are lost.",
    "Background": "Every month after the third birthday is practice, school or work in one "
    "aptitude. Its points buy only that aptitude's abilities, and can be saved.",
    "Periods": "A period lasts whole years, and each of its years is spent alike. For a year that "
    "differs, add a period. One that runs past the age is a problem, and counts only up to it.",
    "Overspending": "It is a problem of creation, and no debt: points earned in play can be spent.",
    "Bonus to the improvement total": "Only months devoted to that ability or group gain it, "
    "and the points from those months are spent there.",
    "Penalty to the improvement total": "The group learns only from months given to it or to its "
    "abilities. Otherwise the penalty would cost nothing.",
    "Aspect on a score": "It changes the score used at the table, and not the price of a level.",
    "Childhood": "The native language, the Endurances and a citizen's everyday skills are free. "
    "Later levels are priced from the free score up.",
    "Adjusted aptitude": "It changes what later months earn. Past months and childhood stand.",
}
