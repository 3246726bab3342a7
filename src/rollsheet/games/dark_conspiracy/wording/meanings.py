"""What a rating means. The text has no scale, so these words are ours."""

from collections.abc import Sequence

from rollsheet.core.sheet import Stat
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import ATTRIBUTES, EMPATHY

PROFESSIONAL = 3
"""The skill level that a career's first term usually gives in its chief skill."""

# Each scale has the least rating that earns each description, highest first.
_ATTRIBUTE = (
    (11, "beyond human"),
    (10, "as high as people go"),
    (9, "exceptional"),
    (7, "above average"),
    (4, "about average"),
    (2, "below average"),
    (0, "very poor"),
)
_EMPATHY = (
    (6, "a rare and powerful psychic gift"),
    (3, "a real psychic gift"),
    (1, "the odd uncanny hunch"),
    (0, "no psychic sense at all"),
)
_SKILL = (
    (9, "among the best there are"),
    (7, "an expert"),
    (5, "a seasoned professional"),
    (PROFESSIONAL, "good enough to do it for a living"),
    (2, "a keen amateur"),
    (1, "a beginner"),
    (0, "knows the bare basics"),
)


def meaning(hero: Hero, stat: Stat) -> str:
    """What an attribute or a skill on the sheet means, in a few words."""
    rated = stat.trait in ATTRIBUTES or hero.attribute_of(stat.trait)
    return of_level(stat.trait, stat.value) if rated and isinstance(stat.value, int) else ""


def of_level(trait: str, level: int) -> str:
    """What a level means. Any trait that is not an attribute is taken for a skill."""
    scale: Sequence[tuple[int, str]] = _ATTRIBUTE if trait in ATTRIBUTES else _SKILL
    if trait == EMPATHY:
        scale = _EMPATHY
    return next((words for least, words in scale if level >= least), scale[-1][1])


def of_row(trait: str, level: int) -> str:
    """Like `of_level`, but a skill that has not been taken gets no words."""
    return of_level(trait, level) if level or trait in ATTRIBUTES else ""
