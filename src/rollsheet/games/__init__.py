"""The registry of games: the five that ship, and any installed as a package."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module

from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyGame, Game
from rollsheet.core.spelling import find, match, slug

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
    """Every game, the shipped ones first."""
    return [find_game(game_id) for game_id in game_ids()]


def installed_game(name: str) -> AnyGame | None:
    """The game with this id, if this machine has it."""
    return find_game(name) if name in SHIPPED or find(name, game_ids()) else None


@cache
def find_game(name: str) -> AnyGame:
    """The game that a user means by `name`. Only that game's code is imported."""
    # Listing installed packages is slow, so an exact id of our own skips it.
    game_id = slug(name) if slug(name) in SHIPPED else match(name, game_ids(), "game")
    module, _, attribute = (SHIPPED.get(game_id) or _installed()[game_id]).partition(":")
    game = getattr(import_module(module), attribute or "GAME")
    if not isinstance(game, Game) or game.id != game_id:
        raise BadInput(f"the entry point must name a Game whose id is {game_id!r}", module)
    return game


@cache
def _installed() -> Mapping[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}
