"""A character split into parts that can each change alone. A merge compares copies part by part."""

import json
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from rollsheet.campaign.file_model import entry_table
from rollsheet.core.character import Character, Entry
from rollsheet.core.entries import with_a_stranger
from rollsheet.core.names import fold
from rollsheet.core.state import PlayState

# The kinds of part. Each field of the state of play is a kind too.
CREATION_KINDS = ANSWER, ROW, RULES = "answer", "row", "rules"
LABEL, TAG, WAIVER, ENTRY = "label", "tag", "waiver", "entry"
WOUNDS, ITEMS = "wounds", "items"
PLAY_KINDS = tuple(each.name for each in fields(PlayState))

LABELS = ("role", "player", "portrait", "unlocked")
"""The fields of a `Character` that are each one part, of the kind `LABEL`."""

_as_json = json.JSONEncoder(default=str, sort_keys=True).encode


class Part(NamedTuple):
    """One answer, one row of an allocation, one entry of the ledger, one tag, one wound."""

    kind: str
    name: str

    @property
    def question(self) -> str:
        """The key of the question that an answer or a row belongs to."""
        return self.name.partition("\n")[0]

    @property
    def row(self) -> str:
        """A row's id within its allocation."""
        return self.name.partition("\n")[2]


Parts = dict[Part, Any]


def parts_of(character: Character) -> Parts:
    """The value of each of a character's parts. Anything empty or unset is left out."""
    parts: Parts = {}
    if character.options or character.packs:
        parts[Part(RULES, "")] = (dict(character.options), character.packs)
    for label in LABELS:
        if value := getattr(character, label):
            parts[Part(LABEL, label)] = value
    for tag in character.tags:
        parts[Part(TAG, fold(tag) or tag)] = tag
    for key, answer in character.answers.items():
        if isinstance(answer, Mapping):
            parts[Part(ANSWER, key)] = {}
            parts |= {Part(ROW, f"{key}\n{row}"): value for row, value in answer.items()}
        elif answer != "":
            parts[Part(ANSWER, key)] = answer
    for (kind, name), value in character.play.parts().items():
        parts[Part(kind, name)] = value
    for waiver in character.waivers:
        parts[Part(WAIVER, waiver.problem)] = waiver
    for entry in character.ledger:
        parts[Part(ENTRY, entry.id)] = entry
    return parts


def with_parts(character: Character, parts: Parts) -> Character:
    """The reverse of `parts_of`. What no part holds, such as the id, comes from `character`."""

    def of_kind(kind: str) -> dict[str, Any]:
        return {part.name: value for part, value in parts.items() if part.kind == kind}

    blank, labels = Character(character.game), of_kind(LABEL)
    answers = of_kind(ANSWER)
    for part, value in parts.items():
        if part.kind == ROW and isinstance(rows := answers.get(part.question, {}), Mapping):
            answers[part.question] = {**rows, part.row: value}
    options, packs = parts.get(Part(RULES, ""), ({}, ()))
    return replace(
        character,
        options=options,
        packs=packs,
        tags=tuple(of_kind(TAG).values()),
        answers=answers,
        play=PlayState.from_parts({p: value for p, value in parts.items() if p.kind in PLAY_KINDS}),
        waivers=tuple(of_kind(WAIVER).values()),
        ledger=tuple(of_kind(ENTRY).values()),
        **{label: labels.get(label, getattr(blank, label)) for label in LABELS},
    )


@lru_cache(maxsize=20_000)
def key_of(part: Part) -> str:
    """A part's key in the lineage. It is a hash, since a tag or a condition may be private."""
    return _hashed(f"{part.kind} {part.name}")[:7]


def value_fingerprint(value: object) -> str:
    """A fingerprint of a part's value, or nothing for a part that is not there."""
    if value is None:
        return ""
    if isinstance(value, Entry):
        # A player's copy may hide the other side of a trade, which must not count as a change.
        value = entry_table(with_a_stranger(value) if value.other else value)
    return _hashed(_as_json(value))[:6]


def _hashed(text: str) -> str:
    return b64encode(sha256(text.encode(errors="replace")).digest()).decode()
