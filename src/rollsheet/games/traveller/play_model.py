"""The tables of a pack that are used in play: tasks, attacks, healing, loads and gear."""

from typing import Annotated

from pydantic import Field

from rollsheet.core import limits
from rollsheet.core.pack import WORDING, Cover, Gear, Name, Record, Source, ref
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
    """Item: a weapon, armour or other equipment. Its price is in credits."""

    common = frozenset({"piercing"})

    skill: Annotated[Annotated[str, ref("skills")] | None, unless_removed("skills")] = None
    """Skill: what is rolled to attack with it."""


class Tasks(Record):
    """Tasks: the numbers for a roll of 2D6 + skill + DMs."""

    target: int = Field(ge=2, le=30)
    """Target: the total that succeeds."""
    exceptional: int = Field(ge=1, le=30)
    """Exceptional effect: the effect, up or down, that stands out."""
    unskilled: int = Field(ge=-20, le=0)
    """Unskilled DM: for lacking the skill, such as -3."""
    points_a_dm: int = Field(ge=1, le=33)
    """Points for each DM: a characteristic's DM is its score divided by this, plus the lowest
    DM."""
    lowest_dm: Modifier
    """Lowest DM: the DM of a characteristic of 0."""
    source: Source = "ours"

    def dm(self, score: int) -> int:
        """A characteristic's modifier."""
        return score // self.points_a_dm + self.lowest_dm


class Difficulty(Record):
    """Difficulty: how hard a task is. The one with a DM of 0 is the usual one."""

    name: Name
    """Name: what it is called, such as Routine."""
    dm: Modifier
    """DM: what it adds to the roll."""
    source: Source = "ours"


class Burden(Record):
    """Band of load: what carrying so much does."""

    common = frozenset({"dm"})

    name: Name
    """Name: the condition that it brings, if it has a DM."""
    kg: int = Field(ge=1, le=1_000)
    """Most weight: in kilograms for each point of Strength."""
    dm: int = Field(0, ge=-20, le=0)
    """DM: what it adds to every task, such as -1."""
    source: Source = "ours"


class Burst(Record):
    """Size of burst: what it adds to the attack, or else to the damage."""

    common = frozenset({"damage", "damage_dice"})

    rounds: int = Field(ge=2, le=limits.BURST)
    """Rounds: the fewest rounds that count as this burst."""
    to_hit: Modifier
    """DM to hit: what it adds to the attack."""
    damage: Modifier = 0
    """Extra damage: the points that it adds in place of the DM."""
    damage_dice: int = Field(0, ge=0, le=20)
    """Extra dice: the dice of damage that it adds in place of the DM."""
    source: Source = "ours"


class Attacks(Record):
    """Attacks: the numbers for an attack."""

    common = frozenset({"unarmed_skill"})

    far_range: Modifier
    """DM at long range: beyond a weapon's first range."""
    cover: dict[Cover, Modifier]
    """DM for cover: to hit someone behind each amount of cover."""
    most_aim: int = Field(ge=0, le=20)
    """Most aim: each action of aiming adds 1, up to this."""
    dodge: Modifier
    """DM for a dodge: to hit someone who dodges."""
    dodge_in_cover: Modifier
    """DM for a dodge in cover: to hit someone who dodges behind cover."""
    defending: Modifier
    """DM for defending: on the defender's own rolls that round, for each dodge or parry."""
    blast_dodge_dice: int = Field(ge=0, le=20)
    """Dodging a blast: the dice that a dodge takes off its damage."""
    least_damage: int = Field(ge=0, le=100)
    """Least damage: what an exceptional hit does, whatever the armour."""
    unarmed_damage: str = Field(pattern=r"^[1-9]D6([+-][0-9])?$")
    """Unarmed damage: what fists do, such as 1D6."""
    unarmed_skill: Annotated[Annotated[str, ref("skills")] | None, unless_removed("skills")] = None
    """Unarmed skill: what is rolled to fight with bare hands."""
    source: Source = "ours"


class Healing(Record):
    """Healing: the numbers for first aid and rest."""

    common = frozenset({"skill"})

    skill: Annotated[Annotated[str, ref("skills")] | None, unless_removed("skills")] = None
    """Skill: what is rolled for first aid."""
    times_effect: int = Field(ge=0, le=20)
    """Times the effect: first aid restores its effect multiplied by this."""
    on_oneself: Modifier
    """DM on oneself: for treating one's own wounds."""
    dice_a_day: int = Field(ge=0, le=20)
    """Dice a day: what a day's rest restores, beside Endurance's DM."""
    source: Source = "ours"
