"""What homebrew removes takes every mention of it along. A misspelt id is still a mistake."""

import re
import tomllib
from collections.abc import Callable, Container
from functools import cache
from pathlib import Path

from pydantic import BeforeValidator, ValidationInfo

from rollsheet.core.pack import Crew, Post
from rollsheet.core.spelling import slug

USUAL_SPECIES = "human"
SPECIALIZATIONS = "specializations"
"""Counts as a table here, since a template names the specializations of its skills."""


def less_removed(section: str) -> BeforeValidator:
    """Leaves removed entries out of a list of ids."""

    def drop(ids: object, info: ValidationInfo) -> object:
        if not isinstance(ids, list):
            return ids
        present = (info.context or {}).get(section, ())
        return [key for key in ids if not is_removed(section, key, present)]

    return BeforeValidator(drop)


def less_extinct(templates: object, info: ValidationInfo) -> object:
    """The templates, without those that ship for a species which has been removed."""
    if not isinstance(templates, dict):
        return templates
    species = (info.context or {}).get("species", ())
    return {
        key: template
        for key, template in templates.items()
        if not (
            isinstance(template, dict)
            and is_removed("species", template.get("species", USUAL_SPECIES), species)
            and ("templates", key) in _shipped_ids()
        )
    }


def crew_without(crew: Crew, archetypes: Container[str], lost: Callable[[str], bool]) -> Crew:
    """A crew whose roles no longer ask for a removed archetype or a `lost` skill."""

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
    skills = [skill for pack in packs for skill in pack.get("skills", {}).values()]
    return frozenset(
        [(section, key) for pack in packs for section in pack for key in pack[section]]
        + [(SPECIALIZATIONS, slug(n)) for skill in skills for n in skill.get(SPECIALIZATIONS, ())]
    )
