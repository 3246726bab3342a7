"""A character under construction: the tree of its traits, and how their ratings combine."""

from collections.abc import Iterable
from copy import copy
from functools import lru_cache
from typing import Literal

from rollsheet.core.dice import PIPS_PER_DIE, die_code
from rollsheet.core.game import Rules
from rollsheet.core.life import Life
from rollsheet.core.names import fold, is_name, slug, tidy
from rollsheet.core.sheet import Budget, Item, Part, Passage, Tally, total
from rollsheet.games.stargate.model import MOVE, Species, StargatePack, Template
from rollsheet.games.stargate.options import PLUS_SKILLS

DIE = PIPS_PER_DIE
Kind = Literal["attribute", "skill", "specialization", "plus skill", "move"]


class Trait:
    """Something with a rating. It is `own` if a player named it, and the pack does not have it.

    `id` and `path` spell the same steps: `flex/dodge/+acrobatics`, `Flex/Dodge/+Acrobatics`.
    `attribute` and `skill` are the ids of its ancestors, or its own. `order` is reading order.
    """

    def __init__(
        self, kind: Kind, key: str, name: str, under: "Trait | int", own: bool = False
    ) -> None:
        """`under` is its parent, or else its place at the top of the tree."""
        self.kind, self.name, self.own, self.blurb = kind, name, own, ""
        self.parent, self.id, self.path, self.attribute, self.skill = self, key, name, key, ""
        self.order: tuple[int | str, ...]
        if isinstance(under, int):
            self.order = (under,)
        else:
            self.parent, self.attribute = under, under.attribute
            self.id, self.path = f"{under.id}/{key}", f"{under.path}/{name}"
            self.skill = under.skill or self.id
            self.order = (*under.order, kind == "plus skill", fold(name))

    def show(self, rating: int) -> str:
        """A die code, or Move's plain number."""
        return str(rating) if self.kind == "move" else die_code(rating)


def in_order(traits: Iterable[Trait]) -> list[Trait]:
    """Each attribute followed by its skills, and each skill by its narrower forms."""
    return sorted(traits, key=lambda trait: trait.order)


class Tree:
    """A pack's traits by id, in reading order."""

    def __init__(self, pack: StargatePack) -> None:
        top = {
            key: Trait("attribute", key, attribute.name, place)
            for place, (key, attribute) in enumerate(pack.attributes.items())
        }
        traits = [*top.values(), Trait("move", MOVE, "Move", len(top))]
        self.plus_skills: dict[str, list[Trait]] = {}
        self.specializations: dict[str, list[Trait]] = {}
        for key, listed in pack.skills.items():
            skill = Trait("skill", key, listed.name, top[listed.attribute])
            skill.blurb = listed.blurb
            self.specializations[skill.id] = in_order(
                Trait("specialization", slug(name), name, skill) for name in listed.specializations
            )
            self.plus_skills[skill.id] = in_order(
                Trait("plus skill", f"+{slug(name)}", f"+{name.lstrip('+ ')}", skill)
                for name in listed.plus_skills
            )
            traits += [skill, *self.specializations[skill.id], *self.plus_skills[skill.id]]
        self.traits = {trait.id: trait for trait in in_order(traits)}
        self._spelt: dict[tuple[str, str], Trait] = {}
        for trait in self.traits.values():
            parent, _, key = trait.id.rpartition("/")
            for spelling in (fold(key), fold(trait.name)):
                self._spelt[parent, spelling] = trait
                if trait.kind == "skill":
                    self._spelt.setdefault(("", spelling), trait)

    def of_kind(self, *kinds: Kind) -> list[Trait]:
        """All the attributes, or all the skills, and so on."""
        return [trait for trait in self.traits.values() if trait.kind in kinds]

    def follow(self, path: str, own: dict[str, Trait]) -> Trait | None:
        """The trait at the end of a path as typed, if it leads anywhere.

        A step that the tree lacks is taken from `own`, by its folded id, or else made afresh.
        """
        if path in self.traits:
            return self.traits[path]
        first, *rest = map(str.strip, tidy(path).split("/"))
        trait = self._spelt.get(("", fold(first)))
        for name in rest:
            trait = trait and self._beneath(trait, name, own)
        return trait

    def _beneath(self, parent: Trait, name: str, own: dict[str, Trait]) -> Trait | None:
        known = self._spelt.get((parent.id, fold(name))) or own.get(fold(f"{parent.id}/{name}"))
        if known or not is_name(name) or name.startswith("+"):
            return known
        if parent.kind == "attribute":
            # A pack's skill keeps its own attribute, whichever one was typed before it.
            elsewhere = self._spelt.get(("", fold(name)))
            if elsewhere and elsewhere.kind == "skill":
                return elsewhere
            return Trait("skill", name, name, parent, own=True)
        if parent.kind == "skill":
            return Trait("specialization", name, name, parent, own=True)
        return None


