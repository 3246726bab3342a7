"""Reads the statistics of gear as a user types them, and writes them back in the same form."""

import re
from collections.abc import Mapping

from pydantic import ValidationError

from rollsheet.core import limits
from rollsheet.core.errors import BadInput, located
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.extras import OWN_ITEM
from rollsheet.core.gear_faults import fault_in, find_rollable, rollable
from rollsheet.core.names import match
from rollsheet.core.pack import Gear, Pack
from rollsheet.core.sheet import Item
from rollsheet.core.words import plain, whole_number

_BOXES = (
    *("kg", "damage", "skill", "ranges", "rounds", "reloads", "piercing", "bursts", "blast"),
    *("stun", "protection", "covers", "blurb"),
)
_EXPECTED = {
    "kg": "a weight in kilograms, such as 3.5",
    "ranges": "up to 6 distances in metres, such as 10/30/120",
    "rounds": f"a whole number from 0 to {limits.LEVEL:,}",
    "reloads": "true or false",
    "stun": "true or false",
    "bursts": f"sizes from 2 to {limits.BURST}, such as 3/10",
    "blast": "a radius in whole metres, such as 10",
}


def read_gear(made: Evaluation, name: str, like: Gear | None, typed: Mapping[str, str]) -> Gear:
    """Gear with the statistics of `like`, changed by what is typed. An empty text removes one.

    A statistic that could not work in play raises `BadInput`.
    """
    pack = made.rules.pack
    statistics, before = supported_statistics(like, pack), statistics_as_typed(made, like)
    for typed_key, text in typed.items():
        key = match(typed_key, list(pack.own_gear.model_fields), "statistic")
        text = plain(text).strip()
        if text == before.get(key):
            continue
        if text:
            with located(key):
                statistics[key] = _read_statistic(made, key, text)
        else:
            statistics.pop(key, None)
    try:
        gear: Gear = pack.own_gear.model_validate({**statistics, "name": name})
    except ValidationError as error:
        mistake = error.errors()[0]
        key = str(mistake["loc"][0])
        cause = f"expected {_EXPECTED[key]}" if key in _EXPECTED else mistake["msg"].lower()
        raise BadInput(cause, key) from None
    fault = fault_in(made, gear)
    # A fault that the gear had already does not block another change to it.
    if fault and not (like and fault == fault_in(made, like)):
        raise BadInput(fault)
    if gear.dice and gear.damage != before.get("damage"):
        return gear.model_copy(update={"damage": gear.dice.code})
    return gear


def statistics_as_typed(made: Evaluation, gear: Gear | None) -> dict[str, str]:
    """The gear's statistics as the boxes of a form hold them."""
    if gear is None:
        return {}
    boxes = dict.fromkeys(_BOXES, "") | {k: v for k, v in as_typed(gear).items() if k in _BOXES}
    return boxes | {"skill": _skill_name(made, gear.skill) if gear.skill else ""}


def as_typed(gear: Gear) -> dict[str, str]:
    """Each of the gear's statistics, in the form that `read_gear` takes."""
    typed = {}
    for key, value in gear.statistics().items():
        if isinstance(value, list):
            typed[key] = (", " if key == "covers" else "/").join(map(str, value))
        elif isinstance(value, bool):
            typed[key] = str(value).lower()
        elif not isinstance(value, dict):
            typed[key] = f"{value:g}" if isinstance(value, float) else str(value)
    return typed


def unlisted_statistics(item: Item) -> dict[str, str]:
    """The statistics of an item's own gear that its `stats` do not show. Exports add them."""
    if item.gear is None or not item.id.startswith(OWN_ITEM):
        return {}
    shown = {"kg", "blurb", *(stat.key for stat in item.stats)}
    return {key: text for key, text in as_typed(item.gear).items() if key not in shown}


def foundry_flags(item: Item) -> dict[str, object]:
    """Our flags on a Foundry item: its own statistics, since a system lacks fields for some."""
    if item.gear is None or not item.id.startswith(OWN_ITEM):
        return {}
    statistics = {key: text for key, text in as_typed(item.gear).items() if key != "blurb"}
    return {"rollsheet": {"figures": statistics}}


def supported_statistics(gear: Gear | None, pack: Pack) -> dict[str, object]:
    """The gear's statistics, less any that this game lacks. Gear may come from another game."""
    statistics = gear.statistics() if gear else {}
    return {key: value for key, value in statistics.items() if key in pack.own_gear.model_fields}


def _skill_name(made: Evaluation, skill: str) -> str:
    try:
        return rollable(made)[find_rollable(made, skill)].rpartition("/")[2]
    except BadInput:
        return skill


def _read_statistic(made: Evaluation, key: str, text: str) -> object:
    parts = [each.strip() for each in re.split("[/,]", text) if each.strip()]
    if key == "ranges":
        return [whole_number(each.removesuffix("m")) for each in parts]
    if key == "bursts":
        return sorted({whole_number(each) for each in parts})
    if key == "blast":
        return whole_number(text.removesuffix("m"))
    if key == "price":
        return whole_number(text)
    if key == "covers":
        return parts
    if key == "skill":
        return find_rollable(made, text)
    if key in ("rounds", "protection", "piercing") and re.fullmatch(r"[+-]? ?[0-9]+", text):
        if not 0 <= (number := whole_number(text)) <= limits.LEVEL:
            raise BadInput(f"goes from 0 to {limits.LEVEL:,}, not to {number:,}")
        return number
    return text
