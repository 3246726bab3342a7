"""The cards on offer, and the plan that a card and a player's own words come to."""

from collections.abc import Mapping
from functools import lru_cache

from rollsheet.core.game import Rules
from rollsheet.core.ideas import Idea, best_fit, kind_for
from rollsheet.core.names import fold
from rollsheet.games.dark_conspiracy.idea_model import Card, Plan
from rollsheet.games.dark_conspiracy.model import DarkPack

HOMEBREW = "Your table's own"
_TERMS = {"young": 1, "old": 7}
_AGES = {
    "young": (
        "young",
        "rookie",
        "teenage",
        "teenager",
        "teen",
        "kid",
        "novice",
        "apprentice",
        "trainee",
    ),
    "old": ("old", "elderly", "retired", "grizzled", "ageing", "aging"),
}


def ideas(rules: Rules[DarkPack]) -> list[Idea]:
    """Each card answers to its kinds' keywords too, but not to the name of another card."""
    on_offer = cards(rules.pack)
    names = {fold(card.name) for card in on_offer.values()}
    found = []
    for key, card in on_offer.items():
        keywords = [word for word in _keywords(card) if fold(word) not in names]
        found.append(Idea(key, card.name, card.blurb, keywords, card.group or HOMEBREW))
    return found


@lru_cache(maxsize=32)
def cards(pack: DarkPack) -> Mapping[str, Card]:
    """The pack's own, then one for each archetype and career that those leave out."""
    found = {key: card for key, card in pack.ideas.items() if card.careers}
    known = {fold(word) for key, card in found.items() for word in (key, *_keywords(card))}
    plans = [plan for card in found.values() for plan in (card, *card.kinds.values())]
    reached = {career for plan in plans for career in plan.careers}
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
    """The card's plan, changed by any kind and age that the words name. With no card, anybody's."""
    if not idea:
        return pack.anybody
    card = cards(pack)[idea]
    changes: dict[str, object] = {}
    keywords = {key: kind.keywords for key, kind in card.kinds.items()}
    if key := kind_for(words, (idea, card.name, *card.keywords), keywords):
        kind = card.kinds[key]
        changes = {name: value for name, value in kind if value and name in kind.model_fields_set}
    if age := best_fit(words, _AGES):
        changes["terms"] = _TERMS[age]
    return card.model_copy(update=changes)


def _keywords(card: Card) -> list[str]:
    return [word for plan in (card, *card.kinds.values()) for word in plan.keywords]
