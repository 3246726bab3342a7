"""One character's side of a fight, as pure functions: rolls, first aid, and taking a hit."""

from dataclasses import replace
from typing import Any

from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.items import EquipmentRow
from rollsheet.core.play import Change, Check, Hit, Outcome, Play, Sequel, Task
from rollsheet.core.sheet import Item
from rollsheet.core.stance import DEFAULT_STANCE, Stance
from rollsheet.core.state import PlayState, with_name
from rollsheet.core.throws import Throw
from rollsheet.core.words import counted


def require_ready(weapon: EquipmentRow, rounds: int = 1) -> None:
    """Raises `Refusal` unless a weapon is in hand, with so many rounds to fire."""
    if weapon.lot.put_down:
        raise Refusal("has been put down; pick it up first", weapon.label)
    if weapon.rounds_left == 0:
        cause = "has no rounds left; reload it" if weapon.can_reload else "is used up"
        raise Refusal(cause, weapon.label)
    if weapon.rounds_left is not None and weapon.rounds_left < rounds:
        raise Refusal(f"has {counted(weapon.rounds_left, 'round')} left", weapon.label)


def after_firing(play: Play[Any], weapon: EquipmentRow, rounds: int = 1) -> PlayState:
    """The state with so many of a weapon's rounds fired, if it has any; or `Refusal`."""
    require_ready(weapon, rounds)
    if weapon.rounds_left is None:
        return play.record
    one = weapon.lot._replace(quantity=1, fired=weapon.lot.fired + rounds)
    return play.equipment.with_lot(weapon, one)


def after_rolling(
    play: Play[Any], task: Task, weapon: EquipmentRow | None, rounds: int = 1
) -> PlayState:
    """The state with the task's skills marked as used, and its rounds fired; or `Refusal`."""
    state = after_firing(play, weapon, rounds) if weapon else play.record
    for skill in play.uses(task):
        state = replace(state, used=with_name(state.used, skill, True))
    return state


def first_aid(
    medic: Play[Any], patient: Play[Any], is_own: bool, stance: Stance = DEFAULT_STANCE
) -> tuple[Task, Check]:
    """The task of treating someone, and its roll; or `Refusal`."""
    if medic.is_out() or stance.is_down:
        raise Refusal("is in no state to give first aid", medic.sheet.title)
    if type(patient) is not type(medic):
        raise Refusal("is of another game", patient.sheet.title)
    if patient.is_dead():
        raise Refusal("is dead, and beyond first aid", patient.sheet.title)
    task = medic.first_aid(patient, is_own)._replace(stance=stance)
    return task, medic.check(task)


def with_damage(play: Play[Any], weapon: Item | None, attack: Outcome) -> Outcome:
    """Adds "Roll damage" to the sequels of an attack that did not miss, and to their outcomes."""
    if weapon is None or attack.hit or not (weapon.gear and weapon.gear.damage):
        return attack

    def followed_by_damage(sequel: Sequel) -> Sequel:
        return sequel._replace(roll=lambda dice: with_damage(play, weapon, sequel.roll(dice)))

    sequels = {key: followed_by_damage(each) for key, each in attack.sequels.items()}
    try:
        damage = play.damage(weapon, attack)
    except BadInput:
        # Its damage is in words, so there is nothing to roll.
        return attack._replace(sequels=sequels)
    if attack.success is not False and damage.roll:
        sequels["damage"] = Sequel(f"Roll damage ({damage.needs})", damage.roll)
    return attack._replace(sequels=sequels)


def take_hit(play: Play[Any], hit: Hit, resisting: Throw, throw: Throw) -> Change:
    """Takes a hit through armour and toughness, and wounds with what is left.

    `resisting` gives the dice against the hit, and `throw` any that the wound calls for.
    """
    through, resisted = play.resist(hit, resisting)
    if through.amount < 0:
        change = Change(play.state, "No harm done")
    else:
        change = play.hurt(through.amount, through.where, throw)
    sentences = [f"{each.rstrip('.')}." for each in (resisted, change.words) if each]
    return Change(change.state, " ".join(sentences))
