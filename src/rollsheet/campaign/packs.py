"""Loading packs: a game's own, homebrew applied over it, and a crew in a file of its own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from rollsheet.campaign.compiled_packs import compiled_pack
from rollsheet.campaign.disk import file_in
from rollsheet.campaign.extras_mistakes import list_mistakes, number_mistakes
from rollsheet.campaign.pack_merging import (
    EXTENDS,
    REMOVE,
    apply_removals,
    merge_tables,
    steps_present,
    with_whole_names,
    without_bad_keys,
)
from rollsheet.campaign.toml_files import ANY_TOML, parse_toml, read_bytes, read_toml
from rollsheet.campaign.toml_mistakes import key_path, mistakes_in, validated
from rollsheet.core import limits
from rollsheet.core.errors import BadInput, Missing, located
from rollsheet.core.game import AnyGame, AnyRules, Rules
from rollsheet.core.names import find, fold, slug
from rollsheet.core.options import defaults, read_options
from rollsheet.core.pack import Crew, Mistake, Pack, UnknownId
from rollsheet.core.removals import Contents, Table
from rollsheet.core.words import counted, listed
from rollsheet.games import find_game, game_ids, installed_game

_MOST_PLACES = 4


class Layer(NamedTuple):
    """One homebrew file as it was read."""

    path: Path
    data: bytes

    @property
    def table(self) -> Table:
        """The file's TOML tables. They are cached, so callers must not change them."""
        return _parsed(self)


class BrokenPack(BadInput):
    """Packs that are valid TOML, but have `mistakes`.

    Where a mistake is only a reference to a missing entry, `unknown` maps its message to that id.
    """

    mistakes: Sequence[Mistake] = ()
    unknown: Mapping[str, UnknownId] = {}


def load_rules(
    game: AnyGame | str,
    options: Mapping[str, object] | None = None,
    packs: Sequence[str | PathLike[str]] = (),
) -> AnyRules:
    """A game under these house rules, with these pack files laid over its own in order.

    `game` is a game's id, or a `Game`. House rules that are left out keep their defaults. An
    unknown game or house rule, or a mistake in a pack, raises `BadInput`.

    >>> import rollsheet
    >>> rules = rollsheet.load_rules("traveller", {"max-terms": 2})
    >>> rollsheet.roll(rules).sheet.stat("terms").value <= 2
    True
    """
    game = find_game(game) if isinstance(game, str) else game
    values = defaults(game.options)
    values |= read_options(game.options, options or {})
    paths = [Path(pack) for pack in packs]
    names = tuple(dict.fromkeys(path.name for path in paths))
    return _rules(game, layers_of(game, paths), names, tuple(values.items()))


def rules_with_layers(rules: AnyRules, layers: tuple[Layer, ...]) -> AnyRules:
    """These rules with their pack built from other layers. The packs' names stay as they were."""
    return _rules(rules.game, layers, rules.packs, tuple(rules.options.items()))


def layers_of(game: AnyGame, packs: Sequence[Path]) -> tuple[Layer, ...]:
    """These packs and all that they extend, each once, in the order in which they apply."""
    layers: dict[Layer, None] = {}
    for path in packs:
        its_game, chain = read_chain(path)
        if its_game.id != game.id:
            raise BadInput(f"is a pack for {its_game.id}, not for {game.id}", str(path))
        layers |= dict.fromkeys(chain)
    return tuple(layers)


