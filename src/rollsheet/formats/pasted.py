"""Importing characters from a file, or from text that somebody typed or pasted."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import NOTES, Evaluation, evaluate
from rollsheet.core.game import AnyRules, Reading
from rollsheet.core.names import find, fold
from rollsheet.core.reading.answering import answers_from
from rollsheet.core.reading.lexicon import Lexicon, lexicon_for
from rollsheet.core.reading.privacy import with_private_parts_moved, with_spoilers_labelled
from rollsheet.core.reading.typed import read_blocks
from rollsheet.core.sheet import PIPS
from rollsheet.core.source import SourceLine
from rollsheet.core.vocabulary import Pair, Record
from rollsheet.core.words import listed, plain
from rollsheet.formats.reading import data, notes, tables, text_sheet
from rollsheet.formats.reading.encoding import decoded, is_workbook
from rollsheet.games import all_games

RulesFor = Callable[[str], AnyRules]
"""The rules for a new character of the game with this id."""
Progress = Callable[[Sequence[Record]], Iterable[Record]]

_CHARACTER_FILE = re.compile(r"^format = [0-9]++\n(?:.*+\n){0,5}?game = ", re.MULTILINE)
_IN_DICE = re.compile(r'\b([A-Za-z]{3,20})[":= ]{1,4}[0-9]D\b')
_MOST_LINES_FOR_A_CHARACTER = 200
_OPENING = limits.TEXT_LENGTH * 6 // 5
"""A little more text than one character can hold, so a paste's first character starts within it."""


class Found(NamedTuple):
    """A character that was read, with what was assumed or not understood."""

    rules: AnyRules
    character: Character
    remarks: Sequence[str]


class Imported(NamedTuple):
    """A `Found` with its sheet worked out, which takes many times the memory."""

    made: Evaluation
    remarks: Sequence[str]


class Block(NamedTuple):
    """One character's part of a file. It has either `found`, or the `error` that stopped it.

    `lines` are its source text, if the file has separate lines for each character.
    """

    lines: Sequence[SourceLine]
    found: Found | None = None
    error: BadInput | None = None
    record: Record | None = None
    """The record that it was read from, if the file is a table or other structured data."""

    @property
    def place(self) -> str:
        """Where it is in the file, such as "row 3"; or "" for typed text."""
        return self.record.place if self.record else ""

    def unread_columns(self) -> list[str]:
        """The headings of the cells in its row that were not understood."""
        unread = {line.text.partition(": ")[0] for line in self.lines if not line.marks}
        headings = self.record.headings if self.record and self.found else ()
        return (
            []
            if tables.are_own_headings(headings)
            else [each for each in headings if each in unread]
        )


def read_characters(
    content: str | bytes, rules_for: RulesFor, game: str = "", most: int = limits.PASTED
) -> list[Imported]:
    """All that `find_characters` finds, each with its sheet."""
    found = find_characters(content, rules_for, game, most)
    return [Imported(evaluate(rules, character), remarks) for rules, character, remarks in found]


def find_characters(
    content: str | bytes, rules_for: RulesFor, game: str = "", most: int = limits.PASTED
) -> list[Found]:
    """Every character in a file or a paste, or `BadInput` for the first block that fails."""
    blocks = find_blocks(content, rules_for, game, most)
    for block in blocks:
        if block.error:
            raise block.error
    return [block.found for block in blocks if block.found]


def find_blocks(
    content: str | bytes,
    rules_for: RulesFor,
    game: str = "",
    most: int = limits.PASTED,
    meanings: tables.Meanings = tables.NO_MEANINGS,
    progress: Progress = iter,
) -> list[Block]:
    """Every character in a file or a paste, as NPCs, and each block that could not be read.

    It raises `BadInput` only if the whole file is unreadable, or has nothing like a character. A
    file that names its game is read as that game, and any other as `game`. With neither, every game
    is tried, and exactly one must find characters in it.

    `progress` wraps the records as they are read, so that a command can show a bar.
    """
    source = _Source(content, cache(rules_for), most, meanings, progress)
    if game or source.names_its_game():
        return source.read(game)
    return _read_as_any_game(source)


def _read_as_any_game(source: "_Source") -> list[Block]:
    """The blocks as read by the one game that finds characters, or by the one that comes near."""
    readings: dict[str, list[Block]] = {}
    near_misses: list[list[Block]] = []
    for game in all_games():
        try:
            rules = source.rules_for(game.id)
        except BadInput:
            # A game whose packs do not load here cannot be the one that is meant.
            continue
        try:
            blocks = source.read(game.id) if source.could_be_for(rules) else []
        except _NotThisGame as error:
            blocks = [Block((), error=error)]
        if any(block.found for block in blocks):
            readings[game.id] = blocks
        elif blocks and (fault := blocks[0].error):
            if not isinstance(fault, _NotThisGame):
                raise fault
            if fault.place and _requires_attributes(rules) and _units_fit(rules, source.text):
                near_misses.append(blocks)

    if len(readings) == 1:
        return next(iter(readings.values()))
    if readings:
        raise BadInput(f"this could be for {listed(readings, 'or')}; name the game")
    if len(near_misses) == 1:
        (blocks,) = near_misses
        if blocks[0].lines or blocks[0].record:
            return blocks
    unknown = "no game finds a whole character here; name the game to be told what it lacks"
    raise BadInput("; or ".join(str(blocks[0].error) for blocks in near_misses) or unknown)


