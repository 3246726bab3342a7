"""What a Stargate pack holds. Attributes and dice are data, so a pack can be another game."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from rollsheet.core import pack
from rollsheet.core.dice import PIPS_PER_DIE, die_code
from rollsheet.core.names import find, fold, slug, unknown
from rollsheet.core.pack import (
    LINES,
    WORDING,
    Described,
    Group,
    Hint,
    Id,
    Keywords,
    Mistake,
    Name,
    Nature,
    Pips,
    Record,
    Source,
    ref,
)
from rollsheet.core.removals import HangsFrom, Table, contents, less_removed
from rollsheet.core.variety import FEMALE, MALE
from rollsheet.games.stargate.play_model import (
    Attacks,
    Gear,
    Healing,
    OwnGear,
    RangeBand,
    Rolls,
    Wounds,
)

CUSTOM = "custom"
"""The answer to `template` that builds one from the ground up."""
MOVE = "move"
SKILL_DICE = "skill-dice"
"""What a list can be `paid-with`."""
USUAL_SPECIES = "human"
OLDEST, TALLEST, HEAVIEST = 9_999, 999, 9_999


def _dice(low: int, high: int, *, whole: bool = False) -> AfterValidator:
    def check(pips: int) -> int:
        if not low * PIPS_PER_DIE <= pips <= high * PIPS_PER_DIE or (whole and pips % PIPS_PER_DIE):
            kind = "whole dice from " if whole else ""
            raise ValueError(f"expected {kind}{low}D to {high}D, not {die_code(pips)}")
        return pips

    return AfterValidator(check)


def _rising(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise ValueError("expected the lower one first")
    return span


def _step(name: str) -> str:
    if "/" in name or not slug(name):
        raise ValueError("the name needs a letter or a digit, and can hold no slash")
    return name


def _unsigned(name: str) -> str:
    if name.lstrip().startswith("+"):
        raise ValueError("only a name in plus-skills can start with +")
    return name


def _pattern(unit: str) -> str:
    return unit if "{}" in unit else f"{{}} {unit}".strip()


PlusName = Annotated[Name, AfterValidator(_step)]
StepName = Annotated[PlusName, AfterValidator(_unsigned)]
Rating = Annotated[Pips, _dice(1, 20)]
Range = Annotated[tuple[Rating, Rating], AfterValidator(_rising)]
Years = Annotated[int, Field(ge=1, le=OLDEST)]
Centimetres = Annotated[int, Field(ge=1, le=TALLEST)]
Kilograms = Annotated[int, Field(ge=1, le=HEAVIEST)]
Ages = Annotated[tuple[Years, Years], AfterValidator(_rising)]
Heights = Annotated[tuple[Centimetres, Centimetres], AfterValidator(_rising)]
Metres = Annotated[int, Field(ge=1, le=100)]
Line = Annotated[str, Field(max_length=2_000), LINES]
Lines = Annotated[tuple[Line, ...], Field(max_length=1_000), WORDING]
AttributeId = Annotated[str, ref("attributes")]
SkillIds = Annotated[tuple[Annotated[str, ref("skills")], ...], less_removed("skills")]
GearIds = Annotated[tuple[Annotated[str, ref("equipment")], ...], less_removed("equipment")]
ArchetypeIds = Annotated[tuple[Annotated[str, ref("archetypes")], ...], less_removed("archetypes")]
NameListIds = Annotated[tuple[Annotated[str, ref("names")], ...], less_removed("names")]


class Creation(Record):
    """Creation: the dice that a new character has to spend."""

    common = frozenset({"split_dice"})

    template_dice: Annotated[Pips, _dice(0, 30)]
    """Template dice: a die code that is added to a species' attribute dice, such as 3D."""
    skill_dice: Annotated[Pips, _dice(1, 30, whole=True)]
    """Skill dice: the whole dice to spend on skills, such as 7D."""
    most_on_a_skill: Annotated[Pips, _dice(1, 4, whole=True)]
    """Most on a skill: the whole dice that one skill can take, such as 2D."""
    split_dice: bool = False
    """Split dice: skill dice can be spent a pip at a time."""
    move_unit: Annotated[str, AfterValidator(_pattern), WORDING] = Field("{} m", max_length=20)
    """Unit of Move: a word such as ft, or a pattern in which {} is the number."""
    referee: Annotated[Name, WORDING] = "Supervisor"
    """Referee's title: what this game calls the person who runs it."""

    @property
    def step(self) -> int:
        """The fewest pips that can go on a skill."""
        return 1 if self.split_dice else PIPS_PER_DIE


