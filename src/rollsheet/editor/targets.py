"""Whom an attack could be aimed at, each with the chances that a reader may know."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rollsheet.campaign.encounter import ASK
from rollsheet.core import attack as rules
from rollsheet.core.attack_rules import Attack
from rollsheet.core.errors import BadInput
from rollsheet.core.play import Check
from rollsheet.core.stance import COVERS, Stance
from rollsheet.editor.accounts import DEFENCES, Known, Knows, knows_all
from rollsheet.editor.attacking import standing_of
from rollsheet.editor.turns import Participant, Turns


class Target(NamedTuple):
    """Someone whom an attack could be aimed at. If it cannot be, `refusal` says why.

    It `is_likely` if it is on the other side and still standing. `hit` is the chance to hit it, and
    `drop` the chance to put it out of the fight, which only the referee sees. `notes` say what
    those chances allow for. If it `may_defend`, they do not allow for that defence.
    """

    key: str
    name: str
    is_likely: bool
    hit: Fraction | None = None
    drop: Fraction | None = None
    notes: Sequence[str] = ()
    refusal: str = ""
    may_defend: bool = False


def targets(now: Turns, attack: Attack, knows: Knows = knows_all) -> list[Target]:
    """Everyone of the attacker's game whom the reader knows of, in the order of joining."""
    attacker = now.fight.fighter(attack.attacker)
    gear = rules.weapon_named(rules.rules_of(attacker), attack.weapon).item.gear
    found = []
    for fighter in now.fight.fighters:
        who = now.participant(fighter.key)
        # Only a blast can catch the attacker too.
        can_be_hit = fighter is not attacker or (gear and gear.blast)
        is_same_game = type(fighter.play) is type(attacker.play)
        if knows(who) and can_be_hit and is_same_game:
            is_likely = fighter.side != attacker.side and not who.is_out
            target = Target(who.key, who.name, is_likely)
            try:
                found.append(_with_chances(target, now, attack, who, knows))
            except BadInput as error:
                found.append(target._replace(refusal=str(error)))
    return found


def roll_to_hit(now: Turns, attack: Attack) -> Check:
    """The attacker's roll by itself: as against an enemy in the open, who does not defend."""
    attacker = now.fight.fighter(attack.attacker)
    play = rules.rules_of(attacker)
    exchange = rules.untargeted_exchange(now.fight, attack)
    play.require_able(exchange)
    return play.explain(exchange)


def _with_chances(
    target: Target, now: Turns, attack: Attack, who: Participant, knows: Knows
) -> Target:
    exchange = rules.exchange_with(now.fight, attack._replace(targets=(who.key,)), who.key)
    play, guard = rules.rules_of(now.fight.fighter(attack.attacker)), exchange.guard
    options, standing = rules.defences(now.fight, exchange), standing_of(who)
    notes = []
    if guard.cover and play.is_shot(exchange.weapon):
        notes.append(f"{COVERS[guard.cover].lower()} {play.cover_in_words(exchange)}".strip())
    rolled_defence = guard.dodge if play.is_shot(exchange.weapon) else guard.parry
    if knows(who) < Known.SHEET:
        # How well they defend, and whether they will, is on a sheet that the reader cannot see.
        hit = play.chance_to_hit(exchange._replace(guard=Stance(guard.cover)))
        return target._replace(
            hit=hit, notes=notes, may_defend=bool(options) or rolled_defence is not None
        )
    defence = standing.defence(exchange, options)
    if defence:
        notes.append(f"will {DEFENCES[defence].lower()}")
    elif rolled_defence is not None:
        notes.append(f"defence {rolled_defence}")
    target = target._replace(may_defend=bool(options) and standing.answer == ASK)
    exchange = exchange._replace(defence=defence)
    if knows is not knows_all or who.is_out:
        return target._replace(hit=play.chance_to_hit(exchange), notes=notes)
    hit, drop = rules.chances(now.fight, exchange)
    return target._replace(hit=hit, drop=drop, notes=notes)
