"""Words that agree with a rolled traveller's sheet: looks, and why the career began."""

from rollsheet.core.looks import Suits, described, suiting
from rollsheet.core.names import fold
from rollsheet.core.variety import BatchPosition
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.npc.effects import SHARES
from rollsheet.games.traveller.tables import Tables

_HIGH, _LOW, _OLD = 10, 4, 50
_BUILDS = (
    Suits("build-weak", at_most={"strength": _LOW}),
    Suits("build-sickly", at_most={"endurance": _LOW}),
    Suits("build-strong", at_least={"strength": _HIGH}),
    Suits("build-nimble", at_least={"dexterity": _HIGH}),
    Suits("build-plain"),
)


def looks(hero: Hero, position: BatchPosition) -> str:
    """From the table for the species and the age, with a build that suits the characteristics."""
    phrases, entered = hero.pack.phrases, hero.entered or {}
    species, age = entered.get("species") or hero.species, entered.get("age") or hero.age
    table = "looks"
    if species and fold(str(species)) != "human":
        table = own if (own := f"looks-{species}") in phrases else "looks-alien"
    elif int(age) + hero.life.years >= _OLD:
        table = "looks-old"
    return described(position, phrases, table, build=suiting(_BUILDS, hero.characteristics))


def beginning(career: Tables, position: BatchPosition) -> str:
    """One of the career's own, each once in ten travellers; for the rest, a cause that suits any.

    A career with no words for joining it is left to the story.
    """
    phrases, its_own = career.pack.phrases, career.entry.beginnings
    if not (joining := phrases.get(f"joining-{career.id}")):
        return ""
    place = (position.run + position.serial) % max(SHARES, len(its_own))
    if place < len(its_own):
        return its_own[place]
    return position.phrase(phrases, "beginnings", {"joining": position.pick(joining, "joining")})
