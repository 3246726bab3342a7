"""Templates follow what homebrew removes. Anything malformed is left to be reported."""

from typing import Any

from pydantic import ValidationInfo

from rollsheet.core.names import slug
from rollsheet.core.removals import Table, contents

USUAL_SPECIES = "human"


def templates_left(templates: object, info: ValidationInfo) -> object:
    """A template goes with its species, and drops a specialization that its skills have lost."""
    held = contents(info)
    if not isinstance(templates, dict) or held.former == held.tables:
        return templates
    ever = _specializations(held.former)
    left = {}
    for key, template in templates.items():
        if isinstance(template, dict):
            if held.is_removed("species", template.get("species", USUAL_SPECIES)):
                continue
            gone = ever - _specializations(held.tables, _listed(template, "skills"))
            if names := _listed(template, "specializations"):
                kept = [name for name in names if slug(str(name)) not in gone]
                template = template | {"specializations": kept}
        left[key] = template
    return left


def _specializations(tables: Table, only: list[Any] | None = None) -> set[str]:
    """Those of every skill in the tables, or of `only` these skills."""
    skills = tables.get("skills")
    wanted = None if only is None else {slug(str(each)) for each in only}
    return {
        slug(str(name))
        for key, skill in (skills.items() if isinstance(skills, dict) else ())
        if wanted is None or slug(key) in wanted or slug(_name(skill)) in wanted
        for name in _listed(skill, "specializations")
    }


def _name(entry: object) -> str:
    return str(entry.get("name")) if isinstance(entry, dict) else ""


def _listed(entry: object, key: str) -> list[Any]:
    names = entry.get(key) if isinstance(entry, dict) else None
    return names if isinstance(names, list) else []
