"""The text gives no advancement, so a traveller changes in play only by the referee's word."""

from rollsheet.core import limits
from rollsheet.core.errors import Refusal
from rollsheet.core.names import find, tidy
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.existing import can_name_a_skill
from rollsheet.games.traveller.model import TOP_DIGIT


def traits(hero: Hero) -> dict[str, str]:
    """The characteristics, the pack's skills and the traveller's own."""
    return (
        hero.book.characteristics | {skill: skill for skill in hero.skills} | dict(hero.book.skills)
    )


def adjust(hero: Hero, trait: str, amount: int, source: str) -> str:
    """Changes a characteristic or a skill. The limits of a career do not bind a referee."""
    if characteristic := hero.book.find_characteristic(trait):
        name = hero.book.characteristics[characteristic]
        now = hero.characteristics.get(characteristic)
        if now is None and hero.entered:
            now = 0
        if now is None:
            raise Refusal(f"{name} has not been rolled yet")
        if not 0 <= (then := now + amount) <= TOP_DIGIT:
            raise Refusal(f"{name} would be {then:,}; a UPP holds 0 to {TOP_DIGIT}")
        hero.add(characteristic, amount, source)
        return f"{name} {now} to {then}"
    known = traits(hero)
    keys = {skill: name.replace("/", "-") for skill, name in known.items()}
    skill = find(trait.replace("/", "-"), keys) or tidy(trait)
    if skill not in known and not can_name_a_skill(skill):
        raise Refusal(f"{trait[:60]!r} cannot be the name of a skill")
    name, now = known.get(skill, skill), hero.skills.get(skill)
    if now is None and amount < 0:
        raise Refusal(f"there is no {name} skill to lower")
    if not 0 <= (then := (now or 0) + amount) <= limits.LEVEL:
        raise Refusal(f"{name} would be {then:,}; a skill is from 0 to {limits.LEVEL:,}")
    hero.learn(skill, amount, source)
    return f"Learned {name}-{then}" if now is None else f"{name} {now} to {then}"
