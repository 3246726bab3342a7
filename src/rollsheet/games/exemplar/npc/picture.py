"""What a player's words say of a character, beyond which card it is."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core.game import Brief
from rollsheet.core.ideas import CONCEPT, IDEA, Idea, best_fit, closest_fit, every_fit
from rollsheet.core.phrases import phrases_in, refused_in, spelling
from rollsheet.core.words import capitalised
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.traits import Trait

MOST_CALLED_FOR = 3
"""The most skills that a player's words can call for, which leaves room for the card's own."""


class Picture(NamedTuple):
    """The skills and the native language that a player's words call for.

    `homes` are lists of settings in which the character would make sense, the surest first.
    `shunned` are the traits that the words refuse or rule out. `troubles` maps the id of each
    disadvantage that the words name to what they say about it.
    """

    words: str = ""
    skills: Sequence[Trait] = ()
    language: Trait | None = None
    homes: Sequence[Sequence[str]] = ()
    shunned: frozenset[Trait] = frozenset()
    troubles: Mapping[str, str] = {}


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
    homes = [cue.settings for cue in cues]
    ruled_out = [trait for cue in cues for trait in pack.traits_at(cue.lacks)]
    shunned = frozenset((*ruled_out, *_refused(pack, words))) - wider - set(traits)
    return Picture(
        words, skills[:MOST_CALLED_FOR], language, homes, shunned, _troubles(pack, words)
    )


def _refused(pack: ExemplarPack, words: str) -> list[Trait]:
    """The traits that the words refuse, by keyword or by name: "hates guns" includes Long Gun."""
    found = []
    for clause in refused_in(words):
        cues = every_fit(clause, {key: cue.keywords for key, cue in pack.cues.items()})
        found += pack.traits_at(path for fit in cues for path in pack.cues[fit.id].paths)
        named = {phrase.spelling for phrase in phrases_in(clause)}
        for trait in pack.traits.values():
            if trait.tier and named & {spelling(trait.name), spelling(trait.name.split()[-1])}:
                found.append(trait)
    return [trait for trait in found if not trait.language]


def _troubles(pack: ExemplarPack, words: str) -> dict[str, str]:
    """One who is "afraid of heights" has a Phobia of Heights, and an "alcoholic" is just that."""
    listed, found = pack.disadvantages, {}
    trades = [Idea(key, each.name, "", each.keywords) for key, each in pack.archetypes.items()]
    keywords = {key: (each.name, *each.keywords) for key, each in listed.items()}
    for key, keyword in every_fit(words, keywords, trades):
        about = re.search(rf"{re.escape(keyword)} (?:of|to|for|by|with) ([^,;.]+)", words, re.I)
        if about:
            found[key] = f"{capitalised(about[1].strip())}."
        else:
            found[key] = "" if keyword == listed[key].name else f"{capitalised(keyword)}."
    return found


def picture_for(brief: Brief) -> Picture:
    """The picture in a character's answers. Another archetype, if one is set, overrules it."""
    pack: ExemplarPack = brief.rules.pack
    words = f"{own_words(brief)} {brief.answers.get(CONCEPT, '')}".strip()
    picture = pictured(pack, words)
    if brief.settings.get("archetype", brief.idea) != brief.idea:
        return picture._replace(skills=(), homes=())
    if brief.idea:
        return picture._replace(homes=[*picture.homes, pack.archetypes[brief.idea].settings])
    return picture


def own_words(brief: Brief) -> str:
    """The idea as the player typed it, unless it is only a card's id."""
    idea = str(brief.answers.get(IDEA, ""))
    return "" if idea == brief.idea else idea
