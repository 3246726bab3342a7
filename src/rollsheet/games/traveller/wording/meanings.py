"""What a rating means. The text has no scale, so the words are ours."""

from functools import lru_cache

from rollsheet.core.dice import TWO_D6
from rollsheet.core.names import fold
from rollsheet.core.odds import at_least
from rollsheet.core.sheet import Stat
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.model import JACK_OF_ALL_TRADES, NAMES, TravellerPack

_SCORES = (
    (15, "as high as people go"),
    (12, "exceptional"),
    (9, "above average"),
    (6, "about average"),
    (3, "below average"),
)
_LEVELS = ("knows the basics", "trained", "a professional", "an expert", "a master")


def meaning(hero: Hero, stat: Stat) -> str:
    """What a characteristic or a skill on the sheet means, in a few words."""
    if not isinstance(stat.value, int):
        return ""
    if stat.trait in hero.book.characteristics:
        return of_characteristic(hero.pack, stat.trait, stat.value)
    return of_skill(hero.pack, stat.trait, stat.value) if stat.trait in hero.skills else ""


def of_characteristic(pack: TravellerPack, trait: str, score: int) -> str:
    """How it compares with 2D6, and its DM. A pack's own may be rolled on other dice."""
    dm = pack.tasks.dm(score)
    if trait not in NAMES:
        return f"{dm:+} to rolls that use it"
    words = next((words for least, words in _SCORES if score >= least), "very poor")
    return f"{words}: {dm:+} to rolls" if dm else words


@lru_cache(maxsize=1_024)
def of_skill(pack: TravellerPack, skill: str, level: int) -> str:
    """A word for the level, and its chance at an average task with no characteristic added."""
    if fold(skill) in JACK_OF_ALL_TRADES:
        eased = max(min(level, -pack.tasks.unskilled), 0)
        return f"{eased:+} to rolls for skills not held"
    chance = at_least(TWO_D6._replace(plus=level), pack.tasks.target)
    words = _LEVELS[max(min(level, len(_LEVELS) - 1), 0)]
    return f"{words}: {round(100 * chance)}% at an average task"
