"""The entries of the tables that every game's pack can have, but for its equipment."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    model_validator,
)

from rollsheet.core import limits
from rollsheet.core.pack.fields import WORDING, Amount, Described, Id, Multiple, Name, Price, Record


class Derived(Described):
    """A value that follows from others: multiples of them, plus a constant, rounded."""

    of: dict[Name, Multiple] = Field(
        {}, max_length=20, description="Each attribute, skill or fact, with its multiple"
    )
    plus: Amount = Field(0, description="A constant; for a die code, in pips")
    round: Literal["down", "up", "nearest"] = Field("down", description="Done once, to the sum")
    unit: Annotated[str, Field(max_length=20, pattern=r"^(|dice|.*\{\}.*)$"), WORDING] = Field(
        "", description='"dice" for a die code, or a pattern such as "{} m"'
    )


class ListEntry(Described):
    """Something on a list. A price below zero gives points back."""

    price: Price = Field(0, description='Points, or a die code such as "1D" where points are dice')
    most: int = Field(1, ge=1, le=100, description="How many times it can be taken")


class PricedList(Described):
    """Things to take at creation, such as perks. With no `points` or `paid-with`, they are free."""

    points: Amount | None = Field(None, description="A budget of its own")
    paid_with: str = Field("", description="One of the game's own budgets, where it allows that")
    open: bool = Field(False, description="Whether a player may add entries of their own")
    entries: dict[Id, ListEntry] = Field({}, max_length=500, description="What can be taken")


class Counter(Described):
    """A number that goes up and down at the table, such as hero points."""

    start: Annotated[int, Field(ge=0, le=limits.LEVEL)] | Name = Field(
        0, description="A number, or the attribute, skill or fact that gives it"
    )
    most: Annotated[int, Field(ge=1, le=limits.LEVEL)] | None = Field(None, description="Its limit")


class Names(Record):
    """Names for one people or place. Any given name goes with any family name."""

    given: tuple[Name, ...] = Field((), description="Given names that suit anyone")
    female: tuple[Name, ...] = ()
    male: tuple[Name, ...] = ()
    family: tuple[Name, ...] = ()

    @model_validator(mode="after")
    def _has_some(self) -> Self:
        if not (self.given or self.female or self.male):
            raise ValueError("needs at least one name in `given`, `female` or `male`")
        return self


class Post(Record):
    """A place in a crew. A setting may list several values, and one is taken by chance."""

    title: Name
    count: Annotated[int, Field(ge=1, le=100)] = 1
    set: dict[str, str | int | Annotated[tuple[str | int, ...], Field(min_length=1)]] = {}
    require: tuple[str, ...] = ()


class Crew(Described):
    """Characters rolled together."""

    roles: Annotated[tuple[Post, ...], Field(min_length=1, max_length=100)]


class Creature(Described):
    """A creature or a nameless foe, ready to be copied as an existing character."""

    values: dict[Name, int | str] = Field(
        max_length=200, description="Each attribute, skill and detail under its name on the sheet"
    )
