"""One entry's form: its controls, any other entries that are added with it, and its mistakes."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from rollsheet.campaign.own_pack import OwnPack
from rollsheet.campaign.toml_mistakes import key_path
from rollsheet.campaign.toml_statements import KeyPath
from rollsheet.core.errors import BadInput
from rollsheet.core.names import fold, near_miss, slug, tidy
from rollsheet.core.pack import Mistake, UnknownId
from rollsheet.core.words import listed
from rollsheet.editor.homebrew.choices import Choices, name_of
from rollsheet.editor.homebrew.controls import Addition, Control, Controls, free_id
from rollsheet.editor.homebrew.drafts import Draft, Verdict
from rollsheet.editor.homebrew.entries import (
    Entry,
    Section,
    entries_in,
    entry_at,
    find_section,
    general_keys,
    sections_of,
)
from rollsheet.editor.homebrew.labelling import keys_named, with_labels
from rollsheet.editor.homebrew.references import following_a_rename
from rollsheet.editor.homebrew.shapes import TEXT, Key, Record, Shape
from rollsheet.editor.homebrew.spelling import as_written
from rollsheet.editor.homebrew.typed import Typed, numbered, parts_of, text_of, typed_for

ENTRY, ALSO, TABLE, NAME = "entry", "also", "table", "name"
"""Parts of the fields' names. `ENTRY` starts the entry's own, and `ALSO` those of extra entries."""
_CONTENTS = "contents"
_NAME = Key(NAME, "Name", "What it is listed as.", TEXT, is_required=True)


class MistakeElsewhere(NamedTuple):
    """A mistake with no box on this form.

    It is in another `entry`, or if None in the pack itself.
    """

    entry: Entry | None
    message: str


class TakenNames:
    """The ids and folded names that a table uses. A removed entry's id stays taken."""

    def __init__(self, pack: OwnPack, section: Section) -> None:
        entries = entries_in(pack, section)
        self.ids = {slug(entry.id) for entry in entries}
        self.names = {fold(entry.name) for entry in entries if entry.value is not None}


class EntryBoxes:
    """The controls of one entry. For a new one `entry` is None, and `like` is a value to copy."""

    def __init__(
        self, pack: OwnPack, section: Section, entry: Entry | None, like: Any = None
    ) -> None:
        self.pack, self.section, self.entry = pack, section, entry
        self.written = entry.value if entry and like is None else like
        if entry:
            shape = entry.shape
        elif section.rows:
            shape = section.rows.value
        else:
            raise BadInput("nothing can be added to the general rules")
        self.shape: Shape = shape
        self._has_a_name = isinstance(shape, Record) and NAME in shape.keys

    @cached_property
    def _record(self) -> Record:
        """Its shape as a record. A new entry always gets a box for a name, to give its id."""
        keys = {} if self.entry or self._has_a_name else {NAME: _NAME}
        if isinstance(self.shape, Record):
            return Record(self.shape.label, keys | dict(self.shape.keys))
        own = Key(_CONTENTS, self.section.title, "", self.shape, is_required=True)
        if self.entry and not self.section.rows:
            own = general_keys(self.pack.game)[self.entry.id]._replace(is_common=True)
        return Record("", keys | {_CONTENTS: own._replace(name=_CONTENTS)})

    @property
    def about(self) -> str:
        """The help text for entries of its kind."""
        return self.shape.help if isinstance(self.shape, Record) else ""

    def start(self, choices: Choices) -> Typed:
        """The text in its boxes when the form opens."""
        is_bare = not isinstance(self.shape, Record) and self.written is not None
        return typed_for(
            self._record, {_CONTENTS: self.written} if is_bare else self.written, choices
        )

    def read(self, controls: Controls, typed: Typed | None, name: str) -> None:
        """Reads what was typed, and sets `control`, `name` and `value`."""
        self.control = controls.of(self._record, typed, name, self.section.noun)
        given = self.control.value or {}
        self.name = str(given.get(NAME) or (self.entry.name if self.entry else ""))
        self.value = self._value_in(given)
        if self.written is not None:
            plain = Controls(controls.choices)
            before = plain.of(self._record, self.start(controls.choices), name, "").value or {}
            was = self._value_in(before)
            self.value = as_written(self.shape, self.written, was, self.value, controls.choices)

    def _value_in(self, given: dict[str, Any]) -> Any:
        if not isinstance(self.shape, Record):
            return given.get(_CONTENTS)
        return {key: value for key, value in given.items() if key != NAME or self._has_a_name}

    def place(self, taken: TakenNames) -> KeyPath:
        """Its path in the pack. Its name and any new id are added to those `taken`.

        A missing or repeated name is noted as a mistake, and not raised, so that the rest is
        checked too.
        """
        is_renamed = not self.entry or fold(self.name) != fold(self.entry.name)
        if is_renamed and self.section.rows:
            box, _ = self.control.at([NAME])
            if not slug(self.name):
                box.mistakes.append("needs a letter or a digit" if self.name else "is missing")
            elif fold(self.name) in taken.names:
                box.mistakes.append(f"there is one called that in {self.section.title} already")
        taken.names.add(fold(self.name))
        if self.entry:
            return self.entry.path
        key = free_id(self.name, taken.ids)
        taken.ids.add(key)
        return self.section.id, key

    def control_at(self, path: Sequence[str | int]) -> tuple[Control, Sequence[str | int]]:
        """The control for a path inside the entry, and what is left of that path."""
        return self.control.at(path if isinstance(self.shape, Record) else [_CONTENTS, *path])


