"""What each combatant is called, so that no two are alike and no name gives away a hidden one."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from rollsheet.campaign.encounter import Combatant, Encounter


class Present(NamedTuple):
    """A combatant, with its character's name today and whether it is hidden from the players."""

    combatant: Combatant
    title: str
    hidden: bool


def fighter_names(encounter: Encounter, present: Sequence[Present]) -> list[str]:
    """A name for each: `Guard 2` for a copy, and `Guard (B) 2` if another NPC is a Guard too."""
    # For each name, the characters who have had it in this fight, and whether any has been seen.
    holders: dict[str, dict[str, bool]] = {}
    everyone = [
        (e.title, e.combatant.character, e.hidden) for e in present if not e.combatant.called
    ]
    everyone += [(e.name, e.original, e.hidden) for e in encounter.departed if e.original]
    for title, character, hidden in everyone:
        is_seen = holders.setdefault(title.casefold(), {})
        is_seen[character] = is_seen.get(character, False) or not hidden

    names = []
    for each in present:
        if each.combatant.called:
            names.append(each.combatant.called)
        else:
            letter = _letter(each, holders[each.title.casefold()])
            names.append(each.title + letter + copy_number(each.combatant, encounter))
    return names


def _letter(who: Present, is_seen: dict[str, bool]) -> str:
    """Letters go by the characters' ids, so that revealing one of two changes neither's letter.

    Once the players have seen several, those come first, or a gap would tell of another.
    """
    seen = sorted(character for character in is_seen if is_seen[character])
    unseen = sorted(character for character in is_seen if not is_seen[character])
    if not who.hidden:
        counted = seen
    elif len(seen) < 2:
        counted = sorted(is_seen)
    else:
        counted = seen + unseen
    if len(counted) < 2:
        return ""
    place = counted.index(who.combatant.character)
    return f" ({ascii_uppercase[place] if place < len(ascii_uppercase) else place + 1})"


def copy_number(combatant: Combatant, encounter: Encounter) -> str:
    """What follows the name of a copy, such as ` 2`; or nothing."""
    # "Guard 1", as the only guard in sight, would tell the players that there are hidden ones.
    copies = encounter.copies_of(combatant.character)
    counted = [each for each in copies if combatant.hidden or not each.hidden]
    if combatant.is_copy and (combatant.number > 1 or len(counted) > 1):
        return f" {combatant.number}"
    return ""
