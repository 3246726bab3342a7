"""The cards on offer, and the plan that follows from a card and a player's own words."""

from collections.abc import Mapping
from functools import lru_cache

from rollsheet.core.cards import as_ideas, careers_reached, narrowed, words_taken
from rollsheet.core.game import Rules
from rollsheet.core.ideas import Idea, refused
from rollsheet.core.names import fold
from rollsheet.games.dark_conspiracy.idea_model import Card, Plan
from rollsheet.games.dark_conspiracy.model import DarkPack


def ideas(rules: Rules[DarkPack]) -> list[Idea]:
    """The cards, as the builder offers them."""
    return as_ideas(cards(rules.pack))


@lru_cache(maxsize=32)
def cards(pack: DarkPack) -> Mapping[str, Card]:
    """The pack's cards, then one for each archetype and career that no card covers."""
    found = {key: card for key, card in pack.ideas.items() if card.careers}
    known, reached = words_taken(found), careers_reached(found)
    for key, archetype in pack.archetypes.items():
        if fold(key) not in known and (weights := archetype.careers):
            found[key] = Card.model_construct(
                name=archetype.name,
                blurb=archetype.blurb,
                careers=tuple(sorted(weights, key=weights.__getitem__, reverse=True)),
                attributes=archetype.attributes,
                skills=archetype.skills,
            )
    for key, career in pack.careers.items():
        if key not in reached and career.kind != "education":
            found[key] = Card.model_construct(
                name=career.name,
                blurb=career.blurb,
                careers=(key,),
                attributes=career.suits,
                skills=career.later_skills,
            )
    return found


@lru_cache(maxsize=256)
def plan_for(pack: DarkPack, idea: str, words: str) -> Plan:
    """The card's plan, narrowed by the player's words. With no card, it is the pack's `anybody`."""
    plan = narrowed(idea, cards(pack)[idea], words) if idea else pack.anybody
    skills = tuple(skill for skill in plan.skills if skill not in refused_skills(pack, words))
    return plan.model_copy(update={"skills": skills})


@lru_cache(maxsize=256)
def refused_skills(pack: DarkPack, words: str) -> frozenset[str]:
    """The skills that the words refuse."""
    return refused(words, pack.skills)
