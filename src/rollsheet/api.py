"""The functions of the public API."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.packs import load_rules
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.game import AnyRules
from rollsheet.core.sheet import Sheet
from rollsheet.formats import json_lines
from rollsheet.formats.export import without_private
from rollsheet.referee.orders import Order, Seed, fresh_seed


def roll(
    game: str | AnyRules,
    *,
    seed: Seed | None = None,
    serial: int = 0,
    settings: Mapping[str, object] | None = None,
    require: Iterable[str] = (),
) -> Evaluation:
    """A finished character of a game, by its id or as `load_rules` gives it.

    It is the one that `rollsheet roll --seed` prints at place `serial`, counting from 0.
    """
    rules = load_rules(game) if isinstance(game, str) else game
    return Order(rules, settings, require).character(fresh_seed() if seed is None else seed, serial)


def load(path: str | PathLike[str]) -> Sheet:
    """The sheet of a character file, as `rollsheet show` prints it."""
    return open_character(Path(path), showing=True).sheet


def save(made: Evaluation, folder: str | PathLike[str]) -> Path:
    """Writes a new character file in the folder, and never replaces one."""
    return Campaign(Path(folder)).add(made)


def as_dict(made: Evaluation | Sheet, *, private: bool = False) -> dict[str, Any]:
    """What `roll` or `load` returned, as `--format json` gives it.

    A sheet alone has no role, player or tags.
    """
    sheet, character = (made, None) if isinstance(made, Sheet) else (made.sheet, made.character)
    return json_lines.as_dict(sheet if private else without_private(sheet), character)
