"""A form's controls, each with the value that was typed in it.

Rows keep their numbers while a form is open, even blank ones, so that text which is being typed
never moves to another box.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rollsheet.campaign.toml_editing import is_same
from rollsheet.core.errors import BadInput
from rollsheet.core.names import fold, slug
from rollsheet.editor.homebrew import typed as boxes
from rollsheet.editor.homebrew.choices import Choices, name_of
from rollsheet.editor.homebrew.shapes import (
    Either,
    Fixed,
    Flag,
    Key,
    Many,
    Record,
    Rows,
    Scalar,
    Shape,
)
from rollsheet.editor.homebrew.typed import KEY, MORE, VALUE, WORD, Typed, parts_of, text_of

Widget = Literal[
    "box", "prose", "lines", "menu", "tick", "hidden",
    "record", "boxes", "rows", "row", "card", "either",
]  # fmt: skip

_FEW_KEYS = 8
"""A table whose keys come from no more choices than this has a row for each."""
_SPARE_BOXES = 2
_NUMBERS_IN_A_BOX = 4
_ID_WORDS = 4
_LONGEST_ID = 180


class Addition(NamedTuple):
    """An entry that a box names but the pack lacks. `words` label the button that adds it."""

    table: str
    name: str
    words: str


@dataclass
class Control:
    """One box, or a group of `parts`. Its `value` is None while it is blank."""

    widget: Widget
    name: str
    label: str
    help: str = ""
    text: str = ""
    value: Any = None
    placeholder: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    suggestions: str = ""
    """The id of the list that it can be picked from."""
    is_short: bool = False
    is_wide: bool = False
    is_required: bool = False
    is_folded: bool = False
    is_spare: bool = False
    """Whether it is the blank row at the end, for adding another."""
    is_called_for: bool = False
    """Whether a mistake in another box says to use this one."""
    face: int = 0
    """The face of the die that gives this row, in a table that is rolled on."""
    note: str = ""
    """A hint on how to type it."""
    step: str | int | None = None
    """Its key or index within its parent's value."""
    parts: list["Control"] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)
    addition: Addition | None = None

    def all(self) -> Iterator["Control"]:
        """This control, and every control inside it."""
        yield self
        for part in self.parts:
            yield from part.all()

    @property
    def first(self) -> list["Control"]:
        """The parts that are always in sight."""
        return [part for part in self.parts if not part.is_folded]

    @property
    def folded(self) -> list["Control"]:
        """The parts that are folded away at first."""
        return [part for part in self.parts if part.is_folded]

    @property
    def is_unfinished(self) -> bool:
        """Whether it is blank, or is a list or a table with a box left to fill."""
        if self.widget == "boxes":
            return any(part.value is None for part in self.parts)
        if self.widget == "rows" and any(row.value == "" for row in self.parts):
            return True
        return self.value in (None, "", [], {}) and (bool(self.parts) or not self.text.strip())

    @property
    def has_mistakes(self) -> bool:
        """Whether there is a mistake anywhere in it."""
        return any(each.mistakes for each in self.all())

    @property
    def has_folded_mistakes(self) -> bool:
        """Whether a folded part has a mistake, or is needed to mend one."""
        return any(part.has_mistakes or part.is_called_for for part in self.folded)

    def at(self, path: Sequence[str | int]) -> tuple["Control", Sequence[str | int]]:
        """The innermost control on a path into its value, and the rest of that path."""
        if self.widget == "either":
            word, more = self.parts
            return (word if more.value is None else more).at(path)
        if self.widget in ("row", "card") and path:
            return self.parts[-1].at(path)
        if not path:
            return self, path
        step = slug(path[0]) if isinstance(path[0], str) else path[0]
        part = next((each for each in self.parts if each.step == step), None)
        return part.at(path[1:]) if part else (self, path)


