"""A character file's bytes: the inputs, which people may edit, and last the accepted sheet."""

import hashlib
import json
import re
from dataclasses import fields
from functools import cache
from typing import NamedTuple

from pydantic import TypeAdapter

from rollsheet.campaign.file_model import character_from, table_of
from rollsheet.campaign.toml_files import parse_toml, require_format, within_size
from rollsheet.campaign.toml_writing import comments_in, editable_text, rewritten, toml_text
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.game import AnyRules
from rollsheet.core.removals import Table
from rollsheet.core.sheet import Sheet

FORMAT_VERSION = 1
ACCEPTED = "accepted"

_HEADER = "# A Rollsheet character. Edit anything above [accepted]; your comments are kept.\n"
_ACCEPTED_TABLE = re.compile(r"""^\[accepted\]\n(\w+ = ("\w+"|'[^'\n]+')\n){4}""", re.MULTILINE)
_UNREADABLE = "cannot be read; delete this table, and the sheet is worked out from the answers"


class Accepted(NamedTuple):
    """The sheet as last accepted, with fingerprints of the inputs and rules that gave it.

    `basis` is those inputs, which lets an edit by hand be told apart from a change of rules.
    `basis` and `sheet` are JSON, and are parsed only when needed.
    """

    inputs: str
    rules: str
    basis: str
    sheet: str

    @classmethod
    def of(cls, made: Evaluation) -> "Accepted":
        """The record of accepting this evaluation."""
        basis = _basis(made.character)
        sheet = _json({field.name: getattr(made.sheet, field.name) for field in fields(Sheet)})
        return cls(_digest(basis), rules_fingerprint(made.rules), basis, sheet)

    def is_of(self, character: Character) -> bool:
        """Whether these inputs are the ones that were accepted."""
        return self.inputs == _digest(_basis(character))

    def read_sheet(self) -> Sheet:
        """The accepted sheet."""
        try:
            return _sheets().validate_json(self.sheet)
        except ValueError:
            raise BadInput(_UNREADABLE, ACCEPTED) from None

    def read_basis(self) -> Character:
        """The character as it was accepted."""
        try:
            return character_from(dict(json.loads(self.basis)))
        except (ValueError, TypeError, RecursionError, BadInput):
            raise BadInput(_UNREADABLE, ACCEPTED) from None


class Stored(NamedTuple):
    """All that a character file says. One written by hand may have no accepted sheet yet."""

    character: Character
    accepted: Accepted | None


def read_character(data: bytes, place: str) -> Stored:
    """What a file's bytes hold, or `BadInput` naming the place and the cause."""
    table = parse_toml(data, place)
    try:
        return _stored(table)
    except BadInput as error:
        raise error.at(place) from None


def character_bytes(stored: Stored, place: str, over: bytes | None = None) -> bytes:
    """A file's bytes. Written `over` an earlier file, it keeps that one's comments and layout.

    Nothing is returned that could not be read again.
    """
    inputs = _inputs(stored.character)
    old = _ACCEPTED_TABLE.sub("", editable_text(over or b""))
    if comments_in(old) in ([], comments_in(_HEADER)):
        text = _HEADER + toml_text(inputs)
    else:
        text = rewritten(old, inputs, _meaning)
    if stored.accepted:
        text = text.rstrip("\n") + "\n" + toml_text({ACCEPTED: stored.accepted._asdict()})
    try:
        data = within_size(text.encode(), place)
    except UnicodeEncodeError:
        raise BadInput("has text that is not valid Unicode", place) from None
    read_character(data, place)
    return data


def rules_fingerprint(rules: AnyRules) -> str:
    """Changes whenever the game's code, the core or any pack does. Options are inputs."""
    return _digest(rules.pack_digest())


def _stored(table: Table) -> Stored:
    require_format(table, FORMAT_VERSION)
    if "game" not in table:
        raise BadInput('is not a character file: it has no line such as game = "traveller"')
    character, record = character_from(table), table.get(ACCEPTED)
    if record is None:
        return Stored(character, None)
    if not isinstance(record, dict) or {*map(type, record.values())} != {str}:
        raise BadInput(_UNREADABLE, ACCEPTED)
    if strays := [key for key in record if key not in Accepted._fields]:
        raise BadInput(f"does not belong here; move it above [{ACCEPTED}]", strays[0])
    if len(record) != len(Accepted._fields):
        raise BadInput(_UNREADABLE, ACCEPTED)
    return Stored(character, Accepted(**record))


def _inputs(character: Character) -> Table:
    return {"format": FORMAT_VERSION, **table_of(character)}


def _meaning(table: Table) -> Table:
    """A file's tables as we would spell them, with any accepted sheet left as it is."""
    return _inputs(character_from(table)) | {key: table[key] for key in table.keys() & {ACCEPTED}}


def _basis(character: Character) -> str:
    table = table_of(character)
    # Rows keep their order, which a sheet may follow. Answers have none.
    table["answers"] = dict(sorted(table.get("answers", {}).items()))
    return _json(table)


def _json(data: Table) -> str:
    """With no apostrophe, so that it goes in a literal string, which TOML reads at once."""
    return json.dumps(data, separators=(",", ":"), default=str).replace("'", "\\u0027")


@cache
def _sheets() -> TypeAdapter[Sheet]:
    return TypeAdapter(Sheet)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
