"""What a pack says of other times than its own. No figure hangs on any of it."""

from typing import Annotated

from pydantic import Field

from rollsheet.core.pack import Id, Keywords, Name, Names, Record, ref
from rollsheet.core.removals import less_removed


class People(Record):
    """Those of one land, such as the Romans. Their keywords also name their era."""

    keywords: Keywords
    language: Name = Field(description="Its name, whether it is listed or not")
    names: Names


class Era(Record):
    """A time that a player's words can name, and what is different in it."""

    keywords: Keywords
    unless: Keywords = Field((), description="Words that bring a character back to the present")
    lacks: Annotated[tuple[Annotated[str, ref("abilities")], ...], less_removed("abilities")] = (
        Field((), description="Abilities that nobody has")
    )
    instead: dict[Id, Id] = Field({}, description="What a trade lives by in place of one of those")
    kit: tuple[Name, ...] = Field((), description="The things that belong; others are left out")
    called: dict[Name, Name] = Field({}, description="Other names for things and for periods")
    phrases: dict[Id, tuple[str, ...]] = Field({}, description="In place of the pack's own tables")
    peoples: dict[Id, People] = {}