class Controls:
    """Makes controls from shapes and typed text. `lists` gathers their pick lists, by id.

    `dropped` names a row that the user has asked to remove.
    """

    def __init__(self, choices: Choices, dropped: str = "") -> None:
        self.choices, self._dropped = choices, dropped
        self.lists: dict[str, list[str]] = {}
        self._list_ids: dict[object, str] = {}

    def of(self, shape: Shape, typed: Typed | None, name: str, label: str) -> Control:
        """The control for a value of this shape, as it has been typed."""
        match shape:
            case Scalar():
                return self._scalar(shape, text_of(typed), name, label)
            case Flag():
                return Control("tick", name, label, text=text_of(typed), value=bool(typed))
            case Record():
                return self._record(shape, parts_of(typed), name, label)
            case Either():
                return self._either(shape, parts_of(typed), name, label)
            case Fixed():
                return self._fixed(shape, parts_of(typed), name, label)
            case Many() if boxes.is_one_box(shape):
                return self._lines(shape, text_of(typed), name, label)
            case Many():
                return self._many(shape, typed, name, label)
            case Rows():
                return self._rows(shape, typed, name, label)
        control = Control("prose", name, label, text=text_of(typed), is_wide=True)
        control.placeholder = "As it would be written in a pack"
        try:
            control.value = boxes.read_raw_toml(control.text)
        except BadInput as error:
            control.mistakes.append(error.cause)
        return control

    def _scalar(self, shape: Scalar, text: str, name: str, label: str) -> Control:
        value = boxes.read_scalar(shape, text, self.choices)
        control = Control("box", name, label, text=text, value=value)
        if shape.options:
            control.widget = "menu"
            control.options = {str(each): words for each, words in shape.options.items()}
            if text not in control.options:
                control.options = {text: text or "Choose…", **control.options}
        elif shape.is_prose or "\n" in text:
            control.widget, control.is_wide = "prose", True
        elif len(shape.examples) == 1 and not shape.tables:
            control.placeholder = f"Such as {next(iter(shape.examples))}"
        elif labels := self.choices.of(shape).labels:
            next_id = f"list-{len(self._list_ids)}"
            control.suggestions = self._list_ids.setdefault(self.choices.of(shape), next_id)
            if control.suggestions not in self.lists:
                self.lists[control.suggestions] = sorted(set(labels.values()), key=str.casefold)
        control.is_short = "string" not in shape.types and not shape.is_picked
        return control

    def _record(self, shape: Record, typed: dict[str, Typed], name: str, label: str) -> Control:
        control, value = Control("record", name, label), {}
        if not typed:
            typed = parts_of(boxes.typed_for(shape, None, self.choices))
        is_filled_in = False
        for key in shape.keys.values():
            part = self.for_key(key, typed.get(key.name), f"{name}.{key.name}")
            if key.is_unused and part.value is None:
                continue
            control.parts.append(part)
            if part.value is not None:
                value[key.name] = part.value
            if not is_same(part.value, _untouched_value(key)):
                is_filled_in = True
        control.value = value if is_filled_in else None
        return control

    def for_key(self, key: Key, typed: Typed | None, name: str) -> Control:
        """The control for one key of a record. An optional key at its default has no value."""
        control = self.of(key.shape, typed, name, key.label)
        control.help, control.step = key.help, slug(key.name)
        control.is_required, control.is_folded = key.is_required, not key.is_common
        if isinstance(key.shape, Scalar) and key.default not in (None, ""):
            control.placeholder = text_of(boxes.typed_for(key.shape, key.default, self.choices))
        if control.widget == "menu" and key.default is None and not key.is_required:
            control.options = {**control.options, "": "None"}
        if control.value is None and (key.is_required or key.default):
            control.value = _empty(key.shape)
        usual = bool(key.default) if isinstance(key.shape, Flag) else key.default
        if is_same(control.value, usual) and not key.is_required:
            control.value = None
        return control

    def _either(self, shape: Either, typed: dict[str, Typed], name: str, label: str) -> Control:
        word = self.of(shape.word, typed.get(WORD), f"{name}.{WORD}", label)
        more = self.of(shape.record, typed.get(MORE), f"{name}.{MORE}", f"{label}, in detail")
        control = Control("either", name, label, parts=[word, more])
        control.value = word.value if more.value is None else more.value
        if word.value is not None and more.value is not None:
            word.mistakes.append("fill in this box or the details below it, but not both")
        return control

    def _fixed(self, shape: Fixed, typed: dict[str, Typed], name: str, label: str) -> Control:
        control = Control("boxes", name, label)
        for n, item in enumerate(shape.items):
            part = self.of(item, typed.get(str(n)), f"{name}.{n}", f"{label} {n + 1}")
            part.step, part.is_short = n, True
            control.parts.append(part)
        if len(control.parts) == 2:
            for part, end in zip(control.parts, ("Lowest", "Highest"), strict=True):
                part.placeholder = end
        values = [part.value for part in control.parts]
        if None not in values:
            control.value = values
        elif any(each is not None for each in values):
            control.mistakes.append("fill in every box, or none")
        return control

    def _lines(self, shape: Many, text: str, name: str, label: str) -> Control:
        assert isinstance(shape.item, Scalar)
        control = Control("lines", name, label, text=text, placeholder="One on each line")
        control.is_wide = True
        pieces = text.split("\n")
        if boxes.is_names(shape):
            pieces = boxes.split_list(text)
            control.note = "One to a line, or all on one line with commas between."
        elif boxes.is_numbers(shape):
            control.widget, control.placeholder = "box", "Such as 10 / 30"
            control.is_wide = shape.least > _NUMBERS_IN_A_BOX
            try:
                pieces = boxes.split_numbers(text)
            except BadInput as error:
                control.mistakes.append(error.cause)
        values = [boxes.read_scalar(shape.item, each, self.choices) for each in pieces]
        control.value = _list_value(shape, [each for each in values if each is not None])
        return control

    def _many(self, shape: Many, typed: Typed | None, name: str, label: str) -> Control:
        is_boxes = isinstance(shape.item, Scalar | Either)
        control = Control("boxes" if is_boxes else "rows", name, label)
        values: list[Any] = []

        def add(number: int, row: Typed | None) -> None:
            place = f"{label} {len(control.parts) + 1}"
            part = self.of(shape.item, row, f"{name}.{number}", place)
            if not is_boxes:
                widget: Widget = "card" if isinstance(shape.item, Record) else "row"
                part = Control(widget, part.name, place, value=part.value, parts=[part])
                part.text = _summary(part.value)
            if shape.is_for_a_die:
                part.face = len(control.parts) + 1
            if part.value is not None:
                part.step = len(values)
                values.append(part.value)
            control.parts.append(part)

        rows = boxes.numbered(typed)
        for number, row in rows.items():
            if f"{name}.{number}" != self._dropped:
                add(number, row)
        number = max(rows, default=-1)
        while _needs_another(control.parts, shape, _SPARE_BOXES if is_boxes else 1):
            number += 1
            add(number, None)
        _mark_spare(control)
        control.value = _list_value(shape, values)
        return control

    def _rows(self, shape: Rows, typed: Typed | None, name: str, label: str) -> Control:
        control, rows = Control("rows", name, label), boxes.numbered(typed)
        number = max(rows, default=-1)
        rows = {n: row for n, row in rows.items() if f"{name}.{n}" != self._dropped}
        if few := few_keys(shape, self.choices):
            control.widget = "boxes"
            held = {fold(text_of(parts_of(row).get(KEY))): n for n, row in rows.items()}
            in_order = {}
            # A form sends a reference by its label, and any other key as it is.
            keys_as_sent = list(few.values() if shape.key.tables else few)
            for sent in keys_as_sent:
                number += 1
                n = held.get(fold(sent), number)
                in_order[n] = rows.get(n, {KEY: sent})
            rows = in_order | rows
        for n, row in rows.items():
            control.parts.append(self._row(shape, parts_of(row), f"{name}.{n}", control))
        if not few and not (control.parts and _is_blank(control.parts[-1])):
            control.parts.append(self._row(shape, {}, f"{name}.{number + 1}", control))
        _mark_spare(control)
        return control

    def _row(self, shape: Rows, typed: dict[str, Typed], name: str, table: Control) -> Control:
        """The control for one row of a table. A valid row is also added to `table.value`."""
        place, few = f"{table.label} {len(table.parts) + 1}", few_keys(shape, self.choices)
        key = self._scalar(shape.key, text_of(typed.get(KEY)), f"{name}.{KEY}", f"{place}, name")
        if few:
            place = f"{table.label}: {few.get(key.text, key.text)}"
        value = self.of(shape.value, typed.get(VALUE), f"{name}.{VALUE}", place)
        row = Control("row", name, place, parts=[key, value], value=value.value)
        rows = table.value or {}
        if few:
            key.widget, row.text = "hidden", few.get(key.text, key.text)
        elif isinstance(shape.value, Record):
            row.widget, row.text = "card", _summary(value.value)
            if "name" in shape.value.keys and not shape.key.is_picked:
                key.widget = "hidden"
                if key.value is None and value.value is not None:
                    key.value = _new_id(value.value, rows)
            else:
                key.label, row.text = "Name", key.text
        else:
            key.placeholder = "Pick or type…" if shape.key.is_picked else "Name"
        if row.value is None and key.widget != "hidden" and key.value is not None:
            is_text = isinstance(shape.value, Scalar) and "string" in shape.value.types
            row.value = "" if is_text else _empty(shape.value)
            if row.value is None:
                value.mistakes.append("is missing")
        if row.value is None:
            return row
        if key.value is None:
            key.mistakes.append("is missing")
        elif slug(str(key.value)) in map(slug, rows):
            row.mistakes.append("is here twice")
        else:
            row.step, table.value = slug(str(key.value)), rows
            rows[str(key.value)] = row.value
        return row