def read_chain(path: Path) -> tuple[AnyGame, list[Layer]]:
    """The game that a pack is for, and its chain of files: those that it extends, then itself.

    A pack can extend only a game, or a file in its own folder.
    """
    chain: list[Layer] = []
    while True:
        if not path.is_file():
            beside = [each.name for each in path.parent.glob(ANY_TOML)]
            near = find(f"{path.name}.toml", beside) or find(path.name, beside)
            advice = f"; did you mean {near!r}?" if near else ""
            raise Missing(f"there is no such pack{advice}", str(path))
        if any(layer.path == path for layer in chain):
            loop = " extends ".join([*(layer.path.name for layer in chain), path.name])
            raise BadInput(f"packs extend each other in a loop: {loop}", str(chain[0].path))
        if len(chain) == limits.PACK_CHAIN:
            raise BadInput(f"extends more than {limits.PACK_CHAIN} packs", str(chain[0].path))
        chain.append(Layer(path, read_bytes(path)))
        parent = chain[-1].table.get(EXTENDS)
        try:
            if not isinstance(parent, str):
                raise BadInput(f'expected a game or a pack file, as in extends = "{game_ids()[0]}"')
            if not parent.lower().endswith(".toml"):
                if not installed_game(parent) and file_in(path.parent, f"{parent}.toml").exists():
                    raise BadInput(f"unknown game {parent!r}; did you mean '{parent}.toml'?")
                return find_game(parent), chain[::-1]
            path = file_in(path.parent, parent)
        except BadInput as error:
            raise error.at(f"{path}: {EXTENDS}") from None


@lru_cache(maxsize=64)
def _parsed(layer: Layer) -> Table:
    return parse_toml(layer.data, str(layer.path))


# The cache is small, since each result holds a whole pack and a homebrew form tries many.
@lru_cache(maxsize=48)
def _rules(
    game: AnyGame,
    layers: tuple[Layer, ...],
    names: tuple[str, ...],
    options: tuple[tuple[str, Any], ...],
) -> AnyRules:
    files = tuple(layer.path for layer in layers)
    variants = tuple(path for option, path in _variants(game).items() if option in options)
    try:
        pack = _build(game, variants, layers) if layers else _own_pack(game, variants)
        return Rules(game, pack, dict(options), names, files)
    except BrokenPack as broken:
        raise _with_edition_advice(broken, game, variants, layers) from None


def _with_edition_advice(
    broken: BrokenPack, game: AnyGame, variants: tuple[Path, ...], layers: tuple[Layer, ...]
) -> BrokenPack:
    """The error, with a note of which edition the packs need, if they load under another one."""
    for (option, value), path in _variants(game).items():
        others = tuple(sorted({*variants} ^ {path}))
        try:
            _build(game, others, layers)
        except BrokenPack:
            continue
        tables = _apply_layers(game, _with_variants(game, others, layers), layers, [])[0]
        names: dict[tuple[str, ...], str] = {
            (table, key): entry["name"] for table, key, entry in _entries(tables)
        }
        places = dict.fromkeys(
            tuple(slug(str(step)) for step in mistake.path[:2]) for mistake in broken.mistakes
        )
        entries = [f"“{names[at]}” in {at[0]}" if at in names else key_path(at) for at in places]
        if path in variants:
            where = f"what {option} = {value} leaves out"
        else:
            where = f"what only {option} = {value} has"
        error = BrokenPack(
            f"our homebrew for {listed(entries)} builds on {where}. Under the {option} that it was "
            f"written for, change it or take it out first.\n{broken}"
        )
        error.mistakes, error.unknown = broken.mistakes, broken.unknown
        return error
    return broken


def shipped_tables(game: AnyGame) -> Table:
    """The TOML tables of the game's own pack, under the default options."""
    usual = defaults(game.options).items()
    return _with_variants(
        game, [path for option, path in _variants(game).items() if option in usual]
    )


def merged_tables(game: AnyGame, options: Mapping[str, object], layers: Sequence[Layer]) -> Table:
    """The game's TOML tables with these layers applied. Nothing is validated."""
    values = {**defaults(game.options), **options}.items()
    variants = [path for option, path in _variants(game).items() if option in values]
    return _apply_layers(game, _with_variants(game, variants, layers), layers, [])[0]


@cache
def schema_of(game: AnyGame) -> Mapping[str, Any]:
    """The JSON Schema of a game's whole pack. It is cached, so callers must not change it."""
    schema: Mapping[str, Any] = game.pack.model_json_schema()
    return schema


@cache
def _shipped(game: AnyGame) -> Table:
    table: Table = {}
    for path in sorted((game.folder / "pack").glob("*.toml")):
        table = merge_tables(table, read_toml(path))
    return table


