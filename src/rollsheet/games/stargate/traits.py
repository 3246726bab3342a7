"""The tree of die codes: attributes, their skills, and those skills' narrower forms."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from rollsheet.core import limits
from rollsheet.core.names import fold, slug
from rollsheet.core.words import one_line, plain

Kind = Literal["attribute", "skill", "specialization", "plus skill"]


@dataclass(frozen=True, slots=True, eq=False)
class Trait:
    """One place in the tree. It is `own` if a player named it, and the pack does not have it.

    `id` and `path` spell the same steps: `flex/dodge/+acrobatics`, `Flex/Dodge/+Acrobatics`.
    `attribute` and `skill` are the ids of its ancestors, or its own. `order` is reading order.
    """

    kind: Kind
    id: str
    name: str
    path: str
    attribute: str
    skill: str
    order: tuple[int, str, bool, str]
    blurb: str = ""
    own: bool = False

    def new_skill(self, key: str, name: str, blurb: str = "", own: bool = False) -> "Trait":
        """A skill under this attribute."""
        its_id, order = f"{self.id}/{key}", (self.order[0], fold(name), False, "")
        return Trait(
            "skill", its_id, name, f"{self.path}/{name}", self.id, its_id, order, blurb, own
        )

    def new_specialization(self, name: str, own: bool = False) -> "Trait":
        """A specialization of this skill."""
        return self._narrowed("specialization", name if own else slug(name), name, own)

    def new_plus_skill(self, name: str) -> "Trait":
        """A plus skill of this skill."""
        return self._narrowed("plus skill", f"+{slug(name)}", f"+{name.lstrip('+ ')}", False)

    def _narrowed(self, kind: Kind, key: str, name: str, own: bool) -> "Trait":
        order = (self.order[0], self.order[1], kind == "plus skill", fold(name))
        its_id, path = f"{self.id}/{key}", f"{self.path}/{name}"
        return Trait(kind, its_id, name, path, self.attribute, self.id, order, "", own)


class Tree:
    """A pack's traits by id, in reading order."""

    def __init__(self, traits: Iterable[Trait]) -> None:
        self.traits = {trait.id: trait for trait in sorted(traits, key=lambda trait: trait.order)}
        self.plus_skills: dict[str, list[Trait]] = {}
        self.specializations: dict[str, list[Trait]] = {}
        self._spelt: dict[tuple[str, str], Trait] = {}
        for trait in self.traits.values():
            if trait.kind == "plus skill":
                self.plus_skills.setdefault(trait.skill, []).append(trait)
            elif trait.kind == "specialization":
                self.specializations.setdefault(trait.skill, []).append(trait)
            parent, _, key = trait.id.rpartition("/")
            for spelling in (fold(key), fold(trait.name)):
                self._spelt[parent, spelling] = trait
                if trait.kind == "skill":
                    self._spelt.setdefault(("", spelling), trait)

    def of_kind(self, kind: Kind) -> list[Trait]:
        """All the attributes, or all the skills, and so on."""
        return [trait for trait in self.traits.values() if trait.kind == kind]

    def follow(self, path: str, own: dict[str, Trait]) -> list[Trait]:
        """The traits along a path as typed, or none if it leads nowhere.

        A step that the tree lacks is taken from `own`, by its folded id, or else made afresh.
        """
        first, *rest = [one_line(step) for step in plain(path).split("/")]
        start = self._spelt.get(("", fold(first)))
        found = [start] if start else []
        for name in rest:
            if not found or not (step := self._beneath(found[-1], name, own)):
                return []
            found.append(step)
        return found

    def _beneath(self, parent: Trait, name: str, own: dict[str, Trait]) -> Trait | None:
        known = self._spelt.get((parent.id, fold(name))) or own.get(fold(f"{parent.id}/{name}"))
        if known or not fold(name) or name.startswith("+") or len(name) > limits.NAME_LENGTH:
            return known
        if parent.kind == "attribute":
            # A pack's skill keeps its own attribute, whichever one was typed before it.
            elsewhere = self._spelt.get(("", fold(name)))
            if elsewhere and elsewhere.kind == "skill":
                return elsewhere
            return parent.new_skill(name, name, own=True)
        return parent.new_specialization(name, own=True) if parent.kind == "skill" else None