class Difficulty(Record):
    """Difficulty: a number to match or beat, in play and for the odds shown beside each skill."""

    name: Name
    """Name: what it is called, such as Moderate."""
    number: Annotated[int, Field(ge=1, le=200)]
    """Number: the total that a roll must reach."""


class Attribute(Described):
    """Attribute: an inborn ability."""

    name: Annotated[StepName, WORDING]
    snaps: Annotated[dict[Pips, Lines], WORDING] = {}
    """Snaps: short descriptions of a rating, for rolled characters. Put each list under the lowest
    die code that it suits."""

    def snaps_for(self, pips: int) -> Sequence[str]:
        """The snaps that suit this rating."""
        reached = [rating for rating in self.snaps if rating <= pips]
        return self.snaps[max(reached)] if reached else ()


class Skill(Described):
    """Skill: a learnt ability, which starts at its attribute's rating."""

    common = frozenset({"specializations"})

    name: Annotated[StepName, WORDING]
    attribute: AttributeId
    """Attribute: the one that it comes under."""
    keywords: Keywords = ()
    specializations: Annotated[tuple[StepName, ...], Field(max_length=50)] = ()
    """Specializations: its narrower fields, such as Pistols."""
    plus_skills: Annotated[tuple[PlusName, ...], Field(max_length=3)] = ()
    """Plus skills: up to three advanced skills that build on it."""
    source: Annotated[Source, WORDING] = "ours"


class NameList(pack.Names):
    """List of names: those of one people, and who bears them."""

    genders: tuple[Annotated[Name, Hint(examples=[FEMALE, MALE])], ...] = ()
    """Genders: the genders of rolled characters with these names, if they are not women and men."""
    height: Heights | None = None
    """Height: the least and the most for a rolled character with these names, in centimetres."""

    @property
    def bearers(self) -> Sequence[str]:
        """The `genders`, or else those that have a list of their own."""
        if self.genders:
            return self.genders
        return [gender for gender, names in ((FEMALE, self.female), (MALE, self.male)) if names]


class Species(Nature, Described):
    """Species: a people, which is like a human except where it says otherwise."""

    common = frozenset({"attribute_dice", "range", "attributes", "move", "max_move"})

    attribute_dice: Pips = Field(default="6D", validate_default=True)
    """Attribute dice: a die code such as 6D. A template shares out these and the template dice."""
    range: Range = Field(default=("2D", "5D"), validate_default=True)
    """Attribute range: the lowest and the highest die code of any attribute, such as 2D and 5D."""
    attributes: dict[AttributeId, Range] = {}
    """Ranges that differ: the lowest and the highest die code of particular attributes."""
    move: Metres = 10
    """Move: the Move that a new character has, in metres."""
    max_move: Metres = 12
    """Most Move: the highest that Move can be raised to."""
    price: pack.Price = Field(0, ge=-90, le=90)
    """Price: the skill dice that this species costs, such as 1D. Write -1D to give a die
    instead."""
    source: Annotated[Source, WORDING] = "ours"

    age: Annotated[Ages, WORDING] = (22, 55)
    """Age: the least and the most for a rolled character, in years."""
    height: Annotated[Heights, WORDING] = (152, 198)
    """Height: the least and the most for a rolled character, in centimetres."""
    weight: Annotated[tuple[Kilograms, Kilograms], AfterValidator(_rising), WORDING] = (46, 106)
    """Weight: the least and the most for a rolled character, in kilograms."""
    names: Annotated[NameListIds, WORDING] = ()
    """Names: the lists that a rolled character is named from."""
    looks: Lines = ()
    """Looks: sentences for a rolled character's description."""
    arrivals: Lines = ()
    """Arrivals: sentences on how someone of this species joined, to end a rolled character's
    background."""

    def bounds(self, attribute: str) -> tuple[int, int]:
        """The lowest and highest rating of an attribute."""
        return self.attributes.get(attribute, self.range)


class Archetype(Described):
    """Archetype: a part to play in a team."""

    common = frozenset({"skills"})

    skills: SkillIds = ()
    """Skills: those that a rolled character favours."""
    personalities: Lines = ()
    """Personalities: sentences, of which a rolled character takes one."""
    quotes: Lines = ()
    """Quotes: things that a rolled character might say."""


class Grouped(Described):
    """An entry of a list that is long enough to need headings."""

    group: Group = ""