@cache
def _variants(game: AnyGame) -> Mapping[tuple[str, object], Path]:
    """The files `pack/OPTION/VALUE.toml`, such as editions, by option and value.

    Each applies over the game's own pack while its option has that value.
    """
    return {(path.parent.name, path.stem): path for path in (game.folder / "pack").glob("*/*.toml")}


def _with_variants(game: AnyGame, variants: Iterable[Path], layers: Sequence[Layer] = ()) -> Table:
    """The game's own tables with these variants applied.

    Where homebrew in the `layers` has its own version of a variant's entry, that entry is skipped.
    """
    table = _shipped(game)
    for path in sorted(variants):
        changes, skipped = read_toml(path), set[tuple[str, str]]()
        homebrew = [each for layer in layers for each in _named_entries(layer.table)]
        for section, key, name in _named_entries(changes):
            rivals = [(its_key, its_name) for at, its_key, its_name in homebrew if at == section]
            is_new = key not in table.get(section, ())
            has_its_id = is_new and any(its_key == key for its_key, _ in rivals)
            has_its_name = any(its_key != key and its_name == name for its_key, its_name in rivals)
            if has_its_id or has_its_name:
                skipped.add((section, key))
                del changes[section][key]
        removals = changes.pop(REMOVE, [])
        removals = [each for each in removals if tuple(each.split(".")[:2]) not in skipped]
        table = merge_tables(apply_removals(table, removals, []), changes)
    return table


def _named_entries(table: Table) -> list[tuple[str, str, str]]:
    return [(section, key, fold(str(entry["name"]))) for section, key, entry in _entries(table)]


def _entries(table: Table) -> list[tuple[str, str, Table]]:
    """The table, the id and the contents of each entry that has a name."""
    return [
        (slug(section), slug(key), entry)
        for section, entries in table.items()
        if isinstance(entries, dict)
        for key, entry in entries.items()
        if isinstance(entry, dict) and "name" in entry
    ]


def _removals(game: AnyGame, layer: Layer, held: Table) -> object:
    """A layer's removals, except those of entries that exist only in another variant."""
    removals = layer.table.get(REMOVE, [])
    if not (isinstance(removals, list) and removals and _variants(game)):
        return removals
    others = [_shipped(game), _with_variants(game, _variants(game).values())]

    def is_elsewhere(path: list[str]) -> bool:
        is_here = steps_present(held, path) == len(path)
        return not is_here and any(steps_present(each, path) == len(path) for each in others)

    return [each for each in removals if not is_elsewhere(str(each).split("."))]


def _apply_layers(
    game: AnyGame, own: Table, layers: Sequence[Layer], mistakes: list[Mistake]
) -> tuple[Table, Table]:
    """Applies the layers to the game's `own` tables, and appends any `mistakes`.

    It returns the result, and the same with nothing removed, which tells a removed id from a typo.
    """
    table = former = own
    for layer in layers:
        changes = {k: v for k, v in layer.table.items() if k not in (EXTENDS, REMOVE)}
        changes = with_whole_names(without_bad_keys(changes, (), mistakes))
        table = merge_tables(
            apply_removals(table, _removals(game, layer, former), mistakes), changes
        )
        former = merge_tables(former, changes, join_lists=True)
    return table, former


@cache
def _own_pack(game: AnyGame, variants: tuple[Path, ...]) -> Pack:
    return compiled_pack(game, variants, lambda: _build(game, variants, ()))


@lru_cache(maxsize=32)
def _build(game: AnyGame, variants: tuple[Path, ...], layers: tuple[Layer, ...]) -> Pack:
    own = _with_variants(game, variants, layers)
    mistakes: list[Mistake] = []
    unknowns: dict[str, UnknownId] = {}
    table, former = _apply_layers(game, own, layers, mistakes)
    pack = _validated(game, own, table, former, mistakes, unknowns)
    if pack is None or mistakes:
        distinct = _unknown_once(game, mistakes, unknowns)
        lines = [
            f"{file_at_fault(game, layers, path)}: {key_path(path)}: {why}"
            for path, why in distinct
        ]
        if len(lines) > 1:
            lines.insert(0, f"{counted(len(lines), 'mistake')} in the pack")
        error = BrokenPack("\n".join(lines))
        error.mistakes, error.unknown = mistakes, unknowns
        raise error
    return pack


