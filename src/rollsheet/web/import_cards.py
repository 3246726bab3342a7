"""The cards of an import's preview, and what the user has ticked and typed on them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rollsheet.core.character import NAME
from rollsheet.core.evaluate import REFEREE_NOTES, Evaluation
from rollsheet.core.printed_rolls import with_rolls
from rollsheet.core.questions import Question
from rollsheet.core.reading.privacy import with_privacy_switched
from rollsheet.core.sheet import Sheet
from rollsheet.core.source import SourceLine
from rollsheet.editor.command import mark
from rollsheet.editor.correcting import boxes_of
from rollsheet.editor.import_preview import MENDED, Previewed, current_labels
from rollsheet.editor.lookalikes import Lookalikes
from rollsheet.web.visit import Visit

_FEWEST_ROWS, _MOST_ROWS = 2, 12


class Choices:
    """What the form says of each character, under the label that it has in this reading.

    A box is named `fix.LABEL.KEY`. Beside it, `was.LABEL.KEY` marks the value that the file gave,
    so a box that nobody changed corrects nothing, even if the file has changed since.
    """

    def __init__(self, visit: Visit, labels: Sequence[str], *, is_same_file: bool) -> None:
        shown, typed = visit.text("shown").split(), _typed(visit)
        typed.pop(visit.text("forget"), None)
        unticked = set(shown) - set(visit.every("add")) - set(visit.every("failed"))
        unticked |= set(visit.every("unticked"))
        switches = [sent.partition(".") for sent in visit.every("switch") if sent]
        chosen = dict.fromkeys([*typed, *sorted(unticked), *(label for label, _, _ in switches)])
        # A label changes when its text does. This maps each old label to the one it has now.
        now = current_labels(shown, [label for label in chosen if label not in shown], labels)
        if is_same_file and len(shown) == len(labels):
            now |= dict(zip(shown, labels, strict=True))

        is_anyone_gone = any(label in shown and label not in now for label in chosen)
        self.are_out_of_step = len(labels) != len(shown) or is_anyone_gone
        """Whether the text now has other characters than those whom the choices were made for."""
        self.seen = {now[label] for label in shown if label in now}
        # The choices for someone who is gone stay, since a slip in the text may have hidden them.
        self.unticked = {now.get(label, label) for label in unticked}
        self.switched = {f"{now.get(label, label)}.{key}" for label, _, key in switches}
        self.typed = {now.get(label, label): boxes for label, boxes in typed.items()}
        self.opened = now.get(visit.text("open", visit.text("opened")), "")
        self.absent = [label for label in self.typed if label not in labels]

    def carried(self, cards: Sequence["Card"]) -> Iterator[tuple[str, str]]:
        """The choices that have no control on these cards, as hidden fields that keep them."""
        boxes_drawn = {field.name for card in cards for field in card.mending_fields()}
        boxes_drawn |= {field.name for card in cards if card.is_open for field in card.fields()}
        for label, boxes in self.typed.items():
            for key, text in boxes.items():
                if f"{label}.{key}" not in boxes_drawn:
                    yield f"fix.{label}.{key}", text
        for label in sorted(self.unticked - {card.label for card in cards if card.made}):
            yield "unticked", label
        for sent in self.unmatched_switches(cards):
            yield "switch", sent

    def unmatched_switches(self, cards: Sequence["Card"]) -> list[str]:
        """The choices of who can read a text, where none of these cards has that text."""
        return sorted(self.switched - {text.sent for card in cards for text in card.passages()})


def _typed(visit: Visit) -> dict[str, dict[str, str]]:
    """The text of each box that was changed, by its card's label and then its key."""
    typed: dict[str, dict[str, str]] = {}
    for name, sent in visit.fields.items():
        label, _, key = name.removeprefix("fix.").partition(".")
        if name.startswith("fix.") and visit.text(f"was.{label}.{key}") != _mark_of(sent):
            typed.setdefault(label, {})[key] = _tidied(sent)
    return typed


def _tidied(text: str) -> str:
    return "\n".join(text.strip().splitlines())


def _mark_of(text: str) -> str:
    return mark(_tidied(text))


class Field(NamedTuple):
    """A box as it is drawn. `rows` is 0 for one of a single line, and `options` make it a menu."""

    name: str
    label: str
    value: str
    was: str
    rows: int = 0
    hint: str = ""
    fault: str = ""
    options: Sequence[tuple[str, str]] = ()