class Template(Grouped):
    """Template: a type of character. The first line of each written part is its example."""

    common = frozenset({"species", "equipment"})

    pitch: str = Field("", max_length=200, exclude=True)
    """Pitch: one line for its card, in place of the description."""
    keywords: Keywords = ()
    species: Annotated[str, ref("species")] = Field(default=USUAL_SPECIES, validate_default=True)
    """Species: the people that it belongs to."""
    attributes: dict[AttributeId, Rating]
    """Attributes: a die code for each, such as 3D+1. They add up to the species' attribute dice and
    the template dice, which is 9D for a human."""
    skills: SkillIds
    """Skills: the skills that can take dice without approval, most typical first. There must be
    enough to spend all the skill dice."""
    equipment: GearIds = ()
    """Equipment: what it starts with, beside the standard issue."""
    backgrounds: Lines = ()
    """Backgrounds: where such a character came from. A rolled one takes one."""
    personalities: Lines = ()
    """Personalities: what such a character is like. A rolled one takes one."""
    objectives: Lines = ()
    """Objectives: what such a character wants. A rolled one takes one."""
    quotes: Lines = ()
    """Quotes: what such a character might say. A rolled one takes one."""

    archetypes: Annotated[ArchetypeIds, WORDING] = ()
    """Archetypes: the parts that it can play in a team."""
    specializations: Annotated[tuple[Name, ...], WORDING] = ()
    """Specializations: the specializations that a rolled character picks from. If you list none,
    any will do."""
    age: Annotated[Ages | None, WORDING] = None
    """Age: the least and the most for a rolled character, in years, if not the species' own."""


class Colour(Record):
    """Colour: sentences that suit any rolled character."""

    common = frozenset({"manners", "flaws", "hopes", "connections"})

    manners: Lines = ()
    """Manners: how someone comes across."""
    flaws: Lines = ()
    """Flaws: what someone gets wrong."""
    hopes: Lines = ()
    """Hopes: what someone wants."""
    connections: Lines = ()
    """Connections: how someone knows the rest of the team."""


