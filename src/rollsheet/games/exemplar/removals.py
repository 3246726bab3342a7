"""When homebrew removes an entry, whatever named that entry does without it.

This works on the pack's tables before they are checked. It passes over anything malformed, and
any name that was never there, so that both are still reported.
"""

from collections.abc import Callable, Iterator
from typing import Any

from rollsheet.core.names import slug
from rollsheet.core.removals import Table

_ARCHETYPE_LISTS = {
    "sidelines": "skills",
    "weak": "attributes",
    "advantages": "advantages",
    "disadvantages": "disadvantages",
}


class Removals:
    """What a pack once had and now lacks."""

    def __init__(self, tables: Table, former: Table) -> None:
        self._tables = dict(tables)
        self._contents = set(_contents(tables))
        self._former = former
        self._former_contents = set(_contents(former))

    def followed_through(self) -> Table:
        """The tables, with no mention left of anything removed."""
        self._revise("skills", self._skill)
        self._revise("archetypes", self._archetype)
        self._revise("names", self._people)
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
            skills = map(_table, _table(self._former.get("skills")).values())
            once = {step for each in skills for path in _tiers(each) for step in path.split("/")}
            kept = {k: v for k, v in kit.items() if slug(k) in tiers or slug(k) not in once}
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

    def _left(self, section: str, names: object) -> object:
        if not isinstance(names, list):
            return names
        return [name for name in names if not self._is_gone(section, name)]

    def _is_gone(self, section: str, name: object) -> bool:
        path = _path(f"{section}/{name}")
        return path not in self._contents and path in self._former_contents

    def has_lost(self, name: str) -> bool:
        """Whether this ends the path of a trait that is gone, and of none that is left."""
        tail = _path(f"/{name}")

        def is_in(contents: set[str]) -> bool:
            traits = (path for path in contents if path.startswith(("skills/", "attributes/")))
            return any(path.endswith(tail) for path in traits)

        return not is_in(self._contents) and is_in(self._former_contents)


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


def _path(typed: str) -> str:
    return "/".join(map(slug, typed.split("/")))


def _table(value: object) -> Table:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
