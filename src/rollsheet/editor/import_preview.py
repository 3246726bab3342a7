"""An import before it is added: each character with its source, and what the user has changed.

The file is read afresh after every change. So the user's corrections are kept under a *label* for
each character, which `current_labels` follows from one reading to the next.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product, zip_longest
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.character import digest
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import Evaluation, evaluate
from rollsheet.editor.correcting import Corrected, corrected
from rollsheet.formats.pasted import Block, RulesFor, find_blocks
from rollsheet.formats.reading import tables

MENDED = "mended"
"""The key of the box for editing a block that failed. A row has `mended:1` and so on, by cell."""

_LABEL_PARTS = range(3)
"""A label starts with three digests, the surest first: of the source, the name and the ratings."""

Typed = Mapping[str, str]
"""What was typed for one character, by the key of each box."""


class EditablePart(NamedTuple):
    """The text of a block that could not be read, or one cell of such a row, for editing."""

    key: str
    heading: str
    text: str


@dataclass
class Previewed:
    """One character of the file, or a block that gave none. Such a block has `parts` to edit."""

    label: str
    block: Block
    typed: Typed
    parts: Sequence[EditablePart] = ()
    read: Evaluation | None = field(init=False, default=None)
    """The character as it was read."""
    now: Corrected | None = field(init=False, default=None)
    """The character with the user's corrections."""

    def __post_init__(self) -> None:
        if found := self.block.found:
            self.read = evaluate(found.rules, found.character)
            self.now = corrected(self.read, self.typed)


class Import(NamedTuple):
    """How a file is to be read."""

    rules_for: RulesFor
    game: str = ""
    meanings: tables.Meanings = {}

    def blocks(self, content: str | bytes) -> dict[str, Block]:
        """The file's blocks, by label.

        A label ends in a number that tells identical blocks apart.
        """
        labelled, alike = {}, Counter[str]()
        for block in find_blocks(
            content, self.rules_for, self.game, limits.PREVIEWED, self.meanings
        ):
            label = "-".join(digest(each) if each else "" for each in _identifying_features(block))
            alike[label] += 1
            labelled[f"{label}-{alike[label]}"] = block
        return labelled

    def previewed(self, blocks: Mapping[str, Block], typed: Mapping[str, Typed]) -> list[Previewed]:
        """Each block with its corrections. One that failed is read again from its edited text."""
        games = [block.found.rules.game.id for block in blocks.values() if block.found]
        again = self._replace(game=self.game or next(iter(games), ""))
        previewed = []
        for label, block in blocks.items():
            its = typed.get(label, {})
            parts = _parts(block, its) if block.error else []
            if any(part.key in its for part in parts):
                block = again._mended(block, parts)
            previewed.append(Previewed(label, block, its, parts))
        return previewed

    def _mended(self, failed: Block, parts: Sequence[EditablePart]) -> Block:
        text = parts[0].text
        if failed.record and failed.record.cells:
            text = tables.as_csv([[part.heading for part in parts], [part.text for part in parts]])
        try:
            block, *others = self.blocks(text).values()
            if others:
                raise BadInput("this is now several characters; part them in the whole text")
        except BadInput as error:
            return failed._replace(error=error)
        if block.error and failed.record and failed.record.cells:
            return block._replace(error=BadInput(block.error.cause, failed.record.place))
        return block


def _identifying_features(block: Block) -> tuple[object, str, object]:
    source = _parts(block, {})
    if not block.found:
        return source, "", None
    character = block.found.character
    ratings = [dict(each) for each in character.answers.values() if isinstance(each, Mapping)]
    return source, character.name, ratings


def _parts(block: Block, typed: Typed) -> list[EditablePart]:
    record = block.record
    if record and record.cells:
        row = filter(any, zip_longest(record.headings, record.cells, fillvalue=""))
        parts = [EditablePart(f"{MENDED}:{n}", *each) for n, each in enumerate(row, 1)]
    elif record and record.as_own_file:
        parts = [EditablePart(MENDED, "", record.as_own_file().strip())]
    else:
        parts = [EditablePart(MENDED, "", "\n".join(line.text for line in block.lines).strip())]
    return [part._replace(text=typed.get(part.key, part.text)) for part in parts]


def current_labels(
    shown: Sequence[str], absent: Sequence[str], labels: Collection[str]
) -> dict[str, str]:
    """Maps each label from earlier readings to that character's label in this one.

    `shown` are the labels of the last reading, and `absent` those that had gone missing before it.
    A character is recognised by any one part of its label, provided that as many share that part
    now as did before. So it is followed through a change of game, of name or of ratings.
    """
    now = {label: label for label in (*shown, *absent) if label in labels}
    for before, part in product((shown, absent), _LABEL_PARTS):
        taken = set(now.values())
        gone = _grouped([label for label in before if label not in now], part)
        new = _grouped([label for label in labels if label not in taken], part)
        for shared, alike in gone.items():
            if shared and len(alike) == len(new.get(shared, ())):
                now.update(zip(alike, new[shared], strict=True))
    return now


def _grouped(labels: Sequence[str], part: int) -> dict[str, list[str]]:
    """The labels, grouped by one of their parts."""
    grouped: dict[str, list[str]] = {}
    for label in labels:
        # A label comes back from a form, so it may be too short.
        digests = label.split("-")
        shared = digests[part] if part < len(digests) else ""
        grouped.setdefault(shared, []).append(label)
    return grouped
