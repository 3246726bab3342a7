"""What a legal character lacks, which its player may not have noticed."""

from collections.abc import Sequence

from rollsheet.core.dice import die_code
from rollsheet.core.ideas import Gap
from rollsheet.games.stargate.draft import Hero, Trait
from rollsheet.games.stargate.wording.meanings import PROFESSIONAL, TRAINED


def gaps(hero: Hero) -> Sequence[Gap]:
    """What the character lacks. A stock template with no weapon is meant so, and is not a gap."""
    found = []
    skills = [trait for trait in map(hero.trait, hero.held) if trait.skill]
    if not any(hero.roll(skill) >= PROFESSIONAL for skill in skills):
        text = f"No skill is good enough to rely on. Bring one to {die_code(PROFESSIONAL)}."
        found.append(Gap(text, "skills"))
    has_weapons = any(gear.damage for gear in hero.pack.equipment.values())
    if hero.custom and has_weapons and not _weapon_skills(hero):
        found.append(Gap("Carries no weapon from the list.", "equipment"))
    if skill := wants_weapon_training(hero):
        rolled = die_code(hero.roll(skill))
        text = f"Carries a weapon, but rolls only {rolled} with it. Put a die on {skill.name}."
        found.append(Gap(text, "skills"))
    return found


def wants_weapon_training(hero: Hero) -> Trait | None:
    """The skill of its first weapon, if it has no training with any that it carries."""
    skills = _weapon_skills(hero)
    trained = {hero.trait(key).skill for key in hero.held if hero.pips(key) > 0}
    if any(skill.id in trained or hero.roll(skill) >= TRAINED for skill in skills):
        return None
    return skills[0] if skills else None


def _weapon_skills(hero: Hero) -> list[Trait]:
    pack = hero.pack
    carried = [pack.equipment[item.id] for item in hero.equipment if item.id in pack.equipment]
    return [
        hero.trait(pack.skill_ids[gear.skill]) for gear in carried if gear.damage and gear.skill
    ]
