"""A rolled traveller's term effects. Those with a hook (a loose end) are shared out in a batch."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rollsheet.games.traveller.model import OWN
from rollsheet.games.traveller.tables import Tables

SHARES = 10
"""The hooks are split into so many shares, so that no two travellers in ten have the same one."""
TENS_TO_A_REPEAT = 5
"""Batches of ten before a hook repeats."""
_COMMON_TO_A_WEIGHT = 25
"""A career's own effects count once more for each so many common ones, to keep their share."""


class Share(NamedTuple):
    """The effects with one rule that are open to one traveller in ten.

    `its_own` and `common` have a hook, and come from the career's list and from everybody's.
    `without_hook` is the same in every share, and repeats each effect as often as its weight.
    """

    its_own: Sequence[str]
    common: Sequence[str]
    without_hook: Sequence[str]


@lru_cache(maxsize=4_096)
def pool(career: Tables, kind: str) -> Sequence[str]:
    """Each effect of this list, repeated as often as its weight."""
    its_own, common = career.entry.effect_lists()[kind], career.pack.effect_lists()[kind]
    own_weight = career.entry.effect_weight * -(-len(common) // _COMMON_TO_A_WEIGHT)
    weighted = []
    for key, event in career.events[kind].items():
        if key == OWN:
            continue
        if key in its_own:
            weight = own_weight
        elif event.rule:
            weight = 2
        else:
            weight = 1
        weighted += [key] * weight
    return weighted


@lru_cache(maxsize=8_192)
def share(career: Tables, kind: str, rule: str, place: int) -> Share:
    """The share of the traveller at this place in ten."""
    common = career.pack.effect_lists()[kind]
    its_own = [key for key in career.entry.effect_lists()[kind] if key not in common]
    events = career.events[kind]

    def every_tenth(keys: list[str]) -> list[str]:
        return [key for key in keys[place::SHARES] if events[key].hook and events[key].rule == rule]

    return Share(
        every_tenth([key for key in its_own if events[key].hook]),
        every_tenth([key for key, effect in common.items() if effect.hook]),
        _without_hook(career, kind, rule),
    )


@lru_cache(maxsize=4_096)
def _without_hook(career: Tables, kind: str, rule: str) -> Sequence[str]:
    events = career.events[kind]
    return [key for key in pool(career, kind) if events[key].rule == rule and not events[key].hook]
