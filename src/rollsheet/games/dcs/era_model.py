"""What a pack says of other times than its own. No value on a sheet uses it."""

from typing import Annotated

from pydantic import Field

from rollsheet.core.pack import Id, Keywords, Name, Names, Record, ref, suggests
from rollsheet.core.removals import less_removed

AbilityId = Annotated[Id, suggests("abilities")]


class People(Record):
    """People: those of one land, such as the Romans. Their keywords also name their era."""

    keywords: Keywords
    language: Name
    """Language: the name of what they speak, whether it is a listed ability or not."""
    names: Names
    """Names: what they are called."""


class Era(Record):
    """Era: a time that a player's words can name, and what is different in it."""

    common = frozenset({"lacks", "kit"})

    keywords: Keywords
    unless: Annotated[tuple[Name, ...], Field(exclude=True)] = ()
    """Unless: words in a player's idea that bring the character back to the present."""
    lacks: Annotated[tuple[Annotated[str, ref("abilities")], ...], less_removed("abilities")] = ()
    """Lacks: the abilities that do not exist in this era."""
    instead: dict[AbilityId, AbilityId] = {}
    """Instead: for each missing ability, the one that a trade uses in its place."""
    kit: tuple[Name, ...] = ()
    """Kit: all the gear that exists in this era. Anything else is left out."""
    called: dict[Name, Name] = {}
    """Called: other names for things and for periods, each under its usual name."""
    phrases: dict[Id, tuple[str, ...]] = {}
    """Phrases: lists of lines that take the place of the general ones with the same id."""
    peoples: dict[Id, People] = {}
    """Peoples: those who lived then, with their languages and names."""
