"""What is told of a rolled character: a face, a story, belongings, and what a phobia is of."""

import zlib

from rollsheet.core.evaluate import FACE
from rollsheet.core.variety import Turn
from rollsheet.games.exemplar.draft import ABOUT, EQUIPMENT, SETTING, STORY, Build, Hero
from rollsheet.games.exemplar.npc.world import World

GROWN_UP = 16
"""The faces and stories are written for adults, so nobody younger is given one."""


def text(key: str, hero: Hero, world: World, trade: str, turn: Turn) -> str | None:
    """The answer to one of these questions, for a follower of this archetype; or None."""
    if key == SETTING:
        return world.era.name
    if key == EQUIPMENT:
        kit = [world.era.called.get(thing, thing) for thing in hero.kit]
        more = [*world.era.kit.get(trade, ()), turn.phrase(world.phrases, "keepsake")]
        return "\n".join(dict.fromkeys(filter(None, kit + more)))
    if hero.age is not None and hero.age < GROWN_UP and (key == STORY or key in FACE):
        return ""
    # Each answer deals the tables in an order of its own, or one person would be in them all.
    turn, phrases = Turn(turn.run + zlib.crc32(key.encode()), turn.serial), world.phrases
    if key == "looks":
        return turn.phrase(phrases, key, build=turn.phrase(phrases, _figure(hero.build)))
    if key == STORY:
        trained = world.pack.archetypes[trade].trained if trade else ()
        own = {"trade": turn.of(trained, "trade")} if trained else {}
        return turn.phrase(phrases, key, 0, **own)
    if key.startswith(f"{ABOUT}."):
        unlearnt = [skill for skill in world.pastimes if skill not in hero.build.levels]
        skill = turn.of(unlearnt, "skill").name if unlearnt else "anything new"
        return turn.phrase(phrases, f"{ABOUT}-{key.rpartition('.')[2]}", skill=skill)
    return turn.phrase(phrases, key) if key in FACE else None


def _figure(build: Build) -> str:
    """The table of builds that agrees with Size and Strength."""
    size, strength = build.level(build.size), build.level(build.strength)
    if size:
        return "build-large" if size > 0 else "build-small"
    return "build-strong" if strength > 0 else "build-weak" if strength < 0 else "build"
