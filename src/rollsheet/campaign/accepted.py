"""The `[accepted]` table: the figures that a character was last saved with, and its story."""

import json
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pydantic import Field

from rollsheet.campaign.file_model import table_of
from rollsheet.campaign.own_text import DELETED_TEXT, references_to_text, text_to_references
from rollsheet.core.character import Character, digest
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import CLOSING_KEYS, Evaluation
from rollsheet.core.figures import assembled, figure, kind_of, pieces, restored, wording
from rollsheet.core.game import AnyRules
from rollsheet.core.pack import Pack, Record
from rollsheet.core.sheet import Line, Sheet
from rollsheet.core.state import UNTOUCHED

ACCEPTED = "accepted"
UNREADABLE = "cannot be read; delete it, and the sheet is worked out from the answers"

_AS_ACCEPTED = "as last accepted"
_compact = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
_CHANGED_IN_PLAY = ("fact", "budget", "entry", "summary")
"""These kinds of piece are stored together, so that an award changes few lines of the file."""
_latest: deque[tuple[object, "Accepted"]] = deque(maxlen=8)
"""A cache of the last few records, each with what it was worked out from."""


class Accepted(Record):
    """A sheet's `figures`, and the `words` needed to show it even if its rules go missing.

    `inputs` and `rules` are fingerprints of what gave the figures, and `packs` names the packs of
    those rules. `story` is a fingerprint of the answers that the story was written for.
    """

    inputs: str
    rules: str
    story: str
    packs: tuple[str, ...] = ()
    words: dict[str, str] = Field(repr=False)
    figures: dict[str, Any] = Field(repr=False)

    @classmethod
    def of(cls, made: Evaluation, sheet: Sheet) -> "Accepted":
        """The record to store for this evaluation, when this is the sheet that is shown.

        No figure depends on the state of play, so a roll or a wound reuses the last record.
        """
        character = replace(made.character, play=UNTOUCHED)
        # Dicts are equal whatever their order, but the order of rows matters, so `str` is added.
        basis = (character, str(character.answers), list(pieces(sheet).items()), made.rules)
        for earlier, record in list(_latest):
            if earlier == basis:
                return record
        record = cls._worked_out(made, sheet)
        _latest.appendleft((basis, record))
        return record

    @classmethod
    def _worked_out(cls, made: Evaluation, sheet: Sheet) -> "Accepted":
        hide, parts = text_to_references(made, sheet), pieces(sheet)
        stored_ids, ranks = {}, {}
        for key in parts:
            kind = kind_of(key)
            stored_ids[key] = kind + hide(key.removeprefix(kind))
            ranks[key] = _CHANGED_IN_PLAY.index(kind) if kind in _CHANGED_IN_PLAY else -1

        # What changes in play ends the words and starts the figures, so it is all in one place.
        words, figures = {}, {}
        for key in sorted(parts, key=ranks.__getitem__):
            words[stored_ids[key]] = _json(hide(wording(parts[key])))
        for key in sorted(parts, key=ranks.__getitem__, reverse=True):
            if (value := figure(key, parts[key])) is not None:
                figures[stored_ids[key]] = hide(value)
        return cls.model_construct(
            inputs=inputs_digest(made.character),
            rules=rules_digest(made.rules),
            story=story_digest(made),
            packs=made.character.packs,
            words=words,
            figures=figures,
        )

    def table(self) -> dict[str, Any]:
        """The TOML table to store."""
        return {key: value for key, value in self if key != "packs" or value}

    def read_figures(self, character: Character) -> dict[str, Any]:
        """The figures by id, with the user's text in place of references to it."""
        reveal = references_to_text(character)
        return {reveal(key): reveal(value) for key, value in self.figures.items()}

    def read_story(self, character: Character) -> Sequence[Line]:
        """The story as it was written."""
        return self.read_sheet(character, only="story").story

    def read_sheet(self, character: Character, only: str = "") -> Sheet:
        """The accepted sheet, or `only` its pieces of one kind.

        It quotes the user's current text.
        """
        reveal, parts = references_to_text(character), {}
        try:
            for key, words in self.words.items():
                if key.startswith(only):
                    value, words = reveal([self.figures.get(key), json.loads(words)])
                    parts[reveal(key)] = restored(reveal(key), value, words, _AS_ACCEPTED)
        except (ValueError, RecursionError):
            raise BadInput(UNREADABLE, f"[{ACCEPTED}]") from None
        sheet = assembled(parts, Sheet(game=character.game, id=character.id, name=character.name))
        lines = {line.id: line for line in sheet.ledger}
        sheet.passages = [passage for passage in sheet.passages if passage.text != DELETED_TEXT]
        sheet.ledger = [
            lines[entry.id]._replace(number=number, date=entry.day, reason=entry.reason)
            for number, entry in enumerate(character.ledger, 1)
            if entry.id in lines
        ]
        return sheet


def inputs_digest(character: Character) -> str:
    """A fingerprint of everything in a file that figures can depend on."""
    return digest(list(inputs_behind_figures(character).values()))


def inputs_behind_figures(character: Character) -> dict[str, Any]:
    """The tables of a file that figures can depend on, in a fixed order."""
    # Answers are sorted. Rows within one are not, since a sheet may list them in that order.
    answers = {k: v for k, v in sorted(character.answers.items()) if k not in CLOSING_KEYS}
    ledger = tuple(entry._replace(value="") if entry.value else entry for entry in character.ledger)
    table = table_of(replace(character, answers=answers, ledger=ledger))
    counted = ("game", "packs", "options", "answers", "waivers", "ledger")
    return {key: table.get(key) for key in counted}


def rules_digest(rules: AnyRules) -> str:
    """A fingerprint of the game's revision and its packs' figures. Wording does not count."""
    return digest([rules.game.revision, _pack_digest(rules.pack)])


def story_digest(made: Evaluation) -> str:
    """A fingerprint of the answers behind the story. Free text counts only if the story has it."""
    character, story = made.character, "\n".join(line.text for line in made.sheet.story)
    quoted = {
        key
        for key, text in made.texts.items()
        if key not in CLOSING_KEYS and text and text in story
    }
    unquoted = made.texts.keys() - quoted
    answers = [pair for pair in sorted(character.answers.items()) if pair[0] not in unquoted]
    # An option from a later release counts only once it is changed, so old fingerprints still fit.
    unchanged_new_options = {
        (option.name, option.default if option.formerly is None else option.formerly)
        for option in made.rules.game.options
        if option.added
    }
    options = sorted(made.rules.creation_options.items() - unchanged_new_options)
    return digest([answers, character.packs, options])


@lru_cache(maxsize=32)
def _pack_digest(pack: Pack) -> str:
    return digest(pack.model_dump_json(warnings=False))


def _json(data: object) -> str:
    """JSON with no apostrophe, so that it fits a TOML literal string, which is quick to parse."""
    return _compact(data).replace("'", "\\u0027")
