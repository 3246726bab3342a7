"""A lifepath game's cards: each is a plan of careers and skills, with narrower kinds inside it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol, Self, TypeVar

from rollsheet.core.ideas import Idea, kind_for
from rollsheet.core.names import fold

HOMEBREW = "Your table's own"


class Plan(Protocol):
    """A pack's record of what suits one kind of person. A game adds fields of its own."""

    @property
    def keywords(self) -> Sequence[str]: ...
    @property
    def careers(self) -> Sequence[str]: ...
    def model_dump(self, *, exclude_unset: bool) -> dict[str, Any]: ...


class Card(Plan, Protocol):
    """A plan that is on offer by name."""

    @property
    def name(self) -> str: ...
    @property
    def blurb(self) -> str: ...
    @property
    def group(self) -> str: ...
    @property
    def kinds(self) -> Mapping[str, Plan]: ...
    def model_copy(self, *, update: Mapping[str, Any]) -> Self: ...


GamesCard = TypeVar("GamesCard", bound=Card)


def as_ideas(cards: Mapping[str, Card]) -> list[Idea]:
    """The cards as ideas. A card has its kinds' keywords too, but not the name of another card."""
    names = {fold(card.name) for card in cards.values()}
    found = []
    for key, card in cards.items():
        keywords = [word for word in _keywords(card) if fold(word) not in names]
        found.append(Idea(key, card.name, card.blurb, keywords, card.group or HOMEBREW))
    return found


def words_taken(cards: Mapping[str, Card]) -> set[str]:
    """The ids and keywords that already find a card, folded."""
    return {fold(word) for key, card in cards.items() for word in (key, *_keywords(card))}


def careers_reached(cards: Mapping[str, Card]) -> set[str]:
    """The careers that some card, or a kind within one, leads to."""
    return {career for card in cards.values() for plan in _plans(card) for career in plan.careers}


def narrowed(key: str, card: GamesCard, words: str) -> GamesCard:
    """The card, with the fields that are set in whichever of its kinds these words name."""
    keywords = {name: kind.keywords for name, kind in card.kinds.items()}
    if not (named := kind_for(words, (key, card.name, *card.keywords), keywords)):
        return card
    written = card.kinds[named].model_dump(exclude_unset=True)
    return card.model_copy(update={field: value for field, value in written.items() if value})


def _plans(card: Card) -> Iterator[Plan]:
    yield card
    yield from card.kinds.values()


def _keywords(card: Card) -> list[str]:
    return [word for plan in _plans(card) for word in plan.keywords]