class EntryForm:
    """The form for an entry, as it opens or as it was `posted`.

    `drop` names a row to remove. `add` is `table:name`, for an extra entry to add with this one.
    `followers` has the other entries that must change because this one is renamed.
    """

    def __init__(
        self, main: EntryBoxes, posted: dict[str, Typed] | None, drop: str = "", add: str = ""
    ) -> None:
        self.main, self.pack = main, main.pack
        self.controls = Controls(Choices(self.pack.tables), drop)
        typed = {ENTRY: main.start(self.controls.choices)} if posted is None else posted
        main.read(self.controls, typed.get(ENTRY), ENTRY)
        self.also = read_extra_entries(self.pack, self.controls, typed, drop, add)
        self.followers: dict[KeyPath, Any] = {}
        self.elsewhere: list[MistakeElsewhere] = []
        self.path: KeyPath | None = None

    @property
    def all_controls(self) -> list[Control]:
        """Every control, in the order of the page."""
        return [each for boxes in (self.main, *self.also) for each in boxes.control.all()]

    @property
    def mistake_count(self) -> int:
        """How many mistakes it shows."""
        return len(self.elsewhere) + sum(len(each.mistakes) for each in self.all_controls)

    def checked(self) -> Draft | None:
        """The draft that saving would write. If there is none, the mistakes say why."""
        placed = place_all(self.pack, (self.main, *self.also))
        if self.main.entry and not self.main.control.has_mistakes:
            self.followers = following_a_rename(self.pack, self.main.entry, self.main.name)
        self.path = next(iter(placed))
        verb = "Change" if self.main.entry else "Add"
        values = {path: boxes.value for path, boxes in placed.items()}
        draft = Draft.of_entries(self.pack, f"{verb} {self.main.name}", values | self.followers)
        self.elsewhere = show_mistakes(draft, placed, self.controls.choices)
        return None if self.mistake_count else draft

    def hide_what_is_only_missing(self) -> None:
        """Clears the mistakes of unfinished boxes, which should not show until the user saves."""
        for control in self.all_controls:
            if control.is_unfinished:
                control.mistakes.clear()


