"""What a rating means, in a few words.

The text's scale has 2D for the human average, 4D for a talented professional, and anything higher
for specialists. The steps between and beyond those are ours.
"""

from collections.abc import Mapping

from rollsheet.core.sheet import PIPS, Stat
from rollsheet.games.stargate.draft import DIE, Hero, Trait

TRAINED = 3 * DIE
PROFESSIONAL = 4 * DIE

# Each phrase stands under the fewest pips that earn it.
_ATTRIBUTES = {
    1: "below the human average",
    2 * DIE: "about the human average",
    3 * DIE: "above average",
    4 * DIE: "gifted",
    5 * DIE: "exceptional",
    6 * DIE: "superhuman",
}
_SKILLS = {
    1: "worse than most people",
    2 * DIE: "about average",
    TRAINED: "better than most people",
    PROFESSIONAL: "good enough to do it for a living",
    5 * DIE: "a specialist",
    6 * DIE: "a leading expert",
    8 * DIE: "among the best alive",
}


def of_attribute(pips: int) -> str:
    """What this rating means for an attribute."""
    return _reached(_ATTRIBUTES, pips)


def of_rating(trait: Trait, pips: int) -> str:
    """What this rating means for a trait. A plus skill is only a bonus, and has no scale."""
    if trait.kind == "attribute":
        return of_attribute(pips)
    if trait.kind == "plus skill":
        return f"a bonus to {trait.parent.name}" if pips > 0 else ""
    return _reached(_SKILLS, pips)


def of_trait(hero: Hero, trait: Trait) -> str:
    """What the character rolls for a trait. A specialization that is not held has no rating."""
    if trait.kind == "specialization" and trait.id not in hero.held:
        return ""
    return of_rating(trait, hero.roll(trait))


def of_stat(hero: Hero, stat: Stat) -> str:
    """What the rating on a line of the sheet means."""
    if stat.unit != PIPS or stat.trait not in hero.held or not isinstance(stat.value, int):
        return ""
    return of_rating(hero.trait(stat.trait), stat.value)


def _reached(scale: Mapping[int, str], pips: int) -> str:
    earned = [least for least in scale if least <= pips]
    return scale[max(earned)] if earned else ""
