"""The spoils on the Encounter page and the Play tab, and the forms that share them out."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from rollsheet.campaign.encounter import CombatantResult
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Member
from rollsheet.campaign.spoils import HELD, LEFT, RELEASED, Pile, read_spoils
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.editor import spoils
from rollsheet.editor.aftermath import worth_taking
from rollsheet.editor.for_players import OnOffer, public_spoils
from rollsheet.editor.turns import Turns
from rollsheet.web.candidates import able
from rollsheet.web.visit import Visit


class FallenNpc(NamedTuple):
    """A unique NPC who fell in the last fight, and the gear that is still theirs."""

    ending: CombatantResult
    gear: Sequence[str]


class RefereesSpoils(NamedTuple):
    """The spoils as the referee sees them. With a `trouble`, their file cannot be read."""

    piles: Sequence[Pile] = ()
    left_behind: Sequence[Pile] = ()
    bodies: Sequence[FallenNpc] = ()
    trouble: BadInput | None = None

    @property
    def remaining(self) -> int:
        """How many things are still to be shared out."""
        return sum(pile.remaining for pile in self.piles)

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to show at all."""
        return not (self.piles or self.bodies or self.left_behind)

    @property
    def has_loot(self) -> bool:
        """Whether anything waits to be shared out."""
        return bool(self.remaining or self.bodies)

    @property
    def held(self) -> list[Pile]:
        """The piles that could be released."""
        return [pile for pile in self.piles if pile.status == HELD and pile.remaining]

    @property
    def left_behind_in_words(self) -> str:
        """What was left behind, as one line."""
        return ", ".join(pile.item.shown for pile in self.left_behind)

    @staticmethod
    def sources_of(pile: Pile) -> str:
        """Whom the things in a pile came from."""
        return ", ".join(thing.source for thing in pile.things if thing.source)


class CharactersSpoils(NamedTuple):
    """The released spoils on one character's Play tab.

    While anything remains, every pile is `to_claim`. After that, their own are listed as `taken`.
    """

    to_claim: Sequence[OnOffer]
    taken: Sequence[OnOffer]
    can_take: bool


def for_the_referee(visit: Visit, now: Turns) -> RefereesSpoils:
    """Every pile, released or not, and the gear that is still on fallen NPCs."""
    try:
        piles = read_spoils(visit.campaign.folder).contents.piles()
    except BadInput as error:
        return RefereesSpoils(trouble=error)
    left_behind = [pile for pile in piles if pile.status == LEFT and pile.remaining]
    return RefereesSpoils(
        [pile for pile in piles if pile.status != LEFT], left_behind, _bodies(visit, now)
    )


def _bodies(visit: Visit, now: Turns) -> list[FallenNpc]:
    summary, bodies = now.encounter.summary, []
    fighting = {each.character for each in now.encounter.combatants}
    for ending in summary.fighters if summary else ():
        if ending.character and ending.has_fallen and ending.character not in fighting:
            # One whose file has gone has nothing to take.
            with suppress(BadInput):
                opened = visit.open(ending.character)
                if opened.character.role == "npc" and (rows := worth_taking(opened)):
                    bodies.append(FallenNpc(ending, [row.shown for row in rows]))
    return bodies


def takers(visit: Visit, now: Turns, party: Sequence[Member]) -> list[Member]:
    """Who can be given spoils: the party, then anyone else who was in the last fight in person."""
    summary, roster = now.encounter.summary, visit.workshop.roster
    ids = {each.character for each in summary.fighters} if summary else set()
    ids -= {each.character.id for each in party}
    rows = roster.with_sheets(each for each in roster.as_last_read() if each.character.id in ids)
    return [*able(party), *able(r for r in rows if isinstance(r, Member) and not r.copy_of)]


def on_offer(visit: Visit, opened: Opened | None = None) -> list[OnOffer]:
    """What is released, for this character. A mistake in the file is for the Encounter page."""
    try:
        piles = read_spoils(visit.campaign.folder).contents.piles()
    except BadInput:
        return []
    return public_spoils(piles, opened.character.id if opened else "", visit.knows_of)


def for_a_character(visit: Visit, opened: Opened) -> CharactersSpoils:
    """What this character can take from the spoils, or put back."""
    piles, sheet = on_offer(visit, opened), opened.sheet
    can_take = sheet.finished and not sheet.fate and not sheet.killed
    if any(each.item.quantity for each in piles):
        return CharactersSpoils(to_claim=piles, taken=[], can_take=can_take)
    own = [each for each in piles if each.own]
    return CharactersSpoils(to_claim=[], taken=own, can_take=can_take)


def _character(visit: Visit) -> Opened:
    """The character whose page this is, or else the one that the referee has picked."""
    if not (who := visit.parts.get("who") or visit.text("to")):
        raise BadInput("choose who to give it to")
    return visit.open(who)


def _tell(visit: Visit, opened: Opened, notices: Sequence[str]) -> None:
    whose = "" if "who" in visit.parts else f"{opened.sheet.title}: "
    visit.say(*(whose + notice for notice in notices))


def _take(visit: Visit) -> None:
    editor, folder, taker = visit.workshop.editor, visit.campaign.folder, _character(visit)
    pile, count = visit.text("pile"), visit.text("count")
    _tell(visit, taker, spoils.take(editor, folder, taker, pile, count, visit.request_id).notices)


def _put_back(visit: Visit) -> None:
    editor, folder, giver = visit.workshop.editor, visit.campaign.folder, _character(visit)
    change = spoils.put_back(editor, folder, giver, visit.text("pile"), visit.request_id)
    _tell(visit, giver, change.notices)


def _take_from_fallen(visit: Visit) -> None:
    fallen = visit.open(visit.text("fallen"))
    if visit.workshop.fight.now().playing(fallen.path):
        raise Refusal("is in the fight again, so keeps their gear", fallen.sheet.title)
    spoils.move_gear_to_spoils(
        visit.workshop.editor, visit.campaign.folder, fallen, visit.request_id
    )
    # Undoing the fight's end would bring them back with nothing.
    visit.workshop.fight.forget_steps()


def _set_status_to(status: str) -> Callable[[Visit], None]:
    return lambda visit: spoils.set_status(visit.campaign.folder, visit.every("thing"), status)


FOR_PLAYERS: Mapping[str, Callable[[Visit], None]] = {"claim": _take, "put-back": _put_back}
ACTS: Mapping[str, Callable[[Visit], None]] = {
    **FOR_PLAYERS,
    "release": _set_status_to(RELEASED),
    "hold": _set_status_to(HELD),
    "leave": _set_status_to(LEFT),
    "strip": _take_from_fallen,
}
