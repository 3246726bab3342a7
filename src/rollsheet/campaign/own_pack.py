"""The pack that the Homebrew page writes: the last of a game's packs, or else a new one."""

import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from rollsheet.campaign.all_or_none import Replacement
from rollsheet.campaign.pack_merging import EXTENDS, REMOVE
from rollsheet.campaign.pack_text import ENTRY_DEPTH, changed_text
from rollsheet.campaign.packs import Layer, layers_of, merged_tables
from rollsheet.campaign.table_rules import (
    CAMPAIGN_FILE,
    PACKS,
    HouseRules,
    TableRules,
    read_campaign_file,
)
from rollsheet.campaign.toml_editing import is_same
from rollsheet.campaign.toml_files import (
    ANY_TOML,
    editable_text,
    read_bytes,
    read_if_there,
    with_line_ends,
)
from rollsheet.campaign.toml_statements import KeyPath
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyGame
from rollsheet.core.names import slug
from rollsheet.core.removals import Table

_NEW_PACK = """\
# Our homebrew for {name}. It holds only what differs from the game.
{extends} = "{game}"
"""
_TRIALS_BETWEEN_CLEARING_CACHES = 40
_trials = count(1)


def key_in(table: object, key: str) -> str | None:
    """The table's own spelling of a key, or None if it has no such key."""
    if not isinstance(table, dict):
        return None
    if key in table:
        return key
    return next((own for own in table if slug(own) == slug(key)), None)


def value_at(tables: object, path: Sequence[str]) -> Any:
    """What is at a path of keys, however they are spelt, or None."""
    for step in path:
        if not isinstance(tables, dict) or (key := key_in(tables, step)) is None:
            return None
        tables = tables[key]
    return tables


class OwnPack:
    """One game's homebrew in a campaign, and the pack file that changes are written in.

    `data` is that file's bytes, or None if it does not exist yet.
    """

    def __init__(self, table: TableRules, game: AnyGame) -> None:
        self.table, self.game = table, game
        self.house = table.house_rules(game.id)
        self.names = self.house.packs or (f"{game.id}-homebrew.toml",)
        self.path = table.pack_path(self.names[-1])
        self.data = read_if_there(self.path)

    @property
    def blank(self) -> bytes:
        """A pack that changes nothing."""
        return _NEW_PACK.format(name=self.game.name, extends=EXTENDS, game=self.game.id).encode()

    @property
    def is_switched_off(self) -> bool:
        """Whether the file is there, but not among the table's packs."""
        return self.data is not None and not self.house.packs

    @cached_property
    def layers(self) -> list[Layer]:
        """The homebrew files that apply over the game's own pack, in order; or `BadInput`."""
        if self.data is None and not self.house.packs:
            return [Layer(self.path, self.blank)]
        return list(layers_of(self.game, [self.table.pack_path(name) for name in self.names]))

    @cached_property
    def tables(self) -> Table:
        """The game's TOML tables with all homebrew applied, not yet validated."""
        return merged_tables(self.game, self.house.options, self.layers)

    @cached_property
    def shipped(self) -> Table:
        """The game's TOML tables with no homebrew."""
        return merged_tables(self.game, self.house.options, [])

    def with_entries(self, entries: Mapping[KeyPath, Any]) -> Layer:
        """The pack file, changed so that each path has its new value. None removes an entry."""
        *earlier, top = self.layers
        below = merged_tables(self.game, self.house.options, earlier)
        changed = self._changed(top, below, entries, whole=[])
        # Some keys have side effects. A name list's `given` replaces all its names, and a `name`
        # makes an entry replace an edition's. An entry that comes out wrong is written out whole.
        laid = merged_tables(self.game, self.house.options, [*earlier, changed])
        whole = [path for path, value in entries.items() if value_at(laid, path) != value]
        return self._changed(top, below, entries, whole) if whole else changed

    def _changed(
        self, top: Layer, below: Table, entries: Mapping[KeyPath, Any], whole: Sequence[KeyPath]
    ) -> Layer:
        """The `top` file, changed to say only how each entry differs from the tables `below` it.

        The entries in `whole` are written out in full instead.
        """
        own = {key: dict(part) if type(part) is dict else part for key, part in top.table.items()}
        removals = own[REMOVE] if isinstance(own.get(REMOVE), list) else []
        for path, wanted in entries.items():
            steps = _steps(".".join(map(slug, path)))
            is_table_removed = len(path) > 1 and steps[:1] in map(_steps, removals)
            base = None if is_table_removed else value_at(below, path)
            is_put_back = wanted == value_at(self.shipped, path)
            written = None if is_put_back else value_at(own, path)
            gone: list[KeyPath] = []
            difference = _difference(base, wanted, written, path, gone)
            _put(own, path, wanted if path in whole else difference)

            # Removals inside this entry are replaced by those that it needs now. Others stay.
            needed = [".".join(map(slug, each)) for each in gone]
            others = [each for each in removals if _steps(each)[: len(steps)] != steps]
            removals = [each for each in removals if each in others or each in needed]
            removals += [each for each in needed if each not in removals]
        if removals or own.get(REMOVE):
            _put(own, (REMOVE,), removals or None)
        text = changed_text(editable_text(top.data), top.table, own)
        return Layer(top.path, with_line_ends(text, top.data).encode(errors="replace"))

    def changes_to_switch_on(self) -> list[Replacement]:
        """The change to `campaign.toml` that adds this pack, or none if it is there."""
        return [] if self.house.packs else [self._with_packs(self.names)]

    def changes_to_switch_off(self) -> list[Replacement]:
        """The change to `campaign.toml` that takes this pack out, or none if it is not there."""
        return [self._with_packs(self.names[:-1])] if self.house.packs else []

    def _with_packs(self, packs: tuple[str, ...]) -> Replacement:
        return self.with_house_rules(self.house._replace(packs=packs))

    def with_house_rules(self, house: HouseRules) -> Replacement:
        """The change to `campaign.toml` that gives the game these options and packs."""
        source = self.table.source()
        held = read_campaign_file(source, str(self.table.file))
        house_rules = {**held.house_rules, self.game.id: house}
        data = held._replace(house_rules=house_rules).written_over(source)
        return Replacement(self.table.file, source, data)

    @contextmanager
    def trial_rules(self, changes: Sequence[Replacement]) -> Iterator[TableRules]:
        """The table's rules as they would be after these changes, in a temporary folder."""
        files: dict[str, bytes | None] = {}
        paths = [*self.table.pack_folder.glob(ANY_TOML), *self._packs_outside_their_folder()]
        for path in paths:
            with suppress(BadInput):
                files[path.name] = read_bytes(self.table.pack_path(path.name))
        files[CAMPAIGN_FILE] = self.table.source()
        files |= {each.path.name: each.new for each in changes}
        if next(_trials) % _TRIALS_BETWEEN_CLEARING_CACHES == 0:
            _forget_packs(self.game)
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch) / PACKS).mkdir()
            (folder.parent / CAMPAIGN_FILE).write_bytes(files.pop(CAMPAIGN_FILE) or b"")
            for name, data in files.items():
                if data is not None:
                    (folder / name).write_bytes(data)
            yield TableRules(folder.parent)

    def _packs_outside_their_folder(self) -> list[Path]:
        """Packs may also lie beside `campaign.toml`, among the characters."""
        found = []
        for path in self.table.root.glob(ANY_TOML):
            with suppress(BadInput):
                if EXTENDS.encode() in read_bytes(path):
                    found.append(path)
        return found


