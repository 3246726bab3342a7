"""The pack's tables for play. No figure of a sheet hangs on them."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from rollsheet.core.pack import WORDING, Described, Multiple, Name, Record, Source, ref

Credit = Annotated[
    Literal[Source, "campaign"], WORDING, Field(description="Where its figures come from.")
]
Die = Annotated[int, Field(ge=2, le=100)]
Count = Annotated[int, Field(ge=0, le=100)]


class TaskRoll(Record):
    """One die, to come at or under a target."""

    die: Die = Field(description="Its number of sides.")
    usual: Annotated[str, ref("difficulties")] = Field(description="When none is named.")
    extremes: bool = Field(False, description="Whether 1 always succeeds and the top face fails.")
    margin: Count = Field(0, description="So far under is outstanding, and over catastrophic.")
    shot_misses: Count = Field(0, description="A shot always misses on this face and above.")
    source: Credit = "ours"


class Difficulty(Described):
    """How hard a task is."""

    times: Multiple = Field(description="What the skill is multiplied by, rounded down.")
    source: Credit = "ours"


class Place(Described):
    """Where a wound can land."""

    faces: Annotated[int, Field(ge=1, le=10)] = Field(1, description="Its share of the die.")
    hits: Literal["head", "chest", "other"] = Field("other", description="Its capacity.")
    stuns: bool = Field(False, description="Whether a wound here may stun.")
    source: Credit = "ours"


class Wound(Described):
    """A band of damage to one place."""

    over: Multiple = Field(description="It starts above this multiple of the place's capacity.")
    condition: Name | None = Field(None, description="What the character is then called.")
    initiative: Annotated[int, Field(ge=-100, le=0)] = Field(0, description="Added to it.")
    strength: Multiple = Field(Fraction(1), description="What it is multiplied by in rolls.")
    source: Credit = "ours"


class Combat(Record):
    """Phases, shock and load."""

    phases: Annotated[int, Field(ge=1, le=20)] = Field(description="A round counts down from it.")
    least_initiative: Count = Field(description="Wounds take Initiative no lower.")
    reach: Count = Field(description="Metres. An attack with a longer range is a shot.")
    stun_die: Die = Field(description="Added to a head wound, against Constitution.")
    burdened: Count = Field(description="The multiple of the load that can be carried.")
    lifts: Count = Field(description="The multiple of the load that can be lifted.")
    source: Credit = "ours"
