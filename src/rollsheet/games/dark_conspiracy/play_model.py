"""The pack's tables for play. No figure of a sheet hangs on them."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from rollsheet.core.pack import WORDING, Described, Multiple, Name, Record, Source, ref
from rollsheet.core.removals import unless_removed

Credit = Annotated[
    Literal[Source, "campaign"], WORDING, Field(description="Where its figures come from.")
]
Die = Annotated[int, Field(ge=2, le=100)]
AnyDifficulty = Annotated[
    Annotated[str, ref("difficulties")] | None, unless_removed("difficulties")
]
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
    vital: bool = Field(False, description="Whether a wound that drops one is fatal here.")
    hidden_by: Literal["quarter", "half", "three-quarters"] | None = Field(
        None, description="The least cover that hides it."
    )
    source: Credit = "ours"


class Wound(Described):
    """A band of damage to one place."""

    over: Multiple = Field(description="It starts above this multiple of the place's capacity.")
    condition: Name | None = Field(None, description="What the character is then called.")
    initiative: Annotated[int, Field(ge=-100, le=0)] = Field(0, description="Added to it.")
    strength: Multiple = Field(Fraction(1), description="What it is multiplied by in rolls.")
    drops: bool = Field(False, description="Whether it leaves one unconscious.")
    days: Annotated[int, Field(ge=1, le=1_000)] = Field(1, description="To heal to the next band.")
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


class Attacks(Record):
    """Aiming, blows, blocks and blasts."""

    quick_shot: Multiple = Field(description="What accuracy is multiplied by with no aim.")
    outstanding: Count = Field(description="What an outstanding hit's damage is multiplied by.")
    blow: AnyDifficulty = Field(None, description="The difficulty of a blow.")
    block: AnyDifficulty = Field(None, description="The difficulty of a block.")
    outer_blast: Annotated[int, Field(ge=1, le=10)] = Field(
        description="A blast does less out to this multiple of its radius."
    )
    outer_damage: Multiple = Field(description="What its damage is multiplied by there.")
    source: Credit = "ours"


class Healing(Record):
    """First aid. Each band of wound has its own days of rest."""

    skill: Annotated[Annotated[str, ref("skills")] | None, unless_removed("skills")] = Field(
        None, description="The skill for it."
    )
    difficulty: AnyDifficulty = Field(None, description="Its difficulty.")
    days_off: Count = Field(description="What it takes off a wound's healing.")
    source: Credit = "ours"
