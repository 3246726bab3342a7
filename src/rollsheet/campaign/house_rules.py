"""`campaign.toml`: the table's options and packs for each game."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.disk import locked, real, require_unchanged, write_whole
from rollsheet.campaign.toml_files import parse_toml, read_bytes, require_format
from rollsheet.campaign.toml_writing import editable_text, rewritten, toml_text
from rollsheet.core.errors import BadInput
from rollsheet.core.names import match
from rollsheet.core.options import OptionValue, read_options
from rollsheet.core.removals import Table
from rollsheet.games import find_game

CAMPAIGN_FILE = "campaign.toml"
FORMAT_VERSION = 1
PACKS = "packs"


class HouseRules(NamedTuple):
    """What a table has set for one game. An option that is not here is at its default."""

    options: Mapping[str, OptionValue] = {}
    packs: tuple[str, ...] = ()


def campaign_root(folder: Path) -> Path:
    """The nearest folder, from this one up, that has a `campaign.toml`; or else this one."""
    if (folder / CAMPAIGN_FILE).exists():
        return folder
    return next((up for up in real(folder).parents if (up / CAMPAIGN_FILE).exists()), folder)


def campaign_bytes(root: Path) -> bytes | None:
    """The campaign file as it is now, if there is one."""
    path = root / CAMPAIGN_FILE
    if path.is_symlink() and real(path).parent != real(root):
        raise BadInput("is a link to a file outside the campaign's folder", str(path))
    return read_bytes(path) if path.exists() else None


@lru_cache(maxsize=16)
def read_house_rules(data: bytes | None, place: str) -> Mapping[str, HouseRules]:
    """Each game's house rules, by its id."""
    table = parse_toml(data or b"", place)
    try:
        return _house_rules(table)
    except BadInput as error:
        raise error.at(place) from None


def write_house_rules(root: Path, game_id: str, rules: HouseRules, over: bytes | None) -> None:
    """Sets one game's house rules, in the file that was read as `over`. Comments are kept."""
    path = root / CAMPAIGN_FILE
    wanted = _table({**read_house_rules(over, str(path)), game_id: rules})
    old = editable_text(over or toml_text(wanted).encode())
    text = rewritten(old, wanted, lambda table: _table(_house_rules(table)))
    with locked(root):
        require_unchanged(path, over)
        write_whole(path, text.encode())


def _house_rules(table: Table) -> dict[str, HouseRules]:
    require_format(table, FORMAT_VERSION)
    found: dict[str, HouseRules] = {}
    for name, section in table.items():
        if name == "format":
            continue
        if not isinstance(section, dict):
            raise BadInput("belongs under a game's heading, such as [traveller]", name)
        game = find_game(name)
        if game.id in found:
            raise BadInput("is given twice, in different spellings", name)
        try:
            keys = [PACKS, *(option.name for option in game.options)]
            values = {key: v for key, v in section.items() if match(key, keys, "option") != PACKS}
            packs: object = next((section[key] for key in section if key not in values), [])
            packs = [packs] if isinstance(packs, str) else packs
            if not isinstance(packs, list) or not all(isinstance(each, str) for each in packs):
                raise BadInput('expected a list of files, such as ["ours.toml"]', PACKS)
            names = (each.replace("\\", "/").removeprefix(f"{PACKS}/") for each in packs)
            found[game.id] = HouseRules(read_options(game.options, values), tuple(names))
        except BadInput as error:
            raise error.at(f"[{name}]") from None
    return found


def _table(games: Mapping[str, HouseRules]) -> Table:
    sections = {
        game_id: {**({PACKS: list(packs)} if packs else {}), **options}
        for game_id, (options, packs) in games.items()
    }
    return {"format": FORMAT_VERSION} | {name: keys for name, keys in sections.items() if keys}
