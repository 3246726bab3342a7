"""What a pack says of the cards that a player can start from. No figure hangs on any of it."""

from typing import Annotated

from pydantic import Field

from rollsheet.core.pack import Described, Group, Id, Keywords, Record, ref
from rollsheet.core.removals import less_removed
from rollsheet.games.dark_conspiracy.ids import Attributes, Careers, Kit, Skills


class Plan(Record):
    """What suits one kind of person."""

    keywords: Keywords = ()
    careers: Careers = Field((), description="The one aimed at, then those to fall back on.")
    attributes: Attributes = Field((), description="Those that get the best rolls, in order.")
    skills: Skills = Field((), description="The skills to go after, the chief one first.")
    kit: Kit = Field((), description="What to buy, before the career's own kit.")
    shadows: Annotated[tuple[Annotated[str, ref("shadows")], ...], less_removed("shadows")] = Field(
        (), description="The shadows that suit."
    )
    terms: int = Field(3, ge=1, le=10, description="The least terms to live, given the choice.")

    @property
    def aim(self) -> str:
        """The career aimed at; or nothing, if homebrew has removed them all."""
        return self.careers[0] if self.careers else ""


class Card(Plan, Described):
    """An idea to start from."""

    group: Group = ""
    kinds: dict[Id, Plan] = Field(
        {}, description="Narrower plans, found by their keywords. Each has what differs."
    )
