"""What is told of a rolled character: looks, belongings, and an event for each period."""

from collections.abc import Collection
from functools import lru_cache

from rollsheet.core.kit import written_kit
from rollsheet.core.looks import Suits, described, suiting
from rollsheet.core.variety import BatchPosition
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.model import AVERAGE, DcsPack, Period
from rollsheet.games.dcs.npc.plan import COMMON_SHARE, Outline

NOTICEABLE = 3
"""How far from the average Physical has to be to show."""
_BUILDS = (
    Suits("build-strong", at_least={"physical": AVERAGE + NOTICEABLE}),
    Suits("build-slight", at_most={"physical": AVERAGE - NOTICEABLE}),
    Suits("build"),
)
WORTH_A_KIT = 8
KITS = 2
"""How many abilities bring their kit, beyond those of the concept."""


def looks(hero: Hero, outline: Outline, position: BatchPosition) -> str:
    """A description, with a build that agrees with the Physical aptitude."""
    scores = {key: each.value for key, each in hero.aptitudes.items()}
    return described(
        position, outline.picture.phrases(hero.pack), "looks", build=suiting(_BUILDS, scores)
    )


def belongings(
    hero: Hero,
    outline: Outline,
    ordered: Collection[str],
    position: BatchPosition,
    *,
    working: bool,
) -> str:
    """A line for each: the concept's own things, its tools, those of pastimes, and a keepsake.

    The `ordered` abilities count as part of the trade. Only a character who is old enough to be
    `working` has the trade's things.
    """
    listed, picture = hero.pack.abilities, outline.picture
    trade, pastimes = [], []
    for key, score in hero.scores.items():
        ability = listed.get(key)
        if ability is None or not (ability.kit or ability.trade_kit):
            continue
        if working and (key in ordered or outline.abilities.get(key, 0) > COMMON_SHARE):
            trade.append(key)
        elif ability.kit and score.value >= WORTH_A_KIT:
            pastimes.append(key)
    best_pastimes = sorted(pastimes, key=hero.score, reverse=True)[:KITS]
    things = list(outline.kit) if working else []
    things += [listed[key].kit or listed[key].trade_kit or "" for key in trade + best_pastimes]
    return written_kit(picture.carried(things), position, picture.phrases(hero.pack))


def event(pack: DcsPack, outline: Outline, period: Period, position: BatchPosition) -> str:
    """An event for a period, which nobody nearby in the batch has had.

    A character from another era gets none of the period's own, since they would not fit.
    """
    if outline.events and is_career(pack, outline, period):
        return position.pick(outline.events, outline.career)
    if not period.events or outline.picture.era:
        return ""
    sharing = _backgrounds_with(pack, period.name)
    if outline.by_rotation and outline.background in sharing:
        # Backgrounds come round in order, so it is known how many have lived this period before.
        passes = (position.run + position.serial) // len(pack.backgrounds)
        before = passes * len(sharing) + sharing.index(outline.background)
        position = BatchPosition(position.run, before % len(period.events))
    return position.pick(period.events, period.name)


def is_career(pack: DcsPack, outline: Outline, period: Period) -> bool:
    """Whether this is the last period of the outline's background."""
    return period is pack.samples[outline.background][-1].period


@lru_cache(maxsize=256)
def _backgrounds_with(pack: DcsPack, period: str) -> list[str]:
    return [
        key for key in pack.backgrounds if any(s.period.name == period for s in pack.samples[key])
    ]
