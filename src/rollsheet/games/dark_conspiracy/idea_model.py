"""What a pack says of the cards that a player can start from. No value on a sheet uses it."""

from typing import Annotated

from pydantic import Field

from rollsheet.core.pack import Described, Group, Id, Keywords, Record, ref
from rollsheet.core.removals import less_removed
from rollsheet.games.dark_conspiracy.ids import Attributes, Careers, Kit, Skills


class Plan(Record):
    """Kind of person: the careers, skills and kit that suit one."""

    common = frozenset({"careers", "skills", "kit"})

    keywords: Keywords = ()
    careers: Careers = ()
    """Careers: the career to aim for, followed by others to fall back on."""
    attributes: Attributes = ()
    """Attributes: those that get the best rolls, in order."""
    skills: Skills = ()
    """Skills: the skills to try to learn, most important first."""
    kit: Kit = ()
    """Kit: what to buy, before the career's own kit."""
    shadows: Annotated[tuple[Annotated[str, ref("shadows")], ...], less_removed("shadows")] = ()
    """Shadows: the shadows that suit this idea."""
    terms: int = Field(3, ge=1, le=10)
    """Terms: the fewest terms to serve, when the length is chosen and not rolled."""

    @property
    def aim(self) -> str:
        """The career aimed at; or nothing, if homebrew has removed them all."""
        return self.careers[0] if self.careers else ""


class Card(Plan, Described):
    """Card: an idea for a player to start from."""

    group: Group = ""
    kinds: dict[Id, Plan] = {}
    """Narrower kinds: variants of the card, which a typed idea finds by their keywords. Give only
    what differs from the card."""
