"""The forms of an attack, which the Play tab and the Encounter page share.

The referee can send them for anyone. A player's are for the character whose page they came from.
"""

from collections.abc import Callable, Mapping

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.roster import Member
from rollsheet.campaign.seats import seating_for
from rollsheet.campaign.standing import is_in_party
from rollsheet.core.errors import Forbidden, Missing, Refusal
from rollsheet.editor import attacking, healing
from rollsheet.editor.accounts import Known
from rollsheet.editor.for_players import public_order
from rollsheet.editor.turns import Participant, Turns
from rollsheet.web.attack_panel import attack_in, follow_ups, knowledge, question
from rollsheet.web.visit import Visit

_NOT_THERE = "that combatant is no longer in the fight"
_DECLARED = (
    "an attack has been declared, and goes by how things stood then;"
    " wait until it is settled, or ask the referee"
)
_NOT_YOURS = "that is for someone else to answer"


def own_fighter(visit: Visit, now: Turns, opened: Opened) -> Participant | None:
    """The character whose page this is, if it is in a fight that the visitor knows of."""
    who = now.playing(opened.path)
    if who is None or visit.referee:
        return who
    return None if who.hidden or public_order(now) is None else who


def read_roster_unless_fighting(visit: Visit, now: Turns | None) -> None:
    """Brings the roster up to date. Reading a fight that has combatants has done so already."""
    if now is None or not now.order:
        visit.workshop.roster.files()


def people_to_treat(visit: Visit, now: Turns, medic: Participant) -> list[Participant]:
    """The medic, the other combatants and the wounded of the party, if the visitor sees them.

    It goes by the roster as it was last read: see `read_roster_unless_fighting`.
    """
    found = {medic.key: medic} | {each.key: each for each in now.order if each.key != medic.key}
    there = {each.combatant.character for each in found.values() if not each.combatant.is_copy}
    roster, seating = visit.workshop.roster, seating_for(visit.campaign.folder)
    filed = roster.as_last_read()
    hurt = [each for each in filed if each.character.play.wounds and each.character.id not in there]
    for each in roster.with_sheets(hurt):
        if not isinstance(each, Member) or each.trouble or each.copy_of:
            continue
        if is_in_party(each.character, each.sheet, seating):
            who = Participant.bystander(visit.campaign.open(each.path, showing=True))
            found[who.key] = who
    knows = knowledge(visit)
    return [each for each in found.values() if each is medic or knows(each) == Known.SHEET]


def acting(visit: Visit, now: Turns) -> Participant:
    """The fighter whom a form is for."""
    if "who" not in visit.parts:
        return now.participant(visit.text("fighter") or visit.text("who"))
    if (who := own_fighter(visit, now, visit.open(visit.parts["who"]))) is None:
        raise Missing("this character is in no fight just now")
    return who


def _own_key(visit: Visit) -> str:
    """The key of a player's character, even if the others cannot see it. It can be attacked."""
    who = visit.workshop.fight.now().playing(visit.open(visit.parts["who"]).path)
    return who.key if who else ""


def require_no_attack_on(visit: Visit, key: str) -> None:
    """Refuses a player's change to a combatant in a waiting attack, if they know of it."""
    waiting = visit.workshop.fight.waiting
    if visit.referee or not waiting:
        return
    if key not in (waiting.attack.attacker, *waiting.attack.targets):
        return
    is_asked = key == _own_key(visit) and question(visit, key)
    if is_asked or not waiting.before.participant(waiting.attack.attacker).hidden:
        raise Refusal(_DECLARED)


def unless_in_an_attack(act: Callable[[Visit], None]) -> Callable[[Visit], None]:
    """An act that a player cannot do while an attack by them or on them waits."""

    def guarded(visit: Visit) -> None:
        if not visit.referee and visit.workshop.fight.waiting:
            require_no_attack_on(visit, _own_key(visit))
        act(visit)

    return guarded


def _attack(visit: Visit) -> None:
    now = visit.workshop.fight.now()
    attacker = acting(visit, now)
    attack = attack_in(visit.fields, attacker.key, visit.text("weapon"))
    if not all(knowledge(visit)(now.participant(key)) for key in attack.targets):
        raise Missing(_NOT_THERE)
    throwers = [attacker.key, *attack.targets] if visit.referee else [attacker.key]
    attacking.declare(visit.workshop.fight, attack, throwers if visit.text("real") else (), now)


def _defend(visit: Visit) -> None:
    keys = visit.every("defender")
    if not visit.referee and keys != [_own_key(visit)]:
        raise Forbidden(_NOT_YOURS)
    attacking.answer(
        visit.workshop.fight,
        visit.text("asked"),
        keys,
        visit.text("defence"),
        visit.text("points"),
        real=bool(visit.text("own-dice")),
        always=bool(visit.text("always")),
    )


def _give_dice(visit: Visit) -> None:
    waiting = visit.workshop.fight.waiting
    roller = waiting.dice.stage.roller if waiting and waiting.dice else None
    if not visit.referee and roller not in (None, _own_key(visit)):
        raise Forbidden(_NOT_YOURS)
    attacking.give_dice(visit.workshop.fight, visit.text("asked"), visit.text("faces"))


def _take_offer(visit: Visit) -> None:
    if not visit.referee:
        open_to_them = follow_ups(visit, _own_key(visit))
        if not open_to_them or visit.text("offer") not in [o.id for o in open_to_them.offers]:
            raise Forbidden("that is not on offer to you")
    attacking.take_offer(visit.workshop.fight, visit.text("roll"), visit.text("offer"))


def _overrule(visit: Visit) -> None:
    said = map(visit.text, ("roll", "struck", "result", "amount"))
    attacking.overrule(visit.workshop.fight, *said)


def _treat(visit: Visit) -> None:
    now = visit.workshop.fight.now()
    read_roster_unless_fighting(visit, now)
    if "who" in visit.parts:
        medic = medic_of(visit, now, visit.open(visit.parts["who"]))
    else:
        medic = acting(visit, now)
    for each in people_to_treat(visit, now, medic):
        if each.key == visit.text("patient"):
            require_no_attack_on(visit, each.key)
            healing.treat(visit.workshop.fight, medic, each, visit.text("faces"))
            return
    raise Missing("there is no such patient")


def medic_of(visit: Visit, now: Turns, opened: Opened) -> Participant:
    """The character whose page this is, in the fight or not, with all that its file holds."""
    return now.playing(opened.path) or Participant.bystander(
        opened if visit.referee else visit.campaign.open(opened.path, showing=True)
    )


def _key(visit: Visit) -> str:
    return acting(visit, visit.workshop.fight.now()).key


def _set_standing(visit: Visit) -> None:
    answer, points = visit.text("answer"), visit.text("points")
    attacking.set_standing(visit.workshop.fight, _key(visit), answer, points)


FOR_PLAYERS: Mapping[str, Callable[[Visit], None]] = {
    "attack": _attack,
    "defend": _defend,
    "give-dice": _give_dice,
    "take-offer": _take_offer,
    "treat": _treat,
    "standing": _set_standing,
    "aim": lambda v: attacking.aim(v.workshop.fight, _key(v)),
    "cover": lambda v: v.workshop.fight.set_cover(_key(v), v.text("cover")),
}
ACTS: Mapping[str, Callable[[Visit], None]] = {
    **FOR_PLAYERS,
    "overrule": _overrule,
    "call-off": lambda v: attacking.call_off(v.workshop.fight, v.text("asked")),
}
