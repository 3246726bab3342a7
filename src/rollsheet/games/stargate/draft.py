"""A character under construction, and how its ratings combine."""

from collections.abc import Iterable
from copy import copy
from typing import Literal

from rollsheet.core.dice import PIPS_PER_DIE
from rollsheet.core.game import Rules
from rollsheet.core.names import fold
from rollsheet.core.questions import Values
from rollsheet.core.sheet import Budget, Item, Part, Passage
from rollsheet.games.stargate.model import Species, StargatePack, Template
from rollsheet.games.stargate.traits import Trait

DIE = PIPS_PER_DIE
PLUS_SKILL_LEAD = 2 * DIE
"""How far a skill must be over its attribute before its plus skills can be had."""


class Tally:
    """A number that remembers how much came from each source."""

    __slots__ = ("parts", "value")

    def __init__(self, *parts: Part) -> None:
        self.parts: dict[str, int] = {}
        self.value = 0
        for source, amount in parts:
            self.add(source, amount)

    def add(self, source: str, amount: int) -> None:
        """Counts an amount from this source. Nothing leaves no trace."""
        if amount:
            self.parts[source] = self.parts.get(source, 0) + amount
            self.value += amount


class Hero:
    """`held` has the pips of each trait on the sheet, by id.

    A skill or specialization counts from its attribute, and so rises with it. An attribute or a
    plus skill counts from nothing.
    """

    def __init__(self, rules: Rules[StargatePack]) -> None:
        self.rules = rules
        self.pack = rules.pack
        self.tree = rules.pack.tree

        self.template: Template | None = None
        self.custom = False
        self.type = ""
        self.species: Species | None = None
        self.listed: list[str] = []
        self.held: dict[str, Tally] = {}
        self.own: dict[str, Trait] = {}
        self.move = Tally()
        self.equipment: list[Item] = []
        self.budgets: list[Budget] = []

        self.gender = ""
        self.measurements: dict[str, int] = {}
        self.snaps: dict[str, str] = {}
        self.passages: list[Passage] = []

        self.earned = Tally()
        self.spent = Tally()
        self.pause: Literal["", "break", "lull"] = ""
        self.stepped: set[str] = set()

    @property
    def points(self) -> int:
        """Character points in hand."""
        return self.earned.value - self.spent.value

    def trait(self, trait_id: str) -> Trait:
        """The pack's trait with this id, or the player's own."""
        return self.tree.traits.get(trait_id) or self.own[fold(trait_id)]

    def own_with(self, paths: Iterable[str]) -> dict[str, Trait]:
        """`own`, and the skills and specializations that these paths would add to it."""
        own = dict(self.own)
        for path in paths:
            if path not in self.tree.traits:
                own |= {fold(step.id): step for step in self.tree.follow(path, own) if step.own}
        return own

    def knowing(self, paths: Iterable[str]) -> "Hero":
        """A view of this character that knows of these traits, so that they can be priced."""
        view = copy(self)
        view.own = self.own_with(paths)
        return view

    def every_trait(self) -> list[Trait]:
        """The pack's traits and the player's own, in reading order."""
        return sorted((*self.tree.traits.values(), *self.own.values()), key=lambda t: t.order)

    def hold(self, trait: Trait) -> Tally:
        """Puts a trait on the sheet. A specialization starts where its skill now stands."""
        if trait.id not in self.held:
            start = Tally()
            if trait.kind in ("specialization", "plus skill"):
                skill = self.trait(trait.skill)
                lead = self.hold(skill).value
                if trait.kind == "specialization":
                    start.add(skill.name, lead)
            self.held[trait.id] = start
        return self.held[trait.id]

    def spend_skill_dice(self, dice: Values) -> None:
        """Puts a new character's skill dice on the sheet, with the plus skills that they bring."""
        for trait in sorted(map(self.trait, dice), key=lambda trait: trait.order):
            if not (pips := dice[trait.id]):
                continue
            if trait.kind == "plus skill" and trait.id not in self.held:
                self.hold(trait).add("plus skill", DIE)
            source = "specialization" if trait.kind == "specialization" else "skill dice"
            self.hold(trait).add(source, pips)
            if trait.kind == "skill" and pips >= PLUS_SKILL_LEAD:
                for plus_skill in self.tree.plus_skills.get(trait.id, ()):
                    self.hold(plus_skill).add("plus skill", DIE)

    def pips(self, trait_id: str) -> int:
        """What `held` has for a trait, or nothing."""
        return self.held[trait_id].value if trait_id in self.held else 0

    def rating(self, trait: Trait) -> int:
        """A trait's die code as bought. One that is not held stands where it would begin."""
        if trait.kind in ("attribute", "plus skill"):
            return self.pips(trait.id)
        return self.pips(trait.attribute) + self.pips(
            trait.id if trait.id in self.held else trait.skill
        )

    def roll(self, trait: Trait) -> int:
        """The die code rolled at the table."""
        if trait.kind == "specialization":
            return max(self.rating(trait), self.roll(self.trait(trait.skill)))
        return self.rating(trait) + sum([pips for _, pips in self.bonuses(trait)])

    def bonuses(self, skill: Trait) -> list[Part]:
        """The plus skills that add to this skill's rolls."""
        plus_skills = self.tree.plus_skills.get(skill.id, ())
        return [(p.name, self.held[p.id].value) for p in plus_skills if p.id in self.held]

    def supposing(self, attributes: Values, dice: Values) -> "Hero":
        """A new character with nothing but these attributes and skill dice."""
        other = Hero(self.rules)
        other.own = self.own
        other.held = {key: Tally(("", pips)) for key, pips in attributes.items()}
        other.spend_skill_dice(dice)
        return other

    @property
    def attributes(self) -> dict[str, int]:
        """Each attribute's pips."""
        return {key: self.pips(key) for key in self.pack.attributes}
