"""The entries of the tables that every game's pack can have, but for its equipment."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    model_validator,
)

from rollsheet.core import limits
from rollsheet.core.pack.fields import WORDING, Amount, Described, Id, Multiple, Name, Price, Record
from rollsheet.core.pack.nature import Nature
from rollsheet.core.pack.schema import Hint, suggests

Trait = Annotated[
    Name, suggests("attributes", "characteristics", "aptitudes", "skills", "abilities")
]
"""The name of anything on a sheet. Each game has only some of these tables."""
Rounding = Annotated[
    Literal["down", "up", "nearest"],
    Hint(labels={"down": "Down", "up": "Up", "nearest": "To the nearest"}),
]
Unit = Annotated[
    str, Field(max_length=20, pattern=r"^(|dice|.*\{\}.*)$"), Hint(examples=["dice", "{} m"])
]
Setting = Annotated[str, Hint(examples=["career", "template", "archetype", "species", "gender"])]


class Derived(Described):
    """Derived value: multiples of other values, plus a constant, rounded."""

    common = frozenset({"of", "plus"})

    of: dict[Trait, Multiple] = Field({}, max_length=20)
    """Made of: each attribute, skill, fact or earlier derived value, with its multiple, such as 2,
    0.5 or 1/3. A die code counts in pips, three to a die."""
    plus: Amount = 0
    """Plus: a number that is added. For a die code, it is in pips."""
    round: Rounding = "down"
    """Rounding: how the final sum is rounded."""
    unit: Annotated[Unit, WORDING] = ""
    """Shown as: write dice to show a die code. For a unit, write a pattern such as {} m, where {}
    is the number."""


class ListEntry(Described):
    """Entry of a list: something to take, such as a perk."""

    common = frozenset({"price"})

    price: Price = 0
    """Price: in points, or a die code such as 1D where points are dice. Below zero, it gives points
    back."""
    most: int = Field(1, ge=1, le=100)
    """Most: how many times it can be taken."""


class PricedList(Described):
    """List: things to take at creation, such as perks. With no budget, they are free."""

    common = frozenset({"points", "entries"})

    points: Amount | None = None
    """Points: how many points each new character can spend on this list."""
    paid_with: str = ""
    """Paid with: one of the game's own budgets, in place of points. Only Stargate has one,
    skill-dice."""
    open: bool = False
    """Open: a player may add entries of their own."""
    entries: dict[Id, ListEntry] = Field({}, max_length=500)
    """Entries: what can be taken."""


class Counter(Described):
    """Counter: a number that goes up and down at the table, such as hero points."""

    common = frozenset({"start", "most"})

    start: Annotated[int, Field(ge=0, le=limits.LEVEL)] | Trait = 0
    """Starts at: a number, or the attribute, skill or fact that gives it."""
    most: Annotated[int, Field(ge=1, le=limits.LEVEL)] | None = None
    """Most: the highest that it can go."""


class Condition(Described):
    """Condition: a state to mark at the table. It changes no roll."""


class Names(Record):
    """List of names: those of one people or place. Any given name goes with any family name."""

    common = frozenset({"given", "female", "male", "family"})

    given: tuple[Name, ...] = ()
    """Given names: names for any gender."""
    female: tuple[Name, ...] = ()
    """Women's names: given names for women."""
    male: tuple[Name, ...] = ()
    """Men's names: given names for men."""
    family: tuple[Name, ...] = ()
    """Family names: if there are none, characters have only a given name."""

    @model_validator(mode="after")
    def _has_some(self) -> Self:
        if not (self.given or self.female or self.male):
            raise ValueError("needs at least one name in `given`, `female` or `male`")
        return self


class Post(Record):
    """Role: a place in a crew."""

    common = frozenset({"count", "set", "require"})

    title: Name
    """Title: what the role is called, such as Pilot."""
    count: Annotated[int, Field(ge=1, le=100)] = 1
    """How many: the number of characters to roll for this role."""
    set: dict[Setting, str | int | Annotated[tuple[str | int, ...], Field(min_length=1)]] = {}
    """Settings: answers to fix, such as the career. If you give several values, one is picked."""
    require: tuple[str, ...] = ()
    """Requirements: what each of these characters must have, such as Pilot>=2."""


class Crew(Described):
    """Crew: characters rolled together."""

    roles: Annotated[tuple[Post, ...], Field(min_length=1, max_length=100)]
    """Roles: the members of the crew."""


class Creature(Nature, Described):
    """Creature: a beast or a nameless foe, ready to join a fight or to be copied."""

    values: dict[Trait, int | str] = Field(max_length=200)
    """Attributes and skills: each value under its name on the sheet, as in an imported table. One
    that the game does not know goes to the notes."""
