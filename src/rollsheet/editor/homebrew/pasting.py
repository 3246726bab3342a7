"""Pasting rows from a spreadsheet as entries.

Each row fills in an entry's form, which checks it.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rollsheet.campaign.own_pack import OwnPack
from rollsheet.core.errors import BadInput
from rollsheet.core.names import find, fold
from rollsheet.core.vocabulary import NOTHING
from rollsheet.core.words import counted, one_line, plain
from rollsheet.editor.command import mark
from rollsheet.editor.homebrew.choices import Choices
from rollsheet.editor.homebrew.controls import Addition, Controls
from rollsheet.editor.homebrew.drafts import Draft
from rollsheet.editor.homebrew.entries import Section, Standing, entries_in
from rollsheet.editor.homebrew.forms import (
    ENTRY,
    NAME,
    EntryBoxes,
    MistakeElsewhere,
    place_all,
    read_extra_entries,
    show_mistakes,
)
from rollsheet.editor.homebrew.shapes import Either, Fixed, Flag, Key, Many, Record, Rows, Scalar
from rollsheet.editor.homebrew.typed import (
    KEY,
    TICKED,
    VALUE,
    WORD,
    Typed,
    is_names,
    is_numbers,
    is_one_box,
    numbered,
    parts_of,
    split_list,
    text_of,
)
from rollsheet.editor.homebrew.units import BRACKET, converted, unit_of, with_unit
from rollsheet.formats.reading.tables import Row, delimited, top_row

MOST_ROWS = 2_000
_OTHER_HEADINGS = {
    NAME: ("item", "weapon", "armour", "armor", "skill", "creature"),
    "blurb": ("description", "notes", "note", "remarks", "comments"),
    "kg": ("weight", "wt", "mass"),
    "price": ("cost", "cr", "credits"),
    "damage": ("dmg", "dam"),
    "ranges": ("range", "rng"),
    "rounds": ("ammo", "magazine", "mag", "shots"),
    "piercing": ("ap", "pen", "penetration"),
    "protection": ("armour", "armor", "av"),
    "category": ("type",),
}
_FOR_OTHER_COLUMNS = ("extra", "values")
"""The keys that take any column with no key of its own: gear's extras, and a creature's values."""
_BANDS = ("short", "medium", "long", "extreme")
_TRAITS = ("traits", "trait", "special", "qualities", "properties")
_IN_TRAITS = {
    "piercing": r"(?:ap|pierces|piercing|armou?r[ -]piercing)[ :-]*\(?([0-9][0-9d+]*)\)?",
    "blast": r"blast[ :]*\(?([0-9]+) ?m?\)?",
    "stun": r"stuns?()",
}
"""The statistics that a column of traits may give, each with the pattern that finds it."""
_TOTALS = ("total", "totals", "subtotal", "grandtotal")
_YES, _NO = ("yes", "y", "true", "x", "1", "✓"), ("no", "n", "false", "0")


class Column(NamedTuple):
    """A column's heading, and the `key` that it fills in, which is None if it is not read.

    If it `is_a_row`, it fills in one row of that key's table, under its heading.
    """

    heading: str
    key: Key | None
    is_a_row: bool = False
    unit: str = ""
    band: int | None = None
    """The index in `_BANDS` of the one range that it gives, for a heading such as Short."""


class PastedRow(NamedTuple):
    """A row with its place in the text, and the entry that it adds or changes."""

    number: int
    cells: Row
    boxes: EntryBoxes
    read_as: dict[int, str]
    """How a cell was read, by its index, where that differs from its text."""

    @property
    def standing(self) -> Standing:
        """How its entry compares with the one that is there now."""
        if self.boxes.entry is None:
            return "ours"
        return "shipped" if self.boxes.value == self.boxes.entry.value else "changed"

    @property
    def effect(self) -> str:
        """What pasting it does, in a word or two."""
        return {"ours": "new", "changed": "changes"}.get(self.standing, "the same")

    @property
    def mistakes(self) -> list[tuple[str, Addition | None]]:
        """Each mistake in it, with any entry that could be added to mend that."""
        found: list[tuple[str, Addition | None]] = []
        for part in self.boxes.control.parts:
            for control in part.all():
                found += [(f"{part.label}: {each}", control.addition) for each in control.mistakes]
        return found + [(message, None) for message in self.boxes.control.mistakes]


def can_be_pasted(section: Section) -> bool:
    """Whether a table's entries are records with names."""
    shape = section.rows.value if section.rows else None
    return isinstance(shape, Record) and NAME in shape.keys


