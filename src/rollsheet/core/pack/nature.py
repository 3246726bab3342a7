"""What a species or a creature is born with: armour, weapons and powers."""

from contextlib import suppress
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from rollsheet.core.pack.fields import Described, Id, Name, Record, UnknownId, resolved
from rollsheet.core.pack.gear import Armour, Ranges, SkillName
from rollsheet.core.pack.schema import LINES
from rollsheet.core.removals import unless_removed


def _id_if_listed(skill: str, info: ValidationInfo) -> str:
    """Any other word may be a path, or a skill of a player's own."""
    with suppress(UnknownId):
        return resolved(skill, info, ["skills"])
    return skill


Skill = Annotated[SkillName, AfterValidator(_id_if_listed)]
Words = Annotated[str, Field(max_length=2_000), LINES]


class NaturalWeapon(Described):
    """Natural weapon: claws, a bite or the like. It is never dropped, sold or used up."""

    common = frozenset({"skill"})

    damage: str = Field(min_length=1, max_length=40)
    """Damage: written as for any weapon, such as 2D6+1, or in Stargate Muscle+1D."""
    skill: Annotated[Skill | None, unless_removed("skills")] = None
    """Skill: what is rolled to attack with it. Left out, it is the game's skill for bare hands."""
    ranges: Ranges = ()
    """Ranges: the far end of each range band in metres, if it is spat or thrown."""
    piercing: Armour = 0
    """Armour piercing: how much of a target's protection it ignores, such as 3."""
    blast: int = Field(0, ge=0, le=10_000)
    """Blast radius: in metres. A weapon with a blast can hit several targets."""
    stun: bool = False
    """Stuns: it knocks out, and leaves no wound. Only Stargate has a rule for that."""
    extra: dict[Name, int | Name] = Field({}, max_length=20)
    """Other statistics: any others, each with a label, such as Venom 2. They are shown, and change
    no roll."""


class Nature(Record):
    """Nature: what one is born with. A species or a creature has these keys."""

    common = frozenset({"protection", "weapons", "abilities"})

    protection: Armour = Field(0, exclude=True)
    """Natural armour: written as for any armour, such as 2, or in Stargate 1D. It covers the whole
    body, and adds to what is worn."""
    weapons: dict[Id, NaturalWeapon] = Field({}, max_length=20, exclude=True)
    """Natural weapons: claws, a bite or the like, which can be attacked with."""
    abilities: dict[Name, Words] = Field({}, max_length=20, exclude=True)
    """Special abilities: each power by name, with what it does in words. It changes no roll."""
