"""What `campaign.toml` says: the games that are played, and each one's options and packs."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.additions import Additions, with_additions
from rollsheet.campaign.all_or_none import Replacement, recover, writing
from rollsheet.campaign.disk import file_in, leads_outside, real, require_unchanged, write_whole
from rollsheet.campaign.packs import load_rules, read_chain
from rollsheet.campaign.toml_files import (
    ANY_TOML,
    editable_text,
    parse_toml,
    read_bytes,
    read_if_there,
    require_format,
    same_text,
    with_line_ends,
)
from rollsheet.campaign.toml_writing import toml_text
from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput, Missing, located
from rollsheet.core.game import AnyGame, AnyRules
from rollsheet.core.names import fold, match
from rollsheet.core.options import OptionValue, former_defaults, read_options
from rollsheet.core.removals import Table
from rollsheet.core.words import listed
from rollsheet.games import all_games, find_game

CAMPAIGN_FILE = "campaign.toml"
FORMAT_VERSION = 1
GAMES = "games"
PACKS = "packs"


class HouseRules(NamedTuple):
    """What a table has set for one game. An option that is not here is at its default."""

    options: Mapping[str, OptionValue] = {}
    packs: tuple[str, ...] = ()


class CampaignFile(NamedTuple):
    """The ids of the games on offer, and the house rules by id. With no `games`, all are."""

    games: tuple[str, ...]
    house_rules: Mapping[str, HouseRules]

    def table(self) -> Table:
        """The TOML tables to write."""
        written: Table = {"format": FORMAT_VERSION}
        if self.games:
            written[GAMES] = list(self.games)
        for game_id, (options, packs) in self.house_rules.items():
            if packs:
                written[game_id] = {PACKS: list(packs), **options}
            elif options:
                written[game_id] = dict(options)
        return written

    def written_over(self, old: bytes | None) -> bytes:
        """The bytes to save, keeping the comments and layout of the `old` file."""
        wanted = self.table()
        text = editable_text(old or toml_text(wanted).encode())
        # Most commands only read the rules, and start sooner without the editor of TOML.
        from rollsheet.campaign.toml_rewriting import rewritten

        text = rewritten(text, wanted, lambda table: _campaign_file(table).table())
        return with_line_ends(text, old).encode()


@lru_cache(maxsize=16)
def read_campaign_file(data: bytes | None, place: str) -> CampaignFile:
    """What these bytes of a `campaign.toml` say."""
    table = parse_toml(data or b"", place)
    with located(place):
        return _campaign_file(table)


def _campaign_file(table: Table) -> CampaignFile:
    require_format(table, FORMAT_VERSION)
    games: tuple[str, ...] = ()
    house_rules: dict[str, HouseRules] = {}
    for name, value in table.items():
        if name == "format":
            continue
        if fold(name) == GAMES:
            if games:
                raise BadInput("is given twice, in different spellings", name)
            with located(name):
                games = _game_ids(value)
        elif fold(name) == "game":
            raise BadInput(f'write {GAMES}, as in {GAMES} = ["traveller"]', name)
        elif not isinstance(value, dict):
            raise BadInput("belongs under a game's heading, such as [traveller]", name)
        elif (game := find_game(name)).id in house_rules:
            raise BadInput("is given twice, in different spellings", name)
        else:
            with located(f"[{name}]"):
                house_rules[game.id] = _house_rules(game, value)
    return CampaignFile(games, house_rules)


def _game_ids(value: object) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
        raise BadInput('expected a list of games, such as ["traveller", "stargate"]')
    if not names:
        raise BadInput("names no game; name at least one, or take the line out to offer them all")
    return tuple(dict.fromkeys(find_game(name).id for name in names))


def _house_rules(game: AnyGame, section: Table) -> HouseRules:
    if any(fold(key) == GAMES for key in section):
        raise BadInput("belongs at the top of the file, above the first [heading]", GAMES)
    game.refuse_odds_settings(section)
    keys = [PACKS, *(option.name for option in game.options)]
    values = {key: v for key, v in section.items() if match(key, keys, "option") != PACKS}
    packs: object = next((section[key] for key in section if key not in values), [])
    packs = [packs] if isinstance(packs, str) else packs
    if not isinstance(packs, list) or not all(isinstance(each, str) for each in packs):
        raise BadInput('expected a list of files, such as ["ours.toml"]', PACKS)
    names = (each.replace("\\", "/").removeprefix(f"{PACKS}/") for each in packs)
    return HouseRules(read_options(game.options, values), tuple(names))


class TableRules:
    """The rules of the nearest folder, from this one up, that has a `campaign.toml`.

    It reads the files afresh each time, so an edit on disk takes effect at once.
    """

    def __init__(self, folder: Path) -> None:
        upwards = (folder, *real(folder).parents)
        self.root = next((up for up in upwards if (up / CAMPAIGN_FILE).exists()), folder)
        self.file = self.root / CAMPAIGN_FILE
        self.pack_folder = self.root / PACKS

    def source(self) -> bytes | None:
        """The bytes of `campaign.toml`, if there is one."""
        recover(self.root)
        if self.file.is_symlink() and leads_outside(self.file):
            raise BadInput("is a link to a file outside the campaign's folder", str(self.file))
        return read_if_there(self.file)

    def games(self) -> list[AnyGame]:
        """The games on offer, in the file's order. A file that names none offers them all."""
        named = read_campaign_file(self.source(), str(self.file)).games
        return [find_game(game_id) for game_id in named] or all_games()

    def set_games(self, names: Sequence[str], over: bytes | None) -> None:
        """Changes the games on offer, if the file still holds `over`. House rules are kept."""
        held = read_campaign_file(over, str(self.file))
        self._write(held._replace(games=_game_ids(list(names))), over)

    def house_rules(self, game_id: str) -> HouseRules:
        """What the table has set for one game."""
        held = read_campaign_file(self.source(), str(self.file))
        return held.house_rules.get(game_id, HouseRules())

    def set_house_rules(self, game_id: str, rules: HouseRules, over: bytes | None) -> None:
        """Changes one game's house rules, if they load and the file still holds `over`."""
        options = read_options(find_game(game_id).options, rules.options)
        load_rules(game_id, options, [self.pack_path(name) for name in rules.packs])
        held = read_campaign_file(over, str(self.file))
        house_rules = {**held.house_rules, game_id: HouseRules(options, rules.packs)}
        self._write(held._replace(house_rules=house_rules), over)

    def _write(self, contents: CampaignFile, over: bytes | None) -> None:
        data = contents.written_over(over)
        with writing(self.root):
            require_unchanged(self.file, over)
            write_whole(self.file, data)

    def for_new(
        self, game: str, options: Mapping[str, object] | None = None, packs: Sequence[Path] = ()
    ) -> AnyRules:
        """The rules for a new character. These options and packs override the table's."""
        found = find_game(game)
        house = self.house_rules(found.id)
        extra = {path.name: path for path in packs}
        if len(extra) < len({real(path) for path in packs}):
            raise BadInput("two packs have the same file name; rename one")
        paths = {name: self.pack_path(name) for name in house.packs} | extra
        found.refuse_odds_settings(options or {})
        given = read_options(found.options, options or {})
        return load_rules(found, {**house.options, **given}, list(paths.values()))

    def for_character(self, character: Character) -> AnyRules:
        """A character's own rules, plus the gear, skills and so on in the table's other packs."""
        return self._additions(character).rules

    def _additions(self, character: Character) -> Additions:
        own, packs = self.own_rules(character), self.house_rules(character.game).packs
        if set(packs) <= set(character.packs):
            return Additions(own, character.packs != packs, False)
        try:
            own_paths = [self.pack_path(name) for name in character.packs]
            paths = [self.pack_path(name) for name in packs]
            load_rules(own.game, own.options, paths)
            found = with_additions(own, own_paths, paths)
        except BadInput:
            # A broken pack affects only the characters that were made with it.
            return Additions(own, True, False)
        if not set(character.packs) <= set(packs):
            return found._replace(changes_more=True)
        return found

    def own_rules(self, character: Character) -> AnyRules:
        """The rules that a character was made under. Options for play follow the table's."""
        try:
            game = find_game(character.game)
        except BadInput as error:
            raise Missing(error.cause, error.place) from None
        house = self.house_rules(game.id).options
        in_play = {o.name: house[o.name] for o in game.options if o.in_play and o.name in house}
        paths = [self.pack_path(name) for name in character.packs]
        return load_rules(game, {**character.options, **in_play}, paths)

    def departures(
        self, character: Character, rules: AnyRules | None = None, *, finished: bool = False
    ) -> list[str]:
        """How the rules that a character was made under differ from the table's now, in words.

        Pass the `rules` that it was opened under to ignore packs that a rebuild would gain nothing
        from: those whose additions it has already, and for a `finished` character those that add
        only to creation.
        """
        game, house = find_game(character.game), self.house_rules(character.game)
        found = []
        table_options = {**_former_defaults_in_use(character), **house.options}
        for option in game.options:
            own = character.options.get(option.name, option.default)
            wanted = table_options.get(option.name, option.default)
            # An option in play that the table sets applies to everyone already.
            if own != wanted and not (option.in_play and option.name in house.options):
                found.append(f"{option.stated(own)} (the table: {option.answer(wanted)})")
        has_all = rules is not None and self.lacks_nothing(character, rules, finished=finished)
        if character.packs != house.packs and not has_all:
            own_packs = listed(character.packs) or "none"
            table_packs = listed(house.packs) or "none"
            found.append(f"packs are {own_packs} (the table: {table_packs})")
        return found

    def lacks_nothing(
        self, character: Character, rules: AnyRules, *, finished: bool = False
    ) -> bool:
        """Whether the `rules` that it was opened under hold all that a rebuild would give it."""
        found = self._additions(character)
        if found.changes_more or found.rules.pack is not rules.pack:
            return False
        return finished or not found.offers_more

    def keeps_old_entries(self, character: Character) -> bool:
        """Whether it was made without a pack of the table's that changes more than it adds."""
        lacked = set(self.house_rules(character.game).packs) - set(character.packs)
        return bool(lacked) and self._additions(character).changes_more

    def rebuilt(self, character: Character) -> Character:
        """The same answers under the table's present options and packs."""
        house = self.house_rules(character.game)
        options = {**_former_defaults_in_use(character), **house.options}
        rules = self.for_new(character.game, options)
        return replace(character, options=rules.creation_options, packs=rules.packs)

    def pack_path(self, name: str) -> Path:
        """Where a pack of this name is: in `packs/`, or else beside `campaign.toml`."""
        if leads_outside(self.pack_folder):
            raise BadInput("is a link to outside the campaign's folder", str(self.pack_folder))
        path = file_in(self.pack_folder, name)
        beside = not path.exists() and (self.root / name).exists()
        return file_in(self.root, name) if beside else path

    def available_packs(self) -> dict[str, str | BadInput]:
        """Each file in `packs/` with its game's id, or with why it cannot be read."""
        found: dict[str, str | BadInput] = {}
        for path in sorted(self.pack_folder.glob(ANY_TOML)):
            try:
                found[path.name] = read_chain(self.pack_path(path.name))[0].id
            except BadInput as error:
                found[path.name] = error
        return found

    def packs_to_adopt(self, packs: Sequence[Path]) -> list[Replacement]:
        """The changes that copy these packs into the campaign, where it lacks them."""
        needed = {self.pack_path(path.name): read_bytes(path) for path in packs}
        for path, data in needed.items():
            if path.exists() and not same_text(read_bytes(path), data):
                raise BadInput("is another pack of the same name; rename one of them", str(path))
        return [Replacement(path, None, data) for path, data in needed.items() if not path.exists()]

    def stamp(self, packs: Sequence[Path]) -> Mapping[Path, object]:
        """Something that changes when the campaign file or any pack does."""
        paths = [self.file, *self.pack_folder.glob(ANY_TOML), *packs]
        return {path: file_stamp(path) for path in paths}