def _units_fit(rules: AnyRules, text: str) -> bool:
    """False if the text gives one of the game's attributes in dice, but the game uses numbers."""
    if not rules.game.vocabulary or (words := lexicon_for(rules)).vocabulary.unit == PIPS:
        return True
    return not any(map(words.attribute, _IN_DICE.findall(text[:_OPENING])))


class _NotThisGame(BadInput):
    """The content is readable, but has no whole character of the game that was tried."""


class _Source:
    """A file or a paste. `records` has whatever can be read without knowing the game."""

    def __init__(
        self,
        content: str | bytes,
        rules_for: RulesFor,
        most: int,
        meanings: tables.Meanings,
        progress: Progress,
    ) -> None:
        self._progress = progress
        self.rules_for, self.most, self.meanings = rules_for, most, meanings
        if len(content) > limits.FILE_BYTES:
            raise BadInput(f"the text is longer than the limit of {limits.FILE_BYTES:,} characters")
        self.pages: Sequence[tables.Table] = ()
        self.text = ""
        if isinstance(content, bytes) and is_workbook(content):
            self.pages = tables.workbook(content)
        else:
            self.text = _checked_text(content, most)
        self.openings, self._markdown = _openings(self.text), cache(notes.tables)
        self.records = (
            data.records(self.text)
            or notes.records(self.text)
            or text_sheet.records(self.text)
            or self._rows(_has_a_game)
        )

    def names_its_game(self) -> bool:
        """Whether there is no need to guess it. A record that names none goes with the others."""
        is_unreadable = bool(self.records) and all(each.fault for each in self.records)
        return is_unreadable or any(each.game for each in self.records)

    def could_be_for(self, rules: AnyRules) -> bool:
        """Rules out a game that requires no attribute, unless the first record has most of its own.

        Such a game would otherwise accept any table.
        """
        if _requires_attributes(rules) or not (records := self._records(rules)):
            return True
        words = lexicon_for(rules)
        found = {words.attribute(pair.label) for pair in records[0].pairs} - {""}
        return 2 * len(found) > len(words.vocabulary.attributes)

    def _records(self, rules: AnyRules | None) -> list[Record]:
        if self.records or not (rules and rules.game.vocabulary):
            return self.records
        return self._rows(partial(_is_headings, lexicon_for(rules)))

    def read(self, game: str) -> list[Block]:
        """A block for each character. A record that names another game is read as that game."""
        rules = None if self.names_its_game() else self.rules_for(game)
        records = self._records(rules)
        if rules and not records:
            return self._read_typed(rules)
        self._require_within_limit(len(records))
        usual = "" if game else next((each.game for each in records if each.game), "")
        records = [each._replace(game=each.game or usual) for each in records]
        blocks = (self._read_record(each, game) for each in self._progress(records))
        if len(records) > limits.PREVIEWED:
            # No preview shows so many, and their source lines would fill the memory.
            return [Block((), block.found, block.error) for block in blocks]
        return list(blocks)

    def _rows(self, are_known: tables.IsHeadings) -> list[Record]:
        """The records in any workbook, Markdown table or CSV whose headings `are_known`."""

        def is_headings(row: tables.Row) -> bool:
            return are_known([tables.column_meaning(cell, self.meanings) for cell in row])

        read = partial(tables.records, is_headings=is_headings, meanings=self.meanings)
        if self.pages:
            return [record for page in self.pages for record in read(page)]
        # Parsing Markdown is slow, so a long text must have its first table near the start.
        opening = self._markdown(self.openings[0] if self.openings else self.text)
        if any(tables.top_row(rows, is_headings) is not None for rows, _ in opening):
            found: list[Record] = []
            other_text = []
            for rows, text in self._markdown(self.text):
                records = read(rows)
                found += records
                if not records and not text.startswith("#"):
                    other_text.append(Pair("", text))
            if found:
                # Text around the tables goes with the first character, so that it is reported.
                return [found[0]._replace(pairs=[*found[0].pairs, *other_text]), *found[1:]]
        return read(tables.delimited(self.text, is_headings) or [])

    def _read_record(self, record: Record, game: str) -> Block:
        names = {each.id: each.name for each in all_games()} if record.game != game else {}
        stated = find(record.game, names) or record.game
        try:
            if record.fault:
                raise BadInput(record.fault)
            rules = self.rules_for(stated or game)
        except BadInput as error:
            return Block((), error=error.at(record.place) if record.place else error, record=record)
        if game and rules.game.id != game:
            remark = f"the file says that this is for {rules.game.name}, so it is read as that"
            record = record._replace(remarks=[remark, *record.remarks])
        reading = _reading(lexicon_for(rules), record)
        return _block(rules, reading, record.tags)._replace(record=record)

    def _read_typed(self, rules: AnyRules) -> list[Block]:
        if self.pages:
            cause = "no page has a row of headings with the attributes among them"
            raise _not_for(rules, BadInput(cause))
        self._refuse_early(rules)
        text = with_spoilers_labelled(plain(self.text))
        if rules.game.vocabulary:
            self._require_within_limit(sum(1 for _ in re.finditer(lexicon_for(rules).mark, text)))
        readings = _readings(rules, text, self._progress)
        self._require_within_limit(len(readings))
        return [_block(rules, reading) for reading in readings]

    def _refuse_early(self, rules: AnyRules) -> None:
        """Saves reading all of a long text, if both of its openings fail with the same error."""
        faults = []
        for opening in self.openings:
            try:
                _readings(rules, plain(opening))
                return
            except BadInput as error:
                faults.append(error)
        if len(set(map(str, faults))) == 1:
            raise faults[0]

    def _require_within_limit(self, count: int) -> None:
        if count > self.most:
            cause = f"at most {self.most:,} characters come in at a time, not {count:,}"
            raise BadInput(f"{cause}; import them in parts")