def keys_of(section: Section) -> list[Key]:
    """The keys that a column can hold."""
    if not (section.rows and isinstance(section.rows.value, Record) and can_be_pasted(section)):
        raise BadInput(f"rows cannot be pasted into {section.title}")
    return [
        key for key in section.rows.value.keys.values() if _fits_a_cell(key) and not key.is_unused
    ]


class Paste:
    """Pasted text, read as `rows` under `columns`. If it has no mistake, there is a `draft`.

    `passed_over` has the subheadings that were skipped, by row number. `posted`, `drop` and `add`
    give the extra entries in `also`: see `read_extra_entries`.
    """

    def __init__(
        self,
        pack: OwnPack,
        section: Section,
        text: str,
        posted: dict[str, Typed],
        drop: str = "",
        add: str = "",
    ) -> None:
        self.pack, self.section, self._keys = pack, section, keys_of(section)
        self.controls = Controls(Choices(pack.tables), drop)
        table = delimited(text, self._is_headings)
        if table is None or (top := top_row(table, self._is_headings)) is None:
            raise BadInput("copy the row of headings too. One of them must be Name")
        self.columns = [_with_its_unit(each) for each in self._columns(table[top])]
        self._known = {fold(e.name): e for e in entries_in(pack, section) if e.value is not None}
        filled = [
            (number, cells)
            for number, cells in enumerate(table[top + 1 :], top + 2)
            if _is_an_entry(cells) and cells != table[top]
        ]
        self.passed_over = self._section_headings(filled)
        filled = [(number, cells) for number, cells in filled if number not in self.passed_over]
        if not 0 < len(filled) <= MOST_ROWS:
            raise BadInput(
                f"expected 1 to {MOST_ROWS:,} rows under the headings, not {len(filled):,}"
            )
        self.also = read_extra_entries(pack, self.controls, posted, drop, add)
        self.rows = [self._row(number, cells) for number, cells in filled]
        self.elsewhere: list[MistakeElsewhere] = []
        self.draft = self._checked()

    @property
    def replaces(self) -> str:
        """A mark of the entries that the rows change, as they are now."""
        changed = [row.boxes.entry.value for row in self.rows if row.boxes.entry]
        return mark(repr(changed))

    def _is_headings(self, row: Row) -> bool:
        """Whether a row is the headings: it has a Name column.

        A cell that still holds a tab or a bar shows that the text was split at the wrong character.
        """
        if any(re.search("[\t|]", cell) for cell in row):
            return False
        return any(column.key and column.key.name == NAME for column in self._columns(row))

    def _section_headings(self, rows: Sequence[tuple[int, Row]]) -> dict[int, str]:
        """The rows that are only subheadings, by number: those with one cell, among rows with more.

        Outside the equipment, an entry may need nothing but its name. So there a subheading must
        also be in capitals or end in a colon.
        """
        filled = {
            number: [each.strip() for each in cells if each.strip()] for number, cells in rows
        }
        alone = {number: cells[0] for number, cells in filled.items() if len(cells) == 1}
        if len(alone) == len(filled):
            return {}
        return {
            number: one_line(text)
            for number, text in alone.items()
            if self.section.id == "equipment" or text.isupper() or text.endswith(":")
        }

    def _columns(self, headings: Row) -> list[Column]:
        """Matches each heading to a key, by its name, its label or `_OTHER_HEADINGS`."""
        words = [fold(BRACKET.sub("", heading)) for heading in headings]
        found: dict[int, Key] = {}
        own = [(key, (key.name, key.label)) for key in self._keys]
        customary = [(key, _OTHER_HEADINGS.get(key.name, ())) for key in self._keys]
        for key, spellings in [*own, *customary]:
            places = [n for n, word in enumerate(words) if word in map(fold, spellings)]
            if key not in found.values() and (free := [n for n in places if n not in found]):
                found[free[0]] = key
        # A list of careers may well have its names under Career.
        if words[:1] == [fold(self.section.noun)] and self._keys[0] not in found.values():
            found[0] = self._keys[0]
        others = next((key for key in self._keys if key.name in _FOR_OTHER_COLUMNS), None)
        ranges = next((key for key in self._keys if key.name == "ranges"), None)
        columns = []
        for n, heading in enumerate(map(one_line, headings)):
            band = words[n].removeprefix("range").removesuffix("range")
            if n in found:
                columns.append(Column(heading, found[n]))
            elif band in _BANDS and ranges and ranges not in found.values():
                columns.append(Column(heading, ranges, band=_BANDS.index(band)))
            else:
                columns.append(Column(heading, others if words[n] else None, is_a_row=True))
        return columns

    def _row(self, number: int, cells: Row) -> PastedRow:
        given = {
            place: cell.strip()
            for place, cell in enumerate(cells[: len(self.columns)])
            if plain(cell).strip().lower() not in ("", *NOTHING)
        }
        keys = {place: self.columns[place].key for place in given}
        name = next((given[n] for n, key in keys.items() if key and key.name == NAME), "")
        boxes = EntryBoxes(self.pack, self.section, self._known.pop(fold(name), None))
        reader = _RowReader(parts_of(boxes.start(self.controls.choices)), self._keys)
        reader.read(self.columns, given)
        boxes.read(self.controls, reader.typed, ENTRY)
        if any(cell.strip() for cell in cells[len(self.columns) :]):
            reader.faults.append("has more cells than there are headings")
        boxes.control.mistakes += reader.faults
        return PastedRow(number, cells, boxes, reader.read_as)

    def _checked(self) -> Draft | None:
        placed = place_all(self.pack, [*(row.boxes for row in self.rows), *self.also])
        values = {path: boxes.value for path, boxes in placed.items()}
        what = f"Paste {counted(len(self.rows), 'row')} into {self.section.title}"
        draft = Draft.of_entries(self.pack, what, values)
        self.elsewhere = show_mistakes(draft, placed, self.controls.choices)
        has_mistakes = any(boxes.control.has_mistakes for boxes in placed.values())
        return None if self.elsewhere or has_mistakes else draft


