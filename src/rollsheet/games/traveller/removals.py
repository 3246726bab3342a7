"""An entry that homebrew removes takes every mention of it along. A misspelt id is still wrong."""

import re
import tomllib
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from pydantic import ValidationInfo

from rollsheet.core.pack import Crew, Post
from rollsheet.core.spelling import slug

_FACTS_IN_CREWS = ("age", "terms", "officer-rank")
"""Known to be no skill, which spares an intact pack a second reading."""


def is_removed(section: str, typed: object, info: ValidationInfo) -> bool:
    """Whether this is the id of an entry that ships in the table, and is no longer there."""
    key = slug(str(typed))
    if key in (info.context or {}).get(section, ()) or key in _FACTS_IN_CREWS:
        return False
    return (section, key) in _shipped_ids()


def less_removed(skills: object, info: ValidationInfo) -> object:
    """A list of skills and raises, without the skills that were removed."""
    if not isinstance(skills, list):
        return skills
    return [each for each in skills if str(each)[:1] == "+" or not is_removed("skills", each, info)]


def refilled(table: object, info: ValidationInfo) -> object:
    """A table for a die, in which the first entries come again in place of removed ones."""
    left = less_removed(table, info)
    if isinstance(table, list) and isinstance(left, list) and left:
        return list(islice(cycle(left), len(table)))
    return table


def crews_less_removed(crews: dict[str, Crew], info: ValidationInfo) -> dict[str, Crew]:
    """Each role stops asking for whatever was removed, and keeps the rest of its order."""

    def eased(post: Post) -> Post:
        settings = {}
        for name, given in post.set.items():
            values = given if isinstance(given, tuple) else (given,)
            if left := tuple(each for each in values if not is_removed(f"{name}s", each, info)):
                settings[name] = given if left == values else left
        require = tuple(
            each
            for each in post.require
            if not is_removed("skills", re.split("[<>=!]", each)[0], info)
        )
        return post.model_copy(update={"set": settings, "require": require})

    return {
        key: crew.model_copy(update={"roles": tuple(map(eased, crew.roles))})
        for key, crew in crews.items()
    }


@cache
def _shipped_ids() -> frozenset[tuple[str, str]]:
    files = (Path(__file__).parent / "pack").glob("*.toml")
    packs = [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]
    tables = [pair for pack in packs for pair in pack.items() if isinstance(pair[1], dict)]
    return frozenset((section, key) for section, entries in tables for key in entries)
