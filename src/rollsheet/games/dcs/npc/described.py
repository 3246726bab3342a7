"""What a player's own words say of a character, beyond the trade: "an old French nun"."""

from collections.abc import Sequence

from rollsheet.core.game import Brief
from rollsheet.core.ideas import CONCEPT, IDEA, best_fit
from rollsheet.core.names import find, names_of
from rollsheet.core.phrases import subject_of
from rollsheet.core.words import capitalised
from rollsheet.games.dcs.model import CHILDHOOD_YEARS, OLDEST


def typed_idea(brief: Brief) -> str:
    """The idea as a concept, if it is in the player's words and not just a card's name."""
    idea = str(brief.answers.get(IDEA, ""))
    if not idea or find(idea, names_of(brief.rules.ideas)):
        return ""
    return capitalised(idea)


def own_words(brief: Brief) -> str:
    """The concept as it was answered, or else the idea as it was typed."""
    return str(brief.answers.get(CONCEPT, "")) or typed_idea(brief)


def ages(brief: Brief, starts_at: int, usual: int) -> Sequence[int]:
    """The ages that the player's words give, or else nine years from the `usual` age.

    `starts_at` is the age at which the character's trade begins.
    """
    years = brief.age.years(youngest=starts_at + 1) if brief.age else range(usual, usual + 9)
    return [min(max(age, CHILDHOOD_YEARS), OLDEST) for age in years]


def language(brief: Brief, allowed: Sequence[str]) -> str | None:
    """The allowed language that the player's words name, if the pack has names for its speakers."""
    pack = brief.rules.pack
    named = {key: [pack.native_languages[key]] for key in allowed if key in pack.names}
    return best_fit(subject_of(own_words(brief)), named)
