"""A character or creature made elsewhere: its scores are entered as they are."""

from rollsheet.core.ask import Ask
from rollsheet.core.existing import (
    ENTERED,
    enter_attributes,
    enter_items,
    enter_number,
    enter_skills,
)
from rollsheet.core.names import names_of
from rollsheet.core.sheet import EQUIPMENT, Tally
from rollsheet.games.dcs.draft import Hero, Past
from rollsheet.games.dcs.model import AVERAGE, OTHER_LANGUAGE, YEAR
from rollsheet.games.dcs.wording import purposes

KEYS = [
    f"existing.{key}"
    for key in ("language", "background", "age", "attributes", "skills", "points.*", "equipment")
]
NOT_KNOWN = "not-known"


def enter_existing(hero: Hero, ask: Ask) -> None:
    """Asks for scores, before aspects are added, and for any points that are left to spend."""
    pack = hero.pack
    hero.concept = ask.text("concept", "Concept, in a few words", label="Concept")
    languages = {NOT_KNOWN: "None, or not known", **pack.native_languages}
    language = ask.prefer("existing.language", languages, "Native language")
    if language != NOT_KNOWN:
        unlisted = language == OTHER_LANGUAGE
        hero.speak(language, ask.text("language.name", "The language's name") if unlisted else "")
    background, age = ask.text("existing.background", "Background"), enter_number(ask, "age", "Age")
    hero.starting_age = age or 0
    hero.months_old = hero.starting_age * YEAR

    aptitudes = names_of(pack.aptitudes)
    for key, score in enter_attributes(ask, aptitudes, AVERAGE).items():
        hero.aptitudes[key] = Tally((ENTERED, score))
    listed = {k: (a.aptitude, a.name) for k, a in hero.abilities.items() if k != hero.listed_native}

    def own(typed: str) -> tuple[str, str] | None:
        ability = pack.unlisted(typed)
        return (ability.aptitude, ability.name) if ability else None

    for key, score in enter_skills(ask, aptitudes, listed, own).items():
        if ability := hero.abilities.get(key) or pack.unlisted(key):
            hero.raise_score(ability, score, ENTERED)
    for key, name in aptitudes.items():
        points = ask.number(f"existing.points.{key}", f"{name} points in hand", 0, 0, 999_999)
        hero.tallies[key].earned = hero.tallies[key].unspent[key] = points

    ask.chapter(EQUIPMENT, purposes.EQUIPMENT)
    hero.equipment = enter_items(ask, "existing.equipment", EQUIPMENT)
    hero.past = Past(background, age is not None, language != NOT_KNOWN)
