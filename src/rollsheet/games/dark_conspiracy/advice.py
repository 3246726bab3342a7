"""What a player would want to know at each choice and roll, with exact chances."""

from collections.abc import Mapping
from functools import lru_cache

from rollsheet.core.questions import Advice
from rollsheet.core.sheet import show
from rollsheet.core.words import counted, listed
from rollsheet.games.dark_conspiracy import rolls
from rollsheet.games.dark_conspiracy.derived import DOLLARS
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.model import Career, DarkPack
from rollsheet.games.dark_conspiracy.odds import (
    chance_of_ageing,
    chance_of_another_term,
    chance_of_promotion,
)


def on_rolling(scores: Mapping[str, int]) -> Advice:
    """What the attribute rolls are for, and what they have come to."""
    so_far = f" So far: {listed(map(str, scores.values()))}." if scores else ""
    return Advice(f"You assign them afterwards.{so_far}")


def on_assigning(hero: Hero, attribute: str, choice: str) -> Advice | None:
    """What the attribute is for."""
    return None if choice else Advice(hero.pack.attributes[attribute].blurb)


def on_career(hero: Hero, choice: str) -> Advice | None:
    """What a term in this career would bring, and the chance of promotion."""
    pack, term = hero.pack, len(hero.terms) + 1
    if not choice:
        if hero.rules.word("career-length") != "roll":
            return None
        return Advice(chances=[("Another term after this", chance_of_another_term(term))])
    career = pack.careers[choice]
    first, later, rest = _prospects(pack, choice)
    if choice in hero.services:
        first = f"{counted(pack.age_band(term).skill_points, 'skill point')} for {later}."
    promotion = on_promotion(hero, career).chances if career.kind == "civilian" else ()
    return Advice(f"{first} {rest}", promotion)


def on_promotion(hero: Hero, career: Career) -> Advice:
    """The chance of promotion, and what helps."""
    bonus = rolls.promotion_bonus(career, hero.levels)
    text = "A promotion brings one more skill point."
    if career.promotion_attribute:
        talent = f"{hero.pack.trait_names[career.promotion_attribute]} {rolls.TALENTED} or more"
        text += f" {talent} {'has made' if bonus else 'would make'} it one easier."
    return Advice(text, [("Promotion", chance_of_promotion(bonus, career.promotion))])


def on_another_term(terms: int) -> Advice:
    """The chance that the roll gives another term."""
    text = f"Otherwise play begins, at {rolls.age_after(terms)}."
    return Advice(text, [("Another term", chance_of_another_term(terms))])


def on_serving(hero: Hero, choice: str) -> Advice | None:
    """What another term would give, and what ageing might take."""
    if choice or not hero.terms:
        return None
    band, names = hero.pack.age_band(len(hero.terms) + 1), hero.pack.trait_names
    points = counted(band.skill_points, "skill point")
    return Advice(
        f"A career already served would give {points}; a new one, its first-term skills.",
        [(f"Lose 1 {names[each]}", chance_of_ageing(hero.level(each))) for each in band.checks],
    )


def on_ageing(attribute: int) -> Advice:
    """The chance of losing the point."""
    return Advice(chances=[("Lose a point", chance_of_ageing(attribute))])


@lru_cache(maxsize=1024)
def _prospects(pack: DarkPack, career_id: str) -> tuple[str, str, str]:
    """A career's first term, its later skills and all else that it gives, in words."""
    career, names = pack.careers[career_id], pack.trait_names
    first = listed([f"{names[skill]} +{levels}" for skill, levels in career.first_term.items()])
    gains = [
        show(career.money, DOLLARS),
        counted(career.resource_points, "Resource Point"),
        counted(career.contacts, "contact"),
        counted(career.secondary_activities, "secondary activity", "secondary activities"),
    ]
    rest = f"Each term: {listed(gains)}."
    if career.kind == "military":
        rest += " Military service makes base Initiative 2."
    if career.initiative:
        rest += f" Initiative +{career.initiative}, once."
    later = listed([names[skill] for skill in career.later_skills], "or")
    return f"First term: {first or 'no skills'}.", later or "no skills", rest