def _forget_packs(game: AnyGame) -> None:
    """Clears the game's caches, which would otherwise keep every trial pack in memory."""
    package = f"{game.create.__module__.rpartition('.')[0]}."
    for name, module in list(sys.modules.items()):
        if not name.startswith(package):
            continue
        for member in list(vars(module).values()):
            if hasattr(member, "cache_clear") and member.__module__ == name:
                member.cache_clear()


def _steps(removal: object) -> list[str]:
    return [slug(step) for step in str(removal).split(".")]


def _difference(base: Any, wanted: Any, written: Any, path: KeyPath, gone: list[KeyPath]) -> Any:
    """What a pack must say to turn `base` into `wanted`, or None if it need say nothing.

    Paths that it must remove are appended to `gone`. Keys that the pack has `written` already are
    kept, even where they only repeat the game's own values.
    """
    if wanted is None:
        if base is not None:
            gone.append(path)
        return None
    if not (isinstance(base, dict) and isinstance(wanted, dict)):
        return None if written is None and is_same(base, wanted) else wanted
    written = written if isinstance(written, dict) else {}
    merged_order = [key for key in base | written | wanted if key in wanted]
    if len(path) > ENTRY_DEPTH and merged_order != list(wanted):
        # Merging keeps the old order of rows, so to reorder them the old ones must be removed.
        gone.append(path)
        return wanted
    gone += [(*path, key) for key in base if key_in(wanted, key) is None]
    changes = {}
    keys = [*written, *(key for key in wanted if key_in(written, key) is None)]
    for key in keys:
        old, new, own = value_at(base, [key]), value_at(wanted, [key]), value_at(written, [key])
        if new is None:
            continue
        if (change := _difference(old, new, own, (*path, key), gone)) is not None:
            changes[key] = change
    return changes or None


def _put(own: Table, path: KeyPath, value: object) -> None:
    """Sets the value at a path, or removes it for None. A table that is left empty is removed."""
    key = key_in(own, path[0]) or path[0]
    if len(path) > 1:
        table = own[key] if isinstance(own.get(key), dict) else {}
        _put(table, path[1:], value)
        value = table or None
    if value is None:
        own.pop(key, None)
    else:
        own[key] = value
