"""Reads an imported character's wounds, counters, conditions and fate.

A reader gives each as a pair of the kind `play`, which `in_play` makes.

>>> from rollsheet import roll
>>> given = [in_play("Luck", 3), in_play(CONDITIONS, "Prone"), in_play(FATE, "retired")]
>>> state, fates = read_play_state(roll("traveller", seed=1), given, ImportReport())
>>> state.counters, state.conditions, fates[0].kind
({'Luck': 3}, ('Prone',), 'retire')
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from rollsheet.core import limits
from rollsheet.core.character import Entry, digest
from rollsheet.core.entries import DEATH, RETIRE
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.names import find, fold, is_name, tidy
from rollsheet.core.reading.gear import IMPORTED
from rollsheet.core.sheet import Track
from rollsheet.core.state import PlayState
from rollsheet.core.vocabulary import ImportReport, Pair

FATE, CONDITIONS = "Fate", "Conditions"
"""The labels of the two pairs that are not a track. Conditions have commas between them."""

_FATES = {"dead": DEATH, "retired": RETIRE}
_AMOUNT_LEFT = re.compile(r"(-?[0-9][0-9,]{0,12})(?: of [0-9,]+)?(?: \(.*\))?")
"""`3`, `3 of 9` or `3 of 9 (serious)`."""


def in_play(label: str, value: object) -> Pair:
    """A pair for what is left of a track or a counter, such as `3 of 9`; or a fate, or
    conditions."""
    return Pair(label, "" if value is None else str(value), "play")


def read_play_state(
    made: Evaluation, given: Sequence[Pair], report: ImportReport
) -> tuple[PlayState, list[Entry]]:
    """The state of play, and the ledger entry for any fate. What does not fit goes in `report`."""
    tracks = {fold(track.name): track for track in made.sheet.tracks}
    lost, counters = dict[str, int](), dict[str, int]()
    conditions, fates = list[str](), list[Entry]()
    for pair in given:
        track, number = tracks.get(fold(pair.label)), _AMOUNT_LEFT.fullmatch(pair.value)
        names = [tidy(each) for each in re.split("[,;\n]", pair.value) if each.strip()]
        if pair.label == CONDITIONS and all(map(is_name, names)):
            conditions += names
        elif pair.label == FATE and (kind := _FATES.get(fold(pair.value))):
            fates = [Entry(kind, reason=IMPORTED, id=digest(kind))]
        elif number and _fits(left := int(number[1].replace(",", "")), track, pair.label):
            if track is None:
                counters[tidy(pair.label)] = left
            elif left != track.now and track.counter:
                counters[track.counter] = left
            elif left != track.now:
                lost[track.name] = track.now - left
        else:
            report.keep(f"{pair.label}: {pair.value}", pair.line)
    if not (lost or conditions):
        return PlayState(counters=counters), fates
    state = PlayState(made.play().wounds_of(lost, conditions), counters=counters)
    from_wounds = made.in_state(state).sheet.conditions
    own = [name for name in conditions if not find(name, from_wounds)]
    return replace(state, conditions=tuple(dict.fromkeys(own))), fates


def _fits(left: int, track: Track | None, label: str) -> bool:
    """Whether a track can have this much left. A name that is no track becomes a new counter."""
    if track is None:
        return is_name(label) and 0 <= left <= limits.LEVEL
    if track.counter:
        return 0 <= left <= (track.most or limits.LEVEL)
    return -limits.LEVEL <= left <= track.now
