"""Statistics in a pack that are well-formed, but that could not be used in play.

`pack check` and the homebrew forms refuse them. A pack that has them still loads, so that a table
which has played with it is not locked out, and the Play tab marks the item.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rollsheet.core.errors import RollsheetError
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.core.game import AnyRules
from rollsheet.core.gear_faults import faults_in
from rollsheet.core.names import fold
from rollsheet.core.natures import armour_as_gear, as_gear
from rollsheet.core.pack import Gear, Mistake, Nature
from rollsheet.core.sheet import EQUIPMENT
from rollsheet.referee.orders import Order

_DICE = re.compile(r"\b[0-9]+ ?D([0-9]+|\b)", re.IGNORECASE)
_AMOUNT = re.compile(r"[0-9+D ]+", re.IGNORECASE)
_ARMOUR_LABELS = ("armour", "armor", "protection", "naturalarmour", "naturalarmor")
_ATTACK_LABELS = ("attack", "attacks", "damage", "naturalweapons")


class _Tried(NamedTuple):
    """An item of equipment, and the mistakes that were found in it."""

    gear: Gear
    mistakes: list[Mistake]


_last_tried: dict[str, tuple[object, dict[str, _Tried]]] = {}
"""For each game, what its equipment was last tried under, and each item by its id."""


def unusable_statistics(rules: AnyRules) -> list[Mistake]:
    """A mistake for each unusable statistic of the equipment, the species and the creatures."""
    pack, anybody = rules.pack, _anybody(rules)
    found = _in_equipment(anybody)
    for table in ("species", "creatures"):
        entries = getattr(pack, table, None)
        if not isinstance(entries, dict):
            continue
        for key, entry in entries.items():
            if isinstance(entry, Nature):
                found += _in_nature(anybody, entry, table, key)
    if rules.game.vocabulary:
        for key in pack.creatures:
            found += _in_values(rules, key)
    return found


def _anybody(rules: AnyRules) -> Evaluation:
    """A character to try the gear on: a rolled one, or a blank one if none can be rolled."""
    try:
        return Order(rules).character(1)
    except RollsheetError:
        return evaluate(rules, rules.blank())


def _in_equipment(anybody: Evaluation) -> list[Mistake]:
    """A form is checked at every pause in typing, so only the items that changed are tried again.

    All of them are if anything else in the rules has changed, such as a skill that they may name.
    """
    rules, pack = anybody.rules, anybody.rules.pack
    other_tables = [getattr(pack, name) for name in type(pack).model_fields if name != "equipment"]
    basis = (rules.game, rules.options, anybody.character.answers, other_tables)
    last_basis, known = _last_tried.get(rules.game.id, (None, {}))
    if basis != last_basis:
        known = {}
    tried = {}
    for key, gear in pack.extras.equipment.items():
        if key in known and _is_same(known[key].gear, gear):
            tried[key] = known[key]
        else:
            tried[key] = _Tried(gear, list(_in_gear(anybody, gear, "equipment", key)))
    _last_tried[rules.game.id] = basis, tried
    return [mistake for each in tried.values() for mistake in each.mistakes]


def _is_same(one: Gear, other: Gear) -> bool:
    """A skill that was left out is a mistake, but one that a pack has removed is not."""
    return one == other and one.model_fields_set == other.model_fields_set


def _in_gear(anybody: Evaluation, gear: Gear, *place: str) -> Iterator[Mistake]:
    rules = anybody.rules
    # In a game with open lists, a weapon may need a skill that a player has yet to name.
    is_open = rules.game.open_measure and rules.game.open_measure(rules, gear.skill or "")
    for key, cause in faults_in(anybody, gear):
        if not (key == "skill" and is_open):
            yield Mistake((*place, key), cause)
    # A weapon whose skill a pack has removed is meant to be plain gear, so it passes.
    names_a_skill = "skill" in gear.model_fields_set
    if rules.game.play.needs_a_skill and _DICE.search(gear.damage) and not names_a_skill:
        yield Mistake((*place, "skill"), "is missing, so nobody could attack with it")
    if gear.shots and max(gear.bursts, default=0) > gear.shots:
        cause = f"a burst of {max(gear.bursts)} takes more than its “rounds”, {gear.shots:,}"
        yield Mistake((*place, "bursts"), cause)
    if not gear.damage:
        for key in ("piercing", "bursts", "blast", "stun"):
            if getattr(gear, key) and key not in rules.game.play.unused_statistics:
                yield Mistake((*place, key), "does nothing without “damage”")


def _in_nature(anybody: Evaluation, nature: Nature, *place: str) -> Iterator[Mistake]:
    pack = anybody.rules.pack
    yield from _in_gear(anybody, armour_as_gear(nature.protection, pack), *place)
    for key, weapon in nature.weapons.items():
        yield from _in_gear(anybody, as_gear(weapon, pack), *place, "weapons", key)


def _in_values(rules: AnyRules, key: str) -> Iterator[Mistake]:
    """Armour or weapons that are written among a creature's `values`, where they do nothing."""
    place = "creatures", key, "values"
    for label, value in rules.pack.creatures[key].values.items():
        if fold(label) in _ARMOUR_LABELS and _AMOUNT.fullmatch(str(value)):
            yield Mistake((*place, label), "would stop nothing; natural armour is “protection”")
        elif fold(label) in _ATTACK_LABELS and _DICE.search(str(value)):
            yield Mistake((*place, label), "could not be rolled; natural weapons are “weapons”")
    try:
        sheet = evaluate(rules, Order(rules, {"creature": key}).start).sheet
    except RollsheetError as error:
        yield Mistake(place, str(error))
        return
    for item in sheet.listed(EQUIPMENT):
        if item.gear is None and _DICE.search(item.name) and not _AMOUNT.fullmatch(item.name):
            advice = "put it under “weapons” or “protection”, or add it to the equipment"
            yield Mistake(place, f"{item.name!r} would be only a name; {advice}")