def few_keys(shape: Rows, choices: Choices) -> Mapping[str, str]:
    """If a table's keys come from a short fixed list, those keys with their labels."""
    keys = choices.all_of(shape.key) if isinstance(shape.value, Scalar | Fixed) else None
    return keys if keys and len(keys) <= _FEW_KEYS else {}


def _empty(shape: Shape) -> Any:
    """The value of blank boxes, for a key that must be written."""
    if isinstance(shape, Many):
        return []
    return {} if isinstance(shape, Rows | Record) else None


def _untouched_value(key: Key) -> Any:
    """The value of a key's control, until something is typed in it."""
    if not key.is_required:
        return None
    return False if isinstance(key.shape, Flag) else _empty(key.shape)


def _list_value(shape: Many, values: list[Any]) -> Any:
    """What to write for a list: a single item bare, if it may be, and None for no items."""
    if shape.may_be_one and len(values) == 1:
        return values[0]
    return values or None


def _is_blank(row: Control) -> bool:
    return row.value is None and all(part.value is None for part in row.parts)


def _needs_another(parts: Sequence[Control], shape: Many, spares: int) -> bool:
    """Whether a list needs one more box: to reach its least, or to end in `spares` blank ones."""
    if len(parts) < shape.least:
        return True
    if shape.most is not None and len(parts) >= shape.most:
        return False
    return len(parts) < spares or not all(map(_is_blank, parts[-spares:]))


def _mark_spare(control: Control) -> None:
    if control.widget == "rows" and control.parts:
        control.parts[-1].is_spare = _is_blank(control.parts[-1])


def _summary(record: object) -> str:
    """A few words to show for a row while it is folded."""
    if not isinstance(record, dict):
        return ""
    if record.get("name"):
        return name_of("", record)
    texts = [each for each in record.values() if isinstance(each, str)]
    return texts[0] if texts else ", ".join(record).replace("-", " ")


def _new_id(record: object, taken: Mapping[str, object]) -> str:
    """An id for a new row, from its name or from its first words."""
    words = slug(_summary(record)).split("-")
    if not (isinstance(record, dict) and record.get("name")):
        words = words[:_ID_WORDS]
    return free_id("-".join(words), set(map(slug, taken)))


def free_id(name: str, taken: Container[str]) -> str:
    """The id for this name, with a number if another entry has it."""
    key = stem = slug(name)[:_LONGEST_ID].strip("-") or "unnamed"
    number = 1
    while key in taken:
        number += 1
        key = f"{stem}-{number}"
    return key
