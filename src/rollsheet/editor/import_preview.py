"""An import before it is added: each character with its source, and what the user has changed.

The file is read afresh for every change, so all that the user does is kept by a character's label.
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
"""The key of a failed block's text as the user has it. A row's cells are `mended:1` and so on."""

_MARKS = range(3)
"""The parts of a label, the surest first: a character's source, its name and its ratings."""

Typed = Mapping[str, str]
"""What was typed for one character, by the key of each box."""


class EditablePart(NamedTuple):
    """The text of a failed block, or one cell of a failed row."""

    key: str
    heading: str
    text: str


@dataclass
class Previewed:
    """One character of the file, or a block that gives none. `parts` are there to mend it."""

    label: str
    block: Block
    typed: Typed
    parts: Sequence[EditablePart] = ()
    read: Evaluation | None = field(init=False, default=None)
    """As the file has it."""
    now: Corrected | None = field(init=False, default=None)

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
        """Each by its label, which is of its `_MARKS` and how many like it came before."""
        labelled, alike = {}, Counter[str]()
        for block in find_blocks(
            content, self.rules_for, self.game, limits.PREVIEWED, self.meanings
        ):
            label = "-".join(digest(each) if each else "" for each in _marks(block))
            alike[label] += 1
            labelled[f"{label}-{alike[label]}"] = block
        return labelled

    def previewed(self, blocks: Mapping[str, Block], typed: Mapping[str, Typed]) -> list[Previewed]:
        """Each with its corrections. A block that failed is read again as it has been mended."""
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


def _marks(block: Block) -> tuple[object, str, object]:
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
    """The label now of each that was `shown`, or has been `absent` since an earlier reading.

    It is known by any one of its marks, if as many have that mark as had it. So it is followed
    through a change of game, of name or of anything else.
    """
    now = {label: label for label in (*shown, *absent) if label in labels}
    for before, mark in product((shown, absent), _MARKS):
        taken = set(now.values())
        gone = _grouped([label for label in before if label not in now], mark)
        come = _grouped([label for label in labels if label not in taken], mark)
        for shared, alike in gone.items():
            if shared and len(alike) == len(come.get(shared, ())):
                now.update(zip(alike, come[shared], strict=True))
    return now


def _grouped(labels: Sequence[str], mark: int) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for label in labels:
        grouped.setdefault("".join(label.split("-")[mark : mark + 1]), []).append(label)
    return grouped