def _checked_text(content: str | bytes, most: int) -> str:
    """The text with LF line ends, unless it is empty, too long or one of our character files."""
    typed = decoded(content).text if isinstance(content, bytes) else content
    text = re.sub("\r\n?", "\n", typed).removeprefix("\ufeff")
    if not text.strip():
        raise BadInput("there is no text to read")
    most_lines = min(limits.PASTED_LINES, most * _MOST_LINES_FOR_A_CHARACTER)
    if text.count("\n") >= most_lines:
        raise BadInput(f"a paste has at most {most_lines:,} lines; import it in parts")
    if _CHARACTER_FILE.search(text[:2_000]):
        raise BadInput("this is a Rollsheet character file already; open it as one")
    return text


def _openings(text: str) -> list[str]:
    """The start of a long text, cut at two different line ends. A short text gives none."""
    first = text.find("\n", _OPENING)
    second = text.find("\n", first + _OPENING // 4)
    return [text[:first], text[:second]] if 0 < first < second < len(text) // 2 else []


def _readings(rules: AnyRules, text: str, progress: Progress = iter) -> Sequence[Reading]:
    try:
        if rules.game.read:
            return rules.game.read(rules, text)
        words = lexicon_for(rules)
        return [_reading(words, each) for each in progress(read_blocks(words, text))]
    except BadInput as error:
        raise _not_for(rules, error) from None


def _reading(words: Lexicon, record: Record) -> Reading:
    try:
        return answers_from(words, record)
    except BadInput as error:
        return Reading({}, lines=record.lines, error=error)


def _block(rules: AnyRules, reading: Reading, tags: Sequence[str] = ()) -> Block:
    lines = list(reading.lines)
    while lines and not lines[-1].text.strip():
        lines.pop()
    if reading.error:
        return Block(lines, error=_not_for(rules, reading.error))
    return Block(lines, _found(rules, reading, tags))


def _requires_attributes(rules: AnyRules) -> bool:
    """Whether the game refuses a character who lacks some of its attributes."""
    if not rules.game.vocabulary:
        return True
    vocabulary = lexicon_for(rules).vocabulary
    return bool(vocabulary.attributes.keys() - vocabulary.optional)


def _not_for(rules: AnyRules, error: BadInput) -> BadInput:
    return _NotThisGame(f"{error.cause} (read as {rules.game.name})", error.place)


def _has_a_game(row: tables.Row) -> bool:
    return len(row) > 2 and {"name", "game"} <= {fold(cell) for cell in row}


def _is_headings(words: Lexicon, row: tables.Row) -> bool:
    """Whether a row names an attribute or a code such as UPP, and a name or two other fields."""
    cells = [cell.strip() for cell in row if cell.strip()]
    if len(cells) < 2 or any(cell[0].isdigit() for cell in cells):
        return False
    labels, codes = set(map(words.folded, cells)), set(map(fold, words.vocabulary.codes))
    asked = [each for each in labels if each == "skills" or words.question(each)]
    others = [each for each in asked if not words.attribute(each)]
    has_attributes = bool(labels & codes) or any(map(words.attribute, cells))
    return has_attributes and ("name" in labels or len(others) > 1)


def _found(rules: AnyRules, reading: Reading, tags: Sequence[str] = ()) -> Found:
    kept = tuple(dict.fromkeys(tag[: limits.NAME_LENGTH] for tag in tags if tag.strip()))
    if rules.game.vocabulary:
        words = lexicon_for(rules)
        moved = with_private_parts_moved(reading.answers, words.public_passages, words.is_label)
    else:
        moved = with_private_parts_moved(reading.answers, [NOTES])
    answers, remarks = moved
    character = replace(rules.blank(), role="npc", answers=answers, tags=kept, play=reading.play)
    if reading.ledger:
        # A ledger would lock creation, but an imported character often needs touching up.
        character = replace(character, ledger=tuple(reading.ledger), unlocked=True)
    return Found(rules, character, list(dict.fromkeys([*reading.remarks, *remarks])))
