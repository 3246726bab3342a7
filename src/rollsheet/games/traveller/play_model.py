"""The tables of a pack that are used at the table: tasks, attacks, healing, loads and gear."""

from typing import Annotated, Literal

from pydantic import Field

from rollsheet.core import limits
from rollsheet.core.pack import WORDING, Gear, Name, Record, Source, ref
from rollsheet.core.removals import less_removed, unless_removed

Modifier = Annotated[int, Field(ge=-20, le=20)]

Kit = Annotated[
    tuple[Annotated[str, ref("equipment")], ...],
    Field(max_length=20),
    less_removed("equipment"),
    WORDING,
]
Core = Annotated[
    tuple[Annotated[str, ref("skills")], ...], Field(max_length=5), less_removed("skills"), WORDING
]


class Equipment(Gear):
    """A weapon, armour or other equipment. Its price is in credits."""

    skill: Annotated[Annotated[str, ref("skills")] | None, unless_removed("skills")] = Field(
        None, description="The skill that attacks with it."
    )


class Tasks(Record):
    """The figures of a task roll."""

    target: int = Field(ge=2, le=30, description="The total that succeeds.")
    exceptional: int = Field(ge=1, le=30, description="The effect, up or down, that stands out.")
    unskilled: int = Field(ge=-20, le=0, description="The DM for lacking the skill.")
    points_a_dm: int = Field(ge=1, le=33, description="A characteristic is divided by this.")
    lowest_dm: Modifier = Field(description="The DM of a characteristic of 0.")
    source: Source = Field("ours", description="Where the figures come from.")

    def dm(self, score: int) -> int:
        """A characteristic's modifier."""
        return score // self.points_a_dm + self.lowest_dm


class Difficulty(Record):
    """How hard a task is. The one with a DM of 0 is the usual one."""

    name: Name = Field(description="What it is called.")
    dm: Modifier = Field(description="What it adds to the roll.")
    source: Source = Field("ours", description="Where the figure comes from.")


class Burden(Record):
    """A band of load."""

    name: Name = Field(description="The condition that it brings, if it has a DM.")
    kg: int = Field(ge=1, le=1_000, description="The most, for each point of Strength.")
    dm: int = Field(0, ge=-20, le=0, description="What it adds to every task.")
    source: Source = Field("ours", description="Where the figures come from.")


class Burst(Record):
    """What a burst adds: to the attack, or else to its damage."""

    rounds: int = Field(ge=2, le=limits.BURST, description="The least rounds that it takes.")
    to_hit: Modifier = Field(description="What it adds to the attack.")
    damage: Modifier = Field(0, description="Or the points that it adds to damage.")
    damage_dice: int = Field(0, ge=0, le=20, description="Or the dice that it adds to damage.")
    source: Source = Field("ours", description="Where the figures come from.")


class Attacks(Record):
    """The figures of an attack."""

    far_range: Modifier = Field(description="The DM beyond a weapon's first range.")
    cover: dict[Literal["quarter", "half", "three-quarters"], Modifier] = Field(
        description="The DM to hit someone who is behind so much."
    )
    most_aim: int = Field(ge=0, le=20, description="Each action of aiming adds 1, up to this.")
    dodge: Modifier = Field(description="The DM to hit someone who dodges.")
    dodge_in_cover: Modifier = Field(description="The same, if they are in cover.")
    defending: Modifier = Field(description="The defender's DM for the round, for each defence.")
    blast_dodge_dice: int = Field(ge=0, le=20, description="What a dodge takes off a blast.")
    least_damage: int = Field(ge=0, le=100, description="What an exceptional hit always does.")
    unarmed_damage: str = Field(pattern=r"^[1-9]D6([+-][0-9])?$", description="Such as 1D6.")
    unarmed_skill: Annotated[Annotated[str, ref("skills")] | None, unless_removed("skills")] = (
        Field(None, description="The skill for fighting with bare hands.")
    )
    source: Source = Field("ours", description="Where the figures come from.")


class Healing(Record):
    """The figures of first aid and of rest."""

    skill: Annotated[Annotated[str, ref("skills")] | None, unless_removed("skills")] = Field(
        None, description="The skill for first aid."
    )
    times_effect: int = Field(ge=0, le=20, description="First aid restores so many times that.")
    on_oneself: Modifier = Field(description="The DM for treating one's own wounds.")
    dice_a_day: int = Field(ge=0, le=20, description="What rest restores, beside Endurance's DM.")
    source: Source = Field("ours", description="Where the figures come from.")
