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
    """Rolls a finished character of a game, given by its id or as `load_rules` returns it.

    It is the one that `rollsheet roll --seed` prints at place `serial`, counting from 0. `settings`
    and `require` are the command's `--set` and `--require`. Unlike the command, it reads no
    `campaign.toml`. A requirement that cannot be read raises `BadInput`, and one that cannot be met
    raises `Unmet`.

    A traveller starts at 18, and each term takes four years:

    >>> import rollsheet
    >>> veteran = rollsheet.roll("traveller", seed=1, require=["terms=3"])
    >>> veteran.sheet.stat("age").value
    30
    """
    rules = load_rules(game) if isinstance(game, str) else game
    return Order(rules, settings, require).character(fresh_seed() if seed is None else seed, serial)


def load(path: str | PathLike[str]) -> Sheet:
    """Reads a character file, and returns its sheet as `rollsheet show` prints it.

    A file that is missing or malformed raises `BadInput`, with the place and the cause.

    >>> import rollsheet
    >>> kim = rollsheet.roll("stargate", seed=1, settings={"name": "Kim"})
    >>> sheet = rollsheet.load(rollsheet.save(kim, "team"))
    >>> sheet.name, sheet.state
    ('Kim', 'legal')
    """
    return open_character(Path(path), showing=True).sheet


def save(made: Evaluation, folder: str | PathLike[str]) -> Path:
    """Writes a new character file in the folder, and returns its path. It never replaces a file.

    >>> import rollsheet
    >>> ila = rollsheet.roll("traveller", seed=1, settings={"name": "Ila"})
    >>> rollsheet.save(ila, "npcs").name
    'ila.toml'
    >>> rollsheet.save(ila, "npcs").name
    'ila-2.toml'
    """
    return Campaign(Path(folder)).add(made)


def as_dict(made: Evaluation | Sheet, *, private: bool = False) -> dict[str, Any]:
    """Turns what `roll` or `load` returned into plain data, as `--format json` gives it.

    Private passages are left out, unless `private` is true. A sheet alone has no role, player or
    tags.

    >>> import rollsheet
    >>> data = rollsheet.as_dict(rollsheet.roll("traveller", seed=1, require=["terms=2"]))
    >>> data["game"], data["facts"]["age"]
    ('traveller', 26)
    """
    sheet, character = (made, None) if isinstance(made, Sheet) else (made.sheet, made.character)
    return json_lines.as_dict(sheet if private else without_private(sheet), character)
