"""The registry of games: the five that ship, and any installed as a package."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module

from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.game import AnyGame, Game
from rollsheet.core.names import match, slug

ENTRY_POINT_GROUP = "rollsheet.games"

SHIPPED = {
    "traveller": "rollsheet.games.traveller",
    "exemplar": "rollsheet.games.exemplar",
    "stargate": "rollsheet.games.stargate",
    "dark-conspiracy": "rollsheet.games.dark_conspiracy",
    "dcs": "rollsheet.games.dcs",
}


def game_ids() -> list[str]:
    """Every game's id, the shipped ones first."""
    return list(SHIPPED | dict(_installed()))


def all_games() -> list[AnyGame]:
    """Every game that loads, the shipped ones first."""
    return [game for game in map(installed_game, game_ids()) if game]


def installed_game(name: str) -> AnyGame | None:
    """The game with this id, if this machine has it and it loads."""
    try:
        return find_game(name)
    except BadInput:
        return None


@cache
def find_game(name: str) -> AnyGame:
    """The game that a user means by `name`. Only that game's code is imported."""
    # Listing installed packages is slow, so an exact id of our own skips it.
    game_id = slug(name) if slug(name) in SHIPPED else match(name, game_ids(), "game")
    if game_id in SHIPPED:
        shipped: AnyGame = import_module(SHIPPED[game_id]).GAME
        return shipped
    module, _, attribute = _installed()[game_id].partition(":")
    try:
        game = getattr(import_module(module), attribute or "GAME")
    except Exception as error:
        raise Missing(f"the game {game_id} does not load: {error!r}", module) from error
    if not isinstance(game, Game) or game.id != game_id:
        raise Missing(f"the entry point must name a Game whose id is {game_id!r}", module)
    return game


@cache
def _installed() -> Mapping[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}
