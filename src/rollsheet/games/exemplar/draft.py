"""An Exemplar character under construction, and then in play."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from rollsheet.core.game import Rules
from rollsheet.core.names import names_of, own_names, tidy
from rollsheet.core.questions import Values
from rollsheet.core.sheet import Budget, Part
from rollsheet.games.exemplar.model import ExemplarPack
from rollsheet.games.exemplar.traits import DISADVANTAGES, HEADINGS, IN_ORDER, Trait

CONCEPT, BUDGET, LANGUAGES, RATINGS = "concept", "budget", "free-languages", "ratings"
EQUIPMENT, MONEY = "equipment", "money"
SETTING, AGE, STORY, ABOUT = "setting", "age", "story", "about"
KEYS = (
    *(CONCEPT, SETTING, AGE, BUDGET, LANGUAGES, RATINGS, DISADVANTAGES, f"{ABOUT}.*.*"),
    *(EQUIPMENT, MONEY, STORY),
)
"""The keys of the answers. That of the disadvantages is their heading."""


class Build:
    """A character's ratings. `levels` has every trait that was ever set.

    `held` counts each trait's children that are above 0. `tongues` are the dialects of the free
    languages, and `native` is every tier of those. If a pack has moved a trait, `saved` has the id
    that the stored answer still uses for it.
    """

    def __init__(self, rules: Rules[ExemplarPack]) -> None:
        self.rules, self.tree = rules, rules.pack.tree()
        self.refund = rules.flag("negative-refund")
        self.body = tuple([rules.pack.traits[key] for key in ("size", "strength", "toughness")])
        self.size, self.strength, self.toughness = self.body
        self.levels: dict[Trait, int] = {}
        self.held: dict[Trait, int] = {}
        self.tongues: tuple[Trait, ...] = ()
        self.native: frozenset[Trait] = frozenset()
        self.saved: dict[Trait, str] = {}

    def copy(self) -> "Build":
        """A build that can change while this one does not."""
        twin = copy(self)
        twin.levels, twin.held = dict(self.levels), dict(self.held)
        return twin

    def level(self, trait: Trait) -> int:
        """The rating as bought."""
        return self.levels.get(trait, 0)

    def row_id(self, trait: Trait) -> str:
        """What the answer calls a trait."""
        return self.saved.get(trait, trait.id)

    def total(self, trait: Trait) -> int:
        """The bonus at the table: the attribute and every tier down to this one."""
        return sum([self.levels.get(each, 0) for each in trait.line])

    def set(self, trait: Trait, level: int) -> None:
        """Gives a trait a level, legal or not."""
        levels, parent = self.levels, trait.parent
        if trait.tier and parent not in levels:
            self.set(parent, 0)
        is_held = level > 0
        if is_held != (levels.get(trait, 0) > 0):
            self.held[parent] = self.held.get(parent, 0) + (1 if is_held else -1)
        levels[trait] = level

    def rise(self, trait: Trait) -> None:
        """Gives a trait its next level."""
        self.set(trait, self.levels.get(trait, 0) + 1)

    def steps_to(self, goal: "Build") -> list[Trait]:
        """A trait for each level from here up to the goal, every parent before its child."""
        traits = sorted(goal.levels, key=IN_ORDER)
        return [trait for trait in traits for _ in range(goal.level(trait) - self.level(trait))]

    def settle_for(self, goal: "Build") -> None:
        """Copies the goal's Size and any lower levels, because other prices depend on them."""
        for trait, level in goal.levels.items():
            if trait is self.size or level < self.level(trait):
                self.set(trait, level)

    def children(self, parent: Trait) -> list[Trait]:
        """What the pack lists under a trait, then what this character has added."""
        if parent not in self.tree.own:
            return parent.children
        own = [trait for trait in self.tree.own[parent].values() if trait in self.levels]
        return [*parent.children, *sorted(own, key=IN_ORDER)]

    def walk(self, parent: Trait | None = None) -> Iterator[Trait]:
        """Every trait, or those under one, held or not, in reading order."""
        for child in self.children(parent or self.tree.root):
            yield child
            yield from self.walk(child)


class Pick(NamedTuple):
    """An advantage with its points, or a disadvantage with its seriousness.

    `heading` says which, and `gains` is the part of `value` that came in play.
    """

    heading: str
    key: str
    name: str
    value: int = 0
    blurb: str = ""
    listed: bool = False
    gains: tuple[Part, ...] = ()

    @property
    def id(self) -> str:
        """`advantages/ally`."""
        return f"{self.heading}/{self.key}"

    @property
    def path(self) -> str:
        """`Advantages/Ally`."""
        return f"{self.heading.title()}/{self.name}"


Picks = dict[str, Pick]


class Hero:
    """An Exemplar character. `points` is as at creation, and `gains` has later levels, by source.

    `kit` is the usual equipment, each thing with the `tail` of the tier that brings it. `about`
    says whom or what an advantage or a disadvantage concerns, by its id.

    In play, `earned` and `paid` are general experience, and `lost` is what penalties took. `bonus`
    is each tier's own unspent experience. `paid` and `bonus_paid` are keyed by the path of what was
    bought. `invented` has a request for approval for each new name that was bought, by id. `used`
    has the tiers that were used on the last night.
    """

    def __init__(self, rules: Rules[ExemplarPack]) -> None:
        self.rules = rules
        self.concept = self.setting = self.story = ""
        self.existing = False
        self.age: int | None = None
        self.about: dict[str, str] = {}
        self.budget = rules.number("budget")
        self.build = Build(rules)
        self.picks: dict[str, Picks] = {heading: {} for heading in HEADINGS}
        self.points = Budget("Points", self.budget, 0)
        self.spent_on: dict[str, int] = {}
        self.equipment: list[str] = []
        self.kit: dict[str, str] = {}
        self.money = 0

        self.gains: dict[Trait, Counter[str]] = {}
        self.invented: dict[str, str] = {}
        self.earned: Counter[str] = Counter()
        self.paid: Counter[str] = Counter()
        self.paid_in_all = self.lost = 0
        self.bonus: Counter[Trait] = Counter()
        self.bonus_paid: Counter[str] = Counter()
        self.used: list[Trait] = []

    @property
    def kept(self) -> int:
        """The points left over from creation."""
        return max(self.points.left, 0)

    @property
    def experience(self) -> int:
        """What can be spent on anything now."""
        return self.kept + self.earned.total() - self.lost - self.paid_in_all

    def picked(self, heading: str, values: Values) -> Picks:
        """What these values take from an open list: the pack's entries, then the player's own."""
        listed = self.rules.pack.picks(heading)
        picks = {
            key: Pick(heading, key, each.name, values[key], each.blurb, True)
            for key, each in listed.items()
            if key in values
        }
        typed = {tidy(name): value for name, value in values.items() if name not in listed}
        own = sorted(own_names(names_of(listed), typed)) if typed else []
        return picks | {name: Pick(heading, name, name, typed[name]) for name in own}

    def on_offer(self, heading: str, taken: Picks | None = None) -> Picks:
        """All of an open list, with what this character has taken, or else these."""
        untaken = self.picked(heading, dict.fromkeys(self.rules.pack.picks(heading), 0))
        return untaken | (self.picks[heading] if taken is None else taken)