class StargatePack(pack.Pack):
    """Stargate: the tables of a D6 game."""

    creation: Creation
    """Creation: the dice that a new character has to spend."""
    difficulties: Annotated[dict[Id, Difficulty], WORDING] = {}
    """Difficulties: the numbers that rolls must reach."""
    attributes: Annotated[dict[Id, Attribute], Field(min_length=1, max_length=10)]
    """Attributes: the inborn abilities that skills come under."""
    skills: Annotated[dict[Id, Skill], Field(min_length=1, max_length=500)]
    """Skills: what characters can learn."""
    species: Annotated[dict[Id, Species], Field(min_length=1)]
    """Species: the peoples that characters can belong to."""
    templates: dict[Id, Template] = {}
    """Templates: the types of character to start from."""
    equipment: dict[Id, Gear] = Field({}, max_length=2_000)
    ranges: Annotated[dict[Id, RangeBand], WORDING] = Field({}, max_length=10)
    """Range bands: how hard a shot is at each distance."""
    rolls: Annotated[Rolls, WORDING]
    """Rolls: what is rolled in a fight, and what actions and character points do to a roll."""
    wounds: Annotated[Wounds, WORDING]
    """Wounds: how much damage causes each level of wound, and the penalties."""
    attacks: Attacks = Field(exclude=True)
    """Attacks: the numbers for blows, cover, bursts, blasts and stun weapons."""
    healing: Healing = Field(exclude=True)
    """Healing: first aid, rest and dying."""
    archetypes: Annotated[dict[Id, Archetype], WORDING] = {}
    """Archetypes: the parts that rolled characters play in a team."""
    colour: Annotated[Colour, WORDING] = Field(default_factory=Colour)
    """Colour: sentences that suit any rolled character."""
    names: Annotated[dict[Id, NameList], WORDING] = {}  # type: ignore[assignment]

    own_gear = OwnGear
    currencies: ClassVar[Sequence[str]] = (SKILL_DICE,)
    hanging: ClassVar[Sequence[HangsFrom]] = [
        HangsFrom("templates", "species", ["species"], USUAL_SPECIES),
        HangsFrom("ranges", "difficulty", ["difficulties"]),
    ]

    @staticmethod
    def inner(entry: Table) -> Iterable[str]:
        lists = [entry.get("specializations"), entry.get("plus-skills")]
        return [str(name) for names in lists if isinstance(names, list) for name in names]

    @model_validator(mode="after")
    def _drop_specializations(self, info: ValidationInfo) -> Self:
        """A template stops favouring a specialization that homebrew took from its skills."""
        held = contents(info)
        if not held.has_removals:
            return self
        for key, template in self.templates.items():
            own, every = self._specializations(template.skills), self._specializations(self.skills)
            kept = tuple(
                name
                for name in template.specializations
                if find(name, own) or not (find(name, every) or held.has_lost(name, ["skills"]))
            )
            self.templates[key] = template.model_copy(update={"specializations": kept})
        return self

    @property
    def unarmed_skill(self) -> str | None:
        return self.attacks.unarmed_skill

    @property
    def approval(self) -> str:
        """`the referee's approval`, with this pack's word for the referee."""
        return f"the {self.creation.referee}'s approval"

    @cached_property
    def skill_ids(self) -> dict[str, str]:
        """The trait id of each skill: `firearms` gives `flex/firearms`."""
        return {key: f"{skill.attribute}/{key}" for key, skill in self.skills.items()}

    @cached_property
    def template_choices(self) -> dict[str, Grouped]:
        """The templates, then the choice of making one."""
        blurb = (
            "Choose a species, share out its attribute dice, and list your own skills and "
            f"equipment. Needs {self.approval}."
        )
        return {**self.templates, CUSTOM: Grouped(name="Custom", blurb=blurb, group="Your own")}

    def attribute_dice(self, species: Species) -> int:
        """The pips that a template of this species shares among its attributes."""
        return species.attribute_dice + self.creation.template_dice

    def skill_dice(self, species: Species) -> int:
        """The pips that one of this species has for skills, once it is paid for."""
        return self.creation.skill_dice - species.price

    def mistakes(self) -> Iterable[Mistake]:
        yield from self._clashes()
        yield from self._too_few_skills(("skills",), len(self.skills), self.creation.skill_dice)
        for key, species in self.species.items():
            yield from self._unplayable(key, species)
        for key, template in self.templates.items():
            yield from self._illegal(key, template)

    def _specializations(self, skills: Iterable[str]) -> list[str]:
        return [name for skill in skills for name in self.skills[skill].specializations]

    def _clashes(self) -> Iterator[Mistake]:
        for table, entries, reserved in (
            ("attributes", self.attributes, MOVE),
            ("skills", self.skills, MOVE),
            ("species", self.species, ""),
            ("templates", self.templates, CUSTOM),
        ):
            taken = {reserved: "the rules"}
            for key, entry in entries.items():
                spellings = dict.fromkeys((fold(key), fold(entry.name)), key)
                if other := next((taken[each] for each in spellings if each in taken), None):
                    yield Mistake((table, key), f"its id or name is already used by {other}")
                taken |= spellings
        for key, skill in self.skills.items():
            names = Counter(fold(slug(n)) for n in (*skill.specializations, *skill.plus_skills))
            for name in (name for name, count in names.items() if count > 1):
                yield Mistake(("skills", key), f"lists {name!r} more than once")

    def _too_few_skills(self, path: tuple[str, ...], count: int, dice: int) -> Iterator[Mistake]:
        most = self.creation.most_on_a_skill
        if count * most < dice:
            spending = f"{die_code(dice)} at {die_code(most)} a skill"
            needed = (dice + most - 1) // most
            yield Mistake(path, f"spending {spending} takes {needed} skills, not {count}")

    def _unplayable(self, key: str, species: Species) -> Iterator[Mistake]:
        bounds = [species.bounds(attribute) for attribute in self.attributes]
        low, high = sum(least for least, _ in bounds), sum(most for _, most in bounds)
        if not low <= (dice := self.attribute_dice(species)) <= high:
            yield Mistake(
                ("species", key, "attribute-dice"),
                f"a template has {die_code(dice)}, but the attributes' ranges "
                f"take {die_code(low)} to {die_code(high)}",
            )
        if self.skill_dice(species) < 0:
            whole = die_code(self.creation.skill_dice)
            yield Mistake(("species", key, "price"), f"is more than the {whole} of skill dice")
        if species.max_move < species.move:
            yield Mistake(("species", key, "max-move"), f"is under the Move of {species.move}")

    def _illegal(self, key: str, template: Template) -> Iterator[Mistake]:
        species, place = self.species[template.species], ("templates", key, "attributes")
        for each, attribute in self.attributes.items():
            low, high = species.bounds(each)
            if each not in template.attributes:
                yield Mistake(place, f"gives no rating for {attribute.name}")
            elif not low <= template.attributes[each] <= high:
                span = f"{die_code(low)} to {die_code(high)}"
                yield Mistake((*place, each), f"{species.name} {attribute.name} is {span}")
        spent, dice = sum(template.attributes.values()), self.attribute_dice(species)
        if spent != dice:
            yield Mistake(place, f"add up to {die_code(spent)}, not {die_code(dice)}")
        count, dice = len(set(template.skills)), self.skill_dice(species)
        yield from self._too_few_skills(("templates", key, "skills"), count, dice)
        known = self._specializations(template.skills)
        for number, name in enumerate(template.specializations):
            if not find(name, known):
                message = unknown(name, known, "specialization of this template's skills:")
                yield Mistake(("templates", key, "specializations", number), message)
