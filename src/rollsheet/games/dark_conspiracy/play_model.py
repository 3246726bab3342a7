"""The pack's tables for play. No value on a sheet depends on them."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from rollsheet.core.pack import (
    SOURCES,
    WORDING,
    Cover,
    Described,
    Hint,
    Multiple,
    Name,
    Record,
    ref,
)
from rollsheet.core.removals import unless_removed

Credit = Annotated[
    Literal["text", "borrowed", "ours", "campaign"],
    WORDING,
    Field(title="Source", description="Where its numbers come from. It changes no rule."),
    Hint(labels=SOURCES | {"campaign": "The campaign edition"}),
]
Die = Annotated[int, Field(ge=2, le=100)]
AnyDifficulty = Annotated[
    Annotated[str, ref("difficulties")] | None, unless_removed("difficulties")
]
Count = Annotated[int, Field(ge=0, le=100)]
Capacity = Annotated[
    Literal["head", "chest", "other"],
    Hint(labels={"head": "As the head", "chest": "As the chest", "other": "As any other place"}),
]


class TaskRoll(Record):
    """Task roll: one die, to come at or under a target."""

    common = frozenset({"extremes", "margin", "shot_misses"})

    die: Die
    """Die: its number of sides."""
    usual: Annotated[str, ref("difficulties")]
    """Usual difficulty: the difficulty that is used when none is named."""
    extremes: bool = False
    """Extremes: 1 always succeeds, and the top face always fails."""
    margin: Count = 0
    """Margin: a roll this far under the target is outstanding, and one this far over is
    catastrophic. 0 turns both off."""
    shot_misses: Count = 0
    """Shot misses on: this face and above always miss. 0 turns this off."""
    source: Credit = "ours"


class Difficulty(Described):
    """Difficulty: how hard a task is."""

    times: Multiple
    """Multiple: what the skill is multiplied by, rounded down, such as 2 or 1/2."""
    source: Credit = "ours"


class Place(Described):
    """Hit location: where a wound can land."""

    common = frozenset({"faces", "hits"})

    faces: Annotated[int, Field(ge=1, le=10)] = 1
    """Faces: how many faces of the hit-location die lead here."""
    hits: Capacity = "other"
    """Hit capacity: which of the three hit capacities this location uses."""
    stuns: bool = False
    """Stuns: a wound here may stun."""
    vital: bool = False
    """Vital: a wound that would drop a character is fatal here."""
    hidden_by: Cover | None = None
    """Hidden by: the least cover that hides it."""
    source: Credit = "ours"


class Wound(Described):
    """Wound level: a band of damage to one place."""

    common = frozenset({"condition", "initiative"})

    over: Multiple
    """Starts above: this multiple of the location's hit capacity, such as 1/2 or 2."""
    condition: Name | None = None
    """Condition: what the character is then called, such as Seriously wounded."""
    initiative: Annotated[int, Field(ge=-100, le=0)] = 0
    """Initiative: what is added to it, such as -1."""
    strength: Multiple = Fraction(1)
    """Strength: what it is multiplied by in rolls, such as 1/2."""
    drops: bool = False
    """Drops: it leaves the character unconscious."""
    days: Annotated[int, Field(ge=1, le=1_000)] = 1
    """Days: the rest that it takes to heal to the next level."""
    source: Credit = "ours"


class Combat(Record):
    """Combat: phases, shock and load."""

    phases: Annotated[int, Field(ge=1, le=20)]
    """Phases: a round counts down from this."""
    least_initiative: Count
    """Least Initiative: wounds take it no lower."""
    reach: Count
    """Reach: in metres. An attack with a longer range is a shot."""
    stun_die: Die
    """Stun die: its number of sides. It is added to a head wound, against Constitution."""
    burdened: Count
    """Most carried: the multiple of a character's load that can be carried."""
    lifts: Count
    """Most lifted: the multiple of a character's load that can be lifted."""
    source: Credit = "ours"


class Attacks(Record):
    """Attacks: aiming, blows, blocks and blasts."""

    common = frozenset({"blow", "block"})

    quick_shot: Multiple
    """Quick shot: what accuracy is multiplied by with no aim, such as 1/2."""
    outstanding: Count
    """Outstanding hit: what its damage is multiplied by."""
    blow: AnyDifficulty = None
    """Blow: the difficulty of striking one."""
    block: AnyDifficulty = None
    """Block: the difficulty of blocking a blow."""
    outer_blast: Annotated[int, Field(ge=1, le=10)]
    """Outer blast: a blast does less out to this multiple of its radius."""
    outer_damage: Multiple
    """Outer damage: what its damage is multiplied by there, such as 1/2."""
    source: Credit = "ours"


class Healing(Record):
    """Healing: first aid. Each wound level has its own days of rest."""

    common = frozenset({"skill", "difficulty"})

    skill: Annotated[Annotated[str, ref("skills")] | None, unless_removed("skills")] = None
    """Skill: what is rolled for first aid."""
    difficulty: AnyDifficulty = None
    """Difficulty: the difficulty of first aid."""
    days_off: Count
    """Days saved: what first aid takes off a wound's healing."""
    source: Credit = "ours"
