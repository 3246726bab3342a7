"""Finds the statistics of a piece of gear that the rules cannot use, and says what to write."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.names import match_trait
from rollsheet.core.pack import Gear
from rollsheet.core.sheet import Item

_MEANT_BY = {
    "stun": r"stun|knock",
    "piercing": r"\bap(?![a-z])|pierc|penetrat",
    "blast": r"blast|radius",
    "bursts": r"burst|auto",
}
"""For each statistic, a pattern for the words that people write for it after a weapon's dice."""


def rollable(made: Evaluation) -> dict[str, str]:
    """The path of each attribute and skill that a roll can name, held or not, by id."""
    held = {stat.id: stat.key for stat in (*made.sheet.attributes, *made.sheet.skills)}
    return {**made.traits(), **held}


def find_rollable(made: Evaluation, typed: str) -> str:
    """The id of the attribute or skill that `typed` names, or `BadInput`."""
    attributes = {stat.key: stat.id for stat in made.sheet.attributes}
    return match_trait(typed, rollable(made), attributes, "trait")


def fault_in(made: Evaluation, gear: Gear) -> str:
    """Why this character's rules cannot use the gear, or "". It gives only the first reason."""
    return next((cause for _, cause in faults_in(made, gear)), "")


def faults_in(made: Evaluation, gear: Gear) -> Iterator[tuple[str, str]]:
    """The key of each statistic that this character's rules cannot use, with the reason."""
    play = made.play()
    for key in play.unused_statistics:
        if getattr(gear, key):
            yield key, f"this game has no rule for “{key}”"
    if any(near >= far for near, far in pairwise(gear.ranges)):
        yield "ranges", "each of its ranges must be longer than the last"
    if gear.damage and (skill := play.skill_for(Item(gear.name, gear=gear))):
        try:
            find_rollable(made, skill)
        except BadInput as error:
            yield "skill", f"it is used with an {error.cause}"
    for key in gear.statistics():
        # The game is asked about one statistic at a time, so that each fault has its key.
        alone = type(gear).model_construct(name=gear.name, **{key: getattr(gear, key)})
        if key not in play.unused_statistics and (cause := play.gear_fault(alone)):
            if key == "damage":
                cause += _advice(made, gear)
            yield key, cause


def _advice(made: Evaluation, gear: Gear) -> str:
    """Where the words that follow a weapon's dice belong."""
    for key, words in _MEANT_BY.items():
        if re.search(words, gear.damage, re.IGNORECASE):
            if key in made.rules.game.play.unused_statistics:
                return f"; this game has no rule for “{key}”, so put that under “extra”"
            return f"; give the dice alone, and say the rest with “{key}”"
    return ""
