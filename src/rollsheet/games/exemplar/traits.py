"""The open tree of attributes, skills, subskills and specialties."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from rollsheet.core import limits
from rollsheet.core.errors import Refusal
from rollsheet.core.names import fold, match_tail, near_miss, own_name, slug, unknown

ATTRIBUTE, SKILL, SUBSKILL, SPECIALTY = range(4)
TIERS = ("attribute", "skill", "subskill", "specialty")
HUMAN_LIMIT = 6
"""How far an attribute runs each way, unless the pack says otherwise."""
IN_ORDER = attrgetter("order")
HEADINGS = ADVANTAGES, DISADVANTAGES = "advantages", "disadvantages"
"""These start paths too, so no attribute may have their names."""


class Trait:
    """An attribute or a tier of a skill. `Trait()` is the root, whose children are attributes.

    `id` is a path of ids, and `path` is a path of names. A player's own trait has its name for an
    id. `line` has every trait from its attribute down to itself, and `tail` is its id without the
    attribute. A `step` is the last part of the id of a trait that the pack lists.
    """

    def __init__(self, parent: "Trait | None" = None, name: str = "", step: str = "") -> None:
        self.parent = parent or self
        self.name = name
        self.listed = bool(step)
        self.line: tuple[Trait, ...] = (*parent.line, self) if parent else ()
        self.tier = len(self.line) - 1
        self.id: str = step or name
        self.path: str = name
        self.order: tuple[int | str, ...] = ()
        self.language: bool = False
        self.glyphics: bool = False
        self.script = is_script(name) or is_script(step)
        self.low, self.high = (0, limits.LEVEL) if self.tier else (-HUMAN_LIMIT, HUMAN_LIMIT)
        self.blurb = self.kit = ""
        self.children: list[Trait] = []
        self.named: dict[str, Trait] = {}
        if parent is None:
            return
        if self.tier > ATTRIBUTE:
            self.id, self.path = f"{parent.id}/{self.id}", f"{parent.path}/{name}"
            self.glyphics = is_glyphics(name, step) if self.tier == SKILL else parent.glyphics
            self.language = parent.language
        self.tail = self.id.partition("/")[2]
        self.order = (*parent.order, len(parent.children), "" if step else fold(name))
        if step:
            parent.children.append(self)
            parent.named[fold(step)] = parent.named[fold(name)] = self

    def descendants(self) -> Iterator["Trait"]:
        """All that the pack lists beneath it, in reading order."""
        for child in self.children:
            yield child
            yield from child.descendants()


class Tree:
    """The pack's traits, and those that one player has named."""

    def __init__(self, root: Trait, listed: dict[str, Trait], skills: dict[str, Trait]) -> None:
        self.root, self.listed, self._skills = root, listed, skills
        self.own: dict[Trait, dict[str, Trait]] = {}

    def find(self, parent: Trait, name: str) -> Trait | None:
        """The child of this name, in any spelling."""
        return parent.named.get(fold(name)) or self.own.get(parent, {}).get(fold(name))

    def child(self, parent: Trait, name: str) -> Trait:
        """The child of this name, which is new if there is none; or `Refusal`."""
        if found := self.find(parent, name):
            return found
        if parent.tier == SPECIALTY:
            raise Refusal(f"{parent.name} is a specialty, and nothing goes under one")
        name = own_name(name)
        if parent is self.root and fold(name) in HEADINGS:
            raise Refusal(f"an attribute cannot be called {name}")
        self.own.setdefault(parent, {})[fold(name)] = trait = Trait(parent, name)
        return trait

    def under(self, parent: Trait, names: Sequence[str]) -> Trait:
        """The trait at the end of these steps down from `parent`; or `Refusal`."""
        for name in names:
            parent = self.child(parent, name)
        return parent

    def at(self, path: str) -> Trait:
        """The trait with this id or whole path; or `Refusal`."""
        return self.listed.get(path) or self.moved(path) or self.under(self.root, path.split("/"))

    def moved(self, path: str) -> Trait | None:
        """The trait that had this id before a pack gave its skill another attribute."""
        head, *steps = path.split("/")
        step = steps[0] if steps else ""
        skill = self._skills.get(f"{head}-{step}") or self._skills.get(step)
        attribute = self.find(self.root, head)
        if skill is None or head != slug(head) or (attribute and self.find(attribute, step)):
            return None
        return self.under(skill, steps[1:])

    def dialect(self, trait: Trait) -> Trait:
        """The first dialect of a group or language. One that has none is given one."""
        while trait.tier < SPECIALTY:
            name = trait.name if trait.tier == SKILL else "Native"
            trait = trait.children[0] if trait.children else self.child(trait, name)
        return trait

    def locate(self, typed: str, from_the_top: bool = False) -> Trait:
        """The trait meant by a path that starts at any known trait: `Sword/Falchion`.

        A typo must not make an attribute, so a new one is written `/Luck`, unless
        a path that starts at no known trait is to be read `from_the_top`.
        """
        first, *rest = typed.split("/")
        if typed in self.listed or self.find(self.root, first) or self.moved(typed):
            return self.at(typed)
        if not first and rest:
            return self.under(self.root, rest)
        own = [trait for children in self.own.values() for trait in children.values()]
        known = {trait.id: trait for trait in (*self.listed.values(), *own)}
        paths = {key: trait.path for key, trait in known.items()}
        folded = [fold(path) for path in paths.values()]
        if not any(path.endswith(fold(f"/{first}")) for path in folded):
            if from_the_top:
                return self.at(typed)
            said = unknown(first, {trait.name for trait in known.values()}, "attribute or skill")
            new = "a new one is written as a path: Sword/Falchion, or /Luck for an attribute"
            raise Refusal(f"{said} ({new})")
        while rest and any(path.endswith(fold(f"/{first}/{rest[0]}")) for path in folded):
            first += f"/{rest.pop(0)}"
        return self.under(known[match_tail(first, paths, "attribute or skill")], rest)


def did_you_mean(name: str, traits: Iterable[Trait]) -> str:
    """`; did you mean Craft?`, if this name is nearly one of these traits'; or ""."""
    near = near_miss(name, [trait.name for trait in traits])
    return f"; did you mean {near}?" if near else ""


def is_glyphics(*names: str) -> bool:
    """Whether a skill of this name or id is a script with a sign for each word."""
    return any(fold(name).endswith("glyphics") for name in names)


def is_script(name: str) -> bool:
    """Whether a skill of this name is the writing of a language."""
    return fold(name).endswith(("alphabet", "glyphics"))
