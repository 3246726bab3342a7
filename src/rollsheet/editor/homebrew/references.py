"""What refers to an entry: other entries of the pack, plans, and the running fight."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from rollsheet.campaign.encounter import read_encounter
from rollsheet.campaign.own_pack import OwnPack
from rollsheet.campaign.plans import plan_files
from rollsheet.campaign.toml_statements import KeyPath
from rollsheet.core.errors import BadInput
from rollsheet.core.names import fold, slug
from rollsheet.editor.homebrew.entries import Entry, all_entries, entries_in
from rollsheet.editor.homebrew.shapes import (
    TEXT,
    Either,
    Fixed,
    Many,
    Record,
    Rows,
    Scalar,
    Shape,
)

_LABELS = {
    "equipment": ("equipment", "gear", "kit", "items", "weapon", "weapons", "armour", "armor"),
    "abilities": ("abilities", "skills"),
}
"""The labels under which a creature lists a table's entries. By default it is the table's name."""
_IN_A_LIST = r"(?i)((?:^|[;,\n]) *(?:and )?(?:[0-9]+ ?[x×]? )?)({names})(?= *(?:$|[;,\n(]|{after}))"
_A_COUNT, _A_RATING = r"[x×] ?[0-9]", r"[-+:]? ?[0-9]"
_RATED = ("abilities", "aptitudes", "attributes", "characteristics", "derived", "skills")
"""The tables whose entries a requirement can ask a rating of."""
_REQUIREMENT = re.compile(
    r"([^\s,;<>=!≥≤≠][^\n,;<>=!≥≤≠]{0,200}?)( *+[<>=!≥≤≠]+ *)([^\n,;]*[^\s,;])"
)

Respelling = Callable[[Scalar, str], str]
"""Gives the new spelling of a reference, from the shape of its box and its present spelling."""


def entries_naming(pack: OwnPack, entry: Entry) -> list[Entry]:
    """The other entries that refer to this one."""
    # Any change of spelling will do: the entries that it alters are those that have a reference.
    return [other for other, _ in _respelt(pack, entry, lambda _, name: f"{name}?")]


def following_a_rename(pack: OwnPack, entry: Entry, name: str) -> dict[KeyPath, Any]:
    """The new values, by path, of the entries that refer to one that is getting a new name."""

    def respell(shape: Scalar, written: str) -> str:
        if entry.section.id in shape.by_id:
            return written if slug(written) == slug(entry.id) else entry.id
        # In a creature's list, a name with a separator in it would be read as two, so the id is
        # used. Gear alone may have one comma.
        separators = ";|,.*," if entry.section.id == "equipment" else "[,;]"
        would_be_split = shape is TEXT and re.search(separators, name)
        return entry.id if written == entry.id or would_be_split else name

    if name == entry.name or not name or entry.value is None or not entry.section.rows:
        return {}
    return {other.path: value for other, value in _respelt(pack, entry, respell)}


def plans_naming(pack: OwnPack, entry: Entry) -> list[str]:
    """The titles of the plans that bring this creature."""
    if entry.section.id != "creatures":
        return []
    titles = []
    for each in plan_files(pack.table.root):
        if each.plan:
            groups = (*each.plan.foes, *each.plan.allies)
            creatures = [group.creature for group in groups if group.game == pack.game.id]
            if slug(entry.id) in creatures:
                titles.append(each.title)
    return titles


def creatures_fighting(folder: Path, game_id: str) -> list[str]:
    """The ids of this game's creatures that are in a campaign's fight."""
    with suppress(BadInput):
        fighters = read_encounter(folder).contents.combatants
        return sorted(
            {each.creature for each in fighters if each.creature and each.game == game_id}
        )
    return []


def _respelt(pack: OwnPack, entry: Entry, respell: Respelling) -> list[tuple[Entry, Any]]:
    """Each other entry that changes when its references to this one are respelt, with its value."""
    respeller, found = _Respeller(pack, entry, respell), []
    for other in all_entries(pack):
        if other.path == entry.path:
            continue
        value = respeller.in_value(other.shape, other.value)
        if other.section.id == "creatures" and isinstance(value, dict):
            value = respeller.in_creature(value)
        if other.section.id == "crews" and isinstance(value, dict):
            value = respeller.in_crew(value)
        if value != other.value:
            found.append((other, value))
    return found


class _Respeller:
    """Finds the references to one entry in a value, and returns the value with them respelt."""

    def __init__(self, pack: OwnPack, entry: Entry, respell: Respelling) -> None:
        self._entry, self._table, self._respell = entry, entry.section.id, respell
        others = [
            each
            for each in entries_in(pack, entry.section)
            if each.path != entry.path and each.value is not None
        ]
        self._any_of_them = Many(replace(TEXT, tables=(self._table,)))
        self._other_names = {fold(each.name) for each in others}
        self._other_ids = {slug(each.id) for each in others}

    def in_value(self, shape: Shape, value: Any) -> Any:
        """Respells wherever the shape allows a reference to this entry's table."""
        match shape, value:
            case Scalar(), str() if self._table in shape.tables:
                if self._is_meant(shape, value):
                    return self._respell(shape, value)
                return "/".join(self._spelt(shape, step) for step in value.split("/"))
            case Record(), dict():
                return {
                    key: self.in_value(shape.keys[key].shape, each) if key in shape.keys else each
                    for key, each in value.items()
                }
            case Rows(), dict():
                return {
                    self.in_value(shape.key, key): self.in_value(shape.value, each)
                    for key, each in value.items()
                }
            case Many(), list():
                return [self.in_value(shape.item, each) for each in value]
            case Many(), _:
                return self.in_value(shape.item, value)
            case Fixed(), list() if len(value) == len(shape.items):
                return list(map(self.in_value, shape.items, value))
            case Either(), _:
                return self.in_value(shape.record if type(value) is dict else shape.word, value)
        return value

    def in_creature(self, creature: dict[str, Any]) -> dict[str, Any]:
        """Respells in a creature's lists, such as `Pistol ×2; Rope` or `Brawl 4D`."""
        if not isinstance(values := creature.get("values"), dict):
            return creature
        labels = _LABELS.get(self._table, (self._table, self._table.removesuffix("s")))
        spellings = self._entry.name, self._entry.id, self._entry.id.replace("-", " ")
        pattern = _IN_A_LIST.format(
            names="|".join(map(re.escape, spellings)),
            after=_A_COUNT if self._table == "equipment" else _A_RATING,
        )
        lists = {
            label: re.sub(pattern, lambda found: found[1] + self._spelt(TEXT, found[2]), text)
            for label, text in values.items()
            if fold(label) in labels and isinstance(text, str)
        }
        return creature | {"values": values | lists}

    def in_crew(self, crew: dict[str, Any]) -> dict[str, Any]:
        """Respells in a crew's settings and requirements: `career = "Scouts"`, `Pilot>=2`."""
        if not isinstance(roles := crew.get("roles"), list):
            return crew
        return crew | {"roles": [self._in_role(each) for each in roles]}

    def _in_role(self, role: Any) -> Any:
        if not isinstance(role, dict):
            return role
        role = dict(role)
        if isinstance(settings := role.get("set"), dict):
            role["set"] = {
                name: self.in_value(self._any_of_them, value) if self._chooses(name) else value
                for name, value in settings.items()
            }
        if isinstance(requirements := role.get("require"), list):
            role["require"] = [self._in_requirements(str(each)) for each in requirements]
        return role

    def _in_requirements(self, typed: str) -> str:
        def respelt(found: re.Match[str]) -> str:
            name, comparison, value = found.groups()
            if self._chooses(name):
                value = self.in_value(self._any_of_them, value)
            elif self._table in _RATED:
                # A requirement matches names and not ids, so `pilot` is respelt as `Pilot` is.
                name = "/".join(
                    self._respell(TEXT, self._entry.name) if self._is_meant(TEXT, step) else step
                    for step in name.split("/")
                )
            return f"{name}{comparison}{value}"

        return _REQUIREMENT.sub(respelt, typed)

    def _chooses(self, setting: str) -> bool:
        """Whether a setting's values are this table's entries, as those of `career` are."""
        return self._table in (slug(setting), f"{slug(setting)}s")

    def _spelt(self, shape: Scalar, written: str) -> str:
        return self._respell(shape, written) if self._is_meant(shape, written) else written

    def _is_meant(self, shape: Scalar, written: str) -> bool:
        """Whether a reference means this entry.

        An entry that was renamed keeps its id, and another may have taken its old name since.
        """
        is_by_id = self._table in shape.by_id
        if is_by_id and slug(written) in self._other_ids:
            return False
        if fold(written) == fold(self._entry.name) or written == self._entry.id:
            return True
        is_its_id = fold(written) == fold(self._entry.id)
        return is_its_id and (is_by_id or fold(written) not in self._other_names)
