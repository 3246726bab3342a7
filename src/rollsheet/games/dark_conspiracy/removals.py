"""An entry that homebrew removes takes every mention of it along. A misspelt id is still wrong."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BeforeValidator, ValidationInfo

from rollsheet.core.pack import Crew, Post
from rollsheet.core.spelling import slug


def is_removed(section: str, typed: object, info: ValidationInfo) -> bool:
    """Whether this is the id of an entry that ships in the table, and is no longer there."""
    key = slug(str(typed))
    tables = info.context or {}
    # Attributes are named among skills. Passing them here spares an intact pack a second reading.
    if key in tables.get(section, ()) or key in tables.get("attributes", ()):
        return False
    return (section, key) in _shipped_ids()


def less_removed(section: str) -> BeforeValidator:
    """Leaves removed entries out of a list of ids, or of a table keyed by id."""

    def drop(ids: object, info: ValidationInfo) -> object:
        if isinstance(ids, dict):
            return {key: each for key, each in ids.items() if not is_removed(section, key, info)}
        if isinstance(ids, list):
            return [key for key in ids if not is_removed(section, key, info)]
        return ids

    return BeforeValidator(drop)


def ways_still_open(ways: object, info: ValidationInfo) -> object:
    """A way in that needs something removed is closed. If all are, the missing needs lapse."""

    def closed(way: Any) -> bool:
        skills, after = way.get("at-least"), way.get("after")
        if isinstance(skills, dict) and any(is_removed("skills", key, info) for key in skills):
            return True
        careers = after if isinstance(after, list) else []
        return bool(careers) and all(is_removed("careers", key, info) for key in careers)

    if not isinstance(ways, list):
        return ways
    return [way for way in ways if not (isinstance(way, dict) and closed(way))] or ways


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
    return frozenset((section, key) for pack in packs for section in pack for key in pack[section])
