"""What a table's packs add for a character who was made without them.

A character keeps the packs that it was made under. New gear, skills and the like in the table's
other packs change nothing about it, so it has those too, with no rebuild.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from rollsheet.campaign.packs import BrokenPack, Layer, layers_of, merged_tables, rules_with_layers
from rollsheet.campaign.toml_writing import toml_text
from rollsheet.core.game import AnyGame, AnyRules
from rollsheet.core.names import slug
from rollsheet.core.removals import Table


class Additions(NamedTuple):
    """A character's `rules` with what the table's packs add to them.

    `changes_more` is true if those packs also change or remove something, which takes a rebuild.
    `offers_more` is true if they add careers or the like, which matter only during creation.
    """

    rules: AnyRules
    changes_more: bool
    offers_more: bool


def with_additions(own: AnyRules, own_packs: Sequence[Path], packs: Sequence[Path]) -> Additions:
    """The rules of a character with its `own_packs`, at a table that has these `packs`."""
    return _additions(own, layers_of(own.game, own_packs), layers_of(own.game, packs))


@lru_cache(maxsize=64)
def _additions(
    own: AnyRules, layers: tuple[Layer, ...], table_layers: tuple[Layer, ...]
) -> Additions:
    game = own.game
    before = merged_tables(game, own.options, layers)
    after = merged_tables(game, own.options, tuple(dict.fromkeys([*layers, *table_layers])))
    added: dict[str, Table] = {}
    changes_more, offers_more = _has_lost_a_key(before, after), False
    for name, table in after.items():
        old = before.get(name, {})
        if table == old:
            continue
        if not isinstance(table, dict):
            changes_more = True
            continue
        if _has_lost_a_key(old, table):
            changes_more = True
        for key, entry in table.items():
            is_new = key not in old
            if not is_new and entry == old[key]:
                continue
            is_open = name in game.pack.open_tables
            if is_open and (is_new or _only_holds_more(game, old[key], entry)):
                added.setdefault(name, {})[key] = entry
            elif name in game.pack.starting_tables and is_new:
                offers_more = True
            else:
                changes_more = True

    # Entries that do not load are dropped: a new skill may need an attribute that was left out.
    while any(added.values()):
        layer = Layer(table_layers[-1].path, toml_text(added).encode())
        try:
            return Additions(rules_with_layers(own, (*layers, layer)), changes_more, offers_more)
        except BrokenPack as broken:
            changes_more = True
            added = _without(added, [mistake.path for mistake in broken.mistakes])
    return Additions(own, changes_more, offers_more)


def _has_lost_a_key(before: Mapping[str, Any], after: Mapping[str, Any]) -> bool:
    return any(key not in after for key in before)


def _only_holds_more(game: AnyGame, old: Table, new: Table) -> bool:
    """Whether an entry only gains what `Pack.inner` lists, such as a skill's specializations."""
    inner = game.pack.inner
    changed = [key for key in old.keys() | new.keys() if old.get(key) != new.get(key)]
    is_inner = all(list(inner({key: new.get(key)})) for key in changed)
    return is_inner and set(inner(old)) <= set(inner(new))


def _without(added: dict[str, Table], places: Sequence[Sequence[str | int]]) -> dict[str, Table]:
    """The tables without the entries at these places. If that removes nothing, it gives up all."""
    faulty = {(place[0], slug(str(place[1]))) for place in places if len(place) > 1}
    left = {
        name: {key: entry for key, entry in table.items() if (name, slug(key)) not in faulty}
        for name, table in added.items()
    }
    return {} if left == added else left
