"""The `[accepted]` table: the figures that a character was last saved with, and its story."""

import json
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pydantic import Field

from rollsheet.campaign.file_model import table_of
from rollsheet.campaign.own_text import GONE, hider, revealer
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
"""These kinds of piece stand together in the file, so that an award is a small difference."""
_latest: deque[tuple[object, "Accepted"]] = deque(maxlen=8)
"""The last few records, each with what it was worked out from."""


class Accepted(Record):
    """A sheet's figures, a line each, and the words to show them with if the rules are gone.

    `inputs` and `rules` are fingerprints of what gave the figures, `packs` names those rules'
    packs, and `story` is a fingerprint of the answers that the story was written for.
    """

    inputs: str
    rules: str
    story: str
    packs: tuple[str, ...] = ()
    words: dict[str, str] = Field(repr=False)
    figures: dict[str, Any] = Field(repr=False)

    @classmethod
    def of(cls, made: Evaluation, sheet: Sheet) -> "Accepted":
        """The record of showing this sheet for this evaluation.

        No figure hangs on the state of play, so a roll or a wound uses the last record again.
        """
        character = replace(made.character, play=UNTOUCHED)
        # Equal answers may have their rows in another order, which their text shows.
        basis = (character, str(character.answers), list(pieces(sheet).items()), made.rules)
        for earlier, record in list(_latest):
            if earlier == basis:
                return record
        record = cls._worked_out(made, sheet)
        _latest.appendleft((basis, record))
        return record

    @classmethod
    def _worked_out(cls, made: Evaluation, sheet: Sheet) -> "Accepted":
        hide, parts = hider(made, sheet), pieces(sheet)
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
        """As a file holds it."""
        return {key: value for key, value in self if key != "packs" or value}

    def read_figures(self, character: Character) -> dict[str, Any]:
        """The figures by id."""
        reveal = revealer(character)
        return {reveal(key): reveal(value) for key, value in self.figures.items()}

    def read_story(self, character: Character) -> Sequence[Line]:
        """The story as it was written."""
        return self.read_sheet(character, only="story").story

    def read_sheet(self, character: Character, only: str = "") -> Sheet:
        """The accepted sheet, with the character's own text as it is now."""
        reveal, parts = revealer(character), {}
        try:
            for key, words in self.words.items():
                if key.startswith(only):
                    value, words = reveal([self.figures.get(key), json.loads(words)])
                    parts[reveal(key)] = restored(reveal(key), value, words, _AS_ACCEPTED)
        except (ValueError, RecursionError):
            raise BadInput(UNREADABLE, f"[{ACCEPTED}]") from None
        sheet = assembled(parts, Sheet(game=character.game, id=character.id, name=character.name))
        lines = {line.id: line for line in sheet.ledger}
        sheet.passages = [passage for passage in sheet.passages if passage.text != GONE]
        sheet.ledger = [
            lines[entry.id]._replace(number=number, date=entry.day, reason=entry.reason)
            for number, entry in enumerate(character.ledger, 1)
            if entry.id in lines
        ]
        return sheet


def inputs_digest(character: Character) -> str:
    """Changes with anything in a file that figures can hang on."""
    return digest(list(counted_inputs(character).values()))


def counted_inputs(character: Character) -> dict[str, Any]:
    """The tables of a file that figures can hang on, in a fixed order."""
    # Rows keep their order, which a sheet may follow. Answers have none.
    answers = {k: v for k, v in sorted(character.answers.items()) if k not in CLOSING_KEYS}
    ledger = tuple(entry._replace(value="") for entry in character.ledger)
    table = table_of(replace(character, answers=answers, ledger=ledger))
    counted = ("game", "packs", "options", "answers", "waivers", "ledger")
    return {key: table.get(key) for key in counted}


def rules_digest(rules: AnyRules) -> str:
    """Changes with the figures in any pack and with the game's revision, but not with wording."""
    return digest([rules.game.revision, _pack_digest(rules.pack)])


def story_digest(made: Evaluation) -> str:
    """Changes with the answers behind the story. Of the player's text, that is what it quotes."""
    character, told = made.character, "\n".join(line.text for line in made.sheet.story)
    quoted = {
        k for k, text in made.texts.items() if k not in CLOSING_KEYS and text and text in told
    }
    untold = made.texts.keys() - quoted
    answers = [pair for pair in sorted(character.answers.items()) if pair[0] not in untold]
    unsaid = {
        (o.name, o.default if o.formerly is None else o.formerly)
        for o in made.rules.game.options
        if o.added
    }
    return digest([answers, character.packs, sorted(made.rules.creation_options.items() - unsaid)])


@lru_cache(maxsize=32)
def _pack_digest(pack: Pack) -> str:
    return digest(pack.model_dump_json(warnings=False))


def _json(data: object) -> str:
    """With no apostrophe, so that it goes in a literal string, which TOML reads at once."""
    return _compact(data).replace("'", "\\u0027")
