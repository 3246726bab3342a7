"""How a character stands: in play or not, seen by the players or not, in the party or not.

Every page and command asks here, so that no two can disagree.
"""

from collections import Counter
from collections.abc import Sequence

from rollsheet.campaign.seats import Seating
from rollsheet.core.character import Character
from rollsheet.core.names import fold
from rollsheet.core.sheet import Sheet

KILLED = "dead of wounds"
"""The standing of a character whose wounds are fatal, but whose death is not yet recorded."""
UNIQUE = "unique"
"""The tag of an NPC of whom there is only one."""


def out_of_play(character: Character, sheet: Sheet | None = None) -> str:
    """`dead`, `retired` or `KILLED`; or "" for one in play. With no sheet, wounds are ignored."""
    if not character.fate and sheet and sheet.killed:
        return KILLED
    return character.fate


def is_played(character: Character) -> bool:
    """Whether it is a player character that has a player."""
    return character.role == "pc" and bool(character.player)


def is_seen_by_players(character: Character, seating: Seating) -> bool:
    """Whether all the players may know of it.

    A character that the referee starts is a player character, and may yet become a villain, so it
    is seen only once it has a player.
    """
    return is_played(character) or character.id in seating.revealed


def is_hidden_from_players(character: Character, seating: Seating) -> bool:
    """Whether there are players at a table, from whom it is hidden."""
    return bool(seating.seats) and not is_seen_by_players(character, seating)


def is_in_the_journal(character: Character, seating: Seating) -> bool:
    """Whether it is, or once was, a player character, and the players may read of it."""
    if not may_be_in_party(character):
        return False
    return bool(character.player) or not is_hidden_from_players(character, seating)


def distinct_names(characters: Sequence[Character]) -> list[str]:
    """A distinct name for each. Namesakes get their player's name, or else a number."""
    titles = Counter(each.title for each in characters)
    names = [
        f"{each.title} ({each.player})" if titles[each.title] > 1 and each.player else each.title
        for each in characters
    ]
    so_far = Counter[str]()
    for place, name in enumerate(list(names)):
        so_far[name] += 1
        if so_far[name] > 1:
            names[place] = f"{name} #{so_far[name]}"
    return names


def has_tag(character: Character, tag: str) -> bool:
    """Whether it has this tag, however that is spelt."""
    return fold(tag) in map(fold, character.tags)


def is_copied_into_fights(character: Character) -> bool:
    """Whether it is an NPC who is not unique. Anyone else fights in person."""
    return character.role == "npc" and not has_tag(character, UNIQUE)


def may_be_in_party(character: Character, tag: str = "") -> bool:
    """Whether it is, or once was, a player character; or, given a tag, one of that group."""
    return has_tag(character, tag) if tag else character.role != "npc"


def why_left_out(character: Character, sheet: Sheet, seating: Seating, tag: str = "") -> str:
    """Why a character who passes `may_be_in_party` is not in the party, or "" for a member."""
    if gone := out_of_play(character, sheet):
        return f"is {gone}"
    if not tag and is_hidden_from_players(character, seating):
        return "has no player, and so is hidden from the table"
    return ""


def is_in_party(character: Character, sheet: Sheet, seating: Seating) -> bool:
    """Whether it is a player character who is in play, and not hidden from the players."""
    return may_be_in_party(character) and not why_left_out(character, sheet, seating)
