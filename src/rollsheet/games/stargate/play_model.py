"""The pack's tables for play: gear, ranges, attacks, wounds and healing."""

import re
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from rollsheet.core import pack
from rollsheet.core.dice import PIPS_PER_DIE
from rollsheet.core.pack import WORDING, Name, Pips, Record, Source, ref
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
    """A piece of equipment whose damage and protection are die codes."""

    labels = (*pack.Gear.labels, "basic")

    basic: bool = Field(False, description="Whether everybody is issued it")
    specialization: Annotated[Name | None, WORDING] = Field(
        None, description="One of that skill's, rolled instead by a character who has it"
    )
    damage: str = Field(
        "", max_length=40, description='A die code such as "4D+2", or "Muscle+1D" for a blow'
    )
    difficulty: Name | None = Field(
        None, exclude=True, description="What a blow with it must reach, if not the usual"
    )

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
    """A piece of equipment in the catalogue."""

    skill: Annotated[AnySkill, WORDING] = Field(None, description="The skill that it is used with")
    difficulty: AnyDifficulty = Field(
        None, exclude=True, description="What a blow with it must reach, if not the usual"
    )


def _pips(code: re.Match[str]) -> int:
    return int(code["dice"] or 0) * PIPS_PER_DIE + int(code["pips"] or code["alone"] or 0)


class RangeBand(Record):
    """How far off a target is. Bands with no `under` take a weapon's `ranges` in order."""

    name: Name
    difficulty: Annotated[str, ref("difficulties")] = Field(description="What a shot must reach")
    under: Annotated[int, Field(ge=1, le=100_000)] | None = Field(
        None, description="Its end in metres, if that is the same for every weapon"
    )
    source: Source = "ours"


class Wounds(Record):
    """The least that damage must pass the resisting roll by for each result, and what they cost."""

    stunned: Margin = Field(description="The least margin that stuns")
    wounded: Margin = Field(description="The least margin that wounds")
    incapacitated: Margin = Field(description="The least margin that incapacitates")
    mortally_wounded: Margin = Field(description="The least margin that wounds mortally")
    dead: Margin = Field(description="The least margin that kills")
    stun_penalty: Pips = Field(description="Off every roll, to the end of the next round")
    wound_penalty: Pips = Field(description="Off every roll, for each of the first two wounds")
    source: Source = "ours"

    @model_validator(mode="after")
    def _rise(self) -> Self:
        bands = self.stunned, self.wounded, self.incapacitated, self.mortally_wounded, self.dead
        if any(milder > worse for milder, worse in pairwise(bands)):
            raise ValueError("a worse wound cannot take less damage than a milder one")
        return self


class Rolls(Record):
    """What is rolled in a fight, and what actions and character points do to a roll."""

    resist: AnyAttribute = Field(None, description="The attribute rolled against damage")
    initiative: AnyAttribute = Field(None, description="The attribute rolled for initiative")
    dodge: AnySkill = Field(None, description="The skill that counts as a dodge")
    action_penalty: Pips = Field(description="Off every roll, for each action after the first")
    most_points: Points = Field(description="The character points that one roll can take")
    most_points_at_best: Points = Field(
        description="The same for a specialization, a dodge or resisting damage"
    )
    source: Source = "ours"


class Attacks(Record):
    """What an attack must reach, and what bursts, blasts and stun weapons do."""

    blow: AnyDifficulty = Field(None, description="For fists, and a weapon that names no other")
    unarmed_skill: AnySkill = Field(None, description="The skill for fists, which also parries")
    cover: dict[Literal["quarter", "half", "three-quarters"], Margin] = Field(
        description="What so much cover adds to the difficulty"
    )
    burst_eases: Margin = Field(description="What a burst takes off the difficulty")
    burst_damage: Pips = Field(description="What a burst adds to damage")
    blast_tenths: tuple[Annotated[int, Field(ge=1, le=9)], ...] = Field(
        max_length=9, description="Past each of these tenths of its radius, a blast does less"
    )
    blast_loses: Pips = Field(description="How much less")
    knock_out_dice: Annotated[int, Field(ge=1, le=20)] = Field(description="Rolled for minutes")
    source: Source = "ours"


class Recovery(Record):
    """How a wound of one level heals."""

    first_aid: AnyDifficulty = Field(None, description="What first aid must reach")
    days: Annotated[int, Field(ge=1, le=1_000)] = Field(description="The rest before each roll")
    worse_to: Margin = Field(description="A roll up to this is a step worse")
    better_from: Margin = Field(description="A roll from this up is a step better")


class Healing(Record):
    """First aid, rest and dying."""

    skill: AnySkill = Field(None, description="The skill for first aid")
    dying_dice: Annotated[int, Field(ge=1, le=20)] = Field(
        description="The mortally wounded die if these roll under the rounds since"
    )
    stops_dying: AnyDifficulty = Field(None, description="The first aid that ends those rolls")
    wounded: Recovery
    incapacitated: Recovery
    mortally_wounded: Recovery
    source: Source = "ours"
