"""What a new entry starts from: an NPC for a creature, or a piece of loot for the catalogue."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.own_pack import OwnPack, value_at
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.evaluate import evaluate
from rollsheet.core.game import AnyRules
from rollsheet.core.items import EquipmentRow
from rollsheet.core.natures import CREATURE
from rollsheet.core.pack import Nature
from rollsheet.core.reading.answering import answers_from
from rollsheet.core.reading.lexicon import Lexicon, lexicon_for
from rollsheet.core.removals import Table
from rollsheet.core.sheet import EQUIPMENT, PIPS, Sheet, Stat, show
from rollsheet.core.typed_gear import statistics_as_typed
from rollsheet.core.vocabulary import Pair, Record


def blank_creature(rules: AnyRules) -> Table:
    """A new creature, with a blank value under each of the usual labels."""
    attributes = rules.game.vocabulary(rules).attributes.values() if rules.game.vocabulary else ()
    return {"values": dict.fromkeys([*attributes, "Skills", EQUIPMENT], "")}


def as_creature(pack: OwnPack, opened: Opened) -> Table:
    """A character as a pack's creature: its ratings, details and equipment, under labels."""
    rules, sheet = opened.require_editable().rules, opened.sheet
    if rules.game is not pack.game or rules.game.vocabulary is None:
        raise Refusal(f"{sheet.title} cannot be a creature in {pack.game.name}")
    words = lexicon_for(rules)
    values: dict[str, Any] = {}
    for fact in sheet.facts:
        if words.question(fact.name) and fact.value not in (None, ""):
            values[fact.name] = _typed(fact)
    values |= {stat.name: _typed(stat) for stat in sheet.attributes if stat.value is not None}
    values |= {stat.key: _typed(stat) for stat in sheet.skills if stat.value is not None}
    for title, items in sheet.listings:
        if items and (title == EQUIPMENT or words.is_list(title)):
            values[title] = "; ".join(item.shown for item in items)
    with suppress(BadInput):
        values |= _lost_bonuses(words, sheet, values)
    kind = value_at(pack.tables, ["creatures", str(opened.character.answers.get(CREATURE))]) or {}
    nature = {key: kind[key] for key in Nature.model_fields if key in kind}
    return {"name": sheet.title, "values": values, **nature}


def as_gear(opened: Opened, row: EquipmentRow) -> Table:
    """An item as a pack's gear: its name and statistics."""
    gear = row.item.gear
    if gear is None:
        return {"name": row.item.name}
    figures = {key.replace("_", "-"): value for key, value in gear.statistics().items()}
    if gear.skill:
        figures["skill"] = statistics_as_typed(opened.now, gear)["skill"]
    return {"name": row.item.name, **figures}


def _typed(stat: Stat, more: int = 0) -> int | str:
    """A rating without its bonuses, plus `more`. A creature's bonuses are worked out afresh."""
    if isinstance(stat.value, str):
        return stat.value
    return show(stat.rating + more, PIPS) if stat.unit == PIPS else stat.rating + more


def _lost_bonuses(words: Lexicon, sheet: Sheet, values: Table) -> Table:
    """The skills' ratings, raised by any bonus that the character has and a creature would not."""
    pairs = [Pair(label, str(value)) for label, value in values.items()]
    answers = answers_from(words, Record(pairs, is_a_creature=True)).answers
    copy = evaluate(words.rules, replace(words.rules.blank(), answers=answers)).sheet
    found = {}
    for stat in sheet.skills:
        copied = copy.stat(stat.key)
        if copied and isinstance(copied.value, int) and isinstance(stat.value, int):
            found[stat.key] = _typed(stat, stat.value - copied.value)
    return found
