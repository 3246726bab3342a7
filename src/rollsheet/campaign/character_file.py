"""A character file's bytes: the inputs, which people may edit, and last what was accepted."""

import base64
import json
import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

from pydantic import ValidationError

from rollsheet.campaign import format_2
from rollsheet.campaign.accepted import ACCEPTED, UNREADABLE, Accepted
from rollsheet.campaign.file_model import character_from, entry_table, table_of
from rollsheet.campaign.format_1 import OldAccepted, migrated
from rollsheet.campaign.lineage import Lineage, read_lines
from rollsheet.campaign.own_text import hider, revealer
from rollsheet.campaign.toml_files import (
    comments_in,
    editable_text,
    parse_toml,
    require_format,
    rewritten,
    toml_text,
    within_size,
)
from rollsheet.core.character import Character, Entry, digest, new_id
from rollsheet.core.entries import KEEP
from rollsheet.core.errors import BadInput, located
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.removals import Table
from rollsheet.core.sheet import Sheet

FORMAT_VERSION = 3

_HEADER = "# A Rollsheet character. Edit anything above [accepted]; your comments are kept.\n"
_LINEAGE, _PICTURE = "lineage", "picture"
_OUR_TABLES = re.compile(
    r"^\[accepted\]\ninputs = .*\n(?:\[accepted\.\w+\]\n|[^[\n].*\n|\n)*", re.M
)
_latest_ledgers: deque[tuple[tuple[Entry, ...], str]] = deque(maxlen=8)


class Stored(NamedTuple):
    """All that a character file says. One written by hand may have nothing accepted yet."""

    character: Character
    accepted: Accepted | OldAccepted | None
    lineage: Lineage
    picture: bytes
    """The portrait, in a file that was sent."""


def read_character(data: bytes, path: PurePath) -> Stored:
    """What a file's bytes hold, or `BadInput` naming the place and the cause.

    A file with no id has one that follows from its name and bytes, until a save writes it down.
    """
    table = parse_toml(data, str(path))
    with located(path):
        character = _character(table)
        lines, picture = _taken_for_merging(table.get(ACCEPTED))
        accepted = _accepted(table.get(ACCEPTED))
    if table.get("format", 1) < FORMAT_VERSION:
        character = format_2.migrated(character)
        if isinstance(accepted, Accepted):
            accepted = format_2.migrated_figures(accepted, character)
    character = replace(character, id=character.id or digest([path.name, data.hex()]))
    return Stored(character, accepted, Lineage(character, lines), picture)


def character_bytes(
    made: Evaluation,
    sheet: Sheet,
    accepted: Accepted,
    lineage: Lineage,
    place: str,
    over: bytes = b"",
    picture: bytes = b"",
) -> bytes:
    """A file's bytes. Written `over` an earlier file, it keeps that one's comments and layout.

    Nothing is returned that could not be read again.
    """
    character = made.character
    if any(entry.kind == KEEP for entry in character.ledger):
        character = _with_kept_text(character, hider(made, sheet))
    old = editable_text(over)
    try:
        if "#" not in old.removeprefix(_HEADER) or comments_in(old) in ([], comments_in(_HEADER)):
            text = _checked(_HEADER + toml_text(_inputs(character.with_ledger(()))), place)
            text += _ledger_text(character, place)
        else:
            text = _checked(rewritten(_without_accepted(old), _inputs(character), _meaning), place)
        # The lineage's newest line comes next to `inputs`, so that an award is a small difference.
        ours = {"inputs": accepted.inputs, _LINEAGE: lineage.text(), **accepted.table()}
        if picture:
            ours[_PICTURE] = base64.b64encode(picture).decode()
        text = text.rstrip("\n") + "\n" + toml_text({ACCEPTED: ours})
        return within_size(text.encode(), place)
    except UnicodeEncodeError:
        raise BadInput("has text that is not valid Unicode", place) from None


def _inputs(character: Character) -> Table:
    return {"format": FORMAT_VERSION, **table_of(character)}


