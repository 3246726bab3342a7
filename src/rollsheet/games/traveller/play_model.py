"""The tables of a pack that are used at the table: tasks, loads and equipment."""

from typing import Annotated

from pydantic import Field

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
