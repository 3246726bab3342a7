"""The cards on offer, and the plan that follows from a card and a player's own words."""

import re
from collections.abc import Mapping
from functools import lru_cache

from rollsheet.core.cards import as_ideas, careers_reached, narrowed, words_taken
from rollsheet.core.game import Rules
from rollsheet.core.ideas import Idea, every_fit, refused
from rollsheet.core.names import fold
from rollsheet.core.phrases import subject_of
from rollsheet.games.traveller.idea_model import Card, Plan
from rollsheet.games.traveller.model import TravellerPack
from rollsheet.games.traveller.tables import book

_SERVED_IN = re.compile(r"\b(?:in|with|of) the (\w+(?: \w+)?)", re.IGNORECASE)
_CAREERS_FOR_AN_ARCHETYPE = 3


def ideas(rules: Rules[TravellerPack]) -> list[Idea]:
    """The cards, as the builder offers them."""
    return as_ideas(cards(rules.pack))


@lru_cache(maxsize=32)
def cards(pack: TravellerPack) -> Mapping[str, Card]:
    """The pack's cards, then one for each archetype and career that no card covers."""
    found = {key: card for key, card in pack.ideas.items() if card.careers}
    known, reached = words_taken(found), careers_reached(found)
    for key, archetype in pack.archetypes.items():
        if fold(key) not in known:
            skills = (*archetype.core, *archetype.skills)
            found[key] = _card(
                archetype.name, archetype.blurb, _careers_teaching(pack, skills), skills
            )
    for key, career in pack.careers.items():
        if key not in reached:
            taught = [each for each in career.basic if each in pack.skills]
            found[key] = _card(career.name, career.blurb, (key,), (*career.core, *taught))
    return found


@lru_cache(maxsize=256)
def plan_for(pack: TravellerPack, idea: str, words: str) -> Plan:
    """The card's plan, narrowed by the player's words. With no card, it is the pack's `anybody`."""
    plan = narrowed(idea, cards(pack)[idea], words) if idea else pack.anybody
    unwanted = refused_skills(pack, words)
    changes = {
        "careers": _service_named(pack, words) or plan.careers,
        "skills": tuple(skill for skill in plan.skills if skill not in unwanted),
        "kit": tuple(key for key in plan.kit if pack.equipment[key].skill not in unwanted),
    }
    return plan.model_copy(update=changes)


@lru_cache(maxsize=256)
def refused_skills(pack: TravellerPack, words: str) -> frozenset[str]:
    """The skills that the words refuse, with all that those cascade to."""
    named = refused(words, pack.skills)
    return named.union(*(book(pack).cascades.get(skill, ()) for skill in named))


def _service_named(pack: TravellerPack, words: str) -> tuple[str, ...]:
    """The career of a "marine sniper" or a "pilot in the navy", if there is one."""
    keywords = {key: career.keywords for key, career in pack.careers.items()}
    for part in (*_SERVED_IN.findall(words), subject_of(words)):
        if fits := every_fit(part, keywords, as_ideas(cards(pack))):
            # In an "army scout", the service comes first and the trade last.
            return (fits[-1].id,)
    return ()


def _card(name: str, blurb: str, careers: tuple[str, ...], skills: tuple[str, ...]) -> Card:
    skills = tuple(dict.fromkeys(skills))
    return Card.model_construct(name=name, blurb=blurb, careers=careers, skills=skills)


def _careers_teaching(pack: TravellerPack, skills: tuple[str, ...]) -> tuple[str, ...]:
    """The careers with most places for these skills in their tables."""
    places = {
        key: sum([sum(career.places(skill).values()) for skill in skills])
        for key, career in book(pack).careers.items()
    }
    return tuple(sorted(places, key=lambda key: -places[key])[:_CAREERS_FOR_AN_ARCHETYPE])
