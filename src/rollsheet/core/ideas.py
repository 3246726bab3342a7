"""Matches a player's few words about a character to one of the game's cards."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from rollsheet.core import limits
from rollsheet.core.character import Answer
from rollsheet.core.everyday_words import broader_words, corrected, guessed, is_vague, recognised
from rollsheet.core.names import find, names_of
from rollsheet.core.phrases import phrases_in, refused_in, spelling, subject_of

IDEA = "idea"
"""The key of the answer that holds a card's id, or a player's words. No value depends on it."""
CONCEPT = "concept"
"""The key of a game's own question for a concept. Its answer is used if there is no card."""


class Idea(NamedTuple):
    """A card to start from. `keywords` are other words and phrases for such a person.

    A word in `outranks`, such as a species, picks this card whatever the other words are.
    """

    id: str
    name: str
    blurb: str
    keywords: Sequence[str] = ()
    group: str = ""
    outranks: Sequence[str] = ()


class Gap(NamedTuple):
    """Something that a legal character lacks, in a sentence, and the question that can mend it."""

    text: str
    key: str = ""


class Fit(NamedTuple):
    """A keyword that some words matched, and the id of the entry that has it."""

    id: str
    keyword: str


class Known(Protocol):
    """An entry of a pack that a player's words can name."""

    @property
    def name(self) -> str: ...
    @property
    def keywords(self) -> Sequence[str]: ...


def starting_idea(answers: Mapping[str, Answer]) -> str:
    """The card's id or the words that a character starts from, if there are any."""
    return str(answers.get(IDEA) or answers.get(CONCEPT) or "")


def idea_for(words: str, ideas: Mapping[str, Idea]) -> Idea | None:
    """The card with this id or name, or else the one that these words come closest to."""
    if named := find(words, names_of(ideas)):
        return ideas[named]
    if settled := best_fit(subject_of(words), {idea.id: idea.outranks for idea in ideas.values()}):
        return ideas[settled]
    fit = closest_fit(words, {idea.id: (idea.name, *idea.keywords) for idea in ideas.values()})
    return ideas[fit.id] if fit else None


def best_fit(words: str, keywords: Mapping[str, Iterable[str]]) -> str | None:
    """The id whose keywords these words fit best, if they hold any.

    The noun counts for most, and in English it comes last: an "army doctor" is a doctor. Next, a
    longer keyword beats a shorter one, so a "witch doctor" need not be a doctor.
    """
    fits_by_spelling = _fits_by_spelling(keywords)
    held = (phrase.spelling for phrase in phrases_in(words) if phrase.spelling in fits_by_spelling)
    return next((fits_by_spelling[keyword].id for keyword in held), None)


def every_fit(
    words: str, keywords: Mapping[str, Iterable[str]], ideas: Iterable[Idea] = ()
) -> list[Fit]:
    """Each id whose keywords these words hold, the best match first.

    A word that is only part of a keyword of the `ideas` does not count: a "marine biologist" is
    no marine.
    """
    held = [phrase.spelling for phrase in phrases_in(words)]
    compounds = {spelling(word) for idea in ideas for word in idea.keywords if " " in word}
    compounds.intersection_update(held)
    fits = {}
    for key, own in keywords.items():
        for keyword in own:
            spelt = spelling(keyword)
            if spelt in held and not any(spelt in each for each in compounds - {spelt}):
                fits[Fit(key, keyword)] = held.index(spelt)
    best_by_id: dict[str, Fit] = {}
    for fit in sorted(fits, key=fits.__getitem__):
        best_by_id.setdefault(fit.id, fit)
    return list(best_by_id.values())


def refused(words: str, skills: Mapping[str, Known]) -> frozenset[str]:
    """The ids of the skills that the words turn down, as "hates guns" does, and do not also ask
    for."""
    if not (clauses := refused_in(words)):
        return frozenset()
    keywords = {key: (each.name, *each.keywords) for key, each in skills.items()}
    named = {fit.id for clause in clauses for fit in every_fit(clause, keywords)}
    return frozenset(named - {fit.id for fit in every_fit(words, keywords)})


def closest_fit(words: str, keywords: Mapping[str, Iterable[str]]) -> Fit | None:
    """Like `best_fit`, but a word also stands for the broader ones above it, and may be misspelt.

    So an "army novelist" fits the keyword "writer" before it fits "army".
    """
    fits_by_spelling = _fits_by_spelling(keywords)
    if whole := fits_by_spelling.get(spelling(words)):
        return whole
    for word in _known_words(words[: limits.NAME_LENGTH], fits_by_spelling):
        for broader in broader_words(word):
            if broader in fits_by_spelling:
                return fits_by_spelling[broader]
    return None


def kind_for(words: str, general: Iterable[str], kinds: Mapping[str, Iterable[str]]) -> str | None:
    """The kind within one card that these words match. The card's `general` words match no kind."""
    fit = closest_fit(words, {**kinds, "": general})
    return fit.id if fit and fit.id else best_fit(words, kinds)


def _known_words(words: str, keywords: Collection[str]) -> Iterator[str]:
    """The keywords and everyday words that a description holds, the most important first."""
    phrases = phrases_in(words)
    subject = [phrase for phrase in phrases if phrase.weight > 0]
    vague, unknown = [], []
    for phrase in subject:
        word = recognised(phrase.spelling, keywords)
        if not word and phrase.length == 1:
            if phrase.weight == subject[0].weight:
                word = corrected(phrase.spelling, keywords) or guessed(phrase.spelling)
            else:
                # Before the noun, an unknown word is far likelier an adjective than a typo.
                unknown.append(phrase.spelling)
        if is_vague(word):
            vague.append(word)
        elif word:
            yield word
    # A "veteran who hates doctors" is a veteran, but an "apprentice to a wizard" is a wizard.
    yield from (word for word in vague if word in keywords)
    yield from (recognised(phrase.spelling, keywords) for phrase in phrases if phrase.weight < 0)
    yield from vague
    yield from (corrected(word, keywords) or guessed(word) for word in unknown)


def _fits_by_spelling(keywords: Mapping[str, Iterable[str]]) -> dict[str, Fit]:
    """The first id that has each keyword, by its spelling."""
    fits_by_spelling: dict[str, Fit] = {}
    for key, own in keywords.items():
        for keyword in own:
            fits_by_spelling.setdefault(spelling(keyword), Fit(key, keyword))
    fits_by_spelling.pop("", None)
    return fits_by_spelling
