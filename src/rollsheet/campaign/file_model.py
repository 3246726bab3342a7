"""What a character file may hold, and how its tables become a `Character` and back."""

import datetime
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from rollsheet.campaign.play_model import LotsModel, PlayModel, lots_from, lots_table, play_table
from rollsheet.campaign.toml_mistakes import validated
from rollsheet.core import limits
from rollsheet.core.character import NAME, Answer, Character, Displaced, Entry, Role, Waiver
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import is_answer_key
from rollsheet.core.game import AnyGame
from rollsheet.core.ledger import overspent_id, require_amount_in_limit
from rollsheet.core.names import slug
from rollsheet.core.options import OptionValue, read_options
from rollsheet.core.pack import Record
from rollsheet.core.removals import Table
from rollsheet.core.state import UNTOUCHED
from rollsheet.games import installed_game

_BLANK_ENTRY = Entry("")


def _answer(value: object) -> Answer:
    if isinstance(value, str):
        if len(value) > limits.TEXT_LENGTH:
            raise ValueError(f"a text is at most {limits.TEXT_LENGTH:,} characters")
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        if abs(value) > limits.NUMBER:
            raise ValueError(f"a number is at most {limits.NUMBER:,}")
        return value
    if isinstance(value, list | tuple) and all(type(face) is int for face in value):
        if len(value) > limits.DICE:
            raise ValueError(f"a roll has at most {limits.DICE} dice")
        return tuple(value)
    if isinstance(value, Mapping):
        return _allocation(value)
    raise ValueError("expected text in quotes, a whole number, a list of dice faces or a table")


def _allocation(rows: Mapping[str, object]) -> dict[str, int | str]:
    if len(rows) > limits.ROWS:
        raise ValueError(f"a table has at most {limits.ROWS:,} rows")
    checked: dict[str, int | str] = {}
    for row, level in rows.items():
        if isinstance(level, bool) or not isinstance(level, int | str):
            raise ValueError(f"{row}: expected a whole number or a die code in quotes")
        if isinstance(level, int) and abs(level) > limits.LEVEL:
            raise ValueError(f"{row}: a level is at most {limits.LEVEL:,}, not {level:,}")
        checked[row] = level
    return checked


def _one_or_many(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _number_as_text(value: object) -> object:
    return str(value or "") if type(value) is int else value


Text = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]
Word = Annotated[str, Field(max_length=limits.NAME_LENGTH)]
_Words = Annotated[tuple[Word, ...], BeforeValidator(_one_or_many), Field(max_length=100)]
Number = Annotated[int, Field(ge=-limits.NUMBER, le=limits.NUMBER)]
_Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{0,64}$")]
_Answer = Annotated[Any, PlainValidator(_answer)]
Level = Annotated[int, Field(ge=-limits.LEVEL, le=limits.LEVEL)]


class _Waiver(Record):
    problem: Text
    amount: Number = 0
    reason: Annotated[Text, Field(min_length=1)]


class _Displaced(Record):
    key: Word
    was: _Answer
    answers: Annotated[dict[str, _Answer], Field(max_length=limits.ANSWERS)] = {}
    instead: Annotated[dict[str, _Answer], Field(max_length=limits.ANSWERS)] = {}


class _Entry(Record):
    id: _Id = ""
    kind: Annotated[Word, AfterValidator(slug)]
    date: datetime.date | None = None
    trait: Text = ""
    amount: Number = 0
    quality: Level = 0
    price: Annotated[Number, Field(ge=0)] = 0
    dice: tuple[Annotated[tuple[Level, ...], Field(max_length=limits.DICE)], ...] = ()
    reason: Text = ""
    corrects: Annotated[_Id, BeforeValidator(_number_as_text)] = ""
    value: str = ""
    # A default of {} would be deep-copied for every entry.
    options: dict[str, OptionValue] = Field(default_factory=dict)
    pending: Text = ""
    money: Number = 0
    figures: dict[Word, Any] = Field(default_factory=dict)
    other: Word = ""
    used: Annotated[tuple[Text, ...], Field(max_length=limits.ROWS)] = ()
    item: Text = ""
    lots: LotsModel = ()
    replaces: Text = ""
    was: Text = ""


class _Inputs(Record):
    format: int = 1
    id: _Id = ""
    game: Annotated[Word, AfterValidator(slug)]
    role: Annotated[Role, BeforeValidator(lambda role: str(role).strip().lower())] = "pc"
    player: Word = ""
    tags: _Words = ()
    packs: _Words = ()
    unlocked: bool = False
    options: dict[str, OptionValue] = {}
    answers: Annotated[dict[str, _Answer], Field(max_length=limits.ANSWERS)] = {}
    waivers: Annotated[tuple[_Waiver, ...], Field(max_length=limits.ROWS)] = ()
    ledger: Annotated[tuple[_Entry, ...], Field(max_length=limits.LEDGER_ENTRIES)] = ()
    displaced: Annotated[tuple[_Displaced, ...], Field(max_length=limits.DISPLACED)] = ()
    play: PlayModel | None = None
    portrait: Word = ""
    accepted: Any = None


