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
    WORDING,
    Described,
    Group,
    Id,
    Keywords,
    Mistake,
    Name,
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
Line = Annotated[str, Field(max_length=2_000)]
Lines = Annotated[tuple[Line, ...], Field(max_length=1_000), WORDING]
AttributeId = Annotated[str, ref("attributes")]
SkillIds = Annotated[tuple[Annotated[str, ref("skills")], ...], less_removed("skills")]
GearIds = Annotated[tuple[Annotated[str, ref("equipment")], ...], less_removed("equipment")]
ArchetypeIds = Annotated[tuple[Annotated[str, ref("archetypes")], ...], less_removed("archetypes")]
NameListIds = Annotated[tuple[Annotated[str, ref("names")], ...], less_removed("names")]


class Creation(Record):
    """The dice that a new character has to spend."""

    template_dice: Annotated[Pips, _dice(0, 30)]
    """Added to a species' attribute dice."""
    skill_dice: Annotated[Pips, _dice(1, 30, whole=True)]
    most_on_a_skill: Annotated[Pips, _dice(1, 4, whole=True)]
    split_dice: bool = Field(False, description="Whether skill dice can be spent a pip at a time")
    move_unit: Annotated[str, AfterValidator(_pattern), WORDING] = Field(
        "{} m", max_length=20, description='How Move is shown, such as "{} ft"'
    )
    referee: Annotated[Name, WORDING] = "Supervisor"
    """What this game calls the person who runs it."""

    @property
    def step(self) -> int:
        """The fewest pips that can go on a skill."""
        return 1 if self.split_dice else PIPS_PER_DIE


class Difficulty(Record):
    """A number to match or beat, in play and for the odds shown beside each skill."""

    name: Name
    number: Annotated[int, Field(ge=1, le=200)]


class Attribute(Described):
    """An inborn ability. Rolled `snaps` are listed under the lowest rating that they suit."""

    name: Annotated[StepName, WORDING]
    snaps: Annotated[dict[Pips, Lines], WORDING] = {}

    def snaps_for(self, pips: int) -> Sequence[str]:
        """The snaps that suit this rating."""
        reached = [rating for rating in self.snaps if rating <= pips]
        return self.snaps[max(reached)] if reached else ()


class Skill(Described):
    """A learnt ability, which starts at its attribute's rating."""

    name: Annotated[StepName, WORDING]
    attribute: AttributeId
    keywords: Keywords = ()
    specializations: Annotated[tuple[StepName, ...], Field(max_length=50)] = ()
    plus_skills: Annotated[tuple[PlusName, ...], Field(max_length=3)] = ()
    source: Annotated[Source, WORDING] = "ours"


class NameList(pack.Names):
    """Names, with the genders of the rolled characters who bear them, and any heights of theirs."""

    genders: tuple[Name, ...] = ()
    height: Heights | None = None

    @property
    def bearers(self) -> Sequence[str]:
        """The `genders`, or else those that have a list of their own."""
        return self.genders or [FEMALE] * bool(self.female) + [MALE] * bool(self.male)


class Species(Described):
    """A people. `range` bounds every attribute that `attributes` does not name.

    The keys from `age` on only colour rolled characters.
    """

    attribute_dice: Pips = Field(default="6D", validate_default=True)
    range: Range = Field(default=("2D", "5D"), validate_default=True)
    attributes: dict[AttributeId, Range] = {}
    move: Metres = 10
    max_move: Metres = 12
    price: pack.Price = Field(
        0, ge=-90, le=90, description='The skill dice that it costs, such as "1D", or gives: "-1D"'
    )
    source: Annotated[Source, WORDING] = "ours"

    age: Annotated[Ages, WORDING] = (22, 55)
    height: Annotated[Heights, WORDING] = (152, 198)
    weight: Annotated[tuple[Kilograms, Kilograms], AfterValidator(_rising), WORDING] = (46, 106)
    names: Annotated[NameListIds, WORDING] = ()
    looks: Lines = ()
    arrivals: Lines = ()
    """How one of them came to join: the end of a rolled background."""

    def bounds(self, attribute: str) -> tuple[int, int]:
        """The lowest and highest rating of an attribute."""
        return self.attributes.get(attribute, self.range)


class Archetype(Described):
    """A part to play in a team. A rolled character favours its `skills`."""

    skills: SkillIds = ()
    personalities: Lines = ()
    quotes: Lines = ()


class Grouped(Described):
    """An entry of a list that is long enough to need headings."""

    group: Group = ""


class Template(Grouped):
    """A type of character. The first line of each written part is shown as an example."""

    pitch: str = Field(
        "", max_length=200, exclude=True, description="One line for its card, if not the blurb"
    )
    keywords: Keywords = ()
    species: Annotated[str, ref("species")] = Field(default=USUAL_SPECIES, validate_default=True)
    attributes: dict[AttributeId, Rating]
    skills: SkillIds
    """Those that can take dice without approval, the most typical first."""
    equipment: GearIds = ()
    backgrounds: Lines = ()
    personalities: Lines = ()
    objectives: Lines = ()
    quotes: Lines = ()

    archetypes: Annotated[ArchetypeIds, WORDING] = ()
    specializations: Annotated[tuple[Name, ...], WORDING] = ()
    """Those that a rolled character picks from. With none listed, any of its skills' will do."""
    age: Annotated[Ages | None, WORDING] = None


class Colour(Record):
    """Sentences that suit any rolled character."""

    manners: Lines = ()
    flaws: Lines = ()
    hopes: Lines = ()
    connections: Lines = ()


class StargatePack(pack.Pack):
    """The tables of a D6 game."""

    creation: Creation
    difficulties: Annotated[dict[Id, Difficulty], WORDING] = {}
    attributes: Annotated[dict[Id, Attribute], Field(min_length=1, max_length=10)]
    skills: Annotated[dict[Id, Skill], Field(min_length=1, max_length=500)]
    species: Annotated[dict[Id, Species], Field(min_length=1)]
    templates: dict[Id, Template] = {}
    equipment: dict[Id, Gear] = Field({}, max_length=2_000)
    ranges: Annotated[dict[Id, RangeBand], WORDING] = Field({}, max_length=10)
    rolls: Annotated[Rolls, WORDING]
    wounds: Annotated[Wounds, WORDING]
    attacks: Attacks = Field(exclude=True)
    healing: Healing = Field(exclude=True)
    archetypes: Annotated[dict[Id, Archetype], WORDING] = {}
    colour: Annotated[Colour, WORDING] = Field(default_factory=Colour)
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
        for key, template in self.templates.items() if held.has_removals else ():
            own, every = self._specializations(template.skills), self._specializations(self.skills)
            kept = tuple(
                name
                for name in template.specializations
                if find(name, own) or not (find(name, every) or held.has_lost(name, ["skills"]))
            )
            self.templates[key] = template.model_copy(update={"specializations": kept})
        return self

    @property
    def approval(self) -> str:
        """Whose leave something takes, in words."""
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
            yield Mistake(path, f"spending {spending} takes {-(-dice // most)} skills, not {count}")

    def _unplayable(self, key: str, species: Species) -> Iterator[Mistake]:
        low, high = map(sum, zip(*map(species.bounds, self.attributes), strict=True))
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
