"""What is told of a rolled character: looks, belongings, and an event for each period."""

from functools import lru_cache

from rollsheet.core.variety import Turn
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.model import DcsPack, Period
from rollsheet.games.dcs.npc.plan import AVERAGE, COMMON_SHARE, Outline

GROWN_UP = 16
"""The phrases are written for adults, so nobody younger is given them."""
NOTICEABLE = 3
"""How far from the average Physical has to be to show."""
WORTH_A_KIT = 8
KITS = 2
"""How many abilities bring their kit, beyond those of the concept."""


def looks(hero: Hero, turn: Turn) -> str:
    """With a build that agrees with Physical."""
    over = hero.aptitudes["physical"].value - AVERAGE if "physical" in hero.aptitudes else 0
    table = "build" if abs(over) < NOTICEABLE else "build-strong" if over > 0 else "build-slight"
    return turn.phrase(hero.pack.phrases, "looks", build=turn.phrase(hero.pack.phrases, table))


def belongings(hero: Hero, outline: Outline, turn: Turn) -> str:
    """A line for each: the concept's own things, the tools of the best abilities, a keepsake."""
    listed, working = hero.pack.abilities, hero.starting_age > outline.starts_at
    kits = {key: kit for key in hero.scores if key in listed and (kit := listed[key].kit)}
    trade = [key for key in kits if working and outline.abilities.get(key, 0) > COMMON_SHARE]
    others = [key for key in kits if key not in trade and hero.score(key) >= WORTH_A_KIT]
    others = sorted(others, key=hero.score, reverse=True)[:KITS]
    things = [*(outline.kit if working else ()), *(kits[key] for key in trade + others)]
    things.append(turn.phrase(hero.pack.phrases, "keepsake"))
    return "\n".join(dict.fromkeys(filter(None, things)))


def event(pack: DcsPack, outline: Outline, period: Period, turn: Turn) -> str:
    """One that nobody near in the run has had."""
    if not period.events:
        return ""
    sharing = _backgrounds_with(pack, period.name)
    if outline.in_turn and outline.background in sharing:
        # Backgrounds come round in order, so it is known how many have lived this period before.
        rounds = (turn.run + turn.serial) // len(pack.backgrounds)
        before = rounds * len(sharing) + sharing.index(outline.background)
        turn = Turn(turn.run, before % len(period.events))
    return turn.of(period.events, period.name)


@lru_cache(maxsize=256)
def _backgrounds_with(pack: DcsPack, period: str) -> list[str]:
    return [
        key for key in pack.backgrounds if any(s.period.name == period for s in pack.samples[key])
    ]