def character_from(table: Table) -> Character:
    """The character in a file's tables, or `BadInput` with every mistake."""
    game = installed_game(slug(str(table.get("game"))))
    if isinstance(answers := table.get("answers"), dict):
        table = {**table, "answers": _flat_answers(answers, game)}
    inputs = validated(_Inputs, table)
    if len(str(inputs.answers.get(NAME, ""))) > limits.NAME_LENGTH:
        raise BadInput(f"is at most {limits.NAME_LENGTH} characters", f"answers.{NAME}")
    character = Character(
        game.id if game else inputs.game,
        inputs.answers,
        read_options(game.options, inputs.options) if game else inputs.options,
        inputs.packs,
        inputs.role,
        inputs.player,
        inputs.tags,
        tuple(Waiver(**vars(waiver)) for waiver in inputs.waivers),
        tuple(map(_entry_from, inputs.ledger)),
        inputs.unlocked,
        inputs.id,
        tuple(Displaced(**vars(each)) for each in inputs.displaced),
        inputs.play.state() if inputs.play else UNTOUCHED,
        inputs.portrait,
    )
    character = _cited_by_id(character.with_entry_ids())
    by_id = {entry.id: entry for entry in character.ledger}
    for number, entry in enumerate(character.ledger, 1):
        try:
            require_amount_in_limit(entry, by_id.get(entry.corrects))
        except BadInput as error:
            raise BadInput(error.cause, f"ledger[{number}].{error.place}") from None
    return character


def table_of(character: Character) -> Table:
    """A character as a file's tables, with nothing that is empty."""
    table = {
        "id": character.id,
        "game": character.game,
        "role": character.role,
        "player": character.player,
        "tags": list(character.tags),
        "packs": list(character.packs),
        "portrait": character.portrait,
        "unlocked": character.unlocked,
        "options": dict(character.options),
        "answers": _plain(character.answers),
        "displaced": [_displaced_table(each) for each in character.displaced],
        "play": play_table(character.play),
        "waivers": [waiver._asdict() for waiver in character.waivers],
        "ledger": [entry_table(entry) for entry in character.ledger],
    }
    return {key: value for key, value in table.items() if value}


def _entry_from(written: _Entry) -> Entry:
    entry = Entry(**vars(written))
    return entry._replace(lots=lots_from(written.lots)) if written.lots else entry


def entry_table(entry: Entry) -> Table:
    """A ledger entry as a TOML table, without its blank fields."""
    table = {}
    for key, value, blank in zip(Entry._fields, entry, _BLANK_ENTRY, strict=True):
        if value != blank:
            table[key] = value if type(value) in (str, int) else _plain(value)
    if entry.lots:
        table["lots"] = lots_table(entry.lots)
    return table


def _displaced_table(record: Displaced) -> Table:
    table: Table = {"key": record.key, "was": _plain(record.was)}
    rest = {"answers": record.answers, "instead": record.instead}
    return table | {key: _plain(value) for key, value in rest.items() if value}


def _cited_by_id(character: Character) -> Character:
    """Replaces entry numbers, which people and format 2 use to cite an entry, with ids."""
    ids = {str(number): entry.id for number, entry in enumerate(character.ledger, 1)}
    ledger = [
        entry._replace(corrects=ids[entry.corrects]) if entry.corrects in ids else entry
        for entry in character.ledger
    ]
    waivers = []
    for waiver in character.waivers:
        cited = re.fullmatch(r"ledger\.([0-9]+):overspent", waiver.problem)
        if cited and cited[1] in ids:
            waiver = waiver._replace(problem=overspent_id(ids[cited[1]]))
        waivers.append(waiver)
    return replace(character, ledger=tuple(ledger), waivers=tuple(waivers))


def _plain(value: object) -> object:
    """The value with lists for tuples and dicts for mappings, as parsed TOML has."""
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    return value


def _flat_answers(answers: Table, game: AnyGame | None) -> Table:
    flat: Table = {}
    for key, value in _leaves(answers, "", game):
        if key in flat:
            raise BadInput("is given twice, in different spellings", f"answers.{key}")
        flat[key] = value
    return flat


def _leaves(table: Table, prefix: str, game: AnyGame | None) -> Iterator[tuple[str, object]]:
    """The answers by lower-case key. TOML nests a dotted key that was typed without quotes."""
    for typed, value in table.items():
        key = prefix + typed.lower()
        if isinstance(value, dict) and game:
            inner = list(_leaves(value, f"{key}.", game))
            are_answers = [is_answer_key(game, inner_key) for inner_key, _ in inner]
            # A table is either one answer's rows, or several answers whose keys share a prefix.
            if any(are_answers) and (all(are_answers) or not is_answer_key(game, key)):
                yield from inner
                continue
        yield key, value
