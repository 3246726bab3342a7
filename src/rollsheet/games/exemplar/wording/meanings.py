"""What a rating means, in a few words.

An attribute's words are the text's ratio to the average, rounded. The text has no scale for
skills, so ours is fitted to its samples: the tough guy's sword is +4, the doctor's bone setting +6
and her drugs +8, a native language +9, and the executioner's katana +17.
"""

from rollsheet.core.sheet import Stat
from rollsheet.games.exemplar.draft import Build, Hero
from rollsheet.games.exemplar.scale import ratio
from rollsheet.games.exemplar.traits import ATTRIBUTE, SKILL, Trait

PROFESSIONAL = 5

_ATTRIBUTES = {
    -6: "about a quarter of the average",
    -5: "about a third of the average",
    -4: "about two fifths of the average",
    -3: "about half the average",
    -2: "about two thirds of the average",
    -1: "a little below the average",
    0: "average",
    1: "a little above the average",
    2: "about one and a half times the average",
    3: "about twice the average",
    4: "about two and a half times the average",
    5: "about three times the average",
    6: "about four times the average",
}

# Each phrase stands under the least total that earns it, and the first serves for any less.
_SKILLS = {
    1: "a beginner",
    3: "a capable amateur",
    PROFESSIONAL: "as good as a professional",
    8: "an expert",
    11: "a master",
    15: "the stuff of legend",
}
_SPEECH = {1: "knows a few words", 3: "gets by", 6: "fluent", 9: "could pass for a native"}
_WRITING = {1: "can spell words out", 3: "reads and writes", 6: "reads and writes with ease"}


def of_trait(build: Build, trait: Trait) -> str:
    """What an attribute's level means, or the total of a tier that is held."""
    if trait.tier == ATTRIBUTE:
        return _of_attribute(build.level(trait))
    if build.level(trait) < 1:
        return ""
    if trait in build.native:
        return "the family of a native language" if trait.tier == SKILL else "a native speaker"
    scale = _SKILLS
    if trait.language:
        scale = _SPEECH
    elif trait.line[SKILL].script:
        scale = _WRITING
    total = build.total(trait)
    return scale[max((least for least in scale if least <= total), default=min(scale))]


def of_stat(hero: Hero, stat: Stat) -> str:
    """What the rating on a line of the sheet means."""
    build = hero.build
    trait = build.tree.listed.get(stat.trait)
    trait = trait or next((each for each in build.levels if each.id == stat.trait), None)
    return of_trait(build, trait) if trait else ""


def _of_attribute(level: int) -> str:
    if level in _ATTRIBUTES:
        return _ATTRIBUTES[level]
    times = ratio(level)
    if times is None:
        return "without limit"
    if times > 1:
        return f"about {round(times):,} times the average"
    return f"about 1/{round(1 / times):,} of the average" if times else "none at all"