def read_extra_entries(
    pack: OwnPack, controls: Controls, posted: dict[str, Typed], drop: str, add: str
) -> list[EntryBoxes]:
    """The extra entries that a form adds, less any to `drop` and with any to `add`."""
    rows = numbered(posted.get(ALSO))
    if add:
        table, _, name = add.partition(":")
        boxes = EntryBoxes(pack, find_section(pack.game, table), None)
        start = parts_of(boxes.start(controls.choices)) | {NAME: name}
        names = [parts_of(parts_of(row).get(ENTRY)).get(NAME) for row in rows.values()]
        if name not in names:
            rows[max(rows, default=-1) + 1] = {TABLE: table, ENTRY: start}
    found = []
    for number, row in rows.items():
        if (name := f"{ALSO}.{number}.{ENTRY}") != drop:
            section = find_section(pack.game, text_of(parts_of(row).get(TABLE)))
            boxes = EntryBoxes(pack, section, None)
            found.append(boxes)
            boxes.read(controls, parts_of(row).get(ENTRY), name)
            for part in boxes.control.parts:
                part.is_folded = not part.is_required
    return found


def place_all(pack: OwnPack, entries: Sequence[EntryBoxes]) -> dict[KeyPath, EntryBoxes]:
    """These entries, by the path that each has or will have in the pack."""
    sections = {each.section.id: each.section for each in entries}
    taken = {key: TakenNames(pack, section) for key, section in sections.items()}
    return {each.place(taken[each.section.id]): each for each in entries}


def show_mistakes(
    draft: Draft, placed: dict[KeyPath, EntryBoxes], choices: Choices
) -> list[MistakeElsewhere]:
    """Puts each of a draft's mistakes beside its box. It returns the new ones that have no box."""
    verdict, new = draft.verdict, draft.new_mistakes()
    if verdict.rules is None and not verdict.mistakes:
        return [MistakeElsewhere(None, verdict.error)]
    by_id = {tuple(map(slug, path)): boxes for path, boxes in placed.items()}
    elsewhere = []
    for mistake in verdict.mistakes:
        steps = tuple(slug(str(step)) for step in mistake.path)
        depth = 2 if steps[:2] in by_id else 1
        unknown = verdict.unknown.get(mistake.message)
        if boxes := by_id.get(steps[:depth]):
            control, rest = boxes.control_at(mistake.path[depth:])
            message = in_plain_words(mistake, unknown, draft.pack, choices)
            if rest and isinstance(rest[0], int):
                message = f"number {rest[0] + 1}: {message}"
            elif rest:
                message = f"{key_path(rest)}: {message}"
            if not control.mistakes:
                control.mistakes.append(message)
                control.addition = _addition(unknown, draft.pack)
            for each in boxes.control.parts:
                if each.step in keys_named(mistake):
                    each.is_called_for = True
        elif mistake in new:
            elsewhere.append(mistake_elsewhere(draft.pack, verdict, mistake))
    return elsewhere


def mistake_elsewhere(pack: OwnPack, verdict: Verdict, mistake: Mistake) -> MistakeElsewhere:
    """A mistake in words, with the entry that it is in."""
    entry = entry_at(pack, mistake.path)
    if entry is None:
        return MistakeElsewhere(
            None, f"{key_path(mistake.path)}: {with_labels(mistake, pack.game)}"
        )
    if unknown := verdict.unknown.get(mistake.message):
        return MistakeElsewhere(entry, f"it names “{unknown.typed}”")
    return MistakeElsewhere(entry, with_labels(mistake, pack.game))


def in_plain_words(
    mistake: Mistake, unknown: UnknownId | None, pack: OwnPack, choices: Choices
) -> str:
    """A mistake's message, but with names in place of ids."""
    if unknown is None:
        return with_labels(mistake, pack.game)
    sections = [sections_of(pack.game)[each] for each in unknown.sections]
    tables = [choices.tables.get(each.id) or {} for each in sections]
    names = [name_of(key, entry) for table in tables for key, entry in table.items()]
    titles = listed([each.title for each in sections], "or")
    said = f"there is no “{unknown.typed[:60]}” in {titles}"
    return f"{said}; did you mean {near}?" if (near := near_miss(unknown.typed, names)) else said


def _addition(unknown: UnknownId | None, pack: OwnPack) -> Addition | None:
    if unknown is None or not slug(name := tidy(unknown.typed)):
        return None
    table = "skills" if "skills" in unknown.sections else unknown.sections[0]
    return Addition(table, name, f"Add “{name}” to {sections_of(pack.game)[table].title}")
