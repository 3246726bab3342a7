"""What a player's words say of a character, beyond which card it is."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core.game import Brief
from rollsheet.core.ideas import CONCEPT, IDEA, best_fit, closest_fit
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.traits import Trait

MOST_CALLED_FOR = 3
"""Words may call for so many skills, which leaves room for the best of the card's own."""


class Picture(NamedTuple):
    """The skills and the native language that some words call for.

    `homes` are lists of settings in which the character would make sense, the surest first.
    """

    words: str = ""
    skills: Sequence[Trait] = ()
    language: Trait | None = None
    homes: Sequence[Sequence[str]] = ()


@lru_cache(maxsize=256)
def pictured(pack: ExemplarPack, words: str) -> Picture:
    """What the pack's cues make of these words."""
    # A "screenwriter" finds a card as a writer, and so calls for a writer's skill.
    cards = {key: (each.name, *each.keywords) for key, each in pack.archetypes.items()}
    fit = closest_fit(words, cards) if words else None
    meant = f"{words} {fit.keyword}" if fit else words
    cues = [cue for key, cue in pack.cues.items() if best_fit(meant, {key: cue.keywords})]
    traits = dict.fromkeys(trait for cue in cues for trait in pack.traits_at(cue.paths))
    # Of a "swordsman with a katana", the narrower tier says all that the wider one does.
    wider = {tier for trait in traits for tier in trait.line[:-1]}
    skills = [trait for trait in traits if not trait.language and trait not in wider]
    language = next((trait for trait in traits if trait.language), None)
    return Picture(words, skills[:MOST_CALLED_FOR], language, [cue.settings for cue in cues])


def picture_for(brief: Brief) -> Picture:
    """The picture in a character's answers. Another archetype, if one is set, overrules it."""
    pack: ExemplarPack = brief.rules.pack
    words = f"{own_words(brief)} {brief.answers.get(CONCEPT, '')}".strip()
    picture = pictured(pack, words)
    if brief.settings.get("archetype", brief.idea) != brief.idea:
        return Picture(words, language=picture.language)
    if brief.idea:
        return picture._replace(homes=[*picture.homes, pack.archetypes[brief.idea].settings])
    return picture


def own_words(brief: Brief) -> str:
    """The idea as the player typed it, unless it is only a card's id."""
    idea = str(brief.answers.get(IDEA, ""))
    return "" if idea == brief.idea else idea
