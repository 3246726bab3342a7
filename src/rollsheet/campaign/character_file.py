"""Reading and writing a character file: the inputs, which people may edit, then `[accepted]`."""

import base64
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

from pydantic import ValidationError

from rollsheet.campaign import format_2
from rollsheet.campaign.accepted import ACCEPTED, UNREADABLE, Accepted
from rollsheet.campaign.file_model import character_from, table_of
from rollsheet.campaign.format_1 import OldAccepted, migrated
from rollsheet.campaign.ledger_text import abridged, entry_texts
from rollsheet.campaign.lineage import Lineage, read_lines
from rollsheet.campaign.own_text import references_to_text, text_to_references
from rollsheet.campaign.toml_editing import edited_text
from rollsheet.campaign.toml_files import (
    editable_text,
    parse_toml,
    require_format,
    require_shallow,
    with_line_ends,
    within_size,
)
from rollsheet.campaign.toml_rewriting import rewritten_in_place
from rollsheet.campaign.toml_statements import as_lines, comments_in, each_comment
from rollsheet.campaign.toml_writing import toml_text
from rollsheet.core.character import Character, digest, new_id
from rollsheet.core.entries import KEEP
from rollsheet.core.errors import BadInput, located
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.removals import Table
from rollsheet.core.sheet import Sheet

FORMAT_VERSION = 3

_HEADER = "# A Rollsheet character. Edit anything above [accepted]; your comments are kept.\n"
_LINEAGE, _PICTURE = "lineage", "picture"
_ACCEPTED_TABLES = re.compile(
    r"^\[accepted\]\ninputs = .*\n(?:\[accepted\.\w+\]\n|[^[\n].*\n|\n)*+", re.M
)


class Stored(NamedTuple):
    """Everything in a character file. One that was written by hand may have no `accepted`."""

    character: Character
    accepted: Accepted | OldAccepted | None
    lineage: Lineage
    picture: bytes
    """The portrait, in a file that was sent."""


def read_character(data: bytes, path: PurePath) -> Stored:
    """Reads a file's bytes, or raises `BadInput` with the place and the cause.

    A file with no id gets one made from its name and bytes, until a save writes it down.
    """
    table = parse_toml(data, str(path))
    with located(path):
        character = _character(table)
        lines, picture = _pop_lineage_and_picture(table.get(ACCEPTED))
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
    """The bytes to save. If they go `over` a file with comments, its comments and layout stay.

    Raises `BadInput` rather than return something that could not be read again.
    """
    character = made.character
    if any(entry.kind == KEEP for entry in character.ledger):
        character = _with_kept_text(character, text_to_references(made, sheet))
    try:
        text = _inputs_text(character, editable_text(over), place)
        # The lineage's newest line comes next to `inputs`, so that an award is a small difference.
        ours = {"inputs": accepted.inputs, _LINEAGE: lineage.text(), **accepted.table()}
        if picture:
            ours[_PICTURE] = base64.b64encode(picture).decode()
        text = text.rstrip("\n") + "\n" + toml_text({ACCEPTED: ours})
        return within_size(with_line_ends(text, over).encode(), place)
    except UnicodeEncodeError:
        raise BadInput("has text that is not valid Unicode", place) from None


def _inputs_text(character: Character, old: str, place: str) -> str:
    """Everything above `[accepted]`, to replace the file whose text is `old`."""
    header, entries = _HEADER, entry_texts(character, place)
    if _has_own_comments(old):
        old = _without_accepted(old)
        short = abridged(old, character.ledger, entries)
        wanted = _inputs(character.with_ledger(short.ledger))
        edited = rewritten_in_place(short.text, wanted, _normalised)
        if edited and (text := short.expanded(edited)):
            return text
        # The user's layout cannot be changed in place, so their comments go above ours.
        header = as_lines(comments_in(old))
    text = header + toml_text(_inputs(character.with_ledger(())))
    _require_readable(text, place)
    return text + "".join(entries)


def _has_own_comments(text: str) -> bool:
    return any(each_comment(text.replace(_HEADER, "", 1)))


def _inputs(character: Character) -> Table:
    return {"format": FORMAT_VERSION, **table_of(character)}


def _require_readable(text: str, place: str) -> None:
    read_character(text.encode(), PurePath(place))


def holds_id(data: bytes, character: Character) -> bool:
    """Whether a file has its character's id written down, so that the id will find it again."""
    return character.id.encode() in data


def as_duplicate(data: bytes) -> bytes:
    """A copy of a character file with a new id and no player.

    Only those lines change, so it works even if the character's rules are missing.
    """
    old = parse_toml(data, "")
    new = {key: value for key, value in old.items() if key != "player"}
    if "id" in new:
        new["id"] = new_id()
    return with_line_ends(edited_text(editable_text(data), old, new), data).encode()


def _character(table: Table) -> Character:
    require_format(table, FORMAT_VERSION)
    if "game" not in table:
        raise BadInput('is not a character file: it has no line such as game = "traveller"')
    character = character_from(table)
    if table.get("format", 1) == 1:
        return migrated(character)
    return _with_kept_text(character, references_to_text(character))


def _pop_lineage_and_picture(record: Any) -> tuple[dict[str, str], bytes]:
    """Removes and returns them. They are stored in `[accepted]` only to be out of people's way."""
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
        misplaced = record.keys() - {*Accepted.model_fields, *OldAccepted._fields}
        # A line that is added at the end of a file lands in the last table, which is the figures.
        if isinstance(figures := record.get("figures"), dict):
            misplaced |= {key for key in figures if ":" not in key} - {"finished"}
        if misplaced:
            raise BadInput(f"does not belong here; move it above [{ACCEPTED}]", min(misplaced))
        if record.keys() == set(OldAccepted._fields):
            return OldAccepted(**{key: str(value) for key, value in record.items()})
        with suppress(ValidationError):
            return Accepted.model_validate(record)
    raise BadInput(UNREADABLE, f"[{ACCEPTED}]")


def _with_kept_text(character: Character, change: Callable[[Any], Any]) -> Character:
    """Applies `change` to the piece of a sheet that each `keep` entry stores.

    Such a piece may quote the user, so it is stored with references as `[accepted]` is.
    """
    ledger = list(character.ledger)
    for place, entry in enumerate(ledger):
        if entry.kind == KEEP:
            with suppress(ValueError, RecursionError):
                value = json.dumps(change(json.loads(entry.value)), ensure_ascii=False)
                ledger[place] = entry._replace(value=value)
    return character.with_ledger(ledger)


def _without_accepted(text: str) -> str:
    """Removes the `[accepted]` tables. Any comments among them stay, after the inputs."""
    return _ACCEPTED_TABLES.sub(lambda tables: as_lines(comments_in(tables[0])), text)


def _normalised(table: Table) -> Table:
    """A file's tables as we would spell them, so that only what differs is rewritten."""
    require_shallow(table)
    usual = {"format": table.get("format"), **table_of(character_from(table))}
    for written, entry in zip(table.get("ledger", ()), usual.get("ledger", ()), strict=True):
        # Reading gave this entry its id, which the save must now write down.
        if "id" not in written:
            del entry["id"]
    if ACCEPTED in table:
        usual[ACCEPTED] = table[ACCEPTED]
    return usual