def _checked(text: str, place: str) -> str:
    read_character(text.encode(), PurePath(place))
    return text


def _ledger_text(character: Character, place: str) -> str:
    """The ledger's tables. A long one is most of a file, and most saves add to it at most.

    So only the entries that follow a recently written ledger are written and checked again.
    """
    written, text = 0, ""
    for earlier, its_text in list(_latest_ledgers):
        if len(earlier) > written and earlier == character.ledger[: len(earlier)]:
            written, text = len(earlier), its_text
    if added := character.ledger[written:]:
        more = toml_text({"ledger": list(map(entry_table, added))})
        _checked(toml_text({"format": FORMAT_VERSION, "game": character.game}) + more, place)
        text += more
        _latest_ledgers.appendleft((character.ledger, text))
    return text


def holds_id(data: bytes, character: Character) -> bool:
    """Whether a file has its character's id written down, so that the id will find it again."""
    return character.id.encode() in data


def as_duplicate(data: bytes) -> bytes:
    """The file of a duplicate, which has an id of its own and is nobody's yet.

    Only those lines change, so it works while the character's rules are missing too.
    """
    import tomlkit

    document = tomlkit.parse(editable_text(data))
    document.pop("player", None)
    if "id" in document:
        document["id"] = new_id()
    return document.as_string().encode()


def _character(table: Table) -> Character:
    require_format(table, FORMAT_VERSION)
    if "game" not in table:
        raise BadInput('is not a character file: it has no line such as game = "traveller"')
    character = character_from(table)
    if table.get("format", 1) == 1:
        return migrated(character)
    return _with_kept_text(character, revealer(character))


def _taken_for_merging(record: Any) -> tuple[dict[str, str], bytes]:
    """Takes the lineage and any picture out of `[accepted]`, where they are out of people's way."""
    if not isinstance(record, dict):
        return {}, b""
    text, picture = str(record.pop(_LINEAGE, "")), str(record.pop(_PICTURE, ""))
    try:
        return read_lines(text), base64.b64decode(picture, validate=True)
    except ValueError:
        raise BadInput(UNREADABLE, f"[{ACCEPTED}]") from None


def _accepted(record: Any) -> Accepted | OldAccepted | None:
    if record is None:
        return None
    if isinstance(record, dict):
        strays = record.keys() - {*Accepted.model_fields, *OldAccepted._fields}
        if isinstance(last := record.get("figures"), dict):
            strays |= {key for key in last if ":" not in key} - {"finished"}
        if strays:
            raise BadInput(f"does not belong here; move it above [{ACCEPTED}]", min(strays))
        if record.keys() == set(OldAccepted._fields):
            return OldAccepted(**{key: str(value) for key, value in record.items()})
        with suppress(ValidationError):
            return Accepted.model_validate(record)
    raise BadInput(UNREADABLE, f"[{ACCEPTED}]")


def _with_kept_text(character: Character, change: Callable[[Any], Any]) -> Character:
    """A `keep` entry stores a piece of a sheet, so it too only refers to the user's text."""
    ledger = list(character.ledger)
    for place, entry in enumerate(ledger):
        if entry.kind == KEEP:
            with suppress(ValueError, RecursionError):
                value = json.dumps(change(json.loads(entry.value)), ensure_ascii=False)
                ledger[place] = entry._replace(value=value)
    return character.with_ledger(ledger)


def _without_accepted(text: str) -> str:
    """Comments that were written among our own tables move to the end of the inputs."""
    return _OUR_TABLES.sub(lambda ours: "".join(f"{c}\n" for c in comments_in(ours[0])), text)


def _meaning(table: Table) -> Table:
    """A file's tables as we would spell them, so that only what differs is rewritten."""
    spelt = {"format": table.get("format"), **table_of(character_from(table))}
    for written, entry in zip(table.get("ledger", ()), spelt.get("ledger", ()), strict=True):
        if "id" not in written:
            del entry["id"]
    return spelt | {key: table[key] for key in table.keys() & {ACCEPTED}}
