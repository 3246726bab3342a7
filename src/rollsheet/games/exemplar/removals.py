"""When homebrew removes one of our entries, whatever named that entry does without it.

This works on the pack's tables before they are checked. It passes over anything malformed, and
any name that we never shipped, so that both are still reported.
"""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from rollsheet.core.spelling import slug

Table = dict[str, Any]

_ARCHETYPE_LISTS = {
    "sidelines": "skills",
    "weak": "attributes",
    "advantages": "advantages",
    "disadvantages": "disadvantages",
}


class Removals:
    """What our own pack has and these tables lack."""

    def __init__(self, tables: Table) -> None:
        self._tables = dict(tables)
        self._contents = set(_contents(tables))

    def followed_through(self) -> Table:
        """The tables, with no mention left of anything removed."""
        self._revise("skills", self._skill)
        self._revise("archetypes", self._archetype)
        self._revise("names", self._people)
        self._revise("crews", self._crew)
        return self._tables

    def _revise(self, section: str, revised: Callable[[Table], Table | None]) -> None:
        if entries := _table(self._tables.get(section)):
            after = {k: revised(v) if isinstance(v, dict) else v for k, v in entries.items()}
            self._tables[section] = {key: each for key, each in after.items() if each is not None}
            if None in after.values():
                self._contents = set(_contents(self._tables))

    def _skill(self, skill: Table) -> Table | None:
        """A skill goes with its attribute, and kit with its tier."""
        if self._is_gone("attributes", skill.get("attribute")):
            return None
        if kit := _table(skill.get("kit")):
            tiers = {step for path in _tiers(skill) for step in path.split("/")}
            kept = {k: v for k, v in kit.items() if slug(k) in tiers or (k, v) not in _our_kit()}
            return skill | {"kit": kept}
        return skill

    def _archetype(self, archetype: Table) -> Table | None:
        """An archetype goes when nothing is left of its core."""
        kept = {
            key: self._left(section, archetype[key])
            for key, section in _ARCHETYPE_LISTS.items()
            if key in archetype
        }
        if core := _list(archetype.get("core")):
            lists = [(paths, self._left("skills", paths)) for paths in core]
            kept["core"] = [left for paths, left in lists if left or left == paths]
            if not kept["core"]:
                return None
        return archetype | kept

    def _people(self, people: Table) -> Table:
        gone = self._is_gone("skills", people.get("language"))
        return people | {"language": ""} if gone else people

    def _crew(self, crew: Table) -> Table:
        roles = [self._role(r) if isinstance(r, dict) else r for r in _list(crew.get("roles"))]
        return crew | {"roles": roles} if roles else crew

    def _role(self, role: Table) -> Table:
        """A role keeps its place, and loses the archetypes and requirements that are gone."""
        role, settings = dict(role), dict(_table(role.get("set")))
        if named := settings.pop("archetype", None):
            left = self._left("archetypes", _list(named) or [named])
            role["set"] = settings | ({"archetype": left} if left else {})
        if required := _list(role.get("require")):
            role["require"] = [each for each in required if not self._asks_for_what_is_gone(each)]
        return role

    def _left(self, section: str, names: object) -> object:
        if not isinstance(names, list):
            return names
        return [name for name in names if not self._is_gone(section, name)]

    def _is_gone(self, section: str, name: object) -> bool:
        path = _path(f"{section}/{name}")
        return path not in self._contents and path in _our_contents()

    def _asks_for_what_is_gone(self, requirement: object) -> bool:
        tail = _path("/" + re.split("[<>=!]", str(requirement))[0])

        def is_in(contents: set[str]) -> bool:
            traits = (path for path in contents if path.startswith(("skills/", "attributes/")))
            return any(path.endswith(tail) for path in traits)

        return not is_in(self._contents) and is_in(_our_contents())


def _contents(tables: Table) -> Iterator[str]:
    """`attributes/will`, `skills/craft/cooking/fish` and so on."""
    for section, entries in tables.items():
        for key, entry in _table(entries).items():
            yield (path := f"{section}/{slug(key)}")
            yield from (f"{path}/{tier}" for tier in _tiers(_table(entry)))


def _tiers(skill: Table) -> Iterator[str]:
    for subskill, specialties in _table(skill.get("subskills")).items():
        yield slug(subskill)
        yield from (_path(f"{subskill}/{specialty}") for specialty in _list(specialties))


@cache
def _our_files() -> list[Table]:
    paths = (Path(__file__).parent / "pack").glob("*.toml")
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]


@cache
def _our_contents() -> set[str]:
    return {path for tables in _our_files() for path in _contents(tables)}


@cache
def _our_kit() -> list[tuple[str, str]]:
    skills = [skill for tables in _our_files() for skill in tables.get("skills", {}).values()]
    return [pair for skill in skills for pair in skill.get("kit", {}).items()]


def _path(typed: str) -> str:
    return "/".join(map(slug, typed.split("/")))


def _table(value: object) -> Table:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
