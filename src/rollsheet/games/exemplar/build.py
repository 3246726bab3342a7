"""A build: a level for each trait, and what the levels cost."""

from collections.abc import Iterator, Sequence
from copy import copy
from operator import attrgetter

from rollsheet.core.game import Rules
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.traits import ATTRIBUTE, SKILL, Trait

NATIVE_LEVEL = 3
IN_ORDER = attrgetter("order")


def triangle(level: int) -> int:
    """1, 3, 6, 10, 15: each level costs its own number."""
    return level * (level + 1) // 2 if level > 0 else 0


def attribute_cost(level: int, refund: bool) -> int:
    """2, 6, 12, 20, 30; or -1, -3, -6 below the average."""
    return -triangle(-level) if level < 0 and refund else 2 * triangle(level)


def size_cost(size: int, strength: int, toughness: int) -> int:
    """Size is paid for by how far it falls short of the other two."""
    return triangle(strength - size) + triangle(toughness - size)


def tier_cost(trait: Trait, level: int, native: bool) -> int:
    """A skill, subskill or specialty, before any free first level."""
    free = triangle(min(level, NATIVE_LEVEL)) if native else 0
    return (triangle(level) - free) * trait.rate


class Build:
    """`levels` has every trait that was ever set. `held` counts each trait's children above 0.

    `tongues` are the dialects of the free languages, and `native` every tier of those.
    """

    def __init__(self, rules: Rules[ExemplarPack]) -> None:
        self.tree = rules.pack.tree()
        self.refund = rules.flag("negative-refund")
        self.size = rules.pack.traits["size"]
        self.strength = rules.pack.traits["strength"]
        self.toughness = rules.pack.traits["toughness"]
        self.levels: dict[Trait, int] = {}
        self.held: dict[Trait, int] = {}
        self.tongues: tuple[Trait, ...] = ()
        self.native: frozenset[Trait] = frozenset()

    def copy(self) -> "Build":
        """A build that can change while this one does not."""
        twin = copy(self)
        twin.levels, twin.held = dict(self.levels), dict(self.held)
        return twin

    def level(self, trait: Trait) -> int:
        """The rating as bought."""
        return self.levels.get(trait, 0)

    def total(self, trait: Trait) -> int:
        """The bonus at the table: the attribute and every tier down to this one."""
        return sum([self.levels.get(each, 0) for each in trait.line])

    def set(self, trait: Trait, level: int) -> None:
        """Gives a trait a level, legal or not."""
        levels = self.levels
        if trait not in levels:
            for each in trait.line:
                levels.setdefault(each, 0)
        change = (level > 0) - (levels[trait] > 0)
        self.held[trait.parent] = self.held.get(trait.parent, 0) + change
        levels[trait] = level

    def rise(self, trait: Trait) -> None:
        """Gives a trait its next level."""
        self.set(trait, self.level(trait) + 1)

    def settle_for(self, goal: "Build") -> None:
        """Takes the goal's Size and whatever it has lower, because other prices hang on those."""
        for trait, level in goal.levels.items():
            if trait is self.size or level < self.level(trait):
                self.set(trait, level)

    def speak(self, dialect: Trait) -> None:
        """Takes a free language."""
        if dialect not in self.tongues:
            self.tongues += (dialect,)
            self.native = self.native.union(dialect.line[SKILL:])
            for trait in dialect.line[SKILL:]:
                self.set(trait, max(self.level(trait), NATIVE_LEVEL))

    def children(self, parent: Trait) -> list[Trait]:
        """What the pack lists under a trait, then what this character has added."""
        if parent not in self.tree.own:
            return parent.children
        own = [trait for trait in self.tree.own[parent].values() if trait in self.levels]
        return [*parent.children, *sorted(own, key=IN_ORDER)]

    def walk(self, parent: Trait) -> Iterator[Trait]:
        """Everything under a trait, held or not, in reading order."""
        for child in self.children(parent):
            yield child
            yield from self.walk(child)

    def lacks(self, trait: Trait) -> str:
        """Why the trait cannot be above 0, or nothing."""
        if trait.tier > SKILL and self.level(trait.parent) < 1:
            return f"needs {trait.parent.name} at +1 first"
        return ""

    def costs(self, order: Sequence[Trait] = ()) -> dict[Trait, int]:
        """What each trait costs at creation, in reading order or this one, unless it is free."""
        costs = {self.size: self.size_cost()}
        # A skill comes with one level of a subskill, and a subskill with one of a specialty.
        given = {trait.parent for trait in self.native}
        for trait in order or sorted(self.levels, key=IN_ORDER):
            level = self.levels[trait]
            if trait.tier > ATTRIBUTE:
                costs[trait] = tier_cost(trait, level, trait in self.native)
                if trait.tier > SKILL and level > 0 and trait.parent not in given:
                    given.add(trait.parent)
                    costs[trait] -= trait.rate
            elif trait is not self.size:
                costs[trait] = attribute_cost(level, self.refund)
        return {trait: cost for trait, cost in costs.items() if cost}

    def spent(self) -> int:
        """What the whole build costs at creation."""
        return sum(self.costs().values())

    def size_cost(self, raised: Trait | None = None) -> int:
        """What Size costs now, or would with one trait a level higher."""
        body = (self.size, self.strength, self.toughness)
        return size_cost(*[self.levels.get(trait, 0) + (trait is raised) for trait in body])

    def price(self, trait: Trait, in_play: bool = False) -> int:
        """What the trait's next level adds to the cost. In play, no level is free."""
        level = self.levels.get(trait, 0) + 1
        if trait.tier == ATTRIBUTE:
            refund = self.refund or in_play
            price = attribute_cost(level, refund) - attribute_cost(level - 1, refund)
            if trait is self.size:
                price = 0
            elif trait is not self.strength and trait is not self.toughness:
                return price
            return price + self.size_cost(trait) - self.size_cost()
        first = level == 1 and trait.tier > SKILL and not self.held.get(trait.parent)
        free = first or (level <= NATIVE_LEVEL and trait in self.native)
        return 0 if free and not in_play else max(level, 0) * trait.rate
