"""Years and rank that are gained in play. They are the same in every game, and roll nothing."""

from dataclasses import dataclass
from typing import Protocol

from rollsheet.core.character import Entry
from rollsheet.core.entries import AGE, RANK, set_fact
from rollsheet.core.errors import Refusal
from rollsheet.core.sheet import OWN_WORDS, Sheet, Stat

_IN_PLAY = "in play"


@dataclass(slots=True)
class Life:
    """The years and rank gained since creation, for a game whose summary or looks mention them."""

    years: int = 0
    rank: str = ""


class Living(Protocol):
    """A draft that has a `Life`."""

    life: Life


def note_on_draft(draft: Living, entry: Entry) -> bool:
    """Records a change of age or rank in `draft.life`. Use it as `Game.live` if no rule needs them.

    It returns False, which leaves `write_on` to change the sheet's facts.

    >>> from types import SimpleNamespace
    >>> draft = SimpleNamespace(life=Life())
    >>> note_on_draft(draft, Entry(AGE, amount=2))
    False
    >>> draft.life.years
    2
    """
    if entry.kind == AGE:
        draft.life.years += entry.amount
    else:
        draft.life.rank = entry.trait
    return False


def write_on(sheet: Sheet, entry: Entry) -> None:
    """Changes the age or the rank among a sheet's facts."""
    if entry.kind == RANK:
        set_fact(sheet, Stat("rank", entry.trait, label="Rank", code=OWN_WORDS))
    elif entry.kind == AGE:
        age = sheet.stat("age")
        if age is None or age.value is None:
            raise Refusal("the sheet gives no age to count from")
        # All the years in play are one term of the working.
        earlier = sum(years for source, years in age.working if source == _IN_PLAY)
        working = [part for part in age.working if part[0] != _IN_PLAY]
        working.append((_IN_PLAY, earlier + entry.amount))
        set_fact(sheet, age.plus(entry.amount, _IN_PLAY)._replace(working=working))
