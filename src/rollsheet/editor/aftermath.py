"""What a fight leaves: a summary of how it went, and the gear of the fallen."""

import datetime
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rollsheet.campaign.all_or_none import Replacement
from rollsheet.campaign.encounter import CombatantResult, Departed, Summary
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.spoils import LEFT, MOST_SPOILS, SpoilsItem, read_spoils
from rollsheet.core.character import new_id
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.items import EquipmentRow
from rollsheet.core.play import Play
from rollsheet.editor.turns import Participant, Turns


class Owner(NamedTuple):
    """Someone whose gear goes to the spoils. A copy of an NPC also has its `key` in the fight."""

    name: str
    opened: Opened
    key: str = ""


def summary_of(now: Turns, title: str, *, with_the_hidden: bool = True) -> Summary:
    """A summary of the fight as if it ended now. The hidden fighters can be left out."""
    fighters = [each for each in now.as_joined if with_the_hidden or not each.hidden]
    departed = [each for each in now.encounter.departed if with_the_hidden or not each.hidden]
    present = [_ending_of(each) for each in fighters if each.fighter.play]
    # Someone who has left and come back is listed once, as they were last.
    listed = {each.character for each in present}
    gone: list[CombatantResult] = []
    for ending in reversed([each.ending for each in departed if each.ending]):
        if not ending.character or ending.character not in listed:
            listed.add(ending.character)
            gone.insert(0, ending)
    return Summary(
        title=title,
        date=datetime.date.today(),
        rounds=now.fight.due.round,
        fighters=[*present, *gone],
    )


def departure_of(who: Participant) -> Departed:
    """The record that the fight keeps of someone who is taken out of it."""
    ending = _ending_of(who, "left") if who.opened else None
    if (copy := who.combatant).is_copy:
        return Departed(
            original=copy.character,
            name=copy.name,
            number=copy.number,
            hidden=who.hidden,
            ending=ending,
        )
    return Departed(hidden=who.hidden, ending=ending)


def wounds_of(play: Play[Any]) -> str:
    """How hurt someone is, in a few words; or an empty text if they are not."""
    words = list(play.states())
    if not play.names_its_wounds:
        for track in play.tracks():
            if track.state or (track.most is not None and track.now < track.most):
                words.append(f"{track.name} {track.shown}")
    return ", ".join(words)


def _ending_of(who: Participant, if_standing: str = "standing") -> CombatantResult:
    play = who.play
    fate = "down" if who.is_out else if_standing
    return CombatantResult.model_construct(
        name=who.name,
        side=who.fighter.side,
        fate="dead" if play.is_dead() else fate,
        wounds=wounds_of(play),
        character="" if who.combatant.is_copy else who.combatant.character,
    )


def dropped_by(folder: Path, leaving: Iterable[Participant]) -> list[SpoilsItem]:
    """The gear of the fallen copies among those `leaving`. Anyone else's stays in their file.

    A copy that has dropped its gear once does not do so again, even if a backup brings the fight
    back.
    """
    fallen = [who for who in leaving if who.combatant.is_copy and who.opened and who.is_out]
    if not fallen:
        return []
    searched = {key for thing in read_spoils(folder).contents.things for key in thing.bodies}
    unsearched = [who for who in fallen if who.key not in searched]
    return as_things([Owner(who.name, who.require_opened(), who.key) for who in unsearched])


def as_things(owners: Sequence[Owner]) -> list[SpoilsItem]:
    """These characters' equipment as spoils, with identical items gathered together."""
    things: dict[str, SpoilsItem] = {}
    for name, opened, key in owners:
        for row in worth_taking(opened):
            thing = SpoilsItem.model_construct(
                id=new_id(),
                name=row.item.name,
                quantity=row.lot.quantity,
                fired=row.lot.fired,
                source=name,
                bodies=[key] if key else [],
                game=opened.character.game,
                figures=row.item.gear.statistics() if row.item.gear else {},
            )
            if alike := things.get(thing.kind):
                quantity = alike.quantity + thing.quantity
                bodies = [*alike.bodies, *thing.bodies]
                thing = alike.but(
                    quantity=quantity, source=f"{alike.source}, {name}", bodies=bodies
                )
            things[thing.kind] = thing
    return list(things.values())


def worth_taking(opened: Opened) -> list[EquipmentRow]:
    """A character's equipment, except what is used up for good, such as a thrown grenade."""
    return [row for row in opened.play().equipment.rows if row.rounds_left != 0 or row.can_reload]


def adding_to_spoils(
    folder: Path, things: Sequence[SpoilsItem], *, tidying: bool = False
) -> list[Replacement]:
    """The change of file that adds these things to the spoils.

    With `tidying`, it also removes whatever has all been taken, or has been left behind.
    """
    try:
        file = read_spoils(folder)
    except BadInput:
        if things:
            raise
        # Tidying can wait until the file is mended.
        return []
    spoils = file.contents
    if tidying:
        done_with = {
            each.key for each in spoils.things if each.status == LEFT or not each.remaining
        }
        spoils = spoils.without(done_with)
    if not things and spoils.things == file.contents.things:
        return []
    if len(spoils.things) + len(things) > MOST_SPOILS:
        raise Refusal(f"the spoils hold at most {MOST_SPOILS:,} things; leave some behind first")
    return [file.change_to(spoils.with_things([*spoils.things, *things]))]


def removing_from_spoils(folder: Path, ids: Collection[str]) -> list[Replacement]:
    """The change of file that takes these things out again, or `Refusal` if any was taken."""
    if not ids:
        return []
    file = read_spoils(folder)
    untouched = {thing.id for thing in file.contents.things if thing.remaining == thing.quantity}
    if not untouched.issuperset(ids):
        raise Refusal("some of its spoils are taken or cleared away; put those back first")
    return [file.change_to(file.contents.without(ids))]
