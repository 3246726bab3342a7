"""A skill that homebrew removes leaves every table. A misspelt one is still a mistake."""

import tomllib
from collections.abc import Set
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from pydantic import ValidationInfo

from rollsheet.core.spelling import slug


def less_removed(skills: object, info: ValidationInfo) -> object:
    """A list without the skills that ship with the game and are no longer in the pack."""
    if not isinstance(skills, list):
        return skills
    present = (info.context or {}).get("skills", ())
    return [
        typed
        for typed in skills
        if str(typed).startswith("+")
        or (key := slug(str(typed))) in present
        or key not in _shipped()
    ]


def refilled(table: object, info: ValidationInfo) -> object:
    """A table for a die, in which the first entries come again in place of removed ones."""
    left = less_removed(table, info)
    if isinstance(table, list) and isinstance(left, list) and left:
        return list(islice(cycle(left), len(table)))
    return table


@cache
def _shipped() -> Set[str]:
    path = Path(__file__).parent / "pack" / "skills.toml"
    return set(tomllib.loads(path.read_text(encoding="utf-8"))["skills"])
