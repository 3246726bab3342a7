"""What a pack says of the cards that a player can start from. No value on a sheet uses it."""

from typing import Annotated

from rollsheet.core.pack import Described, Group, Id, Keywords, Record, ref
from rollsheet.core.removals import less_removed
from rollsheet.games.traveller.play_model import Kit


class Plan(Record):
    """Kind of person: the careers, skills and kit that suit one."""

    common = frozenset({"careers", "skills", "kit"})

    keywords: Keywords = ()
    careers: Annotated[tuple[Annotated[str, ref("careers")], ...], less_removed("careers")] = ()
    """Careers: the careers that suit this idea."""
    skills: Annotated[tuple[Annotated[str, ref("skills")], ...], less_removed("skills")] = ()
    """Skills: the skills to try to learn, most important first."""
    kit: Kit = ()
    """Kit: what to buy, before the career's own kit."""


class Card(Plan, Described):
    """Card: an idea for a player to start from."""

    group: Group = ""
    kinds: dict[Id, Plan] = {}
    """Narrower kinds: variants of the card, which a typed idea finds by their keywords. Give only
    what differs from the card."""
