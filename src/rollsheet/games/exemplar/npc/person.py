"""What is told of a rolled character: a face, a story, belongings, and what a phobia is of."""

import zlib

from rollsheet.core.evaluate import FACE
from rollsheet.core.kit import written_kit
from rollsheet.core.looks import GROWN_UP, Suits, described, suiting
from rollsheet.core.variety import BatchPosition
from rollsheet.games.exemplar.draft import ABOUT, EQUIPMENT, SETTING, STORY, Hero
from rollsheet.games.exemplar.npc.world import World

_BUILDS = (
    Suits("build-large", at_least={"size": 1}),
    Suits("build-small", at_most={"size": -1}),
    Suits("build-strong", at_least={"strength": 1}),
    Suits("build-weak", at_most={"strength": -1}),
    Suits("build"),
)


def is_child(hero: Hero) -> bool:
    """Whether it is too young for what the pack says of people."""
    return hero.age is not None and hero.age < GROWN_UP


def is_only_words(key: str) -> bool:
    """Whether this question's answer is only text, which gives no fact on the sheet."""
    return key in (STORY, EQUIPMENT) or key.startswith(f"{ABOUT}.")


def text(key: str, hero: Hero, world: World, trade: str, position: BatchPosition) -> str | None:
    """The answer to a text question for someone of this archetype, or None to use the default."""
    if key == SETTING:
        return world.era.name
    if key == EQUIPMENT and is_child(hero):
        return written_kit([], position, world.phrases)
    if key == EQUIPMENT:
        kit = [world.era.called.get(thing, thing) for thing in hero.kit]
        return written_kit([*kit, *world.era.kit.get(trade, ())], position, world.phrases)
    if is_child(hero) and (key == STORY or key in FACE or key.startswith(f"{ABOUT}.")):
        return ""
    # Each answer goes through the tables in its own order, or all would mention the same person.
    position = BatchPosition(position.run + zlib.crc32(key.encode()), position.serial)
    phrases = world.phrases
    if key == "looks":
        build = hero.build
        scores = {"size": build.level(build.size), "strength": build.level(build.strength)}
        return described(position, phrases, key, build=suiting(_BUILDS, scores))
    if key == STORY:
        trained = world.pack.archetypes[trade].trained if trade else ()
        own = {"trade": position.pick(trained, "trade")} if trained else {}
        return position.phrase(phrases, key, own)
    if key.startswith(f"{ABOUT}."):
        unlearnt = [skill for skill in world.pastimes if skill not in hero.build.levels]
        skill = position.pick(unlearnt, "skill").name if unlearnt else "anything new"
        return position.phrase(phrases, f"{ABOUT}-{key.rpartition('.')[2]}", {"skill": skill})
    return position.phrase(phrases, key) if key in FACE else None
