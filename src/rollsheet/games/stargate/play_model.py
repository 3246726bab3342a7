"""The pack's tables for play: gear, ranges, attacks, wounds and healing."""

import re
from functools import cached_property
from itertools import pairwise
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from rollsheet.core import pack
from rollsheet.core.dice import PIPS_PER_DIE
from rollsheet.core.pack import WORDING, Cover, Name, Pips, Record, Source, ref
from rollsheet.core.removals import unless_removed

AnyAttribute = Annotated[Annotated[str, ref("attributes")] | None, unless_removed("attributes")]
AnySkill = Annotated[Annotated[str, ref("skills")] | None, unless_removed("skills")]
AnyDifficulty = Annotated[
    Annotated[str, ref("difficulties")] | None, unless_removed("difficulties")
]
Margin = Annotated[int, Field(ge=0, le=1_000)]
Points = Annotated[int, Field(ge=0, le=20)]


_CODE = r"(?P<dice>[0-9]{1,4}) *D6?(?: *\+ *(?P<pips>[0-9]{1,4}))?|(?P<alone>[0-9]{1,4})"


class DamageCode(NamedTuple):
    """A weapon's own pips, and the name of any attribute that it `adds`, as a blow does Muscle."""

    adds: str
    pips: int


class OwnGear(pack.Gear):
    """Item: a piece of equipment whose damage and protection are die codes."""

    common = frozenset({"piercing", "stun"})
    labels = (*pack.Gear.labels, "basic")

    basic: bool = False
    """Standard issue: everybody is given one."""
    specialization: Annotated[Name | None, WORDING] = None
    """Specialization: a specialization of its skill. A character who has it rolls that instead."""
    damage: str = Field("", max_length=40)
    """Damage: a die code such as 4D+2, or Muscle+1D for a blow, which makes it a weapon."""
    ranges: pack.Ranges = ()
    """Ranges: short, medium and long, in metres, such as 10, 30 and 120."""
    piercing: Annotated[pack.Armour, Field(exclude=True)] = 0
    """Armour piercing: how much of a target's protection it ignores, as a die code such as 1D."""
    protection: pack.Armour = 0
    """Protection: what it adds to the roll against damage, which makes it armour. Write a die code
    such as 1D, or a number of pips."""
    difficulty: Name | None = Field(None, exclude=True)
    """Difficulty of a blow: what a blow with it must reach, if not the usual."""

    @cached_property
    def code(self) -> DamageCode | None:
        """Its damage, unless that is in words."""
        pattern = rf"(?:(?P<adds>[^+0-9][^+]*)\+ *)?(?:{_CODE})"
        found = re.fullmatch(pattern, self.damage.strip(), re.I)
        return DamageCode((found["adds"] or "").strip(), _pips(found)) if found else None

    @cached_property
    def dice(self) -> None:
        """A die code is never rolled as plain dice."""
        return None

    @staticmethod
    def in_armour_units(written: int | str) -> int:
        """Armour is the pips that it adds to the roll against damage. Words add none."""
        found = re.fullmatch(_CODE, str(written).strip("+ "), re.I)
        return _pips(found) if found else 0


class Gear(OwnGear):
    """Item: a weapon, armour or other equipment in the catalogue."""

    skill: Annotated[AnySkill, WORDING] = None
    """Skill: what is rolled to use it."""
    difficulty: AnyDifficulty = Field(None, exclude=True)


def _pips(code: re.Match[str]) -> int:
    return int(code["dice"] or 0) * PIPS_PER_DIE + int(code["pips"] or code["alone"] or 0)


class RangeBand(Record):
    """Range band: how far off a target is."""

    common = frozenset({"under"})

    name: Name
    """Name: what it is called, such as Short."""
    difficulty: Annotated[str, ref("difficulties")]
    """Difficulty: what a shot must reach."""
    under: Annotated[int, Field(ge=1, le=100_000)] | None = None
    """Ends at: in metres, if that is the same for every weapon. The other bands take a weapon's
    ranges in order."""
    source: Source = "ours"