class _RowReader:
    """Fills in an entry's boxes, `typed`, from the cells of one row."""

    def __init__(self, typed: dict[str, Typed], keys: Sequence[Key]) -> None:
        self.typed, self._keys = typed, keys
        self.read_as: dict[int, str] = {}
        self.faults: list[str] = []
        self._bands: dict[int, str] = {}

    def read(self, columns: Sequence[Column], cells: dict[int, str]) -> None:
        """Reads the cells. Traits go first, so that a statistic's own column overrides them."""
        for place in sorted(cells, key=lambda place: not columns[place].is_a_row):
            if key := columns[place].key:
                try:
                    self._read_cell(place, columns[place], key, cells[place])
                except BadInput as error:
                    self.faults.append(f"{key.label}: {error.cause}")
        if self._bands:
            self.typed["ranges"] = " / ".join(text for _, text in sorted(self._bands.items()))
            nearer = [each for each in columns if each.band in range(max(self._bands))]
            if missing := [each.heading for each in nearer if each.band not in self._bands]:
                self.faults.append(f"{missing[0]}: is missing, though a longer range is given")

    def _read_cell(self, place: int, column: Column, key: Key, cell: str) -> None:
        if column.is_a_row:
            if key.name == "extra" and fold(column.heading) in _TRAITS:
                cell = self._other_traits(place, cell)
            if cell:
                self.typed[key.name] = _with_row(self.typed[key.name], column.heading, cell)
            return
        if column.band is not None:
            # Of `3-10`, only the far end counts.
            cell = re.sub(r"^[0-9]+ ?- ?", "", plain(cell))
            cell = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", cell)
        if numbers := converted(cell, key.name, column.unit):
            cell = numbers
            self.read_as[place] = with_unit(numbers, key.name)
        if column.band is None:
            self.typed[key.name] = _boxes_from_cell(key, cell)
        else:
            self._bands[column.band] = cell

    def _other_traits(self, place: int, cell: str) -> str:
        """Reads the traits that the game knows from `AP 5, Scope`, and returns the rest."""
        rest, taken = split_list(cell), []
        for key in self._keys:
            if key.name not in _IN_TRAITS:
                continue
            for trait in rest:
                if found := re.fullmatch(_IN_TRAITS[key.name], plain(trait), re.IGNORECASE):
                    self.typed[key.name] = found[1] or TICKED
                    taken.append(f"{key.label} {found[1]}".strip())
                    rest.remove(trait)
                    break
        if not taken:
            return cell
        self.read_as[place] = ", ".join([*taken, *rest])
        return ", ".join(rest)


