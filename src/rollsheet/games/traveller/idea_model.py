"""What a pack says of the cards that a player can start from. No figure hangs on any of it."""

from typing import Annotated

from pydantic import Field

from rollsheet.core.pack import Described, Group, Id, Keywords, Record, ref
from rollsheet.core.removals import less_removed
from rollsheet.games.traveller.play_model import Kit


class Plan(Record):
    """What suits one kind of person."""

    keywords: Keywords = ()
    careers: Annotated[tuple[Annotated[str, ref("careers")], ...], less_removed("careers")] = Field(
        (), description="The careers that suit."
    )
    skills: Annotated[tuple[Annotated[str, ref("skills")], ...], less_removed("skills")] = Field(
        (), description="The skills to go after, the chief one first."
    )
    kit: Kit = Field((), description="What to buy, before the career's own kit.")


class Card(Plan, Described):
    """An idea to start from."""

    group: Group = ""
    kinds: dict[Id, Plan] = Field(
        {}, description="Narrower plans, found by their keywords. Each has what differs."
    )
