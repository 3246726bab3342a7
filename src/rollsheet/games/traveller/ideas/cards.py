"""The cards on offer, and the plan that a card and a player's own words come to."""

from collections.abc import Mapping
from functools import lru_cache

from rollsheet.core.game import Rules
from rollsheet.core.ideas import Idea, kind_for
from rollsheet.core.names import fold
from rollsheet.games.traveller.idea_model import Card, Plan
from rollsheet.games.traveller.model import TravellerPack
from rollsheet.games.traveller.tables import book

HOMEBREW = "Your table's own"
_CAREERS_FOR_AN_ARCHETYPE = 3


def ideas(rules: Rules[TravellerPack]) -> list[Idea]:
    """Each card answers to its kinds' keywords too, but not to the name of another card."""
    on_offer = cards(rules.pack)
    names = {fold(card.name) for card in on_offer.values()}
    found = []
    for key, card in on_offer.items():
        keywords = [word for word in _keywords(card) if fold(word) not in names]
        found.append(Idea(key, card.name, card.blurb, keywords, card.group or HOMEBREW))
    return found


@lru_cache(maxsize=32)
def cards(pack: TravellerPack) -> Mapping[str, Card]:
    """The pack's own, then one for each archetype and career that those leave out."""
    found = {key: card for key, card in pack.ideas.items() if card.careers}
    known = {fold(word) for key, card in found.items() for word in (key, *_keywords(card))}
    plans = [plan for card in found.values() for plan in (card, *card.kinds.values())]
    reached = {career for plan in plans for career in plan.careers}
    for key, archetype in pack.archetypes.items():
        if fold(key) not in known:
            skills = (*archetype.core, *archetype.skills)
            found[key] = _card(archetype.name, archetype.blurb, _teaching(pack, skills), skills)
    for key, career in pack.careers.items():
        if key not in reached:
            taught = [each for each in career.basic if each in pack.skills]
            found[key] = _card(career.name, career.blurb, (key,), (*career.core, *taught))
    return found


@lru_cache(maxsize=256)
def plan_for(pack: TravellerPack, idea: str, words: str) -> Plan:
    """The card's plan, or that of the kind that the words name. With no card, anybody's."""
    if not idea:
        return pack.anybody
    card = cards(pack)[idea]
    keywords = {key: kind.keywords for key, kind in card.kinds.items()}
    if not (key := kind_for(words, (idea, card.name, *card.keywords), keywords)):
        return card
    kind = card.kinds[key]
    return card.model_copy(update={field: value for field, value in kind if value})


def _keywords(card: Card) -> list[str]:
    return [word for plan in (card, *card.kinds.values()) for word in plan.keywords]


def _card(name: str, blurb: str, careers: tuple[str, ...], skills: tuple[str, ...]) -> Card:
    skills = tuple(dict.fromkeys(skills))
    return Card.model_construct(name=name, blurb=blurb, careers=careers, skills=skills)


def _teaching(pack: TravellerPack, skills: tuple[str, ...]) -> tuple[str, ...]:
    """The careers with most places for these skills in their tables."""
    places = {
        key: sum([sum(career.places(skill).values()) for skill in skills])
        for key, career in book(pack).careers.items()
    }
    return tuple(sorted(places, key=lambda key: -places[key])[:_CAREERS_FOR_AN_ARCHETYPE])