class Wounds(Record):
    """Wounds: by how much damage must pass the resisting roll for each, and what they cost."""

    stunned: Margin
    """Stunned: the least margin of damage that stuns."""
    wounded: Margin
    """Wounded: the least margin of damage that wounds."""
    incapacitated: Margin
    """Incapacitated: the least margin of damage that incapacitates."""
    mortally_wounded: Margin
    """Mortally wounded: the least margin of damage that wounds mortally."""
    dead: Margin
    """Dead: the least margin of damage that kills."""
    stun_penalty: Pips
    """Penalty for a stun: a die code such as 1D, off every roll to the end of the next round."""
    wound_penalty: Pips
    """Penalty for a wound: a die code such as 1D, off every roll for each of the first two
    wounds."""
    source: Source = "ours"

    @model_validator(mode="after")
    def _rise(self) -> Self:
        bands = self.stunned, self.wounded, self.incapacitated, self.mortally_wounded, self.dead
        if any(milder > worse for milder, worse in pairwise(bands)):
            raise ValueError("a worse wound cannot take less damage than a milder one")
        return self


class Rolls(Record):
    """Rolls: what is rolled in a fight, and what actions and character points do to a roll."""

    common = frozenset({"resist", "initiative", "dodge"})

    resist: AnyAttribute = None
    """Resists damage: the attribute that is rolled against it. With none, only armour is."""
    initiative: AnyAttribute = None
    """Initiative: the attribute that is rolled for it. With none, there is no initiative."""
    dodge: AnySkill = None
    """Dodge: the skill that is rolled to dodge."""
    action_penalty: Pips
    """Penalty for an action: a die code such as 1D, off every roll for each action after the
    first."""
    most_points: Points
    """Most character points: how many can be spent on one roll."""
    most_points_at_best: Points
    """Most character points at best: how many can be spent on a specialization, a dodge or
    resisting damage."""
    source: Source = "ours"


class Attacks(Record):
    """Attacks: what an attack must reach, and what bursts, blasts and stun weapons do."""

    common = frozenset({"blow", "unarmed_skill"})

    blow: AnyDifficulty = None
    """Difficulty of a blow: for fists, and for a weapon that names no other."""
    unarmed_skill: AnySkill = None
    """Unarmed skill: what is rolled for fists, and to parry with them."""
    cover: dict[Cover, Margin]
    """Cover: what each amount of cover adds to the difficulty."""
    burst_eases: Margin
    """Burst to hit: what a burst takes off the difficulty."""
    burst_damage: Pips
    """Burst damage: the die code that a burst adds to damage, such as 1D."""
    blast_tenths: tuple[Annotated[int, Field(ge=1, le=9)], ...] = Field(max_length=9)
    """Blast rings: distances in tenths of a blast's radius, such as 3 and 6. The blast does less
    damage beyond each."""
    blast_loses: Pips
    """Blast falls by: the die code that it loses at each ring, such as 1D."""
    knock_out_dice: Annotated[int, Field(ge=1, le=20)]
    """Knock-out dice: rolled for the minutes that a stun weapon puts someone out."""
    source: Source = "ours"


class Recovery(Record):
    """Recovery: how a wound of one level heals."""

    common = frozenset({"first_aid"})

    first_aid: AnyDifficulty = None
    """First aid: the difficulty that it must reach."""
    days: Annotated[int, Field(ge=1, le=1_000)]
    """Days: the rest before each roll to heal."""
    worse_to: Margin
    """Worse up to: a roll of this or less makes the wound a step worse."""
    better_from: Margin
    """Better from: a roll of this or more makes the wound a step better."""


class Healing(Record):
    """Healing: first aid, rest and dying."""

    common = frozenset({"skill", "stops_dying"})

    skill: AnySkill = None
    """Skill: what is rolled for first aid."""
    dying_dice: Annotated[int, Field(ge=1, le=20)]
    """Dying dice: the mortally wounded die if these roll under the rounds since the wound."""
    stops_dying: AnyDifficulty = None
    """Stops dying: the difficulty of the first aid that ends those rolls."""
    wounded: Recovery
    """Wounded: how the wounded heal."""
    incapacitated: Recovery
    """Incapacitated: how the incapacitated heal."""
    mortally_wounded: Recovery
    """Mortally wounded: how the mortally wounded heal."""
    source: Source = "ours"