class RememberedRules(TableRules):
    """A table's rules for one pass over many characters, most of whom share theirs.

    Each set of rules is looked up once, so an edit on disk after that goes unnoticed.
    """

    def __init__(self, table: TableRules) -> None:
        self.root, self.file, self.pack_folder = table.root, table.file, table.pack_folder
        self._house_rules: dict[str, HouseRules] = {}
        self._found: dict[object, Additions] = {}

    def house_rules(self, game_id: str) -> HouseRules:
        """What the table had set for one game when this was first asked."""
        if game_id not in self._house_rules:
            self._house_rules[game_id] = super().house_rules(game_id)
        return self._house_rules[game_id]

    def _additions(self, character: Character) -> Additions:
        if (key := rules_key(character)) not in self._found:
            self._found[key] = super()._additions(character)
        return self._found[key]


def rules_key(character: Character) -> object:
    """Something that is equal for characters who were made under the same rules."""
    # A game that is not installed has unchecked options, which may be lists.
    return character.game, character.packs, repr(character.options)


def _former_defaults_in_use(character: Character) -> dict[str, OptionValue]:
    """Its options whose values were once the default. They stay until the table sets another."""
    former = former_defaults(find_game(character.game).options)
    return {name: value for name, value in former.items() if character.options.get(name) == value}


def file_stamp(path: Path | str) -> tuple[int, int, int] | None:
    """Something that changes when the file does."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
