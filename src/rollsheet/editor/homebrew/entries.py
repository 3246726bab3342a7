"""A game's rules tables and their entries, each of which is shipped, changed, ours or removed."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

from rollsheet.campaign.own_pack import OwnPack, key_in, value_at
from rollsheet.campaign.toml_statements import KeyPath
from rollsheet.core.errors import Missing
from rollsheet.core.game import AnyGame
from rollsheet.core.names import fold, slug
from rollsheet.editor.homebrew.choices import name_of
from rollsheet.editor.homebrew.shapes import Key, Record, Rows, Shape, shape_of

Standing = Literal["shipped", "changed", "ours", "removed"]

GENERAL = "_general"
"""The id of the section for the pack's keys that are not tables. No real id has an underscore."""
_MAIN_TABLES = (
    *("equipment", "creatures"),
    *("skills", "abilities", "attributes", "aptitudes", "careers", "templates", "species"),
    *("backgrounds", "archetypes", "advantages", "disadvantages", "aspects", "names", "lists"),
)


class Section(NamedTuple):
    """One of a pack's tables. `rows` is its shape, and is None for the `GENERAL` section."""

    id: str
    title: str
    help: str
    rows: Rows | None
    is_main: bool = False

    @property
    def noun(self) -> str:
        """What one of its entries is called."""
        if self.rows and isinstance(self.rows.value, Record):
            label = self.rows.value.label
            return label if label[:2].isupper() else label[:1].lower() + label[1:]
        return "entry"


class Entry(NamedTuple):
    """An entry's `value` now, and as the game `shipped` it.

    Either is None if it is absent there.
    """

    section: Section
    id: str
    name: str
    shape: Shape
    value: Any
    shipped: Any

    @property
    def path(self) -> KeyPath:
        """Where it is in the pack."""
        return (self.section.id, self.id) if self.section.rows else (self.id,)

    @property
    def standing(self) -> Standing:
        """How it compares with what the game ships."""
        if self.value == self.shipped:
            return "shipped"
        if self.value is None:
            return "removed"
        return "ours" if self.shipped is None and self.section.rows else "changed"


@cache
def sections_of(game: AnyGame) -> dict[str, Section]:
    """A game's tables by id, starting with those that groups most often add to."""
    keys = shape_of(game).keys.values()
    tables = [key for key in keys if isinstance(key.shape, Rows)]
    main = {key.name for key in tables if key.is_required}.union(_MAIN_TABLES)
    order = {name: place for place, name in enumerate(_MAIN_TABLES)}
    sections = {
        key.name: Section(key.name, key.label, key.help, key.shape, key.name in main)
        for key in sorted(tables, key=lambda key: (order.get(key.name, len(order)), key.label))
        if isinstance(key.shape, Rows)
    }
    about = "The game's own numbers, and its name on the sheets."
    return sections | {GENERAL: Section(GENERAL, "General rules", about, None)}


def find_section(game: AnyGame, section_id: str) -> Section:
    """The game's table with this id, or `Missing`."""
    if section_id not in sections_of(game):
        raise Missing(f"{game.name} has no table {section_id[:60]!r}")
    return sections_of(game)[section_id]


def general_keys(game: AnyGame) -> dict[str, Key]:
    """The pack's keys that hold a single value, and not a table of entries."""
    return {name: key for name, key in shape_of(game).keys.items() if name not in sections_of(game)}


def entries_in(pack: OwnPack, section: Section) -> list[Entry]:
    """A table's entries in the pack's order, and then those that were removed."""
    if section.rows is None:
        return [
            Entry(
                section, name, key.label, key.shape, pack.tables.get(name), pack.shipped.get(name)
            )
            for name, key in general_keys(pack.game).items()
        ]
    now, shipped = (_table(value_at(each, [section.id])) for each in (pack.tables, pack.shipped))
    unmatched = {slug(key): key for key in shipped}
    found = []
    for key, value in now.items():
        own = shipped.get(unmatched.pop(slug(key), ""))
        found.append(Entry(section, key, name_of(key, value), section.rows.value, value, own))
    for key in unmatched.values():
        own = shipped[key]
        found.append(Entry(section, key, name_of(key, own), section.rows.value, None, own))
    return found


def all_entries(pack: OwnPack) -> Iterator[Entry]:
    """The entries of every table."""
    for section in sections_of(pack.game).values():
        yield from entries_in(pack, section)


def find_entry(pack: OwnPack, section: Section, entry_id: str) -> Entry | None:
    """The entry with this id, even if it was removed."""
    entries = {entry.id: entry for entry in entries_in(pack, section)}
    return entries.get(key_in(entries, entry_id) or "")


def entry_at(pack: OwnPack, path: tuple[str | int, ...]) -> Entry | None:
    """The entry that a path into the pack leads through."""
    sections, steps = sections_of(pack.game), list(map(str, path))
    if len(steps) > 1 and steps[0] in sections:
        return find_entry(pack, sections[steps[0]], steps[1])
    return find_entry(pack, sections[GENERAL], steps[0]) if steps else None


def search(entries: list[Entry], typed: str) -> list[Entry]:
    """The entries that contain every typed word. Those that have them in their names come first."""
    words = [fold(word) for word in typed.split()]

    def has_every_word(text: str) -> bool:
        text = text.casefold().replace("'", "").replace("-", "")
        return all(word in text for word in words)

    def all_text(entry: Entry) -> str:
        return " ".join([entry.name, *texts_in(entry.value or entry.shipped)])

    found = [entry for entry in entries if has_every_word(all_text(entry))]
    return sorted(found, key=lambda entry: not has_every_word(entry.name))


def texts_in(value: object) -> Iterator[str]:
    """Every word and number in a value."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from texts_in(each)
    elif value is not None:
        yield str(value)


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
