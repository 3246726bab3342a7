"""What a score means, in a few words. Each scale gives the least score for its words."""

from collections.abc import Mapping

from rollsheet.core.sheet import Stat
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.model import (
    AVERAGE,
    FLUENT,
    MOST_APTITUDE,
    NATIVE_LANGUAGE,
    Ability,
    DcsPack,
)

PROFESSIONAL = 9
"""The least score that gives a reasonable result more often than not."""

# The text gives the human range and its average. The steps between are ours.
_APTITUDES = {
    1: "far below average",
    5: "well below average",
    8: "a little below average",
    AVERAGE: "average",
    11: "a little above average",
    13: "well above average",
    17: "exceptional",
    MOST_APTITUDE: "the most that a human can have",
    MOST_APTITUDE + 1: "beyond the human range",
}
# Ours. From 4 up, each step is where the next quality of result comes up six times in ten.
_ABILITIES = {
    1: "a beginner",
    4: "knows the basics",
    6: "a capable amateur",
    PROFESSIONAL: "good enough to do it for a living",
    13: "an expert",
    16: "a master",
}
_LANGUAGES = {1: "a few phrases", 3: "enough to get by", FLUENT: "fluent", AVERAGE: "like a native"}


def meaning(hero: Hero, stat: Stat) -> str:
    """What an aptitude or an ability on the sheet means, in a few words."""
    if not isinstance(stat.value, int):
        return ""
    if stat.trait in hero.aptitudes:
        return of_aptitude(stat.value)
    ability = hero.abilities.get(stat.trait)
    return of_ability(hero.pack, ability, stat.value) if ability else ""


def of_aptitude(score: int) -> str:
    """How it compares with other people's."""
    return _on_scale(_APTITUDES, score)


def of_ability(pack: DcsPack, ability: Ability, score: int) -> str:
    """An Endurance starts at its aptitude, and is read on the same scale. A 0 needs no words."""
    if score < 0:
        return "worse than someone who never tried"
    if ability.id == NATIVE_LANGUAGE:
        return "a native speaker"
    if ability.from_childhood:
        return of_aptitude(score)
    return _on_scale(_LANGUAGES if ability.group == pack.languages else _ABILITIES, score)


def _on_scale(scale: Mapping[int, str], score: int) -> str:
    reached = [words for least, words in scale.items() if score >= least]
    return reached[-1] if reached else ""