def _with_its_unit(column: Column) -> Column:
    if column.key is None or column.is_a_row:
        return column
    return column._replace(unit=unit_of(column.heading, column.key.name))


def _is_an_entry(cells: Row) -> bool:
    """Whether a row holds an entry, and is not blank, a ruled line or a total."""
    first = next((cell for cell in cells if any(map(str.isalnum, cell))), "")
    return bool(first) and fold(first).rstrip(":") not in _TOTALS


def _fits_a_cell(key: Key) -> bool:
    match key.shape:
        case Many(item) | Rows(_, item):
            return isinstance(item, Scalar | Either)
    return isinstance(key.shape, Scalar | Flag | Fixed)


def _boxes_from_cell(key: Key, cell: str) -> Typed:
    """The boxes of a key, filled in from one cell."""
    parts = split_list(cell)
    match key.shape:
        case Flag():
            if cell.lower() not in (*_YES, *_NO):
                raise BadInput(f"expected yes or no, not {cell[:60]!r}")
            return TICKED if cell.lower() in _YES else ""
        case Scalar(options=options) if options:
            return find(cell, {str(value): words for value, words in options.items()}) or cell
        case Many() as many if is_one_box(many):
            return cell if is_numbers(many) or is_names(many) else "\n".join(parts)
        case Many(Either()):
            return {str(n): {WORD: part} for n, part in enumerate(parts)}
        case Many():
            return {str(n): part for n, part in enumerate(parts)}
        case Fixed():
            ends = re.split(r"\s*(?:[/,;]|\bto\b|(?<=\w)-)\s*", plain(cell))
            if len(ends) != len(key.shape.items):
                raise BadInput(f"expected {len(key.shape.items)} values, as in 2 / 4")
            return {str(n): part for n, part in enumerate(ends)}
        case Rows():
            rows: Typed = {}
            for part in parts:
                name, _, value = part.rpartition(":" if ":" in part else " ")
                rows = _with_row(rows, name.strip(), value.strip())
            return rows
    return cell


def _with_row(typed: Typed, key: str, value: str) -> Typed:
    """The boxes of a table with this row set: in place of one with the same key, or at the end."""
    rows = numbered(typed)
    same = (n for n, row in rows.items() if fold(text_of(parts_of(row).get(KEY))) == fold(key))
    return parts_of(typed) | {str(next(same, len(rows))): {KEY: key, VALUE: value}}
