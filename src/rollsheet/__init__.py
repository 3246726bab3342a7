"""Rollsheet: characters for tabletop role-playing games, with every number explained.

Each name is imported on first use, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rollsheet.api import as_dict, load, roll, save
    from rollsheet.campaign.packs import load_rules
    from rollsheet.core.character import Character
    from rollsheet.core.errors import BadInput, RollsheetError, Unmet
    from rollsheet.core.evaluate import Evaluation, evaluate
    from rollsheet.core.sheet import Sheet

__all__ = [
    "BadInput",
    "Character",
    "Evaluation",
    "RollsheetError",
    "Sheet",
    "Unmet",
    "as_dict",
    "evaluate",
    "load",
    "load_rules",
    "roll",
    "save",
]

_HOMES = ("core.errors", "core.evaluate", "api")


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"rollsheet.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'rollsheet' has no attribute {name!r}")