tree_of = lru_cache(maxsize=32)(Tree)


class Hero:
    """A Stargate character. `held` has the pips of each trait on the sheet, and Move's metres.

    A skill's or specialization's pips are on top of its attribute's, so it rises with the
    attribute. Any other trait's pips are its whole rating.
    """

    def __init__(self, rules: Rules[StargatePack]) -> None:
        self.rules, self.pack, self.tree = rules, rules.pack, tree_of(rules.pack)

        self.template_id = self.species_id = self.type = ""
        self.existing, self.former_template = False, ""
        self.money: int | None = None
        """What an existing character brought with it. A new one starts with none."""
        self.template: Template | None = None
        self.species: Species | None = None
        self.listed: list[str] = []
        self.held: dict[str, Tally] = {}
        self.own: dict[str, Trait] = {}
        self.equipment: list[Item] = []
        self.paid: list[Part] = []
        """The skill dice that went on its species and on the pack's lists."""
        self.budgets: list[Budget] = []

        self.gender = self.rank = ""
        self.life = Life()
        self.measurements: dict[str, Tally] = {}
        self.snaps: dict[str, str] = {}
        self.passages: list[Passage] = []

        self.earned, self.spent = Tally(), Tally()
        self.pause: Literal["", "break", "lull"] = ""
        self.stepped: set[str] = set()
        self.invented: list[Trait] = []

    @property
    def custom(self) -> bool:
        """Whether its template was built from the ground up."""
        return bool(self.template_id) and not self.template

    @property
    def points(self) -> int:
        """Character points in hand."""
        return self.earned.value - self.spent.value

    @property
    def attributes(self) -> dict[str, int]:
        """Each attribute's pips."""
        return {key: self.pips(key) for key in self.pack.attributes}

    def trait(self, trait_id: str) -> Trait:
        """The pack's trait with this id, or the player's own."""
        return self.tree.traits.get(trait_id) or self.own[fold(trait_id)]

    def knowing(self, paths: Iterable[str]) -> "Hero":
        """A shallow copy of this character, with any new names in these paths added to `own`."""
        view = copy(self)
        view.own = own = dict(self.own)
        for path in paths:
            if (end := self.tree.follow(path, own)) and end.own:
                own |= {fold(step.id): step for step in (end.parent, end) if step.own}
        return view

    def every_trait(self) -> list[Trait]:
        """The pack's traits and the player's own, in reading order."""
        listed = list(self.tree.traits.values())
        return in_order((*listed, *self.own.values())) if self.own else listed

    def hold(self, trait: Trait) -> Tally:
        """Puts a trait on the sheet, with its skill. A specialization starts level with that."""
        if trait.id not in self.held:
            lead = self.hold(trait.parent).value if trait.parent.kind == "skill" else 0
            self.held[trait.id] = Tally()
            if trait.kind == "specialization":
                self.held[trait.id].add(trait.parent.name, lead)
            if trait.own:
                self.own[fold(trait.id)] = trait
        return self.held[trait.id]

    def pips(self, trait_id: str) -> int:
        """What `held` has for a trait, or nothing."""
        return self.held[trait_id].value if trait_id in self.held else 0

    def rating(self, trait: Trait) -> int:
        """A trait's rating as bought. One that is not held stands where it would begin."""
        if trait.kind not in ("skill", "specialization"):
            return self.pips(trait.id)
        lead = self.pips(trait.id if trait.id in self.held else trait.skill)
        return self.pips(trait.attribute) + lead

    def roll(self, trait: Trait) -> int:
        """The die code rolled at the table."""
        return self.rating(trait) + self.overtaken_by(trait) + total(self.bonuses(trait))

    def overtaken_by(self, trait: Trait) -> int:
        """The pips by which a specialization's skill has passed it. The better one is rolled."""
        if trait.kind != "specialization":
            return 0
        return max(self.rating(trait.parent) - self.rating(trait), 0)

    def bonuses(self, trait: Trait) -> list[Part]:
        """The plus skills that add to the rolls of a skill, and of each of its specializations."""
        if trait.kind not in ("skill", "specialization"):
            return []
        plus_skills = self.tree.plus_skills.get(trait.skill, ())
        held = [(p.name, self.held[p.id].value) for p in plus_skills if p.id in self.held]
        return [max(held, key=lambda part: part[1])] if held and self.best_plus_skill else held

    @property
    def best_plus_skill(self) -> bool:
        """Whether a skill's best plus skill is the only one that adds."""
        return self.rules.word(PLUS_SKILLS.name) == "best"