class Passage(NamedTuple):
    """A text, its `usual` readers, and the `other` ones that it gets if the form has `sent`."""

    question: Question
    sent: str
    usual: str
    other: str


class Card:
    """One character beside its source, or a block that could not be read."""

    def __init__(
        self, previewed: Previewed, choices: Choices, lookalikes: Lookalikes | None = None
    ) -> None:
        self._previewed, self._choices = previewed, choices
        block, now = previewed.block, previewed.now
        self.label, self.error = previewed.label, block.error
        self.made = now.made if now else None
        self.faults: Mapping[str, str] = now.faults if now else {}
        self.title = self.made.sheet.title if self.made else "Not read"
        if self.made and block.place and not self.made.character.name:
            self.title += f", {block.place}"
        self.remarks = [*block.found.remarks, *now.remarks] if block.found and now else []
        self.lines = [(line.number, _pieces(line)) for line in block.lines]
        self.is_numbered = block.record is None
        self.is_open = bool(self.made) and choices.opened == self.label
        self.lookalike = lookalikes.of(self.made.character) if lookalikes and self.made else None
        is_new_lookalike = self.lookalike and self.label not in choices.seen
        self.is_ticked = self.label not in choices.unticked and not is_new_lookalike

    def sheet(self) -> Sheet:
        """Its sheet, with its attacks, to show that it is ready for a fight."""
        assert self.made
        return with_rolls(self.made)

    def corrections(self) -> list[str]:
        """The label of each value that has been corrected."""
        read, typed = self._previewed.read, self._previewed.typed
        boxes = boxes_of(read) if read and typed else []
        return [box.label for box in boxes if box.key in typed and box.key not in self.faults]

    def fields(self) -> Iterator[Field]:
        """A box for each value."""
        read, typed = self._previewed.read, self._previewed.typed
        if not read:
            return
        for box in boxes_of(read):
            text = typed.get(box.key, box.value)
            yield Field(
                f"{self.label}.{box.key}",
                box.label,
                text,
                _mark_of(box.value),
                _rows_for(text) if box.is_long or "\n" in text else 0,
                box.hint,
                self.faults.get(box.key, ""),
                [(choice.id, choice.name) for choice in box.question.choices],
            )

    def mending_fields(self) -> list[Field]:
        """A box for the text of a block that failed, or for each cell of a row."""
        fields = []
        for key, heading, text in self._previewed.parts:
            is_whole = key == MENDED
            was = "" if key in self._previewed.typed else _mark_of(text)
            label = "Mend it here" if is_whole else heading or "No heading"
            rows = _rows_for(text) if is_whole or "\n" in text else 0
            fields.append(Field(f"{self.label}.{key}", label, text, was, rows))
        return fields

    def passages(self) -> Iterator[Passage]:
        """The texts that can be given to other readers."""
        if not self.made:
            return
        shown = {passage.text for passage in self.made.sheet.passages}
        for question in self.made.questions:
            if question.kind == "text" and question.key != NAME and question.answer in shown:
                sent = f"{self.label}.{question.key}"
                if question.key == REFEREE_NOTES:
                    yield Passage(question, sent, "Only the referee", "The players")
                else:
                    usual = "Only its own player" if question.private else "The players"
                    yield Passage(question, sent, usual, "Only the referee")

    def as_added(self) -> Evaluation:
        """The character with its corrections, and each text with the readers that were chosen."""
        assert self.made
        moving = [each.question for each in self.passages() if each.sent in self._choices.switched]
        titles = {question.key: question.prompt for question in moving}
        character = self.made.character
        return self.made.of(
            replace(character, answers=with_privacy_switched(character.answers, titles))
        )


def _rows_for(text: str) -> int:
    return min(text.count("\n") + _FEWEST_ROWS, _MOST_ROWS)


def _pieces(line: SourceLine) -> list[tuple[str, str]]:
    """The whole line in pieces, each with what it was understood as, if anything."""
    pieces, place = [], 0
    for start, end, meaning in line.marks:
        pieces += [(line.text[place:start], ""), (line.text[start:end], meaning)]
        place = end
    pieces.append((line.text[place:], ""))
    return [(text, meaning) for text, meaning in pieces if text]
