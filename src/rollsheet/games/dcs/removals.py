"""What hangs from a removed entry just leaves play. A misspelt id is still a mistake."""

import re
import tomllib
from collections.abc import Callable, Container
from functools import cache
from pathlib import Path

from pydantic import ValidationInfo, ValidatorFunctionWrapHandler, WrapValidator

from rollsheet.core.pack import Crew, Post
from rollsheet.core.spelling import slug


def or_removed(*sections: str) -> WrapValidator:
    """Lets an id stand that names a removed entry of one of these tables."""

    def check(typed: object, listed: ValidatorFunctionWrapHandler, info: ValidationInfo) -> object:
        try:
            return listed(typed)
        except ValueError:
            present = info.context or {}
            if any(is_removed(each, typed, present.get(each, ())) for each in sections):
                return slug(str(typed))
            raise

    return WrapValidator(check)


def crew_without(crew: Crew, archetypes: Container[str], lost: Callable[[str], bool]) -> Crew:
    """A crew whose roles no longer ask for a removed archetype or a `lost` ability."""

    def role_without(role: Post) -> Post:
        settings = dict(role.set)
        asked = settings.pop("archetype", ())
        if kept := tuple(
            each
            for each in (asked if isinstance(asked, tuple) else [asked])
            if not is_removed("archetypes", each, archetypes)
        ):
            settings["archetype"] = kept if isinstance(asked, tuple) else asked
        require = [each for each in role.require if not lost(re.split("[<>=!]", each)[0])]
        return role.model_copy(update={"set": settings, "require": tuple(require)})

    return crew.model_copy(update={"roles": tuple(map(role_without, crew.roles))})


def is_removed(section: str, typed: object, present: Container[str]) -> bool:
    """Whether this is the id of an entry that ships in the table, and is no longer there."""
    key = slug(str(typed))
    return key not in present and (section, key) in _shipped_ids()


@cache
def _shipped_ids() -> frozenset[tuple[str, str]]:
    files = (Path(__file__).parent / "pack").glob("*.toml")
    packs = [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]
    return frozenset((section, key) for pack in packs for section in pack for key in pack[section])
