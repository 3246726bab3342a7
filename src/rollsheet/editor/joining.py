"""Who joins a fight, and as what: a character as itself, or so many copies of an NPC."""

from collections.abc import Callable, Sequence
from itertools import count, islice
from typing import NamedTuple

from rollsheet.campaign.encounter import AUTO, Combatant, Encounter, StanceModel
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.standing import is_copied_into_fights, out_of_play
from rollsheet.core.errors import Refusal
from rollsheet.core.fight import FOES
from rollsheet.core.stance import Cover, Stance


class Joiner(NamedTuple):
    """A character who is to join a fight, and how many `copies` if it is an NPC that is copied.

    `creature` is its id in a pack, if it has no file. With no `side`, an NPC is a foe and anyone
    else is with the party.
    """

    opened: Opened
    copies: int = 1
    side: str | None = None
    cover: Cover = ""
    creature: str = ""


def with_joiners(
    campaign: Campaign,
    encounter: Encounter,
    joiners: Sequence[Joiner],
    new_key: Callable[[], str],
) -> list[Combatant]:
    """The encounter's combatants, followed by the joiners. NPCs join hidden.

    A player character or a unique NPC joins once, and not at all if it is present already. Copies
    are numbered on from the highest so far, counting any that the players saw leave, and skipping
    any number that would repeat a name.
    """
    present = encounter.combatants
    combatants = list(present)
    seen_to_leave = [each for each in encounter.departed if not each.hidden]
    in_person = [
        each.opened for each in joiners if not is_copied_into_fights(each.opened.character)
    ]
    names = [each.called if each.is_copy else each.name for each in present]
    taken = {name.casefold() for name in (*names, *(each.sheet.title for each in in_person))}
    for joiner in joiners:
        opened = joiner.opened
        if gone := out_of_play(opened.character, opened.sheet):
            raise Refusal(f"is {gone}, so nobody was added", opened.sheet.title)
        numbers = [each.number for each in combatants if each.character == opened.character.id]
        is_present_in_person = 0 in numbers
        if is_copied_into_fights(opened.character) and not is_present_in_person:
            numbers += [e.number for e in seen_to_leave if e.original == opened.character.id]
            later = count(max(numbers, default=0) + 1)
            free = (n for n in later if f"{opened.sheet.title} {n}".casefold() not in taken)
            for number in islice(free, joiner.copies):
                copy = _combatant(campaign, joiner, new_key()).but(number=number, hidden=True)
                combatants.append(copy.in_state(opened.play().record))
        elif not numbers:
            combatant = _combatant(campaign, joiner, new_key())
            if opened.character.role == "npc":
                combatant = combatant.but(hidden=True, side=joiner.side or FOES, answer=AUTO)
            combatants.append(combatant)
    return combatants


def _combatant(campaign: Campaign, joiner: Joiner, key: str) -> Combatant:
    opened = joiner.opened
    combatant = Combatant(
        key=key,
        character=opened.character.id,
        name=opened.sheet.title,
        stance=StanceModel.of(Stance(joiner.cover)),
    ).but(side=joiner.side)
    if joiner.creature:
        return combatant.but(game=opened.character.game, creature=joiner.creature)
    return combatant.but(file=campaign.name_of(opened.path))
