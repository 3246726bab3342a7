"""Keeping the user's own text out of what Rollsheet stores beside it.

Wherever a stored sheet would quote the user, it holds a reference instead: `{{homeworld}}` for an
answer, or a few letters of a digest for anything else. So text that is deleted from a file is gone.
"""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from rollsheet.core.character import Character, digest
from rollsheet.core.entries import CONTACT, IN_OWN_WORDS, KEEP
from rollsheet.core.evaluate import CLOSING_KEYS, Evaluation
from rollsheet.core.names import slug, tidy
from rollsheet.core.sheet import Sheet
from rollsheet.core.words import one_line, split_count

DELETED_TEXT = "…"
"""Shown in place of a reference whose text has been deleted."""

_REFERENCE = re.compile(r"\{\{([^{}]*)\}\}")
_WORD = re.compile(r"\w+|\{\{|\S")
_SHORT = 500
_cached_words = lru_cache(maxsize=2_048)(_WORD.findall)
"""Used for short texts, which mostly repeat from one save to the next."""


def text_to_references(made: Evaluation, sheet: Sheet) -> Callable[[Any], Any]:
    """A function that puts references in place of this character's own text, in any plain data."""
    character = made.character
    shown = {stat.name for stat in sheet.stats()} | {passage.text for passage in sheet.passages}
    shown |= {item.name for _, items in sheet.listings for item in items}
    typed = _typed_answers(made, shown)
    answer_keys = {text: key for key, text in typed.items() if text}

    # The closing answers, such as the notes, are only ever quoted whole.
    embedded = (text for key, text in typed.items() if key not in CLOSING_KEYS)
    names = [name for name in _names(character) if name in shown]
    references = {text: digest(text) for text in _quotable(character, embedded, names) if text}
    references["{{"] = ""
    references |= {text: key for text, key in answer_keys.items() if key not in CLOSING_KEYS}
    lengths = _lengths_by_first_word(references)

    def hide(text: str) -> str:
        if text in answer_keys and text in shown:
            return _reference(answer_keys[text])
        if text in references and text[0].isalnum():
            return _reference(references[text])
        words = _cached_words(text) if len(text) < _SHORT else _WORD.findall(text)
        if lengths.keys().isdisjoint(words):
            return text
        return _with_references(text, references, lengths)

    return lambda data: _each_text(data, hide)


def _typed_answers(made: Evaluation, shown: Container[str]) -> dict[str, str]:
    """The answers that are the user's own words, and not ids. `shown` is the sheet's text."""
    asked = {question.key for question in made.questions}
    typed = {}
    for key, text in _answers(made.character).items():
        # With no question to say what kind of answer it is, go by how it looks.
        looks_typed = key not in asked and (text in shown or text != slug(text))
        if key in made.texts or looks_typed:
            typed[key] = text
    return typed


def _lengths_by_first_word(texts: Iterable[str]) -> dict[str, list[int]]:
    """For each word that starts any of these texts, the lengths of those texts, longest first."""
    lengths: dict[str, set[int]] = {}
    for text in texts:
        if first := _WORD.match(text):
            lengths.setdefault(first[0], set()).add(len(text))
    return {word: sorted(each, reverse=True) for word, each in lengths.items()}


def _with_references(
    text: str, references: Mapping[str, str], lengths: Mapping[str, Sequence[int]]
) -> str:
    """Replaces each quotation that starts and ends at the edge of a word, taking the longest."""
    parts, done = [], 0
    for word in _WORD.finditer(text):
        start = word.start()
        if start < done:
            continue
        for length in lengths.get(word[0], ()):
            end = start + length
            ends_mid_word = end < len(text) and text[end - 1 : end + 1].isalnum()
            if text[start:end] in references and not ends_mid_word:
                parts += [text[done:start], _reference(references[text[start:end]])]
                done = end
                break
    return "".join([*parts, text[done:]])


def _reference(name: str) -> str:
    return "{{" + name + "}}"


def references_to_text(character: Character) -> Callable[[Any], Any]:
    """A function that puts the character's own text, as it is now, in place of references."""
    answers, known = _answers(character) | {"": "{{"}, dict[str, str]()

    def text_of(reference: re.Match[str]) -> str:
        if reference[1] in answers:
            return answers[reference[1]]
        if not known:
            quotable = _quotable(character, answers.values(), list(_names(character)))
            known.update({digest(text): text for text in quotable})
        return known.get(reference[1], DELETED_TEXT)

    def reveal(text: str) -> str:
        return _REFERENCE.sub(text_of, text) if "{{" in text else text

    return lambda data: _each_text(data, reveal)


def _answers(character: Character) -> dict[str, str]:
    return {k: str(v).strip() for k, v in character.answers.items() if isinstance(v, str | int)}


def _quotable(character: Character, texts: Iterable[str], names: Sequence[str]) -> set[str]:
    """Every string that a sheet may quote from these texts and names, the waivers and play."""
    forms = (each for text in texts for each in _quoted_forms(text))
    reasons = (waiver.reason for waiver in character.waivers)
    return {*forms, *names, *map(slug, names), *reasons, *_in_play(character)}


def _quoted_forms(text: str) -> Iterator[str]:
    """The forms in which a sheet may quote a text: on one line, or line by line as a list."""
    yield from (one_line(text), tidy(text), tidy(text).replace("/", "-"))
    for line in text.splitlines():
        yield from (one_line(line), tidy(line), split_count(tidy(line))[0])


def _names(character: Character) -> Iterator[str]:
    """Every path that an answer's row or a ledger entry names, and each step of it.

    Some of these, such as a skill that a player added, are the user's own words.
    """
    rows = [row for each in character.answers.values() if isinstance(each, Mapping) for row in each]
    for path in (*rows, *(entry.trait for entry in character.ledger if entry.kind != KEEP)):
        yield from (path, *path.split("/"))


def _in_play(character: Character) -> Iterator[str]:
    """What the user typed in the ledger or at the table, and a sheet may quote."""
    for entry in character.ledger:
        if entry.kind in IN_OWN_WORDS:
            yield from (entry.trait, entry.was, entry.other)
            if entry.kind == CONTACT:
                yield entry.reason
            yield str(entry.figures.get("blurb", ""))
    yield from (*character.play.conditions, *character.play.counters)


def _each_text(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, str):
        return change(data)
    if isinstance(data, dict):
        return {key: _each_text(value, change) for key, value in data.items()}
    return [_each_text(each, change) for each in data] if isinstance(data, list | tuple) else data
