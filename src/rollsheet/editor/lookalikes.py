"""Guessing which character on the roster a file is a copy of, when its id does not say."""

import json
from collections.abc import Sequence

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Member
from rollsheet.core.character import Character
from rollsheet.core.names import fold


def is_identified(opened: Opened) -> bool:
    """Whether its file holds an id. One of format 1, or written by hand, does not."""
    return opened.handle == opened.character.id


class Lookalikes:
    """Finds a member of the same game with the same name; or, with no name, the same answers."""

    def __init__(self, members: Sequence[Member]) -> None:
        self._first = {_likeness(each.character): each for each in reversed(members)}

    def of(self, character: Character) -> Member | None:
        """The first member who seems to be this character, if any."""
        return self._first.get(_likeness(character))


def _likeness(character: Character) -> tuple[str, str, str]:
    name = fold(character.name)
    return character.game, name, "" if name else json.dumps(character.answers, sort_keys=True)
