"""A rolled traveller's term effects, with the loose ends dealt out so that no ten share one."""

from collections.abc import Sequence
from functools import lru_cache

from rollsheet.games.traveller.model import OWN
from rollsheet.games.traveller.tables import Tables

HANDS = 10
"""So many travellers in a row hold different hands of effects with a hook."""
ROUNDS = 5
"""A hand is played through over at least so many tens, so that fifty seldom share a hook."""
_COMMON_TO_A_WEIGHT = 25
"""A career's own effects count once more for each so many common ones, to keep their share."""


@lru_cache(maxsize=4_096)
def pool(career: Tables, kind: str) -> Sequence[str]:
    """Each effect of this list, repeated as often as its weight."""
    its_own, common = career.entry.effect_lists()[kind], career.pack.effect_lists()[kind]
    weight = career.entry.effect_weight * -(-len(common) // _COMMON_TO_A_WEIGHT)
    return [
        key
        for key, event in career.events[kind].items()
        if key != OWN
        for _ in range(weight if key in its_own else 2 if event.rule else 1)
    ]


@lru_cache(maxsize=4_096)
def without_hook(career: Tables, kind: str, rule: str) -> Sequence[str]:
    """The part of the pool that has this rule and leaves nothing unfinished."""
    events = career.events[kind]
    return [key for key in pool(career, kind) if events[key].rule == rule and not events[key].hook]


@lru_cache(maxsize=8_192)
def hand(career: Tables, kind: str, rule: str, place: int) -> tuple[list[str], list[str]]:
    """The career's own and the common effects with this rule and a hook, for one place in ten."""
    common = career.pack.effect_lists()[kind]
    its_own = [key for key in career.entry.effect_lists()[kind] if key not in common]
    events = career.events[kind]

    def dealt(keys: list[str]) -> list[str]:
        return [k for k in keys[place::HANDS] if events[k].hook and events[k].rule == rule]

    return (
        dealt([key for key in its_own if events[key].hook]),
        dealt([key for key, effect in common.items() if effect.hook]),
    )