def _validated(
    game: AnyGame,
    own: Table,
    table: Table,
    former: Table,
    mistakes: list[Mistake],
    unknowns: dict[str, UnknownId],
) -> Pack | None:
    """The pack, or None if it is malformed. Every fault is appended to `mistakes`.

    Malformed entries are set aside and the rest is checked again, so one fault does not hide
    another.
    """
    try:
        held = Contents(table, former, game.pack.hanging, game.pack.inner)
        pack: Pack = game.pack.model_validate(held.tables, context=held)
    except ValidationError as error:
        found = mistakes_in(error, schema_of(game))
        broken = {path[:2] for path, _ in found}
        causes = [detail.get("ctx", {}).get("error") for detail in error.errors()]
        unknowns |= {str(cause): cause for cause in causes if isinstance(cause, UnknownId)}
        rest = _without_broken_entries(table, broken, own)
        others: list[Mistake] = []
        if rest != table and _validated(game, own, rest, former, others, {}):
            found += others
        mistakes += found
        return None
    mistakes += [*pack.mistakes(), *list_mistakes(pack)]
    if pack.extras.derived or pack.extras.counters:
        tables: Table = held.tables | ({"derived": {}} if pack.extras.derived else {})
        usual = defaults(game.options)
        bare = Rules(game, game.pack.model_validate(tables, context=held), usual)
        mistakes += number_mistakes(pack, bare, held)
    return pack


def _unknown_once(
    game: AnyGame, found: Sequence[Mistake], unknowns: Mapping[str, UnknownId]
) -> Iterator[Mistake]:
    """The mistakes, with each unknown id reported once, and with advice on how to add it."""
    alike: dict[object, list[Mistake]] = {}
    for mistake in found:
        cause = unknowns.get(mistake.message)
        key = (*cause.sections, slug(cause.typed)) if cause else mistake
        alike.setdefault(key, []).append(mistake)
    for (path, message), *others in alike.values():
        if (cause := unknowns.get(message)) and (new := slug(cause.typed[: limits.NAME_LENGTH])):
            places = [key_path(each.path) for each in others]
            if len(places) > _MOST_PLACES:
                places[_MOST_PLACES - 1 :] = [f"{len(places) - _MOST_PLACES + 1:,} more places"]
            section = "skills" if "skills" in cause.sections else cause.sections[0]
            if places:
                message += f"\n  It is also named at {listed(places)}."
            message += (
                f"\n  To add it, write a table [{section}.{new}] with its name; "
                f"`rollsheet pack show {game.id} {section}` has some to copy."
            )
        yield Mistake(path, message)


def _without_broken_entries(
    table: Table, broken: set[tuple[str | int, ...]], shipped: Table
) -> Table:
    """`table` with each broken entry replaced by the shipped one, or removed if there is none."""
    mended = {key: dict(part) if isinstance(part, dict) else part for key, part in table.items()}
    for path in broken - {()}:
        holder, original, key = mended, shipped, str(path[0])
        if len(path) == 2 and isinstance(mended.get(key), dict):
            holder, original, key = mended[key], shipped.get(key, {}), str(path[1])
        if key in original:
            holder[key] = original[key]
        else:
            holder.pop(key, None)
    return mended


def file_at_fault(game: AnyGame, layers: Sequence[Layer], path: Sequence[str | int]) -> str:
    """The file to name in an error at this path: the last one that has the most of the path."""
    if not layers:
        return str(game.folder / "pack")
    return str(max(reversed(layers), key=lambda layer: steps_present(layer.table, path)).path)


def read_crew(path: Path) -> Crew:
    """The crew in a file that has `[[roles]]`. With no `name`, it is named after the file."""
    table = {"name": path.stem, **read_toml(path)}
    with located(path):
        return validated(Crew, table)
