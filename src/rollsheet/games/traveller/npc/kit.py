"""What a rolled traveller buys: a weapon, the tools of the trade, and no more than a light load."""

from rollsheet.core.kit import go_shopping
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.model import Career


def shopping(hero: Hero, career: Career, credits: int, taste: float) -> dict[str, int]:
    """The catalogue's ids, one of each. `taste`, from 0 to 1, picks among the career's weapons."""
    book = hero.book
    grams = book.light_load * hero.characteristics["strength"]
    known = book.wares_by_name
    owned = [(known[name], count) for name, count in hero.gear.items() if name in known]
    wishes = [(key,) for key in _wanted(hero, career, taste)]
    return go_shopping(book.wares, wishes, credits, grams, owned=owned)


def _wanted(hero: Hero, career: Career, taste: float) -> list[str]:
    """Most wanted first. One with no skill in the career's weapons still carries its first."""
    book, held = hero.book, hero.skills
    weapons = [key for key in career.weapons if hero.level(book.skill_for[key])]
    start = int(taste * len(weapons))
    wanted = weapons[start:] + weapons[:start] or list(career.weapons[:1])
    wanted += career.kit
    for skill in sorted(held, key=held.__getitem__, reverse=True):
        wanted += book.kits[skill]
    return wanted
