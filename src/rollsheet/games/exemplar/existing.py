"""A character or creature made elsewhere: its levels are entered as they are."""

from rollsheet.core import limits
from rollsheet.core.ask import Ask
from rollsheet.core.questions import Row, Values
from rollsheet.games.exemplar import draft
from rollsheet.games.exemplar.creation import (
    describe,
    priced,
    rated,
    rating_rows,
    round_out,
    take_free_languages,
)
from rollsheet.games.exemplar.draft import Hero
from rollsheet.games.exemplar.options import MOST_POINTS
from rollsheet.games.exemplar.traits import ADVANTAGES
from rollsheet.games.exemplar.wording import chapters


def enter_existing(hero: Hero, ask: Ask) -> None:
    """Asks for levels, with no human limit. The budget is their cost, unless a larger one
    is given."""
    hero.existing = True
    describe(hero, ask)
    hint = "What its levels leave of this is kept as experience."
    budget = ask.number(
        draft.BUDGET, "Budget, if it had one", None, 0, MOST_POINTS, hint=hint, label="Budget"
    )
    take_free_languages(hero, ask)

    def rows(values: Values) -> list[Row]:
        return [
            row._replace(low=-limits.LEVEL, high=limits.LEVEL) if row.low < 0 else row
            for row in rating_rows(hero, values)
        ]

    ask.chapter(*chapters.ENTERED_RATINGS)
    levels = ask.allocate(draft.RATINGS, "Levels", rows, add="attribute")
    hero.build, hero.picks[ADVANTAGES] = rated(hero, levels)
    points, hero.spent_on = priced(hero, hero.build, hero.picks[ADVANTAGES])
    hero.budget = max(points.spent, budget or 0)
    hero.points = points._replace(total=hero.budget)
    round_out(hero, ask)
